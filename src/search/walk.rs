//! The search loop. It keeps its own stack and runs on fuel, so it can pause at any node.

use std::ops::ControlFlow;

use super::frontier::{Frontier, Step};
use crate::engine::{Node, Scope, Tree};

/// What a search is for. The loop tells it of each solution and each branching node.
pub(crate) trait Visitor<T> {
    /// The tree stands at a solution. `Break` pauses the walk after it.
    fn solved(&mut self, tree: &mut T) -> ControlFlow<()>;

    /// The tree has opened a branching node, below branches that tried these options.
    /// Returning `false` skips all that is under it.
    fn enter(&mut self, _tree: &mut T, _tried: &[u32]) -> bool {
        true
    }

    /// Hands what was found to the shared answer. Threads do so one at a time, each together with
    /// its frontier, so that a checkpoint is always consistent. `Break` ends the whole search.
    fn report(&mut self, _nodes: u64) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Comes with each report, and offers the fraction of the tree that all threads have left.
    fn survey(&mut self, _fraction_left: impl FnOnce() -> f64) {}

    /// Comes after each report, while the other threads go on: the place for what may take long.
    /// `Break` ends the whole search.
    fn between_slices(&mut self, _tree: &mut T) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Whether other threads would make the search faster.
    fn shares_work(&self) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pause {
    Finished,
    OutOfFuel,
    /// The visitor asked for it.
    Asked,
}

/// An open node.
struct OpenNode {
    branches: u32,
    /// Branches not yet begun, and not given away.
    left: u32,
    /// Where the options that its branches took begin in [`Walk::tried`].
    first_tried: u32,
    /// Whether the present branch takes the last of those.
    takes: bool,
}

pub(crate) struct Walk<T> {
    pub tree: T,
    /// A frontier without forks.
    root: Frontier,
    open_nodes: Vec<OpenNode>,
    tried: Vec<u32>,
    /// Between runs the tree stands at a node that is not yet opened, unless this is set.
    finished: bool,
    nodes: u64,
}

impl<T: Tree> Walk<T> {
    pub(crate) fn new(tree: T) -> Self {
        Self {
            tree,
            root: Frontier::whole(&Scope::default()),
            open_nodes: Vec::new(),
            tried: Vec::new(),
            finished: true,
            nodes: 0,
        }
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.nodes + self.tree.bitsliced_nodes()
    }

    /// Goes to the scope at the tip of a frontier, and returns the rest of it.
    pub(crate) fn start(&mut self, mut frontier: Frontier) -> Option<Frontier> {
        let rest = frontier.keep_tip();
        self.tree.start(&frontier.scope());
        self.root = frontier;
        self.open_nodes.clear();
        self.tried.clear();
        self.finished = false;
        rest
    }

    /// Walks on for about `fuel` units of work, and for one node at least.
    pub(crate) fn run(&mut self, visitor: &mut impl Visitor<T>, fuel: u64) -> Pause {
        let work_before = self.tree.work();
        while !self.finished {
            self.nodes += 1;
            let mut flow = ControlFlow::Continue(());
            match self.tree.open() {
                Node::Dead => {}
                Node::Solved => flow = visitor.solved(&mut self.tree),
                Node::Branch(branches) => self.enter(branches, visitor),
            }
            self.advance();
            if flow.is_break() {
                return Pause::Asked;
            }
            if self.tree.work() - work_before >= fuel && !self.finished {
                return Pause::OutOfFuel;
            }
        }
        Pause::Finished
    }

    #[inline]
    fn enter(&mut self, branches: u32, visitor: &mut impl Visitor<T>) {
        if !visitor.enter(&mut self.tree, &self.tried) {
            self.tree.close();
            return;
        }
        self.open_nodes.push(OpenNode {
            branches,
            left: branches,
            first_tried: self.tried.len() as u32,
            takes: false,
        });
    }

    /// Goes to the next branch, closing the nodes that have none.
    #[inline]
    fn advance(&mut self) {
        while let Some(node) = self.open_nodes.last_mut() {
            if node.left > 0 {
                node.left -= 1;
                let taken = self.tree.next();
                node.takes = taken.is_some();
                self.tried.extend(taken);
                return;
            }
            self.tried.truncate(node.first_tried as usize);
            self.tree.close();
            self.open_nodes.pop();
        }
        self.finished = true;
    }

    /// All that is left to walk.
    pub(crate) fn frontier(&self) -> Option<Frontier> {
        if self.finished {
            return None;
        }
        Some(self.path_through(self.open_nodes.len()))
    }

    /// Gives up the branches not yet begun of the outermost node that has any.
    pub(crate) fn give_away(&mut self) -> Option<Frontier> {
        let depth = self.open_nodes.iter().position(|node| node.left > 0)?;
        let given = self.path_through(depth + 1).keep_tip();
        self.open_nodes[depth].left = 0;
        debug_assert!(
            given.iter().all(|given| given.is_disjoint_from(&self.path_through(depth + 1)))
        );
        given
    }

    /// The frontier that leads through the `depth` outermost open nodes.
    fn path_through(&self, depth: usize) -> Frontier {
        let mut path = self.root.clone();
        for (at, node) in self.open_nodes[..depth].iter().enumerate() {
            let below = self.open_nodes.get(at + 1);
            let end = below.map_or(self.tried.len(), |below| below.first_tried as usize);
            let tried = &self.tried[node.first_tried as usize..end];
            let (hidden, taken) = tried.split_at(tried.len() - usize::from(node.takes));
            path.tip_fraction /= f64::from(node.branches);
            path.steps.extend(hidden.iter().copied().map(Step::Hide));
            if let [option] = *taken {
                let fraction_left = path.tip_fraction * f64::from(node.left);
                let is_last = node.left == 0;
                path.steps.push(if is_last {
                    Step::Take(option)
                } else {
                    Step::Fork(option, fraction_left)
                });
            }
        }
        path
    }

    /// The work of describing the frontier, which a slice should well exceed.
    pub(crate) fn frontier_work(&self) -> u64 {
        const WORK_PER_STEP: u64 = 4;
        WORK_PER_STEP * (self.root.steps.len() + self.tried.len()) as u64
    }
}
