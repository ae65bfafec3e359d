//! Sparse LU factors of a basis, by Gaussian elimination with Markowitz's rule.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::etas::{Etas, TINY};

/// A pivot is at least this part of the largest entry in its column.
const THRESHOLD: f64 = 0.1;
/// A smaller entry is taken for a rounding error.
const LEAST_PIVOT: f64 = 1e-7;
/// The size limit of the simplex method. An elimination cannot pause, and may fill the matrix in,
/// so it gives up after this much work. That also holds its entries to a fortieth as many.
const MAX_WORK: u64 = 200_000_000;
/// The work of making one new entry.
const FILL_WORK: u64 = 40;
/// The work of setting up one column.
const COLUMN_WORK: u64 = 200;
/// The work of setting up one entry or row.
const ENTRY_WORK: u64 = 10;

pub(super) struct Factors {
    pub etas: Etas,
    /// The column that each row was the pivot of. Any other row stands for its slack.
    pub column_of: Vec<Option<u32>>,
    pub work: u64,
}

/// Factors the basis of these columns of ones, and of the slacks of the marked rows. A column that
/// depends on the others is left out. Returns `None` if that takes more than [`MAX_WORK`].
pub(super) fn factor(columns: &[&[u32]], has_slack: &[bool]) -> Option<Factors> {
    let mut rest = Elimination::new(columns, has_slack);
    let mut etas = Etas::default();
    let mut pivots = Vec::with_capacity(columns.len());
    let mut column_of = vec![None; has_slack.len()];
    while let Some(pivot) = rest.next_pivot() {
        rest.eliminate(pivot, &mut etas);
        column_of[pivot.row as usize] = Some(pivot.column);
        pivots.push(pivot);
        if rest.work > MAX_WORK {
            return None;
        }
    }
    for pivot in pivots.iter().rev() {
        let upper = rest.columns[pivot.column as usize].upper();
        etas.push(pivot.row, pivot.value, upper.iter().copied());
    }
    Some(Factors { etas, column_of, work: rest.work })
}

/// The entry that one step of the elimination divides by.
#[derive(Clone, Copy)]
struct PivotEntry {
    row: u32,
    column: u32,
    value: f64,
}

struct Elimination {
    columns: Vec<Column>,
    /// The columns that have an entry in each row, and some that are done.
    rows: Vec<Vec<u32>>,
    row_counts: Vec<u32>,
    /// Columns by their counts, some of which are out of date.
    shortest: BinaryHeap<Reverse<(u32, u32)>>,
    singleton_rows: Vec<u32>,
    /// For each row, its entry in the pivot's column divided by the pivot.
    multipliers: Vec<f64>,
    /// For each row, the last column that was seen to have an entry there.
    seen_in: Vec<u32>,
    work: u64,
}

struct Column {
    /// Rows and their values. The first `settled` are in rows that have had their pivot.
    entries: Vec<(u32, f64)>,
    settled: usize,
    is_done: bool,
}

impl Column {
    fn upper(&self) -> &[(u32, f64)] {
        &self.entries[..self.settled]
    }

    fn active(&self) -> &[(u32, f64)] {
        &self.entries[self.settled..]
    }

    fn least_pivot(&self) -> f64 {
        let largest =
            self.active().iter().fold(0.0, |largest, (_, value)| value.abs().max(largest));
        (THRESHOLD * largest).max(LEAST_PIVOT)
    }

    /// Moves a row's entry to the upper factor, and returns its value.
    fn settle(&mut self, row: u32) -> f64 {
        let at =
            self.active().iter().position(|&(other, _)| other == row).expect("the row lists it");
        self.entries.swap(self.settled, self.settled + at);
        let (_, value) = self.entries[self.settled];
        self.settled += 1;
        value
    }
}

