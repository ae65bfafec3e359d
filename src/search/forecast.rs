//! Forecasts the work that a search has left, from the fraction of its tree that it has left.

/// How fast a search has lately been getting through its tree.
#[derive(Default)]
pub(crate) struct Pace {
    /// A new milestone is set whenever the work has doubled, and the older one measures the pace.
    older: Milestone,
    newer: Milestone,
}

#[derive(Clone, Copy)]
struct Milestone {
    work: u64,
    fraction_left: f64,
}

impl Default for Milestone {
    fn default() -> Self {
        Self { work: 0, fraction_left: 1.0 }
    }
}

impl Pace {
    /// Returns the work that is left at the recent pace, which may be infinite.
    ///
    /// Only the recent pace counts, since the easy branches of a lopsided tree say nothing of the
    /// rest.
    pub(crate) fn work_left(&mut self, work: u64, fraction_left: f64) -> f64 {
        if work >= 2 * self.newer.work {
            self.older = self.newer;
            self.newer = Milestone { work, fraction_left };
        }
        let fraction_done = self.older.fraction_left - fraction_left;
        if self.older.work == 0 || fraction_done <= 0.0 {
            return f64::INFINITY;
        }
        (work - self.older.work) as f64 * fraction_left / fraction_done
    }
}
