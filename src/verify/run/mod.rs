//! Runs one function on given inputs, and writes a counterexample as such inputs.
//!
//! This is the verifier's own encoding, steered down one path: before each block the scenario is put in place of the
//! inputs, so conditions fold. The readings of undef stay open, and the solver says what they may be.

mod given;
mod initial;
mod machine;
mod replay;
mod scenario;
mod show;

pub use replay::replay_words;

use super::{Options, Side};
use given::Given;
use llrefine_clock::Instant;
use llrefine_ir::analysis::Nest;
use llrefine_ir::global_name;
use llrefine_kernel::{Accesses, Goal, Mode, Pair, Scales, Tools, added_noalias, with_vscale};
use llrefine_sem::{Exec, Precision, Program, Role, Stop, Threads, World, is_interposable};
use llrefine_solver::Config;
use machine::Machine;
use scenario::{Scalar, Scenario};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Execution {
    pub steps: Vec<Traced>,
    pub end: Traced,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Traced {
    pub kind: TraceKind,
    pub line: u32,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TraceKind {
    Argument,
    Value,
    /// A call or an access that the environment sees.
    Event,
    /// What the environment finds written, at the next event or at the end.
    Memory,
    /// A return, an exception, or a call that does not come back.
    Exit,
    Undefined,
    /// The run could not go on.
    #[default]
    Stopped,
}

/// The start of the word that gives `vscale`.
pub const VSCALE_FLAG: &str = "--vscale=";

/// `words` are the arguments and the settings; the error says which is amiss. A loop stops after `limit` instructions.
pub fn execute(side: Side, words: &[String], limit: usize, options: &Options) -> Result<Execution, String> {
    let (given, words): (Vec<_>, Vec<_>) = words.iter().cloned().partition(|word| word.starts_with(VSCALE_FLAG));
    let read =
        |word: &String| word[VSCALE_FLAG.len()..].parse::<NonZeroU32>().map_err(|why| format!("in `{word}`: {why}"));
    let least = || Some(Scales::of(&Goal::new(side, side, Mode::default()).ok()?)?.values()[0]);
    let Some(vscale) = given.last().map(read).transpose()?.map(NonZeroU32::get).or_else(least) else {
        return execute_fixed(side, &words, limit, options);
    };
    let unfit = || format!("for `vscale` {vscale}, a scalable type has no vector that is laid out and passed like it");
    let module = &with_vscale(side.module, vscale).ok_or_else(unfit)?;
    let function = module.function(&side.function.name).ok_or_else(unfit)?;
    if let Some(what) = llrefine_sem::excess(function) {
        return Err(format!("for `vscale` {vscale}, it has {what}"));
    }
    execute_fixed(Side { module, function }, &words, limit, options)
}

/// The same, where no vector is scalable.
fn execute_fixed(
    Side { module, function }: Side,
    words: &[String],
    limit: usize,
    options: &Options,
) -> Result<Execution, String> {
    let mut scenario = Scenario::parse(words, &function.signature.params, module.layout.pointer_bits(0))?;
    let is_known = |name: &&str| module.symbols.keys().any(|symbol| global_name(symbol) == *name);
    if let Some(name) = scenario.globals().iter().find(|name| !is_known(name)) {
        return Err(format!("there is no {name}"));
    }
    initial::add_initialisers(&mut scenario, module);
    let scenario = &scenario;
    // The source's promises bind the inputs. Here the inputs are given, and may break the function's promises.
    let mut unbound = function.clone();
    unbound.param_attrs.iter_mut().for_each(|attrs| attrs.0.retain(|attr| attr.keyword() == "byval"));
    let followed =
        module.functions.iter().filter(|callee| !callee.is_declaration() && !is_interposable(callee.linkage));
    let inlined =
        followed.map(|callee| callee.name.clone()).filter(|name| !scenario.opaque.contains(&global_name(name)));
    let target = Program { module, function, nest: Nest::new(function).into(), inlined: inlined.collect() };
    let pair = Pair { source: Program { function: &unbound, ..target.clone() }, target };
    let mut w = World::new(&module.layout, precision(scenario), true);
    w.begin(Role::Target);
    let deadline = Instant::now() + options.timeout;
    let prover =
        Tools { solver: Config::default(), rewrite: true, deadline, query_timeout: options.query_timeout }.prover();
    let mut machine = Machine::new(Given::new(scenario), prover, limit);
    Ok(match Exec::encode(&mut w, &pair.source, &pair.target, &mut machine, deadline) {
        Ok(run) => {
            let mut aliasing = Accesses::new(&mut w, Role::Target, module, &run).collisions(&mut w).0;
            aliasing.extend(added_noalias(&mut w, &pair, &run, false));
            machine.finish(&mut w, &run, &aliasing)
        }
        Err(Stop::Unsupported(what, span)) => machine.stopped(span.line, format!("unsupported: {what}")),
        Err(Stop::GaveUp(why)) => machine.stopped(0, why),
        Err(Stop::Timeout) => machine.stopped(0, "Timeout".into()),
    })
}

fn precision(scenario: &Scenario) -> Precision {
    let has_undef = |scalar: &Scalar| matches!(scalar, Scalar::Undef(_));
    let calls_write = scenario.memory.keys().any(|(event, _)| *event > 0);
    Precision {
        vectors: false,
        bytes: true,
        expand: true,
        library: !scenario.opaque.contains("library"),
        // With no behaviour given, a call that is weighed does nothing.
        weigh_effects: !calls_write || scenario.others.keys().any(|name| name.starts_with("behaviour")),
        undef_arguments: scenario.arguments.iter().flatten().any(has_undef),
        undef_environment: scenario.scalars().any(has_undef),
        poison_inputs: true,
        clean_memory: false,
        executes: true,
        machine_target: false,
        strict_source: false,
        threads: if scenario.opaque.contains("atomics") { Threads::Any } else { Threads::Alone },
    }
}
