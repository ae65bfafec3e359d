//! The bitsliced engine: it opens 512 nodes at once, one in each bit of a vector.
//!
//! One node at a time, a search waits: each step needs the last one's result, and its branches
//! cannot be predicted. Here a batch of nodes is transposed, so that one vector, a *plane*, holds
//! the same bit of every node. Plain logic on planes then makes the forced moves of them all
//! ([`propagate`]) and finds where each should branch ([`columns`]).
//!
//! ```text
//!   open nodes --> a node for each lane --> transpose --> propagate, judge --> solved or dead
//!       ^------------------- those that branch <-----------------'
//! ```
//!
//! Two drivers fill the lanes:
//!
//! | Driver | Its lanes hold | For |
//! |---|---|---|
//! | [`count`] | the topmost nodes of one stack | all solutions of one subtree |
//! | [`queries`] | a search each, with its own stack | a few solutions each of many queries |

mod columns;
mod count;
mod overlaps;
mod plane;
mod propagate;
mod queries;

pub(super) use count::{MAX_BITSLICED_BULK, count_bitsliced};
pub(crate) use queries::{Compiled, Questions, Reply, Want};
