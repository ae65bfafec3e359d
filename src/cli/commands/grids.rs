//! What `sudoku` and `target` share: reading grids, and showing their solutions.

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use clap::Args;
use gavotte::Solution;
use gavotte::draw::layout::GridView;
use gavotte::sudoku::{self, Encoding, Grid, Puzzle, Reader, Shape, Style, Symbols, Weights};

use crate::cli::answer::{Answer, Json};
use crate::cli::ask::Subject;
use crate::cli::batch::Entry;
use crate::cli::console::input::Input;
use crate::cli::console::message::Failure;
use crate::cli::draw;
use crate::cli::flags::Format;

/// A flag's value with the text that it was given as, which is what a job stores.
#[derive(Clone, Debug)]
pub(super) struct Given<T> {
    value: T,
    pub(super) text: String,
}

impl<T: FromStr> FromStr for Given<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        let (value, text) = (text.parse()?, text.into());
        Ok(Self { value, text })
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Grid")]
pub(super) struct Rules {
    /// The rows and columns of a box, such as 2x3 [default: as square as can be]
    #[arg(long = "box", value_name = "RxC")]
    pub(super) boxes: Option<Given<Shape>>,

    /// Read and write with these symbols, lowest first, instead of detecting them
    #[arg(long, value_name = "STRING")]
    pub(super) symbols: Option<Given<Symbols>>,

    /// Both main diagonals also hold every symbol once
    #[arg(long)]
    pub(super) diagonal: bool,
}

/// A puzzle, and the file that it came from.
pub(super) struct Found {
    pub(super) puzzle: Puzzle,
    pub(super) file: Arc<str>,
}

impl Found {
    pub(super) fn place(&self) -> Place {
        Place(self.file.clone(), self.puzzle.line())
    }
}

/// Where a puzzle starts. It prints as `FILE:LINE`.
pub(super) struct Place(Arc<str>, usize);

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.0, self.1)
    }
}

impl Rules {
    /// A score depends on the alphabet, so with `is_scored` a doubt about it is an error.
    pub(super) fn reader<R: Read>(&self, source: R, is_scored: bool) -> Reader<R> {
        let reader = Reader::new(source).refuse_doubt(is_scored);
        let shape = self.boxes.iter().map(|given| given.value);
        let symbols = self.symbols.iter().map(|given| given.value.clone());
        symbols.fold(shape.fold(reader, Reader::shape), Reader::symbols)
    }

    /// The puzzles of all the files, each file opened when its turn comes.
    pub(super) fn puzzles<'a>(
        &self,
        files: impl Iterator<Item = &'a Path>,
        is_scored: bool,
    ) -> impl Iterator<Item = Entry<Found>> {
        files.flat_map(move |path| {
            let (puzzles, failure) = match Input::open(path) {
                Ok(input) => (Some(self.puzzles_of(input, is_scored)), None),
                Err(failure) => (None, Some(Err(failure))),
            };
            let failure = failure.map(|puzzle| Entry { puzzle, share: None });
            puzzles.into_iter().flatten().chain(failure)
        })
    }

    fn puzzles_of(
        &self,
        input: Input,
        is_scored: bool,
    ) -> impl Iterator<Item = Entry<Found>> + use<> {
        let (file, gauge) = (input.name(), input.gauge());
        self.reader(input, is_scored).map(move |read| match read {
            Ok(puzzle) => Entry {
                share: gauge.share_at(puzzle.line()),
                puzzle: Ok(Found { puzzle, file: file.clone() }),
            },
            Err(fault) => Entry {
                share: gauge.share_at(fault.line()),
                puzzle: Err(Failure::in_file(&file, &fault)),
            },
        })
    }

    fn clues(&self, found: &Found) -> Grid {
        found.puzzle.grid().clone().with_diagonals(self.diagonal)
    }
}

/// A puzzle as a problem. With weights it is a target sudoku.
pub(super) struct Encoded {
    pub(super) encoding: Encoding,
    pub(super) weights: Option<Weights>,
    clues: Grid,
    style: Style,
    place: Place,
}

impl Encoded {
    pub(super) fn new(found: &Found, rules: &Rules) -> Self {
        let clues = rules.clues(found);
        Self::of(found, Encoding::new(&clues), clues, None)
    }

    pub(super) fn weighted(
        found: &Found,
        rules: &Rules,
        weights: Weights,
    ) -> Result<Self, sudoku::Error> {
        let clues = rules.clues(found);
        Ok(Self::of(found, Encoding::weighted(&clues, &weights)?, clues, Some(weights)))
    }

    fn of(found: &Found, encoding: Encoding, clues: Grid, weights: Option<Weights>) -> Self {
        let (style, place) = (found.puzzle.style().clone(), found.place());
        Self { encoding, weights, clues, style, place }
    }
}

impl Subject for Encoded {
    fn show(&self, solution: &Solution, format: Format) -> Answer {
        let (grid, style) = (self.encoding.grid(solution), &self.style);
        let (solution, weights) = (Some(&grid), self.weights.as_ref());
        let view = GridView { solution, weights, ..GridView::new(&self.clues, style) };
        match format {
            Format::Pretty => Answer::Block(draw::grid(&view)),
            Format::Svg => Answer::Picture(view.picture()),
            // The judge's format is the score alone.
            Format::Text if self.weights.is_some() => Answer::Line(String::new()),
            Format::Text if style.has_rows() => Answer::Block(style.text(&grid)),
            Format::Text => Answer::Line(style.text(&grid)),
            Format::Line | Format::Json => Answer::Line(style.line(&grid)),
        }
    }

    fn describe(&self, solution: &Solution, json: Json) -> Json {
        json.with("grid", self.style.line(&self.encoding.grid(solution)))
    }

    fn obstacle(&self) -> Option<String> {
        let (first, second) = self.clues.clash()?;
        let digit = self.clues.digits()[first.row() * self.clues.shape().side() + first.column()];
        let symbol = self.style.symbol(digit);
        let place = &self.place;
        Some(format!("{place}: the clues clash: {first} and {second} both hold {symbol}"))
    }
}
