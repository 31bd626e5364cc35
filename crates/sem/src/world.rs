//! What the two sides of a pair share: terms, unknowns, and the state that each part of the semantics keeps for both.
//!
//! The target is encoded first. Where the source is free to choose, it tries what the target did. Every variable has a
//! key, so the same code on the same values gives the same terms on both sides.

use crate::Unknown;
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
    Target,
    Source,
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
    /// Give each reading of undef its own variable, and leave the source's choices open for a witness.
    pub expand: bool,
    /// Know what library functions do, where otherwise they would be calls like any other.
    pub library: bool,
    /// Let a call do only what its behaviour says, which matters when the sides promise different things of it.
    pub weigh_effects: bool,
    /// Encode vector code so that it has the terms of the scalar code that it came from.
    pub vectors: bool,
    pub undef_arguments: bool,
    /// Whether memory at entry and the results of calls may be undef.
    pub undef_environment: bool,
    pub poison_inputs: bool,
    /// Memory holds no poison at entry, and no callee leaves any there.
    pub clean_memory: bool,
    /// The target is machine code: it has no poison, no undef and no provenance.
    pub machine_target: bool,
    /// The source's undefined behaviour excuses only the target's, and no other difference.
    pub strict_source: bool,
    /// One function is run on given inputs, and no other body stands beside it.
    pub executes: bool,
    pub threads: Threads,
}

/// A condition under which a counterexample would rest on an approximation, and so is not reported.
#[derive(Clone, Debug)]
pub struct Approximation {
    pub condition: Term,
    pub why: String,
}

/// What tells a variable, or a function, from the others of its kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    Numbers(SmallVec<[u32; 4]>),
    /// It stands for some function of these terms, and the number says which.
    OfTerms(SmallVec<[Term; 4]>, u32),
}

