//! The command line: one file for each subcommand, and what they share.

pub mod args;
mod audit;
mod author;
mod build;
mod capture;
mod follow;
mod lint;
mod lit;
mod manual;
mod merge;
mod output;
mod parse;
mod passes;
mod recheck;
mod reduce;
mod rules;
mod run;
mod session;
mod test;
mod verify;

use crate::report::{Problem, shell_word};
use clap::{Parser, Subcommand};
use std::io::Write;

/// The exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Success = 0,
    Incorrect = 1,
    BadInput = 2,
    Undecided = 3,
}

const EXIT_CODES: &str = "Exit codes:
  0  every result is correct
  1  some result is incorrect
  2  bad usage, unreadable or ill-formed input, or nothing to check
  3  nothing is incorrect, and not everything is correct";

/// A translation validator for LLVM IR: proves that optimized code refines the original, or shows an input where it
/// does not
#[derive(Parser)]
#[command(name = "llrefine", version, after_help = EXIT_CODES, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check that the target refines the source
    Verify(verify::Args),
    /// Run opt, and check each change that each pass makes
    Passes(passes::Args),
    /// Check every pass that a C, C++ or Rust project's own compiler runs
    Build(build::Args),
    /// Check the transformations that LLVM regression tests perform
    Lit(lit::Args),
    /// Find the IR in a bug report, a mail or a patch, and say whether it shows a miscompile
    Audit(audit::Args),
    /// Show where undef or poison can be read, and where it was made
    Lint(lint::Args),
    /// Shrink an incorrect pair, or the input of a pass that miscompiles it
    Reduce(reduce::Args),
    /// Find the weakest precondition on a rule's constants, and the strongest flags for its target
    Infer(author::InferArgs),
    /// Turn an example with literal constants into a proved rule with symbolic ones
    Generalize(author::GeneralizeArgs),
    /// Execute a function on given arguments and memory, and trace poison, undef and undefined behaviour
    Run(run::Args),
    /// Look for a difference with the reference interpreter alone, without a solver
    Test(test::Args),
    /// Replay saved certificates with no search, and have Z3 decide every query and rewrite in them
    Recheck(recheck::Args),
    /// Check that IR is well-formed, and print it back
    Parse(parse::Args),
    /// Join JSON reports, such as those of shards, into one of any format
    Merge(merge::Args),
    /// Print a shell's completion script
    Completions(manual::CompletionArgs),
    /// Print the manual page
    Man,
}

pub fn main() -> ! {
    crate::build::act_as_rustc_wrapper_if_asked();
    tune_allocator();
    let command = Cli::parse_from(args::with_llvm_spellings(std::env::args_os())).command;
    stacker::grow(crate::worker::STACK_SIZE, || {
        let exit = run(command).unwrap_or_else(|problem| {
            if problem != Problem::closed_pipe() {
                tell(&problem.render("error"));
            }
            Exit::BadInput
        });
        let _ = std::io::stdout().flush();
        // SAFETY: all output is written. Exit handlers must not run, since a job that overran may still be in Z3.
        unsafe { libc::_exit(exit as i32) }
    })
}

fn run(command: Command) -> Result<Exit, Problem> {
    match command {
        Command::Verify(args) => verify::run(args),
        Command::Passes(args) => passes::run(args),
        Command::Build(args) => build::run(args),
        Command::Lit(args) => lit::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Lint(args) => lint::run(args),
        Command::Reduce(args) => reduce::run(args),
        Command::Infer(args) => author::infer(args),
        Command::Generalize(args) => author::generalize(args),
        Command::Run(args) => run::run(args),
        Command::Test(args) => test::run(args),
        Command::Recheck(args) => recheck::run(args),
        Command::Parse(args) => parse::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Completions(args) => manual::completions(args),
        Command::Man => manual::man(),
    }
}

/// By default glibc grows a thread's heap a page at a time, and returns memory that the next function will need.
/// mimalloc is faster on large modules, but adds a fifth to a run on a small pair.
fn tune_allocator() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, bytes) in
        [(libc::M_TOP_PAD, 1 << 20), (libc::M_MMAP_THRESHOLD, 32 << 20), (libc::M_TRIM_THRESHOLD, 64 << 20)]
    {
        // SAFETY: these settings only tune the allocator.
        unsafe { libc::mallopt(setting, bytes) };
    }
}

/// The command that is running. It shows a counterexample again that `run` cannot.
fn this_command() -> String {
    let words = std::env::args_os().skip(1).map(|word| shell_word(&word.to_string_lossy()));
    format!("llrefine {}", words.collect::<Vec<_>>().join(" "))
}

/// Writes to standard error. If that is closed, there is nobody to tell.
fn tell(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}
