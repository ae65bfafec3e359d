//! Collects the results of a split, and names every file that stands in the way.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gavotte::Job;

use super::note::{JobNote, Part, Question};
use super::{JOB, MAX_JOBS, RESULT, cannot};
use crate::cli::console::message::Failure;
use crate::cli::console::{self, signals};

/// The most files that are named one by one.
const MAX_NAMED: usize = 20;

struct Finished {
    file: PathBuf,
    part: Part,
    job: Job,
}

/// The whole job, and the question that it answers.
pub(crate) fn gather(folder: &Path) -> Result<(Job, Question), Failure> {
    let files = job_files(folder)?.into_iter();
    let results: BTreeSet<PathBuf> = files.map(|file| file.with_extension(RESULT)).collect();
    let mut finished = Vec::new();
    let mut faults = Vec::new();
    let mut questions = BTreeMap::new();
    for file in results {
        match signals::unguarded(|| load(&file)) {
            Ok((job, JobNote { part, question, .. })) => {
                questions.entry(part.split.clone()).or_insert(question);
                finished.push(Finished { file, part, job });
            }
            Err(fault) => faults.push(fault),
        }
    }
    let usual = usual_part(&finished);
    if let Some(usual) = &usual
        && faults.is_empty()
    {
        faults = misfits(&finished, usual, folder);
    }
    let folder = folder.display();
    if !faults.is_empty() {
        faults.iter().take(MAX_NAMED).for_each(console::fail);
        let count = faults.len();
        return Err(Failure::new(format!(
            "{folder}: cannot merge; results missing or unusable: {count}"
        )));
    }
    let question = usual.and_then(|usual| questions.remove(&usual.split));
    let question =
        question.ok_or_else(|| Failure::new(format!("{folder}: holds no jobs or results")))?;
    let whole = Job::merge(finished.into_iter().map(|result| result.job));
    Ok((whole.map_err(|error| Failure::new(format!("{folder}: {error}")))?, question))
}

/// The jobs and results in a folder, by name. Hidden files are those of editors and of macOS.
pub(super) fn job_files(folder: &Path) -> Result<BTreeSet<PathBuf>, Failure> {
    let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.map_err(|error| cannot("read", folder, &error))?;
    let is_ours = |path: &PathBuf| path.extension().is_some_and(|end| end == JOB || end == RESULT);
    let shown =
        entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    Ok(shown.map(|entry| entry.path()).filter(is_ours).collect())
}

/// A result stands on its own, but if its job is beside it, the two must agree.
fn load(file: &Path) -> Result<(Job, JobNote), Failure> {
    let job_file = file.with_extension(JOB);
    let refuse = |cause: String| Err(Failure::new(format!("{}: {cause}", file.display())));
    let run = || format!("`gavotte run {}`", job_file.display());
    if !file.exists() {
        return refuse(format!("missing; {} writes it", run()));
    }
    let mut result = Job::load(file)?;
    if job_file.exists() && !Job::load(&job_file)?.is_same(&result) {
        return refuse(format!("not the result of {}", job_file.display()));
    }
    if !result.is_finished() {
        return refuse(format!("not finished; {} resumes it", run()));
    }
    let note = JobNote::of(&result, file)?;
    // Each note repeats the whole input, and one copy of that is enough.
    result.set_note("");
    Ok((result, note))
}

/// A part of the split that most of the results belong to.
fn usual_part(finished: &[Finished]) -> Option<Part> {
    let mut by_split = BTreeMap::<&str, Vec<&Part>>::new();
    for Finished { part, .. } in finished {
        by_split.entry(&part.split).or_default().push(part);
    }
    let most = by_split.into_values().max_by_key(Vec::len)?;
    Some(most[0].clone())
}

/// The results that are foreign, repeated or missing.
fn misfits(finished: &[Finished], usual: &Part, folder: &Path) -> Vec<Failure> {
    let mut faults = Vec::new();
    let mut refuse = |file: &Path, cause: &str| {
        faults.push(Failure::new(format!("{}: {cause}", file.display())));
    };
    let mut seen = BTreeMap::new();
    for Finished { file, part, .. } in finished {
        if part.split != usual.split {
            refuse(file, "belongs to another problem or split");
        } else if let Some(other) = seen.insert(part.number, file) {
            refuse(file, &format!("the same result as {}", other.display()));
        }
    }
    for number in (1..=usual.of.min(MAX_JOBS as usize)).filter(|number| !seen.contains_key(number))
    {
        let part = Part { number, ..usual.clone() };
        refuse(&part.file(folder, RESULT), "missing, and so is its job");
    }
    faults
}
