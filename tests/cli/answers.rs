//! What each command prints, and how it exits.

use serde_json::json;

use crate::{EASY, SMALL, coins, read, run, run_in};

#[test]
fn target_scores_are_those_that_other_solvers_proved() {
    for set in ["9x9-contest", "9x9-sparse", "9x9-open", "16x16-110"] {
        let path = format!("benches/data/target/{set}");
        let ran = run(&format!("target {path}.txt"), "");
        assert_eq!(ran.exits(0), read(format!("{path}.expected")), "{set}");
    }
    assert_eq!(run("target", &".".repeat(81)).exits(0), "2906\n");
    assert_eq!(run("target", &".".repeat(256)).exits(0), "11784\n");
}

/// The bound is weak where a grid has one completion, so these need the list of solutions.
#[test]
fn the_best_score_of_a_hard_sudoku_is_that_of_its_solution() {
    let puzzles = read("benches/data/sudoku/16x16-hard.txt");
    for puzzle in puzzles.lines().take(3) {
        let best = run("target --symbols 123456789ABCDEFG --format line", puzzle);
        assert!(best.exits(0).ends_with(run("sudoku", puzzle).exits(0)));
    }
}

#[test]
fn target_takes_weights_and_ranks_completions() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("w"), "0,0,0,0\n0,0,0,0\n0,0,0,0\n100,10,1,0\n").unwrap();
    let target = |flags| run_in(folder.path(), &format!("target --weights w {flags}"), SMALL);
    let both = "432 1234341221434321\n234 1234341241232341\n";
    assert_eq!(target("--top 5 --format line").exits(0), both);
    assert_eq!(target("--minimize").exits(0), "234\n");
    run_in(folder.path(), "target --weights w", EASY).refuses("w:1:1: the weights are 4x4");
}

#[test]
fn an_exhaustive_search_also_counts() {
    let answer = run("target --exhaustive --engine links --format json", SMALL).json(0);
    assert_eq!(answer["count"], run("sudoku --count", SMALL).exits(0).trim());
    assert_eq!(format!("{}\n", answer["score"]), run("target", SMALL).exits(0));
}

#[test]
fn clashing_clues_are_an_answer_with_a_note() {
    let clash = format!("5{}5", ".".repeat(79)).replacen("5.", "55", 1);
    for (command, status, answer) in [
        ("target", 0, "-1\n"),
        ("sudoku", 1, "none\n"),
        ("sudoku --unique", 0, "none\n"),
        ("sudoku --count", 0, "0\n"),
    ] {
        let ran = run(command, &clash);
        assert_eq!(ran.exits(status), answer);
        assert!(ran.err.starts_with("note: ") && ran.err.contains("r1c1 and r1c2"), "{ran:?}");
    }
}

#[test]
fn sudoku_answers_in_the_alphabet_and_shape_of_its_input() {
    let puzzle = "AB--\nC-A-\nB--C\n---A\n";
    let solution = "ABCD\nCDAB\nBADC\nDCBA\n";
    assert_eq!(run("sudoku", &[puzzle; 2].join("\n")).exits(0), [solution; 2].join("\n"));
    assert_eq!(run("sudoku --format line", &puzzle.to_lowercase()).exits(0), "abcdcdabbadcdcba\n");
    assert_eq!(run("sudoku --format json", puzzle).json(0)["grid"], "ABCDCDABBADCDCBA");
}

#[test]
fn a_limit_is_an_answer_and_not_a_stop() {
    let empty = "....\n".repeat(4);
    assert_eq!(run("sudoku --count", &empty).exits(0), "288\n");
    assert_eq!(run("sudoku --count --diagonal", &empty).exits(0), "48\n");
    assert_eq!(run("sudoku --count --limit 100", &empty).exits(0), "at least 100\n");
    assert_eq!(run("sudoku --all --limit 7 --format line", &empty).exits(0).lines().count(), 7);
    let answer = run("cover --count --limit 3 --format json", &coins(4)).json(0);
    assert_eq!(answer, json!({"status": "solved", "count": "3", "exact": false}));
}

#[test]
fn a_stopped_search_says_so() {
    for command in ["cover --count --memo-size 0", "cover --all --format line"] {
        let ran = run(&format!("{command} --time-limit 0"), &coins(80));
        let last = ran.exits(3).lines().last().unwrap();
        assert!(last.starts_with("stopped: at least "), "{last}");
    }
    let answer = run("target --exhaustive --time-limit 0 --format json", &".".repeat(81)).json(3);
    assert_eq!(answer["status"], "stopped");
    assert!(answer["score"].as_i64().unwrap() <= 2906 && answer["bound"].as_i64().unwrap() >= 2906);
}

#[test]
fn a_bounded_search_that_is_stopped_at_once_holds_a_grid_and_a_true_bound() {
    let puzzles = read("benches/data/target/16x16-64.txt");
    let scores = read("benches/data/target/16x16-64.expected");
    for (puzzle, best) in puzzles.lines().zip(scores.lines()) {
        let answer = run("target --time-limit 0 --format json", puzzle).json(3);
        let range = answer["score"].as_i64().unwrap()..=answer["bound"].as_i64().unwrap();
        assert!(range.contains(&best.parse().unwrap()), "{answer}");
    }
}

#[test]
fn cover_names_an_item_that_no_option_covers() {
    let ran = run("cover", "a b\na\n");
    assert_eq!(ran.exits(1), "none\n");
    assert_eq!(ran.err, "note: no option covers the item `b`\n");
}

#[test]
fn questions_that_cannot_be_answered_are_refused() {
    run("cover --require 9", "a\na\n").refuses("there is no option 9");
    run("cover --engine learn --sample 1", "a\na\n").refuses("learn engine cannot draw samples");
    run("cover --format svg", "a\na\n").refuses("cannot draw");
    run("cover --checkpoint saved", "a\na\n").refuses("--checkpoint needs --count");
    run("sudoku no-such-file", "").refuses("no-such-file: cannot read");
}

#[test]
fn names_stay_text_in_a_picture() {
    let ran = run("tile --format svg", "board\n##\npiece <b>&\n##\n");
    assert!(ran.exits(0).contains("&lt;b&gt;&amp;") && !ran.out.contains("<b>"));
}

#[test]
fn the_pictures_in_the_manual_are_what_the_commands_draw() {
    for (command, picture) in [
        ("target --threads 1 --format svg puzzles/target.txt", "docs/target.svg"),
        ("tile --threads 1 --format svg puzzles/calendar.tile", "docs/calendar.svg"),
    ] {
        assert!(run(command, "").exits(0) == read(picture), "gavotte {command} > {picture}");
    }
}

#[test]
fn an_emitted_problem_has_the_count_of_its_tiling() {
    for (flags, count) in [("", "11520\n"), (" --distinct", "240\n")] {
        let problem = run(&format!("tile --emit-dlx puzzles/soma.tile{flags}"), "");
        assert_eq!(run("cover --count", problem.exits(0)).exits(0), count);
    }
}
