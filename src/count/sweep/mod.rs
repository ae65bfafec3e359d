//! Counts by dynamic programming over a frontier, where solutions are far too many to visit.
//!
//! An *anchor* is an item with room for one option. The anchors come in a fixed order, and each
//! *step* decides all options that its anchor has left. An item is *open* while some of its options
//! are decided and some are not. Partial solutions that agree on the open items have the same
//! future, so they are one *state*, with a count.
//!
//! ```text
//!   A A B C C D      dominoes, swept row by row: only the cells marked ? are open, and all
//!   E E B ? ? D      tilings of the part above that cover the same of them are one state
//!   ? ? ? . . .
//! ```
//!
//! Counts move forward from layer to layer, and a layer is freed after its step. If the transitions
//! are kept instead, they form a decision diagram.

mod guards;
mod key;
mod layer;
mod layout;
mod outcome;
mod pass;
mod sieve;
mod step;

use std::sync::Arc;

use super::Count;
use super::instance::Instance;
use super::order::{Orderer, cost};
use crate::engine::Scope;
use crate::parts::Residual;
use crate::problem::Model;
use crate::search::{Method, Next};
pub(super) use outcome::{Edge, Keeps, Swept, Transitions};
use pass::{AnyPass, PassProgress};

/// The search for an order gets this fraction of the work that the sweep is forecast to take, but
/// never more than the sweep has had.
const ORDER_FRACTION: f64 = 0.12;
/// A sweep starts again in an order that costs at most this fraction of what it has left.
const WORTH_A_RESTART: f64 = 0.6;
/// A forecast looks at no more than this many of the steps to come.
const FORECAST_STEPS: usize = 128;
/// The work of making the instance, for each item and entry, and of judging an order, for each
/// step.
const WORK_PER_ENTRY: u64 = 25;
const WORK_PER_WIDTH: u64 = 20;

pub(super) struct Sweep {
    /// There is none if the forced moves fail.
    instance: Option<Arc<Instance>>,
    orderer: Option<Orderer>,
    /// Whether the orderer has an order that has not been weighed against the present one.
    has_new_order: bool,
    keeps: Keeps,
    max_bytes: usize,
    /// There is none before the first order, or after one that proved too wide.
    pass: Option<Box<dyn AnyPass>>,
    /// The widths of the order that was tried last.
    widths: Option<Vec<f32>>,
    /// The work of setting out, and the work and the states of the passes that have ended.
    earlier_work: u64,
    earlier_states: u64,
    work_left: f64,
}

impl Sweep {
    /// Its states and transitions may take `max_bytes`.
    pub(super) fn new(model: &Arc<Model>, scope: &Scope, keeps: Keeps, max_bytes: usize) -> Self {
        let instance = Residual::new(model, scope).map(Instance::new).map(Arc::new);
        Self {
            orderer: instance.as_deref().and_then(Orderer::new),
            instance,
            has_new_order: true,
            keeps,
            max_bytes,
            pass: None,
            widths: None,
            earlier_work: WORK_PER_ENTRY * (model.entry_count() + model.item_count()) as u64,
            earlier_states: 0,
            work_left: 0.0,
        }
    }

    /// Starts again in the best order known, and keeps something else.
    pub(super) fn restart(&mut self, keeps: Keeps) {
        self.end_pass();
        self.keeps = keeps;
        self.widths = None;
        self.has_new_order = true;
    }

    pub(super) fn steps(&self) -> usize {
        self.widths.as_ref().map_or(0, Vec::len)
    }

    /// The memory that the largest step is forecast to need.
    pub(super) fn forecast_bytes(&self) -> f64 {
        let progress = self.progress();
        let most_states = self.forecast_states().fold(1.0, f64::max);
        let growth = most_states / progress.peak_states.max(1) as f64;
        progress.peak_bytes as f64 * growth.max(1.0)
    }

    fn progress(&self) -> PassProgress {
        self.pass.as_ref().map(|pass| pass.progress()).unwrap_or_default()
    }

    fn end_pass(&mut self) {
        let progress = self.progress();
        self.earlier_work += progress.work;
        self.earlier_states += progress.states;
        self.pass = None;
    }

