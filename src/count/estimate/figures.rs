//! What an estimate tells its caller.

use std::f64::consts::LN_10;
use std::time::Duration;

use super::mean::Mean;
use crate::count::Count;

/// One sample alone would claim to have no error.
pub(super) const LEAST_SAMPLES: u64 = 2;

/// A guess at the size of a count, from [`Search::estimate`](crate::Search::estimate).
///
/// The errors are standard errors of the samples. A tree whose bulk hides in a few rare branches
/// is likely to be larger than both the estimate and its error suggest. Figures beyond the range of
/// a double are infinite, and [`log10_solutions`](Self::log10_solutions) then still tells. A figure
/// that is [unknown](Self::is_known) is NaN.
#[derive(Clone, Debug)]
pub struct Estimate {
    pub(super) exact: Option<Count>,
    pub(super) solutions: Mean,
    pub(super) seconds: f64,
    pub(super) seconds_error: f64,
    pub(super) visits_all: bool,
}

impl Estimate {
    /// The true count, if the search was short enough to finish instead.
    pub fn exact(&self) -> Option<&Count> {
        self.exact.as_ref()
    }

    /// Whether there is a figure for the number of solutions. If no sample reached a solution,
    /// there may be none or a great many, so that number, its error and their logarithms are NaN.
    ///
    /// ```
    /// let estimate = gavotte::Problem::from_options([[1, 2], [2, 3]])?.search().estimate()?;
    /// assert!(estimate.is_known() && estimate.solutions() == 0.0);
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn is_known(&self) -> bool {
        self.exact.is_some() || (self.samples() >= LEAST_SAMPLES && self.solutions.is_positive())
    }

    /// The estimated number of solutions. It is 0 only if there is proved to be none.
    pub fn solutions(&self) -> f64 {
        match &self.exact {
            Some(count) => count.to_f64(),
            None => self.ln_solutions().exp(),
        }
    }

    /// The logarithm of [`solutions`](Self::solutions), which is finite however many there are.
    ///
    /// ```
    /// let problem = gavotte::Problem::from_options((0..4000).map(|n| [n / 10]))?;
    /// assert_eq!(problem.search().estimate()?.log10_solutions().round(), 400.0);
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn log10_solutions(&self) -> f64 {
        self.ln_solutions() / LN_10
    }

    /// The uncertainty of [`solutions`](Self::solutions). Where it comes near that figure itself,
    /// the estimate rests on very few samples, and is an order of magnitude at best.
    pub fn solutions_error(&self) -> f64 {
        self.ln_solutions_error().exp()
    }

    /// The logarithm of [`solutions_error`](Self::solutions_error).
    ///
    /// ```
    /// let estimate = gavotte::Problem::from_options([[1], [1]])?.search().estimate()?;
    /// assert_eq!(estimate.log10_solutions_error(), f64::NEG_INFINITY);
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn log10_solutions_error(&self) -> f64 {
        self.ln_solutions_error() / LN_10
    }

    /// The estimated seconds that [`count`](crate::Search::count) would take, by the method that it
    /// would use and on the search's threads. It is NaN if the estimate was stopped too soon to
    /// tell.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The uncertainty of [`seconds`](Self::seconds).
    pub fn seconds_error(&self) -> f64 {
        self.seconds_error
    }

    /// Whether the time is that of visiting every solution, since no sweep would do better.
    ///
    /// ```
    /// let problem = gavotte::Problem::from_options((0..200).map(|n| [n / 2]))?;
    /// assert!(!problem.search().estimate()?.visits_all());
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn visits_all(&self) -> bool {
        self.visits_all
    }

    /// The number of random samples, which is 0 for an exact count.
    pub fn samples(&self) -> u64 {
        self.solutions.samples()
    }

    fn ln_solutions(&self) -> f64 {
        match &self.exact {
            Some(count) => count.ln(),
            None if self.is_known() => self.solutions.ln_mean(),
            None => f64::NAN,
        }
    }

    fn ln_solutions_error(&self) -> f64 {
        if self.is_known() { self.solutions.ln_standard_error() } else { f64::NAN }
    }

    pub(super) fn counted(count: Count, time: Duration, visits_all: bool) -> Self {
        Self {
            exact: Some(count),
            solutions: Mean::default(),
            seconds: time.as_secs_f64(),
            seconds_error: 0.0,
            visits_all,
        }
    }
}
