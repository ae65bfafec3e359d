//! Recognises a problem that is a 9x9 or 16x16 sudoku, whatever its clues and costs.

use crate::problem::{Demand, Model};

const NO_OPTION: u16 = u16::MAX;
/// No sum of costs up to this size can overflow, even after they are centred.
const MAX_COST: u64 = 1 << 40;

/// A digit in a cell. All three count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Placement {
    pub row: u8,
    pub column: u8,
    pub digit: u8,
}

impl Placement {
    /// Returns `None` unless the option has just the [`items`](Self::items) of a placement, in
    /// their order. The problem must number its items family by family.
    #[inline(always)]
    fn of(model: &Model, option: u32, side: usize) -> Option<Self> {
        let [cell, in_row, in_column, in_box] = model.entries(option) else { return None };
        let family = (side * side) as u32;
        if cell.item >= family {
            return None;
        }
        let placement = Self {
            row: cell.item as u8 / side as u8,
            column: cell.item as u8 % side as u8,
            digit: (in_row.item % side as u32) as u8,
        };
        let [_, row_item, column_item, box_item] = placement.items(side);
        let fits = in_row.item == family + u32::from(row_item)
            && in_column.item == 2 * family + u32::from(column_item)
            && in_box.item == 3 * family + u32::from(box_item);
        fits.then_some(placement)
    }

    /// The number of its cell, row by row.
    #[inline]
    pub(super) fn cell(self, side: usize) -> usize {
        usize::from(self.row) * side + usize::from(self.column)
    }

    /// The numbers of its items within their families: its cell, and then its digit in a row, in a
    /// column and in a box.
    #[inline(always)]
    pub(super) fn items(self, side: usize) -> [u8; 4] {
        let Self { row, column, digit } = self;
        let box_number =
            if side == 9 { row / 3 * 3 + column / 3 } else { row / 4 * 4 + column / 4 };
        let side = side as u8;
        [row * side + column, row * side + digit, column * side + digit, box_number * side + digit]
    }
}

/// Whether the problem's last option has the items of a placement. That is a quick guess at whether
/// the problem is a sudoku.
pub(crate) fn seems_a_sudoku(model: &Model) -> bool {
    let Some(side) = Square::side_of(model) else { return false };
    model.options().next_back().is_some_and(|last| Placement::of(model, last, side).is_some())
}

/// A problem's options as placements, and the way back.
pub(super) struct Square {
    side: usize,
    placements: Vec<Placement>,
    /// By row, column and digit.
    options: Vec<u16>,
}

impl Square {
    /// Returns `None` unless each option is a placement of its own, with a cost of at most
    /// [`MAX_COST`] in size.
    pub(super) fn of(model: &Model) -> Option<Self> {
        let side = Self::side_of(model)?;
        if !model.items().all(|item| model.demand(item) == Demand::ONCE) {
            return None;
        }
        if side == 9 { Self::with_side::<9>(model) } else { Self::with_side::<16>(model) }
    }

    /// The side that the problem's grid has, if it is one at all.
    pub(super) fn side_of(model: &Model) -> Option<usize> {
        [9, 16].into_iter().find(|side| model.item_count() == 4 * side * side)
    }

    fn with_side<const N: usize>(model: &Model) -> Option<Self> {
        let mut placements = Vec::with_capacity(model.option_count().min(N * N * N));
        let mut options = vec![NO_OPTION; N * N * N];
        for option in model.options() {
            let placement = Placement::of(model, option, N)?;
            let slot = &mut options[placement.cell(N) * N + usize::from(placement.digit)];
            if *slot != NO_OPTION || model.cost(option).unsigned_abs() > MAX_COST {
                return None;
            }
            *slot = option as u16;
            placements.push(placement);
        }
        Some(Self { side: N, placements, options })
    }

    pub(super) fn side(&self) -> usize {
        self.side
    }

    /// The placement of each option.
    pub(super) fn placements(&self) -> &[Placement] {
        &self.placements
    }

    pub(super) fn placement(&self, option: u32) -> Placement {
        self.placements[option as usize]
    }

    /// The option of a placement, which must have one.
    #[inline]
    pub(super) fn option(&self, placement: Placement) -> u32 {
        let option =
            self.options[placement.cell(self.side) * self.side + usize::from(placement.digit)];
        assert_ne!(option, NO_OPTION, "a board holds only the problem's options");
        option.into()
    }

    /// The options that put these digits, counted from 1, into the cells.
    pub(super) fn options_of_digits(&self, digits: &[u8]) -> Vec<u32> {
        let cells = self.options.chunks_exact(self.side).zip(digits);
        cells.map(|(options, &digit)| options[usize::from(digit) - 1].into()).collect()
    }
}
