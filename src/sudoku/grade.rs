//! How hard a puzzle is for a person.

use std::fmt;
use std::str::FromStr;

use super::deduction::Deduction;
use super::oracle::Oracle;
use super::units::Units;
use super::{Encoding, Error, Grid};
use crate::api::Series;
use crate::{Outcome, Search, Stats};

/// The steps that a puzzle needs. Each grade has those of the grades before it.
///
/// It parses from and prints as its name.
///
/// ```
/// use gavotte::sudoku::Grade;
///
/// assert_eq!("easy".parse(), Ok(Grade::Easy));
/// assert!(Grade::Easy < Grade::Expert);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Grade {
    /// A cell with one digit left.
    Simple,
    /// A digit with one place left in a unit.
    Easy,
    /// Locked candidates, naked pairs and hidden pairs.
    Intermediate,
    /// Anything more.
    Expert,
}

/// What [`Grid::rate`] finds. It prints as `none`, `multiple`, `unknown` or the grade.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rating {
    /// The grid has no solution.
    NoSolution,
    /// It has one, and this is the least grade whose steps find it.
    Unique(Grade),
    /// It has several.
    Multiple,
    /// The search was stopped before it could tell.
    Unknown,
}

impl Grid {
    /// The puzzle's grade, or why it has none.
    ///
    /// `configure` sets limits and the like, as for any [`Search`]. Only a puzzle that the steps
    /// of the grades do not finish is searched.
    ///
    /// ```
    /// use gavotte::sudoku::{Grade, Grid, Rating};
    ///
    /// let grid: Grid = "12..\n3.1.\n2..3\n...1".parse()?;
    /// let rating = grid.rate(|search| search)?.complete()?;
    /// assert_eq!(rating, Rating::Unique(Grade::Simple));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the search has a checkpoint, or an engine that cannot do the job.
    pub fn rate(
        &self,
        configure: impl FnOnce(Search) -> Search,
    ) -> Result<Outcome<Rating>, crate::Error> {
        let grade = self.grade_if_unique();
        if grade < Grade::Expert {
            return Ok(Outcome::new(Rating::Unique(grade), None, Stats::default()));
        }
        let series = Series::new(&configure(Encoding::new(self).problem().search()))?;
        let mut oracle = Oracle::new(&self.rules, series);
        let count = oracle.count_to_two(self);
        let rating = match count {
            Ok(0) => Rating::NoSolution,
            Ok(1) => Rating::Unique(Grade::Expert),
            Ok(_) => Rating::Multiple,
            Err(_) => Rating::Unknown,
        };
        Ok(oracle.series.outcome(rating, count.err()))
    }

    /// The grade of a grid that has one solution. Any other grid comes out as expert.
    pub(crate) fn grade_if_unique(&self) -> Grade {
        let units = Units::of(&self.rules);
        let Some(mut deduction) = Deduction::new(&units, &self.allowed()) else {
            return Grade::Expert;
        };
        let mut grades = [Grade::Simple, Grade::Easy, Grade::Intermediate].into_iter();
        grades.find(|&grade| deduction.finishes(grade)).unwrap_or(Grade::Expert)
    }
}

impl Grade {
    const ALL: [Self; 4] = [Self::Simple, Self::Easy, Self::Intermediate, Self::Expert];

    fn name(self) -> &'static str {
        match self {
            Self::Simple => "simple",
            Self::Easy => "easy",
            Self::Intermediate => "intermediate",
            Self::Expert => "expert",
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Grade {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|grade| grade.name() == text).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::new(format!("there is no grade {text:?}; the grades are {names}"))
        })
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NoSolution => "none",
            Self::Unique(grade) => grade.name(),
            Self::Multiple => "multiple",
            Self::Unknown => "unknown",
        })
    }
}
