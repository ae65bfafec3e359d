//! The linear relaxation without costs, solved in least squares.
//!
//! Give each option a share from 0 to 1, and move one share at a time towards what its constraints
//! lack. If the lack cannot be brought to zero, it settles on the prices of Farkas' lemma.

use super::scope::open_options;
use crate::engine::Scope;
use crate::problem::Model;

/// Moving each share this much too far makes them settle sooner.
const OVERSHOOT: f32 = 1.8;

/// A constraint for each item, then one for each clique, then one for each coloured entry.
///
/// A colour of an item is a variable too. It uses the item up, and its options imply it.
pub(super) struct LeastSquares {
    /// The least and the most that each constraint may sum to. The items come first.
    bounds: Vec<(i64, i64)>,
    variables: Vec<Variable>,
    /// The constraints of all variables, end to end.
    terms: Vec<u32>,
    shares: Vec<f32>,
    rows: Vec<Row>,
    sweeps: u64,
}

/// It adds to the constraints `terms[start..middle]`, and takes from those up to `end`.
#[derive(Clone, Copy)]
struct Variable {
    start: u32,
    middle: u32,
    end: u32,
}

#[derive(Clone, Copy)]
struct Row {
    low: f32,
    high: f32,
    sum: f32,
    /// What would bring the sum within its bounds.
    lack: f32,
}

impl LeastSquares {
    pub(super) fn new(model: &Model, scope: &Scope, cliques: &[Vec<u32>]) -> Self {
        let bounds_of = |item| (model.demand(item).low.into(), model.demand(item).high.into());
        let mut system = Self {
            bounds: model.items().map(bounds_of).collect(),
            variables: Vec::new(),
            terms: Vec::with_capacity(model.entry_count()),
            shares: Vec::new(),
            rows: Vec::new(),
            sweeps: 0,
        };
        let mut memberships = Vec::new();
        for clique in cliques {
            memberships.extend(clique.iter().map(|&option| (option, system.bounds.len() as u32)));
            system.bounds.push((0, 1));
        }
        memberships.sort_unstable();
        // For each shade, its item and then the constraints of its entries.
        let mut shades = vec![Vec::new(); model.shade_count()];
        let mut constraints = Vec::new();
        for (option, is_required) in open_options(model, scope) {
            for entry in model.entries(option) {
                let Some(shade) = entry.shade.checked_sub(1) else {
                    constraints.push(entry.item);
                    continue;
                };
                let (list, implication) = (&mut shades[shade as usize], system.bounds.len() as u32);
                list.extend(list.is_empty().then_some(entry.item));
                list.push(implication);
                constraints.push(implication);
                system.bounds.push((-1, 0));
            }
            let from_here = &memberships[memberships.partition_point(|pair| pair.0 < option)..];
            constraints
                .extend(from_here.iter().take_while(|pair| pair.0 == option).map(|pair| pair.1));
            if is_required {
                for &constraint in &constraints {
                    let (low, high) = &mut system.bounds[constraint as usize];
                    (*low, *high) = (*low - 1, *high - 1);
                }
            } else {
                system.add_variable(&constraints, &[]);
            }
            constraints.clear();
        }
        for list in shades.iter().filter(|list| !list.is_empty()) {
            system.add_variable(&list[..1], &list[1..]);
        }
        system.shares = vec![0.0; system.variables.len()];
        system.rows = system.bounds.iter().map(|&(low, high)| Row::new(low, high)).collect();
        system
    }

    fn add_variable(&mut self, adds_to: &[u32], takes_from: &[u32]) {
        let start = self.terms.len() as u32;
        self.terms.extend(adds_to.iter().chain(takes_from));
        let (middle, end) = (start + adds_to.len() as u32, self.terms.len() as u32);
        self.variables.push(Variable { start, middle, end });
    }

