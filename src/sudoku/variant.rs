//! What a user says about puzzles beside their clues: boxes, symbols, rules and regions.

use std::sync::Arc;

use super::shape::USUAL_SIDE;
use super::{Error, Grid, Regions, Rule, Shape, Style, Symbols};

/// A kind of sudoku: how its grids are written, and what holds in them.
///
/// The default says nothing, so each grid has the usual boxes and rules of its own side. Give a
/// variant to a [`Reader`](super::Reader), or make grids of it directly.
///
/// ```
/// use gavotte::sudoku::{Reader, Regions, Variant};
///
/// let regions = Regions::read("aaabb\naabbb\ncccdd\ncceed\neeedd".as_bytes())?;
/// let jigsaw = Variant::new().regions(regions);
/// let text = "12345\n.....\n.....\n.....\n.....";
/// let puzzle = Reader::new(text.as_bytes()).variant(jigsaw.clone()).next().unwrap()?;
/// assert_eq!(puzzle.grid().regions(), jigsaw.empty_grid(None)?.regions());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Variant {
    pub(super) boxes: Option<Shape>,
    pub(super) symbols: Option<Symbols>,
    pub(super) regions: Option<Arc<Regions>>,
    rules: Vec<Rule>,
}

impl Variant {
    /// Plain sudoku of any side.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the boxes, and with them the side.
    pub fn boxes(self, shape: Shape) -> Self {
        Self { boxes: Some(shape), ..self }
    }

    /// Sets the symbols, and with them the side.
    pub fn symbols(self, symbols: Symbols) -> Self {
        Self { symbols: Some(symbols), ..self }
    }

    /// Makes every grid a jigsaw with these regions, which also set the side. Any side from 4 to
    /// 36 will do, even one such as 5 or 7 that has no boxes.
    pub fn regions(self, regions: Regions) -> Self {
        Self { regions: Some(Arc::new(regions)), ..self }
    }

    /// Adds a rule to every grid.
    pub fn rule(mut self, rule: Rule) -> Self {
        self.rules.push(rule);
        self
    }

    /// A grid of this variant with these digits, row by row, and 0 for a blank.
    ///
    /// # Errors
    ///
    /// If the digits fill no grid, or the variant does not suit its side.
    pub fn grid(&self, digits: Vec<u8>) -> Result<Grid, Error> {
        let shape = match self.boxes {
            Some(shape) => shape,
            None => Shape::of_any_side(digits.len().isqrt())?,
        };
        let mut grid = Grid::new(shape, digits)?;
        self.impose(&mut grid)?;
        Ok(grid)
    }

    /// A grid with no clues. Without a `side`, it has the one that the variant sets, or else 9.
    ///
    /// # Errors
    ///
    /// If the side, boxes, symbols, regions and rules do not suit each other.
    pub fn empty_grid(&self, side: Option<usize>) -> Result<Grid, Error> {
        let side = side.or(self.shape().map(Shape::side)).unwrap_or(USUAL_SIDE);
        let cell_count = Shape::of_any_side(side)?.cell_count();
        self.check_side(side)?;
        self.grid(vec![0; cell_count])
    }

    /// The style of a grid that was not read from text: one line of the variant's symbols.
    pub fn style(&self) -> Style {
        self.symbols.clone().map(Style::from).unwrap_or_default()
    }

    /// The shape of every grid, if the variant sets one.
    pub(super) fn shape(&self) -> Option<Shape> {
        let of_symbols = self.symbols.as_ref().map(Symbols::shape);
        let of_regions = self.regions.as_ref().and_then(|regions| Shape::usual(regions.side()));
        self.boxes.or(of_symbols).or(of_regions)
    }

    /// Refuses a `side` that the boxes, the symbols or the regions contradict.
    pub(super) fn check_side(&self, side: usize) -> Result<(), Error> {
        let differs = |theirs: &usize| *theirs != side;
        let box_cells = self.boxes.map(Shape::side);
        let symbol_count = self.symbols.as_ref().map(|symbols| symbols.shape().side());
        let region_count = self.regions.as_deref().map(Regions::side);
        let contradiction = if let Some(cells) = box_cells.filter(differs) {
            format!("a box has {cells} cells")
        } else if let Some(count) = symbol_count.filter(differs) {
            format!("there are {count} symbols")
        } else if let Some(count) = region_count.filter(differs) {
            format!("the regions are {count}x{count}")
        } else {
            return Ok(());
        };
        Err(Error::new(format!("the grid is {side}x{side}, but {contradiction}")))
    }

    /// Whether the variant gives grids any rule or regions.
    pub(super) fn adds_rules(&self) -> bool {
        self.regions.is_some() || !self.rules.is_empty()
    }

    /// Gives `grid` the regions and the rules.
    pub(super) fn impose(&self, grid: &mut Grid) -> Result<(), Error> {
        let rules = &mut grid.rules;
        if let Some(given) = &self.regions {
            if rules.regions.as_ref().is_some_and(|own| own != given) {
                return Err(Error::new("the puzzle has regions of its own, unlike those given"));
            }
            rules.regions = Some(given.clone());
        }
        if rules.regions.is_none() {
            Shape::with_side(rules.shape.side())?;
        }
        for &rule in &self.rules {
            rules.set(rule, true);
        }
        rules.check()
    }
}
