//! `llrefine completions` and `llrefine man`, both made from the definition of the command line.

use super::output::Sink;
use super::{Cli, Exit};
use crate::report::Problem;
use clap::CommandFactory;
use clap_mangen::Man;

#[derive(clap::Args)]
pub struct CompletionArgs {
    shell: clap_complete::Shell,
}

pub fn completions(args: CompletionArgs) -> Result<Exit, Problem> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "llrefine", &mut script);
    print(&script)
}

/// One page, with a section for each subcommand.
pub fn man() -> Result<Exit, Problem> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let mut page = Vec::new();
    let mut write = || -> std::io::Result<()> {
        let man = Man::new(command.clone());
        man.render_title(&mut page)?;
        man.render_name_section(&mut page)?;
        man.render_synopsis_section(&mut page)?;
        for subcommand in command.get_subcommands() {
            let man = Man::new(subcommand.clone());
            let mut section = Vec::new();
            man.render_synopsis_section(&mut section)?;
            man.render_description_section(&mut section)?;
            man.render_options_section(&mut section)?;
            let section = String::from_utf8_lossy(&section).replace(".SH ", ".SS ");
            page.extend(format!(".SH \"LLREFINE {}\"\n{section}", subcommand.get_name().to_uppercase()).bytes());
        }
        page.extend(b".SH \"EXIT STATUS\"\n");
        for (code, meaning) in super::EXIT_CODES.lines().filter_map(|line| line.trim().split_once("  ")) {
            page.extend(format!(".TP\n{code}\n{meaning}\n").bytes());
        }
        Ok(())
    };
    write().map_err(Problem::new)?;
    print(&page)
}

fn print(text: &[u8]) -> Result<Exit, Problem> {
    Sink::open(None)?.write(&String::from_utf8_lossy(text))?;
    Ok(Exit::Success)
}
