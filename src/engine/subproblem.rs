//! What is left of a problem at some node, in the form in which one engine hands it to another.

use super::Matrix;
use super::order::Order;
use crate::problem::Model;

/// If no more than one option in this many is live, the items' rings find them sooner than a scan.
const FEW_LIVE_ONE_IN: usize = 32;

/// How many more options an item must have, and may have.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quota {
    pub item: u32,
    pub need: u32,
    pub room: u32,
}

pub(super) struct Subproblem {
    /// The live options. They agree with every colour chosen so far.
    pub options: Vec<u32>,
    /// The items that need an option or have room for several. Any other has room for one.
    pub quotas: Vec<Quota>,
}

impl Quota {
    /// Whether a [`Subproblem`] has to list it.
    pub(super) fn is_notable(&self) -> bool {
        self.need > 0 || self.room > 1
    }
}

impl Subproblem {
    pub(super) fn whole(model: &Model, seed: Option<u64>) -> Self {
        let Order { items, options } = Order::new(model, seed);
        let quota =
            |item| Quota { item, need: model.demand(item).low, room: model.demand(item).high };
        let mut quotas: Vec<Quota> = items.into_iter().map(quota).collect();
        quotas.retain(Quota::is_notable);
        Self { options, quotas }
    }

    /// What is left in a matrix that has no forced move.
    pub(super) fn of(matrix: &Matrix) -> Self {
        let model = matrix.model();
        let mut items: Vec<u32> = matrix.open_items().collect();
        let mut options = Vec::with_capacity(matrix.live_count());
        if model.has_multiplicities() {
            let satisfied = model.items().filter(|&item| matrix.need(item) == 0);
            items.extend(satisfied.filter(|&item| matrix.room(item) > 1 && matrix.size(item) > 0));
        }
        if model.has_multiplicities()
            || model.option_count() < FEW_LIVE_ONE_IN * matrix.live_count()
        {
            options.extend(matrix.live_options());
        } else {
            options.extend(items.iter().flat_map(|&item| matrix.options_of(item)));
            options.sort_unstable();
            options.dedup();
        }
        let quota = |item| Quota { item, need: matrix.need(item), room: matrix.room(item) };
        Self { options, quotas: items.into_iter().map(quota).collect() }
    }
}
