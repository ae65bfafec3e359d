//! The constraints that get a price. Each *row* is a set of options, and a quota on how many of
//! them a solution holds.

use std::ops::Range;

use super::lanes::Lanes;
use super::sheet::Sheet;
use crate::engine::Matrix;

/// Rows of this class may share options with any other.
pub(super) const UNCLASSED: u8 = u64::BITS as u8;

#[derive(Clone)]
pub(super) struct Row {
    /// The item that sets the quota. Without one, the quota is "at most one".
    pub item: Option<u32>,
    /// Rows of one class share no option, so they can be worked on side by side.
    pub class: u8,
    pub price: i64,
    /// Where its options stand in [`Rows::members`].
    pub members: Range<u32>,
}

/// The rows over a list of live options.
#[derive(Default)]
pub(super) struct Rows {
    pub options: Vec<u32>,
    pub rows: Vec<Row>,
    /// Places in `options`.
    pub members: Vec<u32>,
}

impl Rows {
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
            all.add(
                Some(item),
                members.inspect(|&at| capped[at as usize] |= is_cap),
            );
        }
        for at in (0..capped.len()).filter(|&at| !capped[at]) {
            all.add(None, [at as u32]);
        }
        all.classify();
        all
    }

    /// Adds a row, unless it is empty.
    pub(super) fn add(
        &mut self,
        item: Option<u32>,
        members: impl IntoIterator<Item = u32>,
    ) -> Option<&mut Row> {
        let start = self.members.len() as u32;
        self.members.extend(members);
        let members = start..self.members.len() as u32;
        if members.is_empty() {
            return None;
        }
        self.rows.push(Row {
            item,
            class: UNCLASSED,
            price: 0,
            members,
        });
        self.rows.last_mut()
    }

    pub(super) fn members_of(&self, row: &Row) -> &[u32] {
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

/// How many more options each row of a sheet must have, and may have.
#[derive(Default)]
pub(super) struct Quotas {
    pub need: Vec<Lanes<u32>>,
    pub room: Vec<Lanes<u32>>,
}

impl Quotas {
    pub(super) fn read(&mut self, sheet: &Sheet, matrix: &Matrix) {
        let need = |item: Option<u32>| item.map_or(0, |item| matrix.need(item));
        let room = |item: Option<u32>| item.map_or(1, |i| matrix.room(i).min(matrix.size(i)));
        self.need.clear();
        self.room.clear();
        (self.need).extend(sheet.items().iter().map(|items| items.map(need)));
        (self.room).extend(sheet.items().iter().map(|items| items.map(room)));
    }
}
