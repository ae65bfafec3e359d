//! A bounded walk together with the root that it borrows, for searches that pause between calls.

use super::tree::Bounded;
use crate::relax::Root;
use crate::search::Walk;

type BoundedWalk<'a> = Walk<Bounded<'a>>;

self_cell::self_cell!(
    pub(super) struct RootedWalk {
        owner: Root,
        #[not_covariant]
        dependent: BoundedWalk,
    }
);
