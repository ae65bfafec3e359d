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
    /// `seed` shuffles the options.
    pub(super) fn of(matrix: &Matrix, seed: Option<u64>) -> Self {
        let model = matrix.model();
        let mut all = Self::default();
        all.options.extend(matrix.live_options());
        if let Some(seed) = seed {
            fastrand::Rng::with_seed(seed).shuffle(&mut all.options);
        }
        let mut place_of = vec![0; model.option_count()];
        for (place, &option) in all.options.iter().enumerate() {
            place_of[option as usize] = place as u32;
        }

        let mut is_capped = vec![false; all.options.len()];
        for item in model.items() {
            let start = all.members.len();
            let place = |option: u32| place_of[option as usize];
            if model.has_colors() {
                let uncolored = matrix.entries_of(item).filter(|&(_, color_id)| color_id == 0);
                all.add_unpriced(Some(item), uncolored.map(|(option, _)| place(option)));
            } else {
                // A long ring's nodes lie far apart, so the model's list is quicker to read.
                let options = model.options_of(item).iter().copied();
                let live = options.filter(|&option| matrix.is_live(option));
                all.add_unpriced(Some(item), live.map(place));
            }
            if matrix.room(item) == 1 {
                for &place in &all.members[start..] {
                    is_capped[place as usize] = true;
                }
            }
        }
        for place in (0..is_capped.len()).filter(|&place| !is_capped[place]) {
            all.add_unpriced(None, [place as u32]);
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

    /// Adds a row, unless it is empty.
    #[inline]
    pub(super) fn add(&mut self, row: Constraint) {
        if !row.members.is_empty() {
            self.rows.push(row);
        }
    }

    /// Takes the rows out, sorted by class and then by falling length.
    pub(super) fn by_class_longest_first(&mut self) -> Vec<Constraint> {
        // Among rows longer than this the order does not matter, so a counting sort will do.
        const LENGTHS: usize = 32;
        let rank_of = |row: &Constraint| {
            (usize::from(row.class) + 1) * LENGTHS - row.members.len().min(LENGTHS)
        };
        let rows = std::mem::take(&mut self.rows);
        let last_rank = rows.iter().map(rank_of).max().unwrap_or(0);
        let mut next_place = vec![0_u32; last_rank + 2];
        for row in &rows {
            next_place[rank_of(row) + 1] += 1;
        }
        for rank in 1..next_place.len() {
            next_place[rank] += next_place[rank - 1];
        }
        let mut sorted = rows.clone();
        for row in rows {
            let place = &mut next_place[rank_of(&row)];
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
        // For each option, a bit for each class that it is in.
        let mut classes_of = vec![0_u64; self.options.len()];
        for at in 0..self.rows.len() {
            let members = self.members_of(&self.rows[at]);
            let taken =
                members.iter().fold(0, |taken, &member| taken | classes_of[member as usize]);
            // With all classes taken no bit is left, which gives `UNCLASSED`.
            let first_free = !taken & taken.wrapping_add(1);
            for &member in members {
                classes_of[member as usize] |= first_free;
            }
            self.rows[at].class = first_free.trailing_zeros() as u8;
        }
    }
}
