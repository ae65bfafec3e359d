//! `gavotte tile`

use clap::Args;
use gavotte::draw::Picture;
use gavotte::tiling::{Cell, Encoding, Puzzle};
use gavotte::{Goal, Solution};
use serde::Serialize;

use super::source::Source;
use crate::cli::answer::{Answer, Json};
use crate::cli::ask::{self, Scored, Subject, TraceFlags, not_traced};
use crate::cli::batch::Batch;
use crate::cli::console::message::{Failure, Message};
use crate::cli::draw;
use crate::cli::flags::{Common, Format, Many, Memo, QUESTION};
use crate::cli::jobs::{JobFlags, Question, Reading, TileRules};
use crate::cli::puzzle_run::{Halt, PuzzleRun};

const NOT_TRACED: &[&str] = &["sample", "why", "estimate", "distinct", "emit_dlx"];

/// Fill a board with pieces, both drawn as text
///
/// A line `board` or `piece NAME [COUNT]` heads each drawing. In a drawing `#` is a cell and `.` is
/// not, and `|` splits the layers of a solid. A count is like `2`, `0..2` or `any`. On the board,
/// `?` may stay empty, and a piece's letter is a copy in place. `pieces SET [COUNT]` brings the
/// tetrominoes, pentominoes, hexominoes, soma, tetrahexes, pentahexes or hexiamonds.
///
/// A first line `grid hex`, `grid triangle` or `grid balls` sets the shape of the cells. Hexagons
/// stand two columns apart, and each row is shifted by one against the next. The first triangle of
/// a drawing points up, and they alternate both ways. A ball rests on those of the layer before in
/// its own and the next row and column.
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  gavotte tile puzzles/calendar.tile
  gavotte tile --count --distinct puzzles/soma.tile
  gavotte tile --format svg puzzles/pentominoes.tile > tiling.svg")]
#[command(mut_arg("trace", not_traced(NOT_TRACED)))]
pub(super) struct Tile {
    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    memo: Memo,

    #[command(flatten)]
    many: Many,

    /// Cover as many of the `?` cells as possible, or with --all in every way that does
    #[arg(long, help_heading = QUESTION)]
    #[arg(conflicts_with_all = ["count", "sample", "why", "estimate", "emit_dlx"])]
    maximize: bool,

    /// If there is no tiling, print a minimal set of cells and pieces that conflict
    #[arg(long, group = "question", conflicts_with_all = ["estimate", "limit"], help_heading = QUESTION)]
    why: bool,

    /// Estimate the count and the time that it would take, in about a second
    #[arg(long, conflicts_with_all = ["all", "limit", "JobFlags"], help_heading = QUESTION)]
    estimate: bool,

    /// Tilings that a rotation or reflection of the board maps onto each other are one
    #[arg(long, help_heading = QUESTION)]
    distinct: bool,

    /// Flat pieces may not be turned over
    #[arg(long, help_heading = QUESTION)]
    no_flip: bool,

    /// Pieces may not be rotated; flat ones may still be turned over from left to right
    #[arg(long, help_heading = QUESTION)]
    no_turn: bool,

    /// Print the problem in Knuth's format, instead of solving it
    #[arg(long, group = "question", help_heading = QUESTION)]
    #[arg(conflicts_with_all = ["limit", "estimate", "format", "JobFlags"])]
    emit_dlx: bool,

    #[command(flatten)]
    trace: TraceFlags,

    #[command(flatten)]
    long: JobFlags,
}

impl Tile {
    pub(super) fn run(&self) -> Result<(), Failure> {
        self.trace.check(&self.common)?;
        if (self.many.count || self.estimate) && !self.trace.is_on() {
            self.common.format().refuse_svg("a count")?;
        }
        if self.maximize && self.many.all && self.distinct {
            return Err(Failure::new("--maximize --all cannot be used with --distinct"));
        }
        self.long.require(self.many.count || self.maximize, "--count or --maximize")?;
        self.long.require(!self.many.all, "a question other than --all")?;
        self.long.require(!self.common.has_several_files(), "a single puzzle")?;
        let read = |path| Source::read(path, self.long.splits(), |input| Puzzle::read(input));
        let batch = Batch::new(&self.common, self.many.lists());
        batch.one_by_one(self.common.files().map(read), |source, run| self.answer(source, run));
        Ok(())
    }

