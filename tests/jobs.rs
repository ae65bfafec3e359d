//! Stored jobs that were damaged, or forged with a checksum to match, never cause a panic.

#[expect(dead_code, reason = "a job's errors have no line and column")]
mod mutation;

use std::time::Duration;

use gavotte::formats::Document;
use gavotte::{ErrorKind, Goal, Job, Search};
use serde_json::{Value, json};

fn roster() -> Search {
    let document = Document::read(&include_bytes!("../puzzles/roster.dlx")[..], None).unwrap();
    document.problem().search().top(2)
}

/// A part of each kind of job.
fn parts() -> Vec<Job> {
    let part = |goal| roster().split(&roster().job(goal).unwrap(), 3).unwrap().remove(1);
    [Goal::Count, Goal::Minimize, Goal::Maximize].map(part).into()
}

#[test]
fn a_damaged_job_is_refused() {
    let samples: Vec<Vec<u8>> = parts().iter().map(Job::to_bytes).collect();
    mutation::fuzz(&samples, |input| match Job::from_bytes(input) {
        Ok(job) => assert!(samples.contains(&job.to_bytes())),
        Err(error) => assert!(matches!(error.kind(), ErrorKind::Damaged | ErrorKind::NewerVersion)),
    });
}

/// Replaces one value somewhere in a document.
fn forge(value: &mut Value, random: &mut fastrand::Rng) {
    let children: Vec<&mut Value> = match value {
        Value::Array(values) => values.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if let Some(child) = random.choice(children)
        && random.u8(..8) > 0
    {
        return forge(child, random);
    }
    let frontier = json!({"steps": [{"fork": [3, 1e308]}, {"hide": 3}], "share": -1.0});
    let others = json!([0, 1, 31, 32, u32::MAX, u64::MAX, i64::MIN, i64::MAX, 1e308, null, true, "7", [],
        {"take": 0}, {"fork": [8, 0.5]}, [frontier], {"aim": random.i64(-50..99), "left": [frontier]}]);
    *value = match value.as_array() {
        Some(values) if random.bool() => [&values[..]; 2].concat().into(),
        _ => random.choice(others.as_array().unwrap()).unwrap().clone(),
    };
}

#[test]
fn a_forged_job_is_refused_or_run() {
    let parts = parts();
    let search = roster().time_limit(Duration::ZERO);
    let mut accepted = 0;
    for seed in 0..mutation::rounds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let part = random.choice(&parts).unwrap();
        let stored = String::from_utf8(part.to_bytes()).unwrap();
        let mut body: Value = serde_json::from_str(stored.lines().nth(1).unwrap()).unwrap();
        forge(&mut body[["state", "state", "lineage"][random.usize(..3)]], &mut random);
        let body = body.to_string();
        let checksum = xxhash_rust::xxh3::xxh3_128(body.as_bytes());
        let stored = format!("gavotte-job 1 {} {checksum:032x}\n{body}\n", body.len());
        let Ok(mut job) = Job::from_bytes(stored.as_bytes()) else { continue };
        let _ = Job::merge([job.clone(), part.clone()]);
        assert_eq!(search.split(&job, 2).is_ok(), search.run(&mut job).is_ok(), "{stored}");
        accepted += 1;
    }
    assert!(accepted > mutation::rounds() / 20, "{accepted}");
}
