//! `llrefine parse`.

use super::output::Sink;
use super::{Exit, tell};
use crate::driver::Input;
use crate::report::Problem;
use llrefine_ir::parse::Cause;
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
    for ((_, fault), cause) in input.ill_formed.iter().zip(&input.causes) {
        tell(&fault.render(if *cause == Cause::Trunk { "warning" } else { "error" }));
    }
    if input.causes.iter().any(|cause| *cause != Cause::Trunk) {
        return Ok(Exit::BadInput);
    }
    if !args.quiet {
        // LLVM 22's IR cannot say all that trunk's can.
        let text = if input.causes.is_empty() { input.module.to_string() } else { input.text.clone() };
        Sink::open(args.output.as_deref())?.write(&text)?;
    }
    Ok(Exit::Success)
}
