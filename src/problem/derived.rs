//! Problems that differ from another in one respect, and keep its items and options.

use std::sync::Arc;

use super::{Demand, Model, Problem, costs};
use crate::error::Error;

impl Problem {
    /// The problem in which each option has this cost.
    pub(crate) fn with_equal_costs(&self, cost: i64) -> Self {
        let mut model = Model::clone(&self.model);
        model.costs.fill(cost);
        Self { model: Arc::new(model), ..*self }
    }

    /// The problem in which each exactly-once item is covered at least once.
    ///
    /// It fails if a total of costs could then overflow.
    pub(crate) fn at_least_once(&self) -> Result<Self, Error> {
        let mut model = Model::clone(&self.model);
        for demand in &mut model.demands {
            if *demand == Demand::ONCE {
                demand.high = u32::MAX;
                model.has_multiplicities = true;
            }
        }
        costs::refuse_overflow(&model)?;
        Ok(Self { model: Arc::new(model), ..*self })
    }
}
