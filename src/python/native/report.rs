//! What a search found, and whether that is the answer.

use gavotte::{Best, Count, OptionId, Outcome};
use num_bigint::BigUint;
use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;

#[pyclass(module = "gavotte._native", frozen, get_all)]
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) complete: bool,
    pub(crate) count: Option<BigUint>,
    /// Costs with their options, best first.
    pub(crate) best: Vec<(i64, Vec<usize>)>,
    pub(crate) bound: Option<i64>,
    pub(crate) interruption: Option<Py<PyBaseException>>,
    /// Why a proved answer is not in its checkpoint.
    pub(crate) save_error: Option<String>,
}

impl From<Outcome<Count>> for Report {
    fn from(outcome: Outcome<Count>) -> Self {
        Self {
            complete: outcome.stop().is_none(),
            count: Some(integer(outcome.so_far())),
            save_error: outcome.save_error().map(ToString::to_string),
            ..Self::default()
        }
    }
}

impl From<Outcome<Best>> for Report {
    fn from(outcome: Outcome<Best>) -> Self {
        let best = outcome.so_far().solutions().iter();
        Self {
            complete: outcome.stop().is_none(),
            best: best.map(|one| (one.cost(), indices(one.options()).collect())).collect(),
            bound: outcome.so_far().bound(),
            save_error: outcome.save_error().map(ToString::to_string),
            ..Self::default()
        }
    }
}

pub(crate) fn integer(count: &Count) -> BigUint {
    match count.to_u64() {
        Some(word) => word.into(),
        None => count.to_string().parse().expect("a count prints in decimal"),
    }
}

pub(crate) fn indices(options: &[OptionId]) -> impl ExactSizeIterator<Item = usize> {
    options.iter().map(|option| option.index())
}

pub(crate) fn option_ids(indices: Vec<usize>) -> Vec<OptionId> {
    indices.into_iter().map(OptionId::new).collect()
}
