//! Proves that not even a fractional solution exists, as when 21 people are to fit 20 beds.
//!
//! By Farkas' lemma that is so exactly if the constraints have prices at which a solution would owe
//! more than its options can pay. [`LeastSquares`] proposes prices, and checks them in integers. If
//! it finds a fractional solution instead, it tries once more with [`Cliques`] as constraints too.

use std::sync::Arc;

use super::cliques::Cliques;
use super::journal::{PricedRows, Row};
use super::least_squares::LeastSquares;
use super::scope::open_options;
use crate::engine::Scope;
use crate::problem::Model;
use crate::search::Next;

/// The iterations between two checks of the prices.
const ITERATIONS: u32 = 4;
/// The largest price.
const FINE_SCALE: u32 = 1 << 24;
/// The largest price in a proof that a person could check.
const SIMPLE_SCALE: u32 = 12;

pub(crate) struct Farkas {
    model: Arc<Model>,
    scope: Scope,
    system: LeastSquares,
    cliques: Option<Cliques>,
    is_growing_cliques: bool,
    /// The work of the system without cliques, once that is over.
    earlier_work: u64,
}

/// Prices that prove a shortage: one for each constraint, the items first.
pub(crate) struct Certificate(Vec<i64>);

/// Items whose lower bounds, each times its weight, add up to more than other items allow.
#[derive(Clone, Debug)]
pub(crate) struct Shortage {
    /// For each item: positive if it needs, and negative if it allows.
    pub weights: Vec<i64>,
    pub needed: u64,
    pub allowed: u64,
}

impl Farkas {
    pub(crate) fn new(model: &Arc<Model>, scope: &Scope) -> Self {
        Self {
            model: Arc::clone(model),
            scope: scope.clone(),
            system: LeastSquares::new(model, scope, &[]),
            cliques: None,
            is_growing_cliques: false,
            earlier_work: 0,
        }
    }

    /// Makes a few iterations and tries the prices that they leave, or grows one clique.
    pub(crate) fn step(&mut self) -> Next<Certificate> {
        if self.is_growing_cliques
            && let Some(cliques) = &mut self.cliques
        {
            self.is_growing_cliques = cliques.grow_one(&self.model);
            if !self.is_growing_cliques && !cliques.found.is_empty() {
                self.earlier_work = self.system.work();
                self.system = LeastSquares::new(&self.model, &self.scope, &cliques.found);
            }
            return Next::NotYet;
        }
        if self.system.is_nearly_feasible() {
            if self.cliques.is_some() {
                return Next::Retire;
            }
            self.cliques = Some(Cliques::new(&self.model));
            self.is_growing_cliques = true;
            return Next::NotYet;
        }
        for _ in 0..ITERATIONS {
            self.system.iterate();
        }
        let prices = self.fine_prices();
        if self.system.balance(&prices).is_short() {
            Next::Found(Certificate(prices))
        } else {
            Next::NotYet
        }
    }

    fn fine_prices(&self) -> Vec<i64> {
        let mut prices = self.system.prices(FINE_SCALE);
        self.system.repair(&mut prices);
        prices
    }

    /// The proof that the last step found, row by row.
    pub(crate) fn priced_rows(&self) -> PricedRows {
        let model = &self.model;
        let cliques = self.cliques.iter().flat_map(|cliques| &cliques.found);
        let mut rows: Vec<Row> = model.items().map(Row::Item).collect();
        rows.extend(cliques.map(|members| Row::Clique(members[..].into())));
        for (option, _) in open_options(model, &self.scope) {
            let colored = model.entries(option).iter().filter(|entry| entry.color_id != 0);
            rows.extend(colored.map(|entry| Row::Color { option, color_id: entry.color_id }));
        }
        let prices = self
            .simple_certificate()
            .map_or_else(|| self.fine_prices(), |Certificate(prices)| prices);
        // Here a positive price is on the lower bound, and only that of an item can fail.
        let priced = rows.into_iter().zip(prices.into_iter().map(|price| -price));
        priced.filter(|(row, price)| *price > 0 || matches!(row, Row::Item(_))).collect()
    }

    /// The present prices in small numbers, if they prove it and leave no option a surplus.
    pub(crate) fn simple_certificate(&self) -> Option<Certificate> {
        let mut rounded = (1..=SIMPLE_SCALE).map(|scale| self.system.prices(scale));
        rounded.find(|prices| self.system.balance(prices).plain_sums().is_some()).map(Certificate)
    }

    /// The items that a proof rests on, ascending.
    pub(crate) fn items_of(&self, Certificate(prices): &Certificate) -> Vec<u32> {
        let model = &self.model;
        let mut items: Vec<u32> =
            model.items().filter(|&item| prices[item as usize] != 0).collect();
        let cliques = self.cliques.iter().flat_map(|cliques| &cliques.found);
        for (clique, &price) in cliques.zip(&prices[model.item_count()..]) {
            if price == 0 {
                continue;
            }
            // A clique rests on the items that two of its members share.
            let entries = clique.iter().flat_map(|&member| model.entries(member));
            let mut held: Vec<u32> = entries.map(|entry| entry.item).collect();
            held.sort_unstable();
            items.extend(held.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]));
        }
        items.sort_unstable();
        items.dedup();
        items
    }

    /// A proof as two sums, if it needs nothing but the items' bounds.
    pub(crate) fn shortage(&self, Certificate(mut weights): Certificate) -> Option<Shortage> {
        weights[self.model.item_count()..].fill(0);
        let (needed, allowed) = self.system.balance(&weights).plain_sums()?;
        weights.truncate(self.model.item_count());
        if allowed > 0 { Some(Shortage { weights, needed, allowed }) } else { None }
    }

    pub(crate) fn iterations(&self) -> u64 {
        self.system.iterations()
    }

    pub(crate) fn work(&self) -> u64 {
        let of_cliques = self.cliques.as_ref().map_or(0, |cliques| cliques.work);
        self.earlier_work + of_cliques + self.system.work()
    }
}
