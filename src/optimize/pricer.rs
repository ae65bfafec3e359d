//! Takes turns between the prices and the certificate, and keeps their working memory.

use super::certificate::Certificate;
use super::gains::Gains;
use super::prices::{Prices, Scaling};
use super::rows::Quotas;
use super::sheet::Sheet;
use crate::engine::{Cpu, Matrix, compiled};

/// What a turn costs beside its sweeps, in sweeps.
const TURN_COST: u32 = 8;

pub(super) struct Pricer<'a> {
    gains: &'a Gains,
    cpu: Cpu,
    /// How many options were chosen when the quotas were read.
    quotas_read_at: Option<usize>,
    quotas: Quotas,
    scaling: Scaling,
    certificate: Certificate,
    work: u64,
}

/// What the last turn found out about an option.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub option: u32,
    /// Its share in the fractional solution.
    pub weight: f32,
    /// No completion that holds it comes nearer to the bound than this.
    pub loss: i64,
}

impl<'a> Pricer<'a> {
    pub(super) fn new(gains: &'a Gains) -> Self {
        Self {
            gains,
            cpu: Cpu::best(),
            quotas_read_at: None,
            quotas: Quotas::default(),
            scaling: Scaling::default(),
            certificate: Certificate::default(),
            work: 0,
        }
    }

    /// Must come before the first turn with these prices.
    pub(super) fn load(&mut self, prices: &Prices, matrix: &Matrix) {
        self.quotas_read_at = None;
        compiled!(self.cpu, self.certificate.charge(prices, self.gains, matrix));
        self.work += prices.sheet().slot_count() as u64;
    }

    /// Improves the prices, and returns the most that the live options can add to the gain.
    pub(super) fn turn(&mut self, prices: &mut Prices, matrix: &Matrix, sweeps: u32) -> i128 {
        self.work += (prices.sheet().slot_count() as u64 * u64::from(sweeps + TURN_COST)) / 2;
        let chosen = matrix.chosen().len();
        if self.quotas_read_at.replace(chosen) != Some(chosen) {
            self.quotas.read(prices.sheet(), matrix);
        }
        let Self { gains, cpu, quotas, scaling, certificate, .. } = self;
        // Each stage has the registers to itself.
        compiled!(cpu, scaling.weigh(prices, certificate.untaxed(), matrix));
        compiled!(cpu, scaling.balance(prices, quotas, sweeps, gains.price_limit));
        compiled!(cpu, certificate.charge(prices, gains, matrix));
        compiled!(cpu, certificate.bound(prices, gains, quotas))
    }

    /// There is one for each option of the sheet, but only those of live options mean anything.
    #[inline]
    pub(super) fn verdicts(&self, sheet: &Sheet) -> impl Iterator<Item = Verdict> {
        let findings = self.scaling.weights(sheet).zip(self.certificate.taxed(sheet));
        (sheet.options().iter().zip(findings)).map(|(&option, (weight, net))| Verdict {
            option,
            weight,
            loss: -net,
        })
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }
}
