//! Weighted local search (the breakout method), for rosters, timetables, colourings and covers.
//!
//! It holds any set of options, picks an item that is wrongly covered, and adds or drops the option
//! that does most good. An item that cannot be helped without equal harm gains weight, which is
//! what leads out of a local minimum. Under costs the objective is one more such item, which is
//! wrong while the options held are over a budget. It proves nothing.

use std::sync::Arc;

use fastrand::Rng;

use crate::problem::{Entry, Model, Solution};
use crate::search::Task;

/// The steps for which an option rests after it was added or dropped.
const TABU: u64 = 2;
/// When an option was last flipped, if it may never be: so late that its rest never ends.
const FIXED: u64 = u64::MAX - TABU;
/// The steps are counted from here, so that the options can begin with random ages.
const FIRST_STEP: u64 = 1 << 32;
/// Of the flips that would lower the cost, one step weighs no more than this many.
const SAVERS_WEIGHED: usize = 128;

const SET_UP_WORK: u64 = 3;
const STEP_WORK: u64 = 20;
/// For each option of an item that is looked at, and for each entry of an option that is weighed.
const LOOK_WORK: u64 = 2;
const FLIP_WORK_PER_ENTRY: u64 = 10;

pub(crate) struct Breakout {
    model: Arc<Model>,
    random: Rng,
    is_taken: Vec<bool>,
    flipped_at: Vec<u64>,
    items: Vec<ItemState>,
    /// For each colour id, the number of taken options that have it.
    sharers: Vec<u32>,
    wrong_items: IndexSet,
    budget: Option<Budget>,
    step: u64,
    work: u64,
}

#[derive(Clone, Copy)]
struct ItemState {
    takers: u32,
    weight_if_short: i32,
    weight_if_over: i32,
    /// What an option without a colour gains here by being added, and by being dropped.
    gains: [i32; 2],
    /// The pairs of takers that agree on a colour.
    agreeing_pairs: u64,
}

/// The objective, as one more item. An option's *price* is its cost, or under a maximum minus that.
struct Budget {
    sign: i64,
    /// The prices of the options held, and the most that they may come to.
    total: i128,
    limit: i128,
    /// What a unit of price counts against the weights of items, and the step by which that grows.
    weight: f64,
    weight_step: f64,
    /// The options whose flip would lower the total.
    savers: IndexSet,
}

impl Budget {
    fn price(&self, model: &Model, option: u32) -> i128 {
        i128::from(self.sign) * i128::from(model.cost(option))
    }
}

/// A flip that has been weighed.
#[derive(Clone, Copy)]
struct Candidate {
    option: u32,
    gain: f64,
}

impl Breakout {
    /// Holds the required options. It is `None` if one of them can be in no solution.
    pub(crate) fn new(Task { model, settings, scope, .. }: &Task) -> Option<Self> {
        let mut random = Rng::with_seed(settings.seed.unwrap_or(0));
        let mut first_age = |option| {
            if model.is_usable(option) { random.u64(..FIRST_STEP - TABU) } else { FIXED }
        };
        let flipped_at = model.options().map(&mut first_age).collect();
        let untouched = ItemState {
            takers: 0,
            weight_if_short: 1,
            weight_if_over: 1,
            gains: [0; 2],
            agreeing_pairs: 0,
        };
        let mut search = Self {
            model: Arc::clone(model),
            random,
            is_taken: vec![false; model.option_count()],
            flipped_at,
            items: vec![untouched; model.item_count()],
            sharers: vec![0; model.color_id_count() + 1],
            wrong_items: IndexSet::below(model.item_count()),
            budget: None,
            step: FIRST_STEP,
            work: SET_UP_WORK * (model.entry_count() + model.item_count()) as u64,
        };
        for item in model.items() {
            search.judge(item);
        }
        for &option in &scope.forbidden {
            search.flipped_at[option as usize] = FIXED;
        }
        for &option in &scope.required {
            if search.is_fixed(option) {
                return None;
            }
            search.flip(option);
            search.flipped_at[option as usize] = FIXED;
        }
        Some(search)
    }

