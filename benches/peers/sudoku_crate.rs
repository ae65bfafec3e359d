//! The `sudoku` crate as a peer, on 9x9 puzzles.
//!
//! `sudoku-crate 1` prints the solution of each line of its input, and `sudoku-crate 2` whether it
//! is unique. `sudoku-crate generate NUMBER` prints new minimal puzzles.

use std::error::Error;
use std::io::{self, BufWriter, Write};

use sudoku::{Sudoku, Symmetry};

const VERDICTS: [&str; 3] = ["none", "unique", "multiple"];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let mut output = BufWriter::new(io::stdout().lock());
    match arguments[..] {
        ["1"] => for_each_puzzle(|puzzle| match puzzle.some_solution() {
            Some(solution) => writeln!(output, "{}", solution.to_str_line()),
            None => writeln!(output, "none"),
        })?,
        ["2"] => for_each_puzzle(|puzzle| {
            writeln!(output, "{}", VERDICTS[puzzle.solutions_count_up_to(2)])
        })?,
        ["generate", number] => {
            for _ in 0..number.parse::<usize>()? {
                writeln!(output, "{}", Sudoku::generate_with_symmetry(Symmetry::None))?;
            }
        }
        _ => return Err("the arguments are 1, 2 or generate NUMBER".into()),
    }
    Ok(output.flush()?)
}

fn for_each_puzzle(mut answer: impl FnMut(Sudoku) -> io::Result<()>) -> Result<(), Box<dyn Error>> {
    for line in io::read_to_string(io::stdin())?.lines() {
        answer(Sudoku::from_str_line(line).map_err(|error| error.to_string())?)?;
    }
    Ok(())
}
