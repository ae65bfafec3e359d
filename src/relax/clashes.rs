//! Tells at one look which of a few options another would clash with.

use crate::engine::Matrix;
use crate::problem::{Entry, Model};

type Mask = u64;

/// The work of adding one entry.
const ENTRY_WORK: u64 = 4;
/// The work of testing an option, beside that of reading its entries.
const TEST_WORK: u64 = 8;

/// A group of live options, with a bit for each.
pub(super) struct Group {
    members: Vec<u32>,
    /// For each item with room for one, the members that hold it.
    of_item: Vec<Mask>,
    /// For each colour of such an item, the members that give it.
    of_color_id: Vec<Mask>,
    loneliest: Loneliest,
    pub work: u64,
}

/// The member with the fewest rivals.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Loneliest {
    /// A rival that shares several items counts once for each.
    rivals: u64,
    option: u32,
}

impl Loneliest {
    const NOBODY: Self = Self { rivals: u64::MAX, option: 0 };
}

impl Group {
    pub(super) const CAPACITY: usize = Mask::BITS as usize;

    pub(super) fn new(model: &Model) -> Self {
        Self {
            members: Vec::new(),
            of_item: vec![0; model.item_count()],
            of_color_id: vec![0; model.color_id_count() + 1],
            loneliest: Loneliest::NOBODY,
            work: (model.item_count() + model.color_id_count()) as u64,
        }
    }

    pub(super) fn members(&self) -> &[u32] {
        &self.members
    }

    /// Adds an option, as if it did not hold `ignored`. The group must not be full.
    pub(super) fn add(&mut self, matrix: &Matrix, option: u32, ignored: Option<u32>) {
        let bit = 1 << self.members.len();
        let mut rivals = 0;
        for &Entry { item, color_id } in matrix.model().entries(option) {
            if matrix.room(item) == 1 && Some(item) != ignored {
                self.of_item[item as usize] |= bit;
                self.of_color_id[color_id as usize] |= bit;
                rivals += u64::from(matrix.size(item));
            }
            self.work += ENTRY_WORK;
        }
        // Entries without a colour agree with none.
        self.of_color_id[0] = 0;
        self.loneliest = self.loneliest.min(Loneliest { rivals, option });
        self.members.push(option);
    }

    pub(super) fn clear(&mut self, model: &Model) {
        for entry in self.members.drain(..).flat_map(|option| model.entries(option)) {
            self.of_item[entry.item as usize] = 0;
            self.of_color_id[entry.color_id as usize] = 0;
        }
        self.loneliest = Loneliest::NOBODY;
    }

    /// Whether an option is no member, and clashes with all that are.
    #[inline]
    pub(super) fn clashes_with_all(&mut self, model: &Model, option: u32) -> bool {
        let clashes = |entry: &Entry| {
            self.of_item[entry.item as usize] & !self.of_color_id[entry.color_id as usize]
        };
        let rivals = model.entries(option).iter().fold(0, |rivals, entry| rivals | clashes(entry));
        self.work += TEST_WORK + model.entries(option).len() as u64;
        rivals.trailing_ones() as usize == self.members.len() && !self.members.contains(&option)
    }

    /// Lists live options, some of them twice, among which are all that clash with every member.
    pub(super) fn list_suspects(&self, matrix: &Matrix, suspects: &mut Vec<u32>) {
        suspects.clear();
        for entry in matrix.model().entries(self.loneliest.option) {
            if self.of_item[entry.item as usize] != 0 {
                suspects.extend(matrix.options_of(entry.item));
            }
        }
    }
}
