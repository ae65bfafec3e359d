//! A sudoku, solved or not, with its rules, marks, weights and faults.

use std::collections::BTreeSet;

use super::Tint;
use crate::sudoku::{Cell, Grid, Rule, Style, Weights};

/// From the lightest weight to the heaviest.
const SHADES: [Tint; 8] = [
    Tint::new(0xfffbeb, 231),
    Tint::new(0xfef3c7, 230),
    Tint::new(0xfde9a2, 229),
    Tint::new(0xfddc7f, 222),
    Tint::new(0xfcc862, 221),
    Tint::new(0xfbb04e, 215),
    Tint::new(0xf89448, 209),
    Tint::new(0xf4744a, 203),
];
const DIAGONAL: Tint = Tint::new(0xdbeafe, 153);
const WINDOW: Tint = Tint::new(0xdcfce7, 194);
/// The greatest weight that fits under one cell.
const MAX_SHORT_WEIGHT: u32 = 999;

pub struct GridView<'a> {
    pub clues: &'a Grid,
    pub style: &'a Style,
    pub solution: Option<&'a Grid>,
    pub weights: Option<&'a Weights>,
    pub conflict: &'a [Cell],
    /// The cells of the conflict that would each end it by going.
    pub mends: &'a [Cell],
}

pub struct Square {
    pub content: Content,
    pub tint: Option<Tint>,
    pub fault: Option<Fault>,
    pub region: usize,
    pub window: Option<usize>,
}

pub enum Content {
    Blank,
    Clue(String),
    Found(String),
    /// A place for each digit, with its symbol if it is marked.
    Marks(Vec<Option<char>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Conflict,
    Mend,
}

impl Fault {
    pub fn tint(self) -> Tint {
        match self {
            Self::Conflict => Tint::new(0xfecaca, 217),
            Self::Mend => Tint::new(0xf87171, 203),
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Conflict => "in the conflict",
            Self::Mend => "its removal gives a solution",
        }
    }
}

impl<'a> GridView<'a> {
    /// The puzzle alone.
    pub fn new(clues: &'a Grid, style: &'a Style) -> Self {
        Self { clues, style, solution: None, weights: None, conflict: &[], mends: &[] }
    }

    pub fn side(&self) -> usize {
        self.clues.shape().side()
    }

    /// Row by row.
    pub fn squares(&self) -> Vec<Square> {
        let side = self.side();
        let shading = self.weights.map(Shading::new);
        let mut squares = Vec::with_capacity(side * side);
        for index in 0..side * side {
            let row = index / side;
            let column = index % side;
            let fault = self.fault(index);
            let window = self.clues.rules.window_of(index);
            let is_on_diagonal = row == column || row + column == side - 1;
            let tint = if let Some(fault) = fault {
                Some(fault.tint())
            } else if let Some(shading) = &shading {
                Some(shading.of(shading.weights[index]))
            } else if self.clues.has_diagonals() && is_on_diagonal {
                Some(DIAGONAL)
            } else if window.is_some() {
                Some(WINDOW)
            } else {
                None
            };
            let region = self.clues.rules.region_of(index);
            squares.push(Square {
                content: self.content(row, column),
                tint,
                fault,
                region,
                window,
            });
        }
        squares
    }

    fn fault(&self, index: usize) -> Option<Fault> {
        let is_here = |cell: &Cell| cell.index(self.side()) == index;
        if self.mends.iter().any(is_here) {
            Some(Fault::Mend)
        } else if self.conflict.iter().any(is_here) {
            Some(Fault::Conflict)
        } else {
            None
        }
    }

    fn content(&self, row: usize, column: usize) -> Content {
        let digit_of = |grid: &Grid| grid.digits()[row * self.side() + column];
        let clue = digit_of(self.clues);
        if clue != 0 {
            Content::Clue(self.style.symbol(clue))
        } else if let Some(solution) = self.solution {
            Content::Found(self.style.symbol(digit_of(solution)))
        } else if let Some(marks) = self.clues.marks() {
            Content::Marks(self.style.places(marks, row, column).collect())
        } else {
            Content::Blank
        }
    }

    /// The kinds of fault that are marked.
    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        if self.conflict.len() > self.mends.len() {
            faults.push(Fault::Conflict);
        }
        if !self.mends.is_empty() {
            faults.push(Fault::Mend);
        }
        faults
    }

    /// Weights and their shades, lightest first: all of them, or a selection if they are many.
    pub fn scale(&self) -> Vec<(u32, Tint)> {
        let Some(weights) = self.weights else {
            return Vec::new();
        };
        let values = Vec::from_iter(BTreeSet::from_iter(weights.values().iter().copied()));
        // Each is written in a place as wide as a cell or two.
        let are_short = values.iter().all(|&value| value <= MAX_SHORT_WEIGHT);
        let room = if are_short { self.side() - 1 } else { self.side() / 2 };
        // The lightest and the heaviest are always there, and the rest are evenly spread.
        let count = values.len().min(room.max(2));
        let steps = (count - 1).max(1);
        let chosen = (0..count).map(|step| values[step * (values.len() - 1) / steps]);
        let shading = Shading::new(weights);
        chosen.map(|value| (value, shading.of(value))).collect()
    }

    /// The names of the rules, if there is one that tints and lines cannot show.
    pub fn caption(&self) -> Option<String> {
        if self.clues.rules().all(|rule| rule == Rule::Diagonal) {
            return None;
        }
        Some(Vec::from_iter(self.clues.rules().map(|rule| rule.to_string())).join(", "))
    }
}

/// Gives a weight its shade, by where it lies between the least and the greatest.
struct Shading<'a> {
    weights: &'a [u32],
    least: u32,
    shades_per_unit: f64,
}

impl<'a> Shading<'a> {
    fn new(weights: &'a Weights) -> Self {
        let weights = weights.values();
        let least = weights.iter().copied().min().unwrap_or(0);
        let most = weights.iter().copied().max().unwrap_or(0);
        let range = (most - least).max(1);
        Self { weights, least, shades_per_unit: (SHADES.len() - 1) as f64 / f64::from(range) }
    }

    fn of(&self, weight: u32) -> Tint {
        SHADES[(f64::from(weight - self.least) * self.shades_per_unit).round() as usize]
    }
}
