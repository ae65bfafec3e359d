//! Compile once, ask many: answers queries on one problem, with a search in each lane.
//!
//! A query is a set of live options, and so is every node below it. An option is taken by hiding
//! its rivals in one item, and a node is solved when each item is down to one option.

mod compiled;
mod judge;
mod lanes;
mod questions;
mod weights;

use crate::simd::with_simd;
pub(crate) use compiled::Compiled;
use lanes::Lanes;
pub(crate) use questions::{Questions, Reply, Want};

impl Compiled {
    /// Answers the first `count` of the questions.
    pub(crate) fn answer(&self, count: usize, want: Want, questions: &mut dyn Questions) {
        let mut lanes = Lanes::new(self, count, want);
        while !questions.is_stopped() && lanes.fill(questions) {
            lanes.judge();
            with_simd!(self.cpu, simd => lanes.advance(simd, questions));
        }
    }
}
