//! The flags that several subcommands take.

#[cfg(unix)]
use crate::driver::Tool;
use crate::report::{Format, Problem};
use crate::verify::Options;
#[cfg(unix)]
use crate::worker::{Pool, Stop};
use clap::{Args, ValueEnum};
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

/// The flags of Alive2, which may be written with one dash. A switch also takes `=true` and `=false`.
const LLVM_OPTIONS: [&str; 8] =
    ["func", "src-fn", "tgt-fn", "src-unroll", "tgt-unroll", "smt-to", "smt-max-mem", "passes"];
const LLVM_SWITCHES: [&str; 10] = [
    "disable-undef-input",
    "disable-poison-input",
    "bidirectional",
    "quiet",
    "exit-on-error",
    "fail-src-ub",
    "always-verify",
    "tgt-is-asm",
    "disallow-ub-exploitation",
    "root-only",
];

/// Rewrites LLVM's spellings of flags into ours.
pub fn with_llvm_spellings(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let mut flags_ended = false;
    arguments.filter_map(move |argument| {
        flags_ended |= argument == "--";
        let Some(flag) = argument.to_str().and_then(|text| text.strip_prefix('-')).filter(|_| !flags_ended) else {
            return Some(argument);
        };
        let flag = flag.strip_prefix('-').unwrap_or(flag);
        let (name, value) = flag.split_once('=').unwrap_or((flag, "true"));
        match (LLVM_SWITCHES.contains(&name), value) {
            (true, "true" | "1") => Some(format!("--{name}").into()),
            (true, "false" | "0") => None,
            (switch, _) if switch || LLVM_OPTIONS.contains(&name) => Some(format!("--{flag}").into()),
            _ => Some(argument),
        }
    })
}

/// How each pair is verified.
#[derive(Args, Clone)]
#[command(next_help_heading = "Verification")]
pub struct EngineArgs {
    /// Hard limit for one function, such as 20, 500ms or 2m
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = duration)]
    pub timeout: Duration,
    /// Limit for one solver query [default: 10000]
    #[arg(long, value_name = "MS")]
    pub smt_to: Option<u64>,
    /// Hard limit on the memory of each worker
    #[arg(long, value_name = "MB", default_value_t = 2048, value_parser = clap::value_parser!(u64).range(1..))]
    pub smt_max_mem: u64,
    /// Limit each query by work done instead of by time, so that verdicts do not depend on the machine
    #[arg(long, value_name = "STEPS")]
    pub resource_limit: Option<u64>,
    /// z3, cvc5, bitwuzla, z3-bin, or any command that reads SMT-LIB
    #[arg(long, value_name = "SOLVER")]
    pub solver: Option<String>,
    /// Write each solver query into DIR as SMT-LIB
    #[arg(long, value_name = "DIR")]
    pub dump_smt: Option<PathBuf>,
    /// Without a proof, search the source's loops at least this deep
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    pub src_unroll: u32,
    /// Without a proof, search the target's loops at least this deep
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    pub tgt_unroll: u32,
    /// Assume that no input is undef
    #[arg(long)]
    pub disable_undef_input: bool,
    /// Assume that no input is poison
    #[arg(long)]
    pub disable_poison_input: bool,
    /// Let through what is wrong only for these inputs: decide again without them, and list that as an assumption
    #[arg(long, value_name = "CLASS", value_delimiter = ',', ignore_case = true)]
    pub allow: Vec<crate::verify::Habit>,
    /// Fail when the source has undefined behaviour on every input
    #[arg(long)]
    pub fail_src_ub: bool,
    /// Verify identical functions too
    #[arg(long)]
    pub always_verify: bool,
    /// Give the target the semantics of assembly, which has no poison or undef
    #[arg(long)]
    pub tgt_is_asm: bool,
    /// Do not let the source's undefined behaviour excuse the target
    #[arg(long)]
    pub disallow_ub_exploitation: bool,
    /// Turn off the term rewriter, to compare its answers with the solver's
    #[arg(long)]
    pub no_rewrite: bool,
    /// Check each `correct` again: with the reference interpreter, and with a second solver and no rewriting or matching
    #[arg(long)]
    pub cross_check: bool,
    /// How many functions to verify at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub jobs: Option<u16>,
}

