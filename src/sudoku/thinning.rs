//! Takes from puzzles the clues that they can spare.
//!
//! A clue can go if no solution has another digit in its cell or, for a grade below expert, if the
//! grade's steps find it again. One that is needed stays so as others go, so a single pass leaves
//! none to spare. Only the yes or no of a search is used, which is why the result does not depend
//! on how it was searched.

use super::deduction::Deduction;
use super::fill::shuffled;
use super::oracle::Oracle;
use super::rules::Rules;
use super::units::{Digits, Units, clue, only_digit};
use super::{Grade, Grid, PencilMarks, Symmetry};
use crate::Stop;

/// What is asked of the clues that stay.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Demands {
    pub(super) symmetry: Symmetry,
    pub(super) fewest_clues: usize,
    pub(super) grade: Option<Grade>,
}

impl Demands {
    /// The grade whose steps decide which clues can go, unless that takes a search.
    pub(super) fn deduced_grade(&self) -> Option<Grade> {
        self.grade.filter(|&grade| grade < Grade::Expert)
    }
}

/// Thins any number of drafts that come from one grid.
pub(super) struct Thinner {
    template: Grid,
    /// What each cell may have when its clue is gone.
    pub(super) open: Vec<Digits>,
    /// The sets of cells whose clues may go, together.
    orbits: Vec<Vec<usize>>,
    pub(super) demands: Demands,
}

/// A puzzle with one solution.
pub(super) struct Draft {
    cells: Vec<Digits>,
    clue_count: usize,
    /// The numbers of the orbits that are still to be tried, from the last.
    untried: Vec<u16>,
}

impl Thinner {
    /// For new puzzles, which keep the clues that the template has.
    pub(super) fn keeping(template: &Grid, demands: Demands) -> Self {
        let open = template.allowed();
        let mut orbits = demands.symmetry.orbits(template.shape().side());
        orbits.retain(|cells| cells.iter().all(|&cell| open[cell].count_ones() > 1));
        Self { template: template.clone(), open, orbits, demands }
    }

    /// For the template itself, whose clues may go.
    pub(super) fn removing(template: &Grid, demands: Demands) -> Self {
        let given = template.allowed();
        let all = template.shape().all_digits();
        // A single mark is how pencil marks write a clue.
        let without_clue = |cell: usize| match template.marks() {
            Some(marks) if !marks.sets()[cell].is_power_of_two() => marks.sets()[cell],
            _ => all,
        };
        let open = (0..given.len()).map(without_clue).collect();
        let mut orbits = demands.symmetry.orbits(template.shape().side());
        for cells in &mut orbits {
            cells.retain(|&cell| given[cell].is_power_of_two());
        }
        orbits.retain(|cells| !cells.is_empty());
        Self { template: template.clone(), open, orbits, demands }
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.template.rules
    }

    /// How many orbits each draft has to try.
    pub(super) fn orbit_count(&self) -> usize {
        self.orbits.len()
    }

    pub(super) fn draft(&self, cells: Vec<Digits>, random: &mut fastrand::Rng) -> Draft {
        let clue_count = cells.iter().filter(|digits| digits.is_power_of_two()).count();
        Draft { cells, clue_count, untried: shuffled(self.orbits.len(), random) }
    }

    /// The grid whose clues are the single digits of `cells`.
    pub(super) fn grid(&self, cells: &[Digits]) -> Grid {
        self.template.filled(cells.iter().copied().map(only_digit).collect())
    }

    /// The draft as a grid, with pencil marks if the template has them.
    pub(super) fn puzzle(&self, draft: &Draft) -> Grid {
        let marks = self.template.marks().map(|_| PencilMarks::from_sets(draft.cells.clone()));
        Grid { marks, ..self.grid(&draft.cells) }
    }

