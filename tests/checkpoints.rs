//! No save loses work, whatever else happens to the file.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use gavotte::{ErrorKind, Goal, Job, Problem, Search};
use tempfile::{TempDir, tempdir};

/// It has 2^`n` solutions, and visits each.
fn coins(n: u32) -> Search {
    Problem::from_options((0..2 * n).map(|option| [option / 2])).unwrap().search().memo_size(0)
}

fn new_path() -> (TempDir, PathBuf) {
    let folder = tempdir().unwrap();
    let path = folder.path().join("saved");
    (folder, path)
}

/// A count that is not begun, and the same when it is finished.
fn fresh_and_finished(search: &Search) -> (Job, Job) {
    let fresh = search.job(Goal::Count).unwrap();
    let mut finished = fresh.clone();
    search.run(&mut finished).unwrap().complete().unwrap();
    (fresh, finished)
}

#[cfg(unix)]
#[test]
fn a_checkpoint_is_locked_from_its_first_save_to_the_end_of_its_run() {
    let (_folder, path) = new_path();
    let search = coins(5);
    let mut job = search.job(Goal::Count).unwrap();
    let mut held = search.resume(&mut job, &path).unwrap();
    for _ in 0..2 {
        let second_run = search.clone().checkpoint(&path).count().unwrap_err();
        for error in [second_run, job.save(&path).unwrap_err()] {
            assert_eq!(error.kind(), ErrorKind::Io);
            assert!(error.to_string().ends_with("saved: another run is using this file"));
        }
        held.save(&job).unwrap();
    }
    drop(held);
    assert_eq!(search.checkpoint(&path).count().unwrap().complete().unwrap(), 32);
}

#[test]
fn a_finished_file_stays_finished_and_any_run_may_read_it() {
    let (_folder, path) = new_path();
    let search = coins(5);
    let (fresh, finished) = fresh_and_finished(&search);
    let mut held = search.resume(&mut fresh.clone(), &path).unwrap();
    held.save(&finished).unwrap();
    held.save(&fresh).unwrap();
    let at_once = search.checkpoint(&path).time_limit(Duration::ZERO);
    assert_eq!(at_once.count().unwrap().complete().unwrap(), 32);
    drop(held);
    fresh.save(&path).unwrap();
    assert!(Job::load(&path).unwrap().is_finished());
}

#[test]
fn a_finished_job_is_not_set_back_by_its_file() {
    let (_folder, path) = new_path();
    let search = coins(5);
    let (fresh, mut finished) = fresh_and_finished(&search);
    fresh.save(&path).unwrap();
    let outcome = search.checkpoint(&path).run(&mut finished).unwrap();
    assert_eq!(outcome.stats().nodes(), 0);
    assert!(finished.is_finished() && Job::load(&path).unwrap().is_finished());
}

#[cfg(unix)]
#[test]
fn a_save_keeps_the_mode_of_the_file() {
    use std::os::unix::fs::PermissionsExt;
    let (_folder, path) = new_path();
    let job = coins(5).job(Goal::Count).unwrap();
    job.save(&path).unwrap();
    for mode in [0o600, 0o666] {
        fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
        job.save(&path).unwrap();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}

#[cfg(unix)]
#[test]
fn a_finished_count_is_returned_though_its_last_save_fails() {
    let mut n = 10;
    for _ in 0..50 {
        let (folder, path) = new_path();
        let doomed = folder.path().to_owned();
        let search = coins(n).checkpoint(&path).on_progress(move |_| {
            let _ = fs::remove_dir_all(&doomed);
        });
        // The count has to last until its first report, but not until its next save.
        match search.count() {
            Ok(_) if path.exists() => n += 1,
            Err(_) => n -= 1,
            Ok(outcome) => {
                assert!(outcome.save_error().unwrap().to_string().contains("cannot write"));
                assert_eq!(outcome.complete().unwrap(), 1 << n);
                return;
            }
        }
    }
    panic!("no count outlived its folder");
}
