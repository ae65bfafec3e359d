//! The Lagrangian relaxation of a node. A *turn* improves the prices by some Sinkhorn iterations,
//! and then takes the dual bound that they prove.

use super::dual_bound::DualBound;
use super::gains::Gains;
use super::journal::{Argument, binding_item};
use super::sinkhorn::{Prices, Sinkhorn};
use super::sliced::{Quotas, SlicedMatrix};
use crate::engine::Matrix;
use crate::simd::{Cpu, compiled};

/// What a turn costs beside its iterations, in iterations.
const TURN_COST: u32 = 8;

pub(crate) struct Lagrangian<'a> {
    gains: &'a Gains,
    cpu: Cpu,
    /// How many options were chosen when the quotas were read.
    quotas_read_at: Option<usize>,
    quotas: Quotas,
    sinkhorn: Sinkhorn,
    dual_bound: DualBound,
    work: u64,
}

/// What the last turn found out about an option.
#[derive(Clone, Copy)]
pub(crate) struct PricedOption {
    pub option: u32,
    /// Its value in the fractional solution.
    pub value: f32,
    /// No completion that holds it comes nearer to the bound than this.
    pub reduced_cost: i64,
}

impl<'a> Lagrangian<'a> {
    pub(crate) fn new(gains: &'a Gains) -> Self {
        Self {
            gains,
            cpu: Cpu::best(),
            quotas_read_at: None,
            quotas: Quotas::default(),
            sinkhorn: Sinkhorn::default(),
            dual_bound: DualBound::default(),
            work: 0,
        }
    }

    /// Makes ready for `prices`. It must come before the first turn with them.
    pub(crate) fn load(&mut self, prices: &Prices, matrix: &Matrix) {
        self.quotas_read_at = None;
        self.sinkhorn.forget_moves();
        compiled!(self.cpu, self.dual_bound.compute_reduced_gains(prices, self.gains, matrix));
        self.work += prices.sliced().slot_count() as u64;
    }

    /// Improves the prices, and returns the most that the live options can add to the gain.
    /// The prices overshoot by `push` times their recent move.
    pub(crate) fn turn(
        &mut self,
        prices: &mut Prices,
        matrix: &Matrix,
        iterations: u32,
        push: f32,
    ) -> i128 {
        let slots = prices.sliced().slot_count() as u64;
        self.work += slots * u64::from(iterations + TURN_COST) / 2;
        let chosen = Some(matrix.chosen().len());
        if self.quotas_read_at != chosen {
            self.quotas_read_at = chosen;
            self.quotas.read(prices.sliced(), matrix);
        }
        let Self { gains, cpu, quotas, sinkhorn, dual_bound, .. } = self;
        // Each stage has the registers to itself.
        compiled!(cpu, sinkhorn.set_values(prices, dual_bound.unrepaired_gains(), matrix));
        compiled!(cpu, sinkhorn.balance(prices, quotas, iterations, push, gains.price_limit));
        compiled!(cpu, dual_bound.compute_reduced_gains(prices, gains, matrix));
        let bound = compiled!(cpu, dual_bound.bound(prices, gains, quotas));
        debug_assert!(
            self.priced(prices.sliced()).all(|priced| priced.reduced_cost >= 0),
            "the bound is true only if no reduced cost is negative"
        );
        bound
    }

    /// What the last turn found for each option of `sliced`. It means nothing for a hidden option.
    #[inline]
    pub(crate) fn priced(&self, sliced: &SlicedMatrix) -> impl Iterator<Item = PricedOption> {
        let findings = self.sinkhorn.values(sliced).zip(self.dual_bound.repaired_gains(sliced));
        sliced.options().iter().zip(findings).map(|(&option, (value, reduced))| PricedOption {
            option,
            value,
            reduced_cost: -reduced,
        })
    }

    /// The prices of the last turn, if they rule out the node or one of its options. Their bound is
    /// `slack` above the target.
    pub(crate) fn argument(
        &self,
        sliced: &SlicedMatrix,
        matrix: &Matrix,
        slack: i128,
    ) -> Option<Argument> {
        let is_ruled_out = |priced: PricedOption| {
            i128::from(priced.reduced_cost) > slack && matrix.is_live(priced.option)
        };
        if slack >= 0 && !self.priced(sliced).any(is_ruled_out) {
            return None;
        }
        // A cap says only that an option is taken once at most, which goes without saying.
        let rows = sliced.items().as_flattened().iter().zip(self.dual_bound.repaired_prices());
        let items = rows.filter_map(|(&item, &price)| binding_item(matrix, item?, price));
        Some(Argument::Bound(items.collect()))
    }

    /// Moves the prices on by `push` times their recent move. The reduced costs stay as they were.
    pub(crate) fn push_on(&self, prices: &mut Prices, push: f32) {
        self.sinkhorn.push_on(prices, push, self.gains.price_limit);
    }

    pub(crate) fn work(&self) -> u64 {
        self.work
    }
}
