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
use super::sum::Sum;
use super::{Case, Claim, Written, unwritten};
use crate::problem::Solution;
use crate::relax::{OddSet, Row};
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
    cliques: HashMap<(Literal, Arc<[u32]>), Id>,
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
            is_true
                .extend(model.entries(option).iter().map(|entry| Variable::Color(entry.color_id)));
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
        self.derive(format_args!("rup{} >= 1", Terms(Literal::Absent, options)))
    }

    pub(super) fn sum(&mut self, sum: &Sum) -> Id {
        self.derive(format_args!("pol {sum}"))
    }

    /// Adds rows to a sum, each at its price. A positive price is on the upper bound.
    pub(super) fn add_rows(&mut self, sum: &mut Sum, rows: &[(Row, i64)]) {
        for (row, price) in rows {
            let price = i128::from(*price);
            match row {
                Row::Item(item) => sum.add_item(*item, price),
                Row::Clique(members) => sum.add(self.all_but_one(Literal::Absent, members), price),
                Row::AllButOne(members) => {
                    sum.add(self.all_but_one(Literal::Taken, members), -price)
                }
                Row::OddSet(set) => sum.add(self.halved_room(set), price),
                Row::Color { option, color_id } => {
                    let option = Variable::Option(*option);
                    let color = Variable::Color(*color_id);
                    sum.add(self.derive(format_args!("rup 1 ~{option} 1 {color} >= 1")), price);
                }
            }
        }
    }

    /// Derives that all the members but one are absent, or that all but one are taken. Forced moves
    /// show that for each pair, and a member at a time joins the rest.
    fn all_but_one(&mut self, literal: Literal, members: &Arc<[u32]>) -> Id {
        let key = (literal, Arc::clone(members));
        if let Some(&known) = self.cliques.get(&key) {
            return known;
        }
        let mut so_far = self.derive(format_args!("rup{} >= 1", Terms(literal, &members[..2])));
        for size in 2..members.len() {
            let newcomer = literal.of(members[size]);
            let others = Terms(literal, &members[..size]);
            let pairs = self.derive(format_args!("rup {size} {newcomer}{others} >= {size}"));
            let larger =
                self.derive(format_args!("pol {so_far} {} * {pairs} + {size} d", size - 1));
            self.delete([so_far, pairs]);
            so_far = larger;
        }
        self.cliques.insert(key, so_far);
        so_far
    }

    /// Adds up the room of an odd set, and halves it.
    fn halved_room(&self, OddSet { crowded, spare, chosen }: &OddSet) -> Sum {
        let mut room = Sum::default();
        let mut users = Vec::new();
        for &item in crowded {
            room.add_item(item, 1);
            users.extend_from_slice(&self.case.formula.covers[item as usize]);
        }
        // Each spare option adds room for one, since it is taken once at most.
        for &option in spare {
            room.add(Literal::Absent.of(option), 1);
            users.push(Variable::Option(option));
        }
        // Dividing would round an odd factor up, which is harmless only for a chosen option.
        users.sort_unstable();
        for uses in users.chunk_by(|a, b| a == b).filter(|uses| uses.len() % 2 == 1) {
            if !matches!(uses[0], Variable::Option(option) if chosen.contains(&option)) {
                room.add(uses[0], 1);
            }
        }
        room.divide(2);
        room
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
        let mut file = match self.file.take() {
            Some(file) => file,
            None => (self.case.new_draft)()?,
        };
        file.as_file_mut().write_all(self.lines.as_bytes())?;
        self.lines.clear();
        Ok(file)
    }
}

/// What is said of an option.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Literal {
    Taken,
    Absent,
}

impl Literal {
    fn of(self, option: u32) -> String {
        format!("{}{}", if self == Self::Absent { "~" } else { "" }, Variable::Option(option))
    }
}

/// The terms that count for how many of these options a literal is true.
struct Terms<'a>(Literal, &'a [u32]);

impl Display for Terms<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(literal, options) = self;
        options.iter().try_for_each(|&option| write!(f, " 1 {}", literal.of(option)))
    }
}
