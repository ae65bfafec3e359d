//! What is left of a problem in a scope once the forced moves are made, as a sweep sees it.

use std::sync::Arc;

use super::lists::Lists;
use crate::engine::{Matrix, Scope};
use crate::problem::Model;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    /// From `low` to `high` options. There is no `high` if the item could never exceed it.
    Counter { low: u32, high: Option<u32> },
    /// One option, or any that agree on one of so many colours.
    Colors(u32),
}

impl Rule {
    pub(super) fn low(self) -> u32 {
        match self {
            Self::Counter { low, .. } => low,
            Self::Colors(_) => 0,
        }
    }

    /// The information in the item's state, in bits.
    pub(super) fn weight(self) -> f32 {
        match self {
            Self::Counter { low, high } => (high.unwrap_or(low) as f32 + 1.0).log2(),
            Self::Colors(colors) => (colors as f32 + 1.0).log2(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Use {
    pub item: u32,
    /// Numbered from 0 for each item.
    pub color: Option<u32>,
}

/// Items and options have numbers of their own, and items that rule nothing out are gone.
pub(super) struct Instance {
    pub rules: Vec<Rule>,
    /// A *pivot* is a primary item with room for one option. Each option has at least one: where the
    /// problem gives it none, it has an optional one to itself.
    pub is_pivot: Vec<bool>,
    pub uses: Lists<Use>,
    pub options_of: Lists<u32>,
    /// Each option's number in the problem.
    pub names: Vec<u32>,
    /// The problem's options that are required or forced.
    pub taken: Vec<u32>,
}

impl Instance {
    /// There is none if the forced moves fail.
    pub(super) fn new(model: &Arc<Model>, scope: &Scope) -> Option<Self> {
        let mut matrix = Matrix::new(model, None);
        if !matrix.start(scope) || matrix.propagate().is_err() {
            return None;
        }
        let (mut rules, mut is_pivot) = (Vec::new(), Vec::new());
        let mut numbers = vec![None; model.item_count()];
        let mut colors = vec![None; model.shade_count() + 1];
        for item in model.items() {
            let primary = model.demand(item).primary;
            let rule = match primary {
                true => counter(&matrix, item),
                false => secondary(&matrix, item, &mut colors),
            };
            if let Some(rule) = rule {
                numbers[item as usize] = Some(rules.len() as u32);
                rules.push(rule);
                is_pivot.push(primary && matches!(rule, Rule::Counter { high: Some(1), .. }));
            }
        }

        let names: Vec<u32> = model.options().filter(|&option| matrix.is_live(option)).collect();
        let mut uses = Lists::default();
        for &option in &names {
            let kept = model.entries(option).iter().filter_map(|entry| {
                Some(Use {
                    item: numbers[entry.item as usize]?,
                    color: colors[entry.shade as usize],
                })
            });
            let has_pivot = kept.clone().any(|entry| is_pivot[entry.item as usize]);
            let own = (!has_pivot).then_some(Use { item: rules.len() as u32, color: None });
            rules.extend(own.map(|_| Rule::Counter { low: 0, high: Some(1) }));
            is_pivot.resize(rules.len(), true);
            uses.push(kept.chain(own));
        }
        let options_of = uses.inverted(rules.len(), |entry| entry.item);
        Some(Self { rules, is_pivot, uses, options_of, names, taken: matrix.chosen().to_vec() })
    }

    pub(super) fn rule(&self, item: u32) -> Rule {
        self.rules[item as usize]
    }
}

fn counter(matrix: &Matrix, item: u32) -> Option<Rule> {
    let low = matrix.need(item);
    let high = Some(matrix.room(item)).filter(|&room| room < matrix.size(item));
    (low > 0 || high.is_some()).then_some(Rule::Counter { low, high })
}

/// Numbers the item's colours on the way.
fn secondary(matrix: &Matrix, item: u32, colors: &mut [Option<u32>]) -> Option<Rule> {
    let (mut count, mut uncolored) = (0, 0);
    for (_, shade) in matrix.entries_of(item) {
        if shade == 0 {
            uncolored += 1;
        } else if colors[shade as usize].is_none() {
            colors[shade as usize] = Some(count);
            count += 1;
        }
    }
    (count + uncolored > 1).then_some(match count {
        0 => Rule::Counter { low: 0, high: Some(1) },
        _ => Rule::Colors(count),
    })
}
