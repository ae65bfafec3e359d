//! Seeded damage to sample files, for fuzzing the readers.

use fastrand::Rng;
use gavotte::ReadError;

/// Text that means something to one of the readers, or that is awkward to show.
#[rustfmt::skip]
const INSERTS: &[&str] = &[
    "\n", "\r", "\n\n", " ", "\t", ",", ";", ":", "|", "=", "+", "-", ".", "#", "//", "[", "]",
    "{", "\"", "'", "0", "1", "2", "9", "16", "36", "A", "G", "z", "null", "True", "title", "é",
    "│", "５", "\u{a0}", "\u{feff}", "\u{1b}", "\0", "4294967296", "|9223372036854775807", "-1",
    "?", "[[", "\\", "(", "e-9", "pieces soma",
];

/// `FUZZ_ROUNDS` asks for a longer run.
pub(crate) fn rounds() -> u64 {
    std::env::var("FUZZ_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap())
}

/// Runs `check` on damaged copies of the samples.
pub(crate) fn fuzz(samples: &[Vec<u8>], check: impl Fn(&[u8]) + std::panic::RefUnwindSafe) {
    for seed in 0..rounds() {
        let mut random = Rng::with_seed(seed);
        let mut input = random.choice(samples).unwrap().clone();
        for _ in 0..random.usize(1..=4) {
            mutate(&mut input, samples, &mut random);
        }
        let outcome = std::panic::catch_unwind(|| check(&input));
        assert!(outcome.is_ok(), "seed {seed}: {}", input.escape_ascii());
    }
}

fn mutate(input: &mut Vec<u8>, samples: &[Vec<u8>], random: &mut Rng) {
    let start = random.usize(..=input.len());
    let reach = random.choice([0, 1, 1, 10, 1000]).unwrap();
    let end = input.len().min(start + random.usize(..=reach));
    let replacement = match random.u8(..8) {
        0 => vec![],
        1 => vec![random.u8(..)],
        2 => input[start..end].repeat(random.usize(2..10)),
        3 => {
            let other = random.choice(samples).unwrap();
            other[random.usize(..=other.len())..].to_vec()
        }
        _ => random.choice(INSERTS).unwrap().as_bytes().to_vec(),
    };
    input.splice(start..end, replacement);
}

/// Checks that an error has a place in the input, and is safe and short enough to print.
pub(crate) fn check_error(error: &ReadError, input: &[u8]) {
    assert!((1..=input.len() + 1).contains(&error.line()), "{error}");
    assert!((1..=input.len() + 1).contains(&error.column()), "{error}");
    assert!(error.excerpt().get(error.mark()).is_some(), "{error:?}");
    let shown = format!("{error}{}", error.excerpt());
    assert!(shown.chars().count() < 700, "{shown}");
    assert!(!shown.contains(|c: char| c.is_control() && c != '\t'), "{shown:?}");
}
