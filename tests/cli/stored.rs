//! Files that format version 1 wrote. They must open in every release, so never write them anew.

use std::fs;
use std::path::Path;

use tempfile::{TempDir, tempdir};

use crate::{run_in, run_jobs};

fn copy_of(name: &str) -> TempDir {
    let copy = tempdir().unwrap();
    for entry in Path::new("tests/data").join(name).read_dir().unwrap() {
        let entry = entry.unwrap();
        fs::copy(entry.path(), copy.path().join(entry.file_name())).unwrap();
    }
    copy
}

#[test]
fn checkpoints_resume() {
    let folder = copy_of("version-1/checkpoints");
    for (command, answer) in [
        ("cover --count --checkpoint count.checkpoint queens.dlx", "73712\n"),
        ("tile --count --distinct --checkpoint tile.checkpoint pentominoes.tile", "2339\n"),
        ("target --checkpoint target.checkpoint grid.txt", "11357\n"),
    ] {
        let stored = gavotte::Job::load(folder.path().join(command.rsplit(' ').nth(1).unwrap()));
        assert!(!stored.unwrap().is_finished());
        assert_eq!(run_in(folder.path(), command, "").exits(0), answer);
    }
}

/// In each folder the first job has its result, and the others are still to be run.
#[test]
fn jobs_run_and_results_merge() {
    for (name, answer) in [("cover", "29520\n"), ("tile", "240\n"), ("target", "2883\n")] {
        let folder = copy_of(&format!("version-1/{name}"));
        assert_eq!(run_jobs(folder.path()), 3);
        assert_eq!(run_in(folder.path(), "merge .", "").exits(0), answer);
    }
}

#[test]
fn a_column_named_cost_is_read_as_the_release_that_split_the_jobs_read_it() {
    for name in ["cost-as-labels", "cost-as-item"] {
        let folder = copy_of(&format!("release-0.1/{name}"));
        assert_eq!(run_jobs(folder.path()), 2);
        assert_eq!(run_in(folder.path(), "merge .", "").exits(0), "3\n");
    }
}

#[test]
fn a_count_that_took_a_column_of_costs_for_labels_resumes() {
    let folder = copy_of("release-0.1/checkpoint");
    let with_checkpoint = |verb| format!("cover {verb} --checkpoint count.checkpoint coins.csv");
    run_in(folder.path(), &with_checkpoint("--minimize"), "").exits(2);
    // The second run reads what the first has saved.
    for _ in 0..2 {
        assert_eq!(run_in(folder.path(), &with_checkpoint("--count"), "").exits(0), "67108864\n");
    }
}
