//! What the two sides of a pair share: terms, inputs, and the records of their choices.
//!
//! The target is encoded first and *leads*. The source *follows*: where it is free to choose, it tries what the
//! leader did. Every variable has a key, so the same code on the same values gives the same terms on both sides.

use crate::exec::Event;
use crate::exec::Sampler;
use crate::exec::{Guard, Guards};
use crate::memory::Blocks;
use crate::memory::Memories;
use crate::value::Choices;
use crate::value::Expressions;
use crate::value::Readings;
use crate::value::Sets;
use llrefine_ir::DataLayout;
use llrefine_term::{Func, Kind, Term, Terms};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Leader,
    Follower,
}

/// What other threads do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Threads {
    /// Anything, and more: only this can give a proof.
    #[default]
    Any,
    /// There are none.
    Alone,
    /// One publishes a block before each acquire, and reads another after each release.
    Witness,
}

/// How closely the semantics are followed. A proof is sound at any precision; a counterexample needs all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Precision {
    /// Look through stores that may alias, byte by byte, where otherwise a load would be an unknown.
    pub bytes: bool,
    /// Give each reading of undef its own variable, and leave the follower's choices open for a witness.
    pub expand: bool,
    /// Know what library functions do, where otherwise they would be calls like any other.
    pub library: bool,
    /// Let a call do only what its behaviour says, which matters when the sides promise different things of it.
    pub weigh_effects: bool,
    pub undef_arguments: bool,
    /// Whether memory at entry and the results of calls may be undef.
    pub undef_environment: bool,
    pub poison_inputs: bool,
    /// Memory holds no poison at entry, and no callee leaves any there.
    pub clean_memory: bool,
    /// The leader is machine code: it has no poison, no undef and no provenance.
    pub machine_leader: bool,
    /// The follower's undefined behaviour excuses only the leader's, and no other difference.
    pub strict_follower: bool,
    /// One function is run on given inputs, and no other body stands beside it.
    pub executes: bool,
    pub threads: Threads,
}

/// A condition under which a counterexample would rest on an approximation, and so is not reported.
#[derive(Clone, Debug)]
pub struct Doubt {
    pub condition: Term,
    pub why: String,
}

