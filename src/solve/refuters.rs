//! The proofs of "no solution" that need no search, as methods of any portfolio.

use crate::relax::{Farkas, Parity};
use crate::search::{Method, Next};

impl<T> Method<T> for Farkas {
    fn run(&mut self, fuel: u64) -> Next<T> {
        refute(self, fuel, Self::step, Self::work)
    }

    fn work(&self) -> u64 {
        self.work()
    }

    fn nodes(&self) -> u64 {
        self.iterations()
    }
}

impl<T> Method<T> for Parity {
    fn run(&mut self, fuel: u64) -> Next<T> {
        refute(self, fuel, Self::step, Self::work)
    }

    fn work(&self) -> u64 {
        self.work()
    }

    fn nodes(&self) -> u64 {
        self.steps()
    }
}

/// Looks for a proof for about `fuel` units of work. To find one is to exhaust the search.
fn refute<R, Proof, T>(
    refuter: &mut R,
    fuel: u64,
    step: fn(&mut R) -> Next<Proof>,
    work: fn(&R) -> u64,
) -> Next<T> {
    let end = work(refuter) + fuel;
    while work(refuter) < end {
        match step(refuter) {
            Next::NotYet => {}
            Next::Found(_) => return Next::Exhausted,
            Next::Exhausted | Next::Retire => return Next::Retire,
        }
    }
    Next::NotYet
}
