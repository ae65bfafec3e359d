//! What every reader of files shares: lines of checked text, the words and arrays in them, and
//! errors that know their place.

pub(crate) mod arrays;
mod error;
mod lines;
pub(crate) mod words;

pub use error::ReadError;
pub(crate) use lines::{Line, Lines};