impl Elimination {
    fn new(ones: &[&[u32]], has_slack: &[bool]) -> Self {
        let mut row_counts = vec![0; has_slack.len()];
        for &row in ones.iter().copied().flatten() {
            row_counts[row as usize] += u32::from(!has_slack[row as usize]);
        }
        let with_room = |&count: &u32| Vec::with_capacity(2 * count as usize);
        let mut rows: Vec<Vec<u32>> = row_counts.iter().map(with_room).collect();
        let mut columns = Vec::with_capacity(ones.len());
        for (at, ones) in (0..).zip(ones) {
            let mut entries = Vec::with_capacity(2 * ones.len());
            entries
                .extend(ones.iter().filter(|&&row| has_slack[row as usize]).map(|&row| (row, 1.0)));
            let settled = entries.len();
            for &row in ones.iter().filter(|&&row| !has_slack[row as usize]) {
                entries.push((row, 1.0));
                rows[row as usize].push(at);
            }
            columns.push(Column { entries, settled, is_done: false });
        }
        let entry_count: usize = ones.iter().map(|ones| ones.len()).sum();
        let counted = |(at, column): (u32, &Column)| Reverse((column.active().len() as u32, at));
        Self {
            shortest: (0..).zip(&columns).map(counted).collect(),
            singleton_rows: (0..rows.len() as u32)
                .filter(|&row| row_counts[row as usize] == 1)
                .collect(),
            multipliers: vec![0.0; rows.len()],
            seen_in: vec![u32::MAX; rows.len()],
            work: COLUMN_WORK * ones.len() as u64 + ENTRY_WORK * (entry_count + rows.len()) as u64,
            columns,
            rows,
            row_counts,
        }
    }

    /// Picks the only entry of a row, or else that in the shortest row of the shortest column.
    fn next_pivot(&mut self) -> Option<PivotEntry> {
        while let Some(row) = self.singleton_rows.pop() {
            let mut listed = self.rows[row as usize].iter();
            let Some(&at) = listed.find(|&&at| !self.columns[at as usize].is_done) else {
                continue;
            };
            let column = &self.columns[at as usize];
            let least = column.least_pivot();
            let is_fit = |&&(other, value): &&(u32, f64)| other == row && value.abs() >= least;
            if let Some(&(_, value)) = column.active().iter().find(is_fit) {
                return Some(PivotEntry { row, column: at, value });
            }
        }
        loop {
            let Reverse((count, at)) = self.shortest.pop()?;
            let column = &mut self.columns[at as usize];
            if column.is_done || (column.active().len() as u32) < count {
                continue;
            }
            if column.active().len() as u32 > count {
                self.shortest.push(Reverse((column.active().len() as u32, at)));
                continue;
            }
            let least = column.least_pivot();
            let fit = column.active().iter().filter(|(_, value)| value.abs() >= least);
            match fit.min_by_key(|&&(row, _)| self.row_counts[row as usize]) {
                Some(&(row, value)) => return Some(PivotEntry { row, column: at, value }),
                None => column.is_done = true,
            }
        }
    }

    /// Clears the row of `pivot` out of the other columns, and adds the step to the `lower` factor.
    fn eliminate(&mut self, pivot: PivotEntry, lower: &mut Etas) {
        let row = pivot.row;
        let column = &mut self.columns[pivot.column as usize];
        column.is_done = true;
        let mut others = Vec::with_capacity(column.active().len());
        for &(other, value) in column.active().iter().filter(|&&(other, _)| other != row) {
            self.row_counts[other as usize] -= 1;
            if value.abs() > TINY {
                self.multipliers[other as usize] = value / pivot.value;
                others.push(other);
            }
        }
        for target in std::mem::take(&mut self.rows[row as usize]) {
            if !self.columns[target as usize].is_done {
                self.update(target, row, &others);
            }
        }
        let multiplier =
            |&other: &u32| (other, std::mem::take(&mut self.multipliers[other as usize]));
        lower.push(row, 1.0, others.iter().map(multiplier));
        others.retain(|&other| self.row_counts[other as usize] == 1);
        self.singleton_rows.extend(others);
    }

    /// Takes from column `at` the multiple of the pivot's column that clears its entry in `row`.
    /// `others` are the other rows of the pivot's column.
    fn update(&mut self, at: u32, row: u32, others: &[u32]) {
        let column = &mut self.columns[at as usize];
        let count_before = column.active().len();
        let factor = column.settle(row);
        self.work += 20 + 2 * (count_before + others.len()) as u64;
        if factor.abs() <= TINY {
            column.settled -= 1;
            column.entries.swap_remove(column.settled);
        } else if !others.is_empty() {
            for (row, value) in &mut column.entries[column.settled..] {
                *value -= factor * self.multipliers[*row as usize];
                self.seen_in[*row as usize] = at;
            }
            // An active entry is never removed, so a mark from an earlier pivot is still true.
            for &other in others.iter().filter(|&&other| self.seen_in[other as usize] != at) {
                column.entries.push((other, -factor * self.multipliers[other as usize]));
                self.rows[other as usize].push(at);
                self.row_counts[other as usize] += 1;
                self.work += FILL_WORK;
            }
        }
        if column.active().len() < count_before {
            self.shortest.push(Reverse((column.active().len() as u32, at)));
        }
    }
}
