//! Looks ahead for states in which some item can no longer be covered. In a tiling most are such.
//!
//! An item's *ways* are the conditions under which it has a chance: it is satisfied, or one of its
//! options still fits. They lie side by side in a word of a [`Sieve`], below a spare bit. If all
//! of them fail, adding 1 to the lowest carries into that bit.

use super::key::Key;
use super::layout::Layout;
use super::sieve::{Condition, Sieve};
use crate::count::instance::{Instance, Rule};

const BLOCK_WORDS: usize = 4;
/// Finding the ways may take this much work for each state that they will be tried on.
const WORK_PER_STATE: usize = 40;
/// Nor can it pause.
const MAX_WORK: usize = 20_000_000;

#[derive(Default)]
pub(super) struct Guards<const W: usize> {
    sieve: Sieve<W, BLOCK_WORDS>,
    /// For each block, the lowest way of each item, and the spare bits.
    marks: Vec<[Key<BLOCK_WORDS>; 2]>,
    pub making_work: u64,
}

impl<const W: usize> Guards<W> {
    /// For the states before a step, in which these items are open.
    pub(super) fn new(
        instance: &Instance,
        layout: &Layout,
        step: u32,
        open: &[u32],
        states: usize,
    ) -> Self {
        let budget = (WORK_PER_STATE * states).min(MAX_WORK);
        let mut finder = WayFinder { instance, layout, step, budget };
        let (mut conditions, mut marks) = (Vec::new(), Vec::new());
        let mut candidates = finder.neighbors(open);
        candidates.extend(open);
        for &item in candidates.iter().rev() {
            let Some(ways) = finder.ways(item) else { continue };
            if conditions.len() % 64 + ways.len() >= 64 {
                conditions.resize(conditions.len().next_multiple_of(64), Condition::default());
            }
            let (block, low) =
                (conditions.len() / (64 * BLOCK_WORDS), conditions.len() % (64 * BLOCK_WORDS));
            marks.resize(block + 1, [Key::default(); 2]);
            marks[block][0] |= Key::shifted(1, low as u32);
            marks[block][1] |= Key::shifted(1, (low + ways.len()) as u32);
            conditions.extend(ways);
            conditions.push(Condition::default());
        }
        let sieve = Sieve::new(&conditions, states);
        Self { making_work: (budget - finder.budget) as u64 + sieve.making_work(), sieve, marks }
    }

    /// The state has its full counters lit.
    #[inline]
    pub(super) fn is_doomed(&self, state: Key<W>) -> bool {
        let mut blocks = self.sieve.failures(state).zip(&self.marks);
        blocks.any(|(failed, &[lowest, spare])| (failed + lowest).meets(spare))
    }

    pub(super) fn test_work(&self) -> u64 {
        self.sieve.test_work()
    }
}

struct WayFinder<'a> {
    instance: &'a Instance,
    layout: &'a Layout,
    step: u32,
    budget: usize,
}

impl<'a> WayFinder<'a> {
    fn spend(&mut self, work: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(work)?;
        Some(())
    }

    fn undecided(&self, item: u32) -> impl Iterator<Item = u32> + use<'a> {
        let (step_of, step) = (&self.layout.step_of, self.step);
        let options = self.instance.options_of[item].iter().copied();
        options.filter(move |&option| step_of[option as usize] >= step)
    }

    /// The items not yet open that share an option with an open one, if they are cheap to find.
    fn neighbors(&mut self, open: &[u32]) -> Vec<u32> {
        let Instance { uses, options_of, .. } = self.instance;
        let options: usize = open.iter().map(|&item| options_of[item].len()).sum();
        let work = 10 * options * uses.total() / uses.len();
        if 4 * work > self.budget {
            return Vec::new();
        }
        self.budget -= work;
        let uses = open.iter().flat_map(|&item| self.undecided(item)).flat_map(|o| &uses[o]);
        let is_ahead = |&item: &u32| {
            self.layout.fields[item as usize].first >= self.step
                && self.instance.rule(item).low() > 0
        };
        let mut items: Vec<u32> = uses.map(|entry| entry.item).filter(is_ahead).collect();
        items.sort_unstable();
        items.dedup();
        items
    }

    /// The least demanding ways. There are none if the item is safe, or too much trouble.
    fn ways<const W: usize>(&mut self, item: u32) -> Option<Vec<Condition<W>>> {
        let Self { instance, layout, step, .. } = *self;
        let field = layout.fields[item as usize];
        let Rule::Counter { low: low @ 1.., high } = instance.rule(item) else { return None };
        let is_open = field.first < step;
        if item == layout.pivots[step as usize].0
            || (is_open && high.is_some_and(|high| high > low))
        {
            return None;
        }
        let satisfied = if is_open { field.holding(field.top()) } else { Key::default() };
        let mut needs = Vec::new();
        for option in self.undecided(item) {
            self.spend(10 + 4 * instance.uses[option].len())?;
            let clear = layout.move_of::<W>(instance, option, step - 1).needs_clear & !satisfied;
            if clear.is_empty() {
                return None;
            }
            needs.push((clear.count(), clear));
        }
        needs.sort_unstable();
        let mut ways = Vec::new();
        for (_, clear) in needs {
            self.spend(10 + W * ways.len())?;
            if ways.iter().all(|way: &Condition<W>| way.clear.meets(!clear)) {
                ways.push(Condition { clear, set: Key::default() });
            }
            if ways.len() > 62 {
                return None;
            }
        }
        ways.extend(is_open.then_some(Condition { clear: Key::default(), set: satisfied }));
        Some(ways)
    }
}
