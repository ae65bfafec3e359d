//! Takes from puzzles the clues that they can spare.
//!
//! A clue can go if no solution has another digit in its cell. One that is needed stays so as others
//! go, so a single pass leaves none to spare. Only the yes or no of a search is used, which is why
//! the result does not depend on how it was searched.

use super::fill::shuffled;
use super::oracle::Oracle;
use super::rules::Rules;
use super::units::{Digits, Units, clue};
use super::{Grid, PencilMarks, Symmetry};
use crate::Stop;

/// What the drafts of one request have in common.
pub(super) struct Brief {
    template: Grid,
    /// What each cell may have when its clue is gone.
    pub(super) open: Vec<Digits>,
    /// The sets of cells whose clues may go, together.
    orbits: Vec<Vec<usize>>,
    fewest_clues: usize,
}

/// A puzzle with one solution.
pub(super) struct Draft {
    cells: Vec<Digits>,
    clues: usize,
    /// The orbits that are still to be tried, from the last.
    untried: Vec<u16>,
}

impl Brief {
    /// For new puzzles, which keep the clues that the template has.
    pub(super) fn keeping(template: &Grid, symmetry: Symmetry, fewest_clues: usize) -> Self {
        let open = template.allowed();
        let mut orbits = symmetry.orbits(template.shape().side());
        orbits.retain(|cells| cells.iter().all(|&cell| open[cell].count_ones() > 1));
        Self { template: template.clone(), open, orbits, fewest_clues }
    }

    /// For the template itself, whose clues may go.
    pub(super) fn removing(template: &Grid, symmetry: Symmetry, fewest_clues: usize) -> Self {
        let (all, given) = (template.shape().all_digits(), template.allowed());
        let is_clue = |cell: usize| given[cell].is_power_of_two();
        // A single mark is how pencil marks write a clue.
        let marks = |cell: usize| template.marks().map_or(all, |marks| marks.sets()[cell]);
        let open = (0..given.len()).map(marks);
        let open = open.map(|digits| if digits.is_power_of_two() { all } else { digits }).collect();
        let mut orbits = symmetry.orbits(template.shape().side());
        orbits.iter_mut().for_each(|cells| cells.retain(|&cell| is_clue(cell)));
        orbits.retain(|cells| !cells.is_empty());
        Self { template: template.clone(), open, orbits, fewest_clues }
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.template.rules
    }

    /// How many steps a draft takes.
    pub(super) fn steps(&self) -> usize {
        self.orbits.len()
    }

    pub(super) fn draft(&self, cells: Vec<Digits>, random: &mut fastrand::Rng) -> Draft {
        let clues = cells.iter().filter(|digits| digits.is_power_of_two()).count();
        Draft { cells, clues, untried: shuffled(self.orbits.len(), random) }
    }

    pub(super) fn puzzle(&self, draft: &Draft) -> Grid {
        let digit = |digits: &Digits| match digits.is_power_of_two() {
            true => digits.trailing_zeros() as u8 + 1,
            false => 0,
        };
        let marks = self.template.marks().map(|_| PencilMarks::from_sets(draft.cells.clone()));
        Grid { marks, ..self.template.filled(draft.cells.iter().map(digit).collect()) }
    }

    /// Thins all drafts in step, so that the oracle has many queries at a time. After each step,
    /// `watch` is told how many orbits were tried. Whenever it ends, each draft has one solution.
    pub(super) fn thin(
        &self,
        drafts: &mut [Draft],
        oracle: &mut Oracle,
        mut watch: impl FnMut(&mut Oracle, usize) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let units = Units::of(&self.template.rules);
        while drafts.iter().any(|draft| !draft.untried.is_empty()) {
            let untried: usize = drafts.iter().map(|draft| draft.untried.len()).sum();
            let mut queries = Vec::new();
            let asked: Vec<Option<&[usize]>> =
                drafts.iter_mut().map(|draft| self.ask(draft, &units, &mut queries)).collect();
            let answers = oracle.are_solvable(queries)?;
            let mut answers = &answers[..];
            for (draft, orbit) in drafts.iter_mut().zip(asked) {
                let Some(orbit) = orbit else { continue };
                let has_rival = answers.split_off(..orbit.len()).expect("each query has an answer");
                if !has_rival.contains(&true) {
                    self.remove(draft, orbit);
                }
            }
            watch(oracle, untried - drafts.iter().map(|draft| draft.untried.len()).sum::<usize>())?;
        }
        Ok(())
    }

    /// Goes on to the next orbit that needs a search, and writes a query for each of its cells:
    /// is there a solution that first differs here?
    fn ask(
        &self,
        draft: &mut Draft,
        units: &Units,
        queries: &mut Vec<Vec<Digits>>,
    ) -> Option<&[usize]> {
        loop {
            let orbit = &self.orbits[usize::from(draft.untried.pop()?)][..];
            if draft.clues < self.fewest_clues.saturating_add(orbit.len()) {
                continue;
            }
            if orbit.iter().all(|&cell| self.is_plainly_forced(draft, cell, orbit, units)) {
                self.remove(draft, orbit);
                continue;
            }
            for (place, &cell) in orbit.iter().enumerate() {
                let mut query = draft.cells.clone();
                orbit[place..].iter().for_each(|&cell| query[cell] = self.open[cell]);
                query[cell] &= !draft.cells[cell];
                queries.push(query);
            }
            return Some(orbit);
        }
    }

    /// Whether the clues outside the orbit take every other digit from the cell: a naked single.
    fn is_plainly_forced(
        &self,
        draft: &Draft,
        cell: usize,
        orbit: &[usize],
        units: &Units,
    ) -> bool {
        let peers =
            units.peers()[cell].iter().filter(|peer| orbit.len() == 1 || !orbit.contains(peer));
        let seen = peers.fold(0, |seen, &peer| seen | clue(draft.cells[peer]));
        self.open[cell] & !seen == draft.cells[cell]
    }

    fn remove(&self, draft: &mut Draft, orbit: &[usize]) {
        orbit.iter().for_each(|&cell| draft.cells[cell] = self.open[cell]);
        draft.clues -= orbit.len();
    }
}
