//! What `sudoku`, `target` and `generate` share: reading grids, and giving them their rules.

use std::error::Error;
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gavotte::ReadError;
use gavotte::sudoku::{Grid, Puzzle, Reader, Regions, Rule, Shape, Symbols, Variant};

use super::source::Source;
use crate::cli::batch::{Entry, Feed};
use crate::cli::console;
use crate::cli::console::input::Input;
use crate::cli::console::message::{Failure, Message};
use crate::cli::jobs::StoredRules;
use crate::cli::puzzle_run::PuzzleRun;

/// A flag's value with the text that it was given as, which is what a job stores.
#[derive(Clone, Debug)]
struct Given<T> {
    value: T,
    text: String,
}

impl<T: FromStr> FromStr for Given<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        Ok(Self { value: text.parse()?, text: text.into() })
    }
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Grid")]
pub(super) struct GridFlags {
    /// The rows and columns of a box, such as 2x3 [default: as square as can be]
    #[arg(long = "box", value_name = "RxC")]
    boxes: Option<Given<Shape>>,

    /// Read and write with these symbols, lowest first, instead of detecting them
    #[arg(long, value_name = "STRING")]
    symbols: Option<Given<Symbols>>,

    /// Both main diagonals also hold every symbol once
    #[arg(long)]
    diagonal: bool,

    /// An extra rule; it can be repeated
    #[arg(long = "rule", value_name = "NAME", value_parser = rules(), value_delimiter = ',')]
    rules: Vec<Rule>,

    /// Jigsaw: a square of labels, whose regions take the place of the boxes
    #[arg(long, value_name = "FILE")]
    regions: Option<PathBuf>,
}

fn rules() -> impl TypedValueParser<Value = Rule> {
    let names = ["diagonal", "windoku", "disjoint", "anti-knight", "anti-king"];
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

impl GridFlags {
    /// Reads the regions. `files` are the command's other inputs.
    pub(super) fn load<'a>(
        &self,
        mut files: impl Iterator<Item = &'a Path>,
    ) -> Result<Rules, Failure> {
        let path = self.regions.as_deref();
        let stdin = Path::new("-");
        if path == Some(stdin) && files.any(|file| file == stdin) {
            return Err(Failure::new(
                "the regions and another input cannot both be standard input",
            ));
        }
        let regions = path.map(|path| Source::read(path, false, |input| Regions::read(input)));
        Ok(Rules::new(self.clone(), regions.transpose()?.map(|read| read.content)))
    }
}

/// How grids are read, and what holds in them.
pub(super) struct Rules {
    flags: GridFlags,
    regions: Option<Regions>,
    pub(super) variant: Variant,
    is_scored: bool,
}

/// A puzzle, and the file that it came from.
pub(super) struct Found {
    pub(super) puzzle: Puzzle,
    pub(super) file: Arc<str>,
}

impl Found {
    pub(super) fn clues(&self) -> &Grid {
        self.puzzle.grid()
    }

    pub(super) fn place(&self) -> Place {
        Place { file: self.file.clone(), line: self.puzzle.line() }
    }

    /// Says so if the name of a symbol is in doubt, before an answer that has symbols.
    pub(super) fn tell_doubt(&self, run: &mut PuzzleRun) {
        if let Some(doubt) = self.puzzle.note() {
            run.tell(Message::note(format!("{}: {doubt}", self.place())));
        }
    }
}

/// A reader's puzzles. Its note is told when they end.
fn noted<R: Read>(
    mut reader: Reader<R>,
    file: Arc<str>,
) -> impl Iterator<Item = Result<Puzzle, ReadError>> {
    let next = move || {
        let next = reader.next();
        if let (None, Some(note)) = (&next, reader.note()) {
            console::tell(&Message::note(format!("{file}:{}: {}", note.line(), note.message())));
        }
        next
    };
    std::iter::from_fn(next).fuse()
}

