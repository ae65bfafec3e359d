//! Belief propagation, held at the edge of freezing. It fills large Latin squares and sudoku that
//! have many holes, and proves nothing.
//!
//! Each option has a weight, and each item divides the weights of its options by how much their
//! rivals want it. With no *sharpness*, an option counts among its own rivals, which is Sinkhorn
//! scaling. With full sharpness it does not, which is belief propagation. The sharpness is steered
//! so that most items all but settle on one option. The weights then wander among near-solutions
//! until they meet a solution. Floats only guide: the favourites are checked before they are given.

use std::sync::Arc;

use fastrand::Rng;

use crate::engine::Matrix;
use crate::problem::{FlatLists, Model, Solution};
use crate::search::{Method, Next, Task};

/// The part of its item's weight that a favourite is to have, on average.
const AIM: f32 = 0.92;
/// How far the sharpness moves for each unit by which that is missed, and its range.
const STEERING: f32 = 0.01;
const MIN_SHARPNESS: f32 = 0.91;
const MAX_SHARPNESS: f32 = 3.0;
/// Sharpness beyond this goes into a bonus for likely options, at the given rate.
const KNEE: f32 = 0.95;
const BONUS_RATE: f32 = 20.0;
/// A divisor is at least this part of its item's weight, so that no option is ruled out for good.
const MIN_RIVALRY: f32 = 0.003;
const MAX_DIVISOR: f32 = 1e6;
/// The weights start up to this much above 1.
const NOISE: f32 = 0.1;

const ITERATIONS_PER_CHECK: u64 = 8;
/// Some runs never meet a solution. The first is given up after this many iterations, and each
/// later one gets a quarter more.
const FIRST_PATIENCE: u64 = 400;

const SET_UP_WORK_PER_ENTRY: u64 = 15;
const ITEM_WORK: u64 = 10;
const ENTRY_WORK: u64 = 2;

/// For problems without colours or multiplicities.
pub(crate) struct BeliefPropagation {
    model: Arc<Model>,
    /// The options that the scope and its forced moves take, unless those refute it.
    forced: Option<Vec<u32>>,
    /// The items that have live options, and the list of those for each.
    items: Vec<ItemBelief>,
    options_of: FlatLists<u32>,
    /// For each entry of those lists, the divisor that its item last applied.
    divisors: Vec<f32>,
    options: Vec<OptionBelief>,
    sharpness: f32,
    random: Rng,
    iterations: u64,
    patience: u64,
    restart_at: u64,
    work: u64,
}

struct ItemBelief {
    item: u32,
    is_needed: bool,
    favorite: u32,
}

#[derive(Clone, Copy, Default)]
struct OptionBelief {
    weight: f32,
    /// Its part of the weight of the last item that looked at it.
    likelihood: f32,
    /// The factor in its weight that favours it for being likely.
    bonus: f32,
}

impl BeliefPropagation {
    pub(crate) fn new(Task { model, settings, scope, .. }: &Task) -> Self {
        debug_assert!(!model.has_multiplicities() && !model.has_colors());
        let mut matrix = Matrix::new(model, None);
        let is_open = matrix.settle_at(scope);
        let mut items = Vec::new();
        let mut options_of = FlatLists::default();
        for item in model.items() {
            let options = model.options_of(item).iter().copied();
            let mut live = options.filter(|&option| matrix.is_live(option)).peekable();
            if let Some(&favorite) = live.peek() {
                items.push(ItemBelief { item, is_needed: matrix.need(item) > 0, favorite });
                options_of.push(live);
            }
        }
        Self {
            model: Arc::clone(model),
            forced: is_open.then(|| matrix.chosen().to_vec()),
            items,
            divisors: vec![1.0; options_of.total()],
            options_of,
            options: vec![OptionBelief::default(); model.option_count()],
            sharpness: MIN_SHARPNESS,
            random: Rng::with_seed(settings.seed.unwrap_or(0)),
            iterations: 0,
            patience: FIRST_PATIENCE,
            restart_at: 0,
            work: SET_UP_WORK_PER_ENTRY * model.entry_count() as u64,
        }
    }

