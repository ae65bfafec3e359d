//! Units: the sets of cells in which no digit repeats. Every rule is a list of them.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use super::rules::{Rule, Rules};

/// A set of digits, with bit 0 for the digit 1.
pub(super) type Digits = u64;

/// The set itself if it is a single digit, and otherwise none.
pub(super) fn clue(digits: Digits) -> Digits {
    if digits & digits.wrapping_sub(1) == 0 { digits } else { 0 }
}

/// Whether a set has just two digits.
pub(super) fn is_pair(digits: Digits) -> bool {
    let without_lowest = digits & digits.wrapping_sub(1);
    without_lowest.is_power_of_two()
}

/// The digit of a set that has just one, and otherwise 0.
pub(super) fn only_digit(digits: Digits) -> u8 {
    if digits.is_power_of_two() { digits.trailing_zeros() as u8 + 1 } else { 0 }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct UnitKind {
    /// It starts the names of the units' items in an export.
    pub(super) letter: char,
    pub(super) name: &'static str,
}

const ROW: UnitKind = UnitKind { letter: 'r', name: "row" };
const COLUMN: UnitKind = UnitKind { letter: 'c', name: "column" };
pub(super) const BOX: UnitKind = UnitKind { letter: 'b', name: "box or region" };
const DIAGONAL: UnitKind = UnitKind { letter: 'x', name: "diagonal" };
const WINDOW: UnitKind = UnitKind { letter: 'w', name: "window" };
const DISJOINT_GROUP: UnitKind = UnitKind { letter: 'p', name: "disjoint group" };
const KNIGHTS_PAIR: UnitKind = UnitKind { letter: 'n', name: "knight's pair" };
const KINGS_PAIR: UnitKind = UnitKind { letter: 'k', name: "king's pair" };

const WINDOW_COUNT: usize = 4;

pub(super) struct Unit {
    pub(super) kind: UnitKind,
    /// Ascending.
    pub(super) cells: Vec<usize>,
}

/// Two units that share several cells, as a row and a box do.
pub(super) struct Overlap {
    /// The cells of the first unit that are not in the second.
    pub(super) only_ours: Vec<usize>,
    /// The cells of the second that are not in the first.
    pub(super) only_theirs: Vec<usize>,
}

/// The units of some rules. Stored jobs depend on their order, which can never change: rows,
/// columns, boxes or regions, then those of each [`Rule`] in turn.
pub(super) struct Units {
    side: usize,
    pub(super) all: Vec<Unit>,
    /// For each cell, the numbers of its units, ascending.
    pub(super) of_cell: Vec<Vec<usize>>,
    peers: OnceCell<Vec<Vec<usize>>>,
    overlaps: OnceCell<Vec<Vec<Overlap>>>,
}

impl Units {
    /// The last rules asked for are remembered, since the puzzles of a file mostly share theirs.
    pub(super) fn of(rules: &Rules) -> Rc<Self> {
        thread_local!(static LAST: RefCell<Option<(Rules, Rc<Units>)>> = const { RefCell::new(None) });
        LAST.with_borrow_mut(|last| {
            last.take_if(|(known, _)| known != rules);
            let (_, units) = last.get_or_insert_with(|| (rules.clone(), Rc::new(Self::new(rules))));
            Rc::clone(units)
        })
    }

    fn new(rules: &Rules) -> Self {
        let side = rules.shape.side();
        let height = rules.shape.box_rows();
        let width = rules.shape.box_columns();
        let mut units = Self {
            side,
            all: Vec::new(),
            of_cell: vec![Vec::new(); side * side],
            peers: OnceCell::new(),
            overlaps: OnceCell::new(),
        };
        units.add_groups(ROW, side, |row, _| Some(row));
        units.add_groups(COLUMN, side, |_, column| Some(column));
        units.add_groups(BOX, side, |row, column| Some(rules.region_of(row * side + column)));
        for rule in rules.extra() {
            match rule {
                Rule::Diagonal => {
                    units.add(DIAGONAL, (0..side).map(|row| row * (side + 1)).collect());
                    units.add(DIAGONAL, (1..=side).map(|row| row * (side - 1)).collect());
                }
                Rule::Windoku => units.add_groups(WINDOW, WINDOW_COUNT, |row, column| {
                    rules.window_of(row * side + column)
                }),
                Rule::Disjoint => units.add_groups(DISJOINT_GROUP, side, |row, column| {
                    Some(row % height * width + column % width)
                }),
                Rule::AntiKnight => {
                    units.add_pairs(KNIGHTS_PAIR, &[(1, -2), (1, 2), (2, -1), (2, 1)])
                }
                Rule::AntiKing => units.add_pairs(KINGS_PAIR, &[(1, -1), (1, 1)]),
            }
        }
        units
    }

    /// The units with as many cells as there are digits, which therefore hold every one. They come
    /// before all others.
    pub(super) fn full(&self) -> &[Unit] {
        &self.all[..self.all.partition_point(|unit| unit.cells.len() == self.side)]
    }

    /// The rows, then the columns, and so on.
    pub(super) fn by_kind(&self) -> impl Iterator<Item = &[Unit]> {
        self.all.chunk_by(|one, other| one.kind == other.kind)
    }

    /// For each cell, the others that share a unit with it.
    pub(super) fn peers(&self) -> &[Vec<usize>] {
        let of_cell = |(cell, units): (usize, &Vec<usize>)| {
            let cells = BTreeSet::from_iter(units.iter().flat_map(|&unit| &self.all[unit].cells));
            cells.into_iter().copied().filter(|&peer| peer != cell).collect()
        };
        self.peers.get_or_init(|| self.of_cell.iter().enumerate().map(of_cell).collect())
    }

    /// For each full unit, its overlaps with the others.
    pub(super) fn overlaps(&self) -> &[Vec<Overlap>] {
        let without = |unit: &Unit, other: &Unit| {
            let is_outside = |cell: &usize| other.cells.binary_search(cell).is_err();
            Vec::from_iter(unit.cells.iter().copied().filter(is_outside))
        };
        let of_unit = |ours: &Unit| {
            let mut overlaps = Vec::new();
            for theirs in self.full() {
                let only_ours = without(ours, theirs);
                let shared_count = self.side - only_ours.len();
                if (2..self.side).contains(&shared_count) {
                    overlaps.push(Overlap { only_ours, only_theirs: without(theirs, ours) });
                }
            }
            overlaps
        };
        self.overlaps.get_or_init(|| self.full().iter().map(of_unit).collect())
    }

    /// Adds `count` units. `unit_at` says which of them a row and a column lie in.
    fn add_groups(
        &mut self,
        kind: UnitKind,
        count: usize,
        unit_at: impl Fn(usize, usize) -> Option<usize>,
    ) {
        let side = self.side;
        let mut groups = Vec::from_iter((0..count).map(|_| Vec::with_capacity(side)));
        for cell in 0..side * side {
            if let Some(unit) = unit_at(cell / side, cell % side) {
                groups[unit].push(cell);
            }
        }
        for cells in groups {
            self.add(kind, cells);
        }
    }

    /// A unit for each two cells that are one of these moves apart, and share no unit yet.
    fn add_pairs(&mut self, kind: UnitKind, moves: &[(usize, isize)]) {
        let side = self.side;
        for cell in 0..side * side {
            for &(down, right) in moves {
                let row = cell / side + down;
                let column = (cell % side).wrapping_add_signed(right);
                if row >= side || column >= side {
                    continue;
                }
                let other = row * side + column;
                if !self.of_cell[cell].iter().any(|unit| self.of_cell[other].contains(unit)) {
                    self.add(kind, vec![cell, other]);
                }
            }
        }
    }

    fn add(&mut self, kind: UnitKind, cells: Vec<usize>) {
        for &cell in &cells {
            self.of_cell[cell].push(self.all.len());
        }
        self.all.push(Unit { kind, cells });
    }
}
