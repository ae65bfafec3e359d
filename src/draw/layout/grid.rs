//! A sudoku, solved or not, with its rules, marks, weights and faults.

use std::collections::BTreeSet;

use super::Tint;
use crate::sudoku::{Cell, Grid, Rule, Style, Weights};

/// From the lightest weight to the heaviest.
const SHADES: [Tint; 8] = [
    Tint(0xfffbeb, 231),
    Tint(0xfef3c7, 230),
    Tint(0xfde9a2, 229),
    Tint(0xfddc7f, 222),
    Tint(0xfcc862, 221),
    Tint(0xfbb04e, 215),
    Tint(0xf89448, 209),
    Tint(0xf4744a, 203),
];
const DIAGONAL: Tint = Tint(0xdbeafe, 153);
const WINDOW: Tint = Tint(0xdcfce7, 194);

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
            Self::Conflict => Tint(0xfecaca, 217),
            Self::Mend => Tint(0xf87171, 203),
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
        let (side, rules) = (self.side(), &self.clues.rules);
        let weights = self.weights.map(|weights| (weights.values(), shading(weights)));
        let square = |index: usize| {
            let (row, column) = (index / side, index % side);
            let is_in =
                |cells: &[Cell]| cells.iter().any(|c| (c.row(), c.column()) == (row, column));
            let fault = (is_in(self.mends).then_some(Fault::Mend))
                .or(is_in(self.conflict).then_some(Fault::Conflict));
            let is_diagonal =
                self.clues.has_diagonals() && (row == column || row + column == side - 1);
            let window = rules.window_of(index);
            let tint = (fault.map(Fault::tint))
                .or(weights.as_ref().map(|(values, shade)| shade(values[index])))
                .or(is_diagonal.then_some(DIAGONAL))
                .or(window.map(|_| WINDOW));
            let region = rules.region_of(index);
            Square { content: self.content(row, column), tint, fault, region, window }
        };
        (0..side * side).map(square).collect()
    }

    fn content(&self, row: usize, column: usize) -> Content {
        let (side, style) = (self.side(), self.style);
        let digit_of = |grid: &Grid| grid.digits()[row * side + column];
        match (digit_of(self.clues), self.solution, self.clues.marks()) {
            (0, Some(solution), _) => Content::Found(style.symbol(digit_of(solution))),
            (0, None, Some(marks)) => Content::Marks(style.places(marks, row, column).collect()),
            (0, None, None) => Content::Blank,
            (clue, ..) => Content::Clue(style.symbol(clue)),
        }
    }

    /// The kinds of fault that are marked.
    pub fn faults(&self) -> impl Iterator<Item = Fault> {
        let conflict = (self.conflict.len() > self.mends.len()).then_some(Fault::Conflict);
        conflict.into_iter().chain(self.mends.first().map(|_| Fault::Mend))
    }

    /// Weights and their shades, lightest first: all of them, or a selection of too many.
    pub fn scale(&self) -> Vec<(u32, Tint)> {
        let Some(weights) = self.weights else {
            return Vec::new();
        };
        let values = Vec::from_iter(BTreeSet::from_iter(weights.values().iter().copied()));
        // Each is written in a place as wide as a cell or two.
        let is_short = values.iter().all(|&value| value < 1000);
        let count =
            values.len().min(if is_short { self.side() - 1 } else { self.side() / 2 }.max(2));
        let chosen = (0..count).map(|step| values[step * (values.len() - 1) / (count - 1).max(1)]);
        let shade = shading(weights);
        chosen.map(|value| (value, shade(value))).collect()
    }

    /// The names of the rules, if there is one that tints and lines cannot show.
    pub fn caption(&self) -> Option<String> {
        let names = Vec::from_iter(self.clues.rules().map(|rule| rule.to_string()));
        self.clues.rules().any(|rule| rule != Rule::Diagonal).then(|| names.join(", "))
    }
}

/// Gives a weight its shade, by where it lies between the least and the greatest.
fn shading(weights: &Weights) -> impl Fn(u32) -> Tint {
    let values = || weights.values().iter().copied().map(f64::from);
    let (least, most) = (values().fold(f64::MAX, f64::min), values().fold(0.0, f64::max));
    let scale = (SHADES.len() - 1) as f64 / (most - least).max(1.0);
    move |value| SHADES[((f64::from(value) - least) * scale).round() as usize]
}
