//! A grid of digits, finished or not.

use std::sync::Arc;

use super::rules::{Rule, Rules};
use super::units::{Digits, Units};
use super::{Cell, Error, PencilMarks, Regions, Shape};

/// A sudoku grid: a digit from 1 to the side in each cell, or 0 for a blank. It may also have
/// [rules](Self::with_rule), [regions](Self::with_regions) and [pencil marks](Self::with_marks).
///
/// It parses from any layout that a [`Reader`](super::Reader) takes, and prints its digits on one
/// line.
///
/// ```
/// use gavotte::sudoku::Grid;
///
/// let grid: Grid = "12..\n..1.\n2...\n...1".parse()?;
/// assert_eq!(grid.shape().side(), 4);
/// assert_eq!(grid.digits()[..4], [1, 2, 0, 0]);
/// assert_eq!(grid.to_string(), "12....1.2......1");
/// # Ok::<(), gavotte::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub(crate) rules: Rules,
    pub(super) digits: Vec<u8>,
    pub(super) marks: Option<PencilMarks>,
}

impl Grid {
    /// A grid with these digits, row by row. Clues may clash.
    ///
    /// ```
    /// use gavotte::sudoku::{Grid, Shape};
    ///
    /// let empty = Grid::new(Shape::with_side(9)?, vec![0; 81])?;
    /// assert_eq!(empty.to_string(), ".".repeat(81));
    /// # Ok::<(), gavotte::sudoku::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is not one digit for each cell, or a digit is above the side.
    pub fn new(shape: Shape, digits: Vec<u8>) -> Result<Self, Error> {
        let side = shape.side();
        let cells = shape.cell_count();
        let found = digits.len();
        if found != cells {
            let message = format!("a {side}x{side} grid has {cells} cells, not {found}");
            return Err(Error::new(message));
        }
        if let Some(at) = digits.iter().position(|&digit| usize::from(digit) > side) {
            let cell = Cell::at(at, side);
            let message = format!("{cell} holds {}, but digits end at {side}", digits[at]);
            return Err(Error::new(message));
        }
        Ok(Self::from_checked(shape, digits))
    }

    pub(super) fn from_checked(shape: Shape, digits: Vec<u8>) -> Self {
        Self { rules: Rules::plain(shape), digits, marks: None }
    }

    /// The grid with no clues, whose cells may have these digits.
    pub(super) fn of_sets(rules: &Rules, cells: Vec<Digits>) -> Self {
        let digits = vec![0; cells.len()];
        Self { rules: rules.clone(), digits, marks: Some(PencilMarks::from_sets(cells)) }
    }

    /// Sets whether both main diagonals must also hold every digit once.
    #[must_use]
    pub fn with_diagonals(mut self, diagonals: bool) -> Self {
        self.rules.set(Rule::Diagonal, diagonals);
        self
    }

    /// Whether both main diagonals must hold every digit once.
    pub fn has_diagonals(&self) -> bool {
        self.rules.has(Rule::Diagonal)
    }

    /// Adds a rule.
    ///
    /// ```
    /// use gavotte::sudoku::{Grid, Rule};
    ///
    /// let grid: Grid = "....\n.1..\n..1.\n....".parse()?;
    /// assert!(grid.solve().is_some());
    /// assert!(grid.with_rule(Rule::AntiKing)?.solve().is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// For windoku at any side but 9, and for disjoint in a grid with regions.
    pub fn with_rule(mut self, rule: Rule) -> Result<Self, Error> {
        self.rules.set(rule, true);
        self.rules.check().map(|()| self)
    }

