//! The command line. Each module imports only from those above it.
//!
//! ```text
//! threads    locks and an ordered parallel map, from the same source as the library's
//! console    the process's streams, signals and exit status
//! draw       pictures, for a terminal
//! flags      the flags that commands share
//! answer     one answer, in the form that it is printed
//! puzzle_run one puzzle's settings, and its place in the output
//! ask        the questions, and the words of their answers
//! batch      many puzzles on many threads, answered in order
//! cover_file how an exact-cover file is read, now and from a job
//! jobs       checkpoints, and the files of a split search
//! commands   one file for each command
//! ```

mod answer;
mod ask;
mod batch;
mod commands;
mod console;
mod cover_file;
mod draw;
mod flags;
mod jobs;
mod puzzle_run;
#[path = "../threads/mod.rs"]
mod threads;

pub(crate) fn main() -> ! {
    let cli = commands::Cli::from_arguments();
    console::memory::limit_arenas();
    console::signals::install();
    if let Err(failure) = cli.run() {
        console::fail(&failure);
    }
    answer::exit()
}
