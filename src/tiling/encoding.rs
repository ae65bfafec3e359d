//! Tiling as exact cover: the adapter between a [`Puzzle`] and a [`Problem`].

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::cases::Cases;
use super::error::{Cause, Error};
use super::matrix::{Costs, ItemRole, Matrix, MatrixBuilder};
use super::placements::Placements;
use super::symmetry::Symmetries;
use super::{Cell, MAX_PLACED_CELLS, Placement, Puzzle, Tiling, dlx, obstacle, space};
use crate::{Item, OptionId, Problem, Search, Solution};

/// The most ways in which a choice of pieces can lack its mirror image.
const MAX_STOCKS: usize = 256;

/// A puzzle as an exact-cover problem, and the way back from solutions to tilings.
///
/// ```
/// use gavotte::tiling::Encoding;
///
/// let encoding = Encoding::new(&"board\n####\n####\npiece D any\n##".parse()?);
/// assert_eq!(encoding.problem().search().count()?.complete()?, 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Encoding {
    puzzle: Puzzle,
    placements: Placements,
    symmetries: Symmetries,
    cases: Cases,
    divisor: u64,
    matrix: Matrix,
}

impl Encoding {
    /// The problem with one solution for each tiling. Copies of one piece are not told apart.
    pub fn new(puzzle: &Puzzle) -> Self {
        Self::plain(puzzle, Costs::None)
    }

