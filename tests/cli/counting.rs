//! Samples, frequencies, possible options and estimates.

use std::collections::BTreeMap;

use serde_json::json;

use crate::{SMALL, coins, run};

/// Its solutions are 1, 2 3 and 2 4, each with 5. None has 6.
const FEW: &str = "a b c | x\na b\na\nb\nb\nc x\na x\n";

/// Checks that `--sample` draws what `--all` lists, each about as often.
#[track_caller]
fn samples_are_fair(command: &str, input: &str) {
    let all = run(&format!("{command} --all --format line"), input);
    let mut drawn = BTreeMap::from_iter(all.exits(0).lines().map(|line| (line, 0)));
    let ask = format!("{command} --sample {} --seed 5 --format line", 400 * drawn.len());
    let samples = run(&ask, input);
    samples.exits(0).lines().for_each(|line| *drawn.get_mut(line).unwrap() += 1);
    assert_eq!(drawn.values().sum::<usize>(), 400 * drawn.len());
    assert!(drawn.values().all(|times| (320..480).contains(times)), "{drawn:?}");
    assert_eq!(run(&format!("{ask} --threads 1"), input).out, samples.out);
}

#[test]
fn every_command_samples_fairly() {
    samples_are_fair("cover", FEW);
    samples_are_fair("cover --forbid 3", FEW);
    samples_are_fair("sudoku", SMALL);
    // The nine distinct tilings stand for 2, 4 or 8 of the 36 each.
    let dominoes = "board\n####\n####\n####\n####\npiece D any\n##";
    samples_are_fair("tile", dominoes);
    samples_are_fair("tile --distinct", dominoes);
}

#[test]
fn samples_of_a_tiling_keep_to_the_memo_size() {
    let board = format!("board\n{}piece D any\n##", "########\n".repeat(6));
    let sweeps = |flags| {
        let ran = run(&format!("tile --sample 1 --stats --threads 1{flags}"), &board);
        ran.exits(0);
        ran.err.contains("sweep")
    };
    assert!(sweeps("") && !sweeps(" --memo-size 0"));
}

#[test]
fn samples_differ_without_a_seed() {
    let draw = || run("cover --sample 1 --format line", &coins(80)).out;
    assert_ne!(draw(), draw());
}

#[test]
fn frequencies_and_possible_options_agree_with_the_solutions() {
    let frequencies = ["1", "2", "1", "1", "3", "0"];
    assert_eq!(
        run("cover --frequencies --format json", FEW).json(0),
        json!({"status": "solved", "count": "3", "frequencies": frequencies})
    );
    assert_eq!(run("cover --frequencies --require 2 --format line", FEW).exits(0), "0 2 1 1 2 0\n");
    assert_eq!(
        run("cover --possible --format json", FEW).json(0),
        json!({"status": "solved", "possible": [1, 2, 3, 4, 5], "forced": [5]})
    );
    assert_eq!(run("cover --possible --forbid 2", FEW).exits(0), "a b\nc x\n");
}

#[test]
fn no_solution_and_a_stop_are_told_apart() {
    assert_eq!(run("cover --sample 2 --forbid 5", FEW).exits(1), "none\n");
    assert_eq!(run("cover --possible --forbid 5", FEW).exits(1), "none\n");
    assert_eq!(run("cover --frequencies --forbid 5 --format json", FEW).json(0)["status"], "none");
    for question in ["--sample 2", "--frequencies"] {
        let ran = run(&format!("cover {question} --memo-size 0 --time-limit 0"), &coins(80));
        assert!(ran.exits(3).starts_with("stopped: "), "{ran:?}");
    }
}

#[test]
fn one_question_is_asked_at_a_time() {
    for question in ["--sample 1", "--frequencies", "--possible", "--why"] {
        for other in ["--count", "--minimize", "--estimate", "--emit-lp", "--checkpoint saved"] {
            run(&format!("cover {question} {other}"), FEW).exits(2);
        }
    }
}

#[test]
fn an_estimate_may_be_beyond_any_double() {
    // Without a time limit there are two samples at least, and each stands for all 2^1100.
    let ran = run("cover --estimate --engine links --memo-size 0 --format json", &coins(1100));
    assert!(ran.exits(0).contains("e331,") && ran.out.contains("\"log10\":331.1"), "{ran:?}");
}

/// The domino tilings of a square board.
fn dominoes(side: usize) -> String {
    let cells = Vec::from_iter((0..side * side).map(|cell| format!("c{cell}")));
    let mut text = cells.join(" ") + "\n";
    for cell in 0..cells.len() {
        if (cell + 1) % side != 0 {
            text += &format!("c{cell} c{}\n", cell + 1);
        }
        if cell + side < cells.len() {
            text += &format!("c{cell} c{}\n", cell + side);
        }
    }
    text
}

#[test]
fn an_estimate_that_no_sample_reached_is_unknown() {
    // There are some 1e450 tilings, but a random descent all but surely meets a dead end.
    let ask = "cover --estimate --engine links --memo-size 0";
    let ran = run(&format!("{ask} --format json"), &dominoes(60));
    let unknown = r#"{"status":"unknown","estimate":null,"estimate_error":null,"log10":null,"#;
    assert!(ran.exits(0).starts_with(unknown), "{ran:?}");
    assert!(run(ask, &dominoes(60)).exits(0).starts_with("estimate: unknown"));
}
