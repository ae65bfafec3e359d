//! A short search on bits, in which each option has a reduced cost and only so much may be spent.
//!
//! The options that can no longer be afforded are a mask, so the limit costs one AND at each node.

use super::Bits;
use super::scan::MAX_ROW_ITEMS;
use crate::engine::failures::Failures;
use crate::engine::subproblem::Subproblem;
use crate::engine::table::{Numbering, Table, clear};
use crate::engine::{Matrix, Node};
use crate::problem::{Model, Solution};
use crate::simd::Cpu;

/// What is left to spend is rounded up to one of so many steps, each with its mask.
const STEPS: usize = 64;
/// A subsolve may give up early, once it has used this part of its work.
const FIRST_LOOK: u64 = 8;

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

/// An open node.
struct Level {
    left: u32,
    /// The share of the tree under each of its branches.
    share: f32,
    spent: i64,
    chosen: usize,
}

impl Subsolver {
    pub(crate) fn new(model: &Model) -> Self {
        Self { cpu: Cpu::best(), numbering: Numbering::default(), failures: Failures::new(model) }
    }

    /// The work of setting out from a position, or `None` if it is too large.
    pub(crate) fn start_work(matrix: &Matrix) -> Option<u64> {
        Table::work_for(matrix).map(|work| work as u64)
    }

    /// Shows `found` each solution whose costs, from the chosen option at `paid` on, add up to
    /// `allowance` at most. It returns the allowance from then on, which must not be higher.
    pub(crate) fn run(
        &mut self,
        matrix: &Matrix,
        (costs, paid): (&[i64], usize),
        mut allowance: i64,
        max_work: u64,
        mut found: impl FnMut(&[u32]) -> i64,
    ) -> Subsolved {
        let (model, mut subproblem) = (matrix.model(), Subproblem::of(matrix));
        // Cheap options first find good solutions soon, and stay together in the cache. But with
        // many items, the problem's own order is what keeps the scanner's tiles few.
        if matrix.open_count() <= MAX_ROW_ITEMS {
            subproblem.options.sort_by_key(|&option| costs[option as usize]);
        }
        let mut bits = Bits::new(self.cpu, model, subproblem, matrix.chosen(), &mut self.numbering);
        bits.learn_from(&self.failures);
        let masks = Masks::new(&bits, costs, allowance);
        let pay = |spent: i64, options: &[u32]| {
            options
                .iter()
                .fold(spent, |spent, &option| spent.saturating_add(costs[option as usize]))
        };

        let mut levels = vec![Level { left: 0, share: 1.0, spent: 0, chosen: paid }];
        let mut share_done = 0.0;
        let start_work = bits.work();
        loop {
            let &Level { share, spent, chosen, .. } = levels.last().expect("the root has a level");
            let (spent, chosen) = (pay(spent, &bits.chosen[chosen..]), bits.chosen.len());
            let mut node = Node::Dead;
            if spent <= allowance {
                masks.apply(&mut bits, allowance - spent);
                node = bits.open(&mut self.failures);
            }
            let (spent, chosen) = (pay(spent, &bits.chosen[chosen..]), bits.chosen.len());
            share_done += share;
            match node {
                Node::Solved if spent <= allowance => {
                    allowance = found(&bits.chosen);
                    bits.work += Solution::work(chosen);
                }
                Node::Branch(left) if spent <= allowance => {
                    share_done -= share;
                    levels.push(Level { left, share: share / left as f32, spent, chosen });
                }
                Node::Branch(_) => bits.close(),
                Node::Solved | Node::Dead => {}
            }
            while levels.pop_if(|level| level.left == 0).is_some() {
                bits.close();
            }
            let work = bits.work() - start_work;
            let is_behind =
                work * FIRST_LOOK > max_work && work as f32 > 4.0 * share_done * max_work as f32;
            match levels.last_mut() {
                Some(level) if work < max_work && !is_behind => level.left -= 1,
                open => return Subsolved { is_finished: open.is_none(), work: bits.work() },
            }
            bits.next();
        }
    }
}

/// For each step of what is left to spend, a state without the options that cost more.
struct Masks {
    words: Vec<u64>,
    step_bits: u32,
}

impl Masks {
    fn new(bits: &Bits, costs: &[i64], allowance: i64) -> Self {
        let step_bits = (allowance.max(1).ilog2() + 1).saturating_sub(STEPS.ilog2());
        let mut words = vec![!0; STEPS * bits.words];
        for (place, &option) in bits.table.options.iter().enumerate() {
            let step = (costs[option as usize] >> step_bits).min(STEPS as i64) as usize;
            if let Some(below) = step.checked_sub(1) {
                clear(&mut words[below * bits.words..], place);
            }
        }
        for at in (0..words.len() - bits.words).rev() {
            words[at] &= words[at + bits.words];
        }
        Self { words, step_bits }
    }

    fn apply(&self, bits: &mut Bits, left: i64) {
        let mask = &self.words[(left >> self.step_bits) as usize * bits.words..][..bits.words];
        let state = &mut bits.states[bits.levels.len() * bits.words..];
        state.iter_mut().zip(mask).for_each(|(word, affordable)| *word &= affordable);
    }
}
