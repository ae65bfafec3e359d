//! The proofs of "no solution" that need no search.

use super::log::Log;
use super::sum::Sum;
use super::{Case, Written};
use crate::relax::{Coloring, Farkas, Parity};
use crate::search::{Method, Next};

/// A refuter, and the way to log what it finds.
pub(crate) struct Refuting<'a, R> {
    case: &'a Case<'a>,
    refuter: R,
    log_refutation: fn(&R, &mut Log),
}

impl<'a> Refuting<'a, Farkas> {
    pub(crate) fn farkas(case: &'a Case<'a>) -> Self {
        let refuter = Farkas::new(&case.task.model, &case.task.scope);
        Self { case, refuter, log_refutation: log_shortage }
    }
}

impl<'a> Refuting<'a, Parity> {
    pub(crate) fn parity(case: &'a Case<'a>) -> Self {
        let refuter = Parity::new(&case.task.model, &case.task.scope);
        Self { case, refuter, log_refutation: log_coloring }
    }
}

impl<R: Method<()>> Method<Written> for Refuting<'_, R> {
    fn run(&mut self, fuel: u64) -> Next<Written> {
        match self.refuter.run(fuel) {
            Next::NotYet => Next::NotYet,
            Next::Found(()) | Next::Retire => Next::Retire,
            Next::Exhausted => {
                let mut log = Log::new(self.case);
                (self.log_refutation)(&self.refuter, &mut log);
                log.conclude()
            }
        }
    }

    fn work(&self) -> u64 {
        self.refuter.work()
    }

    fn nodes(&self) -> u64 {
        self.refuter.nodes()
    }
}

fn log_shortage(farkas: &Farkas, log: &mut Log) {
    let mut sum = Sum::default();
    log.add_rows(&mut sum, &farkas.priced_rows());
    log.sum(&sum);
}

/// Weighs the items by their colours. Each open option then counts a multiple of the modulus, and
/// the demands do not. So dividing rounds the lower bound up and the upper bound down, past each
/// other.
fn log_coloring(parity: &Parity, log: &mut Log) {
    let Coloring { modulus, colors } = parity.coloring();
    let scope = &log.case.task.scope;
    let mut both = Sum::default();
    // A settled option may count anything. Rounding does no harm on the side where its term is 0.
    for (sign, settled) in [(-1, &scope.required), (1, &scope.forbidden)] {
        let mut side = Sum::default();
        for (item, &color) in (0..).zip(&colors) {
            side.add_item(item, sign * i128::from(color));
        }
        for &option in settled {
            side.weaken(option);
        }
        side.divide(modulus.into());
        both.add(side, 1);
    }
    log.sum(&both);
}
