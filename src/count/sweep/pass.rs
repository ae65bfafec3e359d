//! One pass over the steps, in one order: the inner loop.

use std::sync::Arc;

use super::guards::Guards;
use super::key::{Key, ones};
use super::layer::{Full, Layer, Room, hash};
use super::layout::{Layout, MAX_WORDS, Move, Step};
use super::sieve::{Condition, Sieve};
use super::trace::{Edge, Keeps, Swept, Trace};
use crate::count::Count;
use crate::count::instance::{Instance, Rule};

/// The transitions that are made before any is stored, so that their cache misses overlap.
const BATCH: usize = 128;
/// A layer of more states than this no longer fits the nearer caches.
const LARGE_LAYER: usize = 20_000;
const GUARDED_LAYER: usize = 64;
/// The tables of the steps, and those of one step's options, have at most so many words a row.
const MAX_TABLE: usize = 1 << 21;

/// A pass, whatever the length of its states.
pub(super) trait Advance: Send {
    /// Works on for about `fuel` units, and gives the result at the end.
    fn advance(&mut self, fuel: u64) -> Result<Option<Swept>, Full>;

    fn effort(&self) -> &Effort;
}

/// How far a pass has come, and what it took.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    pub work: u64,
    /// The states that have had their steps, and the part of the work that went into them.
    pub states: u64,
    pub state_work: u64,
    /// The present pivot's place in the order, and the states that still wait for it.
    pub place: usize,
    pub waiting: usize,
    /// The most states that a step has had, and its place.
    pub peak: (usize, usize),
    pub peak_bytes: usize,
}

/// There is none if the order is too wide.
pub(super) fn start(
    instance: &Arc<Instance>,
    order: &[u32],
    keeps: Keeps,
    room: usize,
) -> Option<Box<dyn Advance>> {
    let layout = Layout::new(instance, order)?;
    let steps = 0..layout.pivots.len() as u32;
    let rows = steps.map(|step| layout.options[step].len()).fold(layout.pivots.len(), usize::max);
    let instance = Arc::clone(instance);
    match layout.words {
        words if words * rows > MAX_TABLE => None,
        1 => Pass::<1>::start(instance, layout, keeps, room),
        2 => Pass::<2>::start(instance, layout, keeps, room),
        3..=4 => Pass::<4>::start(instance, layout, keeps, room),
        5..=8 => Pass::<8>::start(instance, layout, keeps, room),
        _ => Pass::<MAX_WORDS>::start(instance, layout, keeps, room),
    }
}

struct Pass<const W: usize> {
    instance: Arc<Instance>,
    layout: Layout,
    keeps: Keeps,
    steps: Vec<Step<W>>,
    /// The states that wait for each step, and at last the one that has passed them all.
    layers: Vec<Layer<W>>,
    next_step: usize,
    open: Vec<u32>,
    stage: Stage<W>,
    batch: Vec<Arrival<W>>,
    trace: Trace,
    cap: usize,
    room: Room,
    effort: Effort,
}

/// The step that is being made.
#[derive(Default)]
struct Stage<const W: usize> {
    states: Layer<W>,
    /// Each choice with its option's number in the problem. An optional pivot may also stay empty.
    moves: Vec<(Move<W>, u32)>,
    fits: Sieve<W, 1>,
    guards: Guards<W>,
    /// The top and the lowest bit of each counter that stops rising once it is satisfied.
    saturating: Vec<(Key<W>, Key<W>)>,
}

#[derive(Clone, Copy)]
struct Arrival<const W: usize> {
    key: Key<W>,
    hash: u64,
    layer: u32,
    from: u32,
    option: u32,
}

impl<const W: usize> Advance for Pass<W> {
    fn advance(&mut self, fuel: u64) -> Result<Option<Swept>, Full> {
        let end = self.effort.work + fuel;
        while self.effort.work < end {
            if self.effort.waiting > 0 {
                let before = self.effort.work;
                self.expand();
                self.store()?;
                self.effort.state_work += self.effort.work - before;
            } else if self.next_step < self.steps.len() {
                self.begin_step();
            } else {
                return Ok(Some(self.finish()));
            }
        }
        Ok(None)
    }

