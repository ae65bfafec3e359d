//! Counts by dynamic programming over a frontier, where solutions are far too many to visit.
//!
//! The pivots come in a fixed order, and each *step* decides all options that its pivot has left.
//! An item is *open* while some of its options are decided and some are not. Partial solutions that
//! agree on the open items have the same future, so they are one *state*, with a count.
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
mod pass;
mod sieve;
mod trace;

use std::sync::Arc;

use super::Count;
use super::instance::Instance;
use super::order::{Orderer, cost};
use crate::engine::Scope;
use crate::problem::Model;
use crate::search::{Method, Next};
use pass::{Advance, Effort};
pub(super) use trace::{Edge, Keeps, Swept, Trace};

/// The search for an order gets this share of the work that the sweep is forecast to take, but
/// never more than the sweep has had.
const ORDER_SHARE: f64 = 0.12;
/// A sweep starts again in an order that costs at most this share of what it has left.
const WORTH_A_RESTART: f64 = 0.6;
/// A forecast looks at so many of the steps to come.
const FORECAST_STEPS: usize = 128;

pub(super) struct Sweep {
    /// There is none if the forced moves fail.
    instance: Option<Arc<Instance>>,
    orderer: Option<Orderer>,
    /// Whether it has an order that has not been weighed against the present one.
    has_new_order: bool,
    keeps: Keeps,
    room: usize,
    /// There is none before the first order, or after one that proved too wide.
    pass: Option<Box<dyn Advance>>,
    /// The widths of the order that was tried last.
    widths: Option<Vec<f32>>,
    /// The work of setting out, and the work and the states of abandoned passes.
    spent: Effort,
    work_left: f64,
}

impl Sweep {
    /// `room` is the most bytes for its states and transitions.
    pub(super) fn new(model: &Arc<Model>, scope: &Scope, keeps: Keeps, room: usize) -> Self {
        let instance = Instance::new(model, scope).map(Arc::new);
        let work = 25 * (model.entry_count() + model.item_count()) as u64;
        Self {
            orderer: instance.as_deref().and_then(Orderer::new),
            instance,
            has_new_order: true,
            keeps,
            room,
            pass: None,
            widths: None,
            spent: Effort { work, ..Effort::default() },
            work_left: 0.0,
        }
    }

    /// Starts again in the best order known, and keeps something else.
    pub(super) fn restart(&mut self, keeps: Keeps) {
        self.abandon_pass();
        (self.keeps, self.widths, self.has_new_order) = (keeps, None, true);
    }

    pub(super) fn steps(&self) -> usize {
        self.widths.as_ref().map_or(0, Vec::len)
    }

    /// The memory that the largest step is forecast to need.
    pub(super) fn forecast_bytes(&self) -> f64 {
        let Effort { peak: (peak, _), peak_bytes, .. } = self.effort();
        let growth = self.forecast_states().fold(1.0, f64::max) / peak.max(1) as f64;
        peak_bytes as f64 * growth.max(1.0)
    }

    fn effort(&self) -> Effort {
        self.pass.as_ref().map(|pass| *pass.effort()).unwrap_or_default()
    }

    fn abandon_pass(&mut self) {
        let Effort { work, states, .. } = self.effort();
        (self.spent.work, self.spent.states) = (self.spent.work + work, self.spent.states + states);
        self.pass = None;
    }

    fn wants_better_order(&self, orderer: &Orderer) -> bool {
        let swept = (self.spent.work + self.effort().work) as f64;
        let share = match self.pass {
            Some(_) => (ORDER_SHARE * self.work_left).min(swept),
            None if self.has_new_order => 0.0,
            None => ORDER_SHARE * swept,
        };
        let is_unready = self.widths.is_none() && orderer.is_raw();
        is_unready || (!orderer.is_exhausted() && (orderer.work as f64) < share)
    }

    fn weigh_new_order(&mut self, instance: &Arc<Instance>, orderer: &Orderer) {
        let best = orderer.best();
        self.spent.work += 20 * best.widths.len() as u64;
        let left = self.widths.as_ref().map(|widths| cost(&widths[self.effort().place..]));
        if left.is_none_or(|left| cost(&best.widths) < WORTH_A_RESTART * left) {
            self.abandon_pass();
            self.pass = pass::start(instance, &best.pivots, self.keeps.clone(), self.room);
            self.widths = Some(best.widths.clone());
            self.work_left = 0.0;
        }
    }

    /// For some of the steps to come, evenly spaced. It takes the states to grow with the width as
    /// they have up to the largest step so far, which is too hopeful while they are still filling up.
    fn forecast_states(&self) -> impl ExactSizeIterator<Item = f64> {
        let Effort { place, peak: (peak, peak_place), .. } = self.effort();
        let widths = self.widths.as_deref().unwrap_or_default();
        let peak_width = f64::from(widths.get(peak_place).copied().unwrap_or(0.0));
        let peak = peak.max(1) as f64;
        let density = (peak.log2() / peak_width.max(1.0)).min(1.0);
        let ahead = widths.get(place + 1..).unwrap_or_default();
        let ahead = ahead.iter().step_by(1 + ahead.len() / FORECAST_STEPS);
        ahead.map(move |&width| peak * (density * (f64::from(width) - peak_width)).exp2())
    }

    fn forecast(&self) -> f64 {
        let (Some(widths), Some(_)) = (&self.widths, &self.pass) else { return f64::INFINITY };
        let Effort { state_work, states, place, waiting, .. } = self.effort();
        let forecasts = self.forecast_states();
        let scale = widths.len().saturating_sub(place + 1) as f64 / forecasts.len().max(1) as f64;
        let work_per_state = state_work as f64 / (1 + states) as f64;
        (waiting as f64 + scale * forecasts.sum::<f64>()) * work_per_state
    }

    fn turn(&mut self, instance: &Arc<Instance>, orderer: &mut Orderer, fuel: u64) -> Next<Swept> {
        if self.wants_better_order(orderer) {
            let end = orderer.work + fuel;
            while orderer.work < end && self.wants_better_order(orderer) {
                self.has_new_order |= orderer.improve();
            }
            return Next::NotYet;
        }
        if std::mem::take(&mut self.has_new_order) {
            self.weigh_new_order(instance, orderer);
            return Next::NotYet;
        }
        let Some(pass) = &mut self.pass else { return Next::Retire };
        match pass.advance(fuel) {
            Ok(Some(swept)) => {
                self.abandon_pass();
                self.work_left = 0.0;
                return Next::Found(swept);
            }
            Ok(None) => {}
            Err(_) => self.abandon_pass(),
        }
        self.work_left = self.forecast();
        Next::NotYet
    }
}

/// It finds one result, or gives up because no order is narrow enough for the memory.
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
        self.spent.work
            + self.effort().work
            + self.orderer.as_ref().map_or(0, |orderer| orderer.work)
    }

    fn nodes(&self) -> u64 {
        self.spent.states + self.effort().states
    }

    fn work_left(&self) -> Option<f64> {
        Some(self.work_left)
    }
}
