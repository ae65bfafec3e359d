//! The strategy: for each question, which methods take part, from when, and with what share.
//!
//! This is the only room that names every method. [`cell`] is the table, [`rules`] turns each of
//! its cells into a schedule for the problem at hand, and [`tuning`] has every number. The other
//! files build the portfolio for one kind of question.

mod best;
mod counting;
mod lineup;
mod listing;
mod parts;
mod proving;
mod rules;
#[cfg(test)]
mod tests;
mod ties;
mod ties_by_parts;
mod tuning;

use std::sync::Arc;

#[cfg(test)]
pub(crate) use best::ByTheTable;
pub(crate) use best::{optimize, split_optimization};
pub(crate) use counting::{count, estimate, frequencies, possible, sample};
pub(crate) use proving::provers;
use rules::Rule;
#[cfg(test)]
pub(crate) use tests::{QUESTIONS, has_own_turns};
pub(crate) use ties::ties;
pub(crate) use tuning::FEW;

use crate::engine::Scope;
use crate::problem::Model;
use crate::search::{MethodId, Settings, Task};

/// A task whose nested searches follow this plan too.
pub(crate) fn task(model: &Arc<Model>, settings: Settings, scope: Scope) -> Task {
    Task { model: Arc::clone(model), settings, scope: Arc::new(scope), lister: listing::list }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    /// One solution, or up to [`FEW`]. Each try of `why` asks this.
    Few,
    List,
    /// A count, frequencies, or an optimisation that visits every solution.
    Count,
    Sample,
    Possible,
    Best,
}

/// The part that a method has in a question.
#[derive(Clone, Copy)]
#[cfg_attr(not(test), expect(dead_code, reason = "only the tests read the reasons"))]
enum Cell {
    /// It has the threads, and what it has done can be stored. The others run beside it.
    Leads,
    /// It comes first where the rule admits it, and gives the others smaller problems.
    Prepares(fn(&Task) -> bool),
    /// It takes turns, as the rule says.
    Joins(Rule),
    /// It works within that other method.
    Inside(MethodId),
    /// It stays out, for this reason.
    Out(&'static str),
}

/// The table. It has no catch-all, so a new method or question must be given every one of its
/// cells.
fn cell(method: MethodId, question: Question) -> Cell {
    use Cell::{Inside, Joins, Leads, Out, Prepares};
    use MethodId::*;
    use Question::{Best, Count, Few, List, Possible, Sample};

    match (method, question) {
        (Dfs, Few) => Joins(rules::dfs_for_a_few),
        (Dfs, List) => Joins(rules::dfs_for_a_list),
        (Dfs, Count) => Leads,
        (Dfs, Sample) => Joins(rules::from_the_start),
        (Dfs, Possible | Best) => Inside(Enumeration),

        (Learning, Few) => Joins(rules::learning_for_a_few),
        (Learning, List) => Joins(rules::learning_for_a_list),
        (Dive, Few | List) => Joins(rules::dive),
        (Belief, Few | List) => Joins(rules::belief_propagation),
        (Farkas, Few | List) => Joins(rules::farkas),
        (Parity, Few | List) => Joins(rules::parity),
        // Where these two succeed at once, they would spend most of their time waiting if nested.
        (Farkas, Count | Sample) => Joins(rules::farkas_beside_a_refutation),
        (Parity, Count | Sample) => Joins(rules::parity_beside_a_refutation),
        (Learning | Dive | Belief, Count | Sample) => Inside(Refutation),
        (Learning | Dive | Belief | Farkas | Parity, Possible | Best) => Inside(Enumeration),

        (LocalSearch, Few | List) => Joins(rules::local_search),
        (LocalSearch, Count | Sample) => Inside(Refutation),
        (LocalSearch, Possible) => Inside(Enumeration),
        (LocalSearch, Best) => Joins(rules::local_search_under_costs),

        (Refutation, Count | Sample) => Joins(rules::refutation),
        (Refutation, Few | List) => Out("it is this question"),
        (Refutation, Possible | Best) => Out("the enumeration does that too"),

        (Simplex, Few | List) => Joins(rules::simplex_without_costs),
        (Simplex, Count | Sample) => Inside(Refutation),
        (Simplex, Possible) => Inside(Enumeration),
        (Simplex, Best) => Joins(rules::simplex_at_the_root),

        (Symmetry, Few | List) => Joins(rules::symmetry_for_one_solution),
        (Symmetry, Count) => Joins(rules::symmetry_for_a_count),
        (Symmetry, Sample) => Inside(Refutation),
        (Symmetry, Possible | Best) => Inside(Enumeration),

        (Reduction, Few) => Joins(rules::reduction_for_a_few),
        (Reduction, List | Count | Sample | Possible) => Joins(rules::reduction),
        (Reduction, Best) => Inside(Enumeration),

        (Parts, Few) => Joins(rules::parts_for_a_few),
        (Parts, List) => Joins(rules::parts_for_one_solution),
        (Parts, Count | Best) => Prepares(rules::may_cut),
        (Parts, Sample) => Inside(Refutation),
        (Parts, Possible) => Inside(Enumeration),
        (Dominance, Best) => Prepares(rules::may_drop_dominated),
        (Dominance, Few | List | Count | Sample | Possible) => Out("it throws solutions away"),

        (Sweep, Few) => Joins(rules::sweep_for_a_few),
        (Sweep, List) => Joins(rules::sweep_for_a_list),
        (Sweep, Count | Sample) => Joins(rules::sweep_for_a_count),
        (Sweep, Possible) => Joins(rules::sweep_for_the_backbone),
        (Sweep, Best) => Joins(rules::sweep_for_the_best),

        (Bitsliced, Count) => Inside(Dfs),
        (Bitsliced, Few | List | Sample | Possible | Best) => {
            Out("it counts, and keeps no solution")
        }
        (Kernel, Best) => Inside(Dense),
        (Kernel, Few | List | Count | Sample | Possible) => {
            Out("the sudoku adapter tries it before it builds a problem")
        }

        (Enumeration, Possible) => Joins(rules::from_the_start),
        (Enumeration, Best) => Joins(rules::enumeration_for_the_best),
        (Enumeration, Few | List) => Out("it is this question"),
        (Enumeration, Count | Sample) => Out("depth-first search does that with less work"),

        (Backbone, Possible) => Joins(rules::backbone),
        (Backbone, Few | List | Count | Sample | Best) => Out("it answers another question"),

        (BranchAndBound, Best) => Leads,
        (Dense, Best) => Leads,
        (Subsolve, Best) => Inside(BranchAndBound),
        (GuidedLearning, Best) => Joins(rules::guided_learning),
        (Lns, Best) => Joins(rules::lns),
        (
            BranchAndBound | Dense | Subsolve | GuidedLearning | Lns,
            Few | List | Count | Sample | Possible,
        ) => Out("it needs costs"),
    }
}
