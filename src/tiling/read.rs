//! Reads a puzzle: headings, each followed by its drawing.

use std::io::Read;
use std::str::FromStr;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::MAX_PLACED_CELLS;
use super::board::Board;
use super::drawing::Drawing;
use super::in_place::{self, Uncut};
use super::lattice::{Lattice, Moves};
use super::puzzle::{Piece, Puzzle};
use super::sets::{SETS, Set};
use super::shape::Shape;
use super::stock::Quota;
use crate::text::{Line, Lines, ReadError};

const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_PIECES: usize = 10_000;
/// For all the pieces together.
const MAX_PIECE_CELLS: usize = 100_000;
const MAX_NAME_CHARS: usize = 64;
/// Of a heading's line. Ten thousand headings must not each keep a megabyte of spaces.
const MAX_KEPT_CHARS: usize = 4 * MAX_NAME_CHARS;
const MAX_COPIES: usize = 1_000_000;

const HEADING_FIX: &str =
    "a drawing follows a line `board` or `piece NAME`, and a comment starts with `//`";

impl Puzzle {
    /// Reads a puzzle from UTF-8, or from UTF-16 with a byte order mark.
    ///
    /// ```
    /// let error = gavotte::tiling::Puzzle::read("board\n#!#".as_bytes()).unwrap_err();
    /// assert_eq!((error.line(), error.column()), (2, 2));
    /// ```
    ///
    /// # Errors
    ///
    /// At the first fault, or if the pieces have too many places on the board to hold in memory.
    pub fn read(source: impl Read) -> Result<Self, ReadError> {
        let mut lines = Lines::new(source, MAX_LINE_BYTES);
        let mut reader = Reader::default();
        while let Some(line) = lines.next_line()? {
            reader.feed(line)?;
        }
        reader.finish()
    }
}

impl FromStr for Puzzle {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::read(text.as_bytes())
    }
}

/// A heading's line, kept for the faults that show only later.
#[derive(Clone)]
struct Heading {
    number: usize,
    text: String,
}

impl Heading {
    fn error(&self, message: impl Into<String>) -> ReadError {
        Line { number: self.number, text: &self.text }.error_at(self.text.trim(), message)
    }
}

/// What a drawing shows.
enum Subject {
    Board,
    Piece(Arc<str>, Quota),
}

struct Section {
    heading: Heading,
    subject: Subject,
    drawing: Drawing,
    /// An empty line has followed the rows.
    is_closed: bool,
}

#[derive(Default)]
struct Reader {
    lattice: Lattice,
    has_heading: bool,
    board: Option<(Heading, Drawing)>,
    pieces: Vec<(Heading, Piece)>,
    lines_of_names: HashMap<Arc<str>, usize>,
    /// The names that sets have brought.
    names_of_sets: HashSet<char>,
    piece_cells: usize,
    open: Option<Section>,
}

impl Reader {
    fn feed(&mut self, line: Line) -> Result<(), ReadError> {
        if line.text.trim().is_empty()
            && let Some(section) = &mut self.open
        {
            section.is_closed = section.drawing.has_rows();
        }
        let uncommented = line.text.split("//").next().unwrap_or_default().trim_end();
        let content = uncommented.trim_start();
        let mut words = content.split_whitespace();
        let Some(first) = words.next() else {
            return Ok(());
        };
        let is = |keyword: &str| first.eq_ignore_ascii_case(keyword);
        let heading = || Heading {
            number: line.number,
            text: uncommented.chars().take(MAX_KEPT_CHARS).collect(),
        };
        if is("board") {
            self.close()?;
            self.refuse_second_board(line, first)?;
            self.begin(heading(), Subject::Board);
        } else if is("piece") {
            self.close()?;
            let name = self.name(line, words.next())?;
            self.begin(heading(), Subject::Piece(name, quota(line, words.next())?));
        } else if is("pieces") {
            self.close()?;
            self.add_set(line, &heading(), words.next(), words.next())?;
        } else if self.is_row(content, first) {
            return self.add_row(line, content);
        } else if is("grid") {
            if self.has_heading {
                let error = line.error_at(first, "`grid` must come first, and only once");
                return Err(error.with_fix("the board and all the pieces have the same grid"));
            }
            self.lattice = lattice(line, words.next())?;
        } else {
            let message = format!("unknown keyword {}", ReadError::quote(first));
            return Err(line.error_at(first, message).with_fix(HEADING_FIX));
        }
        self.has_heading = true;
        if let Some(extra) = words.next() {
            let message = format!("unexpected {} at the end of a heading", ReadError::quote(extra));
            return Err(line.error_at(extra, message).with_fix(HEADING_FIX));
        }
        Ok(())
    }

    fn begin(&mut self, heading: Heading, subject: Subject) {
        let drawing = Drawing::new(self.lattice);
        self.open = Some(Section { heading, subject, drawing, is_closed: false });
    }

    fn refuse_second_board(&self, line: Line, keyword: &str) -> Result<(), ReadError> {
        let Some((first, _)) = &self.board else {
            return Ok(());
        };
        let message = format!("a second board; the first is on line {}", first.number);
        Err(line.error_at(keyword, message))
    }

