//! Prints the best score of each target sudoku on standard input, by the textbook method.

#[path = "../textbook/mod.rs"]
mod textbook;

use gavotte::sudoku::{Reader, Weights};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for puzzle in Reader::new(std::io::stdin()) {
        let grid = puzzle?.into_grid();
        let weights = Weights::rings(grid.shape().side())?;
        println!("{}", textbook::best_score(grid.digits(), weights.values()).unwrap_or(-1));
    }
    Ok(())
}
