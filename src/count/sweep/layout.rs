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
use crate::count::instance::Instance;
use crate::parts::Rule;
use crate::problem::FlatLists;

/// The most words in a state.
pub(super) const MAX_WORDS: usize = 16;
/// Later than every step.
const NEVER: u32 = u32::MAX;

/// The bits of a state that an item has while it is open.
#[derive(Clone, Copy, Default)]
pub(super) struct Field {
    /// The first and the last step that decides an option of the item.
    pub first_step: u32,
    pub last_step: u32,
    /// Its bits lie in one word.
    pub lowest_bit: u32,
    pub bits: u32,
}

/// The item whose options a step decides, and its place in the order.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    pub item: u32,
    pub place: usize,
}

pub(super) struct StateLayout {
    /// One for each step. An anchor with no option left has no step.
    pub anchors: Vec<Anchor>,
    /// The options that each step decides, and the step of each option.
    pub options: FlatLists<u32>,
    pub step_of: Vec<u32>,
    pub fields: Vec<Field>,
    /// The items that each step opens.
    pub opens: FlatLists<u32>,
    /// The length of a state.
    pub words: usize,
}

/// What an option does to a state.
#[derive(Clone, Copy, Default)]
pub(super) struct Move<const W: usize> {
    /// The bits that must be clear, in a state with its [`StepMasks::full_bias`].
    pub needs_clear: Key<W>,
    pub sets: Key<W>,
    pub adds: Key<W>,
}

/// What a step does to every state, whichever option it takes.
#[derive(Clone, Copy, Default)]
pub(super) struct StepMasks<const W: usize> {
    /// The bit that says that the step's anchor is covered.
    pub anchor: Key<W>,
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
        Self { first_step: NEVER, bits, ..Self::default() }
    }

    /// The value of its highest bit.
    pub(super) fn top(self) -> u64 {
        1 << (self.bits - 1)
    }

    /// The value that has all its bits set.
    pub(super) fn ones(self) -> u64 {
        (1 << self.bits) - 1
    }

    /// The state that has `value` in this field, and nothing else.
    pub(super) fn holding<const W: usize>(self, value: u64) -> Key<W> {
        Key::shifted(value, self.lowest_bit)
    }

    /// The value that stands for a colour: its complement, and then itself.
    fn color_code(self, color: u32) -> u64 {
        let color = u64::from(color);
        ((!color << (self.bits / 2)) | color) & self.ones()
    }
}

impl StateLayout {
    /// Returns `None` if the states would be too long in this order of the anchors.
    pub(super) fn new(instance: &Instance, order: &[u32]) -> Option<Self> {
        let mut layout = Self {
            anchors: Vec::new(),
            options: FlatLists::default(),
            step_of: vec![NEVER; instance.uses.len()],
            fields: instance.rules.iter().copied().map(Field::new).collect(),
            opens: FlatLists::default(),
            words: 1,
        };
        for (place, &item) in order.iter().enumerate() {
            layout.add_step(instance, Anchor { item, place });
        }
        debug_assert!(!layout.step_of.contains(&NEVER), "some step decides each option");
        layout.place_fields()?;
        Some(layout)
    }

    pub(super) fn step_count(&self) -> usize {
        self.anchors.len()
    }

    /// Adds a step that decides the options which `anchor` has left, if it has any.
    fn add_step(&mut self, instance: &Instance, anchor: Anchor) {
        let step = self.step_count() as u32;
        let mut decides_any = false;
        for &option in &instance.options_of[anchor.item] {
            if self.step_of[option as usize] != NEVER {
                continue;
            }
            decides_any = true;
            self.step_of[option as usize] = step;
            self.options.push_value(option);
            for entry in &instance.uses[option] {
                let field = &mut self.fields[entry.item as usize];
                if field.first_step == NEVER {
                    field.first_step = step;
                    self.opens.push_value(entry.item);
                }
                field.last_step = step;
            }
        }
        if decides_any {
            self.anchors.push(anchor);
            self.options.close_list();
            self.opens.close_list();
        }
    }

    /// Gives each item the first free bits when it opens, and frees them when it closes.
    /// Returns `None` if there are too few.
    fn place_fields(&mut self) -> Option<()> {
        let last_steps = self.fields.iter().map(|field| field.last_step);
        let closes = FlatLists::grouped(last_steps, self.step_count());
        let mut busy = [0u64; MAX_WORDS];
        for step in 0..self.step_count() as u32 {
            for &item in &self.opens[step] {
                let field = &mut self.fields[item as usize];
                field.lowest_bit = first_free_run(&busy, field.bits)?;
                let word = field.lowest_bit as usize / 64;
                busy[word] |= field.ones() << (field.lowest_bit % 64);
                self.words = self.words.max(word + 1);
            }
            for &item in &closes[step] {
                let field = self.fields[item as usize];
                busy[field.lowest_bit as usize / 64] &= !(field.ones() << (field.lowest_bit % 64));
            }
        }
        Some(())
    }

    /// The masks of each step.
    pub(super) fn masks<const W: usize>(&self, instance: &Instance) -> Vec<StepMasks<W>> {
        let mut steps = vec![StepMasks::default(); self.step_count()];
        for (step, anchor) in steps.iter_mut().zip(&self.anchors) {
            step.anchor = self.fields[anchor.item as usize].holding(1);
        }
        let mut chances = Vec::new();
        for (item, &field) in self.fields.iter().enumerate() {
            steps[field.last_step as usize].closes |= field.holding(field.ones());
            let Rule::Counter { low, high } = instance.rules[item] else { continue };
            let bias = field.top() - u64::from(high.unwrap_or(low));
            if bias > 0 {
                for step in &mut steps[field.first_step as usize..=field.last_step as usize] {
                    step.full_bias |= field.holding(bias);
                }
            }
            // A step gives an item one option at most, so the last few steps each have a least
            // count.
            let options = instance.options_of.get(item);
            chances.clear();
            chances.extend(options.iter().map(|&option| self.step_of[option as usize]));
            chances.sort_unstable();
            chances.dedup();
            for (&step, least) in chances.iter().rev().zip((1..=low).rev()) {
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
        let mut effect = Move::default();
        for entry in &instance.uses[option] {
            let field = self.fields[entry.item as usize];
            if field.first_step > step {
                continue;
            }
            match (instance.rule(entry.item), entry.color) {
                (Rule::Counter { high, .. }, _) => {
                    effect.adds |= field.holding(1);
                    if high.is_some() {
                        effect.needs_clear |= field.holding(field.top());
                    }
                }
                (Rule::Colors(_), Some(color)) => {
                    let code = field.color_code(color);
                    effect.sets |= field.holding(code);
                    effect.needs_clear |= field.holding(field.ones() ^ code);
                }
                (Rule::Colors(_), None) => {
                    effect.sets |= field.holding(field.ones());
                    effect.needs_clear |= field.holding(field.ones());
                }
            }
        }
        effect
    }
}

/// The lowest bit that begins `length` clear bits within one word of `busy`.
fn first_free_run(busy: &[u64], length: u32) -> Option<u32> {
    (0..).zip(busy).find_map(|(word, &bits): (u32, _)| {
        let beginnings = (0..length).fold(u64::MAX, |all, shift| all & (!bits >> shift));
        (beginnings != 0).then(|| 64 * word + beginnings.trailing_zeros())
    })
}
