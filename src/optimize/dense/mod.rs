//! A bound for problems that are 9x9 or 16x16 sudoku, in vectors of 16-bit integers.
//!
//! It is the Lagrangian bound of [`relax`](crate::relax), with no matrix. A cell is one vector with
//! a lane for each digit, so an option's four items follow from where it lies, and one pass over
//! the grid moves every price. Solved cells stay in the grid, which spares all bookkeeping.
//!
//! | To see | Read |
//! |---|---|
//! | which problems it takes | [`square`] |
//! | its part in a proof | [`stage`] |
//! | the search | [`tree`], from the [`root`], on a [`kernel`] |
//! | why the bound is true | [`bound`], on [`gains`] |
//! | why it is tight | [`descent`], and its [`tuning`] |
//! | the forced moves | [`board`] |
//! | how a grid lies in vectors | [`lanes`] |

mod board;
mod bound;
mod descent;
mod gains;
mod kernel;
mod lanes;
mod root;
mod square;
mod stage;
#[cfg(test)]
mod tests;
mod tree;
mod tuning;

pub(crate) use root::DenseRoot;
pub(crate) use square::seems_a_sudoku;
pub(crate) use stage::DensePolicy;
pub(super) use stage::{prove, tree_for};
pub(crate) use tree::DenseTree;
