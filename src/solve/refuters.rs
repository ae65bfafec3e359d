//! The methods that can only prove that there is no solution, which ends any question.

use crate::engine::Engine;
use crate::relax::{Farkas, Parity};
use crate::search::{Method, Next, Stats, Stream, Task};

/// A search for one solution, nested in another question. It brings every method for "none" along.
pub(crate) struct Refutation(Box<dyn Stream>);

impl Refutation {
    pub(crate) fn new(task: &Task) -> Self {
        Self(task.on_one_thread().without_memo().list(1))
    }
}

impl<T> Method<T> for Refutation {
    fn run(&mut self, _fuel: u64) -> Next<T> {
        match self.0.step() {
            Next::NotYet => Next::NotYet,
            Next::Exhausted => Next::Exhausted,
            Next::Found(_) | Next::Retire => Next::Retire,
        }
    }

    fn work(&self) -> u64 {
        self.0.work()
    }

    fn nodes(&self) -> u64 {
        self.0.stats().nodes()
    }

    fn engine(&self) -> Engine {
        self.0.stats().engine()
    }

    fn nested(&self) -> Option<Stats> {
        Some(self.0.stats())
    }
}

impl<T> Method<T> for Farkas {
    fn run(&mut self, fuel: u64) -> Next<T> {
        refute(self, fuel, Self::step, Self::work)
    }

    fn work(&self) -> u64 {
        self.work()
    }

    fn nodes(&self) -> u64 {
        self.sweeps()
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
