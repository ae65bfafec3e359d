//! Goes backwards through the transitions of a sweep, and keeps those that lead to the goal.

use super::{Diagram, GOAL, Meter};
use crate::count::memory::{Full, MemoryBudget};
use crate::count::sweep::{Edge, Transitions};

/// The number of a node from which the goal cannot be reached.
const DEAD: u32 = u32::MAX;
const WORK_PER_NODE: usize = 5;
const WORK_PER_EDGE: usize = 6;

pub(super) struct Pruner {
    transitions: Transitions,
    /// The number in the diagram of each node of the transitions.
    numbers: Vec<u32>,
    bytes: usize,
}

impl Pruner {
    /// Gives the empty `diagram` its goal.
    pub(super) fn new(
        mut transitions: Transitions,
        diagram: &mut Diagram,
        memory: &mut MemoryBudget,
    ) -> Result<Self, Full> {
        let node_count = transitions.last_node as usize + 1;
        let bytes = transitions.bytes() + node_count * size_of::<u32>();
        memory.take(bytes)?;
        let mut numbers = Vec::new();
        memory.allocate(&mut numbers, node_count)?;
        numbers.resize(node_count, DEAD);
        numbers[transitions.goal as usize] = GOAL;
        diagram.taken = std::mem::take(&mut transitions.taken);
        diagram.edges.push([]);
        Ok(Self { transitions, numbers, bytes })
    }

    /// The memory that it holds until it is dropped.
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Moves live nodes into the `diagram`, and says whether all are done.
    pub(super) fn prune(&mut self, diagram: &mut Diagram, meter: &mut Meter) -> Result<bool, Full> {
        let Transitions { sources, edges, .. } = &mut self.transitions;
        let mut live = Vec::new();
        while meter.has_fuel() {
            let Some(source) = sources.pop() else {
                let root = self.numbers[Transitions::ROOT as usize];
                debug_assert_eq!(root, diagram.root(), "every live node is reached from the root");
                return Ok(true);
            };
            let own_edges = edges.drain(source.first_edge as usize..);
            meter.work += (WORK_PER_NODE + WORK_PER_EDGE * own_edges.len()) as u64;
            let renumbered =
                own_edges.map(|edge| Edge { to: self.numbers[edge.to as usize], ..edge });
            live.clear();
            live.extend(renumbered.filter(|edge| edge.to != DEAD));
            if !live.is_empty() {
                meter.memory.push_list(&mut diagram.edges, &live)?;
                self.numbers[source.node as usize] = diagram.root();
            }
        }
        Ok(false)
    }
}
