//! Making sudoku.

use std::collections::HashSet;

use serde_json::json;
use tempfile::tempdir;

use crate::{EASY, SMALL, run, run_in, run_jobs};

const EMPTY: &str = "....\n....\n....\n....\n";
const REGIONS: &str = "aaab\ncabb\nccdb\ncddd\n";

#[test]
fn what_is_generated_is_read_back_as_unique() {
    for (size, flags) in [
        ("--side 4", ""),
        ("--side 6", " --box 3x2 --rule anti-king"),
        ("--side 9", " --symbols WORDPLAYS --rule windoku,diagonal"),
        ("--side 12 --clues 70", ""),
    ] {
        let puzzles = run(&format!("generate --number 3 {size}{flags}"), "");
        let verdicts = run(&format!("sudoku --unique{flags}"), puzzles.exits(0));
        assert_eq!(verdicts.exits(0), "unique\n".repeat(3));
    }
}

#[test]
fn rules_that_cannot_be_are_named() {
    run("sudoku --rule windoku", SMALL).refuses("windoku needs a 9x9 grid");
    run("generate --regions - --rule disjoint", REGIONS).refuses("disjoint needs boxes");
    run("generate --regions - --side 9", REGIONS)
        .refuses("the grid is 9x9, but the regions are 4x4");
    run("generate --regions -", "aaaa\ncabb\nccdb\ncddd\n").refuses("4 regions of 4 cells");
    run("sudoku --regions -", REGIONS).refuses("cannot both be standard input");
    run("generate --clues 82", "").refuses("more than the 81 cells");
    run("sudoku --clues 30", EASY).refuses("--reduce");
    for command in ["generate --side 4", "sudoku", "sudoku --why"] {
        let ran = run(&format!("{command} --rule anti-king"), EMPTY);
        assert_eq!(ran.exits(1), "none\n");
        assert!(ran.err.contains("no grid obeys these rules"), "{ran:?}");
    }
}

#[test]
fn jobs_hold_their_rules_and_regions() {
    for (command, answer) in [("sudoku --count", "48\n"), ("target", "370\n")] {
        let folder = tempdir().unwrap();
        let run = |arguments: &str| run_in(folder.path(), arguments, EMPTY);
        std::fs::write(folder.path().join("regions"), "aaaa\nbbbb\ncccc\ndddd\n").unwrap();
        let command = format!("{command} --regions regions --rule diagonal");
        assert_eq!(run(&format!("{command} --checkpoint saved")).exits(0), answer);
        run(&format!("{command} --split 3 --out jobs")).exits(0);
        std::fs::remove_file(folder.path().join("regions")).unwrap();
        run_jobs(&folder.path().join("jobs"));
        assert_eq!(run("merge jobs").exits(0), answer);
    }
}

#[test]
fn an_emitted_problem_has_the_count_of_its_grid() {
    let grid = format!("123456{}", ".".repeat(30));
    for rule in ["anti-knight", "anti-king", "disjoint"] {
        let problem = run(&format!("sudoku --emit-dlx --rule {rule}"), &grid);
        let count = run(&format!("sudoku --count --rule {rule}"), &grid);
        assert_eq!(run("cover --count", problem.exits(0)).exits(0), count.exits(0));
    }
    let problem = run("target --emit-dlx puzzles/target.txt", "");
    assert_eq!(run("cover --maximize --format json", problem.exits(0)).json(0)["cost"], 2883);
    let clashing = run("sudoku --emit-dlx", "11..\n....\n....\n....\n");
    assert_eq!(run("cover", clashing.exits(0)).exits(1), "none\n");
}

#[test]
fn every_clash_is_named_and_drawn() {
    let grid = "11..\n....\n2...\n2...\n";
    let answer = run("sudoku --format json", grid).json(1);
    assert_eq!(answer["clashes"], json!([["r1c1", "r1c2"], ["r3c1", "r4c1"]]));
    assert_eq!(run("sudoku --format pretty", grid).exits(1).matches("!1!").count(), 2);
    assert!(run("sudoku --format svg", grid).exits(1).contains("in the conflict"));
}

