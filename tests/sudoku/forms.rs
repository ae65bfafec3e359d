//! Sample files with their answers or the places of their errors, as they are and damaged.

use std::path::Path;

use gavotte::sudoku::{Puzzle, Reader};

use crate::mutation::{check_error, fuzz};

struct Sample {
    name: String,
    bytes: Vec<u8>,
    expected: String,
}

fn samples() -> Vec<Sample> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/forms");
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let sample = |row: &str| {
        let row: Vec<&str> = row.split('\t').collect();
        let bytes = std::fs::read(folder.join(row[0])).unwrap();
        Sample { name: row[0].into(), bytes, expected: row[1].into() }
    };
    table.lines().skip(1).map(sample).collect()
}

fn answer(puzzle: &Puzzle) -> String {
    puzzle.style().line(&puzzle.grid().solve().unwrap())
}

#[test]
fn every_sample_gives_its_answer_or_its_error() {
    for Sample { name, bytes, expected } in samples() {
        match Reader::new(&bytes[..]).collect::<Result<Vec<_>, _>>() {
            Ok(puzzles) => {
                let answers: Vec<_> = puzzles.iter().map(answer).collect();
                assert_eq!(answers.join(" "), expected, "{name}");
                assert_eq!(puzzles[0].note().is_some(), name.contains("ambiguous"), "{name}");
            }
            Err(error) => {
                let (place, cause) = expected.split_once(": ").expect(&name);
                let found = format!("line {}, column {},", error.line(), error.column());
                assert!(found.starts_with(&format!("{place},")), "{name}: {error}");
                assert!(error.message().contains(cause), "{name}: {error}");
            }
        }
    }
}

#[test]
fn damaged_samples_give_sound_grids_or_placed_errors() {
    let written = crate::wrapped::samples().into_iter().chain(crate::marked::samples());
    let files = samples().into_iter().map(|sample| sample.bytes);
    let samples: Vec<_> = files.chain(written.map(Vec::from)).collect();
    fuzz(&samples, |input| {
        let reader = match input.len() % 8 {
            0 => Reader::new(input).symbols("123456789".parse().unwrap()),
            1 => Reader::new(input).shape("6x6".parse().unwrap()),
            _ => Reader::new(input),
        };
        let results: Vec<_> = reader.take(input.len() + 2).collect();
        assert!((1..input.len() + 2).contains(&results.len()));
        for result in results {
            match result {
                Ok(puzzle) => {
                    let grid = puzzle.grid();
                    let side = puzzle.grid().shape().side();
                    assert_eq!(grid.digits().len(), side * side);
                    assert!(grid.digits().iter().all(|&digit| usize::from(digit) <= side));
                    assert!(puzzle.style().text(grid).len() >= side * side);
                }
                Err(error) => check_error(&error, input),
            }
        }
    });
}
