//! The reader's rules, at the corners where a file could be misread.

use std::io::Read;

use gavotte::sudoku::{Grid, Reader, Symbols};

use crate::support::{EASY, outcomes, plain_rows, read, rows, spread};

fn with_row(index: usize, text: &str) -> String {
    rows(|at, row| if at == index { text } else { row }.into())
}

#[test]
fn padding_and_decoration_are_not_cells() {
    let zeros = |row: &str| row.replace('.', "0");
    let dashes = "-".repeat(64);
    for text in [
        rows(|_, row| spread(&zeros(row), ",") + ","),
        rows(|_, row| format!("\t{}\t", spread(row, "\t"))),
        rows(|_, row| format!("\"{}\"", spread(row, "\",\""))),
        rows(|_, row| format!("[{}],", spread(&zeros(row), ", "))),
        rows(|_, row| format!("| {} |\n+---+", spread(row, " | "))),
        rows(|_, row| spread(row, "\u{a0}").replace('.', "·")),
        rows(|at, row| format!("{row}{}", if at == 2 || at == 5 { "\n---|---|---" } else { "" })),
        format!(",,,,,,,,\n{},,,,,,,,\n", rows(|_, row| spread(&zeros(row), ","))),
        format!("{dashes}\n{}{dashes}\n", plain_rows()),
        format!("[{}]", rows(|_, row| format!("\"{row}\","))),
        format!("[{}]", spread(EASY, ",").replace('.', "null")),
        format!("```\n// 2024-01-02\n{}```", plain_rows()),
        rows(|_, row| spread(&zeros(row), ".0,") + ".0"),
        format!("[12]\n数独 1\n{}", plain_rows()),
        format!("https://example.org/play?grid={EASY}&level=3"),
        format!("{{\"id\": 7, \"puzzle\": \"{EASY}\"}}"),
        format!("{} {EASY}", "0123456789abcdef".repeat(4)),
    ] {
        assert_eq!(read(&text), [EASY], "{text}");
    }
}

#[test]
fn a_title_as_long_as_a_row_is_no_row() {
    let rows = format!("A{}\n", ".".repeat(24)).repeat(25);
    let text = format!("The hardest one from our club 7\n{rows}");
    assert_eq!(read(&text), [rows.replace('\n', "").replace('A', "1")]);
}

#[test]
fn a_damaged_first_row_does_not_set_the_side() {
    assert_eq!(read(&with_row(0, "..21..4.")), ["1:9"]);
    assert_eq!(read(&with_row(0, "..21..4.5.")), ["1:10"]);
    assert_eq!(read(&with_row(0, "30210040")), ["1:9"]);
}

#[test]
fn the_solution_is_never_taken_for_a_damaged_puzzle() {
    let solution = EASY.parse::<Grid>().unwrap().solve().unwrap();
    let split = format!("{} {}", &EASY[..40], &EASY[41..]);
    for damaged in [
        &EASY[..60],
        &EASY.replacen('9', "x", 1),
        &EASY.replace('.', "o"),
        &split,
        &format!("first_puzzle{EASY}"),
    ] {
        let text = format!("{damaged},{solution}");
        assert!(text.parse::<Grid>().is_err(), "{text}");
    }
}

#[test]
fn reading_goes_on_after_a_bad_puzzle() {
    let good = plain_rows();
    for (bad, place) in [
        (with_row(3, "6.7...12"), "13:9"),
        (with_row(4, "........"), "14:9"),
        (with_row(0, "..2x..4.5"), "10:4"),
        (with_row(8, "...6...9.."), "18:10"),
        (format!("{}\n", &good[..40]), "13:1"),
        ("No. 2\n".into(), "10:1"),
    ] {
        assert_eq!(read(&format!("{good}{bad}{good}")), [EASY, place, EASY], "{bad}");
    }
    for (bad, place) in [
        (&EASY[..9], "2:1"),
        (&EASY.replace('.', "o"), "2:1"),
        (&"JAEPNBDFCILHGKOM".repeat(16), "2:1"),
        (&EASY[..30], "2:31"),
        (&".".repeat(80), "2:81"),
    ] {
        assert_eq!(read(&format!("{EASY}\n{bad}\n{EASY}")), [EASY, place, EASY], "{bad}");
    }
    let latin = [b"caf\xe9\n", EASY.as_bytes()].concat();
    assert_eq!(outcomes(Reader::new(&latin[..])), ["1:4", EASY]);
}

