//! Writes Knuth's format.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashMap;

use super::named::Named;
use crate::formats::names::Names;
use crate::problem::{Demand, Model};

pub(super) fn write(problem: Named) -> String {
    let model = problem.model;
    // A line cannot start with the secondary items, and an empty line is no option.
    let has_empty_option = model.options().any(|option| model.entries(option).is_empty());
    let lacks_primary = !model.items().any(|item| model.demand(item).primary);
    let mut names: Vec<_> = model.items().map(|item| problem.item(item)).collect();
    names.extend(["unused".into(), "nothing".into()]);
    let mut names = spell(names);
    let nothing = names.pop().filter(|_| has_empty_option);
    let unused = names.pop().filter(|_| lacks_primary);

    let (primary, secondary): (Vec<_>, Vec<_>) =
        model.items().partition(|&item| model.demand(item).primary);
    let name = |item: u32| &*names[item as usize];
    let mut line: Vec<_> = primary.iter().map(|&item| bounds(model, item) + name(item)).collect();
    line.extend(unused.map(|name| format!("0:1|{name}")));
    // Bare numbers could pass for one of the other formats, but not with a bar among them.
    if !secondary.is_empty() || has_empty_option || line.iter().all(|word| is_bare(word)) {
        line.push("|".into());
    }
    line.extend(secondary.iter().map(|&item| name(item).into()));
    line.extend(nothing.as_deref().map(String::from));

    let mut text = line.join(" ") + "\n";
    let colors = colors(problem);
    for option in model.options() {
        for entry in model.entries(option) {
            text += name(entry.item);
            if entry.shade != 0 {
                text.extend([":", &colors[&model.color(entry.shade)]]);
            }
            text.push(' ');
        }
        if let Some(nothing) = nothing.as_ref().filter(|_| model.entries(option).is_empty()) {
            text.extend([nothing, " "]);
        }
        if model.cost(option) != 0 {
            text.extend(["|", &problem.scale.format(model.cost(option)), " "]);
        }
        text.pop();
        text.push('\n');
    }
    text
}

fn bounds(model: &Model, item: u32) -> String {
    match model.demand(item) {
        Demand::ONCE => String::new(),
        Demand { low, high, .. } if low == high => format!("{low}|"),
        // Knuth's programs have no open bound.
        Demand { low, high: u32::MAX, .. } => {
            format!("{low}:{}|", model.options_of(item).len().max(low as usize).max(1))
        }
        Demand { low, high, .. } => format!("{low}:{high}|"),
    }
}

fn is_bare(word: &str) -> bool {
    !word.contains(|c: char| c.is_alphabetic() || c == '|')
        || ["true", "false"].iter().any(|bit| word.eq_ignore_ascii_case(bit))
}

fn colors(problem: Named<'_>) -> HashMap<u32, Cow<'_, str>> {
    let shades = 1..=problem.model.shade_count() as u32;
    let numbers: BTreeSet<u32> = shades.map(|shade| problem.model.color(shade)).collect();
    let names = spell(numbers.iter().map(|&number| problem.color(number)).collect());
    numbers.into_iter().zip(names).collect()
}

/// Makes the names distinct words of the format. Those that already are stay as they are.
fn spell(mut names: Vec<Cow<'_, str>>) -> Vec<Cow<'_, str>> {
    let is_barred = |c: char| c.is_whitespace() || c.is_control() || ":|\u{feff}".contains(c);
    let starts_badly =
        |name: &str| name.is_empty() || name.starts_with('[') || name.starts_with("//");
    let (mut taken, mut misfits) = (Names::default(), Vec::new());
    for (index, name) in names.iter().enumerate() {
        if name.contains(is_barred) || starts_badly(name) || taken.find(name).is_some() {
            misfits.push(index);
        } else {
            taken.add(name);
        }
    }
    for index in misfits {
        let lead = if starts_badly(&names[index]) { "_" } else { "" };
        let mut word = lead.to_owned() + &names[index].replace(is_barred, "_");
        while taken.find(&word).is_some() {
            word += &format!("_{}", index + 1);
        }
        taken.add(&word);
        names[index] = word.into();
    }
    names
}
