//! Nothing in a file that could change an answer is dropped: it is read, or the file is refused.

use gavotte::ReadError;
use gavotte::sudoku::{Grid, Reader, Regions, Shape, Variant, Weights};

use crate::support::{EASY, read, rows, spread};

const SOLVED: &str =
    "762198435198543672543267918657834129819726354324951786235479861986315247471682593";

fn refusal(text: &str) -> ReadError {
    text.parse::<Grid>().expect_err(text)
}

/// The text with each digit one lower.
fn from_zero(text: &str) -> String {
    text.chars().map(|c| if c.is_ascii_digit() { (c as u8 - 1).into() } else { c }).collect()
}

#[test]
fn digits_that_may_start_at_zero_need_their_symbols() {
    let spaced = rows(|_, row| spread(row, " "));
    for (text, symbols) in [
        (EASY.to_owned(), "012345678"),
        (SOLVED.to_owned(), "012345678"),
        (EASY.replace('.', "x"), "012345678"),
        (rows(|_, row| spread(row, ",").replace('.', "")), "012345678"),
        (spaced, "012345678"),
        ("2.3..........4.1".to_owned(), "0123"),
    ] {
        let lowered = from_zero(&text);
        assert_eq!(refusal(&lowered).setting(), Some(("symbols", "STRING")), "{lowered}");
        let mut told = Reader::new(lowered.as_bytes()).symbols(symbols.parse().unwrap());
        assert_eq!(told.next().unwrap().unwrap().into_grid(), text.parse().unwrap());
    }
    let numbers = format!("0 14 {}", ". ".repeat(254));
    assert_eq!(refusal(&numbers).setting(), Some(("symbols", "STRING")));
    assert_eq!(read(&format!("{EASY}\n{}", from_zero(EASY))), [EASY, "2:1"]);
    let without_nines = EASY.replace('9', ".");
    assert_eq!(read(&without_nines.replace('.', "0")), [without_nines]);
}

#[test]
fn strikes_and_plus_signs_are_read_as_in_hodoku() {
    let cells = EASY.replace('9', "+9");
    let strikes = "711 811 199 123 124 125 126 127";
    let expected: Grid = format!(":0000:x:{cells}:{strikes}::").parse().unwrap();
    assert!(expected.marks().unwrap().digits(0, 0).eq([1, 2, 3, 4, 5, 6, 9]));
    for text in [
        format!("{EASY}:{strikes}"),
        format!("{cells}:{strikes}:"),
        format!("{EASY} : {strikes} # hard"),
        format!("7,\"{cells}:{}\",easy", strikes.replace(' ', ",")),
    ] {
        assert_eq!(text.parse::<Grid>().expect(&text), expected);
        let second = Reader::new(format!("{EASY}\n{text}").as_bytes()).nth(1).unwrap().unwrap();
        assert_eq!(second.into_grid(), expected);
    }
    assert_eq!(read(&format!("{EASY}:711 70")), ["1:87"]);
    let signed_rows = [rows(|_, row| row.into()), rows(|_, row| spread(row, " "))];
    let others = [format!("{EASY}:{SOLVED}"), format!("{EASY}:3.4"), cells];
    for text in signed_rows.map(|text| text.replace('6', "+6")).into_iter().chain(others) {
        assert_eq!(text.parse::<Grid>().expect(&text), EASY.parse().unwrap());
    }
}

#[test]
fn signs_before_the_cells_of_a_pencil_grid_are_skipped() {
    let word = |c: char| if c == '.' { "1789".into() } else { c.to_string() };
    let pencil = |sign: &str| {
        rows(|_, row| {
            let words: Vec<_> = row.chars().map(word).collect();
            format!("{sign}{}", words.join(" ").replace(" 2", &format!(" {sign}2")))
        })
    };
    let expected: Grid = pencil("").parse().unwrap();
    for sign in ["u", "*", "#"] {
        assert_eq!(pencil(sign).parse::<Grid>().expect(sign), expected);
    }
    assert_eq!(read(&format!("#1 2 3 4 5 6 7 8 9\n{EASY}")), [EASY]);
    assert_eq!(read("*234 *412 *143 *321"), [".234.412.143.321"]);
}

