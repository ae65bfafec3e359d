//! The order in which an engine meets items and options, which is what breaks its ties.

use crate::problem::Model;

pub(super) struct Order {
    pub items: Vec<u32>,
    /// Only the usable options.
    pub options: Vec<u32>,
}

impl Order {
    /// The problem's own order, or a repeatable shuffle of it.
    pub(super) fn new(model: &Model, seed: Option<u64>) -> Self {
        let mut items: Vec<u32> = model.items().collect();
        let mut options: Vec<u32> = model.options().collect();
        options.retain(|&option| model.is_usable(option));
        if let Some(seed) = seed {
            let mut random = fastrand::Rng::with_seed(seed);
            random.shuffle(&mut items);
            random.shuffle(&mut options);
        }
        Self { items, options }
    }
}
