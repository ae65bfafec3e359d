//! The engines, and the seam at which the search loop drives them: one node of the tree.
//!
//! Nothing here knows what a search is for. An engine holds a position, makes the moves that are
//! forced there, and offers the branches of one item.

mod auto;
mod bits;
mod bitsliced;
mod failures;
mod forecast;
pub(crate) mod kernel;
mod learn;
mod links;
mod order;
mod sets;
mod subproblem;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use auto::Auto;
pub(crate) use bits::subsolve::{Subsolved, Subsolver};
pub(crate) use bitsliced::{Compiled, Questions, Reply, Want};
pub(crate) use forecast::Forecast;
pub(crate) use learn::{Derived, Learned, Learner};
pub(crate) use links::{Mark, Matrix};
pub(crate) use sets::bits_of;

/// The method that a search uses. All of them find the same solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Picks among the others, and changes over during the search.
    #[default]
    Auto,
    /// Dancing Links. It can do every job, in memory linear in the problem.
    Links,
    /// Bit sets and vector instructions. It refuses very large problems.
    Bits,
    /// Clause learning, for the first few solutions of a hard problem. It refuses optimising,
    /// estimates, samples, frequencies, checkpoints and jobs.
    Learn,
}

impl std::fmt::Display for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Links => "links",
            Self::Bits => "bits",
            Self::Learn => "learn",
        })
    }
}

/// The solutions that hold every required option and no forbidden one.
///
/// No option is required twice. A scope that contradicts itself has no solution.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Scope {
    pub required: Vec<u32>,
    pub forbidden: Vec<u32>,
}

/// What a node of the search tree turns out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    Dead,
    Solved,
    /// It has this many branches, and is now the innermost open node.
    Branch(u32),
}

/// A search tree that is unfolded one node at a time.
///
/// Each branch of a node takes one option and forbids those of the earlier branches. The last may
/// take none. So the branches part the node's solutions, even under multiplicities.
pub(crate) trait Tree {
    /// Goes to the root of a scope, from anywhere.
    fn start(&mut self, scope: &Scope);

    /// Makes the forced moves of the position just reached, and says what is left.
    fn open(&mut self) -> Node;

    /// Goes to the next branch of the innermost open node, and returns the option that it takes.
    /// The branch before it need not have been opened.
    fn next(&mut self) -> Option<u32>;

    /// Leaves the innermost open node, whether or not it has branches left.
    fn close(&mut self);

    /// The options taken on the way to this position, required and forced ones included.
    fn chosen(&self) -> &[u32];

    /// The work done so far, in repeatable units of very roughly a nanosecond.
    fn work(&self) -> u64;

    /// The nodes of bitsliced counts, which do not pass through [`open`](Self::open).
    fn bitsliced_nodes(&self) -> u64 {
        0
    }
}
