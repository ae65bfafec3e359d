//! The flags that make a search of one puzzle a proof, a trace or a long one.

use clap::Args;

use crate::cli::ask::{ProofFlag, TraceFlags};
use crate::cli::console::message::Failure;
use crate::cli::flags::{Common, Many};
use crate::cli::jobs::JobFlags;

#[derive(Args, Debug)]
#[group(skip)]
pub(super) struct Modes {
    #[command(flatten)]
    pub(super) proof: ProofFlag,

    #[command(flatten)]
    pub(super) trace: TraceFlags,

    #[command(flatten)]
    pub(super) long: JobFlags,
}

impl Modes {
    /// The flag that was given, if any was. They exclude each other.
    pub(super) fn flag(&self) -> Option<&'static str> {
        self.long.flag().or(self.trace.flag()).or(self.proof.flag())
    }

    /// Refuses a trace or a proof that cannot be made, and clears the way for one that can.
    pub(super) fn prepare(&self, common: &Common, many: Option<&Many>) -> Result<(), Failure> {
        self.trace.check(common)?;
        self.proof.prepare(common, many)
    }
}
