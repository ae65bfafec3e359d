//! Follows the paths of a diagram one after another.

use super::{Diagram, GOAL, Meter, Reader};
use crate::count::memory::Full;
use crate::count::sweep::Edge;
use crate::problem::Solution;
use crate::search::Next;

/// Lists every solution.
#[derive(Default)]
pub(crate) struct Lister {
    /// The last path that was given.
    path: Vec<Branch>,
    has_begun: bool,
}

/// A node of a path, and the edge that the path takes there.
#[derive(Clone, Copy)]
struct Branch {
    node: u32,
    edge: usize,
    /// What the path may still lose from this node on.
    slack: u64,
}

impl Lister {
    /// Gives the next path whose edges lose no more than `slack` together. Each node must have an
    /// edge with no `loss`.
    pub(super) fn next_within(
        &mut self,
        diagram: &Diagram,
        meter: &mut Meter,
        slack: u64,
        loss: impl Fn(u32, Edge) -> u64,
    ) -> Next<Solution> {
        let mut next = Branch { node: diagram.root(), edge: 0, slack };
        // Only a diagram that is all goal has an empty path, and it has no other.
        if self.has_begun {
            let Some(last) = self.path.pop() else { return Next::Exhausted };
            next = Branch { edge: last.edge + 1, ..last };
        }
        self.has_begun = true;
        while next.node != GOAL {
            meter.work += 1;
            let Some(&edge) = diagram.edges[next.node].get(next.edge) else {
                let Some(last) = self.path.pop() else { return Next::Exhausted };
                next = Branch { edge: last.edge + 1, ..last };
                continue;
            };
            match next.slack.checked_sub(loss(next.node, edge)) {
                Some(slack) => {
                    self.path.push(next);
                    next = Branch { node: edge.to, edge: 0, slack };
                }
                None => next.edge += 1,
            }
        }
        let solution = diagram.solution(self.path.iter().map(|at| diagram.edges[at.node][at.edge]));
        meter.work += 1 + Solution::work(solution.options().len());
        Next::Found(solution)
    }
}

impl Reader<Solution> for Lister {
    fn read(&mut self, diagram: &Diagram, meter: &mut Meter) -> Result<Next<Solution>, Full> {
        Ok(self.next_within(diagram, meter, 0, |_, _| 0))
    }
}
