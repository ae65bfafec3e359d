//! Packings, and the drawings of each lattice.

use crate::{run, run_in, run_jobs};

const DOMINOES: &str = "board\nDD?\n???\n???\npiece D any\n##";

#[test]
fn the_best_packing_has_a_score_in_every_format() {
    let json = run("tile --maximize --format json", DOMINOES).json(0);
    assert_eq!(json["status"], "optimal");
    assert_eq!(json["score"], 8);
    assert_eq!(json["pieces"].as_array().unwrap().len(), 4);
    assert!(run("tile --maximize", DOMINOES).exits(0).starts_with("score 8\nD1 D1 "));
    assert!(run("tile --maximize --format svg", DOMINOES).exits(0).contains("score 8"));
    let all = run("tile --maximize --all --format line", DOMINOES);
    assert_eq!(all.exits(0).lines().filter(|line| line.starts_with("8: D1 D1")).count(), 7);
    assert_eq!(run("tile --maximize", "board\n#.?\npiece D 0..1\n##").exits(1), "none\n");
    run("tile --maximize --all --distinct", DOMINOES).refuses("--distinct");
}

#[test]
fn a_packing_can_be_split_into_jobs() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str, input| run_in(folder.path(), arguments, input);
    run("tile --maximize --split 3 --out jobs", DOMINOES).exits(0);
    run_jobs(&folder.path().join("jobs"));
    assert!(run("merge jobs", "").exits(0).starts_with("score 8\n"));
}

#[test]
fn areas_that_differ_get_a_hint() {
    for (pieces, hint) in [("D", "as `?`"), ("D 2", "`0..1`")] {
        let ran = run("tile", &format!("board\n###\npiece {pieces}\n##"));
        assert!(ran.exits(1) == "none\n" && ran.err.contains(hint), "{ran:?}");
    }
}

#[test]
fn triangles_and_balls_are_drawn_in_a_terminal() {
    let pretty = |puzzle| run("tile --format pretty", puzzle).exits(0).to_owned();
    #[rustfmt::skip]
    let triangles = [
        "   ______",
        "  ╱   R  ╲",
        " ╱        ╲",
        "╱__________╲",
        "╲wide-and-…╱",
        " ╲        ╱",
        "  ╲______╱\n",
    ];
    let roofs = "grid triangle\nboard\nRRR\n###\npiece R\n###\npiece wide-and-long\n.###";
    assert_eq!(pretty(roofs), triangles.join("\n"));
    let balls = ["(L)─(L)", " │           (A)", "(L) ( )", "layer 1    layer 2\n"];
    assert_eq!(
        pretty("grid balls\nboard\nLL|A.\nL?|..\npiece L\n##\n#\npiece A\n#"),
        balls.join("\n")
    );
}
