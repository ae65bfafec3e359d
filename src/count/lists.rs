//! Many short lists, end to end in one allocation.

use std::ops::Index;

pub(super) struct Lists<T> {
    /// List `n` is `values[starts[n]..starts[n + 1]]`.
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: vec![0], values: Vec::new() }
    }
}

impl<T> Lists<T> {
    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The values of all lists together.
    pub(super) fn total(&self) -> usize {
        self.values.len()
    }

    /// The values in the lists before this one.
    pub(super) fn start(&self, list: u32) -> usize {
        self.starts[list as usize] as usize
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.values[..])
    }

    pub(super) fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.values.extend(list);
        self.starts.push(self.values.len() as u32);
    }

    /// For each key below `keys`, the lists that have a value with that key, ascending.
    pub(super) fn inverted(&self, keys: usize, key: impl Fn(&T) -> u32) -> Lists<u32> {
        let mut starts = vec![0; keys + 1];
        self.values.iter().for_each(|value| starts[key(value) as usize] += 1);
        for at in 1..=keys {
            starts[at] += starts[at - 1];
        }
        let mut values = vec![0; self.total()];
        for list in (0..self.len() as u32).rev() {
            for value in &self[list] {
                let start = &mut starts[key(value) as usize];
                *start -= 1;
                values[*start as usize] = list;
            }
        }
        Lists { starts, values }
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: u32) -> &[T] {
        &self.values[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }
}
