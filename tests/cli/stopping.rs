//! Signals, time limits, and a machine that is short of threads.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use gavotte::Job;
use tempfile::tempdir;

use crate::long::{VISIT, found_so_far};
use crate::{coins, finish, run, run_in, start_in};

const SIGINT: i32 = 2;
const SIGKILL: i32 = 9;
const SIGTERM: i32 = 15;

/// Starts the command from a shell, after a `prelude` that sets its limits or signals.
fn start_after(prelude: &str, folder: &Path, arguments: &str) -> Child {
    let script = format!("{prelude}; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_gavotte")]).current_dir(folder);
    shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// A background job of a shell ignores Ctrl-C, and so does every command that its tests start.
fn is_ctrl_c_ignored() -> bool {
    Command::new("sh").args(["-c", "kill -s INT $$"]).status().unwrap().success()
}

fn send(signal: i32, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

fn wait_until(mut holds: impl FnMut() -> bool) {
    while !holds() {
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_signal_ends_the_process_itself_and_loses_no_solution() {
    let problem = coins(50);
    for signal in [SIGINT, SIGTERM, SIGKILL] {
        if signal == SIGINT && is_ctrl_c_ignored() {
            continue;
        }
        let folder = tempdir().unwrap();
        let mut child = start_in(folder.path(), VISIT, &problem);
        let is_worth_keeping = |job: Job| signal != SIGKILL || *job.count().unwrap().so_far() != 0;
        wait_until(|| Job::load(folder.path().join("saved")).is_ok_and(is_worth_keeping));
        send(signal, &child);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert!(signal == SIGKILL || found_so_far(&finish(child).out) < 1 << 50);
        let resumed = run_in(folder.path(), "cover --count --checkpoint saved", &problem);
        assert_eq!(resumed.exits(0), format!("{}\n", 1_u64 << 50));
    }
}

#[test]
fn a_second_run_is_refused_and_an_ignored_ctrl_c_stays_ignored() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("coins"), coins(50)).unwrap();
    let command = format!("{VISIT} --threads 1 coins");
    let mut first = start_after("trap '' INT", folder.path(), &command);
    wait_until(|| folder.path().join("saved").exists());
    send(SIGINT, &first);
    let second = run_in(folder.path(), &format!("{command} --time-limit 0"), "");
    send(SIGTERM, &first);
    assert_eq!(first.wait().unwrap().signal(), Some(SIGTERM));
    second.refuses("saved: another run is using this file");
}

/// The first Ctrl-C cannot end a command that is writing notes to a full pipe.
#[test]
fn a_second_ctrl_c_ends_the_process_at_once() {
    if is_ctrl_c_ignored() {
        return;
    }
    let puzzles = format!("{}\n", "1234341221434321").repeat(20_000);
    let mut child = start_in(Path::new("."), "sudoku --unique --stats --threads 1", &puzzles);
    let mut answers = BufReader::new(child.stdout.take().unwrap());
    answers.read_line(&mut String::new()).unwrap();
    std::thread::sleep(Duration::from_millis(500));
    wait_until(|| {
        send(SIGINT, &child);
        child.try_wait().unwrap().is_some()
    });
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
}

#[test]
fn no_method_has_finished_a_search_that_was_stopped() {
    for (command, input) in [
        ("cover --all --format line", coins(50)),
        ("cover --count --memo-size 0", coins(50)),
        ("cover --sample 1000000000 --format line", coins(50)),
        ("generate --number 1000000000 --side 4", String::new()),
    ] {
        let ran = run(&format!("{command} --stats --time-limit 0.2"), &input);
        ran.exits(3);
        assert!(ran.err.contains("nodes") && !ran.err.contains("finished"), "{}", ran.err);
    }
    assert!(run("cover --count --stats", &coins(5)).err.contains("finished"));
}

#[cfg(target_os = "linux")]
#[test]
fn threads_that_cannot_start_change_no_puzzle() {
    let command = "generate --side 4 --number 600 --seed 1 --threads 500";
    let wanted = run(command, "");
    // The first limit leaves room for no thread, and the others for some.
    for kilobytes in [50_000, 80_000, 150_000, 300_000] {
        let limited = start_after(&format!("ulimit -v {kilobytes}"), Path::new("."), command);
        assert_eq!(finish(limited).exits(0), wanted.exits(0));
    }
}
