//! `--trace`.

use serde_json::{Value, json};

use crate::{EASY, SMALL, coins, read, run};

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_trace_ends_in_the_usual_answer() {
    for (question, input, status) in [
        ("cover puzzles/fruit.dlx", "", 0),
        ("cover puzzles/beds.dlx", "", 1),
        ("cover --all puzzles/beds.dlx", "", 1),
        ("cover --all puzzles/fruit.dlx", "", 0),
        ("cover --count --forbid 1 puzzles/queens.dlx", "", 0),
        ("cover --count --limit 5 puzzles/queens.dlx", "", 0),
        ("cover --maximize puzzles/menu.dlx", "", 0),
        ("cover --minimize", "a b\na |0.25\nb |0.5\na b |1\n", 0),
        ("sudoku puzzles/9x9.txt", "", 0),
        ("sudoku --count", SMALL, 0),
        ("sudoku", "11..\n....\n....\n....\n", 1),
        ("target --minimize --steps 1000000", EASY, 0),
        ("tile --count", "board\n####\n###?\n#???\npiece D any\n##\n", 0),
        ("tile --maximize", "board\n???\nDD.\npiece D any\n##\npiece I 0..1\n###\n", 0),
    ] {
        let plain = question.replace(" --steps 1000000", "");
        let answer = objects(run(&format!("{plain} --format json"), input).exits(status));
        let traced = run(&format!("{question} --trace --format json"), input);
        let mut after_steps = objects(traced.exits(status));
        after_steps.retain(|object| object["step"].is_null());
        assert_eq!(after_steps, answer, "{question}");
        for picture in ["svg", "html"] {
            run(&format!("{question} --trace --format {picture}"), input).exits(status);
        }
    }
}

#[test]
fn a_trace_that_is_cut_short_says_so_in_every_format() {
    for format in ["text", "pretty", "line", "json", "svg", "html"] {
        for question in ["", " --all", " --count", " --minimize --unit-costs"] {
            let ran =
                run(&format!("cover{question} --trace --steps 7 --format {format}"), &coins(9));
            let data = ran.exits(3).split("<script type=\"module\">").next().unwrap();
            assert!(data.contains("stopped"), "{format}{question}");
            assert!(ran.err.contains("--steps allows more"));
        }
    }
    let whole = run("cover --count --trace --steps 7", &coins(1));
    assert!(whole.exits(0).ends_with("\n\n2\n3 nodes\n"));
    run("cover --count --trace --time-limit 0", &coins(1)).exits(3);
}

#[test]
fn a_list_has_the_solutions_of_its_steps_and_no_more() {
    let ran = run("cover --all --trace --steps 12 --format json", &coins(3));
    let all = objects(ran.exits(3));
    let options_where = |field: &str, value: &str| {
        Vec::from_iter(all.iter().filter(|one| one[field] == value).map(|one| &one["options"]))
    };
    assert_eq!(options_where("step", "solution"), [&json!([1, 2, 3]), &json!([1, 2, 6])]);
    assert_eq!(options_where("status", "solved"), options_where("step", "solution"));
}

#[test]
fn a_picture_has_a_limit() {
    let ran = run("cover --count --trace --steps 1000000 --format html", &coins(20));
    ran.exits(3);
    assert!(ran.err.contains("the picture is full after 100000 steps"));
}

#[test]
fn multiplicities_set_options_aside() {
    let lines = [
        "item a needs no more, but may have option 1 or 2",
        "  take option 1 (a), which hides 1 option",
        "  solution 1: every item is covered",
        "  undo option 1",
        "  set aside option 1: a, which has been tried",
        "  take option 2 (a)",
        "  solution 2: every item is covered",
        "  undo option 2",
        "  set aside option 2: a, which has been tried",
        "  solution 3: every item is covered",
        "",
        "3",
        "4 nodes",
    ];
    assert!(run("cover --count --trace", "0:1|a\na\na\n").exits(0).lines().eq(lines));
}

#[test]
fn a_tiling_is_told_in_pieces_and_cells() {
    let ran = run("tile --maximize --trace --steps 4", "board\nDD.\n?.#\n..?\npiece D any\n##\n");
    let lines = [
        "r2c1 can only stay empty",
        "leave r2c1 empty",
        "there is only one way to cover r2c3",
        "lay D on r2c3 r3c3, which hides 1 option",
    ];
    assert_eq!(Vec::from_iter(ran.exits(3).lines().take(4)), lines);
    let ran = run("tile --trace", "board\n###\npiece D\n##\n");
    assert!(ran.exits(1).starts_with("dead end: the areas differ"));
}

#[test]
fn names_cannot_steer_the_terminal() {
    let ran = run("cover --trace --count --from lists", r#"[["a\u001b[2J\nb"]]"#);
    assert!(ran.exits(0).starts_with("item a\\x1b[2J\\x0ab can only have option 1\n"));
}

#[test]
fn what_cannot_be_traced_is_refused() {
    run("cover --format html", "").refuses("--format html needs --trace");
    run("tile --format html", "").refuses("--format html needs --trace");
    run("merge jobs --format html", "").refuses("invalid value 'html'");
    run("cover --branch first", "").refuses("--trace");
    run("cover --trace --why", "").refuses("cannot be used with");
    run("cover --trace --all --minimize puzzles/menu.dlx", "").refuses("one best solution");
    run("cover --trace --engine bits puzzles/fruit.dlx", "").refuses("only the links");
    run("cover --trace puzzles/fruit.dlx puzzles/menu.dlx", "").refuses("a single puzzle");
    run("sudoku --trace", &format!("{EASY}\n{EASY}\n")).refuses("a single puzzle");
    run("target --trace --checkpoint saved", EASY).refuses("cannot be used with");
}

#[test]
fn the_manuals_numbers_of_nodes_are_true() {
    let manual = read("docs/dancing-links.md");
    let rows = Vec::from_iter(manual.lines().filter(|line| line.contains("--count puzzles/")));
    assert!(rows.len() >= 3);
    for row in rows {
        let cells = Vec::from_iter(row.split('|').map(|cell| cell.trim_matches([' ', '`'])));
        for (branch, nodes) in [("fewest", cells[2]), ("first", cells[3])] {
            let ran = run(&format!("{} --trace --branch {branch} --steps 1000000", cells[1]), "");
            assert!(
                ran.exits(0).ends_with(&format!("\n{} nodes\n", nodes.replace(',', ""))),
                "{row}"
            );
        }
    }
}

#[test]
fn the_manuals_tree_is_true() {
    let ran = run("cover --all --trace --format svg puzzles/fruit.dlx", "");
    assert_eq!(ran.exits(0), read("docs/fruit.svg"));
}