    /// Makes it prefer cheap options, or dear ones. Any cost will do until one is to be beaten.
    pub(crate) fn with_costs(mut self, maximize: bool) -> Self {
        let model = &self.model;
        let costs = || model.options().map(|option| model.cost(option)).filter(|&cost| cost != 0);
        let sum_of_sizes: f64 = costs().map(|cost| cost.unsigned_abs() as f64).sum();
        let mut budget = Budget {
            sign: if maximize { -1 } else { 1 },
            total: 0,
            limit: i128::MAX,
            weight: 0.0,
            weight_step: costs().count() as f64 / sum_of_sizes.max(1.0),
            savers: IndexSet::below(model.option_count()),
        };
        for option in model.options() {
            let price = budget.price(model, option);
            if self.is_taken[option as usize] {
                budget.total += price;
            }
            budget.savers.set(option, price < 0 && !self.is_fixed(option));
        }
        self.budget = Some(budget);
        self
    }

    /// From now on, only a solution that is better than `cost` will do.
    pub(crate) fn beat(&mut self, cost: i64) {
        let budget = self.budget.as_mut().expect("it has costs");
        budget.limit = budget.limit.min(i128::from(budget.sign) * i128::from(cost) - 1);
    }

    /// Takes up a solution in place of the options held, as far as the scope allows.
    pub(crate) fn move_to(&mut self, solution: &Solution) {
        let mut is_wanted = vec![false; self.model.option_count()];
        for option in solution.options() {
            is_wanted[option.index()] = true;
        }
        for (option, is_wanted) in (0..).zip(is_wanted) {
            if is_wanted != self.is_taken[option as usize] && !self.is_fixed(option) {
                self.flip(option);
            }
        }
        self.work += self.model.option_count() as u64;
    }

    /// Goes on until it holds a solution within the budget, or its work has reached `end`.
    pub(crate) fn search_until(&mut self, end: u64) -> Option<Solution> {
        while self.work < end {
            self.step += 1;
            self.work += STEP_WORK;
            let is_over_budget = self.budget.as_ref().is_some_and(|it| it.total > it.limit);
            let faults = self.wrong_items.members.len() + usize::from(is_over_budget);
            if faults == 0 {
                let taken = self.taken();
                self.work += self.model.option_count() as u64 + Solution::work(taken.len());
                return Some(Solution::new(&self.model, &taken));
            }
            match self.wrong_items.members.get(self.random.usize(..faults)) {
                Some(&item) => self.help_item(item),
                None => self.help_budget(),
            }
        }
        None
    }

    /// Drops up to `count` options at random, so that the next solution is another one.
    pub(crate) fn drop_some(&mut self, count: usize) {
        let mut taken = self.taken();
        taken.retain(|&option| !self.is_fixed(option));
        for option in self.random.choose_multiple(taken, count) {
            self.flip(option);
        }
    }

    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    pub(crate) fn steps(&self) -> u64 {
        self.step - FIRST_STEP
    }

    fn taken(&self) -> Vec<u32> {
        self.model.options().filter(|&option| self.is_taken[option as usize]).collect()
    }

    fn is_fixed(&self, option: u32) -> bool {
        self.flipped_at[option as usize] == FIXED
    }

    fn help_item(&mut self, item: u32) {
        let is_over = self.items[item as usize].takers > self.model.demand(item).high;
        let options = self.model.options_of(item);
        let helpful = options.iter().filter(|&&option| self.is_taken[option as usize] == is_over);
        let (best, work) = self.best_flip(helpful.copied());
        self.work += LOOK_WORK * options.len() as u64 + work;
        if best.is_none_or(|best| best.gain <= 0.0) {
            let state = &mut self.items[item as usize];
            let weight =
                if is_over { &mut state.weight_if_over } else { &mut state.weight_if_short };
            *weight = weight.saturating_add(1);
            self.judge(item);
        }
        if let Some(best) = best {
            self.flip(best.option);
        }
    }

    fn help_budget(&mut self) {
        let mut random = self.random.fork();
        let savers = &self.budget.as_ref().expect("it has costs").savers.members;
        let (best, work) = if savers.len() <= SAVERS_WEIGHED {
            self.best_flip(savers.iter().copied())
        } else {
            self.best_flip((0..SAVERS_WEIGHED).map(|_| savers[random.usize(..savers.len())]))
        };
        self.work += LOOK_WORK * savers.len().min(SAVERS_WEIGHED) as u64 + work;
        if let Some(budget) = &mut self.budget
            && best.is_none_or(|best| best.gain <= 0.0)
        {
            budget.weight += budget.weight_step;
        }
        if let Some(best) = best {
            self.flip(best.option);
        }
    }