    /// Whether a line is a row of a drawing. On the board, a row may be all letters.
    fn is_row(&self, content: &str, first_word: &str) -> bool {
        if !first_word.starts_with(char::is_alphabetic) || first_word.contains(['#', '|', '?']) {
            return true;
        }
        let is_on_board =
            matches!(self.open, Some(Section { subject: Subject::Board, is_closed: false, .. }));
        let is_one_word = first_word == content || content.contains('|');
        let starts_with_hexagon = self.lattice == Lattice::Hex && first_word.chars().count() == 1;
        is_on_board && (is_one_word || starts_with_hexagon)
    }

    fn add_set(
        &mut self,
        line: Line,
        heading: &Heading,
        title: Option<&str>,
        count: Option<&str>,
    ) -> Result<(), ReadError> {
        let lattice = self.lattice;
        let suits = |set: &&Set| set.lattices.contains(&lattice);
        let fix = || {
            let titles = Vec::from_iter(SETS.iter().filter(suits).map(|set| set.title));
            format!("the sets for `grid {lattice}` are {}", titles.join(", "))
        };
        let title =
            title.ok_or_else(|| line.error_at_end("the set has no name").with_fix(fix()))?;
        let Some(set) = SETS.iter().find(|set| title.eq_ignore_ascii_case(set.title)) else {
            let message = format!("unknown set {}", ReadError::quote(title));
            return Err(line.error_at(title, message).with_fix(fix()));
        };
        if !suits(&set) {
            let message = format!("the set `{}` is not for `grid {lattice}`", set.title);
            let fix = format!("make `grid {}` the first line", set.lattices[0]);
            return Err(line.error_at(title, message).with_fix(fix));
        }
        let quota = quota(line, count)?;
        for (letter, shape) in set.pieces(lattice) {
            // Several sets have an `L`. Those of the later ones add their size, as in `L4`.
            let is_new = self.names_of_sets.insert(letter);
            let name =
                if is_new { letter.to_string() } else { format!("{letter}{}", shape.size()) };
            let name = self.register(line, title, &name)?;
            self.add_piece(heading.clone(), name, shape, quota)?;
        }
        Ok(())
    }

    fn add_row(&mut self, line: Line, row: &str) -> Result<(), ReadError> {
        let Some(section) = &mut self.open else {
            return Err(line.error_at(row, "expected `board` or `piece`").with_fix(HEADING_FIX));
        };
        if section.is_closed {
            let error = line.error_at(row, "an empty line has ended the drawing above");
            let fix = "start a new one with `piece NAME`; \
                the layers of a solid stand side by side, split by `|`";
            return Err(error.with_fix(fix));
        }
        section.drawing.add_row(line, row, matches!(section.subject, Subject::Board))
    }

    fn name(&mut self, line: Line, word: Option<&str>) -> Result<Arc<str>, ReadError> {
        let word = word.ok_or_else(|| line.error_at_end("the piece has no name"))?;
        // XML has no way to write these.
        let is_unprintable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        let message = if word.chars().count() > MAX_NAME_CHARS {
            format!("the name is longer than the limit of {MAX_NAME_CHARS} characters")
        } else if word.contains(is_unprintable) {
            "the name has a character that cannot be printed".into()
        } else if word == "." || word.contains(['|', '/', ':']) {
            "a name cannot be `.` or hold `|`, `/` or `:`, which lay a tiling out".into()
        } else {
            return self.register(line, word, word);
        };
        Err(line.error_at(word, message))
    }

    /// Takes a name that `word` of the line stands for.
    fn register(&mut self, line: Line, word: &str, name: &str) -> Result<Arc<str>, ReadError> {
        let name = Arc::<str>::from(name);
        let message = if self.pieces.len() == MAX_PIECES {
            format!("more pieces than the limit of {MAX_PIECES}")
        } else if let Some(first) = self.lines_of_names.insert(name.clone(), line.number) {
            format!("the name {} is used twice, first on line {first}", ReadError::quote(&name))
        } else {
            return Ok(name);
        };
        Err(line.error_at(word, message))
    }

    fn close(&mut self) -> Result<(), ReadError> {
        let Some(Section { heading, subject, mut drawing, .. }) = self.open.take() else {
            return Ok(());
        };
        if drawing.marks.is_empty() {
            let what = if matches!(subject, Subject::Board) { "board" } else { "piece" };
            let error = heading.error(format!("the {what} is empty"));
            return Err(error.with_fix("draw its cells with `#` on the lines below"));
        }
        drawing.trim_margin();
        let Subject::Piece(name, quota) = subject else {
            self.board = Some((heading, drawing));
            return Ok(());
        };
        self.add_piece(heading, name, Shape::new(self.lattice, drawing.points('#')), quota)
    }

