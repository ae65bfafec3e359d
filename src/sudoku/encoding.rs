//! Sudoku as exact cover: the adapter between a [`Grid`] and a [`Problem`].

use super::candidates::candidates;
use super::{Cell, Error, Grid, Weights};
use crate::{Builder, Item, OptionId, Problem, Solution};

/// A grid as an exact-cover problem, and the way back from options to digits.
///
/// A 9x9 grid has 324 items, all primary:
///
/// | Items | Each says |
/// |---|---|
/// | 81, row by row | this cell holds one digit |
/// | 9 for each row | this row holds this digit once |
/// | 9 for each column | this column holds this digit once |
/// | 9 for each box | this box holds this digit once |
///
/// A grid [with diagonals](Grid::with_diagonals) has 9 more for each of the two. An option puts one
/// digit into one cell, and covers the four items that say so. Only the options that the clues leave
/// are built, cell by cell with digits ascending, and a clue is the sole option of its cell. A grid
/// that plainly cannot be completed, as when its clues clash, gets no options at all.
///
/// ```
/// use gavotte::sudoku::{Encoding, Grid};
///
/// let grid: Grid = "1234\n34..\n....\n....".parse()?;
/// let encoding = Encoding::new(&grid);
/// assert_eq!(encoding.problem().item_count(), 64);
/// for solution in encoding.problem().search().solutions()? {
///     assert!(encoding.grid(&solution?).to_string().starts_with("123434"));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Encoding {
    problem: Problem,
    clues: Grid,
    placements: Vec<(Cell, u8)>,
}

impl Encoding {
    /// The problem whose solutions are the grid's completions.
    pub fn new(grid: &Grid) -> Self {
        Self::build(grid, |_| 0)
    }

    /// The same, with digit times weight as each option's cost, so that a solution's cost is its
    /// grid's score.
    ///
    /// ```
    /// use gavotte::sudoku::{Encoding, Grid, Weights};
    ///
    /// let grid: Grid = "1...\n....\n....\n....".parse()?;
    /// let weights = Weights::new((0..16).collect())?;
    /// let encoding = Encoding::weighted(&grid, &weights)?;
    /// let best = encoding.problem().search().minimize()?.complete()?;
    /// let lowest = best.solution().unwrap();
    /// assert_eq!(lowest.cost(), weights.score(&encoding.grid(lowest)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the weights have another side than the grid.
    pub fn weighted(grid: &Grid, weights: &Weights) -> Result<Self, Error> {
        let (ours, theirs) = (grid.shape().side(), weights.side());
        if ours != theirs {
            let message =
                format!("the grid is {ours}x{ours}, but the weights are {theirs}x{theirs}");
            return Err(Error::new(message));
        }
        Ok(Self::build(grid, |cell| weights.values()[cell].into()))
    }

    /// Stored jobs name options by number, so the order of items and options can never change.
    fn build(grid: &Grid, weight: impl Fn(usize) -> i64) -> Self {
        const SOUND: &str = "a grid's options are small, and have distinct items";
        let (side, cells) = (grid.shape().side(), grid.digits.len());
        let candidates = candidates(grid).unwrap_or_else(|| vec![0; cells]);
        let item_count = cells + grid.units.count() * side;
        let option_count = candidates.iter().map(|set| set.count_ones() as usize).sum();

        let mut builder = Builder::with_capacity(item_count, option_count, 4 * option_count);
        let items: Vec<Item> = (0..item_count).map(|_| builder.primary()).collect();
        let mut placements = Vec::with_capacity(option_count);
        grid.units.for_each_place(|place| {
            let mut digits = candidates[place.index];
            while digits != 0 {
                let digit = digits.trailing_zeros() as usize + 1;
                digits &= digits - 1;
                let digit_in = |unit: usize| items[cells + unit * side + digit - 1];
                let [row, column, square] = place.row_column_box;
                let mut option = (builder.option().item(items[place.index]))
                    .item(digit_in(row))
                    .item(digit_in(column))
                    .item(digit_in(square));
                if grid.has_diagonals() {
                    option = option.items(place.diagonals.into_iter().flatten().map(digit_in));
                }
                let cost = digit as i64 * weight(place.index);
                option.cost(cost).add().expect(SOUND);
                placements.push((place.cell, digit as u8));
            }
        });
        Self { problem: builder.build().expect(SOUND), clues: grid.clone(), placements }
    }

    /// The problem, to search as any other.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The cell that an option fills, and its digit.
    ///
    /// # Panics
    ///
    /// If the problem has no such option.
    pub fn placement(&self, option: OptionId) -> (Cell, u8) {
        self.placements[option.index()]
    }

    /// The completed grid that a solution stands for.
    ///
    /// # Panics
    ///
    /// It may, if the solution is of another problem.
    pub fn grid(&self, solution: &Solution) -> Grid {
        let mut grid = self.clues.clone();
        let side = grid.shape().side();
        for &option in solution.options() {
            let (cell, digit) = self.placement(option);
            grid.digits[cell.index(side)] = digit;
        }
        grid
    }
}
