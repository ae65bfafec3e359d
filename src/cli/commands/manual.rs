//! `gavotte completions` and `gavotte man`

use clap::{Args, Command};
use clap_complete::Shell;

use crate::cli::console::message::Failure;
use crate::cli::console::output;

/// Print a shell's completion script
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  gavotte completions bash > ~/.local/share/bash-completion/completions/gavotte
  gavotte completions fish > ~/.config/fish/completions/gavotte.fish")]
pub(super) struct Completions {
    /// The shell to complete in
    shell: Shell,
}

impl Completions {
    pub(super) fn run(&self, mut cli: Command) -> Result<(), Failure> {
        print(|script| {
            clap_complete::generate(self.shell, &mut cli, "gavotte", script);
            Ok(())
        })
    }
}

/// Print the manual page
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  gavotte man | man -l -
  gavotte man > ~/.local/share/man/man1/gavotte.1")]
pub(super) struct Man;

impl Man {
    /// One page holds every command, so that there is one file to install.
    pub(super) fn run(&self, cli: Command) -> Result<(), Failure> {
        let mut cli = cli.disable_help_subcommand(true);
        cli.build();
        print(|page| {
            let man = clap_mangen::Man::new(cli.clone());
            man.render_title(page)?;
            man.render_name_section(page)?;
            man.render_synopsis_section(page)?;
            man.render_options_section(page)?;
            verbatim(page, &cli);
            cli.get_subcommands().try_for_each(|command| section(page, command))
        })
    }
}

fn section(page: &mut Vec<u8>, command: &Command) -> std::io::Result<()> {
    let man = clap_mangen::Man::new(command.clone());
    let mut text = Vec::new();
    man.render_synopsis_section(&mut text)?;
    man.render_description_section(&mut text)?;
    man.render_options_section(&mut text)?;
    let text = String::from_utf8_lossy(&text).replace("\n.SH ", "\n.SS ");
    page.extend(format!(".SH \"GAVOTTE {}\"\n{text}", command.get_name().to_uppercase()).bytes());
    verbatim(page, command);
    Ok(())
}

/// Adds the examples, whose lines are not to be joined.
fn verbatim(page: &mut Vec<u8>, command: &Command) {
    if let Some(examples) = command.get_after_help() {
        let examples = examples.to_string().replace('-', "\\-");
        page.extend(format!(".PP\n.nf\n{examples}\n.fi\n").bytes());
    }
}

fn print(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Result<(), Failure> {
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(Failure::new)?;
    output::line(String::from_utf8_lossy(&bytes).trim_end());
    Ok(())
}
