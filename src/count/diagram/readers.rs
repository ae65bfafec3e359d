//! The questions that a diagram answers.

use std::ops::Range;

use fastrand::Rng;

use super::{Diagram, GOAL, Reader};
use crate::count::number::Tally;
use crate::count::{Count, limbs};
use crate::problem::Solution;
use crate::search::Next;

/// Draws a rank below the count, and follows the path of that rank.
pub(crate) struct Drawer(pub Rng);

impl Reader<Solution> for Drawer {
    fn read(&mut self, diagram: &Diagram, _fuel: u64, work: &mut u64) -> Next<Solution> {
        let (mut node, mut chosen) = (diagram.root(), diagram.taken.clone());
        let mut rank = limbs::random_below(&diagram.paths[node], &mut self.0);
        while node != GOAL {
            rank.truncate(diagram.paths[node].len());
            let mut edges = diagram.edges[node].iter();
            let edge = edges.find(|edge| !limbs::try_subtract(&mut rank, &diagram.paths[edge.to]));
            let edge = edge.expect("the rank is below the sum of the paths");
            chosen.extend(edge.option());
            node = edge.to;
        }
        *work += 5 * Solution::work(chosen.len());
        Next::Found(Solution::new(&diagram.model, &chosen))
    }
}

/// Follows every path in turn.
#[derive(Default)]
pub(crate) struct Lister {
    /// The nodes of the last path, and the edge that it took at each.
    path: Vec<(u32, usize)>,
    has_begun: bool,
    chosen: Vec<u32>,
}

impl Reader<Solution> for Lister {
    fn read(&mut self, diagram: &Diagram, _fuel: u64, work: &mut u64) -> Next<Solution> {
        let mut next = (diagram.root(), 0);
        if std::mem::replace(&mut self.has_begun, true) {
            while self.path.pop_if(|(node, at)| *at + 1 == diagram.edges[*node].len()).is_some() {}
            let Some((node, at)) = self.path.pop() else { return Next::Exhausted };
            next = (node, at + 1);
        }
        while next.0 != GOAL {
            self.path.push(next);
            next = (diagram.edges[next.0][next.1].to, 0);
        }
        self.chosen.clone_from(&diagram.taken);
        self.chosen
            .extend(self.path.iter().filter_map(|&(node, at)| diagram.edges[node][at].option()));
        *work += 1 + Solution::work(self.chosen.len());
        Next::Found(Solution::new(&diagram.model, &self.chosen))
    }
}

/// An edge is in as many solutions as the paths that reach it, times those that lead on from it.
#[derive(Default)]
pub(crate) struct FrequencyCounter {
    /// The nodes from this one up have passed their numbers on.
    done_from: Option<u32>,
    /// The paths from the root to each node.
    reaching: Vec<u64>,
    /// For each option, as many words as the count has.
    sums: Vec<u64>,
    scratch: Vec<u64>,
}

impl<T: From<Tally>> Reader<T> for FrequencyCounter {
    fn read(&mut self, diagram: &Diagram, fuel: u64, work: &mut u64) -> Next<T> {
        let (root, total) = (diagram.root(), &diagram.paths[diagram.root()]);
        // The paths to a node times those from it are at most the total, which bounds their length.
        let start = |node: u32| node as usize * (total.len() + 1) - diagram.paths.start(node);
        let span = |node: u32| -> Range<usize> { start(node)..start(node + 1) };
        if self.done_from.is_none() {
            let sum_words = diagram.model.option_count() * total.len();
            if 8 * (start(root + 1) + 2 * sum_words) > diagram.room {
                return Next::Retire;
            }
            (self.reaching, self.sums) = (vec![0; start(root + 1)], vec![0; sum_words]);
            self.reaching[start(root)] = 1;
        }
        let (node, end) = (self.done_from.get_or_insert(root + 1), *work + fuel);
        while *node > GOAL && *work < end {
            *node -= 1;
            self.scratch.clear();
            self.scratch.extend(limbs::trimmed(&self.reaching[span(*node)]));
            for edge in &diagram.edges[*node] {
                limbs::add(&mut self.reaching[span(edge.to)], &self.scratch);
                if let Some(option) = edge.option() {
                    let sum = &mut self.sums[option as usize * total.len()..][..total.len()];
                    limbs::add_product(sum, &self.scratch, &diagram.paths[edge.to]);
                }
                *work += (15 + self.scratch.len() * total.len()) as u64;
            }
        }
        if *node > GOAL {
            return Next::NotYet;
        }
        let count = Count::from_limbs(total);
        let mut by_option: Vec<Count> =
            self.sums.chunks(total.len()).map(Count::from_limbs).collect();
        for &option in &diagram.taken {
            by_option[option as usize] = count.clone();
        }
        Next::Found(Tally { count, by_option }.into())
    }
}