    fn answer(&self, source: &Source<Puzzle>, run: &mut PuzzleRun) -> Result<(), Halt> {
        let name = &source.name;
        let limit = self.many.limit();
        run.file = self.common.name_among_files(name);
        if self.no_flip && !self.no_turn && source.content.layers() > 1 {
            let cause = "--no-flip changes nothing in a solid, where pieces turn in every way";
            run.tell(Message::warning(format!("{name}: {cause}")));
        }
        let encoding = encode(&source.content, self.rules())
            .map_err(|error| Failure::new(format!("{name}: {error}")))?;
        let search = self.long.with_checkpoint(self.memo.apply(encoding.problem().search()));
        if self.long.splits() {
            let question = Question {
                format: self.common.format,
                limit,
                reading: Reading::Tile(self.rules()),
                source: source.text(),
            };
            let goal = if self.maximize { Goal::Maximize } else { Goal::Count };
            let search = ask::with_count_limit(search, &encoding, limit);
            Ok(self.long.split(run, search, goal, question)?)
        } else if self.trace.is_on() {
            let goal = self.maximize.then_some(Goal::Maximize);
            self.trace.answer(run, search, &encoding, goal, &self.many)
        } else if self.maximize && self.many.all {
            ask::all_best(run, search, &encoding, Goal::Maximize, limit)
        } else if self.maximize {
            ask::best(run, search, &encoding, Goal::Maximize)
        } else if self.why {
            ask::first_or_why(run, search, &encoding, |item| encoding.item_name(item))
        } else if self.emit_dlx {
            let cause = "--emit-dlx cannot express --distinct here: no piece that is used once breaks the board's symmetry";
            let text = encoding.to_dlx().ok_or_else(|| Failure::new(format!("{name}: {cause}")))?;
            run.answer(Answer::Block(text.trim_end().into()));
            Ok(())
        } else if self.many.all {
            ask::all(run, self.memo.apply(encoding.listing()), &encoding, limit)
        } else if let Some(wanted) = self.many.sample() {
            ask::sample(run, self.memo.apply(encoding.listing()), &encoding, wanted)
        } else if self.estimate {
            ask::estimate(run, search, &encoding)
        } else if self.many.count {
            ask::count(run, search, &encoding, limit)
        } else {
            ask::first(run, search, &encoding)
        }
    }

    fn rules(&self) -> TileRules {
        // A single tiling is distinct as it is.
        let wants_many = self.many.lists() || self.many.count || self.estimate || self.emit_dlx;
        TileRules {
            no_flip: self.no_flip,
            no_turn: self.no_turn,
            distinct: self.distinct && wants_many,
            maximize: self.maximize,
        }
    }
}

pub(super) fn encode(
    puzzle: &Puzzle,
    rules: TileRules,
) -> Result<Encoding, gavotte::tiling::Error> {
    let puzzle = puzzle.clone().with_flips(!rules.no_flip).with_turns(!rules.no_turn);
    if rules.maximize {
        Ok(Encoding::packing(&puzzle))
    } else if rules.distinct {
        Encoding::distinct(&puzzle)
    } else {
        Ok(Encoding::new(&puzzle))
    }
}

impl Subject for Encoding {
    fn show(&self, solution: &Solution, format: Format) -> Answer {
        let tiling = self.tiling(solution);
        match format {
            Format::Pretty => Answer::Block(draw::tiling(self.puzzle(), &tiling)),
            Format::Svg => Answer::Picture(Picture::tiling(self.puzzle(), &tiling)),
            Format::Text => Answer::Block(tiling.to_string()),
            Format::Line | Format::Json | Format::Html => {
                let text = tiling.to_string().replace('\n', "/");
                Answer::Line(Vec::from_iter(text.split_whitespace()).join(" "))
            }
        }
    }

    fn describe(&self, solution: &Solution, json: Json) -> Json {
        #[derive(Serialize)]
        struct Piece<'a> {
            name: &'a str,
            cells: Vec<String>,
        }
        let tiling = self.tiling(solution);
        let pieces = tiling.placements().iter().map(|placement| Piece {
            name: placement.name(),
            cells: placement.cells().iter().map(Cell::to_string).collect(),
        });
        json.with("pieces", Vec::from_iter(pieces))
    }

    fn obstacle(&self) -> Option<String> {
        let obstacle = Encoding::obstacle(self)?;
        Some(match self.advice() {
            Some(advice) => format!("{obstacle}\n{advice}"),
            None => obstacle,
        })
    }

    fn divisor(&self) -> u64 {
        Encoding::divisor(self)
    }

    fn is_repeat(&self, solution: &Solution) -> bool {
        Encoding::is_repeat(self, solution)
    }
}

impl Scored for Encoding {
    const VALUE_NAME: &str = "score";
    const SOLUTION_FIELD: &str = "pieces";
}
