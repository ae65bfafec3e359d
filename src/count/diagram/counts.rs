//! The readers that count paths: fair samples and frequencies.

use std::ops::Range;

use fastrand::Rng;

use super::{Diagram, GOAL, Meter, Reader};
use crate::count::memory::Full;
use crate::count::number::Tally;
use crate::count::{Count, limbs};
use crate::problem::{FlatLists, Solution};
use crate::search::Next;

/// The words of all path counts are numbered in 32 bits.
const MAX_WORDS: usize = 1 << 31;
/// The words that are set to zero between two looks at the fuel.
const WORDS_AT_ONCE: usize = 1 << 12;
/// What a [`Count`] of several words takes beside them.
const BYTES_PER_COUNT: usize = 96;

const WORK_PER_SUM: usize = 10;
const WORK_PER_PRODUCT: usize = 15;
const WORK_PER_COUNT: usize = 50;
/// A draw takes this many times the work of making its solution.
const WORK_PER_DRAW: u64 = 5;

/// The number of paths from each node to the goal, without leading zeros.
#[derive(Default)]
struct PathCounts(FlatLists<u64>);

impl PathCounts {
    /// Counts on, and says whether it has reached the root.
    fn complete(&mut self, diagram: &Diagram, meter: &mut Meter) -> Result<bool, Full> {
        let paths = &mut self.0;
        let mut sum = Vec::new();
        while paths.len() < diagram.edges.len() {
            if !meter.has_fuel() {
                return Ok(false);
            }
            let node = paths.len() as u32;
            sum.clear();
            sum.push(u64::from(node == GOAL));
            for edge in &diagram.edges[node] {
                let onward = &paths[edge.to];
                sum.resize(sum.len().max(onward.len()), 0);
                let has_carry = limbs::add(&mut sum, onward);
                if has_carry {
                    sum.push(1);
                }
                meter.work += (WORK_PER_SUM + onward.len()) as u64;
            }
            debug_assert!(sum.last() != Some(&0), "no node is a dead end");
            if paths.total() > MAX_WORDS {
                return Err(Full);
            }
            meter.memory.push_list(paths, &sum)?;
        }
        Ok(true)
    }

    fn of(&self, node: u32) -> &[u64] {
        &self.0[node]
    }

    fn total(&self) -> &[u64] {
        self.0.get(self.0.len() - 1)
    }

    /// Where the number of paths to `node` lies in a table for all nodes. That number times the
    /// paths from the node is at most the total, which bounds its length.
    fn reaching_span(&self, node: u32) -> Range<usize> {
        let words_for_both = self.total().len() + 1;
        let onward = self.0.span(node as usize);
        let start = node as usize * words_for_both - onward.start;
        start..start + words_for_both - onward.len()
    }
}

/// Draws a rank below the count, and follows the path of that rank.
pub(crate) struct Drawer {
    paths: PathCounts,
    random: Rng,
}

impl Drawer {
    pub(crate) fn new(random: Rng) -> Self {
        Self { paths: PathCounts::default(), random }
    }
}

impl Reader<Solution> for Drawer {
    fn read(&mut self, diagram: &Diagram, meter: &mut Meter) -> Result<Next<Solution>, Full> {
        let Self { paths, random } = self;
        if !paths.complete(diagram, meter)? {
            return Ok(Next::NotYet);
        }
        let mut rank = limbs::random_below(paths.total(), random);
        let mut path = Vec::new();
        let mut node = diagram.root();
        while node != GOAL {
            rank.truncate(paths.of(node).len());
            let mut edges = diagram.edges[node].iter();
            let edge = edges.find(|edge| !limbs::try_subtract(&mut rank, paths.of(edge.to)));
            let edge = *edge.expect("the rank is below the sum of the paths");
            path.push(edge);
            node = edge.to;
        }
        let solution = diagram.solution(path.into_iter());
        meter.work += WORK_PER_DRAW * Solution::work(solution.options().len());
        Ok(Next::Found(solution))
    }
}

