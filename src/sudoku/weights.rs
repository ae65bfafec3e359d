//! What each cell of a target sudoku counts for.

use super::shape::side_of_square;
use super::{Error, Grid, Shape};

pub(super) const MAX_WEIGHT: u32 = 1_000_000_000;
const CENTRE_WEIGHT: usize = 10;

/// A square of weights. A grid scores the sum of each digit times the weight of its cell.
///
/// ```
/// use gavotte::sudoku::Weights;
///
/// let rings = Weights::rings(9)?;
/// assert_eq!(rings.values()[36..45], [6, 7, 8, 9, 10, 9, 8, 7, 6]);
/// # Ok::<(), gavotte::sudoku::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    values: Vec<u32>,
    /// The same file at another side, if its first row and column could be labels or weights.
    other_reading: Option<Box<Weights>>,
}

impl Weights {
    /// The target: 10 in the centre, and one less for each ring around it.
    ///
    /// # Errors
    ///
    /// If no grid has this side, or it is above 20, where the rings run out.
    pub fn rings(side: usize) -> Result<Self, Error> {
        Shape::of_any_side(side)?;
        if side > 2 * CENTRE_WEIGHT {
            let most = 2 * CENTRE_WEIGHT;
            let message = format!("ring weights end at side {most}, so side {side} needs its own");
            return Err(Error::new(message));
        }
        let ring = |place: usize| (2 * place).abs_diff(side - 1) / 2;
        let weight = |cell| (CENTRE_WEIGHT - ring(cell / side).max(ring(cell % side))) as u32;
        let values = (0..side * side).map(weight).collect();
        Ok(Self { values, other_reading: None })
    }

    /// These weights, row by row.
    ///
    /// # Errors
    ///
    /// If they are not as many as some grid's cells, or one is above 10<sup>9</sup>.
    pub fn new(values: Vec<u32>) -> Result<Self, Error> {
        if side_of_square(values.len()).is_none() {
            return Err(Error::new(format!("{} weights fill no grid", values.len())));
        }
        match values.iter().find(|&&weight| weight > MAX_WEIGHT) {
            Some(weight) => Err(Error::new(format!("the weight {weight} is above {MAX_WEIGHT}"))),
            None => Ok(Self { values, other_reading: None }),
        }
    }

    /// The two readings of a file: without its first row and column, and with them. The one with
    /// square boxes is the likelier, and otherwise the first.
    pub(super) fn either(inner: Self, whole: Self) -> Self {
        let has_square_boxes = whole.side().isqrt().pow(2) == whole.side();
        let (likelier, other) = if has_square_boxes { (whole, inner) } else { (inner, whole) };
        Self { other_reading: Some(other.into()), ..likelier }
    }

    /// The weights for a grid of this side, if they suit it. Those that were [read](Self::read)
    /// from a file whose first row and column count suit two sides.
    pub fn for_side(&self, side: usize) -> Option<&Self> {
        if self.side() == side {
            return Some(self);
        }
        self.other_reading.as_deref()?.for_side(side)
    }

    /// The side of the square.
    pub fn side(&self) -> usize {
        self.values.len().isqrt()
    }

    /// The weights, row by row.
    pub fn values(&self) -> &[u32] {
        &self.values
    }

    /// The grid's score. Blanks count for nothing.
    ///
    /// # Panics
    ///
    /// If the grid has another side.
    pub fn score(&self, grid: &Grid) -> i64 {
        let weights = self.for_side(grid.shape().side()).expect("the sides differ");
        let points = |(&weight, &digit)| i64::from(weight) * i64::from(digit);
        weights.values.iter().zip(grid.digits()).map(points).sum()
    }
}
