//! Builds a problem from numbered items, or reads it from a file's bytes.

use gavotte::formats::{self, CostScale, Format, Writer};
use gavotte::{Builder, Color, Error, Goal, Item, OptionId};
use pyo3::prelude::*;

use crate::errors::{exception, invalid, misread};

#[derive(FromPyObject)]
enum Costs {
    Whole(Vec<i64>),
    Decimal(Vec<String>),
}

#[pyclass(module = "gavotte._native", frozen, subclass)]
pub(crate) struct Problem {
    pub(crate) problem: gavotte::Problem,
    scale: CostScale,
    /// The options that have no primary item.
    #[pyo3(get)]
    never_chosen: Vec<usize>,
}

impl From<&gavotte::Problem> for Problem {
    fn from(problem: &gavotte::Problem) -> Self {
        Self { problem: problem.clone(), scale: CostScale::default(), never_chosen: Vec::new() }
    }
}

#[pymethods]
impl Problem {
    /// An item has bounds if it is primary. A mention is an item with or without a colour, and
    /// `entries` lists the mentions of one option after another, each as long as `lengths` says.
    /// With no `mentions`, the entries are items.
    #[new]
    fn new(
        py: Python<'_>,
        bounds: Vec<Option<(u32, u32)>>,
        mentions: Option<Vec<(usize, Option<u32>)>>,
        entries: Vec<usize>,
        lengths: Vec<usize>,
        costs: Costs,
    ) -> PyResult<Self> {
        let build = || {
            let (scale, costs) = match costs {
                Costs::Whole(costs) => (CostScale::default(), costs),
                Costs::Decimal(texts) => CostScale::fit(texts)?,
            };
            let mut builder = Builder::with_capacity(bounds.len(), lengths.len(), entries.len());
            let declare = |&bounds| match bounds {
                Some((low, high)) => builder.primary_between(low..=high),
                None => builder.secondary(),
            };
            let items: Vec<Item> = bounds.iter().map(declare).collect();
            let mention = |entry| mentions.as_ref().map_or((entry, None), |all| all[entry]);
            let mut entries = entries.into_iter().map(mention);
            let mut never_chosen = Vec::new();
            for (index, (length, cost)) in lengths.into_iter().zip(costs).enumerate() {
                let mut option = builder.option().cost(cost);
                let mut has_primary = false;
                for (item, color) in entries.by_ref().take(length) {
                    has_primary |= bounds[item].is_some();
                    option = match color {
                        Some(color) => option.colored(items[item], Color::new(color)),
                        None => option.item(items[item]),
                    };
                }
                option.add()?;
                if !has_primary {
                    never_chosen.push(index);
                }
            }
            Ok::<_, Error>(Self { problem: builder.build()?, scale, never_chosen })
        };
        py.detach(build).map_err(exception)
    }

    #[getter]
    fn option_count(&self) -> usize {
        self.problem.option_count()
    }

    /// The decimal that a scaled cost stands for.
    fn cost_text(&self, cost: i64) -> String {
        self.scale.format(cost)
    }

    /// In LP form with `maximize` true or false, and otherwise in Knuth's format.
    fn written(
        this: &Bound<'_, Self>,
        items: Vec<String>,
        colors: Vec<String>,
        has_costs: bool,
        maximize: Option<bool>,
    ) -> String {
        let Self { problem, scale, .. } = this.get();
        let mut writer = match this.cast::<Document>() {
            Ok(document) => document.get().0.writer(),
            Err(_) => Writer::new(problem).item_names(items).color_names(colors),
        };
        if has_costs {
            writer = writer.cost_scale(*scale);
        }
        let none: &[OptionId] = &[];
        this.py().detach(|| match maximize {
            Some(true) => writer.to_lp(Goal::Maximize, none, none),
            Some(false) => writer.to_lp(Goal::Minimize, none, none),
            None => writer.to_dlx(),
        })
    }
}

#[pyclass(module = "gavotte._native", frozen, extends = Problem)]
pub(crate) struct Document(formats::Document);

#[pymethods]
impl Document {
    /// The pickles of release 0.1 give only the first two arguments.
    #[new]
    #[pyo3(signature = (data, format, unit_costs = false, at_least_once = false))]
    fn new(
        py: Python<'_>,
        data: &[u8],
        format: Option<&str>,
        unit_costs: bool,
        at_least_once: bool,
    ) -> PyResult<PyClassInitializer<Self>> {
        let format = format.map(format_named).transpose()?;
        let read = || {
            let mut document = formats::Document::read(data, format)?;
            if unit_costs {
                document = document.with_unit_costs();
            }
            if at_least_once { document.at_least_once() } else { Ok(document) }
        };
        let document = py.detach(read).map_err(misread)?;
        let problem = Problem { scale: document.cost_scale(), ..document.problem().into() };
        Ok(PyClassInitializer::from(problem).add_subclass(Self(document)))
    }

    #[getter]
    fn items(&self) -> Vec<String> {
        let items = (0..).map_while(|index| self.0.problem().item_at(index));
        items.map(|item| self.0.item_name(item)).collect()
    }

    #[getter]
    fn has_costs(&self) -> bool {
        self.0.has_costs()
    }

    #[getter]
    fn has_decimals(&self) -> bool {
        self.0.cost_scale().places() > 0
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(ToString::to_string).collect()
    }
}

fn format_named(name: &str) -> PyResult<Format> {
    match name {
        "dlx" => Ok(Format::Dlx),
        "matrix" => Ok(Format::Matrix),
        "orlib" => Ok(Format::OrLib),
        "scp" => Ok(Format::Scp),
        "lists" => Ok(Format::Lists),
        _ => Err(invalid(format!("format must be dlx, matrix, orlib, scp or lists, not {name:?}"))),
    }
}
