//! Cuts the input into records, and looks ahead over them no further than it is asked to.

use std::collections::VecDeque;
use std::io::Read;

use super::record::Record;
use crate::sudoku::{MAX_LINE_BYTES, Symbols};
use crate::text::arrays::{Arrays, Passage};
use crate::text::{Line, Lines, ReadError};

/// Room for several of the largest grids, with a ruler under every row.
pub(super) const MAX_LOOKAHEAD: usize = 512;

pub(super) enum Event {
    Record(Record),
    /// An array of rows has closed, so no grid goes on past this point.
    EndOfArray,
    Fault(ReadError),
}

pub(super) struct Source<R> {
    lines: Lines<R>,
    arrays: Arrays,
    pub(super) symbols: Option<Symbols>,
    /// What has been read and not yet taken.
    pub(super) ahead: VecDeque<Event>,
    ended: bool,
}

impl<R: Read> Source<R> {
    pub(super) fn new(source: R) -> Self {
        Self {
            lines: Lines::new(source, MAX_LINE_BYTES),
            arrays: Arrays::for_grids(MAX_LINE_BYTES),
            symbols: None,
            ahead: VecDeque::new(),
            ended: false,
        }
    }

    /// The event `at` places ahead. Returns `None` past the end, or too far ahead to hold.
    pub(super) fn peek(&mut self, at: usize) -> Option<&Event> {
        while self.ahead.len() <= at && !self.ended && self.has_room() {
            self.read_line(|_| None::<()>);
        }
        self.ahead.get(at)
    }

    pub(super) fn record(&mut self, at: usize) -> Option<&Record> {
        match self.peek(at)? {
            Event::Record(record) => Some(record),
            _ => None,
        }
    }

    pub(super) fn pop(&mut self) -> Option<Event> {
        self.peek(0)?;
        self.ahead.pop_front()
    }

    /// Offers the next line to `take`, if nothing stands before it. A line that is refused waits.
    #[inline]
    pub(super) fn offer<T>(&mut self, take: impl FnOnce(Line) -> Option<T>) -> Option<T> {
        let is_next = self.ahead.is_empty() && !self.ended && !self.arrays.is_open();
        if is_next { self.read_line(take) } else { None }
    }

    fn has_room(&self) -> bool {
        let bytes = |event: &Event| match event {
            Event::Record(record) => record.glyphs.len(),
            _ => 0,
        };
        self.ahead.len() < MAX_LOOKAHEAD
            && self.ahead.iter().map(bytes).sum::<usize>() < 2 * MAX_LINE_BYTES
    }

    /// Reads a line and offers it to `take`. If that refuses it, its events join those ahead.
    #[inline]
    fn read_line<T>(&mut self, take: impl FnOnce(Line) -> Option<T>) -> Option<T> {
        let symbols = self.symbols.as_ref();
        let earlier_events = self.ahead.len();
        let ahead = &mut self.ahead;
        let mut push = |passage: Option<Passage>| {
            let record = passage.map(|passage| Record::new(passage, symbols));
            ahead.push_back(record.map_or(Event::EndOfArray, Event::Record));
        };
        let outcome = match self.lines.next_line() {
            Ok(Some(line)) => match take(line) {
                Some(taken) => return Some(taken),
                None if self.arrays.takes(line.text) && !opens_with_symbol(line, symbols) => {
                    self.arrays.scan(line, push)
                }
                None => {
                    push(Some(Passage::of_line(line)));
                    Ok(())
                }
            },
            Ok(None) => {
                self.ended = true;
                self.arrays.finish()
            }
            Err(error) if self.arrays.is_open() => Err(error),
            Err(error) => {
                self.ahead.push_back(Event::Fault(error));
                Ok(())
            }
        };
        // Nothing tells where a broken array becomes sound again.
        if let Err(error) = outcome {
            // What follows a closed array may change it, so its rows get no answer.
            if !self.arrays.is_open() {
                self.ahead.truncate(earlier_events);
            }
            self.ahead.push_back(Event::Fault(error));
            self.ended = true;
        }
        None
    }
}

/// Whether the first bracket of a line is one of the given symbols.
fn opens_with_symbol(line: Line, symbols: Option<&Symbols>) -> bool {
    let Some(symbols) = symbols else { return false };
    let bracket = line.text.chars().find(|&c| "[{(".contains(c));
    bracket.is_some_and(|bracket| symbols.digit(bracket).is_some())
}
