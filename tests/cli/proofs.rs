//! `--proof`. The library's tests have the checker verify what it writes.

use std::path::Path;

use super::{Ran, SMALL, read, run, run_in};

const TRIANGLE: &str = "a b c\na b\nb c\na c\n";
const PRICED: &str = "a b\na b |5\na |1.25\nb |2\n";
const UNIQUE: &str = "12..\n..1.\n.1.3\n4...\n";

/// Runs a command with `--proof v1.0` over an older proof, and returns the conclusion that is left.
fn proved(arguments: &str, input: &str) -> (Ran, Option<String>) {
    let folder = tempfile::tempdir().unwrap();
    let proof = folder.path().join("v1.0.pbp");
    std::fs::write(&proof, "conclusion OLD").unwrap();
    let ran = run_in(folder.path(), &format!("{arguments} --proof v1.0"), input);
    let files = folder.path().read_dir().unwrap().count();
    assert_eq!(files, if proof.exists() { 2 } else { 0 }, "{ran:?}");
    (ran, proof.exists().then(|| conclusion(&proof)))
}

fn conclusion(proof: &Path) -> String {
    read(proof).lines().find_map(|line| line.strip_prefix("conclusion ")).unwrap().into()
}

#[test]
fn a_proof_changes_no_answer_and_concludes_what_it_says() {
    let clashing = "11..\n....\n....\n....\n";
    for (arguments, input, expected) in [
        ("cover", TRIANGLE, "UNSAT;"),
        ("cover --count --limit 2", TRIANGLE, "UNSAT;"),
        ("cover --count --limit 2 --forbid 1", PRICED, "BOUNDS 0 0;"),
        ("cover --minimize", PRICED, "BOUNDS 325 325;"),
        ("cover --maximize --format json", PRICED, "BOUNDS -500 -500;"),
        ("cover --minimize --require 1 --require 2", PRICED, "BOUNDS INF INF;"),
        ("sudoku", clashing, "UNSAT;"),
        ("sudoku --unique", UNIQUE, "BOUNDS 0 0;"),
        ("sudoku --unique --rule anti-king", "....\n....\n....\n....\n", "UNSAT;"),
        ("target", clashing, "BOUNDS INF INF;"),
    ] {
        let (with, conclusion) = proved(arguments, input);
        let without = run(arguments, input);
        assert_eq!((with.status, with.out), (without.status, without.out), "{arguments}");
        assert_eq!(conclusion.as_deref(), Some(expected), "{arguments}");
    }
    let (ran, conclusion) = proved("target", &read("puzzles/target.txt"));
    assert_eq!((ran.exits(0), conclusion.as_deref()), ("2883\n", Some("BOUNDS -2883 -2883;")));
    assert!(proved("cover --minimize", PRICED).0.err.contains("in units of 0.01"));
}

#[test]
fn an_answer_that_claims_nothing_leaves_no_proof() {
    for (arguments, input) in [("cover", PRICED), ("sudoku --unique", SMALL)] {
        let (ran, conclusion) = proved(arguments, input);
        ran.exits(0);
        assert!(ran.err.contains("no proof was written") && conclusion.is_none(), "{ran:?}");
    }
}

#[test]
fn a_stopped_proof_leaves_no_file() {
    // The clash is found with no search, so only the proof meets the limit.
    let (ran, conclusion) = proved("sudoku --time-limit 0", "11..\n....\n....\n....\n");
    ran.exits(3);
    assert!(ran.err.contains("no proof was written") && conclusion.is_none(), "{ran:?}");
}

#[test]
fn what_has_no_proof_is_refused_before_any_search() {
    run("cover --count --proof p", TRIANGLE).refuses("a count has no proof");
    run("cover --minimize --top 2 --proof p", PRICED).refuses("--top");
    run("sudoku --proof p", &format!("{SMALL}\n{SMALL}")).refuses("--proof needs a single puzzle");
    run("cover --proof target/", TRIANGLE).refuses("a name for its files");
    let ran = run("cover --proof no-such-folder/p", TRIANGLE);
    ran.refuses("no-such-folder/p");
    assert_eq!(ran.out, "");
}
