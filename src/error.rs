//! The error of building a problem, searching it or storing a job.

use std::fmt;

/// Why a problem could not be built or searched, or a job not stored or read.
///
/// ```
/// use gavotte::{ErrorKind, Problem};
///
/// let mut builder = Problem::builder();
/// let item = builder.primary();
/// let error = builder.option().item(item).item(item).add().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::RepeatedItem);
/// assert_eq!(error.item_index(), Some(item.index()));
/// ```
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    item: Option<usize>,
    option: Option<usize>,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An item belongs to another builder.
    UnknownItem,
    /// An option lists an item twice, or a label is declared twice.
    RepeatedItem,
    /// A primary item was given a colour.
    ColoredPrimary,
    /// An item's bounds are empty or end at zero.
    InvalidBounds,
    /// The cost of a solution could leave the range of `i64`.
    CostOverflow,
    /// The problem has more items or entries than can be indexed.
    TooLarge,
    /// An option's index is past the end of the problem.
    UnknownOption,
    /// The options given to [`Problem::check`](crate::Problem::check) are no solution.
    NotASolution,
    /// The chosen engine cannot do this job.
    Unsupported,
    /// A file could not be read or written.
    Io,
    /// A stored job is cut off, altered, or no job at all.
    Damaged,
    /// A stored job was written by a later release.
    NewerVersion,
    /// A job belongs to another problem, question or split.
    Mismatch,
    /// A part of a split job is missing.
    MissingPart,
    /// The text of a cost is no finite number.
    InvalidCost,
    /// A [`Claim`](crate::Claim) that was to be proved is false.
    FalseClaim,
    /// An option that is never chosen is required, or has a cost that would improve the answer.
    NoPrimaryItem,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), item: None, option: None }))
    }

    pub(crate) fn at_item(mut self, item: usize) -> Self {
        self.0.item = Some(item);
        self
    }

    pub(crate) fn at_option(mut self, option: usize) -> Self {
        self.0.option = Some(option);
        self
    }

    pub(crate) fn in_file(mut self, path: &std::path::Path) -> Self {
        self.0.message = format!("{}: {}", path.display(), self.0.message);
        self
    }

    /// The cause in words, without the numbers of the item and the option.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The item at fault, counted from 0 in the order of declaration.
    pub fn item_index(&self) -> Option<usize> {
        self.0.item
    }

    /// The option at fault, counted from 0 in the order of addition.
    pub fn option_index(&self) -> Option<usize> {
        self.0.option
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)?;
        match (self.0.item, self.0.option) {
            (Some(item), Some(option)) => write!(f, " (item {item} in option {option})"),
            (Some(item), None) => write!(f, " (item {item})"),
            (None, Some(option)) => write!(f, " (option {option})"),
            (None, None) => Ok(()),
        }
    }
}

impl std::error::Error for Error {}