    /// The same problem, in which the cost of a tiling is the number of cells that its pieces
    /// cover, those in place included. [`Search::maximize`] then covers as many `?` cells as it
    /// can.
    ///
    /// ```
    /// use gavotte::tiling::Encoding;
    ///
    /// let encoding = Encoding::packing(&"board\n???\n???\n???\npiece D any\n##".parse()?);
    /// let best = encoding.problem().search().maximize()?.complete()?;
    /// assert_eq!(best.solution().unwrap().cost(), 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn packing(puzzle: &Puzzle) -> Self {
        Self::plain(puzzle, Costs::CoveredCells { in_place: puzzle.points_in_place().count() })
    }

    fn plain(puzzle: &Puzzle, costs: Costs) -> Self {
        let placements = Placements::new(puzzle, false);
        let cases = Cases::plain(placements.stock(puzzle));
        Self::build(puzzle, placements, Symmetries::default(), cases, costs, usize::MAX)
            .expect("there is no limit to exceed")
    }

    /// A problem for the tilings that differ by more than a rotation or reflection of the board.
    ///
    /// Tilings are compared by their shapes, and not by the names of the pieces. To count them,
    /// count the problem's solutions, on any threads or jobs, and divide by the
    /// [`divisor`](Self::divisor). To list them, use [`listing`](Self::listing).
    ///
    /// ```
    /// use gavotte::tiling::Encoding;
    ///
    /// let encoding = Encoding::distinct(&"board\n####\n####\npiece D any\n##".parse()?)?;
    /// let count = encoding.problem().search().count()?.complete()?;
    /// assert_eq!(count.checked_div(encoding.divisor()).unwrap(), 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the puzzle is so large that its images under the board's symmetries do not fit in memory.
    /// Or if its pieces may not [turn](Puzzle::with_turns), and a symmetry maps only some choices
    /// of them to others.
    pub fn distinct(puzzle: &Puzzle) -> Result<Self, Error> {
        let placements = Placements::new(puzzle, true);
        let stock = placements.stock(puzzle);
        let area = puzzle.board.area();
        if !stock.may_cover(area) || placements.misplaced.is_some() {
            return Ok(Self::new(puzzle));
        }
        const TOO_LARGE: Error = Error(Cause::TooLarge);
        let mut symmetries =
            Symmetries::new(puzzle, &placements, MAX_PLACED_CELLS).ok_or(TOO_LARGE)?;
        if !puzzle.moves().turns {
            let of_stock = symmetries.of_stock(&stock, area, &placements);
            symmetries = of_stock.ok_or(Error(Cause::PartialSymmetry))?;
        }
        let cases =
            Cases::by_stock(stock, area, &placements, &symmetries, MAX_STOCKS).ok_or(TOO_LARGE)?;
        let cases = cases.narrowed(&placements, &symmetries);
        Self::build(puzzle, placements, symmetries, cases, Costs::None, MAX_PLACED_CELLS)
            .ok_or(TOO_LARGE)
    }

    fn build(
        puzzle: &Puzzle,
        placements: Placements,
        symmetries: Symmetries,
        cases: Cases,
        costs: Costs,
        max_entries: usize,
    ) -> Option<Self> {
        let builder = MatrixBuilder::new(&placements, &symmetries, &cases, costs);
        Some(Self {
            matrix: builder.build(puzzle.board.area(), max_entries)?,
            puzzle: puzzle.clone(),
            divisor: cases.divisor() as u64,
            placements,
            symmetries,
            cases,
        })
    }

    /// The puzzle that was encoded.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The problem, to search as any other.
    pub fn problem(&self) -> &Problem {
        &self.matrix.problem
    }

    /// How many solutions the problem has for each tiling. It is 1 unless the encoding is
    /// [`distinct`](Self::distinct).
    pub fn divisor(&self) -> u64 {
        self.divisor
    }

    /// A search for listing the tilings. It leaves out what is there only to be counted, but where
    /// the [`divisor`](Self::divisor) is above 1, some solutions are still
    /// [repeats](Self::is_repeat).
    ///
    /// ```
    /// use gavotte::tiling::Encoding;
    ///
    /// let encoding = Encoding::distinct(&"board\n####\n####\npiece D any\n##".parse()?)?;
    /// let solutions: Vec<_> = encoding.listing().solutions()?.collect::<Result<_, _>>()?;
    /// assert_eq!(solutions.iter().filter(|one| !encoding.is_repeat(one)).count(), 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn listing(&self) -> Search {
        let mut search = self.problem().search();
        for (option, case) in self.matrix.listed_cases.iter().enumerate() {
            if case.is_none() {
                search = search.forbid(OptionId::new(option));
            }
        }
        search
    }

    /// Whether another solution stands for this one's tiling. For each tiling, exactly one does
    /// not.
    ///
    /// # Panics
    ///
    /// It may, if the solution is of another problem.
    pub fn is_repeat(&self, solution: &Solution) -> bool {
        if self.divisor == 1 {
            return false;
        }
        let Some(case) = self.matrix.listed_cases[solution.options()[0].index()] else {
            return true;
        };
        // A search finds similar tilings for a long time. Were the least image the one to keep,
        // all of them could be repeats.
        let rank = |&symmetry: &usize| {
            let image = |placement| self.symmetries.image(symmetry, placement);
            let mut images: Vec<_> = self.placed(solution).map(image).collect();
            images.sort_unstable();
            (FixedState::default().hash_one(&images), images)
        };
        let mut ranks = self.cases.cases[case].group.iter().map(rank);
        ranks.next().is_some_and(|own| ranks.any(|other| other < own))
    }

    /// The tiling that a solution stands for.
    ///
    /// # Panics
    ///
    /// It may, if the solution is of another problem.
    pub fn tiling(&self, solution: &Solution) -> Tiling {
        Tiling::new(&self.puzzle, &self.placements, self.placed(solution))
    }

    fn placed(&self, solution: &Solution) -> impl Iterator<Item = u32> {
        let options = solution.options().iter();
        options.flat_map(|option| self.matrix.placed.get(option.index())).copied()
    }

    /// The option that lays the piece of this name on these cells, in any order. Each cell is a
    /// layer, a row and a column, from 0. Requiring the option asks for the tilings with that move.
    ///
    /// There is none if the piece cannot lie there, or if this is a [`distinct`](Self::distinct)
    /// encoding of a board with symmetry, where no one option stands for a move.
    ///
    /// ```
    /// let encoding = gavotte::tiling::Encoding::new(&"board\n###\n###\npiece D 3\n##".parse()?);
    /// let upright = encoding.option("D", [(0, 0, 0), (0, 1, 0)]).unwrap();
    /// assert_eq!(encoding.problem().search().require(upright).count()?.complete()?, 2);
    /// assert_eq!(encoding.option("D", [(0, 0, 0), (0, 1, 1)]), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn option(
        &self,
        piece: &str,
        cells: impl IntoIterator<Item = (usize, usize, usize)>,
    ) -> Option<OptionId> {
        if !self.matrix.listed_cases.is_empty() {
            return None;
        }
        let points =
            cells.into_iter().map(|(layer, row, column)| space::point_at(layer, row, column));
        let cells = self.puzzle.board.numbers_at(points)?;
        let is_wanted = |&placement: &u32| {
            let pieces = &self.placements.kinds[self.placements.kind(placement)].pieces;
            self.placements.cells(placement) == cells
                && pieces.iter().any(|&index| &*self.puzzle.pieces[index].name == piece)
        };
        let item = self.matrix.cells[*cells.first()? as usize];
        let candidates = self.problem().model().options_of(item.index() as u32);
        let option =
            candidates.iter().find(|&&one| self.matrix.placed[one].iter().any(is_wanted))?;
        Some(OptionId::new(*option as usize))
    }

    /// The piece that an option lays, and its cells. There is none if the option leaves a cell
    /// empty, or lays several pieces, as some of a [`distinct`](Self::distinct) encoding do.
    ///
    /// ```
    /// let encoding = gavotte::tiling::Encoding::new(&"board\n##\npiece D\n##".parse()?);
    /// let placement = encoding.placement(gavotte::OptionId::new(0)).unwrap();
    /// assert_eq!((placement.name(), placement.cells().len()), ("D", 2));
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// It may, if the option is of another problem.
    pub fn placement(&self, option: OptionId) -> Option<Placement> {
        let &[placement] = self.matrix.placed.get(option.index()) else {
            return None;
        };
        let piece = self.placements.kinds[self.placements.kind(placement)].first_piece()?;
        let cells = self.puzzle.board.cells(self.placements.cells(placement));
        Some(Placement::new(&self.puzzle, piece, cells))
    }

    /// The cell that an item stands for, if it stands for one.
    ///
    /// # Panics
    ///
    /// It may, if the item is of another problem.
    pub fn cell(&self, item: Item) -> Option<Cell> {
        match self.matrix.roles[item.index()] {
            ItemRole::Cell(cell) => Some(self.puzzle.board.cell(cell)),
            _ => None,
        }
    }

    /// What an item of the problem stands for: a cell such as `r2c5`, `piece L`, or the number
    /// of `empty cells`.
    ///
    /// A puzzle whose areas differ has the item `area`, and a [`distinct`](Self::distinct) encoding
    /// may have some called `symmetry`. A [`packing`](Self::packing) may have `pieces in place`. A
    /// piece whose number follows from the rest has no item.
    ///
    /// ```
    /// let encoding = gavotte::tiling::Encoding::new(&"board\n##\npiece D\n##".parse()?);
    /// let name = |index| encoding.item_name(encoding.problem().item_at(index).unwrap());
    /// assert_eq!([name(1), name(2)], ["r1c2", "piece D"]);
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// It may, if the item is of another problem.
    pub fn item_name(&self, item: Item) -> String {
        let name = |piece: usize| format!("piece {}", self.puzzle.pieces[piece].name);
        match self.matrix.roles[item.index()] {
            ItemRole::Cell(cell) => self.puzzle.board.cell(cell).to_string(),
            ItemRole::Copies { kind, .. } => {
                let piece = self.placements.kinds[kind].first_piece();
                piece.map_or_else(|| "empty cells".into(), name)
            }
            ItemRole::Misplaced(piece) => name(piece) + " as drawn",
            ItemRole::InPlace => "pieces in place".into(),
            ItemRole::Area => "area".into(),
            ItemRole::Case | ItemRole::Switch => "symmetry".into(),
        }
    }

    /// A simple reason why there is no tiling, in words: the areas differ, a piece fits nowhere, or
    /// a cell cannot be reached. A puzzle without such a reason may still have no tiling.
    ///
    /// ```
    /// let encoding = gavotte::tiling::Encoding::new(&"board\n###\npiece D\n##".parse()?);
    /// let reason = "the areas differ: the board has 3 cells, and the pieces have 2";
    /// assert_eq!(encoding.obstacle().as_deref(), Some(reason));
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    pub fn obstacle(&self) -> Option<String> {
        obstacle::find(&self.puzzle, &self.placements)
    }

    /// If the [obstacle](Self::obstacle) is that the areas differ, how to allow for that, in words.
    ///
    /// ```
    /// let encoding = gavotte::tiling::Encoding::new(&"board\n###\npiece D\n##".parse()?);
    /// assert_eq!(encoding.advice(), Some("draw a cell that may stay empty as `?`"));
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    pub fn advice(&self) -> Option<&'static str> {
        obstacle::advice(&self.puzzle)
    }

    /// The problem in Knuth's format, with one solution for each tiling.
    ///
    /// It is `None` for a [`distinct`](Self::distinct) encoding in which putting a few pieces in
    /// place does not end the board's symmetry.
    ///
    /// ```
    /// let encoding = gavotte::tiling::Encoding::new(&"board\n##\npiece D\n##".parse()?);
    /// assert_eq!(encoding.to_dlx().unwrap(), "r1c1 r1c2 D\nD r1c1 r1c2\n");
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    pub fn to_dlx(&self) -> Option<String> {
        dlx::write(&self.puzzle, &self.placements, &self.matrix)
    }
}

impl Puzzle {
    /// A tiling, if there is any. For a time limit, threads or any other question, search an
    /// [`Encoding`].
    ///
    /// ```
    /// let puzzle: gavotte::tiling::Puzzle = "board\n###\n#..\npiece L\n#.\n#.\n##".parse()?;
    /// assert_eq!(puzzle.solve().unwrap().to_string(), "LLL\nL..");
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    pub fn solve(&self) -> Option<Tiling> {
        let encoding = Encoding::new(self);
        let outcome = encoding.problem().search().first().expect("a plain search is valid");
        outcome.so_far().as_ref().map(|solution| encoding.tiling(solution))
    }
}
