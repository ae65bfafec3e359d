//! Walks the table.

use std::sync::{Arc, OnceLock};

use super::rules::Situation;
use super::{ByTheTable, Cell, Question, cell, counting, listing, task};
use crate::Problem;
use crate::engine::Scope;
use crate::optimize::{Context, Incumbents, Objective, Strategy};
use crate::search::{Frontier, MethodId, Portfolio, Settings, SmallerModel, Task};
use crate::solve::Witnesses;

pub(crate) const QUESTIONS: [Question; 6] = [
    Question::Few,
    Question::List,
    Question::Count,
    Question::Sample,
    Question::Possible,
    Question::Best,
];

/// Whether a method runs in a question other than inside another.
pub(crate) fn has_own_turns(method: MethodId, question: Question) -> bool {
    matches!(cell(method, question), Cell::Leads | Cell::Prepares(_) | Cell::Joins(_))
}

/// A problem with costs that no rule turns away.
fn wide_task() -> Task {
    let mut builder = Problem::builder();
    let item = builder.primary();
    for cost in 0..20 {
        builder.option().item(item).cost(cost).add().unwrap();
    }
    task(builder.build().unwrap().model(), Settings::default(), Scope::default())
}

fn members<T>(portfolio: &Portfolio<T>) -> Vec<MethodId> {
    MethodId::ALL.iter().copied().filter(|&method| portfolio.is_active(method)).collect()
}

#[test]
fn each_question_is_given_just_the_methods_that_join_it() {
    let task = wide_task();
    let objective = Objective { maximize: false, top: 1, exhaustive: false };
    let incumbents = Arc::new(Incumbents::new(objective, []));
    let context = Context::new(&task, &ByTheTable, objective, &incumbents);
    let (_, root) = context.root(Scope::default()).unwrap();
    let smaller = || Some(SmallerModel::default());
    for question in QUESTIONS {
        let built = match question {
            Question::Few | Question::List => {
                members(&listing::portfolio(question, &task, smaller()))
            }
            Question::Count => {
                members(&counting::counters(&task, &[Frontier::whole(&task.scope)], smaller()))
            }
            Question::Sample => members(&counting::samplers(&task, 1, 0, smaller())),
            Question::Possible => {
                let witnesses = Witnesses::new(&task.model);
                members(&counting::backbone_finders(&task, &witnesses, smaller()))
            }
            Question::Best => {
                let mut all = members(&ByTheTable.rootless_helpers(&task, &incumbents));
                all.extend(members(&ByTheTable.helpers(&context, &root, &OnceLock::new(), 0)));
                all
            }
        };
        for &method in MethodId::ALL {
            let Cell::Joins(rule) = cell(method, question) else { continue };
            let situation = Situation { task: &task, root: Some(&root) };
            assert!(rule(&situation).is_some(), "{method:?} is turned away from {question:?}");
            assert!(built.contains(&method), "{method:?} is forgotten in {question:?}");
        }
    }
}

#[test]
fn a_method_works_only_inside_one_that_runs_and_stays_out_only_for_a_reason() {
    for question in QUESTIONS {
        for &method in MethodId::ALL {
            match cell(method, question) {
                Cell::Inside(host) => {
                    let runs = matches!(cell(host, question), Cell::Leads | Cell::Joins(_));
                    assert!(runs, "{method:?} has no host in {question:?}");
                }
                Cell::Out(reason) => assert!(!reason.is_empty()),
                Cell::Leads | Cell::Joins(_) | Cell::Prepares(_) => {}
            }
        }
    }
}

#[test]
fn every_refuter_has_a_part_in_every_question() {
    for question in QUESTIONS {
        for method in [MethodId::Farkas, MethodId::Parity, MethodId::Simplex, MethodId::Learning] {
            assert!(!matches!(cell(method, question), Cell::Out(_)), "{method:?} {question:?}");
        }
    }
}

#[test]
fn the_architecture_page_shows_the_table() {
    let page = include_str!("../../docs/architecture.md");
    let rows = MethodId::ALL.iter().map(|&method| {
        let cells = QUESTIONS.map(|question| match cell(method, question) {
            Cell::Leads => "**leads**".to_owned(),
            Cell::Prepares(_) => "**first**".to_owned(),
            Cell::Joins(_) => "**joins**".to_owned(),
            Cell::Inside(host) => format!("in {}", host.name()),
            Cell::Out(_) => "-".to_owned(),
        });
        format!("| `{}` | {} |", method.name(), cells.join(" | "))
    });
    let rows: Vec<String> = rows.collect();
    let is_shown = rows.iter().all(|row| page.lines().any(|line| line == row));
    assert!(is_shown, "the page should have these rows:\n{}", rows.join("\n"));
}