    fn add_piece(
        &mut self,
        heading: Heading,
        name: Arc<str>,
        shape: Shape,
        quota: Quota,
    ) -> Result<(), ReadError> {
        self.piece_cells += shape.size();
        if self.piece_cells > MAX_PIECE_CELLS {
            let message = format!("the pieces have more cells than the limit of {MAX_PIECE_CELLS}");
            return Err(heading.error(message));
        }
        self.pieces.push((heading, Piece { name, shape, quota, in_place: Vec::new() }));
        Ok(())
    }

    fn finish(mut self) -> Result<Puzzle, ReadError> {
        self.close()?;
        let Some((heading, drawing)) = self.board else {
            let message = "the puzzle has no board";
            let first = self.pieces.first().map(|(heading, _)| heading.error(message));
            let error = first.unwrap_or_else(|| ReadError::whole_input(message));
            return Err(error.with_fix("write a line `board`, and draw it below with `#`"));
        };
        put_in_place(&drawing, self.lattice, &mut self.pieces)?;
        if self.pieces.is_empty() {
            let error = heading.error("the board has no pieces");
            return Err(error.with_fix("write a line `piece NAME`, and draw it below with `#`"));
        }
        let board =
            Board::new(self.lattice, drawing.extent, drawing.points('#'), &drawing.points('?'));
        refuse_too_many_placements(&board, &self.pieces)?;
        Ok(Puzzle::new(board, self.pieces.into_iter().map(|(_, piece)| piece).collect()))
    }
}

/// Gives the pieces the cells that bear their names, and takes those copies off their quotas.
fn put_in_place(
    board: &Drawing,
    lattice: Lattice,
    pieces: &mut [(Heading, Piece)],
) -> Result<(), ReadError> {
    let mut by_name: HashMap<_, _> =
        pieces.iter_mut().map(|(_, piece)| (piece.name.clone(), piece)).collect();
    for &(mark, point) in board.marks.iter().filter(|(mark, _)| !matches!(mark, '#' | '?')) {
        let piece = by_name.get_mut(&*mark.encode_utf8(&mut [0; 4]));
        piece.ok_or_else(|| board.unknown_name(mark, point))?.in_place.push(point);
    }
    for (_, Piece { name, shape, quota, in_place }) in pieces {
        let name = ReadError::quote(name);
        let refusal = |uncut| match uncut {
            Uncut::Stuck(point) => {
                let cause = format!("the cells marked {name} make no whole copy of the piece here");
                board.error_at(point, cause)
            }
            Uncut::TooHard => {
                let cause = format!("too many cells marked {name} touch to tell the copies apart");
                board.error_at(in_place[0], cause)
            }
        };
        let copies = in_place::copies(in_place, shape, lattice, Moves::ALL).map_err(refusal)?;
        let drawn = copies.len();
        let Quota { low, high } = *quota;
        if let Some(extra) = copies.get(high) {
            let cause =
                format!("copies of {name}: {drawn} on the board, but at most {high} allowed");
            return Err(board.error_at(extra[0], cause));
        }
        *quota = Quota::new(low.saturating_sub(drawn), high - drawn);
    }
    Ok(())
}

fn lattice(line: Line, word: Option<&str>) -> Result<Lattice, ReadError> {
    let fix = || format!("the grids are {}", Lattice::ALL.map(Lattice::name).join(", "));
    let word = word.ok_or_else(|| line.error_at_end("the grid has no name").with_fix(fix()))?;
    let known = Lattice::ALL.into_iter().find(|known| word.eq_ignore_ascii_case(known.name()));
    known.ok_or_else(|| {
        line.error_at(word, format!("unknown grid {}", ReadError::quote(word))).with_fix(fix())
    })
}

fn quota(line: Line, word: Option<&str>) -> Result<Quota, ReadError> {
    let word = match word {
        None => return Ok(Quota::ONE),
        Some(word) if word.eq_ignore_ascii_case("any") => return Ok(Quota::ANY),
        Some(word) => word,
    };
    let (low, high) = word.split_once("..").unwrap_or((word, word));
    let message = match (low.parse(), high.parse()) {
        (Ok(low), Ok(high)) if low > high => "the range ends before it starts".into(),
        (Ok(low), Ok(high)) if high <= MAX_COPIES => return Ok(Quota { low, high }),
        _ => format!("{} is no count from 0 to {MAX_COPIES}", ReadError::quote(word)),
    };
    let fix = "a name is one word, and a count is like `2`, `0..2` or `any`";
    Err(line.error_at(word, message).with_fix(fix))
}

/// Judges by the board's outline, before any placement is made.
fn refuse_too_many_placements(board: &Board, pieces: &[(Heading, Piece)]) -> Result<(), ReadError> {
    let mut cells = 0usize;
    for (heading, piece) in pieces {
        for shape in piece.shape.orientations(board.lattice, Moves::ALL) {
            let shifts: usize = shape.shifts_in(board.extent).iter().product();
            let placements = shifts.div_ceil(board.lattice.period());
            cells = cells.saturating_add(placements.saturating_mul(piece.size()));
        }
        if cells > MAX_PLACED_CELLS {
            return Err(heading.error(format!(
                "with this piece, the placements hold more cells than the limit of {MAX_PLACED_CELLS}"
            )));
        }
    }
    Ok(())
}
