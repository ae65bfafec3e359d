//! The choices that branch and bound leaves to the [`plan`](crate::plan).

use std::sync::{Arc, OnceLock};

use super::{Context, DensePolicy, DenseRoot, Incumbents, SubsolvePolicy};
use crate::relax::{Root, RootProgram};
use crate::search::{Portfolio, Settings, ShortTry, Task};

pub(crate) trait Strategy: Sync {
    /// How the dense bound is used on a sudoku of this side, if it is.
    fn dense(&self, task: &Task, side: usize) -> Option<DensePolicy>;

    /// The methods that take turns with the rounds on one thread, under the dense bound.
    fn dense_helpers<'a>(
        &self,
        context: &'a Context<'a>,
        root: &'a Arc<DenseRoot>,
        thread: u64,
    ) -> Portfolio<'a, ()>;

    /// Makes a short try before any bound, which may find solutions or finish the search.
    fn first_try(&self, task: &Task) -> ShortTry;

    /// Whether the root's prices come from its linear program, and not from scaling.
    fn starts_with_simplex(&self, task: &Task) -> bool;

    /// Whether the program's bound is to take over from scaling, which has brought the best score
    /// that is still possible down to `ceiling` with this much `work`.
    fn hands_over(&self, root: &Root, program: &RootProgram, ceiling: i64, work: u64) -> bool;

    /// How a tree finishes small subtrees under fixed prices, if it does.
    fn subsolves(&self, settings: &Settings) -> Option<SubsolvePolicy>;

    /// The methods that need no prices, and so last for the whole search. One that is exhausted has
    /// proved that the incumbents miss nothing.
    fn rootless_helpers(&self, task: &Task, incumbents: &Arc<Incumbents>)
    -> Portfolio<'static, ()>;

    /// The methods that take turns with the rounds on one thread, under one root's prices. One of
    /// them may put the root's linear program into `solved`.
    fn helpers<'a>(
        &self,
        context: &'a Context<'a>,
        root: &'a Root,
        solved: &'a OnceLock<RootProgram>,
        thread: u64,
    ) -> Portfolio<'a, ()>;
}
