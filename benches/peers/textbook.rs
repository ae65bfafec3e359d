//! Prints the best score of the target sudoku on each line of standard input, by the textbook
//! method.

#[path = "../textbook/mod.rs"]
mod textbook;

fn main() -> std::io::Result<()> {
    for line in std::io::stdin().lines() {
        let digits = Vec::from_iter(line?.chars().map(|c| c.to_digit(36).unwrap_or(0) as u8));
        let side = digits.len().isqrt();
        let ring = |place: usize| (2 * place).abs_diff(side - 1) as u32 / 2;
        let weight = |cell| 10 - ring(cell / side).max(ring(cell % side));
        let weights = Vec::from_iter((0..digits.len()).map(weight));
        println!("{}", textbook::best_score(&digits, &weights).unwrap_or(-1));
    }
    Ok(())
}
