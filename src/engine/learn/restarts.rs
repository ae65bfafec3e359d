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

    pub(super) fn is_due(&self) -> bool {
        self.conflicts_left == 0
    }

    /// Goes on to the next term of the sequence.
    pub(super) fn begin_next_run(&mut self) {
        let last_term_of_round = 1 << self.round.trailing_zeros();
        if self.term == last_term_of_round {
            self.round += 1;
            self.term = 1;
        } else {
            self.term *= 2;
        }
        self.conflicts_left = UNIT * self.term;
    }
}
