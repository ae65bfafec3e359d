//! The regions of a jigsaw sudoku.

use std::fmt::{self, Display, Write};

use super::Error;
use super::shape::{MAX_SIDE, side_of_square};
use crate::text::ReadError;

/// The regions that take the place of boxes: as many as the side, each of as many cells.
///
/// It prints as one line of labels, `1` to `9` and then letters, which [`read`](Self::read) takes.
///
/// ```
/// use gavotte::sudoku::Regions;
///
/// let regions = Regions::new("aaabcabbccdbcddd".chars())?;
/// assert_eq!(regions.numbers()[..6], [0, 0, 0, 1, 2, 0]);
/// assert_eq!(regions.to_string(), "1112312233423444");
/// # Ok::<(), gavotte::sudoku::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Regions {
    numbers: Vec<u8>,
}

impl Regions {
    /// Regions from a label for each cell, row by row. Their cells need not hang together.
    ///
    /// # Errors
    ///
    /// If the cells fill no grid, or the regions are not as many and as large as its side.
    pub fn new<L: PartialEq + Display>(labels: impl IntoIterator<Item = L>) -> Result<Self, Error> {
        let labels: Vec<L> = labels.into_iter().collect();
        Self::from_labels(&labels).map_err(|(_, message)| Error::new(message))
    }

    /// Like [`new`](Self::new), but an error comes with a cell that shows it.
    pub(super) fn from_labels<L: PartialEq + Display>(
        labels: &[L],
    ) -> Result<Self, (usize, String)> {
        let count = labels.len();
        let Some(side) = side_of_square(count) else {
            return Err((0, format!("{count} labels of regions fill no grid")));
        };
        let mut members: Vec<Vec<usize>> = Vec::new();
        for (cell, label) in labels.iter().enumerate() {
            match members.iter_mut().find(|cells| labels[cells[0]] == *label) {
                Some(cells) => cells.push(cell),
                None => members.push(vec![cell]),
            }
        }
        let describe = |cells: &Vec<usize>| {
            format!("{} has {}", ReadError::quote(&labels[cells[0]].to_string()), cells.len())
        };
        let mut misfits: Vec<_> = members.iter().filter(|cells| cells.len() != side).collect();
        misfits.sort_by_key(|cells| cells.len());
        if let [smallest, .., largest] | [smallest @ largest] = misfits[..] {
            let mut sizes = vec![describe(smallest), describe(largest)];
            sizes.dedup();
            let sizes = sizes.join(" and ");
            let found = members.len();
            let need = format!("a {side}x{side} grid needs {side} regions of {side} cells");
            let message = if found == side {
                format!("{need}, but {sizes}")
            } else {
                format!("{need}, but there are {found}: {sizes}")
            };
            return Err((smallest[0], message));
        }
        let mut numbers = vec![0; count];
        for (number, cells) in members.iter().enumerate() {
            for &cell in cells {
                numbers[cell] = number as u8;
            }
        }
        Ok(Self { numbers })
    }

    /// The side of the grid.
    pub fn side(&self) -> usize {
        self.numbers.len().isqrt()
    }

    /// The region of each cell, row by row. Regions are numbered from 0 as they first appear.
    pub fn numbers(&self) -> &[u8] {
        &self.numbers
    }
}

impl Display for Regions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LABELS: &[u8; MAX_SIDE] = b"123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ0";
        self.numbers.iter().try_for_each(|&number| f.write_char(LABELS[usize::from(number)].into()))
    }
}
