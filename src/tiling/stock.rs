//! How many pieces of each kind a tiling may use.

use num_integer::gcd;

/// The least and the most copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Quota {
    pub(super) low: usize,
    pub(super) high: usize,
}

impl Quota {
    pub(super) const NONE: Self = Self::new(0, 0);
    pub(super) const ONE: Self = Self::new(1, 1);
    pub(super) const ANY: Self = Self::new(0, usize::MAX);

    pub(super) const fn new(low: usize, high: usize) -> Self {
        Self { low, high }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self::new(self.low.saturating_add(other.low), self.high.saturating_add(other.high))
    }

    /// The numbers that both quotas allow.
    pub(super) fn within(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    fn times(self, size: usize) -> Self {
        Self::new(self.low.saturating_mul(size), self.high.saturating_mul(size))
    }
}

/// The cells in a piece of one kind, and how many such pieces there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Supply {
    pub(super) size: usize,
    pub(super) quota: Quota,
    /// Its pieces stand for cells that stay empty.
    pub(super) is_gap: bool,
}

impl Supply {
    /// The least and the most cells that its pieces cover.
    fn area(&self) -> Quota {
        self.quota.times(self.size)
    }

    /// Whether a tiling of `area` cells could break the quota.
    fn binds(&self, area: usize) -> bool {
        let room = area / self.size;
        self.quota.low > 0 || (1..room).contains(&self.quota.high)
    }
}

/// A supply for each kind of piece.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stock(pub(super) Vec<Supply>);

impl Stock {
    pub(super) fn quota(&self, kind: usize) -> Quota {
        self.0[kind].quota
    }

    /// Adds the gaps that the pieces can leave on a board where `optional` cells may stay empty.
    pub(super) fn add_gaps(&mut self, area: usize, optional: usize) {
        let covered = self.area();
        let most = area.saturating_sub(covered.low).min(optional);
        let fewest = area.saturating_sub(covered.high).min(most);
        self.0.push(Supply { size: 1, quota: Quota::new(fewest, most), is_gap: true });
    }

    /// The least and the most cells that the pieces cover.
    pub(super) fn area(&self) -> Quota {
        self.0.iter().map(Supply::area).fold(Quota::NONE, Quota::plus)
    }

    /// False only if no choice of pieces has this area.
    pub(super) fn may_cover(&self, area: usize) -> bool {
        let Quota { low, high } = self.area();
        let flexible = self.0.iter().filter(|supply| supply.quota.low < supply.quota.high);
        let step = flexible.map(|supply| supply.size).fold(0, gcd);
        self.0.iter().all(|supply| supply.quota.low <= supply.quota.high)
            && (low..=high).contains(&area)
            && (area - low).is_multiple_of(step)
    }

    /// For each kind, its quota if a search has to count its copies.
    ///
    /// Counting is slower than not counting. A quota that the board cannot exceed needs none, and
    /// neither does one that follows from the area that the other kinds leave. Gaps are the
    /// exception: uncounted, they would let a search waste cells until its very last piece.
    pub(super) fn to_count(&self, area: usize) -> Vec<Option<Quota>> {
        let mut counted: Vec<_> =
            self.0.iter().map(|supply| supply.binds(area).then_some(supply.quota)).collect();
        let all = self.area();
        let follows_from_area = |&kind: &usize| {
            let supply = self.0[kind];
            let own = supply.area();
            let others = Quota::new(all.low - own.low, all.high - own.high);
            let fewest = area.saturating_sub(others.high).div_ceil(supply.size);
            let most = area.saturating_sub(others.low) / supply.size;
            let is_implied = supply.quota.low <= fewest && most <= supply.quota.high;
            counted[kind].is_some() && supply.quota.high > 1 && is_implied && !supply.is_gap
        };
        // Each follows only while the others are counted, so just one goes uncounted.
        let implied = (0..self.0.len()).filter(follows_from_area);
        if let Some(kind) = implied.max_by_key(|&kind| self.quota(kind).high) {
            counted[kind] = None;
        }
        counted
    }

    /// The choices of pieces that are still in stock when each is replaced by its mirror image.
    /// `twins` has the kind of each kind's mirror image, if there is one.
    pub(super) fn mirrorable(&self, twins: &[Option<usize>]) -> Self {
        let mut stock = self.clone();
        for (supply, twin) in stock.0.iter_mut().zip(twins) {
            let quota_of_twin = twin.map_or(Quota::NONE, |twin| self.quota(twin));
            supply.quota = supply.quota.within(quota_of_twin);
        }
        stock
    }

    /// Stocks that share no choice, and together have all that are in this one but not in `inner`.
    /// They are told apart by the first kind whose count is outside `inner`, and on which side.
    pub(super) fn without(&self, inner: &Self) -> impl Iterator<Item = Self> {
        (0..self.0.len()).flat_map(move |kind| {
            let outside = self.quota(kind);
            let inside = inner.quota(kind);
            let mut quotas = Vec::new();
            if outside.low < inside.low {
                quotas.push(Quota::new(outside.low, inside.low - 1));
            }
            if inside.high < outside.high {
                quotas.push(Quota::new(inside.high + 1, outside.high));
            }
            quotas.into_iter().map(move |quota| {
                let mut stock = Self([&inner.0[..kind], &self.0[kind..]].concat());
                stock.0[kind].quota = quota;
                stock
            })
        })
    }
}