    /// Returns the flip that gains most among the options that have rested, and the work of finding
    /// it. Of equal gains, the option that has rested longest wins.
    #[inline]
    fn best_flip(&self, options: impl Iterator<Item = u32>) -> (Option<Candidate>, u64) {
        let flipped_at = |option: u32| self.flipped_at[option as usize];
        let mut best: Option<Candidate> = None;
        let mut work = 0;
        for option in options.filter(|&option| flipped_at(option) + TABU < self.step) {
            let gain = self.gain_of_flip(option);
            work += LOOK_WORK * self.model.span(option).len() as u64;
            let is_better = best.is_none_or(|best| {
                gain > best.gain
                    || (gain == best.gain && flipped_at(option) < flipped_at(best.option))
            });
            if is_better {
                best = Some(Candidate { option, gain });
            }
        }
        (best, work)
    }

    #[inline]
    fn gain_of_flip(&self, option: u32) -> f64 {
        let drops = self.is_taken[option as usize];
        let entries = self.model.entries(option).iter();
        let at_items =
            entries.fold(0, |sum: i64, entry| sum.saturating_add(self.gain_at(entry, drops)));
        let Some(budget) = &self.budget else { return at_items as f64 };
        let price = budget.sign as f64 * self.model.cost(option) as f64;
        at_items as f64 + budget.weight * if drops { price } else { -price }
    }

    /// A colour counts each taker that disagrees with it.
    #[inline]
    fn gain_at(&self, entry: &Entry, drops: bool) -> i64 {
        let state = &self.items[entry.item as usize];
        if entry.color_id == 0 {
            return state.gains[usize::from(drops)].into();
        }
        let dissenters = state.takers - self.sharers[entry.color_id as usize];
        let harm = i64::from(dissenters) * i64::from(state.weight_if_over);
        if drops { harm } else { -harm }
    }

    fn flip(&mut self, option: u32) {
        let drops = self.is_taken[option as usize];
        self.is_taken[option as usize] = !drops;
        self.flipped_at[option as usize] = self.step;
        if let Some(budget) = &mut self.budget {
            let price = budget.price(&self.model, option);
            let change = if drops { -price } else { price };
            budget.total += change;
            budget.savers.set(option, change > 0);
        }
        for at in 0..self.model.span(option).len() {
            let Entry { item, color_id } = self.model.entries(option)[at];
            let state = &mut self.items[item as usize];
            let sharers = &mut self.sharers[color_id as usize];
            if drops {
                state.takers -= 1;
                *sharers -= u32::from(color_id != 0);
                state.agreeing_pairs -= u64::from(*sharers);
            } else {
                state.takers += 1;
                state.agreeing_pairs += u64::from(*sharers);
                *sharers += u32::from(color_id != 0);
            }
            self.judge(item);
            self.work += FLIP_WORK_PER_ENTRY;
        }
    }

    /// Brings an item's gains, and whether it is wrong, up to date.
    fn judge(&mut self, item: u32) {
        let demand = self.model.demand(item);
        let state = &mut self.items[item as usize];
        let takers = state.takers;
        let if_short = |holds: bool| if holds { state.weight_if_short } else { 0 };
        let if_over = |holds: bool| if holds { state.weight_if_over } else { 0 };
        let by_adding = if_short(takers < demand.low) - if_over(takers >= demand.high);
        let by_dropping = if_over(takers > demand.high) - if_short(takers <= demand.low);
        state.gains = [by_adding, by_dropping];

        let pairs = u64::from(takers) * u64::from(takers.saturating_sub(1)) / 2;
        let share_a_color = takers > 1 && state.agreeing_pairs == pairs;
        let is_wrong = takers < demand.low || (takers > demand.high && !share_a_color);
        self.wrong_items.set(item, is_wrong);
    }
}

/// A set of small numbers, from which a random member can be drawn.
struct IndexSet {
    members: Vec<u32>,
    places: Vec<Option<u32>>,
}

impl IndexSet {
    fn below(bound: usize) -> Self {
        Self { members: Vec::new(), places: vec![None; bound] }
    }

    #[inline]
    fn set(&mut self, index: u32, is_member: bool) {
        match (is_member, self.places[index as usize]) {
            (true, None) => {
                self.places[index as usize] = Some(self.members.len() as u32);
                self.members.push(index);
            }
            (false, Some(place)) => {
                self.places[index as usize] = None;
                self.members.swap_remove(place as usize);
                if let Some(&moved) = self.members.get(place as usize) {
                    self.places[moved as usize] = Some(place);
                }
            }
            (true, Some(_)) | (false, None) => {}
        }
    }
}
