//! Decides where the memo is consulted, so that it costs little where it does not help.
//!
//! While it is keen, the memo is asked at every node. If that does not pay, it rests: it is asked
//! only at depths whose subtrees dwarf a look-up. After a long rest it gets another trial.

/// The work of the first trial. Each later period is twice as long, up to the longest.
const FIRST_PERIOD: u64 = 500_000;
const LONGEST_PERIOD: u64 = 2_000_000_000;
const PERIODS_OF_REST: u64 = 32;
/// A resting memo spends about one part in this many on look-ups.
const HARMLESS_RATIO: f32 = 40.0;
/// The gain that a keen memo must show: against a flock, and against one node at a time.
const GAIN_TO_BEAT_A_FLOCK: f64 = 5.0;
const GAIN_TO_BEAT_A_WALK: f64 = 1.1;

/// The work done, and the work that the same progress would have taken with no memo.
#[derive(Clone, Copy, Default)]
pub(super) struct Ledger {
    pub spent: u64,
    pub worth: f64,
}

pub(super) struct Policy {
    keen: bool,
    period: u64,
    review_at: u64,
    /// The worth of the hits since the last review.
    saved: f64,
    last_review: Ledger,
    /// The gain in the last keen period.
    gain: f64,
    /// For each depth, a moving average of a subtree's work over its look-up's.
    ratios: Vec<f32>,
}

impl Policy {
    pub(super) fn new() -> Self {
        Self {
            keen: true,
            period: FIRST_PERIOD,
            review_at: FIRST_PERIOD,
            saved: 0.0,
            last_review: Ledger::default(),
            gain: 1.0,
            ratios: Vec::new(),
        }
    }

    pub(super) fn is_keen(&self) -> bool {
        self.keen
    }

    pub(super) fn gain(&self) -> f64 {
        self.gain
    }

    pub(super) fn consults_at(&self, depth: usize) -> bool {
        self.keen
            || self.ratios.get(depth).is_none_or(|&ratio| ratio == 0.0 || ratio >= HARMLESS_RATIO)
    }

    pub(super) fn note_hit(&mut self, worth: f64) {
        self.saved += worth;
    }

    pub(super) fn note_subtree(&mut self, depth: usize, work: u64, look_up_work: u64) {
        if self.ratios.len() <= depth {
            self.ratios.resize(depth + 1, 0.0);
        }
        let (ratio, average) = (work as f32 / look_up_work as f32, &mut self.ratios[depth]);
        *average += (ratio - *average) * if *average == 0.0 { 1.0 } else { 1.0 / 32.0 };
    }

    /// `worth` here leaves out the hits, which are summed for each period apart: one early
    /// astronomical saving would otherwise drown all later ones.
    pub(super) fn review(&mut self, now: Ledger, has_flock: bool) {
        if now.spent < self.review_at {
            return;
        }
        if self.keen {
            let worth = now.worth - self.last_review.worth + self.saved;
            self.gain = worth / (now.spent - self.last_review.spent) as f64;
            self.keen =
                self.gain >= if has_flock { GAIN_TO_BEAT_A_FLOCK } else { GAIN_TO_BEAT_A_WALK };
        } else {
            self.keen = true;
        }
        self.review_at = now.spent + self.period * if self.keen { 1 } else { PERIODS_OF_REST };
        if self.keen {
            self.period = (2 * self.period).min(LONGEST_PERIOD);
        }
        (self.last_review, self.saved) = (now, 0.0);
    }
}
