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
    let mut labels = match delimiter(&record.marks) {
        Some(delimiter) => columns(&record.marks, delimiter).filter(|s| !s.is_empty()).collect(),
        None => record.words(),
    };
    if labels.len() < side {
        labels = words(&record.marks).flatten().map(|at| at..at + 1).collect();
    }
    // The corner may have a name too.
    (side..=side + 1).contains(&labels.len()) && {
        let labels = labels[labels.len() - side..].iter().map(|span| record.text(span.clone()));
        are_labels(&labels.collect::<Vec<_>>())
    }
}

/// A record's first word or column, and the rest of it.
fn split_label(record: &Record) -> Option<(String, Record)> {
    let marks = &record.marks;
    let word = words(marks).next()?;
    let (end, rest) = match marks.iter().position(|&mark| is_delimiter(mark) || mark == b':') {
        Some(end) => (words(&marks[..end]).last()?.end, end + 1),
        None => (word.end, word.end),
    };
    Some((record.text(word.start..end).into(), record.after(rest)))
}

/// Drops the labels of the grid that starts at `from`, if it has this side and labels at its left.
///
/// Until the file's side is known, the labels could be the first column of a wider grid. The line
/// after the last row tells.
pub(super) fn drop_column<R: Read>(
    source: &mut Source<R>,
    from: usize,
    (side, is_side_known): (usize, bool),
    is_row: impl Fn(&Record, usize) -> bool,
) -> Option<()> {
    let mut places = from..;
    let mut next = |source: &mut Source<R>| loop {
        let at = places.next()?;
        if source.record(at)?.has_text() {
            return Some(at);
        }
    };
    let first = next(source)?;
    let header = is_header(source.record(first)?, side).then_some(first);
    let (mut labels, mut rows, mut are_rows_already) = (Vec::new(), Vec::new(), true);
    while rows.len() < side {
        let at = if rows.is_empty() && header.is_none() { first } else { next(source)? };
        let record = source.record(at)?;
        let (label, row) = split_label(record)?;
        labels.push(label);
        (are_labels(&labels) && is_row(&row, side)).then_some(())?;
        are_rows_already &= is_row(record, side);
        rows.push((at, row));
    }
    let goes_on = |source: &mut Source<R>| {
        let at = next(source)?;
        let (first, following) = (source.record(first)?.clone(), source.record(at)?);
        let is_wider = |wide| is_row(&first, wide) && is_row(following, wide);
        let counts_anew = split_label(following).is_some_and(|(label, _)| label == labels[0]);
        (!counts_anew && (side + 1..=MAX_SIDE).any(is_wider)).then_some(())
    };
    if are_rows_already || header.is_none() && !is_side_known && { goes_on }(source).is_some() {
        return None;
    }
    for (at, row) in rows {
        source.ahead[at] = Event::Record(row);
    }
    header.map(|at| source.ahead.remove(at));
    Some(())
}
