//! Long lists of sudoku, which are answered in packs.

use std::io::Write;

use crate::{run, start_dialogue};

/// New puzzles. Of each three, one has lost its first row's clues and one has a wrong clue added.
fn list(flags: &str) -> String {
    let made = run(&format!("generate --number 300 --seed 1 --format line {flags}"), "");
    let spoil = |(number, puzzle): (usize, &str)| match number % 3 {
        0 => format!("{puzzle}\n"),
        1 => format!("{:.>1$}\n", &puzzle[puzzle.len().isqrt()..], puzzle.len()),
        _ => puzzle.replacen('.', "1", 1) + "\n",
    };
    made.exits(0).lines().enumerate().map(spoil).collect()
}

#[test]
fn packs_agree_with_links_which_is_used_when_it_is_asked_for() {
    for flags in ["--box 3x3", "--diagonal", "--box 2x3"] {
        let puzzles = list(flags).repeat(2);
        for question in ["--unique", "--count --limit 5"] {
            let ask = |more| run(&format!("sudoku {flags} {question} --stats {more}"), &puzzles);
            let packed = ask("--threads 3");
            let links = ask("--engine links");
            assert_eq!(packed.exits(0), links.exits(0), "{flags} {question}");
            assert!(packed.err.matches("bitsliced").count() > 500, "{flags} {question}");
            assert!(!links.err.contains("bitsliced"));
        }
    }
}

#[test]
fn solutions_depend_on_neither_the_threads_nor_how_the_input_arrives() {
    let puzzles = list("--box 3x3");
    let at_once = run("sudoku --threads 1", &puzzles);
    assert_eq!(run("sudoku --threads 3", &puzzles).exits(1), at_once.exits(1));

    let (mut child, mut answers) = start_dialogue("sudoku");
    for (puzzle, wanted) in puzzles.lines().zip(at_once.out.lines()) {
        writeln!(child.stdin.as_mut().unwrap(), "{puzzle}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), wanted);
    }
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