type Key = (&'static str, SmallVec<[u32; 4]>, u32);

pub struct World {
    pub t: Terms,
    pub guards: Guards,
    pub sets: Sets,
    pub precision: Precision,
    pub big_endian: bool,
    /// The width of an address in the default address space.
    pub address_bits: u32,
    pub role: Role,
    /// The guard of the instruction being encoded.
    pub here: Guard,
    pub blocks: Blocks,
    pub memories: Memories,
    pub choices: Choices,
    pub readings: Readings,
    /// Each side's floating-point arithmetic.
    pub(crate) expressions: [Expressions; 2],
    /// Each side's calls that write nothing, with their handles.
    pub quiet_calls: [Vec<(Event, Term)>; 2],
    pub doubts: Vec<Doubt>,
    pub assumptions: BTreeSet<String>,
    /// Present in a concrete run, where it supplies the inputs.
    pub sampler: Option<Sampler>,
    /// The number of the latest summarised loop that this side has entered; they count from 1.
    pub era: u32,
    pub vars: FxHashMap<Key, Term>,
    pub funcs: FxHashMap<Key, Func>,
    names: FxHashMap<String, u32>,
    /// The key of the unknown that says whether each rule is broken.
    pub(crate) rules: FxHashMap<crate::attr::Rule, u32>,
    /// For each term so far, the latest era in which a variable of it was made.
    eras: Vec<u32>,
    /// For each, whether it mentions no reading of undef.
    steady: Vec<bool>,
}

impl World {
    pub fn new(layout: &DataLayout, precision: Precision, rewrite: bool) -> World {
        World {
            t: Terms::new(rewrite),
            guards: Guards::default(),
            sets: Sets::default(),
            precision,
            big_endian: layout.big_endian,
            address_bits: layout.pointer_bits(0),
            role: Role::Leader,
            here: Guard::ALWAYS,
            blocks: Blocks::default(),
            memories: Memories::default(),
            choices: Choices::default(),
            readings: Readings::default(),
            expressions: Default::default(),
            quiet_calls: Default::default(),
            doubts: Vec::new(),
            assumptions: BTreeSet::new(),
            sampler: None,
            era: 0,
            vars: FxHashMap::default(),
            funcs: FxHashMap::default(),
            names: FxHashMap::default(),
            rules: FxHashMap::default(),
            eras: Vec::new(),
            steady: Vec::new(),
        }
    }

    /// Starts to encode a side, forgetting an earlier encoding of it. The follower's goes with the leader's.
    pub fn begin(&mut self, role: Role) {
        self.role = role;
        self.era = 0;
        self.here = Guard::ALWAYS;
        self.memories.begin(role);
        self.quiet_calls[role as usize].clear();
        self.blocks.begin(role);
        self.choices.begin(role);
        self.readings.begin(role);
        self.expressions[role as usize] = Expressions::default();
        if role == Role::Leader {
            self.doubts.clear();
        }
    }

    pub fn follows(&self) -> bool {
        self.role == Role::Follower
    }

    /// Looks at one side's memory and objects.
    pub fn as_role<T>(&mut self, role: Role, look: impl FnOnce(&mut World) -> T) -> T {
        let now = std::mem::replace(&mut self.role, role);
        let seen = look(self);
        self.role = now;
        seen
    }

    /// The variable with this name and key.
    pub fn var(&mut self, name: &'static str, key: &[u32], width: u32) -> Term {
        let key = (name, SmallVec::from_slice(key), width);
        if let Some(var) = self.vars.get(&key) {
            return *var;
        }
        let var = self.t.var(name, width);
        self.vars.insert(key, var);
        self.date_terms();
        self.eras[var.index()] = self.era;
        var
    }

    /// A variable that stands for some function of `terms`, and so belongs to their era.
    pub fn var_of(&mut self, name: &'static str, terms: &[Term], extra: u32, width: u32) -> Term {
        let key: SmallVec<[u32; 4]> = terms.iter().map(|term| term.index() as u32).chain([extra]).collect();
        let era = terms.iter().map(|term| self.era_of(*term)).max().unwrap_or(0);
        self.timeless(era, |w| w.var(name, &key, width))
    }

    /// Makes variables as if in an earlier era.
    pub fn timeless<T>(&mut self, era: u32, make: impl FnOnce(&mut World) -> T) -> T {
        let now = std::mem::replace(&mut self.era, era);
        let made = make(self);
        self.era = now;
        made
    }

    /// The unknown function with this name and key, applied.
    pub fn app(&mut self, name: &'static str, key: &[u32], args: &[Term], width: u32) -> Term {
        let widths: SmallVec<[u32; 4]> = args.iter().map(|arg| self.t.width(*arg)).collect();
        let key = (name, key.iter().chain(&widths).copied().collect(), width);
        let func = *self.funcs.entry(key).or_insert_with(|| self.t.func(name, &widths, width));
        self.t.app(func, args)
    }

    /// Something that the environment decides. A concrete run takes `usual`.
    pub fn input(&mut self, name: &'static str, args: &[Term], width: u32, usual: u64) -> Term {
        match self.sampler {
            Some(_) => self.t.int(width, usual),
            None => self.app(name, &[], args, width),
        }
    }

    /// A number for a text, for use in keys.
    pub fn intern(&mut self, text: &str) -> u32 {
        let next = self.names.len() as u32;
        self.names.get(text).copied().unwrap_or_else(|| *self.names.entry(text.to_owned()).or_insert(next))
    }

    pub fn era_of(&mut self, term: Term) -> u32 {
        self.date_terms();
        self.eras[term.index()]
    }

    /// Whether a term is the same however undef is read.
    pub fn is_steady(&mut self, term: Term) -> bool {
        self.date_terms();
        self.steady[term.index()]
    }

    /// The variables in a term that belong to this era or a later one.
    pub fn variables_since(&mut self, era: u32, term: Term) -> Vec<Term> {
        self.date_terms();
        let mut cone = self.t.reachable_through(&[term], |term| self.eras[term.index()] >= era);
        cone.retain(|term| self.is_var(*term));
        cone
    }

    fn date_terms(&mut self) {
        for term in self.t.terms_from(self.eras.len()) {
            let era = self.t.node(term).args.iter().map(|arg| self.eras[arg.index()]).max();
            self.eras.push(era.unwrap_or(0));
            self.steady
                .push(!self.is_reading(term) && self.t.node(term).args.iter().all(|arg| self.steady[arg.index()]));
        }
    }

    pub fn is_var(&self, term: Term) -> bool {
        matches!(self.t.node(term).kind, Kind::Var(_))
    }

    /// No counterexample is believed in which the current instruction runs and `condition` holds.
    pub fn doubt(&mut self, condition: Term, why: impl Into<String>) {
        let condition = self.t.and(self.guards.term(self.here), condition);
        self.doubt_everywhere(condition, why);
    }

    /// No counterexample is believed in which `condition` holds.
    pub fn doubt_everywhere(&mut self, condition: Term, why: impl Into<String>) {
        if condition != Term::FALSE {
            self.doubts.push(Doubt { condition, why: why.into() });
        }
    }

    pub fn assume(&mut self, assumption: &str) {
        if !self.assumptions.contains(assumption) {
            self.assumptions.insert(assumption.to_owned());
        }
    }

    pub fn extend(&mut self, guard: Guard, condition: Term) -> Guard {
        self.guards.and(&mut self.t, guard, condition)
    }

    pub fn and_not(&mut self, a: Term, b: Term) -> Term {
        let not_b = self.t.not(b);
        self.t.and(a, not_b)
    }

    pub fn equals(&mut self, term: Term, value: u64) -> Term {
        let value = self.t.int(self.t.width(term), value);
        self.t.eq(term, value)
    }

    pub fn plus(&mut self, term: Term, value: u64) -> Term {
        let value = self.t.int(self.t.width(term), value);
        self.t.add(term, value)
    }

    pub fn nonzero(&mut self, term: Term) -> Term {
        let zero = self.t.is_zero(term);
        self.t.not(zero)
    }
}
