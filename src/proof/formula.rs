//! The problem as linear constraints on variables of 0 or 1, in the OPB format.
//!
//! The checker verifies all else, so this file is what a user of a proof has to trust.

use std::fmt;
use std::io::{self, Write};

use super::Claim;
use crate::engine::Scope;
use crate::problem::{Model, OptionId};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Variable {
    /// Whether the option is taken.
    Option(u32),
    /// Whether an item has a colour, by the number of that pair.
    Color(u32),
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Option(option) => write!(f, "x{}", option + 1),
            Self::Color(color_id) => write!(f, "c{color_id}"),
        }
    }
}

pub(super) struct Formula<'a> {
    model: &'a Model,
    scope: &'a Scope,
    claim: &'a Claim,
    /// What can cover each item: an option that gives it no colour, or one of its colours.
    pub covers: Vec<Vec<Variable>>,
    /// Each option with each colour that it gives.
    colorings: Vec<(Variable, Variable)>,
    /// The forbidden options, and those that have no primary item.
    never: Vec<u32>,
}

impl<'a> Formula<'a> {
    pub(super) fn new(model: &'a Model, scope: &'a Scope, claim: &'a Claim) -> Self {
        let mut covers = vec![Vec::new(); model.item_count()];
        let mut colorings = Vec::new();
        let mut never = scope.forbidden.clone();
        for option in model.options() {
            if !model.is_usable(option) {
                never.push(option);
                continue;
            }
            for entry in model.entries(option) {
                if entry.color_id == 0 {
                    covers[entry.item as usize].push(Variable::Option(option));
                } else {
                    covers[entry.item as usize].push(Variable::Color(entry.color_id));
                    colorings.push((Variable::Option(option), Variable::Color(entry.color_id)));
                }
            }
        }
        for variables in &mut covers {
            variables.sort_unstable();
            variables.dedup();
        }
        Self { model, scope, claim, covers, colorings, never }
    }

    /// The checker numbers the constraints from 1, and counts an equation as two. So the lower
    /// bound of item `i` is number `2i + 1`, and its upper bound is the next.
    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "* xN: option N is taken. cN: an item has one of its colours. ~: not.")?;
        self.write_objective(out)?;
        writeln!(out, "* Each item is covered as often as it asks.")?;
        for (item, variables) in self.model.items().zip(&self.covers) {
            let demand = self.model.demand(item);
            let sum = |factor: i32| -> String {
                variables.iter().map(|variable| format!("{factor} {variable} ")).collect()
            };
            if demand.low == demand.high {
                writeln!(out, "{}= {} ;", sum(1), demand.low)?;
            } else {
                writeln!(out, "{}>= {} ;", sum(1), demand.low)?;
                writeln!(out, "{}>= -{} ;", sum(-1), demand.high)?;
            }
        }
        writeln!(out, "* An option gives its colours.")?;
        for (option, color) in &self.colorings {
            writeln!(out, "1 ~{option} 1 {color} >= 1 ;")?;
        }
        writeln!(out, "* Options that are required, forbidden, or without a primary item.")?;
        for &option in &self.scope.required {
            writeln!(out, "1 {} >= 1 ;", Variable::Option(option))?;
        }
        for &option in &self.never {
            writeln!(out, "1 ~{} >= 1 ;", Variable::Option(option))?;
        }
        Ok(())
    }

    fn write_objective(&self, out: &mut impl Write) -> io::Result<()> {
        if *self.claim == Claim::NoSolution {
            return Ok(());
        }
        write!(out, "min:")?;
        for option in self.model.options() {
            let variable = Variable::Option(option);
            if let Claim::Unique(only) = self.claim {
                // The least value is 0 just if no solution differs from this one in any option.
                let is_held = only.options().binary_search(&OptionId::new(option as usize)).is_ok();
                write!(out, " -1 {}{variable}", if is_held { "~" } else { "" })?;
            } else if self.model.is_usable(option) && self.model.cost(option) != 0 {
                write!(out, " {} {variable}", self.objective_value(self.model.cost(option)))?;
            }
        }
        writeln!(out, " ;")
    }

    /// What a cost counts in the objective, which is always minimised.
    pub(super) fn objective_value(&self, cost: i64) -> i128 {
        match self.claim {
            Claim::NoSolution | Claim::Unique(_) => 0,
            Claim::Minimum(_) => i128::from(cost),
            Claim::Maximum(_) => -i128::from(cost),
        }
    }

    pub(super) fn constraint_count(&self) -> usize {
        2 * self.covers.len() + self.colorings.len() + self.scope.required.len() + self.never.len()
    }
}
