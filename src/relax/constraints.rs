//! The constraints that get a price. Each is a *row*: a set of options, and a quota on how many of
//! them a solution holds.

use std::ops::Range;

use crate::engine::Matrix;

/// Rows of this class may share options with any other.
pub(super) const UNCLASSED: u8 = u64::BITS as u8;

#[derive(Clone)]
pub(super) struct Constraint {
    /// The item that sets the quota. Without one, the quota is "at most one".
    pub item: Option<u32>,
    /// Rows of one class share no option, so they can be worked on side by side.
    pub class: u8,
    pub price: i64,
    /// Where its options stand in [`Constraints::members`].
    pub members: Range<u32>,
}

/// The rows over a list of live options.
#[derive(Default)]
pub(super) struct Constraints {
    pub options: Vec<u32>,
    pub rows: Vec<Constraint>,
    /// Places in `options`.
    pub members: Vec<u32>,
}

impl Constraints {
    /// A row for each item, over the options that hold it without a colour. An option that is then
    /// in no row with room for just one gets a row of its own, a *cap*: it can be chosen only once.
    pub(super) fn of(matrix: &Matrix, seed: Option<u64>) -> Self {
        let model = matrix.model();
        let mut all = Self::default();
        (all.options).extend(model.options().filter(|&option| matrix.is_live(option)));
        if let Some(seed) = seed {
            fastrand::Rng::with_seed(seed).shuffle(&mut all.options);
        }
        let mut place = vec![0; model.option_count()];
        for (at, &option) in all.options.iter().enumerate() {
            place[option as usize] = at as u32;
        }

        let mut capped = vec![false; all.options.len()];
        for item in model.items() {
            let plain = matrix.entries_of(item).filter(|&(_, shade)| shade == 0);
            let members = plain.map(|(option, _)| place[option as usize]);
            let is_cap = matrix.room(item) == 1;
            all.add_unpriced(Some(item), members.inspect(|&at| capped[at as usize] |= is_cap));
        }
        for at in (0..capped.len()).filter(|&at| !capped[at]) {
            all.add_unpriced(None, [at as u32]);
        }
        all.classify();
        all
    }

    fn add_unpriced(&mut self, item: Option<u32>, members: impl IntoIterator<Item = u32>) {
        let start = self.members.len() as u32;
        self.members.extend(members);
        self.add(Constraint {
            item,
            class: UNCLASSED,
            price: 0,
            members: start..self.members.len() as u32,
        });
    }

    /// An empty row is left out.
    #[inline]
    pub(super) fn add(&mut self, row: Constraint) {
        if !row.members.is_empty() {
            self.rows.push(row);
        }
    }

    /// Takes the rows out. Among very long ones the order does not matter, so this can count.
    pub(super) fn by_class_longest_first(&mut self) -> Vec<Constraint> {
        const LENGTHS: usize = 32;
        let rank = |row: &Constraint| {
            (usize::from(row.class) + 1) * LENGTHS - row.members.len().min(LENGTHS)
        };
        let rows = std::mem::take(&mut self.rows);
        let mut places = vec![0_u32; rows.iter().map(rank).max().unwrap_or(0) + 2];
        rows.iter().for_each(|row| places[rank(row) + 1] += 1);
        (1..places.len()).for_each(|rank| places[rank] += places[rank - 1]);
        let mut sorted = rows.clone();
        for row in rows {
            let place = &mut places[rank(&row)];
            sorted[*place as usize] = row;
            *place += 1;
        }
        sorted
    }

    pub(super) fn members_of(&self, row: &Constraint) -> &[u32] {
        &self.members[row.members.start as usize..row.members.end as usize]
    }

    /// Gives each row the first class that none of its options is in yet.
    fn classify(&mut self) {
        let mut classes_of = vec![0_u64; self.options.len()];
        for at in 0..self.rows.len() {
            let members = self.members_of(&self.rows[at]).iter().map(|&m| m as usize);
            let taken = members.clone().fold(0, |all, m| all | classes_of[m]);
            let first_free = !taken & taken.wrapping_add(1);
            members.for_each(|member| classes_of[member] |= first_free);
            self.rows[at].class = first_free.trailing_zeros() as u8;
        }
    }
}