/// Where results go, and what they mean for the exit code.
#[derive(Args, Clone)]
#[command(next_help_heading = "Report")]
pub struct OutputArgs {
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// Write the report to FILE
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Which results fail the run
    #[arg(long, value_enum, value_name = "WHAT", default_value = "unproved")]
    pub fail_on: FailOn,
    /// Fail only on miscompiles that FILE does not list
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Record this run's verdicts in the baseline
    #[arg(long, requires = "baseline")]
    pub update_baseline: bool,
    /// Stop at the first incorrect result
    #[arg(long)]
    pub exit_on_error: bool,
    /// Leave out the steps of counterexamples, and the progress bar
    #[arg(short, long)]
    pub quiet: bool,
    /// Look for verified hints in JSON too; the other formats always have them
    #[arg(long)]
    pub hints: bool,
    /// Print time by stage, solver calls and rule hits to standard error
    #[arg(long)]
    pub stats: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FailOn {
    /// Anything but `correct`
    Unproved,
    /// Only `incorrect`
    Miscompile,
    /// Anything but `correct`, and also a legal change in what a machine does
    #[value(alias = "behavior-change")]
    BehaviourChange,
}

/// For runs over many functions.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Large runs")]
pub struct BatchArgs {
    /// Stop the whole run after TIME, and list what was not reached
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub budget: Option<Duration>,
    /// Do part I of N, counting from 1; `llrefine merge` joins the JSON reports
    #[arg(long, value_name = "I/N", value_parser = shard, conflicts_with = "update_baseline")]
    pub shard: Option<(usize, usize)>,
    /// Reuse results from the cache, as `build`, `passes` and `lit` do by default
    #[arg(long)]
    pub cache: bool,
    /// Keep the cache in DIR [default: $LLREFINE_CACHE, or ~/.cache/llrefine/results]
    #[arg(long, value_name = "DIR")]
    pub cache_dir: Option<PathBuf>,
    /// Neither read nor write the cache
    #[arg(long)]
    pub no_cache: bool,
    /// Save each proof in a folder under DIR, for `llrefine recheck`. The cache is not used
    #[arg(long, value_name = "DIR", help_heading = "Evidence")]
    pub certificate: Option<PathBuf>,
    /// Say `correct` only when Z3 has confirmed every query and rewrite of the proof. This has a timeout of its own
    #[arg(long, help_heading = "Evidence")]
    pub certify: bool,
}

/// For commands that follow a pipeline pass by pass.
#[cfg(unix)]
#[derive(Args, Clone)]
pub struct ChangeArgs {
    /// Check only this function; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = function_name)]
    pub func: Vec<String>,
    /// Leave out this pass's changes, as those of sanitizers are; may be repeated
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    pub skip_pass: Vec<String>,
    /// Where to save the pair of each result that is not correct
    #[arg(long, value_name = "DIR", default_value = "llrefine-out")]
    pub out: PathBuf,
    /// Let the passes see debug information, which is much slower
    #[arg(long)]
    pub keep_debug_info: bool,
    /// How to take each change from opt or clang
    #[arg(long, value_enum, value_name = "HOW", default_value = "auto")]
    pub capture: super::capture::Capture,
}

/// Which `opt` to run.
#[derive(Args, Clone)]
#[command(next_help_heading = "Running opt")]
pub struct OptArgs {
    /// The opt to run [default: the newest on PATH]
    #[arg(long, value_name = "PATH")]
    pub opt: Option<PathBuf>,
    /// How long opt may stay silent before it counts as hung
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = duration)]
    pub opt_timeout: Duration,
}

impl EngineArgs {
    pub fn options(&self) -> Options {
        let per_query = if self.resource_limit.is_some() { self.timeout } else { Options::default().query_timeout };
        Options {
            timeout: self.timeout,
            query_timeout: self.smt_to.map_or(per_query, Duration::from_millis),
            resource_limit: self.resource_limit,
            solver_memory_mb: Some(self.smt_max_mem),
            solver: self.solver.clone(),
            dump_smt: self.dump_smt.clone(),
            src_unroll: self.src_unroll,
            tgt_unroll: self.tgt_unroll,
            undef_inputs: !self.disable_undef_input,
            poison_inputs: !self.disable_poison_input,
            poison_in_memory: true,
            allow: self.allow.clone(),
            rewrite: !self.no_rewrite,
            cross_check: self.cross_check,
            certificate: None,
            certify: false,
            always_verify: self.always_verify,
            fail_src_ub: self.fail_src_ub,
            tgt_is_asm: self.tgt_is_asm,
            disallow_ub_exploitation: self.disallow_ub_exploitation,
        }
    }

    /// A worker gets a moment past the timeout, in which the verifier can say what it did show.
    #[cfg(unix)]
    pub fn pool(&self, stop: Stop) -> Pool {
        let time = self.timeout + Duration::from_millis(500);
        Pool { workers: self.jobs.map(usize::from), time, memory_mb: self.smt_max_mem, stop }
    }
}

#[cfg(unix)]
impl OptArgs {
    pub fn tool(&self, stop: &Stop) -> Result<Tool, Problem> {
        Ok(Tool { patience: self.opt_timeout, stop: stop.clone(), ..Tool::find("opt", self.opt.as_deref())? })
    }
}

/// A function's name, with or without its `@`.
pub fn function_name(text: &str) -> Result<String, String> {
    Ok(text.strip_prefix('@').unwrap_or(text).into())
}

/// A number of seconds, or a number and a unit.
pub fn duration(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let scale = match unit {
        "ms" => 0.001,
        "" | "s" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        _ => return Err("the units are ms, s, m and h".into()),
    };
    let number = number.trim().parse::<f64>().ok().filter(|number| *number > 0.0);
    number.map(|number| Duration::from_secs_f64((number * scale).min(YEAR))).ok_or("expected a positive time".into())
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    let numbers = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    numbers.filter(|(index, count)| (1..=*count).contains(index)).ok_or("expected I/N, with I from 1 to N".into())
}
