//! What is left of a problem in a scope, once the forced moves are made.

use std::sync::Arc;

use crate::engine::{Matrix, Scope};
use crate::problem::{FlatLists, Model};

/// What an item asks of the options that hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    /// From `low` to `high` options. There is no `high` if the item could never exceed it.
    Counter { low: u32, high: Option<u32> },
    /// One option, or any that agree on a colour. The number is that of the colours in use.
    Colors(u32),
}

impl Rule {
    pub(crate) const AT_MOST_ONE: Self = Self::Counter { low: 0, high: Some(1) };

    /// The fewest options that the item must have.
    pub(crate) fn low(self) -> u32 {
        match self {
            Self::Counter { low, .. } => low,
            Self::Colors(_) => 0,
        }
    }

    /// Whether the item can keep an option out.
    pub(super) fn is_limit(self) -> bool {
        !matches!(self, Self::Counter { high: None, .. })
    }
}

/// One item of one option.
#[derive(Clone, Copy)]
pub(crate) struct Use {
    pub item: u32,
    /// Numbered from 0 for each item.
    pub color: Option<u32>,
}

/// Items and options have numbers of their own, and items that rule nothing out are gone. So an
/// option may be left with no primary item, or none at all, and can still be chosen.
pub(crate) struct Residual {
    pub model: Arc<Model>,
    pub rules: Vec<Rule>,
    pub is_primary: Vec<bool>,
    /// The items of each option.
    pub uses: FlatLists<Use>,
    /// Each option's number in the model, ascending.
    pub model_options: Vec<u32>,
    /// The model's options that are required or forced.
    pub taken: Vec<u32>,
}

impl Residual {
    /// Returns `None` if the forced moves fail.
    pub(crate) fn new(model: &Arc<Model>, scope: &Scope) -> Option<Self> {
        let mut matrix = Matrix::new(model, None);
        if !matrix.settle_at(scope) {
            return None;
        }
        let mut rules = Vec::new();
        let mut is_primary = Vec::new();
        let mut item_numbers = vec![None; model.item_count()];
        let mut color_numbers = vec![None; model.color_id_count() + 1];
        for item in model.items() {
            let primary = model.demand(item).primary;
            let rule = if primary {
                primary_rule(&matrix, item)
            } else {
                secondary_rule(&matrix, item, &mut color_numbers)
            };
            if let Some(rule) = rule {
                item_numbers[item as usize] = Some(rules.len() as u32);
                rules.push(rule);
                is_primary.push(primary);
            }
        }

        let model_options: Vec<u32> = matrix.live_options().collect();
        let mut uses = FlatLists::with_capacity(model_options.len(), model.entry_count());
        for &option in &model_options {
            for entry in model.entries(option) {
                if let Some(item) = item_numbers[entry.item as usize] {
                    uses.push_value(Use { item, color: color_numbers[entry.color_id as usize] });
                }
            }
            uses.close_list();
        }
        let taken = matrix.chosen().to_vec();
        Some(Self { model: Arc::clone(model), rules, is_primary, uses, model_options, taken })
    }

    /// Its options and entries together.
    pub(crate) fn size(&self) -> usize {
        self.uses.len() + self.uses.total()
    }

    pub(super) fn options(&self) -> std::ops::Range<u32> {
        0..self.uses.len() as u32
    }

    pub(super) fn rule(&self, item: u32) -> Rule {
        self.rules[item as usize]
    }

    pub(super) fn cost(&self, option: u32) -> i64 {
        self.model.cost(self.model_options[option as usize])
    }
}

/// Returns `None` if the item rules nothing out.
fn primary_rule(matrix: &Matrix, item: u32) -> Option<Rule> {
    let low = matrix.need(item);
    let room = matrix.room(item);
    if room < matrix.size(item) {
        Some(Rule::Counter { low, high: Some(room) })
    } else if low > 0 {
        Some(Rule::Counter { low, high: None })
    } else {
        None
    }
}

/// Returns `None` if the item rules nothing out. It fills in `color_numbers` for the item's colour
/// ids.
fn secondary_rule(matrix: &Matrix, item: u32, color_numbers: &mut [Option<u32>]) -> Option<Rule> {
    let mut colors = 0;
    let mut uncolored = 0;
    for (_, color_id) in matrix.entries_of(item) {
        if color_id == 0 {
            uncolored += 1;
        } else if color_numbers[color_id as usize].is_none() {
            color_numbers[color_id as usize] = Some(colors);
            colors += 1;
        }
    }
    if colors + uncolored <= 1 {
        None
    } else if colors == 0 {
        Some(Rule::AT_MOST_ONE)
    } else {
        Some(Rule::Colors(colors))
    }
}
