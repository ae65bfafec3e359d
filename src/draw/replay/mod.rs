//! A [trace](crate::Search::trace) for people: as sentences, as a tree, and as a page that replays
//! it.
//!
//! A [`Narrator`] knows one kind of puzzle's words. A [`Story`] makes a sentence of each step as it
//! comes, and a [`Recording`] keeps them for a picture.

mod cover;
mod grid;
mod narrator;
mod page;
mod recording;
mod story;
mod tiling;
mod tree;

pub use grid::GridNarrator;
pub use narrator::{Narrator, counted};
pub use recording::Recording;
pub use story::{Kind, Sentence, Story};
