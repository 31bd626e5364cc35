//! `llrefine parse`.

use super::output::Sink;
use super::{Exit, tell};
use crate::driver::Input;
use crate::report::Problem;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Text or bitcode; `-` is standard input
    file: PathBuf,
    /// Write the IR to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only check; print no IR
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(args: Args) -> Result<Exit, Problem> {
    // The process is about to end, and taking a large module apart is slow.
    let input = std::mem::ManuallyDrop::new(Input::load(&args.file)?);
    input.warnings.iter().for_each(|warning| tell(&warning.render("warning")));
    input.ill_formed.iter().for_each(|(_, fault)| tell(&fault.render("error")));
    if !input.ill_formed.is_empty() {
        return Ok(Exit::BadInput);
    }
    if !args.quiet {
        Sink::open(args.output.as_deref())?.write(&input.module.to_string())?;
    }
    Ok(Exit::Success)
}