#[test]
fn a_reading_under_which_most_clues_clash_is_refused() {
    let clues = EASY.char_indices().filter(|&(_, digit)| digit != '.').chain([(80, '3')]);
    let words: Vec<_> = clues.map(|(at, d)| format!("{}{}{d}", at / 9 + 1, at % 9 + 1)).collect();
    let in_rows: Vec<_> = words.chunks(3).map(|row| row.join(" ")).collect();
    for text in [words.join(" "), words.concat(), in_rows.join("\n")] {
        let error = refusal(&text);
        assert!(error.message().contains("row, column and digit"), "{error}");
        assert_eq!(error.setting(), Some(("box", "3x3")));
        let mut told = Reader::new(text.as_bytes()).shape(Shape::with_side(9).unwrap());
        assert!(told.next().unwrap().unwrap().grid().clash().is_some());
    }
    // A Latin square clashes only in its boxes, so it is sound once its regions are known.
    let latin = "1234\n2143\n3412\n4321";
    assert!(refusal(latin).message().contains("regions"));
    let jigsaw = Variant::new().regions(Regions::new("aaaabbbbccccdddd".chars()).unwrap());
    assert!(Reader::new(latin.as_bytes()).variant(jigsaw).next().unwrap().is_ok());
}

#[test]
fn a_row_without_its_puzzle_is_an_error_in_its_turn() {
    for (table, expected) in [
        ("name,puzzle\neasy,@\nmedium,\nhard,@", &[EASY, "3:8", EASY][..]),
        ("name;puzzle\neasy;\nmedium;\nhard;@", &["2:6", "3:8", EASY]),
        ("id\tpuzzle\n1\t\n2\t@", &["2:3", EASY]),
        ("puzzle,name\n@,easy\n,medium", &[EASY, "3:1"]),
        ("name,puzzle\n\"Smith, Jo\",@\n\"Jones, Al\",N/A", &[EASY, "3:13"]),
        ("easy,@,1\nmedium,to come,2", &[EASY, "2:8"]),
        ("puzzle,solution\n,$\n@,$\n,$", &["2:1", EASY, "4:1"]),
        ("puzzle,name\n@,easy\n#N/A,medium\n@,hard", &[EASY, "3:1", EASY]),
        ("puzzle\n#VALUE!\n@\n#REF!\n#N/A", &["2:1", EASY, "4:1", "5:1"]),
        ("name,puzzle\n#N/A,@\n#DIV/0!,@\n#later,@", &[EASY; 2]),
        ("puzzle\n@\n\"\"\nNone\n@", &[EASY, "3:1", "4:1", EASY]),
        (
            "{\"name\": \"easy\", \"grid\": \"@\"}\n{\"name\": \"hard\", \"grid\": null}",
            &[EASY, "2:17"],
        ),
        (
            "My puzzles,\n,\nname,puzzle\neasy,@\n,\n# later,\nname,puzzle\nThe rest\nhard,@",
            &[EASY; 2],
        ),
    ] {
        assert_eq!(read(&table.replace('@', EASY).replace('$', SOLVED)), expected, "{table}");
    }
}

#[test]
fn empty_rows_under_a_title_are_not_the_first_rows_of_a_sheet() {
    let bare = ",,,,,,,,\n";
    for puzzle in [EASY.to_owned(), format!("{:.>81}", &EASY[9..])] {
        let row = |row: usize| spread(&puzzle[9 * row..][..9], ",").replace('.', "") + "\n";
        let sheet = String::from_iter((0..9).map(row));
        for margin in 0..3 {
            let text = format!("Monday{bare}{}{sheet}", bare.repeat(margin));
            assert_eq!(read(&text), [puzzle.as_str()], "{text}");
        }
    }
}

