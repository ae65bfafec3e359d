//! Many puzzles, bad ones among them, and pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use crate::{EASY, coins, finish, read, run, start_dialogue, start_in};

#[test]
fn threads_keep_the_order_of_the_input() {
    let puzzles = read("benches/data/target/9x9-contest.txt").repeat(50);
    let scores = read("benches/data/target/9x9-contest.expected").repeat(50);
    assert_eq!(run("target --threads 3", &puzzles).exits(0), scores);
}

#[test]
fn one_thread_and_one_seed_give_the_same_bytes() {
    let solve = |seed| run(&format!("sudoku --threads 1 --seed {seed}"), &".".repeat(256));
    assert_eq!(solve(1).exits(0), solve(1).exits(0));
    assert_ne!(solve(1).exits(0), solve(2).exits(0));
}

#[test]
fn answers_before_an_error_stay_printed() {
    let input = format!("{EASY}\n{}\n{EASY}\n", EASY.replacen('4', "?", 1));
    let ran = run("sudoku --unique", &input);
    ran.refuses("<stdin>:2:7: stray character");
    assert_eq!(ran.out, "unique\n");
    assert_eq!(run("sudoku --unique --keep-going", &input).exits(2), "unique\nerror\nunique\n");
}

#[test]
fn bad_input_outranks_a_stop_and_a_stop_outranks_no_solution() {
    let none = format!("55{}\n", ".".repeat(79));
    let input = none + &".".repeat(81) + "\n";
    let command = "sudoku --all --format line --time-limit 0 --keep-going";
    run(command, &input).exits(3);
    run(command, &(input + &EASY[1..])).exits(2);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = start_in(Path::new("."), "cover --all", &coins(80));
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let ran = finish(child);
    assert_eq!((ran.status, &*ran.err), (Some(0), ""));
}

#[test]
fn each_puzzle_is_answered_before_the_next_is_sent() {
    let (mut child, mut answers) = start_dialogue("sudoku --unique");
    for _ in 0..300 {
        writeln!(child.stdin.as_mut().unwrap(), "{EASY}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), "unique");
    }
    assert!(child.wait().unwrap().success());
}
