//! One pass over the steps, in one order: the inner loop.

use std::hint::black_box;
use std::sync::Arc;

use super::key::Key;
use super::layer::{Hashed, Layer};
use super::layout::{MAX_WORDS, StateLayout, StepMasks};
use super::outcome::{Edge, Keeps, Swept, Transitions};
use super::step::{Choice, PresentStep};
use crate::count::Count;
use crate::count::instance::Instance;
use crate::count::memory::{Full, MemoryBudget};
use crate::engine::bits_of;

/// The transitions that are made before any is stored, so that their cache misses overlap.
const BATCH: usize = 128;
/// A layer of more states than this no longer fits the nearer caches.
const LARGE_LAYER: usize = 20_000;
/// The most words in the keys of a table with a row for each step, or for each option of one step.
const MAX_TABLE_WORDS: usize = 1 << 21;

const WORK_PER_USE: usize = 20;
const WORK_PER_STATE: u64 = 4;
const WORK_PER_THINNED_STATE: u64 = 100;

/// A pass, whatever the length of its states.
pub(super) trait AnyPass: Send {
    /// Works on for about `fuel` units, and gives the result at the end.
    fn advance(&mut self, fuel: u64) -> Result<Option<Swept>, Full>;

    fn progress(&self) -> PassProgress;
}

/// How far a pass has come, and what it took.
#[derive(Clone, Copy, Default)]
pub(super) struct PassProgress {
    pub work: u64,
    /// The states that have had their steps, and the part of the work that went into them.
    pub states: u64,
    pub state_work: u64,
    /// The present anchor's place in the order, and the states that still wait for it.
    pub place: usize,
    pub waiting: usize,
    /// The most states that a step has had, and that step's place in the order.
    pub peak_states: usize,
    pub peak_place: usize,
    pub peak_bytes: usize,
}

/// Starts a pass that may take `max_bytes`. Returns `None` if the order is too wide.
pub(super) fn start(
    instance: &Arc<Instance>,
    order: &[u32],
    keeps: Keeps,
    max_bytes: usize,
) -> Option<Box<dyn AnyPass>> {
    let layout = StateLayout::new(instance, order)?;
    let option_counts = (0..layout.step_count()).map(|step| layout.options.get(step).len());
    let longest_table = option_counts.fold(layout.step_count(), usize::max);
    if layout.words * longest_table > MAX_TABLE_WORDS {
        return None;
    }
    let instance = Arc::clone(instance);
    match layout.words {
        1 => Pass::<1>::start(instance, layout, keeps, max_bytes),
        2 => Pass::<2>::start(instance, layout, keeps, max_bytes),
        3..=4 => Pass::<4>::start(instance, layout, keeps, max_bytes),
        5..=8 => Pass::<8>::start(instance, layout, keeps, max_bytes),
        _ => Pass::<MAX_WORDS>::start(instance, layout, keeps, max_bytes),
    }
}

/// A pass whose states are `W` words long.
struct Pass<const W: usize> {
    instance: Arc<Instance>,
    layout: StateLayout,
    keeps: Keeps,
    masks: Vec<StepMasks<W>>,
    /// The states that wait for each step, and at last the one that has passed them all. A state's
    /// number is its count or, where the edges are kept, its node.
    layers: Vec<Layer<W>>,
    next_step: usize,
    /// The items that are open in the present step.
    open: Vec<u32>,
    present: PresentStep<W>,
    batch: Vec<Arrival<W>>,
    transitions: Transitions,
    budget: MemoryBudget,
    progress: PassProgress,
}

/// A transition that has been made, but not yet stored.
#[derive(Clone, Copy)]
struct Arrival<const W: usize> {
    state: Hashed<W>,
    layer: u32,
    /// The cell of the present step that it comes from.
    from: u32,
    option: u32,
}

