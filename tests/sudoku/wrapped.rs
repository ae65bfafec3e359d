//! Grids in source code, among labels, under a size, and with other blanks and numbers.

use gavotte::sudoku::{Grid, Reader};

use crate::support::{EASY, plain_rows, read, rows, spread};

/// The easy puzzle's rows, with its cells written by `cell` and then its rows by `row`.
fn table(between: &str, cell: fn(u32) -> String, row: impl Fn(usize, String) -> String) -> String {
    rows(|at, cells| {
        let cells: Vec<_> = cells.chars().map(|c| cell(c.to_digit(10).unwrap_or(0))).collect();
        row(at, cells.join(between))
    })
}

fn numbers(between: &str, row: impl Fn(usize, String) -> String) -> String {
    table(between, |digit| digit.to_string(), row)
}

fn each(between: &str, cell: fn(u32) -> String) -> String {
    table(between, cell, |_, row| row)
}

fn or_blank(digit: u32, blank: &str) -> String {
    if digit == 0 { blank.into() } else { digit.to_string() }
}

fn in_code() -> Vec<String> {
    let lists = |open: &str, close: &str| numbers(", ", |_, row| format!("{open}{row}{close}"));
    let strings = rows(|_, row| format!("  \"{row}\","));
    let chars = table(",", |d| format!("'{}'", or_blank(d, ".")), |_, row| format!("{{{row}}},"));
    vec![
        format!("int grid[9][9] = {{{}}};", lists("{", "},")),
        format!("int main() {{\n int g[9][9] =\n{{\n{}}};\n}}", lists("{", "}, // it's a row")),
        format!("char board[9][9] = {{ /* easy */\n{chars}}};"),
        format!("int[][] b = new int[][] {{\n{}}};", lists("new int[] {", "},")),
        format!("grid := [9][9]int{{\n{}}}", lists("{", "},")),
        format!("let grid: [[u8; 9]; 9] = [\n{}];", lists("[", "],")),
        format!("let grid = vec![\n{}];", lists("vec![", "],")),
        format!("val grid = arrayOf(\n{})", lists("intArrayOf(", "),")),
        format!("import numpy as np\ng = np.array([{}], dtype=np.int8)", lists("[", "], # row")),
        format!("array([{}], dtype='<U1')", lists("[", "],")),
        format!("np.array([{}]).reshape((9, 9))", lists("", ",").trim_end_matches([',', '\n'])),
        format!("array([{}]).reshape(N, N); # flip(g)", lists("[", "],")),
        format!("int g[9][9] = /* easy */ {{{}}};", lists("{", "},")),
        format!("Puzzle 1 - easy: [{}]", lists("[", "],")),
        format!("Puzzle 1 - easy: array([{}])", lists("[", "],")),
        format!("g <- array([{}])", lists("[", "],")),
        format!("solver->solve({{{}}});", lists("{", "},")),
        format!("board = (\n{})", lists("(", "),")),
        format!("const char *rows[] = {{\n{strings}}};"),
        format!("Input: board = [{}]", lists("[", "],").replace('\n', "")),
        format!("[{}]", table(" ", |digit| format!("{digit}."), |_, row| format!("[{row}]"))),
        format!("puzzle = \"{EASY}\";"),
        format!("problem(1, [{}]).", lists("[", "],").replace('0', "_")),
        format!("const grid = [{}] as const;", lists("[", "],")),
        lists("{", "},"),
    ]
}

