//! What the user can ask of one verification.

use super::Habit;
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
            always_verify: false,
            fail_src_ub: false,
            tgt_is_asm: false,
            disallow_ub_exploitation: false,
        }
    }
}
