//! Tells at one look which of a few options another would clash with.

use crate::engine::Matrix;
use crate::problem::{Entry, Model};

type Mask = u64;

/// A group of live options, with a bit for each.
pub(super) struct Group {
    members: Vec<u32>,
    /// The members that hold each item with room for one, and that give it each colour.
    of_item: Vec<Mask>,
    of_shade: Vec<Mask>,
    /// The member with the fewest rivals, and at most how many those are.
    loneliest: (u64, u32),
    pub work: u64,
}

impl Group {
    pub(super) const CAPACITY: usize = Mask::BITS as usize;

    pub(super) fn new(model: &Model) -> Self {
        Self {
            members: Vec::new(),
            of_item: vec![0; model.item_count()],
            of_shade: vec![0; model.shade_count() + 1],
            loneliest: (u64::MAX, 0),
            work: (model.item_count() + model.shade_count()) as u64,
        }
    }

    pub(super) fn members(&self) -> &[u32] {
        &self.members
    }

    /// Adds an option, as if it did not hold `ignored`. The group must not be full.
    pub(super) fn add(&mut self, matrix: &Matrix, option: u32, ignored: Option<u32>) {
        let (bit, mut rivals) = (1 << self.members.len(), 0);
        for &Entry { item, shade } in matrix.model().entries(option) {
            if matrix.room(item) == 1 && Some(item) != ignored {
                self.of_item[item as usize] |= bit;
                self.of_shade[shade as usize] |= bit;
                rivals += u64::from(matrix.size(item));
            }
            self.work += 4;
        }
        self.of_shade[0] = 0;
        self.loneliest = self.loneliest.min((rivals, option));
        self.members.push(option);
    }

    pub(super) fn clear(&mut self, model: &Model) {
        for entry in self.members.drain(..).flat_map(|option| model.entries(option)) {
            (self.of_item[entry.item as usize], self.of_shade[entry.shade as usize]) = (0, 0);
        }
        self.loneliest = (u64::MAX, 0);
    }

    /// Whether an option is no member, and clashes with all that are.
    #[inline]
    pub(super) fn clashes_with_all(&mut self, model: &Model, option: u32) -> bool {
        let clashes = |entry: &Entry| {
            self.of_item[entry.item as usize] & !self.of_shade[entry.shade as usize]
        };
        let all = model.entries(option).iter().fold(0, |all, entry| all | clashes(entry));
        self.work += 8 + model.entries(option).len() as u64;
        all.trailing_ones() as usize == self.members.len() && !self.members.contains(&option)
    }

    /// Lists live options, some of them twice, among which are all that clash with every member.
    pub(super) fn list_suspects(&self, matrix: &Matrix, suspects: &mut Vec<u32>) {
        suspects.clear();
        for entry in matrix.model().entries(self.loneliest.1) {
            if self.of_item[entry.item as usize] != 0 {
                suspects.extend(matrix.options_of(entry.item));
            }
        }
    }
}
