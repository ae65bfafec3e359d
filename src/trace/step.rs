//! What a trace is asked for, and what it tells.

use crate::problem::{Item, OptionId, Solution};

/// Which item a [traced](crate::Search::trace) search branches on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Branch {
    /// The item with the fewest options, and the first of those. An item that needs several
    /// counts only the options that it can spare.
    #[default]
    Fewest,
    /// The first item that is still open.
    First,
}

/// One step of Algorithm X.
///
/// Each node of the search tree is one `Choose`, `Solution` or `Prune`. The other steps lead from
/// node to node.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// The search branches on an item. With fewer options than it needs, this is a dead end.
    #[non_exhaustive]
    Choose {
        /// The item.
        item: Item,
        /// Its live options, in the order in which they are tried.
        options: Vec<OptionId>,
        /// How many more options it must have: 1, except under multiplicities. If it needs none,
        /// the last branch takes none.
        need: u32,
    },
    /// An option joins the solution, and those that clash with it are hidden.
    #[non_exhaustive]
    Take {
        /// The option.
        option: OptionId,
        /// The live options that clashed with it, ascending.
        hidden: Vec<OptionId>,
    },
    /// The last option taken leaves the solution, and all that was hidden since comes back.
    #[non_exhaustive]
    Undo {
        /// The option.
        option: OptionId,
    },
    /// An option that has been tried is hidden from the item's later branches, so that no solution
    /// is found twice. Only multiplicities need this.
    #[non_exhaustive]
    Hide {
        /// The option.
        option: OptionId,
    },
    /// The options taken are a solution. In an optimisation, it beats all before it.
    #[non_exhaustive]
    Solution {
        /// The options taken, with the required ones.
        solution: Solution,
    },
    /// No solution from here beats the best so far, so the search turns back.
    #[non_exhaustive]
    Prune {
        /// A cost that no solution from here beats.
        bound: i64,
        /// The cost of the best solution so far.
        best: i64,
    },
}

impl Step {
    /// Whether the step is a node of the search tree.
    pub fn is_node(&self) -> bool {
        matches!(self, Self::Choose { .. } | Self::Solution { .. } | Self::Prune { .. })
    }
}
