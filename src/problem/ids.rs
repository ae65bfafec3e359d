//! The handles by which callers name items, options and colours.

/// An item, as handed out by a [`Builder`](crate::Builder).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Item {
    pub(super) index: u32,
    /// Lets a builder refuse another builder's item.
    pub(super) builder_tag: u32,
}

impl Item {
    pub(super) fn new(index: u32, builder_tag: u32) -> Self {
        Self { index, builder_tag }
    }

    /// The item's place in the order of declaration, from 0.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// An option, named by its place in the order of addition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OptionId(usize);

impl OptionId {
    /// The option at this place, from 0.
    pub const fn new(index: usize) -> Self {
        Self(index)
    }

    /// The option's place in the order of addition, from 0.
    pub const fn index(self) -> usize {
        self.0
    }
}

/// A colour. Options that give a secondary item the same colour can be chosen together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Color(u32);

impl Color {
    /// The colour with this number. Numbers mean nothing but equal or different.
    pub const fn new(number: u32) -> Self {
        Self(number)
    }

    pub(super) fn number(self) -> u32 {
        self.0
    }
}
