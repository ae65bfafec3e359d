//! Counts a subtree 512 nodes at a time.
//!
//! A stack of open nodes feeds a batch of their children. Every solution is still reached, each in
//! a lane of its own.

mod judge;
mod stack;

use super::plane::{self, NIBBLE_MAX, Slab, transpose};
use crate::engine::sets::size_of_set;
use crate::engine::subproblem::Subproblem;
use crate::engine::table::{BLOCK, Numbering, Table};
use crate::problem::Model;
use crate::simd::{Cpu, Line, with_simd};
use judge::{BatchVerdict, CountField, Judge};
use stack::Stack;

/// The bits that a state has for an item's room.
const COUNT_BITS: usize = 4;

/// The most live options and open items of a subproblem that is offered. With their padding they
/// fill the longest state.
pub(in crate::engine) const MAX_BITSLICED_BULK: usize = 64 * 48 - BLOCK;

pub(in crate::engine) struct Counted {
    /// There is none if the subtree did not suit, or was too large for the work allowed.
    pub solutions: Option<u64>,
    pub nodes: u64,
    pub work: u64,
}

pub(in crate::engine) fn count_bitsliced(
    cpu: Cpu,
    model: &Model,
    subproblem: Subproblem,
    numbering: &mut Numbering,
    max_work: u64,
) -> Counted {
    let table = Table::new(model, subproblem, numbering);
    let unsuited = Counted { solutions: None, nodes: 0, work: table.work() };
    let Some(layout) = StateLayout::new(&table) else { return unsuited };
    let judge = || Judge::new(&table, &layout.counts, layout.empty_bit, model.has_multiplicities());
    // The stack has code for each of a few lengths of state, and the shortest that fits is used.
    macro_rules! with_words {
        ($($words:literal)*) => {
            $(if layout.empty_bit < 64 * $words {
                return count::<$words>(cpu, &table, &layout, judge(), max_work);
            })*
        };
    }
    with_words!(1 2 3 4 6 8 16 24 32 48);
    unsuited
}

/// A state is that of the table, then four bits for the room of each item that has a count.
struct StateLayout {
    counts: Vec<Option<CountField>>,
    /// The first bit after those.
    empty_bit: usize,
}

impl StateLayout {
    /// There is none if a count does not fit its field.
    fn new(table: &Table) -> Option<Self> {
        let mut end = table.state_bits();
        let mut counts = vec![None; table.quotas.len()];
        for (item, quota) in table.quotas.iter().enumerate().filter(|(_, quota)| quota.room > 1) {
            let size = size_of_set(table.column(item));
            let room = quota.room.min(size).max(quota.need);
            // Such an item can be neither short nor overfull.
            if quota.need == 0 && room == size {
                continue;
            }
            if room > NIBBLE_MAX {
                return None;
            }
            let bit = end.next_multiple_of(COUNT_BITS);
            counts[item] = Some(CountField { bit, spare: room - quota.need });
            end = bit + COUNT_BITS;
        }
        Some(Self { counts, empty_bit: end })
    }
}

fn count<const N: usize>(
    cpu: Cpu,
    table: &Table,
    layout: &StateLayout,
    judge: Judge,
    max_work: u64,
) -> Counted {
    let mut stack = Stack::<N>::new(table, &layout.counts);
    // Words beyond these are only padding.
    let words = layout.empty_bit / 64 + 1;
    let mut opener = Opener {
        cpu,
        planes: vec![[Line::default(); 64]; judge.plane_count().div_ceil(64)],
        judge,
        choice_planes: Box::new([Line::default(); 64]),
        choice_words: Box::new([Line::default(); 64]),
    };
    let mut work = table.work() + (table.cell_count() * (2 + N / 4) + 500 * N) as u64;
    let mut solutions = 0;
    let mut nodes = 0;
    // The first batch holds only the root.
    let mut lanes = 1;
    while lanes > 0 && work + opener.judge.work < max_work {
        let verdict = opener.open(&mut stack.batch[..words], lanes);
        solutions += u64::from(verdict.solved);
        nodes += lanes as u64;
        work += (100 * (words + 1) + lanes * (N + 6) / 2) as u64;
        lanes = with_simd!(cpu, simd => {
            stack.push_from_batch(&verdict.branching, &opener.choice_words);
            stack.fill_batch(simd)
        });
    }
    let is_finished = lanes == 0;
    Counted { solutions: is_finished.then_some(solutions), nodes, work: work + opener.judge.work }
}

/// Where a batch is judged. It is the same code for every length of state.
struct Opener<'a> {
    cpu: Cpu,
    judge: Judge<'a>,
    planes: Vec<[Line; 64]>,
    /// Each node's item and number of branches, as planes and as words.
    choice_planes: Box<[Line; 64]>,
    choice_words: Box<[Line; 64]>,
}

impl Opener<'_> {
    /// Judges the first `lanes` nodes of a batch, and writes their forced moves back into it.
    fn open(&mut self, batch: &mut [Slab], lanes: usize) -> BatchVerdict {
        let cpu = self.cpu;
        for (slab, planes) in batch.iter().zip(&mut self.planes) {
            transpose(cpu, &slab.rows, planes);
        }
        let planes = self.planes.as_flattened_mut();
        let used = plane::first(lanes);
        let verdict =
            with_simd!(cpu, simd => self.judge.judge(simd, planes, &used, &mut self.choice_planes));
        if verdict.branching == Line::default() {
            return verdict;
        }
        if verdict.moved {
            for (slab, planes) in batch.iter_mut().zip(&self.planes) {
                transpose(cpu, planes, &mut slab.rows);
            }
        }
        transpose(cpu, &self.choice_planes, &mut self.choice_words);
        verdict
    }
}
