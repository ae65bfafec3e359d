//! Sudoku as exact cover: the adapter between a [`Grid`] and a [`Problem`].

use std::path::Path;

use super::candidates::candidates;
use super::rules::Rules;
use super::units::{Digits, UnitKind, Units};
use super::{Cell, Error, Grid, PencilMarks, Weights};
use crate::engine::bits_of;
use crate::formats::Writer;
use crate::{Builder, Claim, OptionId, Outcome, Problem, Search, Solution};

/// A cell, a row, a column and a box.
const ITEMS_IN_PLAIN_OPTION: usize = 4;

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
/// Regions take the place of the boxes. Each diagonal, window or disjoint group has 9 more, and
/// each pair of cells that a knight or a king keeps apart has 9 secondary items.
///
/// An option puts one digit into one cell, and covers the items that say so. Only the options that
/// the clues and marks leave are built, cell by cell with digits ascending, and a clue is the sole
/// option of its cell. A grid that plainly cannot be completed, as when its clues clash, gets no
/// options at all.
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
    /// The weight of each cell.
    weights: Vec<i64>,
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
        let side = grid.shape().side();
        let Some(weights) = weights.for_side(side) else {
            let theirs = weights.side();
            let message =
                format!("the grid is {side}x{side}, but the weights are {theirs}x{theirs}");
            return Err(Error::new(message));
        };
        Ok(Self::build(grid, |cell| weights.values()[cell].into()))
    }

    fn build(grid: &Grid, weight: impl Fn(usize) -> i64) -> Self {
        let side = grid.shape().side();
        let units = Units::of(&grid.rules);
        let cells = candidates(&units, grid.allowed()).unwrap_or_default();
        let problem = problem(side, &units, &cells, &weight);
        let mut placements = Vec::with_capacity(problem.option_count());
        for (row, cells) in cells.chunks(side).enumerate() {
            for (column, &digits) in cells.iter().enumerate() {
                placements
                    .extend(bits_of(digits).map(|bit| (Cell::new(row, column), bit as u8 + 1)));
            }
        }
        let weights = (0..side * side).map(weight).collect();
        Self { problem, clues: grid.clone(), placements, weights }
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

    /// The option that puts `digit` into the cell at `row` and `column`, which count from 0. There
    /// is none if the clues and marks rule that out.
    ///
    /// ```
    /// use gavotte::sudoku::Encoding;
    ///
    /// let encoding = Encoding::new(&"1234\n34..\n....\n....".parse()?);
    /// let option = encoding.option(1, 2, 1).unwrap();
    /// assert_eq!(encoding.placement(option).0.to_string(), "r2c3");
    /// assert_eq!(encoding.option(1, 2, 3), None);
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    pub fn option(&self, row: usize, column: usize, digit: u8) -> Option<OptionId> {
        let key = |&(cell, digit): &(Cell, u8)| (cell.row(), cell.column(), digit);
        self.placements.binary_search_by_key(&(row, column, digit), key).ok().map(OptionId::new)
    }

    /// The completed grid that a solution stands for.
    ///
    /// # Panics
    ///
    /// It may, if the solution is of another problem.
    pub fn grid(&self, solution: &Solution) -> Grid {
        let mut grid = self.clues.filled(self.clues.digits.clone());
        let side = grid.shape().side();
        for &option in solution.options() {
            let (cell, digit) = self.placement(option);
            grid.digits[cell.index(side)] = digit;
        }
        grid
    }

    /// The pencil marks that these options make.
    ///
    /// ```
    /// use gavotte::sudoku::Encoding;
    ///
    /// let encoding = Encoding::new(&"1234\n34..\n....\n....".parse()?);
    /// let solution = encoding.problem().search().first()?.complete()?.unwrap();
    /// assert!(encoding.marks(solution.options()).digits(0, 1).eq([2]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If the problem lacks one of them.
    pub fn marks(&self, options: &[OptionId]) -> PencilMarks {
        let side = self.clues.shape().side();
        let mut sets = vec![0; side * side];
        for (cell, digit) in options.iter().map(|&option| self.placement(option)) {
            sets[cell.index(side)] |= 1 << (digit - 1);
        }
        PencilMarks::from_sets(sets)
    }

    /// Proves a claim about this problem, as [`Search::prove`] does. `configure` can give the
    /// search its limits.
    ///
    /// Nothing rests on the options that the encoding leaves out. The formula is that of the empty
    /// grid, with a constraint for each clue and for each digit that the marks strike out. Its
    /// variables go cell by cell with digits ascending, so `x10` of a 9x9 grid is a 1 in r1c2.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let prefix = folder.path().join("clash");
    /// let encoding = gavotte::sudoku::Encoding::new(&"1..1\n....\n....\n....".parse()?);
    /// encoding.prove(&gavotte::Claim::NoSolution, &prefix, |search| search)?.complete()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn prove(
        &self,
        claim: &Claim,
        prefix: impl AsRef<Path>,
        configure: impl FnOnce(Search) -> Search,
    ) -> Result<Outcome<()>, crate::Error> {
        let shape = self.clues.shape();
        let side = shape.side();
        let whole = self.clues.rules.weighted_problem(|cell| self.weights[cell]);
        let option = |cell: usize, digit: u8| OptionId::new(cell * side + usize::from(digit) - 1);

        let mut search = whole.search();
        for (cell, &clue) in self.clues.digits.iter().enumerate().filter(|&(_, &clue)| clue != 0) {
            search = search.require(option(cell, clue));
        }
        for (cell, &marked) in self.clues.marks.iter().flat_map(|marks| marks.sets()).enumerate() {
            for bit in bits_of(shape.all_digits() & !marked) {
                search = search.forbid(option(cell, bit as u8 + 1));
            }
        }
        let claim = claim.try_map(|solution| {
            let grid = self.grid(&self.problem.check(solution.options())?);
            let digits = grid.digits.iter().enumerate();
            whole.check(&Vec::from_iter(digits.map(|(cell, &digit)| option(cell, digit))))
        })?;
        configure(search).prove(&claim, prefix)
    }

    /// The problem in Knuth's format, with comments that say what its items mean.
    ///
    /// ```
    /// let encoding = gavotte::sudoku::Encoding::new(&"1234\n34..\n....\n....".parse()?);
    /// assert!(encoding.to_dlx().contains("\nr1c2 r1d2 c2d2 b1d2\n"));
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    pub fn to_dlx(&self) -> String {
        let side = self.clues.shape().side();
        let mut text = "| r1c2: the cell in row 1 and column 2 holds one digit\n".to_owned();
        let mut names = Vec::from_iter((0..side * side).map(|at| Cell::at(at, side).to_string()));
        for units in Units::of(&self.clues.rules).by_kind() {
            let UnitKind { letter, name } = units[0].kind;
            let most = if units[0].cells.len() < side { " at most" } else { "" };
            text += &format!("| {letter}1d2: {name} 1 holds the digit 2 once{most}\n");
            for unit in 1..=units.len() {
                names.extend((1..=side).map(|digit| format!("{letter}{unit}d{digit}")));
            }
        }
        text + &Writer::new(&self.problem).item_names(names).to_dlx()
    }
}