    /// Thins all drafts in rounds, so that the oracle has many queries at a time. After each round,
    /// `watch` is told how many orbits were tried. Whenever it ends, each draft has one solution.
    pub(super) fn thin(
        &self,
        drafts: &mut [Draft],
        oracle: &mut Oracle,
        mut watch: impl FnMut(&mut Oracle, usize) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let units = Units::of(&self.template.rules);
        let count_untried = |drafts: &[Draft]| drafts.iter().map(|draft| draft.untried.len()).sum();
        let mut untried: usize = count_untried(drafts);
        while untried > 0 {
            match self.demands.deduced_grade() {
                Some(grade) => self.try_by_deduction(drafts, &units, grade),
                None => self.try_by_search(drafts, &units, oracle)?,
            }
            let still_untried = count_untried(drafts);
            watch(oracle, untried - still_untried)?;
            untried = still_untried;
        }
        Ok(())
    }

    /// Tries an orbit of each draft: it goes if the steps of `grade` find its digits again.
    fn try_by_deduction(&self, drafts: &mut [Draft], units: &Units, grade: Grade) {
        for draft in drafts {
            let Some(orbit) = self.next_in_doubt(draft, units) else { continue };
            let deduction = Deduction::new(units, &self.cells_without(draft, orbit));
            if deduction.is_some_and(|mut deduction| deduction.fills(orbit, grade)) {
                self.remove(draft, orbit);
            }
        }
    }

    /// Tries an orbit of each draft: it goes if no other solution appears without it.
    fn try_by_search(
        &self,
        drafts: &mut [Draft],
        units: &Units,
        oracle: &mut Oracle,
    ) -> Result<(), Stop> {
        let mut trials = Vec::new();
        let mut queries = Vec::new();
        for draft in drafts {
            let Some(orbit) = self.next_in_doubt(draft, units) else { continue };
            // There is a query for each cell: is there a solution that first differs here?
            for (place, &cell) in orbit.iter().enumerate() {
                let mut query = self.cells_without(draft, &orbit[place..]);
                query[cell] &= !draft.cells[cell];
                queries.push(query);
            }
            trials.push((draft, orbit));
        }
        let answers = oracle.are_solvable(queries)?;
        let mut answers = answers.as_slice();
        for (draft, orbit) in trials {
            let has_rival = answers.split_off(..orbit.len()).expect("each query has an answer");
            if !has_rival.contains(&true) {
                self.remove(draft, orbit);
            }
        }
        Ok(())
    }

    /// Goes on to the draft's next orbit that may go, and removes on the way those that plainly
    /// can.
    fn next_in_doubt(&self, draft: &mut Draft, units: &Units) -> Option<&[usize]> {
        loop {
            let orbit = self.orbits[usize::from(draft.untried.pop()?)].as_slice();
            if draft.clue_count < self.demands.fewest_clues.saturating_add(orbit.len()) {
                continue;
            }
            if !orbit.iter().all(|&cell| self.is_naked_single(draft, cell, orbit, units)) {
                return Some(orbit);
            }
            self.remove(draft, orbit);
        }
    }

    /// Whether the clues outside the orbit take every other digit from the cell.
    fn is_naked_single(&self, draft: &Draft, cell: usize, orbit: &[usize], units: &Units) -> bool {
        let is_outside = |peer: &&usize| orbit.len() == 1 || !orbit.contains(peer);
        let peers = units.peers()[cell].iter().filter(is_outside);
        let seen = peers.fold(0, |seen, &peer| seen | clue(draft.cells[peer]));
        self.open[cell] & !seen == draft.cells[cell]
    }

    /// The draft's cells as they would be without the clues of `gone`.
    fn cells_without(&self, draft: &Draft, gone: &[usize]) -> Vec<Digits> {
        let mut cells = draft.cells.clone();
        for &cell in gone {
            cells[cell] = self.open[cell];
        }
        cells
    }

    fn remove(&self, draft: &mut Draft, orbit: &[usize]) {
        for &cell in orbit {
            draft.cells[cell] = self.open[cell];
        }
        draft.clue_count -= orbit.len();
    }
}
