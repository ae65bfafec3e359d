//! Bipartite matching of a unit's cells to its digits.
//!
//! Five digits confined to four cells take any search, even one that learns, exponential time to
//! refute. A matching sees it at once.

use super::units::Digits;

/// Whether each cell can have a different one of its digits.
pub(super) fn has_distinct_digits(cells: &[Digits]) -> bool {
    let mut matching = Matching { cells, holder: [0; Digits::BITS as usize], held: 0 };
    (0..cells.len()).all(|cell| matching.take_free(cell) || matching.take_held(cell, &mut 0))
}

struct Matching<'a> {
    cells: &'a [Digits],
    /// The cell that has each digit of `held`.
    holder: [u8; Digits::BITS as usize],
    held: Digits,
}

impl Matching<'_> {
    /// Gives the cell its lowest digit that no other holds, if there is one.
    #[inline]
    fn take_free(&mut self, cell: usize) -> bool {
        let free = self.cells[cell] & !self.held;
        if free != 0 {
            self.held |= free & free.wrapping_neg();
            self.holder[free.trailing_zeros() as usize] = cell as u8;
        }
        free != 0
    }

    /// Takes a digit from a cell that can have another in its place: an augmenting path.
    fn take_held(&mut self, cell: usize, tried: &mut Digits) -> bool {
        while self.cells[cell] & !*tried != 0 {
            let digit = (self.cells[cell] & !*tried).trailing_zeros() as usize;
            *tried |= 1 << digit;
            let rival = usize::from(self.holder[digit]);
            if self.take_free(rival) || self.take_held(rival, tried) {
                self.holder[digit] = cell as u8;
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hall's theorem: there is a matching unless some cells have fewer digits than they number.
    #[test]
    fn agrees_with_halls_condition() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut digits = || random.u64(..128) & random.u64(..128);
            let cells: [Digits; 7] = std::array::from_fn(|_| digits());
            let has_enough = |subset: u32| {
                let chosen = (0..7).filter(|cell| subset >> cell & 1 == 1);
                chosen.fold(0, |all, cell| all | cells[cell]).count_ones() >= subset.count_ones()
            };
            assert_eq!(has_distinct_digits(&cells), (0..128).all(has_enough));
        }
    }
}
