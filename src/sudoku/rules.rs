//! The rules of a grid: its shape, its regions, and the rules of variants.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::{Error, Regions, Shape};

/// A rule that a grid may have beside its rows, columns and boxes.
///
/// It parses from and prints as its name.
///
/// ```
/// use gavotte::sudoku::Rule;
///
/// assert_eq!("anti-knight".parse(), Ok(Rule::AntiKnight));
/// assert_eq!(Rule::Windoku.to_string(), "windoku");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Both main diagonals hold every digit once.
    Diagonal,
    /// So do the 3x3 windows at r2c2, r2c6, r6c2 and r6c6 of a 9x9 grid.
    Windoku,
    /// Cells at the same place in their boxes differ.
    Disjoint,
    /// Cells a knight's move apart differ.
    AntiKnight,
    /// Cells a king's move apart differ.
    AntiKing,
}

impl Rule {
    const ALL: [Self; 5] =
        [Self::Diagonal, Self::Windoku, Self::Disjoint, Self::AntiKnight, Self::AntiKing];

    fn name(self) -> &'static str {
        match self {
            Self::Diagonal => "diagonal",
            Self::Windoku => "windoku",
            Self::Disjoint => "disjoint",
            Self::AntiKnight => "anti-knight",
            Self::AntiKing => "anti-king",
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|rule| rule.name() == text).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::new(format!("there is no rule {text:?}; the rules are {names}"))
        })
    }
}

/// All that a solution must obey, whatever the clues. It is cheap to clone and to compare.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rules {
    pub(super) shape: Shape,
    pub(super) regions: Option<Arc<Regions>>,
    /// A bit for each [`Rule`].
    extra: u8,
}

impl Rules {
    pub(super) fn plain(shape: Shape) -> Self {
        Self { shape, regions: None, extra: 0 }
    }

    /// Whether there are rows, columns and boxes, and nothing else.
    pub(super) fn is_plain(&self) -> bool {
        self.extra == 0 && self.regions.is_none()
    }

    pub(super) fn has(&self, rule: Rule) -> bool {
        self.extra >> rule as u8 & 1 == 1
    }

    pub(super) fn set(&mut self, rule: Rule, holds: bool) {
        self.extra = self.extra & !(1 << rule as u8) | u8::from(holds) << rule as u8;
    }

    pub(super) fn extra(&self) -> impl Iterator<Item = Rule> {
        Rule::ALL.into_iter().filter(|&rule| self.has(rule))
    }

    /// Refuses rules that mean nothing in this shape.
    pub(super) fn check(&self) -> Result<(), Error> {
        let side = self.shape.side();
        let regions = self.regions.as_deref().map(Regions::side);
        Err(Error::new(match regions {
            Some(theirs) if theirs != side => {
                format!("the grid is {side}x{side}, but the regions are {theirs}x{theirs}")
            }
            Some(_) if self.has(Rule::Disjoint) => {
                "the rule disjoint needs boxes, and a jigsaw has regions in their place".into()
            }
            _ if self.has(Rule::Windoku) && side != 9 => {
                format!("the rule windoku needs a 9x9 grid, and this one is {side}x{side}")
            }
            _ => return Ok(()),
        }))
    }

    /// The box or region of a cell. Cells and boxes are numbered row by row.
    pub(crate) fn region_of(&self, cell: usize) -> usize {
        let (side, height) = (self.shape.side(), self.shape.box_rows());
        match &self.regions {
            Some(regions) => regions.numbers()[cell].into(),
            None => cell / side / height * height + cell % side / self.shape.box_columns(),
        }
    }

    /// Which window of windoku a cell lies in, if any.
    pub(crate) fn window_of(&self, cell: usize) -> Option<usize> {
        let (row, column) = (cell / 9, cell % 9);
        let is_inside = self.has(Rule::Windoku) && row % 4 != 0 && column % 4 != 0;
        is_inside.then_some(row / 4 * 2 + column / 4)
    }
}