impl Rules {
    /// The problem of the empty grid, whose option `cell * side + digit - 1` puts a digit in a
    /// cell.
    pub(super) fn problem(&self) -> Problem {
        self.weighted_problem(|_| 0)
    }

    fn weighted_problem(&self, weight: impl Fn(usize) -> i64) -> Problem {
        let cells = vec![self.shape.all_digits(); self.shape.cell_count()];
        problem(self.shape.side(), &Units::of(self), &cells, weight)
    }
}

/// The problem with an option for each of these digits of each cell.
///
/// Stored jobs name options by number, so the order of items and options can never change.
fn problem(side: usize, units: &Units, cells: &[Digits], weight: impl Fn(usize) -> i64) -> Problem {
    // The items of the cells come first, and then those of each unit.
    let first_item_of = |unit: usize| side * side + unit * side;
    let primary_count = first_item_of(units.full().len());
    let item_count = first_item_of(units.all.len());
    let option_count = cells.iter().map(|set| set.count_ones() as usize).sum();
    let entry_count = ITEMS_IN_PLAIN_OPTION * option_count;
    let mut builder = Builder::with_capacity(item_count, option_count, entry_count);
    for _ in 0..primary_count {
        builder.primary();
    }
    for _ in primary_count..item_count {
        builder.secondary();
    }

    for (cell, (&digits, units)) in cells.iter().zip(&units.of_cell).enumerate() {
        for bit in bits_of(digits) {
            let in_units = units.iter().map(|&unit| first_item_of(unit) + bit);
            let digit = bit as i64 + 1;
            builder.add_trusted([cell].into_iter().chain(in_units), digit * weight(cell));
        }
    }
    builder.build().expect("a grid is small, and so are its costs")
}
