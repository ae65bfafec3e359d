//! The commands.

mod cover;
mod encoded;
mod generate;
mod grids;
mod manual;
mod merge;
mod modes;
mod printer;
mod run;
mod shortcut;
mod source;
mod stored;
mod sudoku;
mod target;
mod tile;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser, Subcommand};
use encoding_rs::Encoding;

use super::console::input;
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
  0 answered, 1 no solution, 2 bad usage or input, 3 stopped by --time-limit or --steps,
  130 and 143 stopped by Ctrl-C and SIGTERM"
)]
pub(super) struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Read files in this encoding, such as latin1 [default: UTF-8, or UTF-16 if marked]
    #[arg(long, global = true, value_name = "LABEL", value_parser = input::encoding)]
    #[arg(help_heading = "Input")]
    encoding: Option<&'static Encoding>,
}

// Building every command's flags would take longer than solving an easy puzzle.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Command {
    /// Fill a sudoku for the highest sum of digit times weight
    Target(target::Target),
    /// Solve sudoku of any side from 4 to 36, in any common layout
    Sudoku(sudoku::Sudoku),
    /// Make new sudoku, each with one solution and no clue to spare
    Generate(generate::Generate),
    /// Solve any exact-cover problem, with colours, multiplicities and costs
    Cover(cover::Cover),
    /// Fill a board with pieces, both drawn as text
    Tile(tile::Tile),
    /// Do jobs of a split search, and write each result beside its job
    Run(run::Run),
    /// Print the answer of a split search from the results of its jobs
    Merge(merge::Merge),
    /// Print a shell's completion script
    Completions(manual::Completions),
    /// Print the manual page
    Man(manual::Man),
}

impl Cli {
    /// Reads the arguments, or ends the process with their fault.
    pub(super) fn from_arguments() -> Self {
        Self::try_parse().unwrap_or_else(|mut error| {
            // By its spelling alone, `solve` is nearest to `cover`.
            let word = error.get(ContextKind::InvalidSubcommand);
            if word.is_some_and(|word| matches!(&*word.to_string(), "solve" | "count")) {
                let tip = "name the kind of puzzle: 'sudoku', 'target', 'cover' or 'tile'";
                error.remove(ContextKind::SuggestedSubcommand);
                error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            }
            error.exit()
        })
    }

    pub(super) fn run(self) -> Result<(), Failure> {
        if let Some(encoding) = self.encoding {
            input::set_encoding(encoding);
        }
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
    let listed = Cli::command();
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    for (listed, built) in listed.get_subcommands().zip(cli.get_subcommands()) {
        assert_eq!(listed.get_about(), built.get_about());
    }
    for command in cli.get_subcommands().chain([&cli]) {
        let help = command.get_after_help().map(ToString::to_string);
        assert!(help.is_some_and(|help| help.contains("  gavotte ")), "{command}");
    }
    listed.debug_assert();
}
