//! The Lagrangian relaxation of a node: takes turns between the prices and the dual bound, and keeps their working memory.

use super::dual_bound::DualBound;
use super::gains::Gains;
use super::sinkhorn::{Prices, Sinkhorn};
use super::sliced::{Quotas, SlicedMatrix};
use crate::engine::Matrix;
use crate::simd::{Cpu, compiled};

/// What a turn costs beside its sweeps, in sweeps.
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
    /// Its share in the fractional solution.
    pub weight: f32,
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

    /// Must come before the first turn with these prices.
    pub(crate) fn load(&mut self, prices: &Prices, matrix: &Matrix) {
        self.quotas_read_at = None;
        self.sinkhorn.forget_moves();
        compiled!(self.cpu, self.dual_bound.charge(prices, self.gains, matrix));
        self.work += prices.sliced().slot_count() as u64;
    }

    /// Improves the prices, and returns the most that the live options can add to the gain.
    /// The prices overshoot by `push` times their recent move.
    pub(crate) fn turn(
        &mut self,
        prices: &mut Prices,
        matrix: &Matrix,
        sweeps: u32,
        push: f32,
    ) -> i128 {
        self.work += (prices.sliced().slot_count() as u64 * u64::from(sweeps + TURN_COST)) / 2;
        let chosen = matrix.chosen().len();
        if self.quotas_read_at.replace(chosen) != Some(chosen) {
            self.quotas.read(prices.sliced(), matrix);
        }
        let Self { gains, cpu, quotas, sinkhorn, dual_bound, .. } = self;
        // Each stage has the registers to itself.
        compiled!(cpu, sinkhorn.weigh(prices, dual_bound.untaxed(), matrix));
        compiled!(cpu, sinkhorn.balance(prices, quotas, sweeps, push, gains.price_limit));
        compiled!(cpu, dual_bound.charge(prices, gains, matrix));
        let bound = compiled!(cpu, dual_bound.bound(prices, gains, quotas));
        debug_assert!(
            self.priced(prices.sliced()).all(|priced| priced.reduced_cost >= 0),
            "the bound is true only if no reduced cost is negative"
        );
        bound
    }

    /// There is one for each option of the sliced matrix, but only those of live options mean anything.
    #[inline]
    pub(crate) fn priced(&self, sliced: &SlicedMatrix) -> impl Iterator<Item = PricedOption> {
        let findings = self.sinkhorn.weights(sliced).zip(self.dual_bound.taxed(sliced));
        (sliced.options().iter().zip(findings)).map(|(&option, (weight, reduced))| PricedOption {
            option,
            weight,
            reduced_cost: -reduced,
        })
    }

    /// Moves the prices on by so much of their recent move. The reduced costs stay as they were.
    pub(crate) fn push_on(&self, prices: &mut Prices, by: f32) {
        self.sinkhorn.push_on(prices, by, self.gains.price_limit);
    }

    pub(crate) fn work(&self) -> u64 {
        self.work
    }
}
