//! The flags of the command line that the playground takes.
//!
//! Invariant: none of them names a file or a program. They come from links, and the page repeats them in a command.

use crate::Command;
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser};
use llrefine::cli::args::{EngineArgs, function_name, with_llvm_spellings};
use llrefine::report::Problem;
use llrefine::rule::Widths;

const OF_EVERY_COMMAND: [&str; 15] = [
    "func",
    "widths",
    "timeout",
    "smt_to",
    "resource_limit",
    "src_unroll",
    "tgt_unroll",
    "disable_undef_input",
    "disable_poison_input",
    "allow",
    "fail_src_ub",
    "always_verify",
    "tgt_is_asm",
    "disallow_ub_exploitation",
    "no_rewrite",
];

#[derive(Parser)]
#[command(no_binary_name = true, args_override_self = true, about = None, help_template = "{all-args}")]
pub struct Flags {
    /// Check only this function or rule; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = function_name)]
    pub func: Vec<String>,
    /// The source function's name [default: src]
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    pub src_fn: Option<String>,
    /// The target function's name [default: tgt]
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    pub tgt_fn: Option<String>,
    /// The two inputs are whole modules: can any client tell them apart? Internal symbols may change
    #[arg(long, conflicts_with_all = ["func", "src_fn", "tgt_fn", "widths", "suggest"])]
    pub module: bool,
    /// Also check that the source refines the target
    #[arg(long)]
    pub bidirectional: bool,
    /// The widths of a rule's untyped integers, such as 1-8,16; or check a pair at these
    #[arg(long, value_name = "LIST", conflicts_with = "bidirectional")]
    pub widths: Option<Widths>,
    /// List the flags that the target could also carry, and those that the source does not need
    #[arg(long, conflicts_with = "bidirectional")]
    pub suggest: bool,
    /// Compare only a rule's last value
    #[arg(long)]
    pub root_only: bool,
    #[command(flatten)]
    pub engine: EngineArgs,
}

impl Command {
    pub fn name(self) -> &'static str {
        match self {
            Command::Verify => "verify",
            Command::Infer => "infer",
            Command::Generalize => "generalize",
        }
    }

    fn takes(self, flag: &clap::Arg) -> bool {
        let own: &[&str] = match self {
            Command::Verify => &["src_fn", "tgt_fn", "module", "root_only", "bidirectional", "suggest"],
            Command::Infer => &["root_only"],
            Command::Generalize => &["src_fn", "tgt_fn"],
        };
        OF_EVERY_COMMAND.iter().chain(own).any(|name| flag.get_id() == name)
    }
}

impl Flags {
    /// Also gives the words of `line`.
    pub fn read(command: Command, line: &str) -> Result<(Flags, Vec<String>), Problem> {
        // A terminal would act on a control character when the command is pasted into it.
        let words = shlex::split(line).filter(|words| !words.concat().contains(char::is_control));
        let words = words.ok_or(Problem::new("the flags have an unclosed quote or a control character"))?;
        let mut parser = Flags::command().mut_args(|flag| if command.takes(&flag) { flag } else { flag.hide(true) });
        if command != Command::Verify {
            parser = parser.mut_arg("timeout", |timeout| timeout.default_value("60s"));
        }
        let spelled = with_llvm_spellings(words.iter().map(Into::into));
        let matches = parser.try_get_matches_from_mut(spelled).map_err(refusal)?;
        let is_given =
            |flag: &&clap::Arg| matches.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine);
        if let Some(flag) = parser.get_arguments().filter(|flag| flag.is_hide_set()).find(is_given) {
            let flag = flag.get_long().unwrap_or_default();
            return Err(Problem::new(format!("the playground's `{}` does not take --{flag}", command.name())));
        }
        Ok((Flags::from_arg_matches(&matches).map_err(refusal)?, words))
    }
}

/// What clap says, short of the usage of a command line. For `--help` it is the list of flags.
fn refusal(error: clap::Error) -> Problem {
    let text = error.to_string();
    let is_about_the_terminal = |part: &&str| part.starts_with("Usage:") || part.starts_with("For more information");
    let parts: Vec<_> =
        text.trim_start_matches("error: ").split("\n\n").filter(|it| !is_about_the_terminal(it)).collect();
    Problem::new(parts.join("\n").trim_end())
}
