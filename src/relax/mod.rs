//! What can be proved without search, chiefly by Lagrangian relaxation. It knows no question.
//!
//! Floating point proposes a price for each constraint, and integers turn any prices into a bound.
//!
//! | To see | Read |
//! |---|---|
//! | why the bound is true | [`dual_bound`], on exact [`gains`] |
//! | why it is tight | [`sinkhorn`] scaling of the [`constraints`], cooled at the [`root`] |
//! | the two in turns | [`lagrangian`] |
//! | the best prices of all, and cuts | [`simplex`] |
//! | options that no solution holds | [`blockers`], by their [`clashes`] |
//! | why it is quick | [`sliced`], [`lanes`] |
//! | "no solution", by prices and by colouring | [`farkas`], [`parity`] |
//! | what a proof is told of all this | [`journal`] |

mod blockers;
mod clashes;
mod cliques;
mod constraints;
mod dual_bound;
mod farkas;
mod gains;
mod journal;
mod lagrangian;
mod lanes;
mod least_squares;
mod parity;
mod root;
mod scale;
mod scope;
mod simplex;
mod sinkhorn;
mod sliced;

pub(crate) use blockers::hide_blockers;
pub(crate) use farkas::{Certificate, Farkas, Shortage};
pub(crate) use gains::{Gains, least_total};
pub(crate) use journal::{Argument, Journal, OddSet, Row};
pub(crate) use lagrangian::{Lagrangian, PricedOption};
pub(crate) use lanes::{clamp, ln};
pub(crate) use parity::{Coloring, Parity};
pub(crate) use root::Root;
pub(crate) use scale::{RootBound, Scale};
pub(crate) use simplex::{Ending, RootProgram, Sifting, Simplex};
pub(crate) use sinkhorn::Prices;
