//! What each item of a grid's problem asks for, so that a trace can say it in words.

use super::units::{BOX, Units};
use super::{Cell, Grid};

pub(crate) enum Meaning {
    /// The cell holds one digit.
    Cell(Cell),
    /// The `cells` of a `unit`, such as `row 3`, hold the `digit` once.
    Digit { digit: u8, unit: String, cells: Vec<usize> },
}

impl Grid {
    /// In the order of the items of the grid's [`Encoding`](super::Encoding).
    pub(crate) fn item_meanings(&self) -> Vec<Meaning> {
        let side = self.shape().side();
        let cells = (0..side * side).map(|index| Meaning::Cell(Cell::at(index, side)));
        let mut meanings = Vec::from_iter(cells);
        for units in Units::of(&self.rules).by_kind() {
            let kind = match units[0].kind {
                BOX if self.regions().is_some() => "region",
                BOX => "box",
                other => other.name,
            };
            for (number, unit) in (1..).zip(units) {
                meanings.extend((1..=side as u8).map(|digit| Meaning::Digit {
                    digit,
                    unit: format!("{kind} {number}"),
                    cells: unit.cells.clone(),
                }));
            }
        }
        meanings
    }
}
