//! Which options each step decides, and where each item lies in a state while it is open.
//!
//! ```text
//!   a counter up to 3     0 1 0       a bias that is added lights the top bit at a bound
//!   a plain item          1           a counter up to 1, with no bias
//!   colour 2 of 4         0 1 1 0     the colour's complement, then the colour
//! ```
//!
//! Two colours clash exactly when one meets the other's complement, and an option without a colour
//! sets all bits. So whether an option fits is always a test that some bits are clear.

use super::key::Key;
use crate::count::instance::{Instance, Rule};
use crate::count::lists::Lists;

/// The most words in a state.
pub(super) const MAX_WORDS: usize = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Field {
    /// The first and the last step that decides an option of the item.
    pub first: u32,
    pub last: u32,
    /// The lowest of its bits, which lie in one word.
    pub at: u32,
    pub bits: u32,
}

pub(super) struct Layout {
    /// The pivot of each step, and its place in the order. One with no option left has no step.
    pub pivots: Vec<(u32, usize)>,
    pub options: Lists<u32>,
    pub step_of: Vec<u32>,
    pub fields: Vec<Field>,
    /// The items whose first step each is.
    pub opens: Lists<u32>,
    pub words: usize,
}

/// What an option does to a state.
#[derive(Clone, Copy, Default)]
pub(super) struct Move<const W: usize> {
    /// The bits that must be clear, in a state with its [`Step::full_bias`].
    pub needs_clear: Key<W>,
    pub sets: Key<W>,
    pub adds: Key<W>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Step<const W: usize> {
    pub pivot: Key<W>,
    /// Lights the counters that are at their limits.
    pub full_bias: Key<W>,
    /// After the step, this must light all of `needs_lit`, or some counter can no longer catch up.
    pub low_bias: Key<W>,
    pub needs_lit: Key<W>,
    /// The fields that the step closes.
    pub closes: Key<W>,
}

impl Field {
    fn new(rule: Rule) -> Self {
        let bits_for = |values: u32| values.next_power_of_two().ilog2();
        let bits = match rule {
            Rule::Counter { low, high } => bits_for(high.unwrap_or(low)) + 1,
            Rule::Colors(colors) => 2 * bits_for(colors).max(1),
        };
        Self { first: u32::MAX, bits, ..Self::default() }
    }

    pub(super) fn top(self) -> u64 {
        1 << (self.bits - 1)
    }

    fn ones(self) -> u64 {
        (1 << self.bits) - 1
    }

    pub(super) fn holding<const W: usize>(self, value: u64) -> Key<W> {
        Key::shifted(value, self.at)
    }
}

impl Layout {
    /// There is none if the states would be too long.
    pub(super) fn new(instance: &Instance, order: &[u32]) -> Option<Self> {
        let mut fields: Vec<Field> = instance.rules.iter().copied().map(Field::new).collect();
        let mut step_of = vec![u32::MAX; instance.uses.len()];
        let (mut pivots, mut options, mut opens) = (Vec::new(), Lists::default(), Lists::default());
        let (mut decided, mut opened) = (Vec::new(), Vec::new());
        for (place, &pivot) in order.iter().enumerate() {
            let step = pivots.len() as u32;
            decided
                .extend(instance.options_of[pivot].iter().filter(|&&o| step_of[o as usize] > step));
            for &option in &decided {
                step_of[option as usize] = step;
                for entry in &instance.uses[option] {
                    let field = &mut fields[entry.item as usize];
                    opened.extend((field.first > step).then_some(entry.item));
                    (field.first, field.last) = (field.first.min(step), step);
                }
            }
            if !decided.is_empty() {
                pivots.push((pivot, place));
                options.push(decided.drain(..));
                opens.push(opened.drain(..));
            }
        }
        let mut layout = Self { pivots, options, step_of, fields, opens, words: 1 };
        layout.place_fields()?;
        Some(layout)
    }

    /// Gives each item the first free bits when it opens, and frees them when it closes.
    fn place_fields(&mut self) -> Option<()> {
        let mut last_steps = Lists::default();
        self.fields.iter().for_each(|field| last_steps.push([field.last]));
        let closes = last_steps.inverted(self.pivots.len(), |&step| step);
        let mut busy = [0u64; MAX_WORDS];
        for step in 0..self.pivots.len() as u32 {
            for &item in &self.opens[step] {
                let field = &mut self.fields[item as usize];
                let (word, places) = busy.iter().enumerate().find_map(|(word, &busy)| {
                    let places = (0..field.bits).fold(u64::MAX, |all, bit| all & !busy >> bit);
                    (places != 0).then_some((word, places))
                })?;
                field.at = 64 * word as u32 + places.trailing_zeros();
                busy[word] |= field.ones() << places.trailing_zeros();
                self.words = self.words.max(word + 1);
            }
            for &item in &closes[step] {
                let field = self.fields[item as usize];
                busy[field.at as usize / 64] &= !(field.ones() << (field.at % 64));
            }
        }
        Some(())
    }

    pub(super) fn steps<const W: usize>(&self, instance: &Instance) -> Vec<Step<W>> {
        let mut steps = vec![Step::default(); self.pivots.len()];
        for (step, &(pivot, _)) in steps.iter_mut().zip(&self.pivots) {
            step.pivot = self.fields[pivot as usize].holding(1);
        }
        let mut giving = Vec::new();
        for (item, &field) in self.fields.iter().enumerate() {
            steps[field.last as usize].closes |= field.holding(field.ones());
            let Rule::Counter { low, high } = instance.rules[item] else { continue };
            let bias = field.top() - u64::from(high.unwrap_or(low));
            if bias > 0 {
                for step in &mut steps[field.first as usize..=field.last as usize] {
                    step.full_bias |= field.holding(bias);
                }
            }
            // A step gives an item one option at most, so the last few steps each have a least count.
            giving.clear();
            giving
                .extend(instance.options_of[item as u32].iter().map(|&o| self.step_of[o as usize]));
            giving.sort_unstable();
            giving.dedup();
            for (&step, least) in giving.iter().rev().zip((1..=low).rev()) {
                let step = &mut steps[step as usize];
                step.low_bias |= field.holding(field.top() - u64::from(least));
                step.needs_lit |= field.holding(field.top());
            }
        }
        steps
    }

    /// What an option does to the items that are open before `step`, or are opened by it.
    pub(super) fn move_of<const W: usize>(
        &self,
        instance: &Instance,
        option: u32,
        step: u32,
    ) -> Move<W> {
        let mut result = Move::default();
        for entry in &instance.uses[option] {
            let field = self.fields[entry.item as usize];
            if field.first > step {
                continue;
            }
            match instance.rule(entry.item) {
                Rule::Counter { high, .. } => {
                    result.adds |= field.holding(1);
                    result.needs_clear |= field.holding(high.map_or(0, |_| field.top()));
                }
                Rule::Colors(_) => {
                    let code = entry.color.map(u64::from);
                    let code =
                        code.map(|color| (!color << (field.bits / 2) | color) & field.ones());
                    result.sets |= field.holding(code.unwrap_or(field.ones()));
                    result.needs_clear |= field.holding(field.ones() ^ code.unwrap_or(0));
                }
            }
        }
        result
    }
}