/// Equal keys name the same variable or function. A function's numbers end with the widths of its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub kind: Unknown,
    pub label: Label,
    pub width: u32,
}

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
    pub(crate) folds: crate::value::Folds,
    /// Each side's floating-point arithmetic.
    pub(crate) expressions: [Expressions; 2],
    /// Each side's calls that write nothing, with their handles.
    pub quiet_calls: [Vec<(Event, Term)>; 2],
    pub approximations: Vec<Approximation>,
    pub assumptions: BTreeSet<String>,
    /// Present in a concrete run, where it supplies the inputs.
    pub sampler: Option<Sampler>,
    /// The latest loop instance that this side has entered. Each run of a loop that is encoded as one arbitrary
    /// iteration is an instance; they count from 1.
    pub instance: u32,
    vars: FxHashMap<Key, Term>,
    funcs: FxHashMap<Key, Func>,
    /// By the numbers that the arena gives its variables, and its functions.
    var_keys: Vec<Option<Key>>,
    func_keys: Vec<Option<Key>>,
    names: FxHashMap<String, u32>,
    /// The key of the unknown that says whether each rule is broken.
    pub(crate) rules: FxHashMap<crate::attr::Rule, u32>,
    /// For each term so far, the latest loop instance in which a variable of it was made.
    instances: Vec<u32>,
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
            role: Role::Target,
            here: Guard::ALWAYS,
            blocks: Blocks::default(),
            memories: Memories::default(),
            choices: Choices::default(),
            readings: Readings::default(),
            folds: Default::default(),
            expressions: Default::default(),
            quiet_calls: Default::default(),
            approximations: Vec::new(),
            assumptions: BTreeSet::new(),
            sampler: None,
            instance: 0,
            vars: FxHashMap::default(),
            funcs: FxHashMap::default(),
            var_keys: Vec::new(),
            func_keys: Vec::new(),
            names: FxHashMap::default(),
            rules: FxHashMap::default(),
            instances: Vec::new(),
            steady: Vec::new(),
        }
    }

    /// Starts to encode a side, forgetting an earlier encoding of it. The source's goes with the target's.
    pub fn begin(&mut self, role: Role) {
        self.role = role;
        self.instance = 0;
        self.here = Guard::ALWAYS;
        self.memories.begin(role);
        self.quiet_calls[role as usize].clear();
        self.blocks.begin(role);
        self.choices.begin(role);
        self.readings.begin(role);
        self.expressions[role as usize] = Expressions::default();
        if role == Role::Target {
            self.approximations.clear();
        }
    }

    pub fn is_source(&self) -> bool {
        self.role == Role::Source
    }

    /// Looks at one side's memory and objects.
    pub fn as_role<T>(&mut self, role: Role, look: impl FnOnce(&mut World) -> T) -> T {
        let now = std::mem::replace(&mut self.role, role);
        let seen = look(self);
        self.role = now;
        seen
    }

    /// The variable of this kind that the numbers name.
    pub fn var(&mut self, kind: Unknown, numbers: &[u32], width: u32) -> Term {
        self.keyed_var(Key { kind, label: Label::Numbers(numbers.into()), width })
    }

    fn keyed_var(&mut self, key: Key) -> Term {
        if let Some(var) = self.existing_var(&key) {
            return var;
        }
        let var = self.t.var(key.kind.name(), key.width);
        let Kind::Var(number) = self.t.node(var).kind else { unreachable!("it was made as a variable") };
        self.var_keys.resize(number as usize, None);
        self.var_keys.push(Some(key.clone()));
        self.vars.insert(key, var);
        self.date_terms();
        self.instances[var.index()] = self.instance;
        var
    }

    pub fn existing_var(&self, key: &Key) -> Option<Term> {
        self.vars.get(key).copied()
    }

    /// The key of a variable, or of the function that a term applies.
    pub fn key_of(&self, term: Term) -> Option<&Key> {
        match self.t.node(term).kind {
            Kind::Var(number) => self.var_keys.get(number as usize)?.as_ref(),
            Kind::App(func) => self.key_of_function(func),
            _ => None,
        }
    }

    pub fn key_of_function(&self, func: Func) -> Option<&Key> {
        self.func_keys.get(func.index())?.as_ref()
    }

    pub fn kind_of(&self, term: Term) -> Option<Unknown> {
        self.key_of(term).map(|key| key.kind)
    }

    pub fn kind_of_function(&self, func: Func) -> Option<Unknown> {
        self.key_of_function(func).map(|key| key.kind)
    }

    /// Whether a term is a variable of this kind, or applies a function of this kind.
    pub fn is(&self, term: Term, kind: Unknown) -> bool {
        self.kind_of(term) == Some(kind)
    }

    pub fn is_reading(&self, term: Term) -> bool {
        self.kind_of(term).is_some_and(Unknown::is_reading)
    }

    pub fn is_permission(&self, term: Term) -> bool {
        self.kind_of(term).is_some_and(Unknown::is_permission)
    }

    /// A variable that stands for some function of `terms`, and so belongs to their loop instance.
    pub fn var_of(&mut self, kind: Unknown, terms: &[Term], extra: u32, width: u32) -> Term {
        let instance = terms.iter().map(|term| self.instance_of(*term)).max().unwrap_or(0);
        self.in_instance(instance, |w| w.keyed_var(Key { kind, label: Label::OfTerms(terms.into(), extra), width }))
    }

    /// Makes variables as if in an earlier loop instance.
    pub fn in_instance<T>(&mut self, instance: u32, make: impl FnOnce(&mut World) -> T) -> T {
        let now = std::mem::replace(&mut self.instance, instance);
        let made = make(self);
        self.instance = now;
        made
    }

    /// The uninterpreted function of this kind that the numbers name, applied.
    pub fn app(&mut self, kind: Unknown, numbers: &[u32], args: &[Term], width: u32) -> Term {
        let widths: SmallVec<[u32; 4]> = args.iter().map(|arg| self.t.width(*arg)).collect();
        let key = Key { kind, label: Label::Numbers(numbers.iter().chain(&widths).copied().collect()), width };
        let func = *self.funcs.entry(key).or_insert_with_key(|key| {
            let func = self.t.func(kind.name(), &widths, width);
            self.func_keys.resize(func.index(), None);
            self.func_keys.push(Some(key.clone()));
            func
        });
        self.t.app(func, args)
    }

    /// The numbers that were given to name a variable, or the function that a term applies.
    pub fn numbers_of(&self, term: Term) -> &[u32] {
        match self.key_of(term).map(|key| &key.label) {
            Some(Label::Numbers(numbers)) => &numbers[..numbers.len() - self.t.node(term).args.len()],
            _ => &[],
        }
    }

    /// Something that the environment decides. A concrete run takes `usual`.
    pub fn input(&mut self, kind: Unknown, args: &[Term], width: u32, usual: u64) -> Term {
        match self.sampler {
            Some(_) => self.t.int(width, usual),
            None => self.app(kind, &[], args, width),
        }
    }

    /// A number for a text, for use in keys.
    pub fn intern(&mut self, text: &str) -> u32 {
        let next = self.names.len() as u32;
        self.names.get(text).copied().unwrap_or_else(|| *self.names.entry(text.to_owned()).or_insert(next))
    }

    pub fn instance_of(&mut self, term: Term) -> u32 {
        self.date_terms();
        self.instances[term.index()]
    }

    /// Whether a term is the same however undef is read.
    pub fn is_steady(&mut self, term: Term) -> bool {
        self.date_terms();
        self.steady[term.index()]
    }

    /// The variables in a term that belong to this loop instance or a later one.
    pub fn variables_since(&mut self, instance: u32, term: Term) -> Vec<Term> {
        self.date_terms();
        let mut cone = self.t.reachable_through(&[term], |term| self.instances[term.index()] >= instance);
        cone.retain(|term| self.is_var(*term));
        cone
    }

    fn date_terms(&mut self) {
        for term in self.t.terms_from(self.instances.len()) {
            let instance = self.t.node(term).args.iter().map(|arg| self.instances[arg.index()]).max();
            self.instances.push(instance.unwrap_or(0));
            self.steady
                .push(!self.is_reading(term) && self.t.node(term).args.iter().all(|arg| self.steady[arg.index()]));
        }
    }

    pub fn is_var(&self, term: Term) -> bool {
        matches!(self.t.node(term).kind, Kind::Var(_))
    }

    /// No counterexample is believed in which the current instruction runs and `condition` holds.
    pub fn approximate_if(&mut self, condition: Term, why: impl Into<String>) {
        let condition = self.t.and(self.guards.term(self.here), condition);
        self.approximate_anywhere_if(condition, why);
    }

    /// No counterexample is believed in which `condition` holds.
    pub fn approximate_anywhere_if(&mut self, condition: Term, why: impl Into<String>) {
        if condition != Term::FALSE {
            self.approximations.push(Approximation { condition, why: why.into() });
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
