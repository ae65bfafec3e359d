//! The methods that race to write a proof. Only those that can log their steps take part.

use super::tuning::{PROOF_LONG_SHOT_SHARE, PROOF_ONE_LINE_SHARE};
use crate::proof::{Bounding, Case, Learning, PriceSource, Refuting, Walking, Written};
use crate::search::{MethodId, Portfolio, Schedule, Share};

/// All start at once, since checking a proof takes far longer than building any of them.
pub(crate) fn provers<'a>(case: &'a Case<'a>) -> Portfolio<'a, Written> {
    use MethodId::{BranchAndBound, Dfs, Farkas, Parity, Simplex};

    let settings = &case.task.settings;
    let with_share = |method, share| Schedule {
        delay: if settings.switches.is_on(method) { 0 } else { u64::MAX },
        share: Share::Fixed(share),
        floor: None,
        is_refuter: false,
    };
    let mut provers = Portfolio::new(settings);
    if case.claim.solution().is_none() {
        provers.add(Farkas, with_share(Farkas, PROOF_ONE_LINE_SHARE), || Refuting::farkas(case));
        provers.add(Parity, with_share(Parity, PROOF_ONE_LINE_SHARE), || Refuting::parity(case));
    }
    let learning = |share| with_share(MethodId::Learning, share);
    if case.claim.optimum().is_some() {
        let scaling = || Bounding::new(case, PriceSource::Scaling);
        provers.add(BranchAndBound, with_share(BranchAndBound, 1.0), scaling);
        provers.add(MethodId::Learning, learning(PROOF_LONG_SHOT_SHARE), || Learning::new(case));
    } else {
        provers.add(MethodId::Learning, learning(1.0), || Learning::new(case));
        provers.add(Dfs, with_share(Dfs, PROOF_LONG_SHOT_SHARE), || Walking::plain(case));
    }
    provers.add(Simplex, with_share(Simplex, 1.0), || Bounding::new(case, PriceSource::Simplex));
    provers
}
