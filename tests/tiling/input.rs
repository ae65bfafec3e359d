//! What the tiling reader takes, what it refuses, and the reasons given for no tiling.

use gavotte::tiling::{Encoding, Puzzle};

use crate::mutation;

const SAMPLE: &str =
    "// Two layers.\nboard\n##|##\n##|#.\n\npiece L 1..2\n##\n#.\n\npiece D any\n##\n";

fn problem_of(bytes: &[u8]) -> String {
    Encoding::new(&Puzzle::read(bytes).unwrap()).to_dlx().unwrap()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let expected = problem_of(SAMPLE.as_bytes());
    let (board, pieces) = SAMPLE.split_at(SAMPLE.find("piece").unwrap());
    let variants = [
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.replace('\n', " \t\n"),
        SAMPLE.replace('\n', "\n    "),
        SAMPLE.replace("\n\n", "\n"),
        SAMPLE.replace('|', " | "),
        SAMPLE.replace("\n#.\n", " // a comment\n// and another\n#\n"),
        SAMPLE.replace("board", "BOARD\n").replace("any", "Any"),
        format!("\u{feff}{}", SAMPLE.trim_end()),
        format!("{pieces}{board}"),
    ];
    for text in variants {
        assert_eq!(problem_of(text.as_bytes()), expected, "{text}");
    }
    let wide = format!("\u{feff}{SAMPLE}");
    let wide: Vec<u8> = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(problem_of(&wide), expected);
}

fn expect_refusal(text: &str, place: (usize, usize), cause: &str) {
    let error = text.parse::<Puzzle>().unwrap_err();
    assert!(error.message().contains(cause), "{error}");
    assert_eq!((error.line(), error.column()), place, "{error}");
}

