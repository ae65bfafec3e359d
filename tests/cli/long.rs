//! Checkpoints, and searches that are split into jobs.

use std::fs;

use tempfile::tempdir;

use crate::{coins, read, run, run_in, run_jobs};

pub(crate) const VISIT: &str = "cover --count --memo-size 0 --checkpoint saved";

pub(crate) fn found_so_far(answer: &str) -> u64 {
    answer.trim().strip_prefix("stopped: at least ").unwrap().parse().unwrap()
}

#[test]
fn a_count_resumes_on_any_engine_and_threads() {
    let folder = tempdir().unwrap();
    let problem = coins(50);
    let run = |flags: &str| run_in(folder.path(), flags, &problem);
    let counts = ["links --threads 1", "bits --threads 3", "auto --threads 2"].map(|engine| {
        found_so_far(run(&format!("{VISIT} --time-limit 0 --engine {engine}")).exits(3))
    });
    assert!(counts.is_sorted_by(|a, b| a < b), "{counts:?}");
    for command in ["cover --count --checkpoint saved", VISIT] {
        assert_eq!(run(command).exits(0), format!("{}\n", 1_u64 << 50));
    }
}

#[test]
fn a_file_that_is_not_this_checkpoint_is_refused_and_left_alone() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("saved");
    run_in(folder.path(), VISIT, &coins(3)).exits(0);
    let saved = read(&path);
    for (content, flags, problem, cause) in [
        (&*saved, "--count", coins(4), "another problem"),
        (&saved, "--minimize", coins(3).trim_end().to_owned() + " |0", "another problem, question"),
        (&saved, "--count --forbid 1", coins(3), "another problem, question"),
        (&saved[..saved.len() - 9], "--count", coins(3), "cut off"),
        (&saved.replace("\"8\"", "\"9\""), "--count", coins(3), "checksum"),
        (&saved.replace("job 1", "job 2"), "--count", coins(3), "upgrade"),
        ("my notes", "--count", coins(3), "not a gavotte job"),
        ("", "--count", coins(3), "not a gavotte job"),
    ] {
        fs::write(&path, content).unwrap();
        let ran = run_in(folder.path(), &format!("cover {flags} --checkpoint saved"), &problem);
        ran.refuses("saved: ");
        ran.refuses(cause);
        assert_eq!(read(&path), content);
    }
}

#[test]
fn merged_jobs_give_the_unsplit_answer() {
    let grid = read("benches/data/target/16x16-100.txt");
    for (command, input) in [
        ("cover --count --format json", read("puzzles/roster.dlx")),
        ("cover --count --require 1 --limit 40", read("puzzles/roster.dlx")),
        ("cover --minimize --format line", read("benches/data/cover/cost-queens22.dlx")),
        ("tile --count --distinct", read("puzzles/soma.tile")),
        ("target --top 3", grid.lines().next().unwrap().into()),
        ("target --exhaustive --minimize", read("puzzles/target.txt")),
    ] {
        let folder = tempdir().unwrap();
        run_in(folder.path(), &format!("{command} --split 6 --out ."), &input).exits(0);
        assert_eq!(run_jobs(folder.path()), 6, "{command}");
        assert_eq!(run_in(folder.path(), "merge .", "").exits(0), run(command, &input).exits(0));
    }
}

#[test]
fn a_split_that_is_cut_short_says_so_and_its_jobs_are_whole() {
    let folder = tempdir().unwrap();
    let split = run_in(folder.path(), "cover --count --split 40 --time-limit 0 --out .", &coins(8));
    assert_eq!(split.exits(3), "stopped: 1 of 40 jobs written\n");
    assert_eq!(run_jobs(folder.path()), 1);
    assert_eq!(run_in(folder.path(), "merge .", "").exits(0), "256\n");
    // A problem that has fewer parts than were asked for is no stop.
    run_in(folder.path(), "cover --count --split 40 --out small", &coins(1)).exits(0);
}

#[test]
fn a_merge_names_each_result_that_it_cannot_use() {
    let folder = tempdir().unwrap();
    let other = tempdir().unwrap();
    for (folder, problem) in [(&folder, coins(6)), (&other, coins(7))] {
        run_in(folder.path(), "cover --count --split 4 --out .", &problem).exits(0);
        run_jobs(folder.path());
    }
    let folder = folder.path();
    let merge = || run_in(folder, "merge .", "");
    run_in(folder, "cover --count --split 4 --out .", &coins(6)).refuses("already holds jobs");
    let own = read(folder.join("2.result"));
    for wrong in [&read(folder.join("1.result")), &read(other.path().join("2.result")), &own[..99]]
    {
        fs::write(folder.join("2.result"), wrong).unwrap();
        merge().refuses("2.result: ");
        run_in(folder, "run 2.job", "").refuses("2.result: ");
    }
    for lost in ["2.result", "2.job"] {
        fs::remove_file(folder.join(lost)).unwrap();
        merge().refuses("2.result: missing");
    }
    fs::write(folder.join("2.result"), &own).unwrap();
    assert_eq!(merge().exits(0), "64\n");
    fs::write(folder.join("copy.result"), &own).unwrap();
    merge().refuses("the same result as");
}
