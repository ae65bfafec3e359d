//! When to drop the decisions and start again with what has been learned.

/// The conflicts between restarts are this many times 1, 1, 2, 1, 1, 2, 4, ... (Luby's sequence).
const UNIT: u64 = 100;

pub(super) struct Restarts {
    conflicts_left: u64,
    /// The sequence runs through rounds 1, 2, 3, ..., doubling up to each round's lowest set bit.
    pub round: u64,
    term: u64,
}

impl Restarts {
    pub(super) fn new() -> Self {
        Self { conflicts_left: UNIT, round: 1, term: 1 }
    }

    pub(super) fn note_conflict(&mut self) {
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
    }

    /// Says so once for each restart.
    pub(super) fn is_due(&mut self) -> bool {
        if self.conflicts_left > 0 {
            return false;
        }
        if self.term == 1 << self.round.trailing_zeros() {
            (self.round, self.term) = (self.round + 1, 1);
        } else {
            self.term *= 2;
        }
        self.conflicts_left = UNIT * self.term;
        true
    }
}
