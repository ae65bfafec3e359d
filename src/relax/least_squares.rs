//! The linear relaxation without costs, solved in least squares.
//!
//! Give each option a value from 0 to 1, and move one value at a time towards what its constraints
//! lack. If the lack cannot be brought to zero, it settles on the prices of Farkas' lemma.

use super::scope::open_options;
use crate::engine::Scope;
use crate::problem::{FlatLists, Model};

/// Moving each value this much too far makes them settle sooner.
const OVERSHOOT: f32 = 1.8;
/// A system is nearly feasible if the sum of its squared lacks, times their number, is below this.
const NEARLY_FEASIBLE: f32 = 1e-2;

/// A constraint for each item, then one for each clique, then one for each coloured entry.
///
/// A colour of an item is a variable too. It uses the item up, and its options imply it.
pub(super) struct LeastSquares {
    /// The least and the most that each constraint may sum to. The items come first.
    bounds: Vec<Bounds>,
    variables: Variables,
    values: Vec<f32>,
    sums: Vec<RunningSum>,
    iterations: u64,
}

#[derive(Clone, Copy)]
struct Bounds {
    low: i64,
    high: i64,
}

/// For each variable, the constraints that it adds to, and those that it takes from.
#[derive(Default)]
struct Variables {
    adds_to: FlatLists<u32>,
    takes_from: FlatLists<u32>,
}

/// A constraint under the present values.
#[derive(Clone, Copy)]
struct RunningSum {
    low: f32,
    high: f32,
    sum: f32,
    /// What would bring the sum within its bounds.
    lack: f32,
}

/// One colour of one item, and the constraint of each entry that gives it.
#[derive(Clone, Default)]
struct ColorUses {
    item: u32,
    implications: Vec<u32>,
}

impl LeastSquares {
    pub(super) fn new(model: &Model, scope: &Scope, cliques: &[Vec<u32>]) -> Self {
        let bounds_of = |item| {
            let demand = model.demand(item);
            Bounds { low: demand.low.into(), high: demand.high.into() }
        };
        let mut system = Self {
            bounds: model.items().map(bounds_of).collect(),
            variables: Variables::default(),
            values: Vec::new(),
            sums: Vec::new(),
            iterations: 0,
        };
        // Each member of a clique, with the clique's constraint.
        let mut memberships = Vec::new();
        for clique in cliques {
            let constraint = system.add_constraint(0, 1);
            memberships.extend(clique.iter().map(|&option| (option, constraint)));
        }
        memberships.sort_unstable();

        let mut colors = vec![ColorUses::default(); model.color_id_count()];
        let mut constraints = Vec::new();
        for (option, is_required) in open_options(model, scope) {
            constraints.clear();
            for entry in model.entries(option) {
                if entry.color_id == 0 {
                    constraints.push(entry.item);
                    continue;
                }
                let implication = system.add_constraint(-1, 0);
                constraints.push(implication);
                let color = &mut colors[entry.color_id as usize - 1];
                color.item = entry.item;
                color.implications.push(implication);
            }
            let first = memberships.partition_point(|&(member, _)| member < option);
            let own = memberships[first..].iter().take_while(|&&(member, _)| member == option);
            constraints.extend(own.map(|&(_, constraint)| constraint));
            if is_required {
                for &constraint in &constraints {
                    system.bounds[constraint as usize].low -= 1;
                    system.bounds[constraint as usize].high -= 1;
                }
            } else {
                system.variables.push(&constraints, &[]);
            }
        }
        for color in colors.iter().filter(|color| !color.implications.is_empty()) {
            system.variables.push(&[color.item], &color.implications);
        }
        system.values = vec![0.0; system.variables.len()];
        system.sums = system.bounds.iter().copied().map(RunningSum::new).collect();
        system
    }

    /// Returns the number of the new constraint.
    fn add_constraint(&mut self, low: i64, high: i64) -> u32 {
        self.bounds.push(Bounds { low, high });
        self.bounds.len() as u32 - 1
    }

    /// Whether a fractional solution is so near that no proof is to be expected.
    pub(super) fn is_nearly_feasible(&self) -> bool {
        let squares: f32 = self.sums.iter().map(|sum| sum.lack * sum.lack).sum();
        // One bed too few, spread over every constraint, still leaves 1 / constraints.
        squares * (self.sums.len() as f32) < NEARLY_FEASIBLE
    }