    fn effort(&self) -> &Effort {
        &self.effort
    }
}

impl<const W: usize> Pass<W> {
    fn start(
        instance: Arc<Instance>,
        layout: Layout,
        keeps: Keeps,
        cap: usize,
    ) -> Option<Box<dyn Advance>> {
        let (steps, mut room) = (layout.steps(&instance), Room(cap));
        let mut layers: Vec<Layer<W>> = (0..=steps.len()).map(|_| Layer::default()).collect();
        layers[0].add((Key::default(), hash(Key::<W>::default())), &[1], 0, &mut room).ok()?;
        let work = (20 * instance.uses.total() + (50 + 5 * W) * steps.len()) as u64;
        Some(Box::new(Self {
            trace: Trace::new(instance.taken.clone()),
            instance,
            layout,
            keeps,
            steps,
            layers,
            next_step: 0,
            open: Vec::new(),
            stage: Stage::default(),
            batch: Vec::new(),
            cap,
            room,
            effort: Effort { work, ..Effort::default() },
        }))
    }

    fn begin_step(&mut self) {
        let (instance, layout, step) = (&*self.instance, &self.layout, self.next_step as u32);
        self.effort.peak_bytes = self.effort.peak_bytes.max(self.cap.saturating_sub(self.room.0));
        self.room.0 += std::mem::take(&mut self.stage).states.bytes();
        let mut states = std::mem::take(&mut self.layers[self.next_step]);
        let (pivot, place) = layout.pivots[self.next_step];
        self.next_step += 1;
        if let Keeps::Sample { states: most, random } = &mut self.keeps
            && states.len() > *most
        {
            self.effort.work += 100 * states.len() as u64;
            let bytes = states.bytes();
            states.thin(*most, random);
            self.room.0 = (self.room.0 + bytes).saturating_sub(states.bytes());
        }
        self.effort.peak = self.effort.peak.max((states.len(), place));
        (self.effort.place, self.effort.waiting) = (place, states.len());

        self.open.retain(|&item| layout.fields[item as usize].last >= step);
        let guards = match states.len() >= GUARDED_LAYER {
            true => Guards::new(instance, layout, step, &self.open, states.len()),
            false => Guards::default(),
        };
        self.open.extend(&layout.opens[step]);
        let options = layout.options[step].iter();
        let moves =
            options.map(|&o| (layout.move_of(instance, o, step), instance.names[o as usize]));
        let stays_empty =
            (instance.rule(pivot).low() == 0).then_some((Move::default(), Edge::NO_OPTION));
        let moves: Vec<(Move<W>, u32)> = moves.chain(stays_empty).collect();
        let fit = |(choice, _): &(Move<W>, _)| Condition {
            clear: choice.needs_clear,
            set: Key::default(),
        };
        let fits = Sieve::new(&Vec::from_iter(moves.iter().map(fit)), states.len());

        let added = moves.iter().fold(Key::default(), |all, (choice, _)| all | choice.adds);
        let is_unbounded =
            |&&item: &&u32| matches!(instance.rule(item), Rule::Counter { high: None, .. });
        let fields =
            self.open.iter().filter(is_unbounded).map(|&item| layout.fields[item as usize]);
        let ends = fields.map(|field| (field.holding(field.top()), field.holding(1)));
        let saturating = ends.filter(|&(_, lowest)| added.meets(lowest)).collect();

        let listing = 200 + 3 * self.open.len() + (30 + 10 * W) * moves.len();
        self.effort.work += listing as u64 + guards.making_work + fits.making_work();
        self.stage = Stage { states, moves, fits, guards, saturating };
    }

