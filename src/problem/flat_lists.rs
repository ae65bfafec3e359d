//! Many short lists laid end to end in one allocation, as the rows of a sparse matrix are.

use std::collections::TryReserveError;
use std::ops::{Index, Range};

/// Lists numbered from 0. They hold fewer than 2^32 values together.
///
/// It is indexed by `u32`, as items and options are, and [`get`](Self::get) takes a `usize`.
#[derive(Clone, Debug)]
pub(crate) struct FlatLists<T> {
    /// List `n` is `values[starts[n]..starts[n + 1]]`. Values past the last list are the open list.
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T> Default for FlatLists<T> {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl<T> FlatLists<T> {
    /// No lists yet, with room for `lists` of them that hold `values` values together.
    pub(crate) fn with_capacity(lists: usize, values: usize) -> Self {
        let mut starts = Vec::with_capacity(lists + 1);
        starts.push(0);
        Self { starts, values: Vec::with_capacity(values) }
    }

    /// The number of lists.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of values in all lists together, the open one included.
    #[inline]
    pub(crate) fn total(&self) -> usize {
        self.values.len()
    }

    /// Where the values of `list` stand among all values.
    #[inline(always)]
    pub(crate) fn span(&self, list: usize) -> Range<usize> {
        self.starts[list] as usize..self.starts[list + 1] as usize
    }

    /// The values of `list`.
    #[inline(always)]
    pub(crate) fn get(&self, list: usize) -> &[T] {
        &self.values[self.span(list)]
    }

    /// Whether another list of `length` values needs no allocation.
    #[inline]
    pub(crate) fn has_room_for(&self, length: usize) -> bool {
        self.starts.len() < self.starts.capacity()
            && self.total() + length <= self.values.capacity()
    }

    /// Makes room for another list of `length` values, if there is memory for it.
    pub(crate) fn try_reserve(&mut self, length: usize) -> Result<(), TryReserveError> {
        self.starts.try_reserve(1)?;
        self.values.try_reserve(length)
    }

    /// Adds a whole list.
    #[inline]
    pub(crate) fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.values.extend(list);
        self.close_list();
    }

    /// Adds a value to the open list, which gets its number from [`close_list`](Self::close_list).
    #[inline(always)]
    pub(crate) fn push_value(&mut self, value: T) {
        self.values.push(value);
    }

    /// Makes the open list the last of the lists, and opens an empty one.
    #[inline]
    pub(crate) fn close_list(&mut self) {
        self.starts.push(self.values.len() as u32);
    }

    /// Empties the open list.
    #[inline]
    pub(crate) fn discard_open_list(&mut self) {
        self.values.truncate(self.starts[self.len()] as usize);
    }

    /// Returns, for each key below `key_count`, the ascending numbers of the lists that hold a
    /// value with that key. Only the `lists` that are named count, and they must ascend.
    pub(crate) fn transpose_of(
        &self,
        lists: impl DoubleEndedIterator<Item = u32> + Clone,
        key_count: usize,
        key_of: impl Fn(&T) -> u32,
    ) -> FlatLists<u32> {
        let mut starts = vec![0; key_count + 1];
        for list in lists.clone() {
            for value in &self[list] {
                starts[key_of(value) as usize] += 1;
            }
        }
        let mut total = 0;
        for end in &mut starts {
            total += *end;
            *end = total;
        }
        // Filling each new list from its end leaves `starts` at the beginnings.
        let mut values = vec![0; total as usize];
        for list in lists.rev() {
            for value in &self[list] {
                let start = &mut starts[key_of(value) as usize];
                *start -= 1;
                values[*start as usize] = list;
            }
        }
        FlatLists { starts, values }
    }
}

impl FlatLists<u32> {
    /// For each key below `key_count`, the ascending places at which it stands among `keys`.
    pub(crate) fn grouped(keys: impl IntoIterator<Item = u32>, key_count: usize) -> Self {
        let values = Vec::from_iter(keys);
        let singles = Self { starts: (0..=values.len() as u32).collect(), values };
        singles.transpose_of(0..singles.len() as u32, key_count, |&key| key)
    }
}

impl<T> Index<u32> for FlatLists<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, list: u32) -> &[T] {
        self.get(list as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn nested(lists: &FlatLists<u32>) -> Vec<&[u32]> {
        (0..lists.len()).map(|list| lists.get(list)).collect()
    }

    #[test]
    fn a_transpose_lists_the_holders_of_each_key() {
        let mut lists = FlatLists::default();
        for list in [&[2, 0][..], &[], &[0], &[0, 2]] {
            lists.push(list.iter().copied());
        }
        let all = lists.transpose_of(0..4, 4, |&value| value);
        assert_eq!(nested(&all), [&[0, 2, 3][..], &[], &[0, 3], &[]]);
        let some = lists.transpose_of([1, 3].into_iter(), 3, |&value| value);
        assert_eq!(nested(&some), [&[3][..], &[], &[3]]);
    }

    #[test]
    fn an_open_list_is_closed_or_discarded() {
        let mut lists = FlatLists::default();
        lists.push_value(1);
        lists.close_list();
        lists.push_value(2);
        lists.discard_open_list();
        lists.push([3]);
        assert_eq!(nested(&lists), [[1], [3]]);
    }
}
