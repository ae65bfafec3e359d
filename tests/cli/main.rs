//! The command, run as a user would.

mod answers;
mod counting;
mod files;
mod lists;
mod long;
mod proofs;
mod setter;
#[cfg(unix)]
mod stopping;
mod stored;
mod streams;
mod tiling;
mod trace;

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Output, Stdio};

/// It has two completions.
const SMALL: &str = "1234\n34..\n....\n...1\n";
const EASY: &str =
    "..21..4.5.98..3.7...32...1.6.7...12..........3...5.7.......9..1.86..5.4....6...9.";

#[test]
fn terminal_drawings_are_as_recorded() {
    trycmd::TestCases::new().case("tests/cli/drawings.md");
}

#[test]
fn the_transcripts_in_the_manual_are_true() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}

#[derive(Debug)]
struct Ran {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Ran {
    /// Standard output, after a check of the exit status.
    #[track_caller]
    fn exits(&self, status: i32) -> &str {
        assert_eq!(self.status, Some(status), "{self:?}");
        &self.out
    }

    #[track_caller]
    fn refuses(&self, words: &str) {
        self.exits(2);
        assert!(self.err.contains(words), "{}", self.err);
    }

    #[track_caller]
    fn json(&self, status: i32) -> serde_json::Value {
        serde_json::from_str(self.exits(status)).unwrap()
    }
}

fn start_in(folder: &Path, arguments: &str, input: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gavotte"));
    command.args(arguments.split(' ')).current_dir(folder).env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let input = input.to_owned();
    // The command may answer, or refuse, before it has read all.
    std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    child
}

/// Starts the command for a test that sends a line at a time, and reads each answer.
fn start_dialogue(arguments: &str) -> (Child, Lines<BufReader<ChildStdout>>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gavotte"));
    command.args(arguments.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let answers = BufReader::new(child.stdout.take().unwrap()).lines();
    (child, answers)
}

fn finish(child: Child) -> Ran {
    let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
    let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: status.code(), out, err }
}

fn run_in(folder: &Path, arguments: &str, input: &str) -> Ran {
    finish(start_in(folder, arguments, input))
}

fn run(arguments: &str, input: &str) -> Ran {
    run_in(Path::new("."), arguments, input)
}

/// Runs every job in a folder, and returns their number.
fn run_jobs(folder: &Path) -> usize {
    let names = (1..).map(|number| format!("{number}.job"));
    let jobs = Vec::from_iter(names.take_while(|name| folder.join(name).exists()));
    for name in &jobs {
        assert_eq!(run_in(folder, &format!("run {name}"), "").exits(0), "");
    }
    jobs.len()
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// A problem of `n` items with two options each, in Knuth's format. It has 2^n solutions.
fn coins(n: usize) -> String {
    let items: Vec<String> = (0..n).map(|item| format!("c{item}")).collect();
    format!("{}\n{1}\n{1}\n", items.join(" "), items.join("\n"))
}
