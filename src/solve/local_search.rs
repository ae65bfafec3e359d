//! Weighted local search, for rosters, timetables and colourings. It proves nothing.
//!
//! It holds any set of options, picks an item that is wrongly covered, and adds or drops the option
//! that does most good. An item that cannot be helped without equal harm gains weight, which is what
//! leads out of a local minimum (the breakout method).

use std::sync::Arc;

use fastrand::Rng;

use crate::problem::{Entry, Model, Solution};
use crate::search::{Method, Next, Task};

/// The steps for which an option rests after it was added or dropped.
const TABU: u64 = 2;
/// When an option was last flipped, if the scope fixes it: so late that its rest never ends.
const FIXED: u64 = u64::MAX - TABU;
/// The steps are counted from here, so that the options can begin with random ages.
const FIRST_STEP: u64 = 1 << 32;

pub(crate) struct LocalSearch {
    model: Arc<Model>,
    scope_fits: bool,
    random: Rng,
    is_taken: Vec<bool>,
    flipped_at: Vec<u64>,
    items: Vec<ItemState>,
    /// For each shade, the taken options that have it.
    sharers: Vec<u32>,
    wrong: Vec<u32>,
    step: u64,
    work: u64,
}

#[derive(Clone, Copy, Default)]
struct ItemState {
    takers: u32,
    weight: u32,
    /// What one option without a colour gains here by being added, and by being dropped.
    gains: [i32; 2],
    /// The pairs of takers that agree on a colour.
    agreeing_pairs: u64,
    place_in_wrong: Option<u32>,
}

impl LocalSearch {
    pub(crate) fn new(Task { model, settings, scope, .. }: &Task) -> Self {
        let mut random = Rng::with_seed(settings.seed.unwrap_or(0));
        let mut search = Self {
            model: Arc::clone(model),
            is_taken: vec![false; model.option_count()],
            flipped_at: model.options().map(|_| random.u64(..FIRST_STEP - TABU)).collect(),
            random,
            scope_fits: true,
            items: vec![ItemState { weight: 1, ..ItemState::default() }; model.item_count()],
            sharers: vec![0; model.shade_count() + 1],
            wrong: Vec::new(),
            step: FIRST_STEP,
            work: 3 * (model.entry_count() + model.item_count()) as u64,
        };
        model.items().for_each(|item| search.judge(item));
        scope.forbidden.iter().for_each(|&option| search.flipped_at[option as usize] = FIXED);
        for &option in &scope.required {
            search.scope_fits &=
                model.is_usable(option) && search.flipped_at[option as usize] != FIXED;
            search.flip(option);
            search.flipped_at[option as usize] = FIXED;
        }
        search
    }

    /// Brings an item's gains and its place among the wrong ones up to date.
    fn judge(&mut self, item: u32) {
        let (demand, state) = (self.model.demand(item), &mut self.items[item as usize]);
        let (takers, weight) = (state.takers, state.weight as i32);
        let pairs = u64::from(takers) * u64::from(takers.saturating_sub(1)) / 2;
        let (is_short, is_over) = (takers < demand.low, takers > demand.high);
        state.gains = [
            weight * (i32::from(is_short) - i32::from(takers >= demand.high)),
            weight * (i32::from(is_over) - i32::from(takers <= demand.low)),
        ];
        match (is_short || (is_over && state.agreeing_pairs < pairs), state.place_in_wrong) {
            (true, None) => {
                state.place_in_wrong = Some(self.wrong.len() as u32);
                self.wrong.push(item);
            }
            (false, Some(place)) => {
                state.place_in_wrong = None;
                self.wrong.swap_remove(place as usize);
                if let Some(&moved) = self.wrong.get(place as usize) {
                    self.items[moved as usize].place_in_wrong = Some(place);
                }
            }
            _ => {}
        }
    }

    #[inline]
    fn gain(&self, entry: &Entry, drops: bool) -> i64 {
        let state = &self.items[entry.item as usize];
        if entry.shade == 0 {
            return state.gains[usize::from(drops)].into();
        }
        let clashes = state.takers > self.sharers[entry.shade as usize];
        i64::from(clashes) * i64::from(state.weight) * if drops { 1 } else { -1 }
    }

    fn flip(&mut self, option: u32) {
        let drops = self.is_taken[option as usize];
        self.is_taken[option as usize] = !drops;
        self.flipped_at[option as usize] = self.step;
        for at in 0..self.model.entries(option).len() {
            let Entry { item, shade } = self.model.entries(option)[at];
            let (state, sharers) =
                (&mut self.items[item as usize], &mut self.sharers[shade as usize]);
            if drops {
                state.takers -= 1;
                *sharers -= u32::from(shade != 0);
                state.agreeing_pairs -= u64::from(*sharers);
            } else {
                state.takers += 1;
                state.agreeing_pairs += u64::from(*sharers);
                *sharers += u32::from(shade != 0);
            }
            self.judge(item);
            self.work += 10;
        }
    }

    fn help(&mut self, item: u32) {
        const MAX_WEIGHT: u32 = i32::MAX as u32;
        let drops = self.items[item as usize].takers > self.model.demand(item).high;
        let options = self.model.options_of(item);
        self.work += 20 + 2 * options.len() as u64;
        // Of equal gains, the option that has rested longest wins.
        let mut best = None;
        for &option in options {
            let flipped_at = self.flipped_at[option as usize];
            if self.is_taken[option as usize] == drops && flipped_at + TABU < self.step {
                let entries = self.model.entries(option);
                let gain: i64 = entries.iter().map(|entry| self.gain(entry, drops)).sum();
                self.work += 2 * entries.len() as u64;
                best = best.max(Some((gain, !flipped_at, option)));
            }
        }
        if best.is_none_or(|(gain, ..)| gain <= 0) {
            let weight = &mut self.items[item as usize].weight;
            *weight = (*weight + 1).min(MAX_WEIGHT);
            self.judge(item);
        }
        if let Some((.., option)) = best {
            self.flip(option);
        }
    }

    /// Gives the solution in hand, and drops a few of its options so as to find another.
    fn hand_over(&mut self) -> Solution {
        const DROPS: usize = 3;
        let mut taken: Vec<u32> = self.model.options().collect();
        taken.retain(|&option| self.is_taken[option as usize]);
        self.work += self.model.option_count() as u64 + Solution::work(taken.len());
        let solution = Solution::new(&self.model, &taken);
        taken.retain(|&option| self.flipped_at[option as usize] != FIXED);
        for option in self.random.choose_multiple(taken, DROPS) {
            self.flip(option);
        }
        solution
    }
}

impl Method<Solution> for LocalSearch {
    fn run(&mut self, fuel: u64) -> Next<Solution> {
        if !self.scope_fits {
            return Next::Retire;
        }
        let end = self.work + fuel;
        while self.work < end {
            self.step += 1;
            match self.random.choice(&self.wrong) {
                Some(&item) => self.help(item),
                None => return Next::Found(self.hand_over()),
            }
        }
        Next::NotYet
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn nodes(&self) -> u64 {
        self.step - FIRST_STEP
    }
}
