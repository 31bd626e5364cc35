//! `llrefine infer` and `llrefine generalize`.

use super::Exit;
use super::args::{BatchArgs, EngineArgs, OutputArgs, function_name};
use super::session::{Plan, Session};
use crate::driver::{Input, Selection, Unit, display_name, read_ir};
use crate::generalize::{generalize_pair, generalize_rule};
use crate::infer::infer_rule;
use crate::report::{Entry, Problem};
use crate::rule::{Family, RuleFamily, Widths, read_rules};
use crate::verify::{Options, Outcome, Verdict};
use crate::worker::{Failure, StopReason};
use std::path::{Path, PathBuf};

/// These commands search and then prove, so they get more time than `verify`.
fn longer_timeout(timeout: clap::Arg) -> clap::Arg {
    timeout.default_value("60s").help("Hard limit for one rule, such as 20, 500ms or 2m")
}

#[derive(clap::Args)]
#[command(mut_arg("timeout", longer_timeout))]
pub struct InferArgs {
    /// A file of rules. Their conditions on constants are replaced, and those on values are kept. `-` is standard input
    file: PathBuf,
    /// Compare only a rule's last value, and not the others that its target redefines
    #[arg(long)]
    root_only: bool,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(clap::Args)]
#[command(mut_arg("timeout", longer_timeout))]
pub struct GeneralizeArgs {
    /// A file with @src and @tgt, the source of a pair, or .opt rules with literal constants. `-` is standard input
    file: PathBuf,
    /// The target
    target: Option<PathBuf>,
    /// The source function's name [default: src]
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    src_fn: Option<String>,
    /// The target function's name [default: tgt]
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    tgt_fn: Option<String>,
    /// Read the input as rules, although its name does not end in .opt
    #[arg(long, conflicts_with = "target")]
    rules: bool,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(clap::Args)]
struct CommonArgs {
    /// Take only this rule or function; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = function_name)]
    func: Vec<String>,
    /// The widths at which the rule must hold, such as 1-8,16 [default: 1-8,16,32,64]
    #[arg(long, value_name = "LIST", default_value = "default", hide_default_value = true)]
    widths: Widths,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn infer(args: InferArgs) -> Result<Exit, Problem> {
    let mut session = args.common.session()?;
    let rules = args.common.rules(&mut session, &args.file, args.root_only)?;
    each_rule(&mut session, &rules, |rule, options| infer_rule(rule, &|_| vec![], options));
    session.finish(Some("no rule was found"))
}

pub fn generalize(args: GeneralizeArgs) -> Result<Exit, Problem> {
    let (mut session, widths) = (args.common.session()?, &args.common.widths);
    if args.rules
        || args.target.is_none() && args.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("opt"))
    {
        let rules = args.common.rules(&mut session, &args.file, false)?;
        each_rule(&mut session, &rules, |rule, options| generalize_rule(rule, widths, options));
        return session.finish(Some("no rule was found"));
    }
    let unit = Unit::new(Input::load(&args.file)?, args.target.as_deref().map(Input::load).transpose()?);
    let selection = Selection { functions: args.common.func.clone(), source: args.src_fn, target: args.tgt_fn };
    let plan = Plan { pairing: selection.pair(&unit, true)?, unit, amend: None };
    session.complain(&plan);
    let Plan { unit, pairing, .. } = &plan;
    let pairs: Vec<_> = pairing.pairs.iter().filter(|pair| unit.faults(pair).is_empty()).collect();
    let work = |index: usize, options: &Options| generalize_pair(unit, pairs[index], widths, options);
    in_workers(&mut session, pairs.len(), work, |index, outcome| unit.entry(pairs[index], false, outcome));
    session.finish(Some("no pair of functions was found"))
}

impl CommonArgs {
    fn session(&self) -> Result<Session, Problem> {
        Session::start(&self.engine, &BatchArgs::default(), &self.output, ())
    }

    /// The rules that can be read. The others are reported.
    fn rules(&self, session: &mut Session, path: &Path, root_only: bool) -> Result<Vec<RuleFamily>, Problem> {
        let selection = Selection { functions: self.func.clone(), ..Selection::default() };
        let rules = read_rules(&display_name(path), &read_ir(path)?, &self.widths, root_only, &selection);
        Ok(rules.into_iter().filter_map(|rule| rule.map_err(|problem| session.output.error(problem)).ok()).collect())
    }
}

fn each_rule(session: &mut Session, rules: &[RuleFamily], work: impl Fn(&RuleFamily, &Options) -> Entry) {
    let work = |index: usize, options: &Options| work(&rules[index], options);
    in_workers(session, rules.len(), work, |index, outcome| rules[index].entry(outcome));
}

/// `failed` makes the result of a job whose worker gave none.
fn in_workers(
    session: &mut Session,
    jobs: usize,
    work: impl Fn(usize, &Options) -> Entry,
    failed: impl Fn(usize, Outcome) -> Entry,
) {
    let Session { pool, checker, output, .. } = session;
    output.expect(jobs);
    let finish = |index, result: Result<Entry, Failure>| match result {
        Ok(entry) => Some(entry),
        Err(Failure::NotReached(StopReason::Requested)) => None,
        Err(failure) => Some(failed(index, Outcome::new(Verdict::Unknown, failure.to_string()))),
    };
    let deliver = |entry: Option<Entry>| entry.into_iter().for_each(|entry| output.push(entry));
    pool.run(0..jobs, |index| work(index, &checker.options), finish, deliver);
}