    /// Whether a fractional solution is so near that no proof is to be expected.
    pub(super) fn is_nearly_feasible(&self) -> bool {
        let squares: f32 = self.rows.iter().map(|row| row.lack * row.lack).sum();
        // One bed too few, spread over every constraint, still leaves 1 / constraints.
        squares * (self.rows.len() as f32) < 1e-2
    }

    pub(super) fn sweep(&mut self) {
        self.sweeps += 1;
        for (variable, share) in self.variables.iter().zip(&mut self.shares) {
            let (adds_to, takes_from) = variable.constraints(&self.terms);
            let lack = |of: &[u32]| of.iter().map(|&at| self.rows[at as usize].lack).sum::<f32>();
            let pull = (lack(adds_to) - lack(takes_from)) / (variable.end - variable.start) as f32;
            let wanted = (*share + OVERSHOOT * pull).clamp(0.0, 1.0);
            let change = wanted - std::mem::replace(share, wanted);
            if change != 0.0 {
                adds_to.iter().for_each(|&at| self.rows[at as usize].add(change));
                takes_from.iter().for_each(|&at| self.rows[at as usize].add(-change));
            }
        }
    }

    /// The lacks in whole numbers, of which the largest is `scale`.
    pub(super) fn prices(&self, scale: u32) -> Vec<i64> {
        let largest = self.rows.iter().fold(0.0, |largest, row| row.lack.abs().max(largest));
        let factor = scale as f32 / largest;
        self.rows.iter().map(|row| (row.lack * factor).round() as i64).collect()
    }

    /// Takes what a variable has over off the price of a constraint that admits only one. That costs
    /// no more than the surplus did, and it serves all the constraint's variables at once.
    pub(super) fn tax(&self, prices: &mut [i64]) {
        for variable in &self.variables {
            let mut constraints = variable.constraints(&self.terms).0.iter().map(|&at| at as usize);
            let surplus = variable.price(&self.terms, prices);
            if surplus > 0
                && let Some(at) = constraints.find(|&at| self.bounds[at].1 == 1)
            {
                prices[at] -= surplus;
            }
        }
    }

    /// The whole of the proof. It holds for any prices, one for each constraint.
    pub(super) fn balance(&self, prices: &[i64]) -> Balance {
        let mut balance = Balance::default();
        for (&price, &(low, high)) in prices.iter().zip(&self.bounds) {
            balance.needed += i128::from(price.max(0)) * i128::from(low);
            balance.allowed -= i128::from(price.min(0)) * i128::from(high);
        }
        for variable in &self.variables {
            balance.surplus += i128::from(variable.price(&self.terms, prices).max(0));
        }
        balance
    }

    pub(super) fn sweeps(&self) -> u64 {
        self.sweeps
    }

    pub(super) fn work(&self) -> u64 {
        let size = self.terms.len() + 2 * self.variables.len() + self.rows.len() + 1;
        (2 * self.sweeps + 4) * size as u64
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
        let sums = u64::try_from(self.needed).ok().zip(u64::try_from(self.allowed).ok());
        sums.filter(|_| self.is_short() && self.surplus == 0)
    }
}

impl Variable {
    fn price(&self, terms: &[u32], prices: &[i64]) -> i64 {
        let (adds_to, takes_from) = self.constraints(terms);
        let total = |of: &[u32]| of.iter().map(|&at| prices[at as usize]).sum::<i64>();
        total(adds_to) - total(takes_from)
    }

    fn constraints<'a>(&self, terms: &'a [u32]) -> (&'a [u32], &'a [u32]) {
        terms[self.start as usize..self.end as usize].split_at((self.middle - self.start) as usize)
    }
}

impl Row {
    fn new(low: i64, high: i64) -> Self {
        let mut row = Self { low: low as f32, high: high as f32, sum: 0.0, lack: 0.0 };
        row.add(0.0);
        row
    }

    #[inline]
    fn add(&mut self, change: f32) {
        self.sum += change;
        let raised = if self.sum < self.low { self.low } else { self.sum };
        self.lack = if raised > self.high { self.high } else { raised } - self.sum;
    }
}