    /// Makes the transitions of the next few states.
    fn expand(&mut self) {
        let Stage { states, moves, fits, guards, saturating } = &self.stage;
        let steps = &self.steps[self.next_step - 1..];
        let first = states.len() - self.effort.waiting;
        let (mut cell, end, mut tried) = (first, states.len().min(first + BATCH), 0);
        while cell < end && tried < BATCH {
            let (state, from) = (states.key(cell), cell as u32);
            cell += 1;
            let lit = state + steps[0].full_bias;
            if guards.is_doomed(lit) {
                continue;
            }
            let satisfied = saturating.iter().filter(|(top, _)| lit.meets(*top));
            let rising = !satisfied.fold(Key::default(), |all, &(_, lowest)| all | lowest);
            for (failed, block) in fits.failures(lit).zip(moves.chunks(64)) {
                for at in ones(!failed.0[0] & u64::MAX >> (64 - block.len())) {
                    let (choice, option) = &block[at];
                    tried += 1;
                    let next = (state | choice.sets) + (choice.adds & rising);
                    if let Some((key, passed)) = settle(next, steps) {
                        let layer = (self.next_step - 1 + passed) as u32;
                        self.batch.push(Arrival {
                            key,
                            hash: hash(key),
                            layer,
                            from,
                            option: *option,
                        });
                    }
                }
            }
        }
        let expanded = (cell - first) as u64;
        self.effort.waiting -= cell - first;
        self.effort.states += expanded;
        self.effort.work +=
            expanded * (4 + guards.test_work() + fits.test_work()) + (tried * (3 + W)) as u64;
    }

    fn store(&mut self) -> Result<(), Full> {
        let Self { layers, batch, stage: Stage { states, .. }, trace, room, .. } = self;
        let like = states.len();
        let miss = if like > LARGE_LAYER { like.ilog2() as usize - 10 } else { 0 };
        self.effort.work += (batch.len() * (7 + W + states.limbs() + miss)) as u64;
        if like > LARGE_LAYER {
            let slots = batch.iter().map(|to| layers[to.layer as usize].touch_slot(to.hash));
            std::hint::black_box(slots.fold(0, |a, b| a ^ b));
            let cells = batch.iter().map(|to| layers[to.layer as usize].touch_cell(to.hash));
            std::hint::black_box(cells.fold(0, |a, b| a ^ b));
        }
        let bytes_before = trace.bytes();
        for Arrival { key, hash, layer, from, option } in batch.drain(..) {
            let (layer, number) = (&mut layers[layer as usize], states.number(from as usize));
            if matches!(self.keeps, Keeps::Edges) {
                // A state's number is then its name as a node.
                let (cell, _) =
                    layer.find_or_insert((key, hash), &[trace.next_name()], like, room)?;
                trace.add(number[0] as u32, Edge { to: layer.number(cell)[0] as u32, option });
            } else {
                layer.add((key, hash), number, like, room)?;
            }
        }
        room.take(if trace.is_too_long() { usize::MAX } else { trace.bytes() - bytes_before })
    }

    fn finish(&mut self) -> Swept {
        let last = &self.layers[self.steps.len()];
        debug_assert!(last.len() <= 1, "all items are closed");
        match (last.len(), &self.keeps) {
            (0, _) => Swept::Count(Count::default()),
            (_, Keeps::Edges) => {
                self.trace.goal = last.number(0)[0] as u32;
                Swept::Trace(std::mem::take(&mut self.trace))
            }
            _ => Swept::Count(Count::from_limbs(last.number(0))),
        }
    }
}

/// Ends the first of these steps, and each that follows whose pivot is already covered. Gives the
/// state and the number of steps, unless some item has fallen short.
#[inline]
fn settle<const W: usize>(mut state: Key<W>, steps: &[Step<W>]) -> Option<(Key<W>, usize)> {
    for (passed, step) in steps.iter().enumerate() {
        if passed > 0 && !state.meets(step.pivot) {
            return Some((state, passed));
        }
        if (!(state + step.low_bias)).meets(step.needs_lit) {
            return None;
        }
        state = state & !step.closes;
    }
    Some((state, steps.len()))
}
