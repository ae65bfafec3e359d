//! What a proof is to show.

use crate::error::{Error, ErrorKind};
use crate::problem::Solution;

/// An answer that [`Search::prove`](crate::Search::prove) is to prove.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    /// There is no solution.
    NoSolution,
    /// There is no solution but this one.
    Unique(Solution),
    /// No solution costs less than this one. With `None`, there is no solution at all.
    Minimum(Option<Solution>),
    /// No solution costs more than this one. With `None`, there is no solution at all.
    Maximum(Option<Solution>),
}

impl Claim {
    /// The solution that the claim is about.
    pub(crate) fn solution(&self) -> Option<&Solution> {
        match self {
            Self::NoSolution => None,
            Self::Unique(solution) => Some(solution),
            Self::Minimum(best) | Self::Maximum(best) => best.as_ref(),
        }
    }

    /// The solution that the claim says is the best.
    pub(crate) fn optimum(&self) -> Option<&Solution> {
        match self {
            Self::NoSolution | Self::Unique(_) => None,
            Self::Minimum(best) | Self::Maximum(best) => best.as_ref(),
        }
    }

    /// The same claim about what `convert` makes of its solution.
    pub(crate) fn try_map(
        &self,
        convert: impl FnOnce(&Solution) -> Result<Solution, Error>,
    ) -> Result<Self, Error> {
        Ok(match self {
            Self::NoSolution => Self::NoSolution,
            Self::Unique(solution) => Self::Unique(convert(solution)?),
            Self::Minimum(best) => Self::Minimum(best.as_ref().map(convert).transpose()?),
            Self::Maximum(best) => Self::Maximum(best.as_ref().map(convert).transpose()?),
        })
    }

    /// Fails if a solution that a search has met shows the claim to be false.
    pub(super) fn withstands(&self, found: &Solution) -> Result<(), Error> {
        let cost = found.cost();
        let fault = match self {
            Self::Unique(only) if found == only => return Ok(()),
            Self::Minimum(Some(best)) if cost >= best.cost() => return Ok(()),
            Self::Maximum(Some(best)) if cost <= best.cost() => return Ok(()),
            Self::Unique(_) => "there is another solution".to_owned(),
            Self::Minimum(_) | Self::Maximum(_) => format!("there is a solution that costs {cost}"),
            Self::NoSolution => "there is a solution".to_owned(),
        };
        Err(Error::new(ErrorKind::FalseClaim, format!("the claim is false: {fault}")))
    }
}
