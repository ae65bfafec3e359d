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
    let complaint = match error.kind() {
        ErrorKind::RepeatedItem => "is listed twice",
        ErrorKind::ColoredPrimary => "has a colour, but is not secondary",
        ErrorKind::InvalidBounds => "has a multiplicity that allows no option",
        ErrorKind::CostOverflow => return PyOverflowError::new_err(error.to_string()),
        ErrorKind::Io => return PyOSError::new_err(error.to_string()),
        _ => return invalid(error),
    };
    ItemError::new_err((complaint, error.item_index(), error.option_index()))
}

pub(crate) fn invalid(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// The reader's advice names the command's flags, which here are keywords.
pub(crate) fn misread(error: ReadError) -> PyErr {
    let Some(fix) = error.fix() else {
        return invalid(error);
    };
    let reworded = match fix.split_once("--box ") {
        Some((advice, shape)) => format!("{advice}box=({})", shape.replace('x', ", ")),
        None => fix.replace("--symbols", "symbols="),
    };
    invalid(error.to_string().replace(fix, &reworded))
}