/// An edge is in as many solutions as the paths that reach it, times those that lead on from it.
#[derive(Default)]
pub(crate) struct FrequencyCounter {
    paths: PathCounts,
    /// The number of paths from the root to each node.
    reaching: Vec<u64>,
    /// The solutions that hold each option, in as many words as the total has.
    sums: Vec<u64>,
    /// The nodes, from the root on, that have passed their numbers along all their edges, and the
    /// edges of the next node that are done.
    nodes_done: u32,
    edges_done: usize,
    by_option: Vec<Count>,
}

impl FrequencyCounter {
    /// Sets up its tables, and says whether they are ready.
    fn prepare(&mut self, diagram: &Diagram, meter: &mut Meter) -> Result<bool, Full> {
        let option_count = diagram.model.option_count();
        let reaching_words = self.paths.reaching_span(diagram.root()).end;
        let sum_words = option_count * self.paths.total().len();
        if self.reaching.capacity() == 0 {
            meter.memory.reserve(&mut self.reaching, reaching_words)?;
            meter.memory.reserve(&mut self.sums, sum_words)?;
            let result_bytes = sum_words * size_of::<u64>() + option_count * BYTES_PER_COUNT;
            meter.memory.take_available(result_bytes)?;
        }
        Ok(fill_with_zeros(&mut self.reaching, reaching_words, meter)
            && fill_with_zeros(&mut self.sums, sum_words, meter))
    }

    /// Passes the numbers of paths along the edges, and says whether they have reached the goal.
    fn spread(&mut self, diagram: &Diagram, meter: &mut Meter) -> bool {
        let Self { paths, reaching, sums, .. } = self;
        let words = paths.total().len();
        reaching[paths.reaching_span(diagram.root()).start] = 1;
        while self.nodes_done < diagram.root() {
            let node = diagram.root() - self.nodes_done;
            let span = paths.reaching_span(node);
            let (lower_nodes, from_here) = reaching.split_at_mut(span.start);
            let to_here = limbs::trimmed(&from_here[..span.len()]);
            for edge in &diagram.edges[node][self.edges_done..] {
                if !meter.has_fuel() {
                    return false;
                }
                limbs::add(&mut lower_nodes[paths.reaching_span(edge.to)], to_here);
                if let Some(option) = edge.option() {
                    let sum = &mut sums[option as usize * words..][..words];
                    limbs::add_product(sum, to_here, paths.of(edge.to));
                }
                meter.work += (WORK_PER_PRODUCT + to_here.len() * words) as u64;
                self.edges_done += 1;
            }
            self.nodes_done += 1;
            self.edges_done = 0;
        }
        debug_assert_eq!(limbs::trimmed(&reaching[paths.reaching_span(GOAL)]), paths.total());
        true
    }

    /// Turns the sums into counts, and says whether all are done.
    fn collect(&mut self, meter: &mut Meter) -> bool {
        let words = self.paths.total().len();
        for sum in self.sums.chunks(words).skip(self.by_option.len()) {
            if !meter.has_fuel() {
                return false;
            }
            self.by_option.push(Count::from_limbs(sum));
            meter.work += (WORK_PER_COUNT + 2 * words) as u64;
        }
        true
    }
}

impl<T: From<Tally>> Reader<T> for FrequencyCounter {
    fn read(&mut self, diagram: &Diagram, meter: &mut Meter) -> Result<Next<T>, Full> {
        let is_done = self.paths.complete(diagram, meter)?
            && self.prepare(diagram, meter)?
            && self.spread(diagram, meter)
            && self.collect(meter);
        if !is_done {
            return Ok(Next::NotYet);
        }
        let count = Count::from_limbs(self.paths.total());
        let mut by_option = std::mem::take(&mut self.by_option);
        for &option in &diagram.taken {
            by_option[option as usize] = count.clone();
        }
        Ok(Next::Found(Tally { count, by_option }.into()))
    }
}

/// Lengthens `table` towards `len` while there is fuel, and says whether it got there.
fn fill_with_zeros(table: &mut Vec<u64>, len: usize, meter: &mut Meter) -> bool {
    while table.len() < len && meter.has_fuel() {
        let more = (len - table.len()).min(WORDS_AT_ONCE);
        table.resize(table.len() + more, 0);
        meter.work += more as u64;
    }
    table.len() == len
}
