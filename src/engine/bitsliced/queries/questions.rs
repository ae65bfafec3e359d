//! What is asked of the lanes, and what they reply.

use crate::engine::sets::members;

/// What is asked of each query.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Want {
    /// It depends on nothing but the query.
    Solution,
    /// Up to a limit, which is not zero.
    Count(u64),
}

impl Want {
    pub(crate) fn limit(self) -> u64 {
        match self {
            Self::Solution => 1,
            Self::Count(limit) => limit,
        }
    }
}

/// The queries of one call, and where their replies go. Sets of options are words of bits.
pub(crate) trait Questions {
    /// Writes the options that a query allows into an empty set. It may be asked again.
    fn allow(&mut self, query: usize, options: &mut [u64]);

    /// Takes the replies, in any order. A query that runs long gets none.
    fn reply(&mut self, query: usize, reply: Reply);

    /// Whether to leave the other queries without a reply.
    fn is_stopped(&mut self) -> bool;
}

pub(crate) struct Reply<'a> {
    /// Up to the limit.
    pub count: u64,
    /// The options of the solution, if one was wanted.
    pub solution: &'a [u64],
    pub nodes: u64,
    pub work: u64,
}

impl Reply<'_> {
    pub(crate) fn options(&self) -> impl Iterator<Item = usize> {
        members(self.solution)
    }
}
