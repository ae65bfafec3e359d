//! Files as people have them: other encodings, odd names, several at once, and untidy folders.

use std::fs;

use tempfile::tempdir;

use crate::{SMALL, coins, run, run_in, run_jobs};

#[test]
fn an_encoding_is_named_and_never_guessed() {
    let folder = tempdir().unwrap();
    let run = |flags: &str| run_in(folder.path(), flags, "");
    fs::write(folder.path().join("old"), b"\xe9 \xe8\n\xe9\n\xe8\n").unwrap();
    run("cover old").refuses("--encoding");
    run("cover old --encoding utf-8").refuses("0xE9");
    run("cover old --encoding klingon").refuses("latin1");
    assert_eq!(run("cover old --encoding latin-1").exits(0), "é\nè\n");
    run("cover old --encoding latin1 --count --split 2 --out .").exits(0);
    run("run 1.job").exits(0);

    fs::write(folder.path().join("packed"), b"\x1f\x8b\x08\0").unwrap();
    for command in ["cover", "sudoku", "tile"] {
        run(&format!("{command} packed")).refuses("gzip");
    }
}

#[test]
fn control_characters_are_shown_escaped() {
    let solvable = "a\x1b[2J\na\x1b[2J";
    for (flags, input) in [
        ("--format pretty", solvable),
        ("--format pretty --all", solvable),
        ("--format pretty --sample 1", solvable),
        ("--format pretty --frequencies", solvable),
        ("--format pretty --possible", solvable),
        ("--format pretty --why --forbid 1", solvable),
        ("--why", "a\x1b[2J b\nb"),
        ("--count", "a\na\x1b[2J"),
    ] {
        let ran = run(&format!("cover {flags}"), input);
        let shown = ran.out + &ran.err;
        assert!(shown.contains("a\\x1b[2J") && !shown.contains('\x1b'), "{shown:?}");
    }
}

#[test]
fn with_several_files_answers_name_theirs() {
    let folder = tempdir().unwrap();
    for (command, input) in
        [("cover", "a\na"), ("tile", "board\n#\npiece A\n#"), ("sudoku", SMALL), ("target", SMALL)]
    {
        let run = |flags: &str| run_in(folder.path(), &format!("{command} {flags}"), input);
        fs::write(folder.path().join("other"), input).unwrap();
        let ran = run("--format json - other");
        let answers = ran.exits(0).lines().map(|line| line.parse::<serde_json::Value>().unwrap());
        assert_eq!(Vec::from_iter(answers.map(|json| json["file"].clone())), ["<stdin>", "other"]);
        assert!(run("--format pretty - other").exits(0).contains("\n\nother:\n"));
        assert!(!run("--format json other").exits(0).contains("other"));
    }
}

#[test]
fn decimal_costs_survive_checkpoints_and_jobs() {
    let folder = tempdir().unwrap();
    let problem = "a b\na |0.1\nb |0.2\na b |0.35";
    let run = |flags: &str| run_in(folder.path(), flags, problem);
    for _ in 0..2 {
        assert_eq!(run("cover --minimize --format line --checkpoint c").exits(0), "0.3: 1 2\n");
    }
    run("cover --maximize --format json --split 2 --out .").exits(0);
    run_jobs(folder.path());
    assert!(run("merge .").exits(0).contains(r#""cost":0.35,"bound":0.35"#));
}

#[test]
fn jobs_put_up_with_an_untidy_folder() {
    let folder = tempdir().unwrap();
    let run = |flags: &str| run_in(folder.path(), flags, &coins(6));
    let [stray, left, live] = ["._1.result", ".gavotte-left.draft", ".gavotte-live.draft"]
        .map(|name| folder.path().join(name));
    for path in [&stray, &left, &live] {
        fs::write(path, "\0").unwrap();
    }
    let writer = fs::File::open(&live).unwrap();
    writer.lock().unwrap();

    run("cover --count --split 4 --out .").exits(0);
    run("run 1.job 9.job 2.job 3.job 4.job").refuses("9.job");
    assert_eq!(run("merge .").exits(0), "64\n");
    assert_eq!([stray, left, live].map(|path| path.exists()), [true, false, true]);
}

#[test]
fn solve_is_no_command_but_says_which_are() {
    run("solve", "").refuses("'sudoku'");
    run("solve", "").refuses("'cover'");
}

#[cfg(target_os = "linux")]
#[test]
fn a_problem_too_large_for_the_memory_is_refused() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("wide"), "1".repeat(20_000_000)).unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -v 200000; exec \"$0\" cover wide", env!("CARGO_BIN_EXE_gavotte")]);
    let output = shell.current_dir(&folder).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(output.stderr.starts_with(b"error: out of memory"));
}

#[test]
fn a_best_solution_needs_costs() {
    let matrix = "4 3\n1 1 0\n0 0 1\n1 1 1\n1 0 0\n";
    for flags in ["--maximize", "--minimize --all", "--minimize --emit-lp"] {
        run(&format!("cover {flags}"), matrix).refuses("--unit-costs");
    }
    assert_eq!(run("cover --maximize --unit-costs --format line", matrix).exits(0), "2: 1 2\n");
    assert_eq!(run("cover --minimize --format line", "a\na |0").exits(0), "0: 1\n");
}

#[test]
fn no_answer_hangs_on_an_option_that_is_never_chosen() {
    let run = |flags: &str| run(&format!("cover --format line {flags}"), "a | s\na |5\ns |-3\n");
    for flags in ["--minimize", "--minimize --top 2", "--require 2", "--count --require 2"] {
        run(flags).refuses("<stdin>:3:1: an option");
    }
    assert_eq!(run("--maximize").exits(0), "5: 1\n");
    assert_eq!(run("--minimize --forbid 2").exits(0), "5: 1\n");
}

#[test]
fn jobs_keep_how_their_file_was_read() {
    let folder = tempdir().unwrap();
    let run = |flags: &str| run_in(folder.path(), flags, "a b c\na b |9\nb c\nb\n");
    run("cover --minimize --unit-costs --at-least-once --format line --split 2 --out .").exits(0);
    run_jobs(folder.path());
    assert_eq!(run("merge .").exits(0), "2: 1 2\n");
}

#[test]
fn a_start_is_a_line_of_any_earlier_run() {
    let folder = tempdir().unwrap();
    let run = |start: &str, flags: &str| {
        fs::write(folder.path().join("start"), start).unwrap();
        let command = format!("cover --format line --start start {flags}");
        run_in(folder.path(), &command, "tea jam\ntea |5\njam |7\ntea jam |3\n")
    };
    for start in ["1 2", "12: 2 1\n\n", "\u{feff}stopped: best so far 12, bound 0: 1 2\r\n"] {
        assert_eq!(run(start, "--minimize").exits(0), "3: 3\n");
        assert!(run(start, "--maximize --time-limit 0").out.ends_with(": 1 2\n"));
    }
    for (start, flags, cause) in [
        ("1", "--minimize", "not covered often enough: `jam`"),
        ("1 3", "--minimize", "covered too often: `tea` (option 3)"),
        ("3", "--minimize --forbid 3", "forbidden option is chosen (option 3)"),
        ("0 1", "--minimize", "start:1:1: expected an option from 1 to 3"),
        ("3: 3\n12: 1 2", "--minimize", "start:2:1: a second solution"),
        ("3", "--count", "--minimize"),
    ] {
        run(start, flags).refuses(cause);
    }
}