#[test]
fn faults_are_placed() {
    let cases = [
        ("", (1, 1), "no board"),
        ("\npiece A\n#", (2, 1), "no board"),
        ("board\n#", (1, 1), "no pieces"),
        ("bord\n#", (1, 1), "unknown keyword `bord`"),
        ("##\n", (1, 1), "expected `board`"),
        ("board 2\n#", (1, 7), "unexpected `2`"),
        ("board\n#\nboard\n#", (3, 1), "second board"),
        ("board\n..\npiece A\n#", (1, 1), "board is empty"),
        ("board\n#x#", (2, 2), "unknown character `x`"),
        ("board\nx##", (2, 1), "unknown character `x`"),
        ("board\n# #", (2, 2), "unknown character ` `"),
        ("board\n###\n #", (3, 2), "does not start under"),
        ("board\n##\n\n##", (4, 1), "empty line"),
        ("board\n##|##\n##", (3, 1), "do not line up"),
        ("board\n##|##\n##|#", (3, 4), "do not line up"),
        ("board\n##|##|", (2, 7), "do not line up"),
        ("board\n#\npiece A\n#?", (4, 2), "unknown character `?`"),
        ("board\n  ##|#é\n  ##|éx\npiece é 2\n#", (3, 7), "unknown character `x`"),
        ("board\nD##\n#D#\npiece D 3\n##", (2, 1), "no whole copy"),
        ("board\nDD#\n##D\npiece D 3\n##", (3, 3), "no whole copy"),
        ("board\nDDDD\npiece D\n##", (2, 3), "2 on the board, but at most 1"),
        ("board\n#\npeice A\n#", (3, 1), "unknown keyword `peice`"),
        ("board\n#\npieces", (3, 7), "no name"),
        ("board\n#\npieces cats", (3, 8), "unknown set `cats`"),
        ("board\n#\npieces soma\n##", (4, 1), "expected `board` or `piece`"),
        ("board\n#\npiece L\n#\npieces soma", (5, 8), "`L` is used twice"),
        ("board\n#\npiece", (3, 6), "no name"),
        ("board\n#\npiece A\n\npiece B\n#", (3, 1), "piece is empty"),
        ("board\n#\npiece A\n#\npiece A\n#", (5, 7), "used twice, first on line 3"),
        ("board\n#\npiece a|b\n#", (3, 7), "a name cannot"),
        ("board\n#\npiece \u{1b}[2J\n#", (3, 7), "cannot be printed"),
        ("grid", (1, 5), "no name"),
        ("grid cubes", (1, 6), "unknown grid `cubes`"),
        ("grid hex flat", (1, 10), "unexpected `flat`"),
        ("grid hex\ngrid hex", (2, 1), "must come first"),
        ("board\n#\ngrid hex", (3, 1), "must come first"),
        ("grid hex\nboard\n# ##", (3, 4), "off the lattice"),
        ("grid hex\nboard\n  # #\n  # #", (4, 3), "off the lattice"),
        ("grid hex\nboard\n#\npiece A\n #\n   #", (6, 4), "off the lattice"),
        ("grid hex\nboard\n# #\n\t#", (4, 2), "indented with other characters"),
        ("grid hex\nboard\n#\t#", (3, 2), "unknown character"),
        ("grid hex\nboard\n   # x\n  # #\npiece A\n#", (3, 6), "unknown character `x`"),
        ("grid hex\nboard\n#|#", (3, 2), "has no layers"),
        ("grid triangle\nboard\n##|##", (3, 3), "has no layers"),
        ("grid triangle\nboard\nA\nA\nA\npiece A any\n##", (5, 1), "no whole copy"),
        ("grid triangle\nboard\n.A\n.A\npiece A\n##", (3, 2), "no whole copy"),
        ("grid balls\nboard\n#\npieces soma", (4, 8), "not for `grid balls`"),
        ("board\n#\npieces tetrahexes", (3, 8), "not for `grid square`"),
        ("board\n#\npiece A two\n#", (3, 9), "no count"),
        ("board\n#\npiece A -1\n#", (3, 9), "no count"),
        ("board\n#\npiece A 3..2\n#", (3, 9), "ends before it starts"),
        ("board\n#\npiece A 99999999999999999999\n#", (3, 9), "no count"),
    ];
    for (text, place, cause) in cases {
        expect_refusal(text, place, cause);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let square = |side: usize| ("#".repeat(side) + "\n").repeat(side);
    let many: String = (0..10_001).map(|n| format!("piece P{n}\n#\n")).collect();
    expect_refusal(&format!("board\n{}", square(1001)), (1001, 1), "limit of 1000000 places");
    expect_refusal(
        &format!("board\n{}piece A\n{}", square(900), square(9)),
        (902, 1),
        "placements",
    );
    expect_refusal(&format!("piece A\n{}", square(400)), (1, 1), "limit of 100000");
    expect_refusal(&many, (20_001, 7), "more pieces");
    expect_refusal(&format!("piece {}", "n".repeat(65)), (1, 7), "limit of 64");
    assert!(Puzzle::read(std::io::repeat(b'#')).is_err());
}

#[test]
fn simple_reasons_for_no_tiling_are_given() {
    let cases = [
        ("board\n####\npiece D 3\n##", "the board has 4 cells, and the pieces have 6"),
        ("board\n#####\npiece D 0..2\n##", "the pieces have at most 4"),
        ("board\n###\npiece D 2..3\n##", "the pieces have at least 4"),
        ("board\n###\n###\n###\npiece D any\n##", "no choice of the pieces has that many"),
        ("board\n##\n##\npiece I\n####", "the piece `I` fits nowhere"),
        ("board\n##.\n.##\npiece S\n.##\n##.", "the piece `S` fits only when turned over"),
        ("board\n###.#\npiece D any\n##", "no piece can reach the cell r1c5"),
    ];
    for (text, reason) in cases {
        let puzzle = text.parse::<Puzzle>().unwrap().with_flips(false);
        let given = Encoding::new(&puzzle).obstacle().unwrap();
        assert!(given.ends_with(reason), "{given}");
        assert!(puzzle.solve().is_none());
    }
}

#[test]
fn awkward_names_stay_apart() {
    let puzzle: Puzzle = "board\n#####\npiece r1c1\n#\npiece D1\n##\npiece D 2\n#".parse().unwrap();
    assert_eq!(puzzle.solve().unwrap().labels(), ["r1c1", "D1", "D:1", "D:2"]);
    let dlx = Encoding::new(&puzzle).to_dlx().unwrap();
    assert!(dlx.starts_with("| _1 is the piece r1c1\nr1c1 r1c2 r1c3 r1c4 r1c5 _1 D1\n"), "{dlx}");
}

#[test]
fn mutated_files_are_solved_or_refused_with_a_place() {
    let samples = [
        SAMPLE,
        "board\n###\n###\npiece A 0..3\n##\n#.\npiece B any\n#\n",
        "board\nOO#?\nOO??\n?###\npieces tetrominoes 0..2\n",
        "board\nAA|?#\nA#|?é\npiece A 2\n##\n#\npiece é\n#",
        "grid hex\nboard\n A A\n# # ?\n # #\npiece A any\n# #\npiece B 0..1\n #\n# #",
        "grid triangle\nboard\nAA#\n##?\npiece A 1..3\n##\n",
        "grid balls\nboard\n##|#.\n#?|..\npiece A any\n#|#\n",
    ]
    .map(Vec::from);
    mutation::fuzz(&samples, |input| match Puzzle::read(input) {
        Ok(puzzle) if puzzle.layers() * puzzle.rows() * puzzle.columns() <= 30 => {
            let distinct = Encoding::distinct(&puzzle).unwrap();
            let found = distinct.listing().first().unwrap().complete().unwrap();
            assert_eq!(found.is_some(), puzzle.solve().is_some());
            assert!(found.is_none() || distinct.obstacle().is_none());
        }
        Ok(puzzle) => assert!(Encoding::new(&puzzle).problem().item_count() > 0),
        Err(error) => mutation::check_error(&error, input),
    });
}
