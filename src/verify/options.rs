//! What the user can ask of one verification.

use super::Habit;
use llrefine_clock::Instant;
use llrefine_kernel::{Mode, Tools};
use llrefine_solver::Config;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// For the whole pair.
    pub timeout: Duration,
    /// For one solver query.
    pub query_timeout: Duration,
    /// A bound on each query's work that does not depend on the machine or its load.
    pub resource_limit: Option<u64>,
    pub solver_memory_mb: Option<u64>,
    /// `z3`, `cvc5`, `bitwuzla`, `z3-bin` or an SMT-LIB command; `None` is the default.
    pub solver: Option<String>,
    pub dump_smt: Option<PathBuf>,
    /// The least depth to which loops are searched when there is no proof.
    pub src_unroll: u32,
    pub tgt_unroll: u32,
    pub undef_inputs: bool,
    pub poison_inputs: bool,
    /// Whether memory may hold poison that the function did not put there.
    pub poison_in_memory: bool,
    /// The classes of miscompile that are let through.
    pub allow: Vec<Habit>,
    pub rewrite: bool,
    /// Check each `correct` again, on the plain path.
    pub cross_check: bool,
    /// The folder in which proofs are saved.
    pub certificate: Option<PathBuf>,
    /// Have Z3 confirm each proof.
    pub certify: bool,
    /// Encode identical functions too.
    pub always_verify: bool,
    pub fail_src_ub: bool,
    pub tgt_is_asm: bool,
    pub disallow_ub_exploitation: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            timeout: Duration::from_secs(20),
            query_timeout: Duration::from_secs(10),
            resource_limit: None,
            solver_memory_mb: None,
            solver: None,
            dump_smt: None,
            src_unroll: 0,
            tgt_unroll: 0,
            undef_inputs: true,
            poison_inputs: true,
            poison_in_memory: true,
            allow: Vec::new(),
            rewrite: true,
            cross_check: false,
            certificate: None,
            certify: false,
            always_verify: false,
            fail_src_ub: false,
            tgt_is_asm: false,
            disallow_ub_exploitation: false,
        }
    }
}

/// How a mode differs from refinement as LangRef defines it.
pub(super) fn departures(mode: Mode) -> impl Iterator<Item = String> {
    let Mode { undef_inputs, poison_inputs, poison_in_memory, machine_target, strict_source: _ } = mode;
    let all = [
        (!undef_inputs, "no argument, byte of memory or result of a call is undef"),
        (!poison_inputs, "no input is poison"),
        (!poison_in_memory, "neither the caller nor a callee leaves poison in memory"),
        (machine_target, "the target has the semantics of assembly"),
    ];
    all.into_iter().filter(|(applies, _)| *applies).map(|(_, sentence)| sentence.into())
}

impl Options {
    /// Whether a `correct` outcome is to carry its proofs, for them to be saved or confirmed.
    pub(crate) fn wants_proofs(&self) -> bool {
        self.certify || self.certificate.is_some()
    }

    /// The same options, for inputs that are in none of these classes.
    pub(super) fn without(&self, habits: &[Habit]) -> Options {
        Options {
            undef_inputs: self.undef_inputs && !habits.contains(&Habit::Undef),
            poison_in_memory: self.poison_in_memory && !habits.contains(&Habit::PoisonInMemory),
            ..self.clone()
        }
    }

    /// Whether some class that is let through still counts among the inputs.
    pub(super) fn has_more_to_allow(&self) -> bool {
        self.without(&self.allow).mode() != self.mode()
    }

    pub(super) fn mode(&self) -> Mode {
        Mode {
            undef_inputs: self.undef_inputs,
            poison_inputs: self.poison_inputs,
            poison_in_memory: self.poison_in_memory,
            machine_target: self.tgt_is_asm,
            strict_source: self.disallow_ub_exploitation,
        }
    }

    /// The time limit counts from now.
    pub(super) fn tools(&self) -> Tools {
        let solver = Config {
            backend: self.solver.clone(),
            dump: self.dump_smt.clone(),
            resource_limit: self.resource_limit,
            memory_mb: self.solver_memory_mb,
        };
        // The rest of the time is for the answer to get out before the worker is stopped.
        let deadline = Instant::now() + self.timeout.min(Duration::from_secs(1 << 30)).mul_f64(0.95);
        Tools { solver, rewrite: self.rewrite, deadline, query_timeout: self.query_timeout }
    }
}
