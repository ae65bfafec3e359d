//! Watches one walk of one tree, for a trace or a proof.
//!
//! The wrapper is a [`Tree`] itself, so neither the walk nor the engines know of it, and a search
//! that nobody watches pays nothing.

use crate::engine::{Node, Scope, Tree};

/// Is told of each move of a walk.
///
/// `path` is always the options that the open branches took, outermost first. Unlike
/// [`Tree::chosen`], it has no required or forced ones.
pub(crate) trait Observer<T> {
    /// The tree has opened the node at the end of `path`, and found it to be `node`.
    fn opened(&mut self, _tree: &mut T, _path: &[u32], _node: Node) {}

    /// The tree has gone into a branch. If that takes an option, it is `taken`, and ends `path`.
    fn entered(&mut self, _tree: &mut T, _path: &[u32], _taken: Option<u32>) {}

    /// The walk is done with the branch that was entered with this `path` and `taken`, and with
    /// every branch below it. The tree has not yet moved on.
    fn leaving(&mut self, _tree: &mut T, _path: &[u32], _taken: Option<u32>) {}

    /// The tree has closed the branching node at the end of `path`.
    fn closed(&mut self, _tree: &mut T, _path: &[u32]) {}
}

/// A tree that tells an [`Observer`] what is done to it.
pub(crate) struct Observed<T, O> {
    pub tree: T,
    pub observer: O,
    /// The present branch of each open node, outermost first.
    branches: Vec<OpenBranch>,
    path: Vec<u32>,
}

#[derive(Clone, Copy)]
enum OpenBranch {
    NotBegun,
    Takes(u32),
    TakesNone,
}

impl<T: Tree, O: Observer<T>> Observed<T, O> {
    pub(crate) fn new(tree: T, observer: O) -> Self {
        Self { tree, observer, branches: Vec::new(), path: Vec::new() }
    }

    /// Ends the present branch of the innermost open node, and takes the node off the stack.
    fn leave_branch(&mut self) {
        match self.branches.pop().expect("a node is open") {
            OpenBranch::NotBegun => {}
            OpenBranch::Takes(option) => {
                self.observer.leaving(&mut self.tree, &self.path, Some(option));
                self.path.pop();
            }
            OpenBranch::TakesNone => self.observer.leaving(&mut self.tree, &self.path, None),
        }
    }
}

impl<T: Tree, O: Observer<T>> Tree for Observed<T, O> {
    fn start(&mut self, scope: &Scope) {
        self.branches.clear();
        self.path.clear();
        self.tree.start(scope);
    }

    fn open(&mut self) -> Node {
        let node = self.tree.open();
        self.observer.opened(&mut self.tree, &self.path, node);
        if matches!(node, Node::Branch(_)) {
            self.branches.push(OpenBranch::NotBegun);
        }
        node
    }

    fn next(&mut self) -> Option<u32> {
        self.leave_branch();
        let taken = self.tree.next();
        self.branches.push(taken.map_or(OpenBranch::TakesNone, OpenBranch::Takes));
        self.path.extend(taken);
        self.observer.entered(&mut self.tree, &self.path, taken);
        taken
    }

    fn close(&mut self) {
        self.leave_branch();
        self.tree.close();
        self.observer.closed(&mut self.tree, &self.path);
    }

    fn chosen(&self) -> &[u32] {
        self.tree.chosen()
    }

    fn work(&self) -> u64 {
        self.tree.work()
    }

    fn bitsliced_nodes(&self) -> u64 {
        self.tree.bitsliced_nodes()
    }
}
