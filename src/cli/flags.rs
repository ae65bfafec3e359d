//! The flags that several commands share.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use gavotte::{Engine, Search};
use serde::{Deserialize, Serialize};

use super::console::message::Failure;
use super::console::output;

const MAX_THREADS: usize = 1024;

/// The heading in `--help` of the flags that choose a question.
pub(super) const QUESTION: &str = "Question";

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Format {
    Text,
    Pretty,
    Line,
    Json,
    Svg,
    Html,
}

impl Format {
    pub(super) fn or_default(chosen: Option<Self>) -> Self {
        chosen.unwrap_or_else(|| if output::is_terminal() { Self::Pretty } else { Self::Text })
    }

    /// The parser for a command without `--trace`, which has no page to print.
    pub(super) fn without_html() -> impl TypedValueParser<Value = Self> {
        let names = PossibleValuesParser::new(["text", "pretty", "line", "json", "svg"]);
        names.try_map(|name| Self::from_str(&name, false))
    }

    pub(super) fn is_drawn(self) -> bool {
        matches!(self, Self::Pretty | Self::Svg)
    }

    /// Refuses SVG for something that has no picture.
    pub(super) fn refuse_svg(self, what: &str) -> Result<(), Failure> {
        match self {
            Self::Svg => Err(Failure::new(format!("--format svg cannot draw {what}"))),
            _ => Ok(()),
        }
    }
}

/// What every command that reads puzzles takes.
#[derive(Args, Debug)]
pub(super) struct Common {
    /// Files to read; none, or `-`, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// How to print answers; html needs --trace [default: pretty on a terminal, text otherwise]
    #[arg(long, help_heading = "Output")]
    pub(super) format: Option<Format>,

    /// Print `error` for a malformed puzzle, and answer the rest
    #[arg(long, help_heading = "Output")]
    pub(super) keep_going: bool,

    #[command(flatten)]
    pub(super) effort: Effort,
}

impl Common {
    /// The files to read. If none was named, that is `-`, for standard input.
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> + Send {
        let stdin = self.files.is_empty().then_some(Path::new("-"));
        self.files.iter().map(PathBuf::as_path).chain(stdin)
    }

    pub(super) fn has_several_files(&self) -> bool {
        self.files.len() > 1
    }

    pub(super) fn reads_stdin(&self) -> bool {
        self.files().any(|file| file == Path::new("-"))
    }

    /// Returns `name` if there are several files, so that an answer has to say which it is for.
    pub(super) fn name_among_files(&self, name: &Arc<str>) -> Option<Arc<str>> {
        self.has_several_files().then(|| name.clone())
    }

    pub(super) fn format(&self) -> Format {
        Format::or_default(self.format)
    }
}

/// How to search. None of it changes a proved answer.
#[derive(Args, Debug, Default)]
#[command(next_help_heading = "Search")]
pub(super) struct Effort {
    /// Use up to N threads [default: every core]
    #[arg(long, value_name = "N", value_parser = positive::<NonZeroUsize>)]
    threads: Option<NonZeroUsize>,

    /// Stop each puzzle after this long, and print what is known
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub(super) time_limit: Option<Duration>,

    /// The method of search; links is plain Dancing Links
    #[arg(long, default_value = "auto", value_parser = engines())]
    engine: Engine,

    /// Shuffle ties and draw samples, in the same way for the same N
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Print the time, and the work of each method, on standard error
    #[arg(long)]
    pub(super) stats: bool,
}

impl Effort {
    pub(super) fn threads(&self) -> usize {
        let threads = self.threads.or_else(|| std::thread::available_parallelism().ok());
        threads.map_or(1, usize::from).min(MAX_THREADS)
    }