    /// Moves the value of each variable in turn.
    pub(super) fn iterate(&mut self) {
        self.iterations += 1;
        for (variable, value) in self.values.iter_mut().enumerate() {
            let adds_to = self.variables.adds_to.get(variable);
            let takes_from = self.variables.takes_from.get(variable);
            let lack = |of: &[u32]| of.iter().map(|&at| self.sums[at as usize].lack).sum::<f32>();
            let pull =
                (lack(adds_to) - lack(takes_from)) / (adds_to.len() + takes_from.len()) as f32;
            let new_value = (*value + OVERSHOOT * pull).clamp(0.0, 1.0);
            let change = new_value - *value;
            *value = new_value;
            if change != 0.0 {
                for &constraint in adds_to {
                    self.sums[constraint as usize].add(change);
                }
                for &constraint in takes_from {
                    self.sums[constraint as usize].add(-change);
                }
            }
        }
    }

    /// The lacks in whole numbers, of which the largest is `scale`.
    pub(super) fn prices(&self, scale: u32) -> Vec<i64> {
        let largest = self.sums.iter().fold(0.0, |largest, sum| sum.lack.abs().max(largest));
        let factor = scale as f32 / largest;
        // The factor can be infinite. Prices of 32 bits still add up without overflow.
        self.sums.iter().map(|sum| i64::from((sum.lack * factor).round() as i32)).collect()
    }

    /// Takes each variable's surplus off the price of a constraint that admits only one. That costs
    /// no more than the surplus did, and it serves all the constraint's variables at once.
    pub(super) fn repair(&self, prices: &mut [i64]) {
        let admits_one = |&&constraint: &&u32| self.bounds[constraint as usize].high == 1;
        for variable in 0..self.variables.len() {
            let adds_to = self.variables.adds_to.get(variable);
            let surplus = self.variables.price(variable, prices);
            if surplus > 0
                && let Some(&constraint) = adds_to.iter().find(admits_one)
            {
                prices[constraint as usize] -= surplus;
            }
        }
    }

    /// Adds up the constraints under `prices`, one for each, in integers. This is the whole of the
    /// proof, and it holds for any prices.
    pub(super) fn balance(&self, prices: &[i64]) -> Balance {
        let mut balance = Balance::default();
        for (&price, &Bounds { low, high }) in prices.iter().zip(&self.bounds) {
            balance.needed += i128::from(price.max(0)) * i128::from(low);
            balance.allowed -= i128::from(price.min(0)) * i128::from(high);
        }
        for variable in 0..self.variables.len() {
            balance.surplus += i128::from(self.variables.price(variable, prices).max(0));
        }
        balance
    }

    pub(super) fn iterations(&self) -> u64 {
        self.iterations
    }

    pub(super) fn work(&self) -> u64 {
        let terms = self.variables.adds_to.total() + self.variables.takes_from.total();
        let size = terms + 2 * self.variables.len() + self.sums.len() + 1;
        (2 * self.iterations + 4) * size as u64
    }
}

/// Weigh each constraint's sum by its price, and add them up. For a solution that is at least
/// `needed - allowed`, by the bounds. It is also at most `surplus`, which is what taking just the
/// variables of positive price would give.
#[derive(Default)]
pub(super) struct Balance {
    needed: i128,
    allowed: i128,
    surplus: i128,
}

impl Balance {
    pub(super) fn is_short(&self) -> bool {
        self.needed - self.allowed > self.surplus
    }

    /// What is needed and what is allowed, if those two alone make the proof.
    pub(super) fn plain_sums(&self) -> Option<(u64, u64)> {
        if !self.is_short() || self.surplus != 0 {
            return None;
        }
        Some((self.needed.try_into().ok()?, self.allowed.try_into().ok()?))
    }
}

impl Variables {
    fn push(&mut self, adds_to: &[u32], takes_from: &[u32]) {
        self.adds_to.push(adds_to.iter().copied());
        self.takes_from.push(takes_from.iter().copied());
    }

    fn len(&self) -> usize {
        self.adds_to.len()
    }

    fn price(&self, variable: usize, prices: &[i64]) -> i64 {
        let total = |of: &[u32]| of.iter().map(|&at| prices[at as usize]).sum::<i64>();
        total(self.adds_to.get(variable)) - total(self.takes_from.get(variable))
    }
}

impl RunningSum {
    fn new(Bounds { low, high }: Bounds) -> Self {
        let mut sum = Self { low: low as f32, high: high as f32, sum: 0.0, lack: 0.0 };
        sum.add(0.0);
        sum
    }

    #[inline]
    fn add(&mut self, change: f32) {
        self.sum += change;
        let raised = if self.sum < self.low { self.low } else { self.sum };
        let within_bounds = if raised > self.high { self.high } else { raised };
        self.lack = within_bounds - self.sum;
    }
}
