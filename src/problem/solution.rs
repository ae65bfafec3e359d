//! A set of options that solves a problem.

use super::{Model, OptionId};

/// The chosen options of one solution, and what they cost together.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Solution {
    options: Vec<OptionId>,
    cost: i64,
}

impl Solution {
    pub(crate) fn new(model: &Model, chosen: &[u32]) -> Self {
        let mut options: Vec<_> = chosen.iter().map(|&o| OptionId::new(o as usize)).collect();
        options.sort_unstable();
        let cost = chosen.iter().map(|&option| model.cost(option)).sum();
        Self { options, cost }
    }

    /// The work of making a solution that has `options` options, and of handing it over.
    pub(crate) fn work(options: usize) -> u64 {
        const WORK_PER_OPTION: u64 = 10;
        WORK_PER_OPTION * options as u64
    }

    /// The chosen options, ascending.
    pub fn options(&self) -> &[OptionId] {
        &self.options
    }

    /// The sum of the options' costs.
    pub fn cost(&self) -> i64 {
        self.cost
    }
}

/// Stores solutions without making serde part of the public interface. What is read back is only
/// a claim, until it is checked against its problem.
pub(crate) mod as_lists {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{OptionId, Solution};

    #[derive(Serialize, Deserialize)]
    struct Stored {
        options: Vec<usize>,
        cost: i64,
    }

    pub(crate) fn serialize<S: Serializer>(all: &[Solution], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(all.iter().map(|solution| Stored {
            options: solution.options.iter().map(|id| id.index()).collect(),
            cost: solution.cost,
        }))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Vec<Solution>, D::Error> {
        let restore = |Stored { options, cost }| Solution {
            options: options.into_iter().map(OptionId::new).collect(),
            cost,
        };
        Ok(Vec::deserialize(from)?.into_iter().map(restore).collect())
    }
}
