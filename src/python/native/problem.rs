//! Builds a problem from numbered items.

use gavotte::{Builder, Color, Item};
use pyo3::prelude::*;

use crate::errors::exception;

#[pyclass(module = "gavotte._native", frozen, subclass)]
pub(crate) struct Problem(pub(crate) gavotte::Problem);

#[pymethods]
impl Problem {
    /// An item has bounds if it is primary. A mention is an item with or without a colour, and
    /// `entries` lists the mentions of one option after another, each as long as `lengths` says.
    #[new]
    fn new(
        py: Python<'_>,
        bounds: Vec<Option<(u32, u32)>>,
        mentions: Vec<(usize, Option<u32>)>,
        entries: Vec<usize>,
        lengths: Vec<usize>,
        costs: Vec<i64>,
    ) -> PyResult<Self> {
        let build = || {
            let mut builder = Builder::with_capacity(bounds.len(), lengths.len(), entries.len());
            let declare = |bounds| match bounds {
                Some((low, high)) => builder.primary_between(low..=high),
                None => builder.secondary(),
            };
            let items: Vec<Item> = bounds.into_iter().map(declare).collect();
            let mut entries = entries.into_iter().map(|mention| mentions[mention]);
            for (length, cost) in lengths.into_iter().zip(costs) {
                let mut option = builder.option().cost(cost);
                for (item, color) in entries.by_ref().take(length) {
                    option = match color {
                        Some(color) => option.colored(items[item], Color::new(color)),
                        None => option.item(items[item]),
                    };
                }
                option.add()?;
            }
            builder.build()
        };
        py.detach(build).map(Self).map_err(exception)
    }

    #[getter]
    fn option_count(&self) -> usize {
        self.0.option_count()
    }
}