    /// Sets the engine and the seed. Threads and time depend on what else is running.
    ///
    /// Each puzzle has a seed of its own, from its `number`, so that equal ones get other answers.
    pub(super) fn apply(&self, mut search: Search, number: usize) -> Search {
        /// 2^64 over the golden ratio, whose multiples lie far apart.
        const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;
        if let Some(seed) = self.seed {
            let puzzles_before = number as u64 - 1;
            search = search.seed(seed ^ STRIDE.wrapping_mul(puzzles_before));
        }
        search.engine(self.engine)
    }
}

/// Asks for more than one solution.
#[derive(Args, Debug)]
#[group(skip)]
#[command(next_help_heading = QUESTION)]
pub(super) struct Many {
    /// Print every solution
    #[arg(long, groups = ["question", "many"])]
    pub(super) all: bool,

    /// Print the number of solutions
    #[arg(long, groups = ["question", "many"])]
    pub(super) count: bool,

    /// Print N solutions, each drawn independently and uniformly at random
    #[arg(long, value_name = "N", group = "question", value_parser = positive::<NonZeroU64>)]
    #[arg(conflicts_with_all = ["limit", "estimate", "JobFlags"])]
    sample: Option<NonZeroU64>,

    /// End --all or --count after N solutions
    #[arg(long, value_name = "N", requires = "many", value_parser = positive::<NonZeroU64>)]
    limit: Option<NonZeroU64>,
}

impl Many {
    pub(super) fn limit(&self) -> Option<u64> {
        self.limit.map(u64::from)
    }

    pub(super) fn sample(&self) -> Option<u64> {
        self.sample.map(u64::from)
    }

    /// Whether a puzzle may get any number of answers.
    pub(super) fn lists(&self) -> bool {
        self.all || self.sample.is_some()
    }
}

#[derive(Args, Debug)]
pub(super) struct Memo {
    /// The most memory for the states that a count or a sample keeps, such as 512M; 0 visits every
    /// solution [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = "Search")]
    memo_size: Option<usize>,
}

impl Memo {
    pub(super) fn apply(&self, search: Search) -> Search {
        match self.memo_size {
            Some(bytes) => search.memo_size(bytes),
            None => search,
        }
    }
}

pub(super) fn positive<T: std::str::FromStr>(text: &str) -> Result<T, &'static str> {
    text.parse().map_err(|_| "expected a whole number, 1 or more")
}

fn engines() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(["auto", "links", "bits", "learn"]).map(|name| match &*name {
        "links" => Engine::Links,
        "bits" => Engine::Bits,
        "learn" => Engine::Learn,
        _ => Engine::Auto,
    })
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds >= 0.0);
    let seconds = seconds.ok_or("expected a number of seconds, such as 30 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// Reads `4096`, `512M` or `1.5GiB`. The units are powers of 1024.
fn size(text: &str) -> Result<usize, &'static str> {
    const EXPECTED: &str = "expected a size, such as 512M or 4G";
    let text = text.to_ascii_uppercase();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = &text[number.len()..];
    let unit_bytes: u64 = match unit {
        "" | "B" => 1,
        "K" | "KB" | "KIB" => 1 << 10,
        "M" | "MB" | "MIB" => 1 << 20,
        "G" | "GB" | "GIB" => 1 << 30,
        "T" | "TB" | "TIB" => 1 << 40,
        _ => return Err(EXPECTED),
    };
    match number.trim().parse::<f64>() {
        Ok(number) if number >= 0.0 => Ok((number * unit_bytes as f64) as usize),
        _ => Err(EXPECTED),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_binary_units() {
        assert_eq!(size("0"), Ok(0));
        assert_eq!(size("512M"), Ok(512 << 20));
        assert_eq!(size("1.5gib"), Ok(3 << 29));
        for bad in ["", "M", "-1", "12Q", "nan", "inf"] {
            assert!(size(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn seconds_take_fractions() {
        assert_eq!(seconds("0.25"), Ok(Duration::from_millis(250)));
        assert_eq!(seconds("1e30"), Ok(Duration::MAX));
        for bad in ["", "-1", "nan", "5s"] {
            assert!(seconds(bad).is_err(), "{bad}");
        }
    }
}
