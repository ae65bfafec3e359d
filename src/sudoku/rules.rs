//! The rules of a grid: its shape, its regions, and the rules of variants.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::shape::USUAL_SIDE;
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
        let bit = 1 << rule as u8;
        self.extra = if holds { self.extra | bit } else { self.extra & !bit };
    }

    pub(super) fn extra(&self) -> impl Iterator<Item = Rule> {
        Rule::ALL.into_iter().filter(|&rule| self.has(rule))
    }

    /// Refuses rules that mean nothing in this shape.
    pub(super) fn check(&self) -> Result<(), Error> {
        let side = self.shape.side();
        let fault = if let Some(theirs) = self.regions.as_deref().map(Regions::side)
            && theirs != side
        {
            format!("the grid is {side}x{side}, but the regions are {theirs}x{theirs}")
        } else if self.has(Rule::Disjoint) && self.regions.is_some() {
            "the rule disjoint needs boxes, and a jigsaw has regions in their place".into()
        } else if self.has(Rule::Windoku) && side != USUAL_SIDE {
            format!("the rule windoku needs a 9x9 grid, and this one is {side}x{side}")
        } else {
            return Ok(());
        };
        Err(Error::new(fault))
    }

    /// The box or region of a cell. Cells and boxes are numbered row by row.
    pub(crate) fn region_of(&self, cell: usize) -> usize {
        if let Some(regions) = &self.regions {
            return regions.numbers()[cell].into();
        }
        let side = self.shape.side();
        let band = cell / side / self.shape.box_rows();
        let stack = cell % side / self.shape.box_columns();
        let boxes_in_band = self.shape.box_rows();
        band * boxes_in_band + stack
    }

    /// Which window of windoku a cell lies in, if any.
    pub(crate) fn window_of(&self, cell: usize) -> Option<usize> {
        /// Every fourth row and column, from the first, runs between the windows.
        const PERIOD: usize = 4;
        let row = cell / USUAL_SIDE;
        let column = cell % USUAL_SIDE;
        if !self.has(Rule::Windoku) || row.is_multiple_of(PERIOD) || column.is_multiple_of(PERIOD) {
            return None;
        }
        Some(2 * (row / PERIOD) + column / PERIOD)
    }
}