#[test]
fn an_echo_stands_before_every_answer() {
    assert_eq!(run("sudoku --echo --unique", SMALL).exits(0), "123434.........1 multiple\n");
    assert_eq!(run("sudoku --echo --format json", SMALL).json(0)["input"], "123434.........1");
    run("sudoku --echo --format svg", SMALL).refuses("--echo needs");
}

#[test]
fn equal_puzzles_get_other_grids_from_one_seed() {
    let empties = format!("{}\n", ".".repeat(81)).repeat(200);
    for question in ["sudoku --seed 1", "sudoku --seed 1 --threads 1"] {
        assert_eq!(run(question, &empties).exits(0).lines().collect::<HashSet<_>>().len(), 200);
    }
}

#[test]
fn a_puzzle_with_several_solutions_is_not_reduced() {
    assert_eq!(run("sudoku --reduce", SMALL).exits(1), "multiple\n");
}

#[test]
fn a_grid_with_one_solution_is_not_repeated() {
    run("generate --from - --number 3", "12..\n3.1.\n2..3\n...1").refuses("one solution already");
    let ran = run("generate --from - --number 20", SMALL);
    ran.exits(0);
    assert!(ran.err.contains("repeat an earlier one"), "{ran:?}");
}

#[test]
fn a_side_without_boxes_is_made_and_solved_with_regions() {
    run("generate --side 5", "").refuses("needs regions");
    let regions = "aaaaa\nbbbbb\nccccc\nddddd\neeeee\n";
    let puzzle = run("generate --regions - --format line", regions);
    let jigsaw = format!("{} {}", puzzle.exits(0).trim(), regions.replace('\n', ""));
    assert_eq!(run("sudoku --unique", &jigsaw).exits(0), "unique\n");
}

#[test]
fn what_is_generated_at_a_grade_is_rated_so() {
    let puzzles = run("generate --number 2 --difficulty intermediate", "");
    let list = format!("{}{}\n11{}\n", puzzles.exits(0), ".".repeat(81), ".".repeat(79));
    assert_eq!(
        run("sudoku --rate", &list).exits(0),
        "intermediate\nintermediate\nmultiple\nnone\n"
    );
    assert_eq!(run("sudoku --rate --format json", &list[..81]).json(0)["grade"], "intermediate");
    run("sudoku --rate --time-limit 0", &".".repeat(81)).exits(3);
    run("generate --side 4 --clues 15 --difficulty easy", "")
        .refuses("no easy 4x4 puzzle turned up");
}

#[test]
fn a_booklet_has_numbered_puzzles_and_then_their_answers() {
    for format in ["html", "svg"] {
        let ran = run(&format!("generate --number 7 --difficulty simple --format {format}"), "");
        let place = |words| ran.exits(0).find(words).expect(words);
        assert!(
            place("Puzzle 1 · simple") < place("Puzzle 7") && place("Puzzle 7") < place("Answer 1")
        );
        assert_eq!(ran.out.matches("Answer ").count(), 7);
        let stopped = run(&format!("generate --time-limit 0 --format {format}"), "");
        assert!(stopped.exits(3).contains("stopped: 0 of 1 puzzles"));
    }
    let page = run("generate --symbols <&>b --format html", "");
    assert!(page.exits(0).contains("&lt;") && page.out.matches("<section").count() == 2);
    run("generate --number 1000000 --format html", "").refuses("at most 5000 puzzles");
}

#[test]
fn a_stopped_generator_does_not_pass_for_a_finished_one() {
    assert!(run("generate --side 25 --time-limit 0.2", "").exits(3).starts_with("stopped: "));
}

#[test]
fn no_name_makes_a_picture_ill_formed() {
    let ran = run("sudoku --symbols <&>\u{ffff} --format svg", EMPTY);
    assert!(ran.exits(0).contains("&lt;") && !ran.out.contains('\u{ffff}'));
}
