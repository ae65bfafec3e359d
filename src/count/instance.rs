//! What is left of a problem in a scope once the forced moves are made, as a sweep sees it.

use std::sync::Arc;

use crate::engine::{Matrix, Scope};
use crate::problem::{FlatLists, Model};

/// What an item asks of the options that hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    /// From `low` to `high` options. There is no `high` if the item could never exceed it.
    Counter { low: u32, high: Option<u32> },
    /// One option, or any that agree on a colour. The number is that of the colours in use.
    Colors(u32),
}

impl Rule {
    const AT_MOST_ONE: Self = Self::Counter { low: 0, high: Some(1) };

    /// The fewest options that the item must have.
    pub(super) fn low(self) -> u32 {
        match self {
            Self::Counter { low, .. } => low,
            Self::Colors(_) => 0,
        }
    }

    /// The information in the item's state, in bits.
    pub(super) fn information(self) -> f32 {
        let highest_value = match self {
            Self::Counter { low, high } => high.unwrap_or(low),
            Self::Colors(colors) => colors,
        };
        (highest_value as f32 + 1.0).log2()
    }
}

/// One item of one option.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub item: u32,
    /// Numbered from 0 for each item.
    pub color: Option<u32>,
}

/// Items and options have numbers of their own, and items that rule nothing out are gone.
pub(super) struct Instance {
    pub rules: Vec<Rule>,
    /// An *anchor* is a primary item with room for one option. Each option has at least one: where
    /// the problem gives it none, it has an optional one to itself.
    pub is_anchor: Vec<bool>,
    /// The items of each option, and the options of each item.
    pub uses: FlatLists<Use>,
    pub options_of: FlatLists<u32>,
    /// Each option's number in the problem.
    pub model_options: Vec<u32>,
    /// The problem's options that are required or forced.
    pub taken: Vec<u32>,
}

impl Instance {
    /// Returns `None` if the forced moves fail.
    pub(super) fn new(model: &Arc<Model>, scope: &Scope) -> Option<Self> {
        let mut matrix = Matrix::new(model, None);
        if !matrix.start(scope) || matrix.propagate().is_err() {
            return None;
        }
        let mut rules = Vec::new();
        let mut is_anchor = Vec::new();
        let mut item_numbers = vec![None; model.item_count()];
        let mut color_numbers = vec![None; model.shade_count() + 1];
        for item in model.items() {
            let is_primary = model.demand(item).primary;
            let rule = if is_primary {
                primary_rule(&matrix, item)
            } else {
                secondary_rule(&matrix, item, &mut color_numbers)
            };
            if let Some(rule) = rule {
                item_numbers[item as usize] = Some(rules.len() as u32);
                rules.push(rule);
                is_anchor.push(is_primary && matches!(rule, Rule::Counter { high: Some(1), .. }));
            }
        }

        let model_options: Vec<u32> = model.options().filter(|&o| matrix.is_live(o)).collect();
        let mut uses = FlatLists::default();
        for &option in &model_options {
            let mut has_anchor = false;
            for entry in model.entries(option) {
                if let Some(item) = item_numbers[entry.item as usize] {
                    uses.push_value(Use { item, color: color_numbers[entry.shade as usize] });
                    has_anchor |= is_anchor[item as usize];
                }
            }
            if !has_anchor {
                uses.push_value(Use { item: rules.len() as u32, color: None });
                rules.push(Rule::AT_MOST_ONE);
                is_anchor.push(true);
            }
            uses.close_list();
        }
        let options_of = uses.transpose_of(0..uses.len() as u32, rules.len(), |entry| entry.item);
        let taken = matrix.chosen().to_vec();
        Some(Self { rules, is_anchor, uses, options_of, model_options, taken })
    }

    pub(super) fn rule(&self, item: u32) -> Rule {
        self.rules[item as usize]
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

/// Returns `None` if the item rules nothing out. It fills in `color_numbers` for the item's shades.
fn secondary_rule(matrix: &Matrix, item: u32, color_numbers: &mut [Option<u32>]) -> Option<Rule> {
    let mut colors = 0;
    let mut uncolored = 0;
    for (_, shade) in matrix.entries_of(item) {
        if shade == 0 {
            uncolored += 1;
        } else if color_numbers[shade as usize].is_none() {
            color_numbers[shade as usize] = Some(colors);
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
