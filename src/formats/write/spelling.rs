//! Words for items and colours that Knuth's programs can read.
//!
//! A name that already is such a word stays. Any other is replaced, and a comment says by what.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::named::Named;
use crate::formats::names::Names;

/// The longest name of an item in Knuth's programs.
const MAX_ITEM_BYTES: usize = 8;

/// How much of a replaced name its comment repeats. Those programs also limit a line.
const MAX_QUOTED_CHARS: usize = 100;

pub(super) struct Spelling<'a> {
    /// The words for the problem's items, and then for the extra ones.
    pub(super) items: Vec<Cow<'a, str>>,
    /// The word for the colour of each colour id. Colour id 0 is no colour.
    pub(super) colors: Vec<Cow<'a, str>>,
    /// A line of comment for each name that was replaced.
    pub(super) legend: String,
}

impl<'a> Spelling<'a> {
    /// `extra_items` are the names of items that the writer may have to add.
    pub(super) fn new(problem: Named<'a>, extra_items: &[&'a str]) -> Self {
        let model = problem.model;
        let mut names = Vec::from_iter(model.items().map(|item| problem.item(item)));
        names.extend(extra_items.iter().copied().map(Cow::from));
        let items = distinct_words(&names, MAX_ITEM_BYTES);
        let mut legend = String::new();
        for (name, word) in names.iter().zip(&items).take(model.item_count()) {
            if name != word {
                legend += &format!("| {word} is the item {}\n", quoted(name));
            }
        }

        // Only the colours of one item have to differ.
        let mut colors = vec![Cow::default(); model.color_id_count() + 1];
        for (item, color_ids) in color_ids_by_item(problem) {
            let names = Vec::from_iter(
                color_ids.iter().map(|&color_id| problem.color(model.color(color_id))),
            );
            let words = single_bytes(&names).unwrap_or_else(|| distinct_words(&names, usize::MAX));
            for ((color_id, name), word) in color_ids.into_iter().zip(names).zip(words) {
                if name != word {
                    let item = &items[item as usize];
                    legend += &format!("| {item}:{word} is the colour {}\n", quoted(&name));
                }
                colors[color_id as usize] = word;
            }
        }
        Self { items, colors, legend }
    }
}

/// The colour ids of each item that has any, in the order of their first use.
fn color_ids_by_item(Named { model, .. }: Named) -> BTreeMap<u32, Vec<u32>> {
    let mut color_ids = BTreeMap::<u32, Vec<u32>>::new();
    let mut is_listed = vec![false; model.color_id_count() + 1];
    for entry in model.options().flat_map(|option| model.entries(option)) {
        if entry.color_id != 0 && !is_listed[entry.color_id as usize] {
            is_listed[entry.color_id as usize] = true;
            color_ids.entry(entry.item).or_default().push(entry.color_id);
        }
    }
    color_ids
}

fn is_barred(c: char) -> bool {
    c.is_whitespace() || c.is_control() || ":|\u{feff}".contains(c)
}

fn starts_badly(name: &str) -> bool {
    name.is_empty() || name.starts_with('[') || name.starts_with("//")
}

/// Makes the names distinct words of the format, of at most `max_bytes`.
fn distinct_words<'a>(names: &[Cow<'a, str>], max_bytes: usize) -> Vec<Cow<'a, str>> {
    let mut taken = Names::default();
    let mut misfits = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let is_word = name.len() <= max_bytes && !name.contains(is_barred) && !starts_badly(name);
        if is_word && taken.find(name).is_none() {
            taken.add(name);
        } else {
            misfits.push(index);
        }
    }
    let mut words = names.to_vec();
    // One count for all names, so that many with a common start do not each try every number.
    let mut serial = 0_u64;
    for index in misfits {
        let lead = if starts_badly(&names[index]) { "_" } else { "" };
        let stem = lead.to_owned() + &names[index].replace(is_barred, "_");
        let mut word = start_of(&stem, max_bytes).to_owned();
        while taken.find(&word).is_some() {
            serial += 1;
            let suffix = format!("~{serial}");
            word = start_of(&stem, max_bytes.saturating_sub(suffix.len())).to_owned() + &suffix;
        }
        taken.add(&word);
        words[index] = word.into();
    }
    words
}

/// The longest start of `text` that has at most `max_bytes`.
fn start_of(text: &str, max_bytes: usize) -> &str {
    let end = (0..=max_bytes.min(text.len())).rfind(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

/// Gives each colour a byte of its own, if there are enough. A name keeps its first if it can.
fn single_bytes<'a>(names: &[Cow<'_, str>]) -> Option<Vec<Cow<'a, str>>> {
    let letters_and_digits = ('a'..='z').chain('A'..='Z').chain('0'..='9');
    let marks = ('!'..='~').filter(|&c| c.is_ascii_punctuation() && !is_barred(c));
    let mut free = Vec::from_iter(letters_and_digits.chain(marks));
    if names.len() > free.len() {
        return None;
    }
    let mut shortest_first = Vec::from_iter(0..names.len());
    shortest_first.sort_by_key(|&index| names[index].len() != 1);
    let mut words = vec![Cow::default(); names.len()];
    for index in shortest_first {
        let place = free.iter().position(|&c| names[index].starts_with(c)).unwrap_or(0);
        words[index] = free.remove(place).to_string().into();
    }
    Some(words)
}

/// A name in quotes, on one line and with no control character.
fn quoted(name: &str) -> String {
    format!("{:?}", String::from_iter(name.chars().take(MAX_QUOTED_CHARS)))
}
