//! The reasons for what a relaxation ruled out, kept for a proof that another program checks.

use std::sync::{Arc, Mutex};

use crate::engine::Matrix;
use crate::threads::lock;

/// A constraint that every solution obeys.
#[derive(Clone, Debug)]
pub(crate) enum Row {
    /// The bounds of an item.
    Item(u32),
    /// These options clash with each other, so a solution holds one at most.
    Clique(Arc<[u32]>),
    /// Each two of these options stand in for each other, so a solution lacks one at most.
    AllButOne(Arc<[u32]>),
    OddSet(Box<OddSet>),
    /// The option is taken no more often than its colour is given.
    Color {
        option: u32,
        color_id: u32,
    },
}

/// Half the room that some items have left at a node, rounded down.
#[derive(Clone, Debug)]
pub(crate) struct OddSet {
    /// Those of the items that have more live options than room.
    pub crowded: Vec<u32>,
    /// The live options of each of the other items. Such an item's room is the number of these.
    pub spare: Vec<u32>,
    /// The options that are taken at the node.
    pub chosen: Vec<u32>,
}

impl OddSet {
    /// The row of these items, unless it holds whichever live options are taken.
    pub(crate) fn of(matrix: &Matrix, items: &[u32]) -> Option<Self> {
        let (crowded, roomy): (Vec<u32>, Vec<u32>) =
            items.iter().partition(|&&item| matrix.size(item) > matrix.room(item));
        if crowded.is_empty() {
            return None;
        }
        let spare = roomy.into_iter().flat_map(|item| matrix.options_of(item)).collect();
        Some(Self { crowded, spare, chosen: matrix.chosen().to_vec() })
    }
}

/// Rows with their prices. A positive price is on the row's upper bound, and a negative one on its
/// lower bound. Only an item has both bounds.
pub(crate) type PricedRows = Vec<(Row, i64)>;

pub(crate) enum Argument {
    /// At these prices the target is out of reach, or is so with or without some options.
    Bound(PricedRows),
    /// At these prices the rows ask for more than the live options can give.
    Shortage(PricedRows),
    /// This option clashes with all the options of an item that needs one.
    Blocker(u32),
}

/// The arguments that have been used, in their order. By default none is kept, or even worked out.
#[derive(Default)]
pub(crate) struct Journal(Option<Mutex<Vec<Argument>>>);

impl Journal {
    pub(crate) fn kept() -> Self {
        Self(Some(Mutex::default()))
    }

    /// Keeps the argument, if there is one. The matrix must not yet show what follows from it.
    #[inline]
    pub(crate) fn note(&self, argument: impl FnOnce() -> Option<Argument>) {
        if let Some(arguments) = &self.0 {
            lock(arguments).extend(argument());
        }
    }

    /// The arguments since this was last asked.
    pub(crate) fn take(&self) -> Vec<Argument> {
        self.0.as_ref().map_or_else(Vec::new, |arguments| std::mem::take(&mut lock(arguments)))
    }
}

/// An item at a price, unless its bound on that side holds whichever live options are taken.
///
/// A relaxation counts no more room than there are options, and no need below zero. The item's own
/// bounds are weaker there, whereas leaving it out loses nothing.
pub(super) fn binding_item(matrix: &Matrix, item: u32, price: i64) -> Option<(Row, i64)> {
    let limits = price > 0 && matrix.size(item) > matrix.room(item);
    let demands = price < 0 && matrix.need(item) > 0;
    (limits || demands).then_some((Row::Item(item), price))
}
