use std::time::Duration;

use gavotte::sudoku::{Encoding, Grid, Weights};
use wasm_bindgen::prelude::*;

/// The best score of a target sudoku, or `undefined` if it has no completion.
#[wasm_bindgen]
pub fn best_score(puzzle: &str, milliseconds: u32) -> Result<Option<i64>, JsError> {
    let grid: Grid = puzzle.parse()?;
    let encoding = Encoding::weighted(&grid, &Weights::rings(grid.shape().side())?)?;
    let limit = Duration::from_millis(milliseconds.into());
    let best = encoding.problem().search().time_limit(limit).maximize()?.complete()?;
    Ok(best.solution().map(|solution| solution.cost()))
}
