//! What every reader of files shares: lines of checked text, and errors that know their place.

mod error;
mod lines;

pub use error::ReadError;
pub(crate) use lines::{Line, Lines};
