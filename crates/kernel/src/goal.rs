//! What is to be decided, and the choices that a search has in how it is encoded.

use super::identical;
use super::prover::Prover;
use super::theorem::{Hypothesis, Method, Theorem};
use llrefine_clock::Instant;
use llrefine_ir::Name;
use llrefine_ir::analysis::Nest;
use llrefine_sem::{ObjectKey, Precision, Program, Side, Threads, World};
use llrefine_solver::{Config, Solver};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;
use std::time::Duration;

/// Which refinement is meant: the inputs that count, and what kind of program the target is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mode {
    pub undef_inputs: bool,
    pub poison_inputs: bool,
    /// Whether memory may hold poison that the function did not put there.
    pub poison_in_memory: bool,
    /// The target is machine code: it has no poison, no undef and no provenance.
    pub machine_target: bool,
    /// The source's undefined behaviour excuses only the target's, and no other difference.
    pub strict_source: bool,
}

impl Default for Mode {
    /// Refinement as LangRef defines it.
    fn default() -> Mode {
        Mode {
            undef_inputs: true,
            poison_inputs: true,
            poison_in_memory: true,
            machine_target: false,
            strict_source: false,
        }
    }
}

/// Why two functions cannot be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    Signature,
    DataLayout,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Mismatch::Signature => "the two functions have different types",
            Mismatch::DataLayout => "the two modules have different data layouts",
        })
    }
}

/// The question whether a target refines a source. Both are well-formed definitions.
#[derive(Clone)]
pub struct Goal<'a> {
    source: Side<'a>,
    target: Side<'a>,
    mode: Mode,
    nests: OnceCell<[Rc<Nest>; 2]>,
    /// Whether its encodings record what they take from the rewriter and the solver.
    pub(crate) keeps_journal: bool,
}

/// The two functions as the executor needs them, with the callees that are followed.
#[derive(Clone)]
pub struct Pair<'a> {
    pub source: Program<'a>,
    pub target: Program<'a>,
}

/// How closely memory and calls are followed when the sides are matched. A proof is sound at each level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Detail {
    /// A load that a store may alias is an unknown, and a library function is a call like any other.
    Coarse,
    /// The same, knowing what library functions do.
    CoarseWithLibrary,
    /// Byte by byte, and a call does only what its behaviour says.
    Exact,
}

/// The choices that a search makes before anything is encoded. None of them can make a wrong pair provable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Encoding {
    /// The defined functions whose bodies are followed.
    pub followed: BTreeSet<Name>,
    /// Locals of the source, each with the local of the target that stands for it, where their names do not tell.
    pub locals: Vec<(ObjectKey, ObjectKey)>,
    /// Leaves out the inputs that are undef. If the goal counts any, that gives no theorem.
    pub without_undef: bool,
    /// Suits a target whose loops were vectorised.
    #[serde(default)]
    pub vectors: bool,
    /// Gives the target's counters in terms of the number of iterations.
    #[serde(default)]
    pub counts_iterations: bool,
}

/// The solver, and the limits that it works within.
#[derive(Clone, Debug)]
pub struct Tools {
    pub solver: Config,
    /// Whether terms are simplified as they are made.
    pub rewrite: bool,
    pub deadline: Instant,
    pub query_timeout: Duration,
}

impl Tools {
    pub fn prover(&self) -> Prover {
        Prover::new(Solver::new(self.solver.clone()), self.deadline, self.query_timeout)
    }
}

impl<'a> Goal<'a> {
    pub fn new(source: Side<'a>, target: Side<'a>, mut mode: Mode) -> Result<Goal<'a>, Mismatch> {
        if source.function.signature != target.function.signature {
            return Err(Mismatch::Signature);
        }
        if !source.module.layout.agrees_with(&target.module.layout) {
            return Err(Mismatch::DataLayout);
        }
        if mode.machine_target {
            // The inputs of machine code are plain bits.
            (mode.undef_inputs, mode.poison_inputs) = (false, false);
        }
        Ok(Goal { source, target, mode, nests: OnceCell::new(), keeps_journal: false })
    }

    pub fn source(&self) -> Side<'a> {
        self.source
    }

    pub fn target(&self) -> Side<'a> {
        self.target
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// A function refines itself.
    pub fn prove_identical(&self) -> Option<Theorem<'a>> {
        identical::are_identical(self.source, self.target).then(|| Theorem::new(self, Method::Identical, None))
    }

    /// What any proof takes for granted: that the callees which the target redefines refine the source's.
    pub fn hypotheses_on_callees(&self) -> Vec<Hypothesis> {
        identical::changed_callees(self.source, self.target)
            .into_iter()
            .cloned()
            .map(Hypothesis::CalleeRefines)
            .collect()
    }

    fn nests(&self) -> &[Rc<Nest>; 2] {
        self.nests.get_or_init(|| [self.source, self.target].map(|side| Rc::new(Nest::new(side.function))))
    }

    pub fn has_loops(&self) -> bool {
        self.nests().iter().any(|nest| !nest.loops.is_empty())
    }

    pub(crate) fn pair(&self, encoding: &Encoding) -> Pair<'a> {
        let program = |Side { module, function }, nest: &Rc<Nest>| Program {
            module,
            function,
            nest: nest.clone(),
            inlined: encoding.followed.clone(),
        };
        Pair { source: program(self.source, &self.nests()[0]), target: program(self.target, &self.nests()[1]) }
    }

    /// A world in which nothing is encoded yet.
    pub(crate) fn world(&self, encoding: &Encoding, detail: Detail, tools: &Tools) -> World {
        let Mode { undef_inputs, poison_inputs, poison_in_memory, machine_target, strict_source } = self.mode;
        let precision = Precision {
            bytes: detail == Detail::Exact,
            expand: false,
            library: detail != Detail::Coarse,
            weigh_effects: detail == Detail::Exact,
            vectors: encoding.vectors,
            undef_arguments: undef_inputs && !encoding.without_undef,
            undef_environment: undef_inputs && !encoding.without_undef,
            poison_inputs,
            clean_memory: !poison_in_memory,
            machine_target,
            strict_source,
            executes: false,
            threads: Threads::Any,
        };
        let mut w = World::new(&self.source.module.layout, precision, tools.rewrite);
        if self.keeps_journal {
            w.t.start_journal();
        }
        w.blocks.pairing = encoding.locals.iter().cloned().collect();
        w
    }

    /// Whether an encoding leaves out inputs that this goal counts.
    pub(crate) fn is_narrowed_by(&self, encoding: &Encoding) -> bool {
        self.mode.undef_inputs && encoding.without_undef
    }
}
