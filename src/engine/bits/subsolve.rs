//! A short search on bits, in which each option has a reduced cost and only so much may be spent.
//!
//! The options that can no longer be afforded are a mask, so the limit costs one AND at each node.

use super::Bits;
use super::scan::MAX_ROW_ITEMS;
use crate::engine::failures::Failures;
use crate::engine::sets::{clear, intersect};
use crate::engine::subproblem::Subproblem;
use crate::engine::table::{Numbering, Table};
use crate::engine::{Matrix, Node};
use crate::problem::{Model, Solution};
use crate::simd::Cpu;

/// What is left to spend is rounded up to one of this many steps, each with its mask.
const STEPS: usize = 64;
/// A subsolve may give up early, once it has used one part in this many of its work.
const FIRST_LOOK: u64 = 8;
/// It does so if at its pace it would need this many times the work that it is allowed.
const HOPELESS: f32 = 4.0;

pub(crate) struct Subsolver {
    cpu: Cpu,
    numbering: Numbering,
    failures: Failures,
}

/// How a subsolve went.
pub(crate) struct Subsolved {
    pub is_finished: bool,
    pub work: u64,
}

/// An open node, with what its chosen options cost.
#[derive(Clone, Copy)]
struct PaidNode {
    branches_left: u32,
    /// The fraction of the tree under each of its branches.
    fraction: f32,
    bill: Bill,
}

/// The cost of the chosen options up to some place.
#[derive(Clone, Copy)]
struct Bill {
    spent: i64,
    options_paid: usize,
}

impl Bill {
    /// Adds the options that have been chosen since.
    fn update(&mut self, chosen: &[u32], costs: &[i64]) {
        for &option in &chosen[self.options_paid..] {
            self.spent = self.spent.saturating_add(costs[option as usize]);
        }
        self.options_paid = chosen.len();
    }
}

impl Subsolver {
    pub(crate) fn new(model: &Model) -> Self {
        Self { cpu: Cpu::best(), numbering: Numbering::default(), failures: Failures::new(model) }
    }

    /// The work of setting out from a position, or `None` if it is too large.
    pub(crate) fn start_work(matrix: &Matrix) -> Option<u64> {
        Table::work_for(matrix).map(|work| work as u64)
    }

    /// Shows `found` each solution whose `costs` add up to `allowance` at most. The first `paid`
    /// chosen options do not count. `found` returns the new allowance, which must not be higher.
    pub(crate) fn run(
        &mut self,
        matrix: &Matrix,
        costs: &[i64],
        paid: usize,
        mut allowance: i64,
        max_work: u64,
        mut found: impl FnMut(&[u32]) -> i64,
    ) -> Subsolved {
        let model = matrix.model();
        let mut subproblem = Subproblem::of(matrix);
        // Cheap options first find good solutions soon, and stay together in the cache. But with
        // many items, the problem's own order is what keeps the scanner's tiles few.
        if matrix.open_count() <= MAX_ROW_ITEMS {
            subproblem.options.sort_by_key(|&option| costs[option as usize]);
        }
        let mut bits = Bits::new(self.cpu, model, subproblem, matrix.chosen(), &mut self.numbering);
        bits.learn_from(&self.failures);
        let masks = Masks::new(&bits, costs, allowance);

        let bill = Bill { spent: 0, options_paid: paid };
        let mut path = vec![PaidNode { branches_left: 0, fraction: 1.0, bill }];
        let mut fraction_done = 0.0;
        let start_work = bits.work();
        loop {
            let &PaidNode { fraction, mut bill, .. } = path.last().expect("the root has a parent");
            bill.update(&bits.chosen, costs);
            let mut node = Node::Dead;
            if bill.spent <= allowance {
                masks.apply(&mut bits, allowance - bill.spent);
                node = bits.open(&mut self.failures);
                // Forced moves cost too.
                bill.update(&bits.chosen, costs);
            }
            let is_affordable = bill.spent <= allowance;
            fraction_done += fraction;
            match node {
                Node::Solved if is_affordable => {
                    allowance = found(&bits.chosen);
                    bits.work += Solution::work(bits.chosen.len());
                }
                Node::Branch(branches) if is_affordable => {
                    fraction_done -= fraction;
                    let fraction = fraction / branches as f32;
                    path.push(PaidNode { branches_left: branches, fraction, bill });
                }
                Node::Branch(_) => bits.close(),
                Node::Solved | Node::Dead => {}
            }
            while path.pop_if(|node| node.branches_left == 0).is_some() {
                bits.close();
            }
            let Some(parent) = path.last_mut() else {
                return Subsolved { is_finished: true, work: bits.work() };
            };
            let work = bits.work() - start_work;
            let is_hopeless = work * FIRST_LOOK > max_work
                && work as f32 > HOPELESS * fraction_done * max_work as f32;
            if work >= max_work || is_hopeless {
                return Subsolved { is_finished: false, work: bits.work() };
            }
            parent.branches_left -= 1;
            bits.next();
        }
    }
}

/// For each step of what is left to spend, a state without the options that cost more.
struct Masks {
    words: Vec<u64>,
    /// A step is two to this power.
    step_bits: u32,
}

impl Masks {
    fn new(bits: &Bits, costs: &[i64], allowance: i64) -> Self {
        let step_bits = (allowance.max(1).ilog2() + 1).saturating_sub(STEPS.ilog2());
        let mut words = vec![!0; STEPS * bits.words];
        for (place, &option) in bits.table.options.iter().enumerate() {
            let step = (costs[option as usize] >> step_bits).min(STEPS as i64) as usize;
            if step > 0 {
                clear(&mut words[(step - 1) * bits.words..], place);
            }
        }
        // What is too dear for one step is too dear for all below it.
        for at in (0..words.len() - bits.words).rev() {
            words[at] &= words[at + bits.words];
        }
        Self { words, step_bits }
    }

    /// Hides the options that cost more than is `left`, in the position just reached.
    fn apply(&self, bits: &mut Bits, left: i64) {
        let step = (left >> self.step_bits) as usize;
        let mask = &self.words[step * bits.words..][..bits.words];
        let state = &mut bits.states[bits.open_nodes.len() * bits.words..];
        intersect(state, mask);
    }
}