impl<const W: usize> AnyPass for Pass<W> {
    fn advance(&mut self, fuel: u64) -> Result<Option<Swept>, Full> {
        let end = self.progress.work + fuel;
        while self.progress.work < end {
            if !self.batch.is_empty() {
                self.store()?;
                // A large index is being made anew, which counts as no work but takes time.
                if !self.batch.is_empty() {
                    break;
                }
            } else if self.progress.waiting > 0 {
                self.expand();
            } else if self.next_step < self.masks.len() {
                self.begin_step()?;
            } else {
                return Ok(Some(self.finish()));
            }
        }
        Ok(None)
    }

    fn progress(&self) -> PassProgress {
        self.progress
    }
}

impl<const W: usize> Pass<W> {
    fn start(
        instance: Arc<Instance>,
        layout: StateLayout,
        keeps: Keeps,
        max_bytes: usize,
    ) -> Option<Box<dyn AnyPass>> {
        let masks = layout.masks(&instance);
        let mut budget = MemoryBudget::new(max_bytes);
        let mut layers: Vec<Layer<W>> = (0..=masks.len()).map(|_| Layer::default()).collect();
        layers[0].make_room(0, &mut budget).ok()?;
        // The empty state is reached in one way, and 1 is also the number of the root.
        layers[0].add(Hashed::new(Key::default()), &[1], &mut budget).ok()?;
        let work_per_mask = 50 + 5 * W;
        let work = (WORK_PER_USE * instance.uses.total() + work_per_mask * masks.len()) as u64;
        Some(Box::new(Self {
            transitions: Transitions::new(instance.taken.clone()),
            instance,
            layout,
            keeps,
            masks,
            layers,
            next_step: 0,
            open: Vec::new(),
            present: PresentStep::default(),
            batch: Vec::new(),
            budget,
            progress: PassProgress { work, ..PassProgress::default() },
        }))
    }

    /// Frees the states of the last step, and makes the tables of the next.
    fn begin_step(&mut self) -> Result<(), Full> {
        let step = self.next_step as u32;
        let states = self.take_next_layer()?;
        self.present = PresentStep::new(&self.instance, &self.layout, step, &mut self.open, states);
        self.progress.work += self.present.making_work;
        Ok(())
    }

    /// Moves on by one step, and returns the states that wait for it.
    fn take_next_layer(&mut self) -> Result<Layer<W>, Full> {
        let progress = &mut self.progress;
        progress.peak_bytes = progress.peak_bytes.max(self.budget.held());
        self.budget.give_back(std::mem::take(&mut self.present).states.bytes());
        let mut states = std::mem::take(&mut self.layers[self.next_step]);
        if let Keeps::Sample { states: wanted, random } = &mut self.keeps
            && states.len() > *wanted
        {
            progress.work += WORK_PER_THINNED_STATE * states.len() as u64;
            states.thin(*wanted, random, &mut self.budget)?;
        }
        progress.place = self.layout.anchors[self.next_step].place;
        progress.waiting = states.len();
        if states.len() >= progress.peak_states {
            progress.peak_states = states.len();
            progress.peak_place = progress.place;
        }
        self.next_step += 1;
        Ok(states)
    }

    /// Makes the transitions of the next few states, and puts them in the batch.
    fn expand(&mut self) {
        let PresentStep { states, choices, fits, guards, saturating, .. } = &self.present;
        let step = self.next_step - 1;
        let masks = &self.masks[step..];
        let first = states.len() - self.progress.waiting;
        let end = states.len().min(first + BATCH);
        let mut cell = first;
        let mut tried = 0;
        while cell < end && tried < BATCH {
            let state = states.key(cell);
            let from = cell as u32;
            cell += 1;
            let lit = state + masks[0].full_bias;
            if guards.is_doomed(lit) {
                continue;
            }
            let satisfied = saturating.iter().filter(|counter| lit.meets(counter.top_bit));
            let may_rise = !satisfied.fold(Key::default(), |all, counter| all | counter.lowest_bit);
            for (failed, block) in fits.failures(lit).zip(choices.chunks(64)) {
                let whole_block = u64::MAX >> (64 - block.len());
                for at in bits_of(whole_block & !failed.0[0]) {
                    let Choice { effect, option } = &block[at];
                    debug_assert!(!lit.meets(effect.needs_clear), "the sieve passed a clash");
                    tried += 1;
                    let moved = (state | effect.sets) + (effect.adds & may_rise);
                    if let Some((key, steps_passed)) = settle(moved, masks) {
                        self.batch.push(Arrival {
                            state: Hashed::new(key),
                            layer: (step + steps_passed) as u32,
                            from,
                            option: *option,
                        });
                    }
                }
            }
        }
        let expanded = cell - first;
        let work_per_state = WORK_PER_STATE + guards.test_work() + fits.test_work();
        let work_per_try = 3 + W;
        let mut work_per_arrival = 7 + W + states.limbs();
        if states.len() > LARGE_LAYER {
            let cache_misses = (states.len() / 1024).ilog2();
            work_per_arrival += cache_misses as usize;
        }
        let work = expanded as u64 * work_per_state
            + (tried * work_per_try + self.batch.len() * work_per_arrival) as u64;
        self.progress.waiting -= expanded;
        self.progress.states += expanded as u64;
        self.progress.work += work;
        self.progress.state_work += work;
    }

