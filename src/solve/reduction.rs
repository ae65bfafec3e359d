//! Reduction by failed literals. It finds no solution, but a smaller problem with the same ones.
//!
//! An option is *blocked* if the forced moves that follow from taking it leave some item short.

use std::sync::Arc;

use crate::engine::Matrix;
use crate::problem::Model;
use crate::search::{Method, Next, SmallerModel, Task};

/// Options are tested in random order, and the tests end when too few of them succeed.
const FREE_TESTS: u64 = 48;
const TESTS_PER_REMOVAL: u64 = 4;
/// A fresh start is worth it if no more than this fraction of the problem is left.
const WORTH_A_RESTART: f64 = 0.8;

const SET_UP_WORK_PER_ENTRY: u64 = 10;
const SHUFFLE_WORK_PER_OPTION: u64 = 6;
const FINISH_WORK_PER_ENTRY: u64 = 20;

pub(crate) struct Reduction {
    /// Stands at the scope, less the blocked options and with the forced moves made.
    matrix: Matrix,
    is_refuted: bool,
    result: SmallerModel,
    /// The options that this pass has yet to test, and those that a test has forced without harm.
    untested: Vec<u32>,
    has_passed: Vec<bool>,
    pass_has_removed: bool,
    entries_at_start: usize,
    tests: u64,
    max_tests: u64,
    work: u64,
}

impl Reduction {
    /// The search of the smaller problem must still keep to the scope.
    pub(crate) fn new(Task { model, scope, .. }: &Task, result: SmallerModel) -> Self {
        let mut matrix = Matrix::new(model, None);
        Self {
            is_refuted: !matrix.settle_at(scope),
            entries_at_start: live_entries(&matrix, model),
            matrix,
            result,
            untested: Vec::new(),
            has_passed: vec![false; model.option_count()],
            pass_has_removed: true,
            tests: 0,
            max_tests: FREE_TESTS,
            work: SET_UP_WORK_PER_ENTRY * model.entry_count() as u64,
        }
    }

    /// A pass that has removed an option is followed by another.
    fn next_option(&mut self) -> Option<u32> {
        if self.untested.is_empty() && self.pass_has_removed {
            self.pass_has_removed = false;
            self.untested.extend(self.matrix.model().options());
            self.has_passed.fill(false);
            fastrand::Rng::with_seed(self.tests).shuffle(&mut self.untested);
            self.work += SHUFFLE_WORK_PER_OPTION * self.untested.len() as u64;
        }
        if self.tests < self.max_tests { self.untested.pop() } else { None }
    }

    fn test(&mut self, option: u32) {
        let matrix = &mut self.matrix;
        let mark = matrix.mark();
        let depth = matrix.chosen().len();
        matrix.take(option);
        let is_blocked = matrix.propagate().is_err();
        if !is_blocked {
            for &forced in &matrix.chosen()[depth..] {
                self.has_passed[forced as usize] = true;
            }
        }
        matrix.undo(mark);
        self.tests += 1;
        if is_blocked {
            let live = matrix.live_count();
            matrix.hide(option);
            self.is_refuted = matrix.propagate().is_err();
            self.pass_has_removed = true;
            self.max_tests += TESTS_PER_REMOVAL * (live - matrix.live_count()) as u64;
        }
    }

    fn finish(&mut self) {
        let matrix = &self.matrix;
        let model = matrix.model();
        let mut is_kept = Vec::from_iter(model.options().map(|option| matrix.is_live(option)));
        for &option in matrix.chosen() {
            is_kept[option as usize] = true;
        }
        let smaller = model.restricted_to(&is_kept);
        self.work += FINISH_WORK_PER_ENTRY * model.entry_count() as u64;
        if live_entries(matrix, &smaller) as f64 <= WORTH_A_RESTART * self.entries_at_start as f64 {
            self.result.get_or_init(|| Arc::new(smaller));
        }
    }
}

/// The entries that the matrix's live options have in this model.
fn live_entries(matrix: &Matrix, model: &Model) -> usize {
    let live = matrix.live_options();
    live.map(|option| model.span(option).len()).sum()
}

impl<T> Method<T> for Reduction {
    fn run(&mut self, fuel: u64) -> Next<T> {
        let end = Method::<T>::work(self) + fuel;
        while !self.is_refuted && Method::<T>::work(self) < end {
            let Some(option) = self.next_option() else {
                self.finish();
                return Next::Retire;
            };
            if self.matrix.is_live(option) && !self.has_passed[option as usize] {
                self.test(option);
            }
        }
        if self.is_refuted { Next::Exhausted } else { Next::NotYet }
    }

    fn work(&self) -> u64 {
        self.work + self.matrix.work()
    }

    fn nodes(&self) -> u64 {
        self.tests
    }
}