#[test]
fn no_second_grid_on_a_line_is_lost() {
    let other: String = EASY.chars().rev().collect();
    let marks = "12.......".repeat(81);
    for text in [format!("{EASY} {other}"), format!("{SOLVED},{EASY}"), format!("{EASY} {marks}")] {
        assert_eq!(read(&format!("{EASY}\n{text}")), [EASY, "2:83"], "{text}");
    }
    let mask = EASY.replace(|c| c != '.', "1").replace('.', "0");
    assert_eq!(read(&format!("{EASY},{mask},{SOLVED}")), [EASY]);
}

#[test]
fn a_side_without_boxes_needs_regions() {
    for side in [5, 7, 11] {
        let regions = Regions::new((0..side * side).map(|cell| cell / side)).unwrap();
        let line = format!("12{}", ".".repeat(side * side - 2));
        let in_rows: String =
            (0..side).map(|row| format!("{}\n", &line[row * side..][..side])).collect();
        let jigsaw = Variant::new().regions(regions.clone());
        let expected: Grid = format!("{line} {regions}").parse().unwrap();
        assert!(expected.solve().is_some_and(|solution| solution.clash().is_none()));
        for text in [line, in_rows] {
            assert!(refusal(&text).message().contains("needs regions"), "{text}");
            let mut reader = Reader::new(text.as_bytes()).variant(jigsaw.clone());
            assert_eq!(reader.next().unwrap().unwrap().into_grid(), expected);
        }
        assert!(Variant::new().empty_grid(Some(side)).is_err());
    }
    // There are 161,280 Latin squares of order 5.
    let latin = Variant::new().regions(Regions::new((0..25).map(|cell| cell / 5)).unwrap());
    let first_row = latin.grid((1..=25).map(|n| if n <= 5 { n } else { 0 }).collect()).unwrap();
    let count = gavotte::sudoku::Solver::new().count_each(&[first_row]).unwrap();
    assert_eq!(*count[0].so_far(), 161_280 / 120);
}

#[test]
fn weights_that_look_like_labels_are_read_at_the_side_of_the_grid() {
    let distances = |side: u32| (0..side * side).map(move |at| (at / side).abs_diff(at % side));
    let text = |side: u32| {
        let words: Vec<_> = distances(side).map(|weight| weight.to_string()).collect();
        words.chunks(side as usize).map(|row| row.join(" ") + "\n").collect::<String>()
    };
    let solved: Grid = SOLVED.parse().unwrap();
    let expected = Weights::new(distances(9).collect()).unwrap();
    // The larger square is the smaller one with a row and a column of labels.
    for side in [9, 10] {
        let weights = Weights::read(text(side).as_bytes()).unwrap();
        assert_eq!(weights.values(), expected.values());
        assert_eq!(solved.best(&weights).unwrap().unwrap().0, expected.score(&solved));
    }
    let weights = Weights::read(text(9).as_bytes()).unwrap();
    assert!(weights.for_side(8).unwrap().values().iter().copied().eq(distances(8)));
    assert_eq!(weights.for_side(6), None);
}

#[test]
fn the_text_of_an_old_job_reads_as_it_did() {
    let old =
        |text: &str| Reader::new(text.as_bytes()).first_grammar(true).next().unwrap().unwrap();
    assert_eq!(old(&format!("{EASY}:711")).into_grid(), EASY.parse().unwrap());
    assert_eq!(old(&format!("name,puzzle\neasy,\nhard,{EASY}")).grid().to_string(), EASY);
    assert_eq!(old(&from_zero(EASY)).grid().to_string(), from_zero(EASY).replace('0', "."));
    assert_eq!(old(&"1".repeat(81)).grid().clue_count(), 81);
}