fn labelled() -> Vec<String> {
    let letter = |at: usize| char::from(b"ABCDEFGHJ"[at]);
    let sheet = |label: fn(usize) -> String| {
        table(",", |digit| or_blank(digit, ""), |at, row| format!("{},{row}", label(at)))
    };
    let framed = |at, row: &str| {
        let ruler = if at % 3 == 0 { "  +---+---+---+\n" } else { "" };
        format!("{ruler}{} |{}|{}|{}|", letter(at), &row[..3], &row[3..6], &row[6..])
    };
    vec![
        format!(",0,1,2,3,4,5,6,7,8\n{}", sheet(|at| at.to_string())),
        format!("Unnamed: 0,0,1,2,3,4,5,6,7,8\n{}", sheet(|at| at.to_string())),
        format!(",c1,c2,c3,c4,c5,c6,c7,c8,c9\n{}", sheet(|at| format!("Row {}", at + 1))),
        format!("\"\",V1,V2,V3,V4,V5,V6,V7,V8,V9\n{}", sheet(|at| format!("\"{}\"", at + 1))),
        format!("0,1,2,3,4,5,6,7,8\n{}", numbers(",", |_, row| row)),
        format!("c1,c2,c3,c4,c5,c6,c7,c8,c9\n{}", numbers(",", |_, row| row)),
        format!("A B C D E F G H I\n{}", numbers(" ", |_, row| row)),
        format!("123456789\n{}", plain_rows()),
        format!("123456789\n\n{}", plain_rows()),
        format!("123 456 789\n{}", rows(|at, row| format!("{row}{}", ["", "", "\n"][at % 3]))),
        format!("   123 456 789\n{}  +---+---+---+\n", rows(framed)),
        format!(
            "   0  1  2  3  4  5  6  7  8\n{}",
            numbers("  ", |at, row| format!("{at}  {row}"))
        ),
        numbers(" ", |at, row| format!("{} {row}", at + 1)),
        numbers("\t", |at, row| format!("{at}\t{row}")),
        rows(|at, row| format!("r{}: {row}", at + 1)),
    ]
}

fn with_other_cells() -> Vec<String> {
    vec![
        each(" ", |digit| or_blank(digit, "?")),
        each("", |digit| or_blank(digit, "x")),
        each(",", |digit| or_blank(digit, "X")),
        each("\t", |digit| or_blank(digit, "-1")),
        each(" ", |digit| format!("{}.0", or_blank(digit, "-1"))),
        each(" ", |digit| if digit == 0 { "NaN".into() } else { format!("{digit}.0") }),
        each(" ", |digit| format!("{digit}.0")),
        each(",", |digit| format!("{digit}.000e+00")),
        each(" ", |digit| format!("{digit}.000000000000000000e+00")),
        each(",", |digit| format!("{digit}E+00")),
        EASY.replace('.', "x"),
    ]
}

pub(crate) fn samples() -> Vec<String> {
    [in_code(), labelled(), with_other_cells()].concat()
}

#[test]
fn every_sample_is_the_easy_puzzle_however_often_it_stands() {
    for text in samples() {
        assert_eq!(read(&text), [EASY], "{text}");
        for gap in ["\n", "\n\n", "\nNext one\n"] {
            let twice = [text.trim_end(); 2].join(gap);
            assert_eq!(read(&twice), [EASY; 2], "{twice}");
        }
    }
}

#[test]
fn gaps_inside_a_band_are_skipped_only_where_they_are_no_rows() {
    let sheet = numbers(",", |_, row| row);
    // Python's `csv` writes this on Windows, unless it is told not to.
    assert_eq!(read(&sheet.replace('\n', "\r\r\n").repeat(2)), [EASY; 2]);
    assert_eq!(read(&sheet.replacen('\n', "\n,,,,,,,,\n", 1)), [EASY]);
    assert_eq!(read(&sheet.replace("0,0,0,0,0,0,0,0,0", ",,,,,,,,")), [EASY]);
    assert_eq!(read(&format!("{}\n\n{sheet}", &sheet[..17])), ["1:1", EASY]);
}

#[test]
fn clues_that_count_are_not_labels() {
    let first_row = format!("123456789{}", ".".repeat(72));
    let first_column: String = (1..=9).map(|digit| format!("{digit}........")).collect();
    let first_of_ten: String = "123456789A".chars().map(|c| format!("{c}.........")).collect();
    for line in [first_row, first_column, first_of_ten] {
        let side = line.len().isqrt();
        for (between, end) in [(" ", "\n"), (",", ",\n"), ("", "\n")] {
            let row = |at: usize| spread(&line[at * side..][..side], between) + end;
            let text: String = (0..side).map(row).collect();
            if side == 9 || between != "," {
                assert_eq!(read(&text), [line.as_str()], "{text}");
                assert_eq!(read(&text.repeat(2)), [line.as_str(); 2], "{text}");
            }
            if side == 9 && between.is_empty() {
                assert_eq!(read(&(text + &plain_rows())), [&line, EASY]);
            }
        }
    }
}

