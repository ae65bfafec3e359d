//! The tables that one step of a pass tries its states against.

use super::guards::Guards;
use super::key::Key;
use super::layer::Layer;
use super::layout::{Move, StateLayout};
use super::outcome::Edge;
use super::sieve::{Condition, Sieve};
use crate::count::instance::Instance;
use crate::parts::Rule;

/// Fewer states than this do not repay the making of guards.
const GUARDED_LAYER: usize = 64;

const WORK_PER_STEP: usize = 200;
const WORK_PER_OPEN_ITEM: usize = 3;

/// The step that is being made.
#[derive(Default)]
pub(super) struct PresentStep<const W: usize> {
    pub states: Layer<W>,
    pub choices: Vec<Choice<W>>,
    /// For each choice, the condition under which it fits.
    pub fits: Sieve<W, 1>,
    pub guards: Guards<W>,
    pub saturating: Vec<SaturatingCounter<W>>,
    pub making_work: u64,
}

/// An option of the step's anchor, by its number in the problem, or none if the anchor may stay
/// empty.
pub(super) struct Choice<const W: usize> {
    pub effect: Move<W>,
    pub option: u32,
}

/// A counter with no upper bound. It stops rising once it is satisfied, so that states merge.
pub(super) struct SaturatingCounter<const W: usize> {
    pub top_bit: Key<W>,
    pub lowest_bit: Key<W>,
}

impl<const W: usize> PresentStep<W> {
    /// Makes the tables of `step` for its `states`, and brings the list of `open` items up to it.
    pub(super) fn new(
        instance: &Instance,
        layout: &StateLayout,
        step: u32,
        open: &mut Vec<u32>,
        states: Layer<W>,
    ) -> Self {
        open.retain(|&item| layout.fields[item as usize].last_step >= step);
        debug_assert!(holds_only(layout, open, &states), "a closed item has left a trace");
        let guards = if states.len() >= GUARDED_LAYER {
            Guards::new(instance, layout, step, open, states.len())
        } else {
            Guards::default()
        };
        open.extend(&layout.opens[step]);
        debug_assert!(bits_of_items::<W>(layout, open).is_some(), "two open items share a bit");

        let choices = choices(instance, layout, step);
        let conditions =
            choices.iter().map(|choice| Condition::all_clear(choice.effect.needs_clear));
        let fits = Sieve::new(&Vec::from_iter(conditions), states.len());
        let saturating = saturating_counters(instance, layout, open, &choices);

        let work_per_choice = 30 + 10 * W;
        let listing =
            WORK_PER_STEP + WORK_PER_OPEN_ITEM * open.len() + work_per_choice * choices.len();
        let making_work = listing as u64 + guards.making_work + fits.making_work();
        Self { states, choices, fits, guards, saturating, making_work }
    }
}

fn choices<const W: usize>(instance: &Instance, layout: &StateLayout, step: u32) -> Vec<Choice<W>> {
    let choice = |&option: &u32| Choice {
        effect: layout.move_of(instance, option, step),
        option: instance.model_options[option as usize],
    };
    let mut choices: Vec<_> = layout.options[step].iter().map(choice).collect();
    if instance.rule(layout.anchors[step as usize].item).low() == 0 {
        choices.push(Choice { effect: Move::default(), option: Edge::NO_OPTION });
    }
    choices
}

/// The `open` counters with no upper bound that some of the `choices` add to.
fn saturating_counters<const W: usize>(
    instance: &Instance,
    layout: &StateLayout,
    open: &[u32],
    choices: &[Choice<W>],
) -> Vec<SaturatingCounter<W>> {
    let added = choices.iter().fold(Key::default(), |all, choice| all | choice.effect.adds);
    let mut counters = Vec::new();
    for &item in open {
        if let Rule::Counter { high: None, .. } = instance.rule(item) {
            let field = layout.fields[item as usize];
            let lowest_bit = field.holding(1);
            if added.meets(lowest_bit) {
                let top_bit = field.holding(field.top());
                counters.push(SaturatingCounter { top_bit, lowest_bit });
            }
        }
    }
    counters
}

/// The bits of the fields of `items`, or `None` if they overlap.
fn bits_of_items<const W: usize>(layout: &StateLayout, items: &[u32]) -> Option<Key<W>> {
    let mut fields = items.iter().map(|&item| layout.fields[item as usize]);
    fields.try_fold(Key::default(), |all, field| {
        let own = field.holding(field.ones());
        (!all.meets(own)).then_some(all | own)
    })
}

/// Whether the `states` have no bits but those of `items`.
fn holds_only<const W: usize>(layout: &StateLayout, items: &[u32], states: &Layer<W>) -> bool {
    let other_bits = !bits_of_items(layout, items).unwrap_or_default();
    (0..states.len()).all(|cell| !states.key(cell).meets(other_bits))
}