    /// The rules that were added.
    ///
    /// ```
    /// use gavotte::sudoku::{Grid, Rule};
    ///
    /// let grid: Grid = "1...\n....\n....\n....".parse()?;
    /// assert!(grid.with_diagonals(true).rules().eq([Rule::Diagonal]));
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        self.rules.extra()
    }

    /// Makes a jigsaw: these regions take the place of the boxes.
    ///
    /// ```
    /// use gavotte::sudoku::{Grid, Regions};
    ///
    /// let grid: Grid = "1...\n.1..\n....\n....".parse()?;
    /// assert!(grid.clash().is_some());
    /// let jigsaw = grid.with_regions(Regions::new("aaaabbccbbccdddd".chars())?)?;
    /// assert!(jigsaw.regions().is_some() && jigsaw.clash().is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they have another side, or the grid has the rule disjoint.
    pub fn with_regions(mut self, regions: Regions) -> Result<Self, Error> {
        self.rules.regions = Some(Arc::new(regions));
        self.rules.check().map(|()| self)
    }

    /// The regions of a jigsaw.
    pub fn regions(&self) -> Option<&Regions> {
        self.rules.regions.as_deref()
    }

    /// Lets each cell have only the digits that are marked in it. That goes for a clue too.
    ///
    /// ```
    /// use gavotte::sudoku::{Grid, PencilMarks};
    ///
    /// let marks = PencilMarks::new((0..16).map(|cell| if cell == 1 { 4..=4 } else { 1..=4 }))?;
    /// let grid = "1...\n....\n....\n....".parse::<Grid>()?.with_marks(marks)?;
    /// assert!(grid.marks().is_some() && grid.solve().unwrap().to_string().starts_with("14"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they have another side.
    pub fn with_marks(self, marks: PencilMarks) -> Result<Self, Error> {
        let ours = self.shape().side();
        let theirs = marks.side();
        if ours != theirs {
            let message =
                format!("the grid is {ours}x{ours}, but the pencil marks are {theirs}x{theirs}");
            return Err(Error::new(message));
        }
        Ok(Self { marks: Some(marks), ..self })
    }

    /// The pencil marks, if it has any. A solution has none.
    pub fn marks(&self) -> Option<&PencilMarks> {
        self.marks.as_ref()
    }

    /// The cells that have no pencil mark, or whose marks lack their clue.
    ///
    /// ```
    /// use gavotte::sudoku::{Grid, PencilMarks};
    ///
    /// let grid: Grid = "...1\n....\n....\n....".parse()?;
    /// let grid = grid.with_marks(PencilMarks::new([[2, 3, 4]; 16])?)?;
    /// assert_eq!(grid.cells_without_digit()[0].to_string(), "r1c4");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cells_without_digit(&self) -> Vec<Cell> {
        let cells = self.allowed().into_iter().enumerate().filter(|&(_, digits)| digits == 0);
        cells.map(|(index, _)| Cell::at(index, self.shape().side())).collect()
    }

    /// For each cell, what its own clue and marks allow.
    pub(super) fn allowed(&self) -> Vec<Digits> {
        let all = self.shape().all_digits();
        let of_clue = |&digit: &u8| if digit == 0 { all } else { 1 << (digit - 1) };
        let mut cells: Vec<Digits> = self.digits.iter().map(of_clue).collect();
        if let Some(marks) = &self.marks {
            for (digits, marked) in cells.iter_mut().zip(marks.sets()) {
                *digits &= marked;
            }
        }
        cells
    }

    /// A grid of the same rules with these digits, and no marks.
    pub(super) fn filled(&self, digits: Vec<u8>) -> Self {
        Self { rules: self.rules.clone(), digits, marks: None }
    }

    /// The size of the grid and of its boxes.
    pub fn shape(&self) -> Shape {
        self.rules.shape
    }

    /// The digits row by row, with 0 for a blank.
    pub fn digits(&self) -> &[u8] {
        &self.digits
    }

    /// The number of cells that are not blank.
    pub fn clue_count(&self) -> usize {
        self.digits.iter().filter(|&&digit| digit != 0).count()
    }

    /// The first two cells that hold the same digit where a rule forbids it.
    ///
    /// ```
    /// let grid: gavotte::sudoku::Grid = "1..1\n....\n....\n....".parse()?;
    /// let (first, second) = grid.clash().unwrap();
    /// assert_eq!(format!("{first} {second}"), "r1c1 r1c4");
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    pub fn clash(&self) -> Option<(Cell, Cell)> {
        self.clashes().first().copied()
    }

    /// All such pairs. Of three equal clues in a row, each is paired with the next.
    ///
    /// ```
    /// let grid: gavotte::sudoku::Grid = "1..1\n....\n.2..\n2...".parse()?;
    /// assert_eq!(grid.clashes().len(), 2);
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    pub fn clashes(&self) -> Vec<(Cell, Cell)> {
        let side = self.shape().side();
        let units = Units::of(&self.rules);
        // For each digit of each unit, the last cell so far that holds it.
        let mut holders = vec![None; units.all.len() * side];
        let mut clashes = Vec::new();
        for (index, &digit) in self.digits.iter().enumerate().filter(|(_, digit)| **digit != 0) {
            let cell = Cell::at(index, side);
            // Two cells may share several units, but are one pair.
            let known = clashes.len();
            for unit in &units.of_cell[index] {
                if let Some(earlier) = holders[unit * side + usize::from(digit) - 1].replace(cell)
                    && !clashes[known..].contains(&(earlier, cell))
                {
                    clashes.push((earlier, cell));
                }
            }
        }
        clashes
    }
}
