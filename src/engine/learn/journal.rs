//! The nogoods that a search has derived, kept for a proof that another program checks.

use super::Learner;

/// Options that no solution still to come holds together. Forced moves alone show that, given the
/// nogoods before it.
pub(crate) enum Derived {
    /// The learner stores it, and may forget it again.
    FromConflict(Vec<u32>),
    /// Decisions under which all is searched. The learner relies on it from then on.
    Searched(Vec<u32>),
}

impl Learner {
    pub(crate) fn keep_journal(&mut self) {
        self.journal = Some(Vec::new());
    }

    /// What has been derived since this was last asked, in its order.
    pub(crate) fn take_journal(&mut self) -> Vec<Derived> {
        self.journal.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The nogoods that are not forgotten, but for those of a single option, which never are.
    pub(crate) fn stored_nogoods(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.nogoods.all().into_iter().map(|nogood| self.nogoods.options(nogood))
    }

    pub(super) fn note_conflict_nogood(&mut self) {
        if let Some(journal) = &mut self.journal {
            journal.push(Derived::FromConflict(self.analysis.nogood().to_vec()));
        }
    }

    pub(super) fn note_decisions_searched(&mut self) {
        if let Some(journal) = &mut self.journal {
            let decisions = self.trail.level_starts().iter();
            let options = decisions.map(|&event| self.trail.event(event).option);
            journal.push(Derived::Searched(options.collect()));
        }
    }
}
