//! What is left of a problem in a scope, as a sweep sees it.

use crate::parts::{Residual, Rule, Use};
use crate::problem::FlatLists;

/// A [`Residual`] in which every option has an anchor.
pub(super) struct Instance {
    pub rules: Vec<Rule>,
    /// An *anchor* is a primary item with room for one option. Where the problem gives an option
    /// none, it has an optional one to itself.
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
    pub(super) fn new(residual: Residual) -> Self {
        let Residual { mut rules, is_primary, model_options, taken, .. } = residual;
        let has_room_for_one = |rule: &Rule| matches!(rule, Rule::Counter { high: Some(1), .. });
        let kinds = rules.iter().zip(is_primary);
        let mut is_anchor: Vec<bool> =
            kinds.map(|(rule, is_primary)| is_primary && has_room_for_one(rule)).collect();
        let mut uses = FlatLists::with_capacity(model_options.len(), residual.uses.total());
        for option in 0..model_options.len() {
            let entries = residual.uses.get(option);
            let has_anchor = entries.iter().any(|entry| is_anchor[entry.item as usize]);
            let own_anchor = (!has_anchor).then_some(Use { item: rules.len() as u32, color: None });
            uses.push(entries.iter().copied().chain(own_anchor));
            if !has_anchor {
                rules.push(Rule::AT_MOST_ONE);
                is_anchor.push(true);
            }
        }
        let options_of = uses.transpose_of(0..uses.len() as u32, rules.len(), |entry| entry.item);
        Self { rules, is_anchor, uses, options_of, model_options, taken }
    }

    pub(super) fn rule(&self, item: u32) -> Rule {
        self.rules[item as usize]
    }

    /// The information in an item's state, in bits.
    pub(super) fn information(&self, item: u32) -> f32 {
        let highest_value = match self.rule(item) {
            Rule::Counter { low, high } => high.unwrap_or(low),
            Rule::Colors(colors) => colors,
        };
        (highest_value as f32 + 1.0).log2()
    }
}
