//! How a node gets its bound: by [`scaling`], or by the simplex method on the [`linear`] program.

mod bounder;
mod linear;
mod scaling;

use std::sync::Arc;

pub(super) use bounder::{Bounder, Certified};

use super::branching::Pseudocosts;
use crate::problem::Model;
use crate::relax::Root;

/// A bounder of the kind that priced the root.
pub(super) fn for_root<'a>(
    model: &Model,
    root: &'a Root,
    pseudocosts: Arc<Pseudocosts>,
) -> Box<dyn Bounder + 'a> {
    match &root.simplex {
        Some(simplex) => Box::new(linear::Linear::new(root, simplex, pseudocosts)),
        None => Box::new(scaling::Scaling::new(model, root, pseudocosts)),
    }
}
