//! The commands.

mod cover;
mod encoded;
mod generate;
mod grids;
mod manual;
mod merge;
mod run;
mod source;
mod stored;
mod sudoku;
mod target;
mod tile;

use clap::{CommandFactory, Parser, Subcommand};

use super::console::message::Failure;

/// Solves exact-cover problems with Dancing Links: sudoku, target sudoku, tilings and your own
#[derive(Debug, Parser)]
#[command(
    name = "gavotte",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  gavotte target puzzles/target.txt
  gavotte sudoku --unique puzzles/16x16.txt
  gavotte generate --symmetry half-turn
  gavotte cover --count puzzles/queens.dlx
  gavotte tile puzzles/pentominoes.tile

Exit status:
  0 answered, 1 no solution, 2 bad usage or input, 3 stopped by --time-limit,
  130 and 143 stopped by Ctrl-C and SIGTERM"
)]
pub(super) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Target(target::Target),
    Sudoku(sudoku::Sudoku),
    Generate(generate::Generate),
    Cover(cover::Cover),
    Tile(tile::Tile),
    Run(run::Run),
    Merge(merge::Merge),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Cli {
    pub(super) fn run(self) -> Result<(), Failure> {
        match self.command {
            Command::Target(command) => command.run(),
            Command::Sudoku(command) => command.run(),
            Command::Generate(command) => command.run(),
            Command::Cover(command) => command.run(),
            Command::Tile(command) => command.run(),
            Command::Run(command) => command.run(),
            Command::Merge(command) => command.run(),
            Command::Completions(command) => command.run(Self::command()),
            Command::Man(command) => command.run(Self::command()),
        }
    }
}

#[test]
fn the_flags_are_consistent_and_every_help_has_an_example() {
    let cli = Cli::command();
    for command in cli.get_subcommands().chain([&cli]) {
        let help = command.get_after_help().map(ToString::to_string);
        assert!(help.is_some_and(|help| help.contains("  gavotte ")), "{command}");
    }
    cli.debug_assert();
}
