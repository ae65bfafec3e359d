//! The patterns that clues can stand in.

use std::str::FromStr;

use super::Error;

/// A motion of the grid that takes every clue to the place of a clue.
///
/// ```
/// use gavotte::sudoku::Symmetry;
///
/// assert_eq!("half-turn".parse(), Ok(Symmetry::HalfTurn));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// The clues stand anywhere.
    #[default]
    None,
    /// A rotation by 180 degrees.
    HalfTurn,
    /// A rotation by 90 degrees.
    QuarterTurn,
    /// A reflection of left and right.
    Mirror,
    /// A reflection in the diagonal from the top left.
    Diagonal,
}

impl Symmetry {
    /// The sets of cells that are clues or blanks together.
    pub(super) fn orbits(self, side: usize) -> Vec<Vec<usize>> {
        let image = |cell: usize| {
            let last = side - 1;
            let (row, column) = (cell / side, cell % side);
            let (row, column) = match self {
                Self::None => (row, column),
                Self::HalfTurn => (last - row, last - column),
                Self::QuarterTurn => (column, last - row),
                Self::Mirror => (row, last - column),
                Self::Diagonal => (column, row),
            };
            row * side + column
        };
        let orbit = |first: usize| {
            let mut cells = vec![first];
            let mut next = image(first);
            while next != first {
                cells.push(next);
                next = image(next);
            }
            cells
        };
        let orbits = (0..side * side).map(orbit);
        orbits.filter(|cells| cells.iter().all(|&cell| cell >= cells[0])).collect()
    }
}

/// Reads `none`, `half-turn`, `quarter-turn`, `mirror` or `diagonal`.
impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "none" => Ok(Self::None),
            "half-turn" => Ok(Self::HalfTurn),
            "quarter-turn" => Ok(Self::QuarterTurn),
            "mirror" => Ok(Self::Mirror),
            "diagonal" => Ok(Self::Diagonal),
            _ => Err(Error::new(format!(
                "there is no symmetry {text:?}; there are none, half-turn, quarter-turn, mirror and diagonal"
            ))),
        }
    }
}
