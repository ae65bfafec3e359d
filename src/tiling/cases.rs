//! Cuts the distinct tilings into cases that have little symmetry left, or none.
//!
//! A symmetry moves a piece that is used once from one placement to another. So it is enough to try
//! one placement of each such family, and in each case only the symmetries that leave that placement
//! where it is still matter. Further pieces narrow those in turn.

use super::placements::Placements;
use super::stock::{Quota, Stock, gcd};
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

    fn whole(parts: impl IntoIterator<Item = (Stock, Vec<usize>)>) -> Self {
        let (stocks, groups): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let case = |(stock, group)| Case { stock, fixed: Vec::new(), group };
        let cases = groups.into_iter().enumerate().map(case).collect();
        Self { stocks, cases }
    }

    /// A reflection matters only to tilings whose mirror image can be built from the stock too, so
    /// those are set apart. There are no cases if that takes more than `max_stocks` stocks.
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
        let size = placements.count() as usize;
        let mut cases = self.cases.clone();
        for _ in 0..MAX_FIXED {
            let open = cases.iter().filter(|case| case.group.len() > 1).count();
            if open == 0 || (open > 1 && open.saturating_mul(size) > MAX_EFFORT) {
                break;
            }
            let narrow = |case: Case| {
                case.narrow(&self.stocks[case.stock], placements, symmetries)
                    .unwrap_or_else(|| vec![case])
            };
            cases = cases.into_iter().flat_map(narrow).collect();
            // Each case becomes an option, and they are not to outnumber the rest.
            if cases.len() > size {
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
    let sizes = cases.iter().map(|case| case.group.len());
    sizes.fold(1, |multiple, size| multiple / gcd(multiple, size) * size)
}

impl Case {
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
        let is_free = |&kind: &usize| {
            stock.quota(kind) == Quota::ONE
                && self.fixed.iter().all(|&fixed| placements.kind(fixed) != kind)
        };
        let choices = (0..placements.kinds.len()).filter(is_free);
        let choices = choices.filter_map(|kind| self.place(kind, placements, symmetries));
        // The search starts with the first piece if it has few placements. The later ones are
        // there to end the symmetry.
        choices.min_by_key(|cases| {
            let is_open = |case: &&Self| !self.fixed.is_empty() && case.group.len() > 1;
            (cases.iter().filter(is_open).count(), cases.len())
        })
    }

    /// A case for the least placement of each family, unless a symmetry swaps the piece with its twin.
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
            let least = self.group.iter().map(image).min()??;
            if least == placement
                && !self.fixed.iter().any(|&fixed| placements.overlap(fixed, placement))
            {
                cases.push(Self {
                    stock: self.stock,
                    fixed: [&self.fixed[..], &[placement]].concat(),
                    group: self
                        .group
                        .iter()
                        .copied()
                        .filter(|symmetry| image(symmetry) == Some(placement))
                        .collect(),
                });
            }
        }
        Some(cases)
    }
}
