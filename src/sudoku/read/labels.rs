//! Drops the labels round a grid: a row above it, a column at its left, or both.

use std::io::Read;

use super::record::Record;
use super::source::{Event, Source};
use crate::sudoku::shape::MAX_SIDE;
use crate::text::words::{columns, delimiter, is_delimiter, is_missing, whole_number, words};

/// Whether the words count from 0 or 1, go through the alphabet, or are names.
fn are_labels(labels: &[impl AsRef<str>]) -> bool {
    const SERIES: [&str; 4] = [
        "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        "ABCDEFGHJKLMNOPQRSTUVWXYZ",
    ];
    let bare = labels.iter().map(|label| {
        label.as_ref().trim_start_matches(['(', '[']).trim_end_matches([')', ']', '.'])
    });
    let bare: Vec<&[u8]> = bare.map(str::as_bytes).collect();
    let counts = |first| (first..).zip(&bare).all(|(n, label)| whole_number(label) == Some(n));
    let spells = |series: &str| {
        let mut symbols = series.as_bytes().chunks(1);
        bare.iter().all(|label| symbols.next().is_some_and(|s| s.eq_ignore_ascii_case(label)))
    };
    let is_name = |(at, label): (usize, &&[u8])| {
        (2..=MAX_SIDE).contains(&label.len())
            && (label[0].is_ascii_alphabetic() || !label[0].is_ascii())
            && !is_missing(label)
            && !bare[..at].contains(label)
    };
    counts(0) || counts(1) || SERIES.into_iter().any(spells) || bare.iter().enumerate().all(is_name)
}

/// Whether a record labels the columns of a grid. One that counts may as well be a first row.
pub(super) fn is_header(record: &Record, side: usize) -> bool {
    let mut labels = match delimiter(&record.glyphs) {
        Some(delimiter) => columns(&record.glyphs, delimiter).filter(|s| !s.is_empty()).collect(),
        None => record.words(),
    };
    if labels.len() < side {
        labels = words(&record.glyphs).flatten().map(|at| at..at + 1).collect();
    }
    // The corner may have a name too.
    (side..=side + 1).contains(&labels.len()) && {
        let labels = labels[labels.len() - side..].iter().map(|span| record.text(span.clone()));
        are_labels(&labels.collect::<Vec<_>>())
    }
}

/// A record's first word or column, and the rest of it.
fn split_label(record: &Record) -> Option<(String, Record)> {
    let glyphs = &record.glyphs;
    let word = words(glyphs).next()?;
    let (end, rest) = match glyphs.iter().position(|&glyph| is_delimiter(glyph) || glyph == b':') {
        Some(end) => (words(&glyphs[..end]).last()?.end, end + 1),
        None => (word.end, word.end),
    };
    Some((record.text(word.start..end).into(), record.after(rest)))
}

/// Drops the labels of the grid that starts at `from`, if it has this `side` and labels at its
/// left. Returns whether it did.
///
/// Until the file's side is known, the labels could be the first column of a wider grid. The line
/// after the last row tells.
pub(super) fn drop_column<R: Read>(
    source: &mut Source<R>,
    from: usize,
    side: usize,
    is_side_known: bool,
    is_row: impl Fn(&Record, usize) -> bool,
) -> bool {
    let Some(first) = next_with_text(source, from) else { return false };
    let has_header = source.record(first).is_some_and(|record| is_header(record, side));
    let mut next = first + usize::from(has_header);
    let mut labels = Vec::new();
    let mut rows = Vec::new();
    let mut are_rows_already = true;
    while rows.len() < side {
        let Some(at) = next_with_text(source, next) else { return false };
        let Some(record) = source.record(at) else { return false };
        let Some((label, row)) = split_label(record) else { return false };
        labels.push(label);
        if !are_labels(&labels) || !is_row(&row, side) {
            return false;
        }
        are_rows_already &= is_row(record, side);
        rows.push((at, row));
        next = at + 1;
    }
    let may_be_wider = !has_header && !is_side_known;
    if are_rows_already || may_be_wider && is_wider(source, first, next, side, is_row) {
        return false;
    }
    for (at, row) in rows {
        source.ahead[at] = Event::Record(row);
    }
    if has_header {
        source.ahead.remove(first);
    }
    true
}

/// The place of the first record from `from` on that has a letter or a digit.
fn next_with_text<R: Read>(source: &mut Source<R>, from: usize) -> Option<usize> {
    let mut at = from;
    while !source.record(at)?.has_text() {
        at += 1;
    }
    Some(at)
}

/// Whether the rows from `first` go on past `end`, as those of a grid that is wider than `side`.
fn is_wider<R: Read>(
    source: &mut Source<R>,
    first: usize,
    end: usize,
    side: usize,
    is_row: impl Fn(&Record, usize) -> bool,
) -> bool {
    let Some(at) = next_with_text(source, end) else { return false };
    let Some(first) = source.record(first).cloned() else { return false };
    let Some(following) = source.record(at) else { return false };
    let label_of = |record| split_label(record).map(|(label, _)| label);
    let counts_anew = label_of(following) == label_of(&first);
    !counts_anew
        && (side + 1..=MAX_SIDE).any(|wide| is_row(&first, wide) && is_row(following, wide))
}
