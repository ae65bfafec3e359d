//! The linear relaxation, solved by the dual simplex method.
//!
//! Like scaling it only proposes prices, and [`Simplex::certify`] does the proving. Its steps are
//! dearer than Sinkhorn iterations, but it reaches the best prices whatever the sizes of the costs.
//!
//! | To see | Read |
//! |---|---|
//! | the linear program, and its bound in integers | [`program`] |
//! | a basis, and how it follows the matrix | [`basis`], and its [`invariants`] |
//! | a pivot | [`dual`] |
//! | the inverse of the basis | [`factor`], which makes [`etas`] |
//! | how the root is solved on a few of its columns | [`sifting`] |
//! | the rows that are added there | [`cuts`] |

mod basis;
mod cuts;
mod dual;
mod etas;
mod factor;
mod invariants;
mod program;
mod sifting;

pub(crate) use basis::Simplex;
pub(crate) use dual::Ending;
pub(crate) use sifting::{RootProgram, Sifting};
