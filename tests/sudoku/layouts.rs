//! Random grids of every side, written in every layout and alphabet, read back.

use fastrand::Rng;
use gavotte::sudoku::{Grid, Reader, Shape};

/// The words for a blank and for the digits from 1.
type Words = Vec<String>;

fn words(random: &mut Rng, side: usize) -> Words {
    let packed = |all: &str| all.chars().take(side).map(String::from).collect();
    let (mut words, may_use_zero): (Words, _) = match random.u8(..5) {
        0 if side < 36 => (packed("123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"), true),
        1 if side <= 26 => (packed("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), true),
        2 if side <= 26 => (packed("abcdefghijklmnopqrstuvwxyz"), false),
        3 if side == 16 || side == 36 => (packed("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"), false),
        _ => ((1..=side).map(|digit| digit.to_string()).collect(), true),
    };
    let blanks = &[".", "-", "*", "_", "0"][..4 + usize::from(may_use_zero)];
    words.insert(0, random.choice(blanks).unwrap().to_string());
    words
}

/// Clues that do not clash. The first and the last digit show, to settle the alphabet.
fn grid(random: &mut Rng, shape: Shape) -> Grid {
    let side = shape.side();
    let clues_in_ten = random.u8(1..10);
    let height = shape.box_rows();
    let width = shape.box_columns();
    let mut names: Vec<u8> = (1..=side as u8).collect();
    random.shuffle(&mut names);
    let clue = |cell: usize| {
        let (row, column) = (cell / side, cell % side);
        let digit = names[(row % height * width + row / height + column) % side];
        let is_shown = match row {
            1 => [1, side].contains(&digit.into()),
            _ => random.u8(..10) < clues_in_ten,
        };
        if is_shown { digit } else { 0 }
    };
    let digits = (0..side * side).map(clue).collect();
    Grid::new(shape, digits).unwrap()
}

const LAYOUT_COUNT: u8 = 11;

fn write(grid: &Grid, words: &Words, layout: u8) -> String {
    let shape = grid.shape();
    let word = |&digit: &u8| words[usize::from(digit)].clone();
    let cells: Words = grid.digits().iter().map(word).collect();
    let tight = if words.iter().all(|word| word.len() == 1) { "" } else { " " };
    let rows = |write: &dyn Fn(&[String]) -> String| -> Words {
        cells.chunks(shape.side()).map(write).collect()
    };
    let boxes = |row: &[String], between: &str, bar: &str| {
        let boxes = row.chunks(shape.box_columns()).map(|cells| cells.join(between));
        boxes.collect::<Words>().join(bar)
    };
    let bands = |rows: Words, ruler: &str| {
        let bands = rows.chunks(shape.box_rows()).map(|band| band.join("\n"));
        bands.collect::<Words>().join(&format!("\n{ruler}\n"))
    };
    let sheet = |delimiter: &str| {
        let shown = |cell: &String| {
            if *cell == words[0] { String::new() } else { cell.clone() }
        };
        rows(&|row| row.iter().map(shown).collect::<Words>().join(delimiter)).join("\n")
    };
    match layout {
        0 => cells.join(tight),
        1 if tight.is_empty() && shape.side() >= 8 => format!("no.7 {};8.3", cells.concat()),
        1 => cells.join(","),
        2 => rows(&|row| row.join(tight)).join("\n"),
        3 => format!("Grid 01\n{}", rows(&|row| row.join(" ") + " ").join("\r\n")),
        4 => bands(rows(&|row| boxes(row, tight, "|")), "---+---"),
        5 => format!(
            "┌─┬─┐\n{}\n└─┴─┘",
            bands(rows(&|row| format!("│ {} │", boxes(row, " ", " │ "))), "├─┼─┤")
        ),
        6 => bands(rows(&|row| boxes(row, tight, "   ")), ""),
        7 => sheet("\t"),
        8 => sheet(";"),
        9 => format!("[{}]", rows(&|row| format!("[\"{}\"]", row.join("\",\""))).join(",")),
        _ => format!(
            "[\n{}\n]",
            rows(&|row| format!("[\n \"{}\"\n]", row.join("\",\n \""))).join(",\n")
        ),
    }
}

#[test]
fn every_layout_round_trips() {
    let shapes: Vec<_> = (4..=36).filter_map(|side| Shape::with_side(side).ok()).collect();
    for seed in 0..600 {
        let mut random = Rng::with_seed(seed);
        let shape = *random.choice(&shapes).unwrap();
        let words = words(&mut random, shape.side());
        let layout = random.u8(..LAYOUT_COUNT);
        let grids: Vec<_> = (0..random.usize(1..4)).map(|_| grid(&mut random, shape)).collect();
        let texts: Words = grids.iter().map(|grid| write(grid, &words, layout)).collect();
        let text = texts.join(random.choice(["\n", "\n\n", "\n# next\n"]).unwrap());

        let puzzles: Result<Vec<_>, _> = Reader::new(text.as_bytes()).collect();
        let puzzles = puzzles.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
        let read: Vec<_> = puzzles.iter().map(|puzzle| puzzle.grid().clone()).collect();
        assert!(read == grids, "seed {seed}:\n{text}");
        for puzzle in puzzles {
            let style = puzzle.style();
            let grid = puzzle.grid();
            assert_eq!(style.symbol(shape.side() as u8), words[shape.side()], "seed {seed}");
            assert_eq!(style.has_rows(), layout > 1, "seed {seed}");
            for written in [style.text(grid), style.line(grid)] {
                assert!(written.parse::<Grid>().unwrap() == *grid, "seed {seed}:\n{written}");
            }
        }
    }
}