    /// Empties the batch into the layers that its states wait in, or as much as they have room for.
    fn store(&mut self) -> Result<(), Full> {
        let Self { layers, batch, transitions, budget, .. } = self;
        let states = &self.present.states;
        // The next layers will be much like this one.
        let expected_len = states.len();
        if expected_len > LARGE_LAYER {
            prefetch(layers, batch);
        }
        let keeps_edges = matches!(self.keeps, Keeps::Edges);
        if keeps_edges {
            transitions.allocate(batch.len(), budget)?;
        }
        let bytes_before = transitions.bytes();
        let mut stored = 0;
        for &Arrival { state, layer, from, option } in batch.iter() {
            let layer = &mut layers[layer as usize];
            if !layer.has_room() && !layer.make_room(expected_len, budget)? {
                break;
            }
            let number = states.number(from as usize);
            if keeps_edges {
                let (cell, _) = layer.find_or_insert(state, &[transitions.next_node().into()]);
                let edge = Edge { to: layer.number(cell)[0] as u32, option };
                transitions.add(number[0] as u32, edge);
            } else {
                layer.add(state, number, budget)?;
            }
            stored += 1;
        }
        batch.drain(..stored);
        budget.take(transitions.bytes() - bytes_before)
    }

    fn finish(&mut self) -> Swept {
        let last = &self.layers[self.masks.len()];
        debug_assert!(last.len() <= 1, "all items are closed");
        debug_assert_eq!(
            self.budget.held(),
            self.present.states.bytes() + last.bytes() + self.transitions.bytes(),
            "every other layer has given its memory back"
        );
        if last.len() == 0 {
            Swept::Count(Count::default())
        } else if matches!(self.keeps, Keeps::Edges) {
            self.transitions.goal = last.number(0)[0] as u32;
            Swept::Transitions(std::mem::take(&mut self.transitions))
        } else {
            Swept::Count(Count::from_limbs(last.number(0)))
        }
    }
}

/// Brings the slots of a batch into the cache, and then the cells that they name.
#[inline]
fn prefetch<const W: usize>(layers: &[Layer<W>], batch: &[Arrival<W>]) {
    let slots = batch.iter().map(|to| layers[to.layer as usize].touch_slot(to.state.hash));
    black_box(slots.fold(0, |all, slot| all ^ slot));
    let cells = batch.iter().map(|to| layers[to.layer as usize].touch_cell(to.state.hash));
    black_box(cells.fold(0, |all, cell| all ^ cell));
}

/// Ends the first of these steps, and each that follows whose anchor is already covered. Returns
/// the state and the number of steps that it has passed, or `None` if some item has fallen short.
#[inline]
fn settle<const W: usize>(mut state: Key<W>, steps: &[StepMasks<W>]) -> Option<(Key<W>, usize)> {
    for (passed, step) in steps.iter().enumerate() {
        if passed > 0 && !state.meets(step.anchor) {
            return Some((state, passed));
        }
        let unlit = !(state + step.low_bias);
        if unlit.meets(step.needs_lit) {
            return None;
        }
        state = state & !step.closes;
    }
    Some((state, steps.len()))
}