    fn restart(&mut self) {
        self.restart_at = self.iterations + self.patience;
        self.patience += self.patience / 4;
        self.sharpness = MIN_SHARPNESS;
        self.divisors.fill(1.0);
        for option in &mut self.options {
            let weight = 1.0 + NOISE * self.random.f32();
            *option = OptionBelief { weight, likelihood: 0.0, bonus: 1.0 };
        }
    }

    /// Gives each item a turn. If it `PICKS` favourites, which is much of the time that a turn
    /// takes, it returns the mean likelihood of those of the needed items.
    fn iterate<const PICKS: bool>(&mut self) -> f32 {
        let discount = self.sharpness.min(KNEE);
        let mut sum_of_likelihoods = 0.0;
        let mut needed_items = 0;
        for (at, item) in self.items.iter_mut().enumerate() {
            let options = self.options_of.get(at);
            let divisors = &mut self.divisors[self.options_of.span(at)];
            // An item that may stay empty has that as one more choice.
            let mut total = if item.is_needed { f32::MIN_POSITIVE } else { 1.0 };
            let mut heaviest = 0.0;
            for (&option, &divisor) in options.iter().zip(&*divisors) {
                let weight = &mut self.options[option as usize].weight;
                *weight *= divisor;
                total += *weight;
                if PICKS && *weight > heaviest {
                    heaviest = *weight;
                    item.favorite = option;
                }
            }
            let per_total = total.recip();
            for (&option, divisor) in options.iter().zip(divisors) {
                let belief = &mut self.options[option as usize];
                let rivalry = (total - discount * belief.weight).max(MIN_RIVALRY * total);
                *divisor = rivalry.clamp(MAX_DIVISOR.recip(), MAX_DIVISOR);
                belief.likelihood = belief.weight * per_total;
                belief.weight /= *divisor;
            }
            if PICKS && item.is_needed {
                sum_of_likelihoods += heaviest * per_total;
                needed_items += 1;
            }
        }
        let bonus_rate = BONUS_RATE * (self.sharpness - discount);
        for belief in &mut self.options {
            let bonus = 1.0 + bonus_rate * belief.likelihood;
            belief.weight *= bonus / belief.bonus;
            belief.bonus = bonus;
        }
        self.iterations += 1;
        self.work += ITEM_WORK * self.items.len() as u64
            + ENTRY_WORK * self.divisors.len() as u64
            + self.options.len() as u64;
        sum_of_likelihoods / needed_items.max(1) as f32
    }

    /// The favourites of the needed items, if no two of them have an item in common.
    fn favorites_that_fit(&self) -> Option<Vec<u32>> {
        let mut is_covered = vec![false; self.model.item_count()];
        let mut favorites = Vec::new();
        for belief in self.items.iter().filter(|belief| belief.is_needed) {
            if is_covered[belief.item as usize] {
                continue;
            }
            for entry in self.model.entries(belief.favorite) {
                if is_covered[entry.item as usize] {
                    return None;
                }
                is_covered[entry.item as usize] = true;
            }
            favorites.push(belief.favorite);
        }
        Some(favorites)
    }
}

impl Method<Solution> for BeliefPropagation {
    fn run(&mut self, fuel: u64) -> Next<Solution> {
        if self.forced.is_none() {
            return Next::Retire;
        }
        let end = self.work + fuel;
        while self.work < end {
            self.work += 1;
            if self.iterations >= self.restart_at {
                self.restart();
            }
            if !(self.iterations + 1).is_multiple_of(ITERATIONS_PER_CHECK) {
                self.iterate::<false>();
                continue;
            }
            let likelihood = self.iterate::<true>();
            let steered = self.sharpness + STEERING * (AIM - likelihood);
            self.sharpness = steered.clamp(MIN_SHARPNESS, MAX_SHARPNESS);
            if let Some(mut chosen) = self.favorites_that_fit() {
                // One solution is all that it gives.
                chosen.extend(self.forced.take().into_iter().flatten());
                return Next::Found(Solution::new(&self.model, &chosen));
            }
        }
        Next::NotYet
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn nodes(&self) -> u64 {
        self.iterations
    }
}
