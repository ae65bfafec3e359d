//! Proves that not even a fractional solution exists, as when 21 people are to fit 20 beds.
//!
//! By Farkas' lemma that is so exactly if the constraints have prices at which a solution would owe
//! more than its options can pay. Least squares finds them: give each option a share from 0 to 1,
//! and move one share at a time towards what its constraints lack. If the lack cannot be brought to
//! zero, it settles on such prices. They are rounded and checked in integers.

use super::scope::open_options;
use crate::engine::Scope;
use crate::problem::Model;

/// Moving each share this much too far makes them settle sooner.
const OVERSHOOT: f32 = 1.8;
/// The prices are checked after every so many sweeps.
const SWEEPS: u32 = 4;
/// The largest price, where nothing asks for simple ones.
const FINE: u32 = 1 << 24;

/// The linear relaxation: a constraint for each item, and one for each coloured entry.
///
/// A colour of an item is a variable too. It uses the item up, and its options imply it.
pub(crate) struct Farkas {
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

pub(crate) enum Verdict {
    Open,
    /// By these prices.
    Refuted(Vec<i64>),
    /// A fractional solution is so near that no proof is to be expected.
    Feasible,
}

impl Farkas {
    pub(crate) fn new(model: &Model, scope: &Scope) -> Self {
        let bounds_of = |item| (model.demand(item).low.into(), model.demand(item).high.into());
        let mut farkas = Self {
            bounds: model.items().map(bounds_of).collect(),
            variables: Vec::new(),
            terms: Vec::with_capacity(model.entry_count()),
            shares: Vec::new(),
            rows: Vec::new(),
            sweeps: 0,
        };
        // For each shade, its item and then the constraints of its entries.
        let mut shades = vec![Vec::new(); model.shade_count()];
        let mut constraints = Vec::new();
        for (option, is_required) in open_options(model, scope) {
            for entry in model.entries(option) {
                let Some(shade) = entry.shade.checked_sub(1) else {
                    constraints.push(entry.item);
                    continue;
                };
                let (list, implication) = (&mut shades[shade as usize], farkas.bounds.len() as u32);
                list.extend(list.is_empty().then_some(entry.item));
                list.push(implication);
                constraints.push(implication);
                farkas.bounds.push((-1, 0));
            }
            if is_required {
                for &constraint in &constraints {
                    let (low, high) = &mut farkas.bounds[constraint as usize];
                    (*low, *high) = (*low - 1, *high - 1);
                }
            } else {
                farkas.add_variable(&constraints, &[]);
            }
            constraints.clear();
        }
        for list in shades.iter().filter(|list| !list.is_empty()) {
            farkas.add_variable(&list[..1], &list[1..]);
        }
        farkas.shares = vec![0.0; farkas.variables.len()];
        farkas.rows = farkas.bounds.iter().map(|&(low, high)| Row::new(low, high)).collect();
        farkas
    }

    fn add_variable(&mut self, adds_to: &[u32], takes_from: &[u32]) {
        let start = self.terms.len() as u32;
        self.terms.extend(adds_to.iter().chain(takes_from));
        let (middle, end) = (start + adds_to.len() as u32, self.terms.len() as u32);
        self.variables.push(Variable { start, middle, end });
    }

    /// Makes a few sweeps, and tries the prices that they leave.
    pub(crate) fn step(&mut self) -> Verdict {
        (0..SWEEPS).for_each(|_| self.sweep());
        let squares: f32 = self.rows.iter().map(|row| row.lack * row.lack).sum();
        // One bed too few, spread over every constraint, still leaves 1 / constraints.
        if squares * (self.rows.len() as f32) < 1e-2 {
            return Verdict::Feasible;
        }
        let prices = self.prices(FINE);
        match self.balance(&prices).is_short() {
            true => Verdict::Refuted(prices),
            false => Verdict::Open,
        }
    }

    fn sweep(&mut self) {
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
    pub(crate) fn prices(&self, scale: u32) -> Vec<i64> {
        let largest = self.rows.iter().fold(0.0, |largest, row| row.lack.abs().max(largest));
        let factor = scale as f32 / largest;
        self.rows.iter().map(|row| (row.lack * factor).round() as i64).collect()
    }

    /// The whole of the proof. It holds for any prices, one for each constraint.
    pub(crate) fn balance(&self, prices: &[i64]) -> Balance {
        let mut balance = Balance::default();
        for (&price, &(low, high)) in prices.iter().zip(&self.bounds) {
            balance.needed += i128::from(price.max(0)) * i128::from(low);
            balance.allowed -= i128::from(price.min(0)) * i128::from(high);
        }
        for variable in &self.variables {
            let (adds_to, takes_from) = variable.constraints(&self.terms);
            let price = |of: &[u32]| of.iter().map(|&at| prices[at as usize]).sum::<i64>();
            balance.surplus += i128::from((price(adds_to) - price(takes_from)).max(0));
        }
        balance
    }

    pub(crate) fn sweeps(&self) -> u64 {
        self.sweeps
    }

    pub(crate) fn work(&self) -> u64 {
        let size = self.terms.len() + 2 * self.variables.len() + self.rows.len() + 1;
        (2 * self.sweeps + 4) * size as u64
    }
}

/// Weigh each constraint's sum by its price, and add them up. For a solution that is at least
/// `needed - allowed`, by the bounds. It is also at most `surplus`, which is what taking just the
/// variables of positive price would give.
#[derive(Default)]
pub(crate) struct Balance {
    needed: i128,
    allowed: i128,
    surplus: i128,
}

impl Balance {
    fn is_short(&self) -> bool {
        self.needed - self.allowed > self.surplus
    }

    /// What is needed and what is allowed, if those two alone make the proof.
    pub(crate) fn plain_sums(&self) -> Option<(u64, u64)> {
        let sums = u64::try_from(self.needed).ok().zip(u64::try_from(self.allowed).ok());
        sums.filter(|_| self.is_short() && self.surplus == 0)
    }
}

impl Variable {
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
