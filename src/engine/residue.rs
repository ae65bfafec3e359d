//! What is left of a problem at some node, in the form in which one engine hands it to another.

use super::Order;
use crate::problem::Model;

/// How many more options an item must have, and may have.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quota {
    pub item: u32,
    pub need: u32,
    pub room: u32,
}

pub(super) struct Residue {
    /// The live options. They agree with every colour chosen so far.
    pub options: Vec<u32>,
    /// The items that need an option or have room for several. Any other has room for one.
    pub quotas: Vec<Quota>,
}

impl Quota {
    pub(super) fn is_notable(&self) -> bool {
        self.need > 0 || self.room > 1
    }
}

impl Residue {
    pub(super) fn whole(model: &Model, seed: Option<u64>) -> Self {
        let Order { items, options } = Order::new(model, seed);
        let quota = |item| Quota {
            item,
            need: model.demand(item).low,
            room: model.demand(item).high,
        };
        let mut quotas: Vec<Quota> = items.into_iter().map(quota).collect();
        quotas.retain(Quota::is_notable);
        Self { options, quotas }
    }
}
