//! Looks ahead for states in which some item can no longer be covered. In a tiling most are such.
//!
//! An item's *ways* are the conditions under which it has a chance: it is satisfied, or one of its
//! options still fits. They lie side by side in a word of a [`Sieve`], below a spare bit. If all
//! of them fail, adding 1 to the lowest carries into that bit.

use super::key::Key;
use super::layout::StateLayout;
use super::sieve::{Condition, Sieve};
use crate::count::instance::Instance;
use crate::parts::Rule;

const BLOCK_WORDS: usize = 4;
const BLOCK_BITS: usize = 64 * BLOCK_WORDS;
/// An item's options share a word with its way of being satisfied, and with the spare bit.
const MAX_OPTION_WAYS: usize = 62;
/// Finding the ways may take this much work for each state that they will be tried on.
const WORK_PER_STATE: usize = 40;
/// It cannot pause, so it never takes more than this.
const MAX_WORK: usize = 20_000_000;
/// The work of visiting a neighbour, an option or a way.
const WORK_PER_VISIT: usize = 10;

#[derive(Default)]
pub(super) struct Guards<const W: usize> {
    sieve: Sieve<W, BLOCK_WORDS>,
    /// One for each block of the sieve.
    marks: Vec<Marks>,
    pub making_work: u64,
}

/// Where the ways of each item begin and end in a block.
#[derive(Clone, Copy, Default)]
struct Marks {
    lowest_ways: Key<BLOCK_WORDS>,
    spare_bits: Key<BLOCK_WORDS>,
}

impl<const W: usize> Guards<W> {
    /// Makes guards for the `state_count` states before `step`, in which the `open` items are open.
    pub(super) fn new(
        instance: &Instance,
        layout: &StateLayout,
        step: u32,
        open: &[u32],
        state_count: usize,
    ) -> Self {
        let budget = (WORK_PER_STATE * state_count).min(MAX_WORK);
        let mut finder = WayFinder { instance, layout, step, budget };
        let mut conditions = Vec::new();
        let mut marks = Vec::new();
        let mut candidates = finder.neighbors(open);
        candidates.extend(open);
        for &item in candidates.iter().rev() {
            let Some(ways) = finder.ways(item) else { continue };
            let fits_in_word = conditions.len() % 64 + ways.len() < 64;
            if !fits_in_word {
                conditions.resize(conditions.len().next_multiple_of(64), Condition::ALWAYS);
            }
            let block = conditions.len() / BLOCK_BITS;
            let lowest = conditions.len() % BLOCK_BITS;
            marks.resize(block + 1, Marks::default());
            marks[block].lowest_ways |= Key::shifted(1, lowest as u32);
            marks[block].spare_bits |= Key::shifted(1, (lowest + ways.len()) as u32);
            conditions.extend(ways);
            conditions.push(Condition::ALWAYS);
        }
        let sieve = Sieve::new(&conditions, state_count);
        let finding_work = (budget - finder.budget) as u64;
        Self { making_work: finding_work + sieve.making_work(), sieve, marks }
    }

    /// Whether some item has no way left in `state`, which has its full counters lit.
    #[inline]
    pub(super) fn is_doomed(&self, state: Key<W>) -> bool {
        let mut blocks = self.sieve.failures(state).zip(&self.marks);
        blocks.any(|(failed, marks)| (failed + marks.lowest_ways).meets(marks.spare_bits))
    }

    /// The work of testing one state, at most.
    pub(super) fn test_work(&self) -> u64 {
        self.sieve.test_work()
    }
}

struct WayFinder<'a> {
    instance: &'a Instance,
    layout: &'a StateLayout,
    step: u32,
    /// The work that it may still do.
    budget: usize,
}

impl<'a> WayFinder<'a> {
    /// Takes `work` from the budget. Returns `None` if there is too little.
    fn spend(&mut self, work: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(work)?;
        Some(())
    }

    /// The options of an item that no earlier step has decided.
    fn undecided(&self, item: u32) -> impl Iterator<Item = u32> + use<'a> {
        let Self { instance, layout, step, .. } = *self;
        let options = instance.options_of[item].iter().copied();
        options.filter(move |&option| layout.step_of[option as usize] >= step)
    }

    /// The items not yet open that share an option with an open one, if they are cheap to find.
    fn neighbors(&mut self, open: &[u32]) -> Vec<u32> {
        let Instance { uses, options_of, .. } = self.instance;
        let options: usize = open.iter().map(|&item| options_of[item].len()).sum();
        let work = WORK_PER_VISIT * options * uses.total() / uses.len();
        if work > self.budget / 4 {
            return Vec::new();
        }
        self.budget -= work;
        let is_ahead = |&item: &u32| {
            self.layout.fields[item as usize].first_step >= self.step
                && self.instance.rule(item).low() > 0
        };
        let options = open.iter().flat_map(|&item| self.undecided(item));
        let items = options.flat_map(|option| &uses[option]).map(|entry| entry.item);
        let mut neighbors: Vec<u32> = items.filter(is_ahead).collect();
        neighbors.sort_unstable();
        neighbors.dedup();
        neighbors
    }

    /// An item's least demanding ways. Returns `None` if it is safe, or too much trouble to guard.
    fn ways<const W: usize>(&mut self, item: u32) -> Option<Vec<Condition<W>>> {
        let Self { instance, layout, step, .. } = *self;
        let field = layout.fields[item as usize];
        let Rule::Counter { low: low @ 1.., high } = instance.rule(item) else { return None };
        let is_open = field.first_step < step;
        // Only a full counter is lit, so one that is satisfied before it is full cannot be told.
        let has_slack = high.is_some_and(|high| high > low);
        if item == layout.anchors[step as usize].item || (is_open && has_slack) {
            return None;
        }
        let satisfied = if is_open { field.holding(field.top()) } else { Key::default() };
        let mut needs = Vec::new();
        for option in self.undecided(item) {
            self.spend(WORK_PER_VISIT + 4 * instance.uses[option].len())?;
            let clear = layout.move_of::<W>(instance, option, step - 1).needs_clear & !satisfied;
            if clear.is_empty() {
                return None;
            }
            needs.push((clear.count(), clear));
        }
        needs.sort_unstable();
        let mut ways: Vec<Condition<W>> = Vec::new();
        for (_, clear) in needs {
            self.spend(WORK_PER_VISIT + W * ways.len())?;
            let asks_more_than_another = ways.iter().any(|way| !way.clear.meets(!clear));
            if !asks_more_than_another {
                ways.push(Condition::all_clear(clear));
            }
            if ways.len() > MAX_OPTION_WAYS {
                return None;
            }
        }
        if is_open {
            ways.push(Condition::all_set(satisfied));
        }
        Some(ways)
    }
}