/// Where a puzzle starts. It prints as `FILE:LINE`.
pub(super) struct Place {
    file: Arc<str>,
    line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl Rules {
    fn new(flags: GridFlags, regions: Option<Regions>) -> Self {
        let mut variant = flags.rules.iter().copied().fold(Variant::new(), Variant::rule);
        if flags.diagonal {
            variant = variant.rule(Rule::Diagonal);
        }
        if let Some(boxes) = &flags.boxes {
            variant = variant.boxes(boxes.value);
        }
        if let Some(symbols) = &flags.symbols {
            variant = variant.symbols(symbols.value.clone());
        }
        if let Some(regions) = &regions {
            variant = variant.regions(regions.clone());
        }
        Self { flags, regions, variant, is_scored: false }
    }

    /// For grids that get a score. That depends on the alphabet, so any doubt about it is an error.
    pub(super) fn scored(self) -> Self {
        Self { is_scored: true, ..self }
    }

    pub(super) fn store(&self) -> StoredRules {
        StoredRules {
            boxes: self.flags.boxes.clone().map(|given| given.text),
            symbols: self.flags.symbols.clone().map(|given| given.text),
            diagonal: self.flags.diagonal,
            rules: self.flags.rules.iter().map(Rule::to_string).collect(),
            regions: self.regions.as_ref().map(Regions::to_string),
            has_second_grammar: true,
        }
    }

    /// The rules of a stored job.
    pub(super) fn restore(stored: &StoredRules) -> Result<Self, Box<dyn Error>> {
        let flags = GridFlags {
            boxes: stored.boxes.as_deref().map(str::parse).transpose()?,
            symbols: stored.symbols.as_deref().map(str::parse).transpose()?,
            diagonal: stored.diagonal,
            rules: stored.rules.iter().map(|name| name.parse()).collect::<Result<_, _>>()?,
            regions: None,
        };
        let regions = stored.regions.as_ref().map(|text| Regions::new(text.chars())).transpose()?;
        Ok(Self::new(flags, regions))
    }

    pub(super) fn reader<R: Read>(&self, source: R) -> Reader<R> {
        Reader::new(source).variant(self.variant.clone()).refuse_doubt(self.is_scored)
    }

    /// Opens a file. If there is none, its name may be a puzzle, sound or damaged.
    fn open(&self, path: &Path) -> Result<Input, Failure> {
        /// A name with this many digits and dots is meant as a puzzle, even if it is not a sound one.
        const MIN_CELLS: usize = 64;
        let is_puzzle = |text: &str| {
            let cell_count = text.matches(|c: char| c.is_ascii_digit() || c == '.').count();
            let first = || self.reader(text.as_bytes()).refuse_doubt(false).next();
            cell_count >= MIN_CELLS && !text.contains('/') || matches!(first(), Some(Ok(_)))
        };
        match path.to_str() {
            Some(name) if name != "-" && !path.exists() && is_puzzle(name) => {
                Ok(Input::of_argument(name))
            }
            _ => Input::open(path),
        }
    }

    /// Feeds the puzzles of all the files, each file opened when its turn comes.
    pub(super) fn read<'a>(&self, files: impl Iterator<Item = &'a Path>, feed: &dyn Feed<Found>) {
        for path in files {
            // To open a pipe may be to wait.
            if !path.is_file() {
                feed.flush();
            }
            let wants_more = match self.open(path) {
                Ok(input) => self.read_file(input, feed),
                Err(failure) => feed.push(Entry { puzzle: Err(failure), fraction_read: None }),
            };
            if !wants_more {
                return;
            }
        }
    }

    /// Returns whether the feed wants more.
    fn read_file(&self, input: Input, feed: &dyn Feed<Found>) -> bool {
        let file = input.name();
        let gauge = input.gauge();
        let reader = self.reader(input.before_each_wait(|| feed.flush()));
        noted(reader, file.clone()).all(|read| {
            let (line, puzzle) = match read {
                Ok(puzzle) => (puzzle.line(), Ok(Found { puzzle, file: file.clone() })),
                Err(fault) => (fault.line(), Err(Failure::in_file(&file, &fault))),
            };
            feed.push(Entry { puzzle, fraction_read: gauge.fraction_at(line) })
        })
    }

    /// The one puzzle of a file, as a flag needs it, and the file's text.
    pub(super) fn lone_puzzle(&self, path: &Path, flag: &str) -> Result<(Found, String), Failure> {
        let input = self.open(path)?;
        let file = input.name();
        let source = Source::of(input, true, |input| {
            noted(self.reader(input), file).take(2).collect::<Result<Vec<_>, _>>()
        })?;
        let text = source.text();
        let Ok([puzzle]) = <[Puzzle; 1]>::try_from(source.content) else {
            return Err(Failure::new(format!("{flag} needs a single puzzle")));
        };
        Ok((Found { puzzle, file: source.name }, text))
    }

    /// The regions that a grid has from its own file.
    pub(super) fn own_regions<'a>(&self, grid: &'a Grid) -> Option<&'a Regions> {
        if self.regions.is_some() { None } else { grid.regions() }
    }
}
