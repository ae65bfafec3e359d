//! Matrices as data frames, JSON and source code have them, and lists of names.

use gavotte::formats::{Document, Format};

use crate::{assert_refused, options, read};

/// One problem, and the name that each spelling gives its last item.
pub(crate) const SAME: [(&str, &str); 32] = [
    ("A = [1 0 0; 0 1 1; 1 1 0];", "3"),
    ("A = [\n1 0 0\n0 1 1\n1 1 0\n]", "3"),
    ("a = [|1, 0, 0\n     |0, 1, 1\n     |1, 1, 0|];", "3"),
    ("[[1,0,0],[0,1,1],[1,1,0]]", "3"),
    ("[\n [\n  1,\n  0,\n  0\n ],\n [\n  0,\n  1,\n  1\n ],\n [\n  1,\n  1,\n  0\n ]\n]", "3"),
    ("[[true, false, false], [false, true, true], [true, true, false]]", "3"),
    ("[[1. 0.\n  0.]\n [0. 1.\n  1.]\n [1. 1.\n  0.]]", "3"),
    ("[1, 0, 0],\n[0, 1, 1],\n[1, 1, 0],", "3"),
    ("A = np.array([[1, 0, 0], [0, 1, 1], [1, 1, 0]], dtype=np.int8)", "3"),
    ("int a[3][3] = {{1, 0, 0}, // first\n {0, 1, 1}, {1, 1, 0}};", "3"),
    ("1\u{a0}0\u{a0}0\n\"0 1 1\"\n1 1 0", "3"),
    ("a,b,c\n1,0,0\n0,1,1\n1,1,0", "c"),
    ("a;b;c;\n1;0;0;\n;;;\n0;1;1;\n1;1;0;", "c"),
    (",a,b,c\n0,1,0,0\n1,0,1,1\n2,1,1,0", "c"),
    (",0,1,2\n0,1,0,0\n1,0,1,1\n2,1,1,0", "2"),
    ("0,1,2\n1,0,0\n0,1,1\n1,1,0", "2"),
    ("id,a,b,c\n0,1,0,0\n1,0,1,1\n7,1,1,0", "c"),
    ("#,a,b,c\n1,1,0,0\n2,0,1,1\n3,1,1,0", "c"),
    ("Row;a;b;c\n10;1;0;0\n10;0;1;1\n1;1;1;0", "c"),
    ("a,b,COST,c\n1,0,1,0\n0,1,0,1\n1,1,1,0", "c"),
    (",0,1,2,cost\n0,1,0,0,5\n1,0,1,1,6\n2,1,1,0,7", "2"),
    ("who,a,b,c\nann,1,0,0\n# bob,1,1,1\n#note\n7,0,1,1\ncy,1,1,0", "c"),
    ("who\ta\tb\tc d\nann\t1\t0\t0\nann\t0\t1\t1\nbo b\t1\t1\t0", "c d"),
    (",\"(0, 1)\",b,\"c, \"\"d\"\"\"\n\"x, y\",1,0,0\nz,0,1,1\nw,1,1,0", "c, \"d\""),
    ("\"a\" \"b\" \"c\"\n\"1\" 1 0 0\n\"2\" 0 1 1\n\"3\" 1 1 0", "c"),
    ("   a  b  c\n0  1  0  0\n1  0  1  1\n2  1  1  0", "c"),
    ("a b c\n1 0 0\n0 1 1\n1 1 0", "c"),
    (r#"[["a"], ["b", "c \u00e9"], ["a", "b"]]"#, "c é"),
    ("[\n [\n  \"north\"\n ],\n [\"east\", \"south\"],\n [\"north\",\n \"east\"]\n]", "south"),
    ("[['a'], ['b', 'c'], ['a', 'b']]", "c"),
    ("[\"a\"]\n[\"b\", \"c\"]\n\n[\"a\", \"b\"]\n", "c"),
    ("[[0], [1, 2], [0, 1]]", "2"),
];

#[test]
fn every_spelling_gives_the_same_problem() {
    for (text, name) in SAME {
        let document = read(text);
        assert_eq!(options(&document), [vec![0], vec![1, 2], vec![0, 1]], "{text}");
        assert_eq!(document.problem().item_count(), 3, "{text}");
        assert_eq!(document.item_name(document.problem().item_at(2).unwrap()), name, "{text}");
        assert!(document.warnings().is_empty(), "{text}");
    }
}

#[test]
fn an_index_of_zero_and_one_is_no_column() {
    for text in
        [",0,1\n0,1,0\n1,0,1", "index,a,b\n0,1,0\n1,0,1", "ID,a,b\n0,1,0\n1,0,1", "[[1,0],[0,1]]"]
    {
        assert_eq!(options(&read(text)), [[0], [1]], "{text}");
    }
}

#[test]
fn near_misses_are_refused_at_their_cause() {
    for (text, place, cause) in [
        ("[[1,0,0],[0,2,1]]", (1, 13), "not `2`"),
        ("[[1,0,0],[0,1]]", (1, 14), "short row"),
        ("[1 0 0;\n 0 1 1; 1 1]", (2, 12), "short row"),
        ("[[0,1],[1]]", (1, 10), "short row"),
        ("[[1,0,0],\n[0,1,1]", (1, 1), "ends before"),
        ("array([1,0,0,1]).reshape(2, 2)", (1, 17), "could change"),
        ("array([[1,0],[1,1]]).T", (1, 21), "could change"),
        ("np.transpose([[1,0],[1,1]])", (1, 4), "could change"),
        ("A = list(reversed([[1,0],[1,1]]))", (1, 10), "could change"),
        ("np.delete([[1,0],[1,1]], 0, axis=0)", (1, 4), "could change"),
        ("A = 1 - np.array([[1,0],[1,1]])", (1, 7), "could change"),
        ("A = 1-np.array([[1,0],[1,1]])", (1, 6), "could change"),
        ("1 - np.array([[1,0],[1,1]])", (1, 3), "could change"),
        ("~np.array([[1,0],[1,1]])", (1, 1), "could change"),
        ("A = 2*[[1,0],[1,1]]", (1, 5), "could change"),
        ("[[1,0],[0,1]]\n[[1,1],[0,1]]", (2, 2), "second matrix"),
        ("2 3\n1 0 1\n0 1 0\n2 3\n1 1 0\n0 0 1", (4, 1), "second matrix"),
        ("a,b\n1,0\n0,1\na,b\n1,1", (4, 1), "second matrix"),
        ("a,b\n1,0\n0,1\n\nc,d,e\n1,1,1", (5, 1), "second matrix"),
        ("cost,a\n5,1\n,1", (3, 1), "cost is empty"),
        ("a;b;cost\n1;0;2,5", (2, 5), "not `2,5`"),
        ("a,cost,Cost\n1,1,1", (1, 8), "two columns"),
        ("[[\"a\",\"b\"],[\"c\"", (1, 15), "broken JSON"),
        ("[[\"a\"],\n [\"b\",\"b\"]]", (2, 7), "twice"),
        ("[[\"a\"], [null]]", (1, 10), "a name is"),
        ("[\"a\", \"b\"]", (1, 2), "expected a list"),
        ("{\"A\": [1, 2], \"B\": [3]}", (1, 1), "JSON object"),
        ("a,b,c\n1,0,0\n0,1,1\n1,0,0\n2,1,1", (5, 1), "not `2`"),
        ("a,b,c\n1,0,0\n#REF!,1,1", (3, 1), "`#REF!`"),
        ("a,b,c\n1,0,0\n,1,1", (3, 1), "empty"),
        ("a,b,c\n1,0,0\n0,1", (3, 4), "short row"),
        ("a,b\n1,0,0\n0,1,1", (2, 5), "long row"),
        ("a b\n1 0 0\n1 1 1", (1, 1), "more cells than"),
        ("a,b,a\n1,0,0", (1, 5), "two columns"),
        ("a,,c\n1,0,0", (1, 3), "no name"),
        ("NA,0,1\n0,1,1", (1, 1), "not `NA`"),
        ("[[null,0,1],[0,1,1]]", (1, 3), "not `null`"),
        ("1,0,x\n0,1,1", (1, 5), "not `x`"),
    ] {
        let error = assert_refused(text, place, cause);
        assert!(!error.to_string().contains("--"), "{error}");
    }
}

#[test]
fn a_second_matrix_may_start_with_any_character() {
    let error = Document::read("[[]]\n[é 1; 0 1]".as_bytes(), Some(Format::Matrix)).unwrap_err();
    assert_eq!((error.line(), error.message()), (2, "a second matrix starts here"));
}

#[test]
fn a_column_named_cost_holds_the_costs_wherever_it_stands() {
    for text in [
        "cost,a,b\n5,1,0\n0.5,0,1\n30,1,1",
        "a;Cost;b\n1;5;0\n0;.5;1\n1;30;1",
        "who\ta\tb\t\"COST\"\nann\t1\t0\t5\nbob\t0\t1\t0.5\ncy\t1\t1\t3e1",
        "id,cost,a,b\n1,5,1,0\n2,0.5,0,1\n3,30,1,1",
        "   cost  a  b\n0   5.0  1  0\n1   0.5  0  1\n2  30.0  1  1",
    ] {
        let document = read(text);
        assert_eq!(options(&document), [vec![0], vec![1], vec![0, 1]], "{text}");
        let best = document.problem().search().top(2).minimize().unwrap().complete().unwrap();
        let costs = best.solutions().iter().map(|one| document.cost_scale().format(one.cost()));
        assert_eq!(Vec::from_iter(costs), ["5.5", "30"], "{text}");
        assert_eq!(document.item_name(document.problem().item_at(1).unwrap()), "b", "{text}");
    }
}