#[test]
fn a_leading_count_must_be_right() {
    assert_eq!(read(&format!("1\n{EASY}\n{EASY}")), [EASY, EASY, "1:1"]);
    let many = format!("1000\n{}", format!("{EASY}\n").repeat(1000));
    assert_eq!(read(&many), [EASY; 1000]);
}

#[test]
fn lines_of_sixteen_are_rows_unless_all_fit_four_by_four() {
    let small = "12....1.2......1";
    let empty = ".".repeat(16);
    assert_eq!(read(&format!("{small}\n").repeat(17)), [small; 17]);
    assert_eq!(read(&format!("{empty}\n").repeat(16)), [".".repeat(256)]);
    let large = format!("{small}\n") + &format!("{empty}\n").repeat(14) + "G...............";
    assert_eq!(read(&large), [large.replace('\n', "")]);
    let told = Reader::new(empty.as_bytes()).shape("2x2".parse().unwrap());
    assert_eq!(outcomes(told), [empty.as_str()]);
}

#[test]
fn drawn_boxes_must_be_the_shapes_boxes() {
    let text = "12|..|..\n".repeat(6);
    let error = text.parse::<Grid>().unwrap_err();
    assert_eq!(error.setting(), Some(("box", "3x2")));
    let told = Reader::new(text.as_bytes()).shape("3x2".parse().unwrap());
    assert_eq!(outcomes(told), ["12....".repeat(6)]);
}

#[test]
fn an_alphabet_in_doubt_can_be_refused() {
    let line = format!("1A{}", ".".repeat(254));
    let strict = || Reader::new(line.as_bytes()).refuse_doubt(true);
    assert_eq!(read(&line), [line.as_str()]);
    assert_eq!(outcomes(strict()), ["1:1"]);
    let hex = strict().symbols("0123456789abcdef".parse().unwrap());
    assert_eq!(outcomes(hex), [line.replace("1A", "2B")]);
}

#[test]
fn given_symbols_are_read_and_written() {
    let symbols: Symbols = "♠-0♦".parse().unwrap();
    let mut reader = Reader::new("♠-..\n0.♠.\n-..0\n...♠".as_bytes()).symbols(symbols);
    let puzzle = reader.next().unwrap().unwrap();
    let solution = puzzle.grid().solve().unwrap();
    assert_eq!(puzzle.style().text(&solution), "♠-0♦\n0♦♠-\n-♠♦0\n♦0-♠");
    for refused in ["ABC", "ABCA", "AB D", "ABC."] {
        assert!(refused.parse::<Symbols>().is_err(), "{refused}");
    }
}

#[test]
fn json_is_whole_or_refused() {
    assert_eq!(read(&format!("[\"{EASY}\", \"{EASY}\"]")), [EASY, EASY]);
    assert_eq!(read(&format!("[\"{EASY}\",")), [EASY, "1:1"]);
    assert_eq!(read(&format!("[{{\"puzzle\": \"{EASY}\"}}]")), ["1:3"]);
    assert_eq!(read(&format!("{{\"puzzles\": [\"{EASY}\", \"{EASY}\"]}}")), ["1:2"]);
    let row = "[1,0,0,0]";
    let grids = format!("[[{row},{row},{row}],\n[{row},{row},{row},{row}]]");
    assert_eq!(read(&grids), ["1:23", "1...1...1...1..."]);
    assert_eq!(read(&format!("[{row},{row},{row},[0,\n0,\n 7,0]]")), ["3:2"]);
}

#[test]
fn endless_input_is_refused_at_once() {
    for byte in [0, b'1', b'['] {
        assert_eq!(outcomes(Reader::new(std::io::repeat(byte))), ["1:1"]);
    }
    assert_eq!(read(&"[".repeat(1000)), ["1:33"]);
}

#[test]
fn a_puzzle_is_returned_before_more_is_read() {
    struct Stalled;
    impl Read for Stalled {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            panic!("the reader asked for more than its puzzle")
        }
    }
    for text in [format!("{EASY}\n"), format!("7 {EASY} 8.3\n"), format!("1\n{}", plain_rows())] {
        let first = Reader::new(text.as_bytes().chain(Stalled)).next().unwrap();
        assert_eq!(first.unwrap().grid().to_string(), EASY);
    }
}
