//! One method's proof, in version 3 of VeriPB's format. Four of its rules are enough.
//!
//! | Rule | Derives |
//! |---|---|
//! | `soli` | from a solution, that only better ones are of interest |
//! | `rup` | a constraint whose opposite fails by forced moves alone |
//! | `pol` | a sum of constraints, in postfix form; `d` divides and rounds up |
//! | `del` | nothing, but lets the checker forget |

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write as _};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use tempfile::NamedTempFile;

use super::formula::Variable;
use super::{Case, Claim, Written, unwritten};
use crate::problem::Solution;
use crate::relax::Row;
use crate::search::Next;

/// The number that the checker gives a constraint.
pub(super) type Id = usize;

pub(super) struct Log<'a> {
    pub case: &'a Case<'a>,
    /// The lines of this turn. They go to the file when it ends.
    lines: String,
    file: Option<NamedTempFile>,
    last: Id,
    /// The cliques that have been derived. They hold everywhere, and are never deleted.
    cliques: HashMap<Arc<[u32]>, Id>,
}

impl<'a> Log<'a> {
    /// If the claim has a solution, the [`last`](Self::last) constraint then asks for a better one.
    pub(super) fn new(case: &'a Case<'a>) -> Self {
        let last = case.formula.constraint_count();
        let lines = format!("pseudo-Boolean proof version 3.0\nf {last};\n");
        let mut log = Self { case, lines, file: None, last, cliques: HashMap::default() };
        if let Some(solution) = case.claim.solution() {
            log.solution(solution);
        }
        log
    }

    pub(super) fn last(&self) -> Id {
        self.last
    }

    fn line(&mut self, rule: impl Display) {
        writeln!(self.lines, "{rule};").expect("a string takes any text");
    }

    fn derive(&mut self, rule: impl Display) -> Id {
        self.line(rule);
        self.last += 1;
        self.last
    }

    fn solution(&mut self, solution: &Solution) {
        let model = &self.case.task.model;
        let mut is_true = HashSet::default();
        for option in solution.options().iter().map(|id| id.index() as u32) {
            is_true.insert(Variable::Option(option));
            is_true.extend(model.entries(option).iter().map(|entry| Variable::Color(entry.shade)));
        }
        let covers = self.case.formula.covers.iter().flatten().copied();
        let colors = covers.filter(|variable| matches!(variable, Variable::Color(_)));
        let literal =
            |variable| format!(" {}{variable}", if is_true.contains(&variable) { "" } else { "~" });
        let values: String =
            model.options().map(Variable::Option).chain(colors).map(literal).collect();
        self.derive(format_args!("soli{values}"));
    }

    /// Derives that these options are not all taken.
    pub(super) fn nogood(&mut self, options: &[u32]) -> Id {
        self.derive(format_args!("rup{} >= 1", Absent(options)))
    }

    pub(super) fn sum(&mut self, sum: &Sum) -> Id {
        self.derive(format_args!("pol{}", sum.0))
    }

    /// Adds rows to a sum, each at its price. A positive price is on the upper bound.
    pub(super) fn add_rows(&mut self, sum: &mut Sum, rows: &[(Row, i64)]) {
        for (row, price) in rows {
            let upper_bound = match row {
                Row::Item(item) => {
                    sum.add_item(*item, i128::from(*price));
                    continue;
                }
                Row::Clique(members) => self.clique(members),
                Row::Color { option, shade } => {
                    let color = Variable::Color(*shade);
                    self.derive(format_args!("rup{} 1 {color} >= 1", Absent(&[*option])))
                }
            };
            debug_assert!(*price > 0, "only an item has a lower bound");
            sum.add(upper_bound, i128::from(*price));
        }
    }

    /// Derives that one at most is taken of options that clash in pairs, a member at a time.
    fn clique(&mut self, members: &Arc<[u32]>) -> Id {
        if let Some(&known) = self.cliques.get(members) {
            return known;
        }
        let mut so_far = self.nogood(&members[..2]);
        for size in 2..members.len() {
            let newcomer = Variable::Option(members[size]);
            let others = Absent(&members[..size]);
            let excludes = self.derive(format_args!("rup {size} ~{newcomer}{others} >= {size}"));
            let larger =
                self.derive(format_args!("pol {so_far} {} * {excludes} + {size} d", size - 1));
            self.delete([so_far, excludes]);
            so_far = larger;
        }
        self.cliques.insert(Arc::clone(members), so_far);
        so_far
    }

    pub(super) fn delete(&mut self, ids: impl IntoIterator<Item = Id>) {
        let ids: String = ids.into_iter().map(|id| format!(" {id}")).collect();
        if !ids.is_empty() {
            self.line(format_args!("del id{ids}"));
        }
    }

    /// Ends a turn after which the proof is not yet whole.
    pub(super) fn pause(&mut self) -> Next<Written> {
        match self.flush() {
            Ok(file) => {
                self.file = Some(file);
                Next::NotYet
            }
            Err(error) => Next::Found(Err(unwritten(error))),
        }
    }

    /// Ends the proof, now that forced moves alone lead to a contradiction.
    pub(super) fn conclude(&mut self) -> Next<Written> {
        self.nogood(&[]);
        self.line("output NONE");
        let Case { claim, formula, .. } = self.case;
        match claim.solution().map(|solution| formula.objective_value(solution.cost())) {
            Some(value) => self.line(format_args!("conclusion BOUNDS {value} {value}")),
            None if **claim == Claim::NoSolution => self.line("conclusion UNSAT"),
            None => self.line("conclusion BOUNDS INF INF"),
        }
        self.line("end pseudo-Boolean proof");
        Next::Found(self.flush().map_err(unwritten))
    }

    /// Writes the lines so far, and hands over the file.
    fn flush(&mut self) -> io::Result<NamedTempFile> {
        let mut file = self.file.take().map_or_else(self.case.new_draft, Ok)?;
        file.as_file_mut().write_all(self.lines.as_bytes())?;
        self.lines.clear();
        Ok(file)
    }
}

/// The terms that count how many of these options are not taken.
struct Absent<'a>(&'a [u32]);

impl Display for Absent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&option| write!(f, " 1 ~{}", Variable::Option(option)))
    }
}

/// The body of a `pol` line.
#[derive(Default)]
pub(super) struct Sum(String);

impl Sum {
    /// Adds a constraint a number of times. A variable stands for the fact that it is at least 0.
    pub(super) fn add(&mut self, constraint: impl Display, times: i128) {
        let plus = if self.0.is_empty() { "" } else { " +" };
        match times {
            0 => {}
            1 => self.push(format_args!("{constraint}{plus}")),
            _ => self.push(format_args!("{constraint} {times} *{plus}")),
        }
    }

    /// Adds an item's upper bound for a positive price, and its lower bound for a negative one.
    pub(super) fn add_item(&mut self, item: u32, price: i128) {
        let lower_bound = 2 * item as Id + 1;
        self.add(lower_bound + Id::from(price > 0), price.abs());
    }

    /// Divides the sum so far, and rounds up.
    pub(super) fn divide(&mut self, divisor: i128) {
        self.push(format_args!("{divisor} d"));
    }

    /// Drops an option from the sum so far, as if its term were as large as it can be.
    pub(super) fn weaken(&mut self, option: u32) {
        self.push(format_args!("{} w", Variable::Option(option)));
    }

    fn push(&mut self, words: fmt::Arguments) {
        write!(self.0, " {words}").expect("a string takes any text");
    }
}
