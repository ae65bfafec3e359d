//! Counts a subtree 512 nodes at a time.
//!
//! A stack of open nodes feeds a batch of their children. Every solution is still reached, each in
//! a lane of its own.

mod judge;
mod stack;

use super::plane::{self, NIBBLE_MAX, Slab, transpose};
use crate::engine::subproblem::Subproblem;
use crate::engine::table::{Numbering, Table};
use crate::problem::Model;
use crate::simd::{Cpu, Line, with_simd};
use judge::{CountField, Judge, Verdict};
use stack::Stack;

/// The most live options and open items of a subproblem that is offered.
pub(in crate::engine) const MAX_BITSLICED_SIZE: usize = 64 * 48 - 16;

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
    let layout = Layout::new(&table);
    macro_rules! with_words {
        ($($words:literal)*) => {
            match layout {
                $(Some(layout) if layout.empty_bit < 64 * $words => {
                    let judge = Judge::new(&table, &layout.counts, layout.empty_bit, model.has_multiplicities());
                    count::<$words>(cpu, &table, &layout, judge, max_work)
                })*
                _ => Counted { solutions: None, nodes: 0, work: table.work() },
            }
        };
    }
    with_words!(1 2 3 4 6 8 16 24 32 48)
}

/// A state is that of the table, then four bits for the room of each item that has a count.
struct Layout {
    counts: Vec<Option<CountField>>,
    /// The first bit after those.
    empty_bit: usize,
}

impl Layout {
    /// There is none if a count does not fit its field.
    fn new(table: &Table) -> Option<Self> {
        let mut end = table.state_bits();
        let mut counts = vec![None; table.quotas.len()];
        for (item, quota) in table.quotas.iter().enumerate().filter(|(_, quota)| quota.room > 1) {
            let size = table.column(item).iter().map(|word| word.count_ones()).sum();
            let room = quota.room.min(size).max(quota.need);
            if quota.need == 0 && room == size {
                continue;
            }
            let bit = end.next_multiple_of(4);
            counts[item] =
                Some((room <= NIBBLE_MAX).then_some(CountField { bit, spare: room - quota.need })?);
            end = bit + 4;
        }
        Some(Self { counts, empty_bit: end })
    }
}

fn count<const N: usize>(
    cpu: Cpu,
    table: &Table,
    layout: &Layout,
    judge: Judge,
    max_work: u64,
) -> Counted {
    let mut stack = Stack::<N>::new(table, &layout.counts);
    // Words beyond these are only padding.
    let words = layout.empty_bit / 64 + 1;
    let mut bench = Bench {
        cpu,
        planes: vec![[Line::default(); 64]; judge.plane_count().div_ceil(64)],
        judge,
        choices: vec![[Line::default(); 64]; 2],
    };
    let mut work = table.work() + (table.cell_count() * (2 + N / 4) + 500 * N) as u64;
    let (mut solutions, mut nodes, mut lanes) = (0, 0, 1);
    while lanes > 0 && work + bench.judge.work < max_work {
        let verdict = bench.open(&mut stack.batch[..words], lanes);
        solutions += u64::from(verdict.solved);
        nodes += lanes as u64;
        work += (100 * (words + 1) + lanes * (N + 6) / 2) as u64;
        lanes = with_simd!(cpu, simd => {
            stack.push_from_batch(&verdict.branching, &bench.choices[1]);
            stack.fill_batch(simd)
        });
    }
    Counted { solutions: (lanes == 0).then_some(solutions), nodes, work: work + bench.judge.work }
}

/// Where a batch is judged. It is the same code for every length of state.
struct Bench<'a> {
    cpu: Cpu,
    judge: Judge<'a>,
    planes: Vec<[Line; 64]>,
    /// Each node's item and branches: as planes, then as words.
    choices: Vec<[Line; 64]>,
}

impl Bench<'_> {
    fn open(&mut self, batch: &mut [Slab], lanes: usize) -> Verdict {
        let cpu = self.cpu;
        for (slab, planes) in batch.iter().zip(&mut self.planes) {
            transpose(cpu, &slab.rows, planes);
        }
        let (choice_planes, choice_words) = self.choices.split_at_mut(1);
        let (planes, used) = (self.planes.as_flattened_mut(), plane::first(lanes));
        let verdict =
            with_simd!(cpu, simd => self.judge.judge(simd, planes, &used, &mut choice_planes[0]));
        if verdict.branching == Line::default() {
            return verdict;
        }
        if verdict.moved {
            for (slab, planes) in batch.iter_mut().zip(&self.planes) {
                transpose(cpu, planes, &mut slab.rows);
            }
        }
        transpose(cpu, &choice_planes[0], &mut choice_words[0]);
        verdict
    }
}
