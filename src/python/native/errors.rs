//! The library's errors as Python's exceptions.

use std::fmt::Display;

use gavotte::{Error, ErrorKind, ReadError};
use pyo3::exceptions::{PyOSError, PyOverflowError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(
    gavotte._native,
    ItemError,
    PyValueError,
    "Holds a complaint, an item's number and an option's, for the caller to put the label in."
);

pub(crate) fn exception(error: Error) -> PyErr {
    let complaint: String = match error.kind() {
        ErrorKind::RepeatedItem => "is listed twice".into(),
        ErrorKind::ColoredPrimary => "has a colour, but is not secondary".into(),
        ErrorKind::InvalidBounds => "has a multiplicity that allows no option".into(),
        ErrorKind::NoPrimaryItem => error.message().into(),
        ErrorKind::NotASolution => format!("start is no solution: {}", error.message()),
        ErrorKind::CostOverflow => return PyOverflowError::new_err(error.to_string()),
        ErrorKind::Io => return PyOSError::new_err(error.to_string()),
        _ => return invalid(error),
    };
    ItemError::new_err((complaint, error.item_index(), error.option_index()))
}

pub(crate) fn invalid(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Puts the setting that an error names as a keyword.
pub(crate) fn misread(error: ReadError) -> PyErr {
    let (Some(fix), Some((name, value))) = (error.fix(), error.setting()) else {
        return invalid(error);
    };
    let value = match name {
        "box" => format!("({})", value.replace('x', ", ")),
        _ if value.contains(char::is_lowercase) => format!("\"{value}\""),
        _ => "...".into(),
    };
    let keyword = if name == "from" { "format" } else { name };
    invalid(error.to_string().replace(fix, &format!("{fix}: give {keyword}={value}")))
}
