//! The proofs of "no solution" that need no search, as methods of any portfolio.

use crate::relax::{Farkas, Parity, farkas, parity};
use crate::search::{Method, Next};

impl<T> Method<T> for Farkas {
    fn run(&mut self, fuel: u64) -> Next<T> {
        let end = self.work() + fuel;
        while self.work() < end {
            match self.step() {
                farkas::Verdict::Open => {}
                farkas::Verdict::Refuted(_) => return Next::Finished,
                farkas::Verdict::NoArgument => return Next::GaveUp,
            }
        }
        Next::NotYet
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
        let end = self.work() + fuel;
        while self.work() < end {
            match self.step() {
                parity::Verdict::Open => {}
                parity::Verdict::Refuted(_) => return Next::Finished,
                parity::Verdict::NoArgument => return Next::GaveUp,
            }
        }
        Next::NotYet
    }

    fn work(&self) -> u64 {
        self.work()
    }

    fn nodes(&self) -> u64 {
        self.steps()
    }
}