#[test]
fn no_grid_is_given_that_later_rows_disprove() {
    let damaged = format!("123456789\n{}", plain_rows().replace("...6...9.", "...6...9"));
    assert_eq!(read(&damaged), ["10:9"]);
    let uneven = format!("123456789\n{}.........\n", plain_rows());
    assert!(!read(&uneven).iter().any(|outcome| outcome.len() == 81));
}

#[test]
fn a_spare_blank_stands_beside_no_other() {
    assert_eq!(read(&EASY.replacen('.', "?", 1)), ["1:1"]);
    assert_eq!(read(&EASY.replace('.', "x").replacen('x', "0", 1)), ["1:2"]);
    assert_eq!(read(&EASY.replace('.', "x").replacen('x', "?", 1)), ["1:2"]);
    let letters = format!("AX{}", ".".repeat(623));
    assert_eq!(letters.parse::<Grid>().unwrap().digits()[..3], [1, 24, 0]);
    let hexadecimal = format!("0F{}", "x".repeat(254));
    assert_eq!(hexadecimal.parse::<Grid>().unwrap().digits()[..3], [1, 16, 0]);
}

#[test]
fn a_size_stands_above_the_only_grid() {
    for size in ["9", "3", "3\n1", "9 9", "9x9"] {
        let text = format!("{size}\n{}", plain_rows());
        let mut reader = Reader::new(text.as_bytes());
        assert_eq!(reader.by_ref().map(Result::unwrap).count(), 1);
        assert_eq!(reader.note().unwrap().line(), 1);
        assert_eq!(read(&(text + &plain_rows())), [EASY, EASY, "1:1"]);
    }
    assert_eq!(read(&format!("2\n{}", plain_rows())), [EASY, "1:1"]);
}

#[test]
fn a_clash_at_an_unusual_side_is_a_doubt() {
    let line = format!("11{}", ".".repeat(98));
    let error = line.parse::<Grid>().unwrap_err();
    assert_eq!(error.setting(), Some(("box", "2x5")));
    let mut told = Reader::new(line.as_bytes()).shape("2x5".parse().unwrap());
    assert!(told.next().unwrap().unwrap().grid().clash().is_some());
}

#[test]
fn a_mistyped_separator_is_pointed_at() {
    for (mark, at) in [("!", 40), ("!", 60), ("!", 80), (",", 5), (";", 70)] {
        let text = format!("{}{mark}{}", &EASY[..at], &EASY[at + 1..]);
        let error = text.parse::<Grid>().unwrap_err();
        assert!(error.column() == at + 1 && error.message().contains("stray"), "{error}");
    }
}

#[test]
fn code_that_may_change_the_grid_is_refused() {
    let list = numbers(",", |_, row| format!("[{row}],")).replace('\n', "");
    for text in [format!("[{list})"), format!("g = [{list}")] {
        assert!(text.parse::<Grid>().is_err(), "{text}");
    }
    for text in [
        format!("array([{list}]).T"),
        format!("array([{list}]).reshape(9, 9).T"),
        format!("array([{list}]).reshape((9, 9), order='F')"),
        format!("array([{list}]).reshape(9, 9, order='F')"),
        format!("np.rot90([{list}])"),
        format!("g = 10 - np.array([{list}])"),
        format!("10-np.array([{list}])"),
    ] {
        let error = text.parse::<Grid>().unwrap_err();
        assert!(error.message().contains("could change"), "{text}: {error}");
        assert_eq!(read(&text), [format!("1:{}", error.column())], "{text}");
    }
}
