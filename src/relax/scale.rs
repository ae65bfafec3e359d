//! The two units of a bound. Solutions have *scores*, and a relaxation works in finer *gains*.

/// A solution scores at most `base + step * (the sum of its gains) / one`. It scores exactly that,
/// unless its gains had to be rounded up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    pub base: i128,
    pub step: i128,
    /// One step of the score, in gain. The gains of all solutions are multiples of it.
    pub one: i128,
    /// No solution gains less, so a bound below this means that there is none.
    pub floor: i128,
}

impl Scale {
    /// The least gain of a solution with this score or more.
    pub(crate) fn needed_for(&self, score: i64) -> i128 {
        div_up(i128::from(score) - self.base, self.step) * self.one
    }

    /// What a search for this score aims at: the gain that it needs, or the floor if that is
    /// higher.
    pub(crate) fn target_for(&self, score: i64) -> i128 {
        self.needed_for(score).max(self.floor)
    }

    /// The highest score of a solution with this gain or less.
    pub(crate) fn best_score(&self, gain: i128) -> i64 {
        let above_base = gain.div_euclid(self.one).saturating_mul(self.step);
        above_base.saturating_add(self.base).clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }
}

/// A bound at the root of a search, and the sizes by which distances from it are judged.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RootBound {
    pub scale: Scale,
    /// No solution in the root's scope gains more.
    pub bound: i128,
    /// The reduced cost of a fairly good option.
    pub typical_cost: f32,
    /// The reduced cost of the worst option.
    pub spread: f32,
}

impl RootBound {
    /// No solution in the root's scope scores more.
    pub(crate) fn ceiling(&self) -> i64 {
        self.scale.best_score(self.bound)
    }
}

pub(super) fn div_up(number: i128, divisor: i128) -> i128 {
    // Dividing 128 bits is slow, and the divisor is nearly always 1.
    if divisor == 1 { number } else { num_integer::div_ceil(number, divisor) }
}
