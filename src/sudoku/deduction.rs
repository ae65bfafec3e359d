//! Solves as a person would: by the steps of a [`Grade`], with no guess.
//!
//! Each step is a rule about the items of the exact-cover problem, so it holds for any side and
//! variant. An item is a cell or a digit of a unit, and its options are the candidates in it.
//!
//! | From grade | Step | In terms of items |
//! |---|---|---|
//! | simple | naked single | a cell's item has one option, which is taken |
//! | easy | hidden single | so has any other primary item |
//! | intermediate | locked candidates | all options of one item cover another, which loses its others |
//! | intermediate | naked or hidden pair | the same for two items of two options each, in one unit |
//!
//! No step spoils another, so their order does not change where they end.

use super::Grade;
use super::candidates::strike_clues;
use super::units::{Digits, Units, is_pair};

/// A grid on its way to being solved. A cell that has lost all its digits simply stays unfilled.
pub(super) struct Deduction<'a> {
    units: &'a Units,
    cells: Vec<Digits>,
    /// The cells that have come down to one digit, which their peers may still have.
    singles: Vec<usize>,
    /// For each full unit, the sum of its cells' sets when it was last searched for locked
    /// candidates and pairs. Sets only shrink, so an equal sum means that nothing has changed.
    searched_sums: Vec<u64>,
    change_count: usize,
}

/// The digits that have at least one, two and three places in a unit.
#[derive(Default)]
struct Places {
    one: Digits,
    two: Digits,
    three: Digits,
}

impl<'a> Deduction<'a> {
    /// Starts from the digits that each cell is `allowed`. Returns `None` if two clues clash.
    pub(super) fn new(units: &'a Units, allowed: &[Digits]) -> Option<Self> {
        let mut cells = allowed.to_vec();
        if !strike_clues(units, &mut cells) {
            return None;
        }
        let is_new_single =
            |&cell: &usize| cells[cell].is_power_of_two() && cells[cell] != allowed[cell];
        let mut singles = Vec::with_capacity(cells.len());
        singles.extend((0..cells.len()).filter(is_new_single));
        let searched_sums = vec![0; units.full().len()];
        Some(Self { units, cells, singles, searched_sums, change_count: 0 })
    }

    /// Whether the steps of `grade` fill the whole grid, which then has just that solution.
    pub(super) fn finishes(&mut self, grade: Grade) -> bool {
        while self.step(grade) {}
        self.cells.iter().all(|digits| digits.is_power_of_two())
    }

    /// Whether the steps of `grade` fill the `wanted` cells of a grid that has a solution.
    pub(super) fn fills(&mut self, wanted: &[usize], grade: Grade) -> bool {
        while !wanted.iter().all(|&cell| self.cells[cell].is_power_of_two()) {
            if !self.step(grade) {
                return false;
            }
        }
        true
    }

    /// Takes the easiest steps that there are. Returns whether there were any.
    fn step(&mut self, grade: Grade) -> bool {
        if let Some(cell) = self.singles.pop() {
            self.strike(&self.units.peers()[cell], self.cells[cell]);
            return true;
        }
        let changes_before = self.change_count;
        if grade >= Grade::Easy {
            self.take_hidden_singles();
        }
        if grade >= Grade::Intermediate && self.change_count == changes_before {
            self.strike_by_locks_and_pairs();
        }
        self.change_count > changes_before
    }

    fn take_hidden_singles(&mut self) {
        for unit in self.units.full() {
            let places = self.places(&unit.cells);
            let with_one_place = places.one & !places.two;
            for &cell in &unit.cells {
                let hidden = self.cells[cell] & with_one_place;
                let kept = if hidden == 0 { Digits::MAX } else { hidden };
                self.restrict(cell, kept);
            }
        }
    }

    fn strike_by_locks_and_pairs(&mut self) {
        for (number, unit) in self.units.full().iter().enumerate() {
            let sum = unit.cells.iter().map(|&cell| self.cells[cell]).sum();
            if sum != self.searched_sums[number] {
                self.searched_sums[number] = sum;
                let places = self.places(&unit.cells);
                self.strike_by_locks(number, places.two);
                self.strike_by_pairs(&unit.cells, places.two & !places.three);
            }
        }
    }

    /// An `open` digit whose places in this unit all lie in another has no other place in that one.
    fn strike_by_locks(&mut self, unit: usize, open: Digits) {
        for overlap in &self.units.overlaps()[unit] {
            let elsewhere = overlap.only_ours.iter().fold(0, |all, &cell| all | self.cells[cell]);
            let locked = open & !elsewhere;
            if locked != 0 {
                self.strike(&overlap.only_theirs, locked);
            }
        }
    }

    /// Two cells that have only the same two digits keep them from the rest of the `unit`. Two
    /// digits that have only the same two cells keep other digits from those.
    fn strike_by_pairs(&mut self, unit: &[usize], with_two_places: Digits) {
        for (place, &first) in unit.iter().enumerate() {
            let digits = self.cells[first];
            if !is_pair(digits) && (digits & with_two_places).count_ones() < 2 {
                continue;
            }
            for &second in &unit[place + 1..] {
                let hidden = digits & self.cells[second] & with_two_places;
                if is_pair(hidden) {
                    self.restrict(first, hidden);
                    self.restrict(second, hidden);
                } else if digits == self.cells[second] && is_pair(digits) {
                    for &other in unit.iter().filter(|&&cell| cell != first && cell != second) {
                        self.restrict(other, !digits);
                    }
                }
            }
        }
    }

    fn places(&self, unit: &[usize]) -> Places {
        let mut places = Places::default();
        for &cell in unit {
            places.three |= places.two & self.cells[cell];
            places.two |= places.one & self.cells[cell];
            places.one |= self.cells[cell];
        }
        places
    }

    fn strike(&mut self, cells: &[usize], digits: Digits) {
        for &cell in cells {
            self.restrict(cell, !digits);
        }
    }

    #[inline]
    fn restrict(&mut self, cell: usize, kept: Digits) {
        let left = self.cells[cell] & kept;
        if left != self.cells[cell] {
            self.cells[cell] = left;
            self.change_count += 1;
            if left.is_power_of_two() {
                self.singles.push(cell);
            }
        }
    }
}
