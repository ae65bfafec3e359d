//! Prints so many minimal 9x9 puzzles from the `sudoku` crate.

use sudoku::{Sudoku, Symmetry};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let number: usize = std::env::args().nth(1).ok_or("how many?")?.parse()?;
    let mut lines = Vec::with_capacity(number);
    lines.resize_with(number, || Sudoku::generate_with_symmetry(Symmetry::None).to_string());
    println!("{}", lines.join("\n"));
    Ok(())
}
