//! The baseline for target sudoku: depth-first search with row, column and box tables, the cell
//! with the fewest candidates first, and every completion visited.

struct Blank {
    /// Its row, column and box, as places in `Search::unused`.
    units: [usize; 3],
    weight: i64,
}

struct Search {
    /// For each unit, a bit for each digit that it lacks.
    unused: Vec<u32>,
    blanks: Vec<Blank>,
    best: Option<i64>,
}

/// The best score of a grid with square boxes, where 0 is a blank.
pub(crate) fn best_score(digits: &[u8], weights: &[u32]) -> Option<i64> {
    let side = digits.len().isqrt();
    let box_side = side.isqrt();
    let mut search =
        Search { unused: vec![(1 << side) - 1; 3 * side], blanks: Vec::new(), best: None };
    let mut score = 0;
    for (cell, (&digit, &weight)) in digits.iter().zip(weights).enumerate() {
        let (row, column) = (cell / side, cell % side);
        let weight = i64::from(weight);
        let square = row / box_side * box_side + column / box_side;
        let units = [row, side + column, 2 * side + square];
        if digit == 0 {
            search.blanks.push(Blank { units, weight });
        } else if search.candidates(units) >> (digit - 1) & 1 == 1 {
            search.toggle(units, 1 << (digit - 1));
            score += i64::from(digit) * weight;
        } else {
            return None;
        }
    }
    search.fill(0, score);
    search.best
}

impl Search {
    fn candidates(&self, [row, column, square]: [usize; 3]) -> u32 {
        self.unused[row] & self.unused[column] & self.unused[square]
    }

    fn toggle(&mut self, units: [usize; 3], digit_bit: u32) {
        for unit in units {
            self.unused[unit] ^= digit_bit;
        }
    }

    fn fill(&mut self, filled: usize, score: i64) {
        if filled == self.blanks.len() {
            self.best = self.best.max(Some(score));
            return;
        }
        let mut tightest = filled;
        let mut fewest = u32::MAX;
        for (index, blank) in self.blanks.iter().enumerate().skip(filled) {
            let count = self.candidates(blank.units).count_ones();
            if count < fewest {
                tightest = index;
                fewest = count;
                if count <= 1 {
                    break;
                }
            }
        }
        self.blanks.swap(filled, tightest);
        let Blank { units, weight } = self.blanks[filled];
        let mut digits = self.candidates(units);
        while digits != 0 {
            let digit = digits.trailing_zeros();
            digits &= digits - 1;
            self.toggle(units, 1 << digit);
            self.fill(filled + 1, score + i64::from(digit + 1) * weight);
            self.toggle(units, 1 << digit);
        }
        self.blanks.swap(filled, tightest);
    }
}
