//! The verb that writes a proof for another program to check.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::progress::PacedReporter;
use super::{Goal, Outcome, Search, drafts};
use crate::error::{Error, ErrorKind};
use crate::plan;
use crate::problem::Solution;
use crate::proof::{Case, Claim, Written, unwritten};
use crate::search::{Next, Portfolio, Stop};

impl Search {
    /// Proves a claim by a search that logs its steps, for the checker
    /// [VeriPB](https://crates.io/crates/veripb) 3 to verify.
    ///
    /// It writes the problem, with the required and forbidden options, to `PREFIX.opb`, and the
    /// proof to `PREFIX.pbp`. There the variable `x1` is the first option. After a stop or an error
    /// no `PREFIX.pbp` is left, not even an older one. The search runs on one thread, and picks its
    /// own engines.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let prefix = folder.path().join("triangle");
    /// use gavotte::{Claim, Problem};
    ///
    /// let search = Problem::from_options([[1, 2], [2, 3], [1, 3]])?.search();
    /// assert_eq!(search.first()?.complete()?, None);
    /// search.prove(&Claim::NoSolution, &prefix)?.complete()?;
    /// assert!(prefix.with_extension("pbp").exists());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`ErrorKind::NotASolution`] if the claim's solution is not one of this search,
    /// [`ErrorKind::FalseClaim`] if the search finds one that beats it, and [`ErrorKind::Io`] if a
    /// file cannot be written.
    pub fn prove(&self, claim: &Claim, prefix: impl AsRef<Path>) -> Result<Outcome<()>, Error> {
        let formula_path = with_ending(prefix.as_ref(), ".opb");
        let proof_path = with_ending(prefix.as_ref(), ".pbp");
        remove_if_there(&proof_path).map_err(in_file(&proof_path))?;
        drafts::clear_beside(&proof_path);

        self.refuse_checkpoint()?;
        let task = self.task()?;
        match claim {
            Claim::NoSolution | Claim::Unique(_) => {}
            Claim::Minimum(_) => self.refuse_unusable_gain(Goal::Minimize, &task.scope)?,
            Claim::Maximum(_) => self.refuse_unusable_gain(Goal::Maximize, &task.scope)?,
        }
        let claim = claim.try_map(|solution| self.check(solution.options()))?;
        let new_draft = || drafts::new_beside(&proof_path);
        let case = Case::new(&task, &claim, &new_draft);
        let formula = case.write_formula().map_err(in_file(&formula_path))?;

        let mut provers = plan::provers(&case);
        let proof = match self.run_provers(&case, &mut provers) {
            Ok(Ok(proof)) => proof,
            Ok(Err(error)) if error.kind() == ErrorKind::Io => {
                return Err(error.in_file(&proof_path));
            }
            Ok(Err(error)) => return Err(error),
            Err(stop) => return Ok(Outcome::new((), Some(stop), provers.stats())),
        };
        // The proof gets its name last, so that it is never there without its formula.
        keep_as(formula, &formula_path).map_err(in_file(&formula_path))?;
        keep_as(proof, &proof_path).map_err(in_file(&proof_path))?;
        Ok(Outcome::new((), None, provers.stats()))
    }

    /// Gives the provers their turns until one has ended its log.
    fn run_provers(&self, case: &Case, provers: &mut Portfolio<Written>) -> Result<Written, Stop> {
        let mut reporter = PacedReporter::new(self);
        loop {
            if let Some(stop) = case.task.settings.limits.reached() {
                return Err(stop);
            }
            if let Some(reporter) = reporter.if_due() {
                let best = case.claim.optimum().map(Solution::cost);
                reporter.scored(provers.fraction_left().unwrap_or(1.0), best, None);
            }
            match provers.step().1 {
                Next::NotYet => {}
                Next::Found(written) => return Ok(written),
                Next::Exhausted | Next::Retire => unreachable!("some prover goes on to its end"),
            }
        }
    }
}

/// Unlike [`Path::with_extension`], it keeps any dot that the prefix has.
fn with_ending(prefix: &Path, ending: &str) -> PathBuf {
    let mut name = prefix.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn remove_if_there(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

fn keep_as(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

fn in_file(path: &Path) -> impl Fn(io::Error) -> Error {
    |error| unwritten(error).in_file(path)
}