    fn wants_better_order(&self, orderer: &Orderer) -> bool {
        if self.widths.is_none() && !orderer.is_ready() {
            return true;
        }
        let swept = (self.earlier_work + self.progress().work) as f64;
        let allowance = if self.pass.is_some() {
            (ORDER_FRACTION * self.work_left).min(swept)
        } else if self.has_new_order {
            0.0
        } else {
            ORDER_FRACTION * swept
        };
        !orderer.is_exhausted() && (orderer.work as f64) < allowance
    }

    /// Starts a pass in the orderer's best order, unless the present one is nearer its end.
    fn weigh_new_order(&mut self, instance: &Arc<Instance>, orderer: &Orderer) {
        let best = orderer.best();
        self.earlier_work += WORK_PER_WIDTH * best.widths.len() as u64;
        let cost_left = self.widths.as_ref().map(|widths| cost(&widths[self.progress().place..]));
        if cost_left.is_none_or(|cost_left| cost(&best.widths) < WORTH_A_RESTART * cost_left) {
            self.end_pass();
            self.pass = pass::start(instance, &best.anchors, self.keeps.clone(), self.max_bytes);
            self.widths = Some(best.widths.clone());
            self.work_left = 0.0;
        }
    }

    /// Forecasts the states of some evenly spaced steps to come. It takes them to grow with the
    /// width as they have up to the largest step so far, which is too hopeful while they are still
    /// filling up.
    fn forecast_states(&self) -> impl ExactSizeIterator<Item = f64> {
        let progress = self.progress();
        let widths = self.widths.as_deref().unwrap_or_default();
        let peak_width = f64::from(widths.get(progress.peak_place).copied().unwrap_or(0.0));
        let peak_states = progress.peak_states.max(1) as f64;
        let doublings_per_bit = (peak_states.log2() / peak_width.max(1.0)).min(1.0);
        let ahead = widths.get(progress.place + 1..).unwrap_or_default();
        ahead.iter().step_by(1 + ahead.len() / FORECAST_STEPS).map(move |&width| {
            peak_states * (doublings_per_bit * (f64::from(width) - peak_width)).exp2()
        })
    }

    /// Forecasts the work that the present pass has left.
    fn forecast_work(&self) -> f64 {
        if self.pass.is_none() {
            return f64::INFINITY;
        }
        let progress = self.progress();
        let forecasts = self.forecast_states();
        let steps_left = self.steps().saturating_sub(progress.place + 1);
        let steps_per_forecast = steps_left as f64 / forecasts.len().max(1) as f64;
        let states_left = progress.waiting as f64 + steps_per_forecast * forecasts.sum::<f64>();
        let work_per_state = progress.state_work as f64 / (1 + progress.states) as f64;
        states_left * work_per_state
    }

    /// Spends `fuel` on the order or on the pass, whichever is due.
    fn turn(&mut self, instance: &Arc<Instance>, orderer: &mut Orderer, fuel: u64) -> Next<Swept> {
        if self.wants_better_order(orderer) {
            let end = orderer.work + fuel;
            while orderer.work < end && self.wants_better_order(orderer) {
                self.has_new_order |= orderer.improve();
            }
            return Next::NotYet;
        }
        if self.has_new_order {
            self.has_new_order = false;
            self.weigh_new_order(instance, orderer);
            return Next::NotYet;
        }
        let Some(pass) = &mut self.pass else { return Next::Retire };
        match pass.advance(fuel) {
            Ok(Some(swept)) => {
                self.end_pass();
                self.work_left = 0.0;
                return Next::Found(swept);
            }
            Ok(None) => {}
            Err(_) => self.end_pass(),
        }
        self.work_left = self.forecast_work();
        Next::NotYet
    }
}

/// It finds one result, or retires because no order is narrow enough for the memory.
impl Method<Swept> for Sweep {
    fn run(&mut self, fuel: u64) -> Next<Swept> {
        let Some(instance) = self.instance.clone() else {
            return Next::Found(Swept::Count(Count::default()));
        };
        let Some(mut orderer) = self.orderer.take() else { return Next::Retire };
        let next = self.turn(&instance, &mut orderer, fuel);
        self.orderer = Some(orderer);
        next
    }

    fn work(&self) -> u64 {
        let ordering = self.orderer.as_ref().map_or(0, |orderer| orderer.work);
        self.earlier_work + self.progress().work + ordering
    }

    fn nodes(&self) -> u64 {
        self.earlier_states + self.progress().states
    }

    fn work_left(&self) -> Option<f64> {
        Some(self.work_left)
    }
}
