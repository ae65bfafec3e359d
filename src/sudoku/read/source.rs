//! Cuts the input into records: each line, or each innermost array and long string of JSON.

use std::collections::VecDeque;
use std::io::Read;

use super::json::Json;
use super::record::Record;
use crate::sudoku::{MAX_LINE_BYTES, Symbols};
use crate::text::{Lines, ReadError};

pub(super) enum Event {
    Record(Record),
    /// An array of rows has closed, so no grid goes on past this point.
    EndOfArray,
    Fault(ReadError),
}

pub(super) struct Source<R> {
    lines: Lines<R>,
    json: Json,
    pub(super) symbols: Option<Symbols>,
    /// Events that have been read and not yet taken.
    pub(super) waiting: VecDeque<Event>,
    ended: bool,
}

impl<R: Read> Source<R> {
    pub(super) fn new(source: R) -> Self {
        Self {
            lines: Lines::new(source, MAX_LINE_BYTES),
            json: Json::default(),
            symbols: None,
            waiting: VecDeque::new(),
            ended: false,
        }
    }

    pub(super) fn next_event(&mut self) -> Option<Event> {
        while self.waiting.is_empty() && !self.ended {
            let symbols = self.symbols.as_ref();
            let outcome = match self.lines.next_line() {
                Ok(Some(line)) if self.json.takes(line.text) => {
                    self.json.scan(line, symbols, &mut self.waiting)
                }
                Ok(Some(line)) => {
                    let record = Record::new(line.number, 0, line.text.into(), symbols);
                    return Some(Event::Record(record));
                }
                Ok(None) => {
                    self.ended = true;
                    self.json.finish()
                }
                Err(error) if self.json.is_open() => Err(error),
                Err(error) => return Some(Event::Fault(error)),
            };
            // Nothing tells where broken JSON becomes sound again.
            if let Err(error) = outcome {
                self.waiting.push_back(Event::Fault(error));
                self.ended = true;
            }
        }
        self.waiting.pop_front()
    }
}
