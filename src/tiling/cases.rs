//! Cuts the distinct tilings into cases that have little symmetry left, or none.
//!
//! A symmetry moves a piece that is used once from one placement to another. So it is enough to try
//! one placement of each such family, and in each case only the symmetries that leave that
//! placement where it is still matter. Further pieces narrow those in turn.

use num_integer::lcm;

use super::placements::Placements;
use super::stock::{Quota, Stock};
use super::symmetry::{IDENTITY, Symmetries};

/// The most pieces that a case puts in place.
const MAX_FIXED: usize = 4;
/// The most placements that are looked at to put one more piece in place in every case.
const MAX_EFFORT: usize = 2_000_000;

/// The tilings from one stock that hold some placements. Those that the group maps onto each other
/// are the same tiling, and no other two in any of the cases are.
#[derive(Clone, Debug)]
pub(super) struct Case {
    pub(super) stock: usize,
    pub(super) fixed: Vec<u32>,
    pub(super) group: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Cases {
    pub(super) stocks: Vec<Stock>,
    pub(super) cases: Vec<Case>,
}

impl Cases {
    /// One case, in which every tiling counts.
    pub(super) fn plain(stock: Stock) -> Self {
        Self::whole([(stock, vec![IDENTITY])])
    }

    /// A case for each stock and its group, with no piece in place.
    fn whole(parts: impl IntoIterator<Item = (Stock, Vec<usize>)>) -> Self {
        let mut whole = Self { stocks: Vec::new(), cases: Vec::new() };
        for (stock, group) in parts {
            whole.cases.push(Case { stock: whole.stocks.len(), fixed: Vec::new(), group });
            whole.stocks.push(stock);
        }
        whole
    }

    /// A reflection matters only to tilings whose mirror image can be built from the stock too, so
    /// those are set apart. Returns `None` if that takes more than `max_stocks` stocks.
    pub(super) fn by_stock(
        stock: Stock,
        area: usize,
        placements: &Placements,
        symmetries: &Symmetries,
        max_stocks: usize,
    ) -> Option<Self> {
        let mirrorable = symmetries.twins(placements).map(|twins| stock.mirrorable(&twins));
        let Some(mirrorable) = mirrorable.filter(|stock| stock.may_cover(area)) else {
            return Some(Self::whole([(stock, symmetries.rotations())]));
        };
        let others = stock.without(&mirrorable).filter(|stock| stock.may_cover(area));
        let mut parts: Vec<_> =
            others.map(|stock| (stock, symmetries.rotations())).take(max_stocks).collect();
        parts.push((mirrorable, symmetries.all()));
        (parts.len() <= max_stocks).then(|| Self::whole(parts))
    }

    /// The least number that the size of every group divides.
    pub(super) fn divisor(&self) -> usize {
        divisor(&self.cases)
    }

    /// Puts pieces in place as far as that lowers the divisor, to which the work is proportional.
    pub(super) fn narrowed(mut self, placements: &Placements, symmetries: &Symmetries) -> Self {
        let placement_count = placements.count() as usize;
        let mut cases = self.cases.clone();
        for _ in 0..MAX_FIXED {
            let open = cases.iter().filter(|case| case.group.len() > 1).count();
            let is_too_dear = open > 1 && open.saturating_mul(placement_count) > MAX_EFFORT;
            if open == 0 || is_too_dear {
                break;
            }
            let narrow = |case: Case| {
                let narrower = case.narrow(&self.stocks[case.stock], placements, symmetries);
                narrower.unwrap_or_else(|| vec![case])
            };
            cases = cases.into_iter().flat_map(narrow).collect();
            // Each case becomes an option, and they are not to outnumber the rest.
            if cases.len() > placement_count {
                break;
            }
            if divisor(&cases) < self.divisor() {
                self.cases.clone_from(&cases);
            }
        }
        self
    }
}

fn divisor(cases: &[Case]) -> usize {
    cases.iter().map(|case| case.group.len()).fold(1, lcm)
}

impl Case {
    /// Whether it puts a piece of this kind in place.
    pub(super) fn fixes(&self, kind: usize, placements: &Placements) -> bool {
        self.fixed.iter().any(|&fixed| placements.kind(fixed) == kind)
    }

    /// The cases with one more piece in place, if a piece is fit for that.
    fn narrow(
        &self,
        stock: &Stock,
        placements: &Placements,
        symmetries: &Symmetries,
    ) -> Option<Vec<Self>> {
        if self.group.len() == 1 {
            return None;
        }
        let is_free =
            |&kind: &usize| stock.quota(kind) == Quota::ONE && !self.fixes(kind, placements);
        let choices = (0..placements.kinds.len()).filter(is_free);
        let choices = choices.filter_map(|kind| self.place(kind, placements, symmetries));
        // The search starts with the first piece if it has few placements. The later ones are
        // there to end the symmetry.
        choices.min_by_key(|cases| {
            let is_open = |case: &&Self| !self.fixed.is_empty() && case.group.len() > 1;
            (cases.iter().filter(is_open).count(), cases.len())
        })
    }

    /// A case for the least placement of each family, unless a symmetry swaps the piece with its
    /// twin.
    fn place(
        &self,
        kind: usize,
        placements: &Placements,
        symmetries: &Symmetries,
    ) -> Option<Vec<Self>> {
        let range = &placements.kinds[kind].placements;
        let mut cases = Vec::new();
        for placement in range.clone() {
            let image = |&symmetry: &usize| {
                symmetries.image(symmetry, placement).filter(|image| range.contains(image))
            };
            // `None` sorts first, so one symmetry without an image of this kind ends the attempt.
            let least = self.group.iter().map(image).min().flatten()?;
            let is_blocked = self.fixed.iter().any(|&fixed| placements.overlap(fixed, placement));
            if least != placement || is_blocked {
                continue;
            }
            let mut case = self.clone();
            case.fixed.push(placement);
            case.group.retain(|symmetry| image(symmetry) == Some(placement));
            cases.push(case);
        }
        Some(cases)
    }
}
