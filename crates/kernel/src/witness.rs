//! The source's choices. A proof names terms for them; a counterexample must beat all their values.
//!
//! The order is: for all inputs, there are fixed choices such that, however the target's outputs are read, there are
//! readings of the source's. So witnesses that differ in their fixed choices each get their own copy of the target's
//! readings, and of the probed place in memory. In a proof they get their own watched byte too: one run of the source
//! must both match the target and write all that it writes. And each has its own answer to whether a call returns, since a
//! callee that is given other values need not do what it does for the target.

use super::certificate::{self, Certificate};
use super::layout::Layout;
use super::obligation::{Obligation, Topic};
use super::theorem::Shown;
use super::unrolled::Unrolled;
use llrefine_num::Bits;
use llrefine_sem::Unknown;
use llrefine_sem::memory;
use llrefine_sem::value;
use llrefine_sem::{Choice, Domain, Fault};
use llrefine_solver::{Answer, Effort};
use llrefine_term::{Evaluator, Interpretation, Kind, Model, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// A term for each open choice, in order. A choice's own variable stands for any value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness(pub Vec<Term>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Find an input on which the target goes wrong, or runs past its bound.
    Prove,
    /// Find one on which it goes wrong within the bounds.
    Refute,
    /// The same, where nothing is approximated.
    Convince,
}

pub enum Attack<'a> {
    /// Only for [`Aim::Prove`].
    Proved(Shown<'a>),
    Nothing,
    Found(Model),
    Undecided(String),
}

/// An input on which no choice of the source matches the target. The model gives its first witness's choices too.
pub struct Refutation {
    model: Model,
    obligation: Obligation,
}

impl Refutation {
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// An obligation that fails on this input.
    pub fn obligation(&self) -> &Obligation {
        &self.obligation
    }
}

/// The source's reply to an input.
pub enum Reply {
    None(Box<Refutation>),
    Matches,
    /// It has none, but the input rests on this approximation.
    Approximate(String),
    Undecided(String),
}

type Map = FxHashMap<Term, Term>;

impl<'a> Unrolled<'a> {
    /// Whether a choice may be made as `term`.
    pub fn allows(&mut self, choice: &Choice, term: Term) -> bool {
        let w = &mut self.w;
        if term == choice.var || choice.domain == Domain::Address {
            return term == choice.var || choice.hint == Some(term);
        }
        let cone = w.t.reachable(&[term]);
        let in_domain = match choice.domain {
            // Where an input is undef its plain term is unused, so that may be taken to be one of its members.
            Domain::Member(input) => {
                let is_closed = !w.choices.open.iter().any(|choice| cone.binary_search(&choice.var).is_ok());
                let is_reading = w.readings.of_input.get(&input).is_some_and(|readings| readings.contains(&term));
                is_reading || is_closed && (term == input || value::members_of(w, input).contains(&term))
            }
            _ => w.t.width(term) == w.t.width(choice.var),
        };
        in_domain && !(choice.fixed && self.is_late(&cone))
    }

    /// Whether any of the terms is settled only after the source's fixed choices.
    fn is_late(&self, terms: &[Term]) -> bool {
        let is_read_by_an_observer =
            |term: Term| self.w.readings.unsettled.contains(&term) || self.w.is(term, Unknown::Copy);
        terms.iter().any(|term| is_read_by_an_observer(*term) || self.is_copied_in_proofs(*term))
    }

    fn is_copied_in_proofs(&self, term: Term) -> bool {
        self.w.is_permission(term) || self.w.is(term, Unknown::Returns)
    }

    /// The group of each witness: the first that has its fixed choices.
    pub fn groups(&self, witnesses: &[Witness]) -> Vec<usize> {
        let choices = &self.w.choices.open;
        let alike = |a: &Witness, b: &Witness| (0..choices.len()).all(|at| !choices[at].fixed || a.0[at] == b.0[at]);
        witnesses.iter().map(|own| witnesses.iter().position(|other| alike(own, other)).unwrap_or(0)).collect()
    }

    /// Renames what each group has its own copy of.
    pub fn copies(&mut self, group: usize) -> Map {
        let unsettled = if group == 0 { Vec::new() } else { self.w.readings.unsettled.iter().copied().collect() };
        self.copies_of(unsettled, group)
    }

    /// The same for the watched byte, and for whether calls return. A counterexample has only one of each.
    pub fn permission_copies(&mut self, group: usize) -> Map {
        let roots = if group == 0 { Vec::new() } else { [self.faults(Aim::Prove), self.excuses.clone()].concat() };
        let mut permissions = self.w.t.reachable(&roots);
        permissions.retain(|term| self.is_copied_in_proofs(*term));
        self.copies_of(permissions, group)
    }

    fn copies_of(&mut self, vars: Vec<Term>, group: usize) -> Map {
        vars.into_iter()
            .map(|var| (var, self.w.var_of(Unknown::Copy, &[var], group as u32, self.w.t.width(var))))
            .collect()
    }

    fn substitution(&mut self, witness: &Witness, group: usize, aim: Aim) -> Map {
        let (mut copies, choices) = (self.copies(group), self.w.choices.open.clone());
        let mut map = copies.clone();
        if aim != Aim::Convince {
            map.extend(self.permission_copies(group));
        }
        for (choice, term) in choices.iter().zip(&witness.0) {
            let term = if aim == Aim::Convince || self.allows(choice, *term) { *term } else { choice.var };
            map.insert(choice.var, self.w.t.substitute(term, &mut copies));
        }
        map
    }

    fn faults(&mut self, aim: Aim) -> Vec<Term> {
        let real = self
            .obligations
            .iter()
            .filter(|obligation| aim != Aim::Convince || !matches!(obligation.topic, Topic::Addresses));
        let mut faults: Vec<Term> = real.map(|obligation| obligation.term(&mut self.w)).collect();
        faults.extend((aim == Aim::Prove).then_some(if self.complete { self.cut[1] } else { Term::TRUE }));
        faults
    }

    fn all_excuses(&self, aim: Aim) -> Vec<Term> {
        let approximations =
            self.w.approximations.iter().filter(|_| aim == Aim::Convince).map(|approximation| approximation.condition);
        self.excuses.iter().copied().chain((aim != Aim::Prove).then_some(self.cut[0])).chain(approximations).collect()
    }

    /// For each witness, the ways for the target to go wrong; and what must hold besides.
    pub fn conditions(&mut self, witnesses: &[Witness], aim: Aim) -> (Vec<Vec<Term>>, Vec<Term>) {
        let (faults, excuses) = (self.faults(aim), self.all_excuses(aim));
        let (mut ways, mut required) = (Vec::new(), Vec::new());
        for (witness, group) in witnesses.iter().zip(self.groups(witnesses)) {
            let mut map = self.substitution(witness, group, aim);
            let plain = map.is_empty();
            let mut apply = |terms: &[Term]| -> Vec<Term> {
                terms.iter().map(|term| if plain { *term } else { self.w.t.substitute(*term, &mut map) }).collect()
            };
            let (mut faults, excuses) = (apply(&faults), apply(&excuses));
            let mut seen: FxHashSet<Term> = excuses.iter().copied().chain([Term::FALSE]).collect();
            faults.retain(|fault| seen.insert(*fault));
            ways.push(faults);
            required.extend(excuses.into_iter().map(|excuse| self.w.t.not(excuse)));
        }
        let mut seen = FxHashSet::from_iter([Term::TRUE]);
        required.retain(|condition| seen.insert(*condition));
        (ways, required)
    }

    fn layout(&mut self, aim: Aim) -> Layout {
        let mut layout = Layout::new(&mut self.w);
        let accesses = [&self.source, &self.target].iter().any(|run| !run.touches.is_empty() || run.events.len() > 1);
        layout.strict = aim == Aim::Convince && accesses;
        layout
    }

    /// The addresses of the target's locals that the source may have to match. A witness that takes them over hides
    /// them from a query; but if a model then put them at null, no choice of the source could match.
    fn matched_addresses(&mut self) -> Vec<Term> {
        let mut addresses: Vec<Choice> = self.w.choices.open.clone();
        addresses.retain(|choice| choice.domain == Domain::Address && choice.hint.is_some());
        let faults = if addresses.is_empty() { Vec::new() } else { self.faults(Aim::Convince) };
        let cone = self.w.t.reachable(&faults);
        addresses.iter().filter(|it| cone.binary_search(&it.var).is_ok()).filter_map(|it| it.hint).collect()
    }

    /// Looks for an input on which every witness fails.
    pub fn attack(&mut self, witnesses: &[Witness], aim: Aim, effort: Effort) -> Attack<'a> {
        let ((ways, required), mut layout) = (self.conditions(witnesses, aim), self.layout(aim));
        let together: Vec<Term> = ways.iter().map(|faults| self.w.t.any(faults.iter().copied())).collect();
        // A model of one fault must lay out the blocks of the others too.
        layout.also = [&together[..], &self.matched_addresses()].concat();
        let suspects = self
            .obligations
            .iter()
            .filter(|obligation| self.suspect.is_some() && obligation.line(&self.target) == self.suspect);
        let suspects: Vec<Term> = suspects.map(|obligation| obligation.term(&mut self.w)).collect();
        if witnesses.len() == 1 && !suspects.is_empty() && ways[0].len() > suspects.len() + 2 {
            let (mut map, suspects) = (self.substitution(&witnesses[0], 0, aim), self.w.t.any(suspects));
            let query = vec![self.w.t.substitute(suspects, &mut map)];
            if let Answer::Sat(model) =
                self.prover.find(&mut self.w, query, &required, &layout, effort.min(Effort::Brief))
            {
                return Attack::Found(model);
            }
        }
        let w = &mut self.w;
        let separable = ways.len() == 1 && ways[0].len() > 1;
        let first_effort = if separable { effort.min(Effort::Brief) } else { effort };
        let mut answer = self.prover.find(w, together, &required, &layout, first_effort);
        if separable && matches!(answer, Answer::Unknown(_)) {
            answer = self.prover.find_any(w, &ways[0], &required, &layout, effort);
        }
        match answer {
            Answer::Unsat if aim == Aim::Prove && !witnesses.is_empty() => Attack::Proved(self.shown()),
            Answer::Unsat => Attack::Nothing,
            Answer::Sat(model) => Attack::Found(model),
            Answer::Unknown(why) => Attack::Undecided(why),
        }
    }

    /// An input on which the target goes wrong against the first witness by more than a value. It shows nothing until
    /// it is replayed.
    pub fn attack_beyond_values(&mut self, witnesses: &[Witness]) -> Option<Model> {
        let gross =
            self.obligations.iter().filter(|it| it.fault() < Fault::Value && !matches!(it.topic, Topic::Addresses));
        let gross: Vec<Term> = gross.map(|obligation| obligation.term(&mut self.w)).collect();
        let (required, mut layout) = (self.conditions(witnesses, Aim::Convince).1, self.layout(Aim::Convince));
        layout.also = self.matched_addresses();
        let (mut map, gross) = (self.substitution(&witnesses[0], 0, Aim::Convince), self.w.t.any(gross));
        let query = vec![self.w.t.substitute(gross, &mut map)];
        match self.prover.find(&mut self.w, query, &required, &layout, Effort::Brief) {
            Answer::Sat(model) => Some(model),
            _ => None,
        }
    }

    /// The same as [`Self::attack`] for all choices at once, with a quantifier.
    pub fn attack_all_choices(&mut self, aim: Aim, effort: Effort) -> Attack<'a> {
        let (choices, mut universal) = (self.w.choices.open.clone(), Vec::new());
        let mut map = Map::default();
        for choice in &choices {
            let w = &mut self.w;
            match choice.domain {
                Domain::Address => _ = map.insert(choice.var, choice.hint.unwrap_or(choice.var)),
                Domain::Member(input) if aim != Aim::Convince => {
                    let readings = w.readings.of_input.get(&input).cloned().unwrap_or_default();
                    let selector = w.var_of(Unknown::Selector, &[choice.var], 0, readings.len().max(1).ilog2() + 1);
                    let pick = |other, (at, reading): (usize, &Term)| {
                        let picked = w.equals(selector, at as u64);
                        w.t.ite(picked, *reading, other)
                    };
                    let member =
                        readings.iter().enumerate().fold(readings.first().copied().unwrap_or(choice.var), pick);
                    map.insert(choice.var, member);
                    universal.push(selector);
                }
                _ => universal.push(choice.var),
            }
        }
        let (faults, excuses) = (self.faults(aim), self.all_excuses(aim));
        let (fault, excused) = (self.w.t.any(faults), self.w.t.any(excuses));
        let wrong = self.w.and_not(fault, excused);
        let wrong = self.w.t.substitute(wrong, &mut map);
        let cone = self.w.t.reachable(&[wrong]);
        let in_order = !choices.iter().any(|it| it.fixed) || !self.is_late(&cone);
        let mut axioms = self.layout(aim).axioms_about(&mut self.w, &cone);
        axioms.retain(|axiom| !self.w.t.reachable(&[*axiom]).iter().any(|term| universal.contains(term)));
        let assertion = self.w.t.all(axioms.into_iter().chain([wrong]));
        match self.prover.solver.check_forall(&mut self.w.t, assertion, &universal, self.prover.budget(effort)) {
            Answer::Unsat if !in_order => Attack::Undecided("no rule was found for the choices of the source".into()),
            Answer::Unsat if aim == Aim::Prove => Attack::Proved(self.shown()),
            Answer::Unsat => Attack::Nothing,
            Answer::Sat(model) => Attack::Found(model),
            Answer::Unknown(why) => Attack::Undecided(why),
        }
    }

    /// A term with everything but the source's choices as in the model. `map` may rename those.
    fn specialise(&mut self, root: Term, model: &mut Model, map: &mut Map) -> Term {
        let t = &mut self.w.t;
        let open: FxHashSet<Term> = self.w.choices.open.iter().map(|choice| choice.var).collect();
        for term in t.reachable_through(&[root], |term| !map.contains_key(&term)) {
            let node = t.node(term).clone();
            let args: SmallVec<[Term; 3]> = node.args.iter().map(|arg| map[arg]).collect();
            let known: Option<Vec<Bits>> = args.iter().map(|arg| t.as_const(*arg).cloned()).collect();
            let value = match (&node.kind, known) {
                (Kind::Var(_), _) if open.contains(&term) => term,
                (Kind::Var(_), _) => t.constant(model.var(t, term)),
                (Kind::App(func), Some(known)) => t.constant(model.app(t, *func, &known)),
                (Kind::App(func), None) => {
                    let entries = model.apps.range((*func, Vec::new())..).take_while(|entry| entry.0.0 == *func);
                    entries.fold(t.zero(node.width), |otherwise, ((_, at), value)| {
                        let equal = |(arg, at): (&Term, &Bits)| {
                            let at = t.constant(at.clone());
                            t.eq(*arg, at)
                        };
                        let here: Vec<Term> = args.iter().zip(at).map(equal).collect();
                        let (here, value) = (t.all(here), t.constant(value.clone()));
                        t.ite(here, value, otherwise)
                    })
                }
                _ => t.make(node.kind, &args, node.width),
            };
            map.insert(term, value);
        }
        map[&root]
    }

    /// The condition on the source's choices for it to match the target in a model, as one group reads it.
    pub fn matches(&mut self, model: &mut Model, group: usize, aim: Aim, mut map: Map) -> Term {
        let (faults, excuses) = (self.faults(Aim::Convince), self.all_excuses(aim));
        let (fault, excused) = (self.w.t.any(faults), self.w.t.any(excuses));
        let matches = self.w.t.implies(fault, excused);
        let cone = self.w.t.reachable(&[matches]);
        let legal = Layout::new(&mut self.w).of_source(&mut self.w, &cone);
        let condition = self.w.t.all(legal.into_iter().chain([matches]));
        for (var, copy) in self.copies(group) {
            map.insert(var, self.w.t.constant(model.var(&self.w.t, copy)));
        }
        self.specialise(condition, model, &mut map)
    }

    /// The model with the probe at each of the first bytes that the target writes. A fixed choice must serve them all.
    fn other_probes(&mut self, model: &mut Model) -> Vec<Model> {
        let (probe, mut values, mut models) = (memory::probe(&mut self.w, 0), Evaluator::default(), Vec::new());
        let is_open =
            self.w.sampler.is_none() && self.w.choices.open.iter().any(|it| it.fixed && it.domain == Domain::Any);
        let Some(block) = self.w.t.reachable(&[probe.block]).into_iter().find(|it| is_open && self.w.is_var(*it))
        else {
            return models;
        };
        for touch in self.target.touches.iter().filter(|touch| touch.write).take(4) {
            let start = memory::address(&mut self.w, touch.pointer);
            let [number, start, length] =
                [touch.pointer.block, start, touch.length].map(|it| values.value(&self.w.t, model, it));
            for offset in 0..length.to_u64().unwrap_or(0).min(8) {
                let mut other = model.clone();
                other.vars.insert(block, number.extract(0, self.w.t.width(block)));
                other.vars.insert(probe.address, start.add(&Bits::new(start.width(), offset)));
                models.push(other);
            }
        }
        models
    }

    fn choices_that_match(&mut self, model: &mut Model, groups: &[usize], aim: Aim, effort: Effort) -> Answer {
        let groups: std::collections::BTreeSet<usize> = groups.iter().copied().collect();
        let probes = if groups.len() > 1 { self.other_probes(model) } else { Vec::new() };
        let views = groups.into_iter().map(|group| (group, model.clone())).chain(probes.into_iter().map(|it| (0, it)));
        let mut conditions = Vec::new();
        for (view, (group, mut model)) in views.enumerate() {
            let readings: Vec<Term> =
                self.w.choices.open.iter().filter(|it| !it.fixed && view > 0).map(|it| it.var).collect();
            let anew = |var: Term| (var, self.w.var_of(Unknown::Copy, &[var], view as u32, self.w.t.width(var)));
            let map = readings.into_iter().map(anew).collect();
            conditions.push(self.matches(&mut model, group, aim, map));
        }
        self.prover.solver.check(&mut self.w.t, &conditions, self.prover.budget(effort))
    }

    /// Replays an input against every choice that the source has.
    pub fn reply(&mut self, witnesses: &[Witness], mut model: Model, effort: Effort) -> Reply {
        let groups = self.groups(witnesses);
        let mut values = Evaluator::default();
        let mut shown = model.clone();
        for (choice, term) in self.w.choices.open.iter().zip(&witnesses[0].0) {
            shown.vars.insert(choice.var, values.value(&self.w.t, &mut model, *term));
        }
        values.clear();
        match self.choices_that_match(&mut model, &groups, Aim::Convince, effort) {
            Answer::Unsat => {}
            Answer::Unknown(why) => return Reply::Undecided(why),
            Answer::Sat(_) if self.w.approximations.is_empty() => return Reply::Matches,
            Answer::Sat(choices) => {
                shown.vars.extend(choices.vars);
                let approximation = self
                    .w
                    .approximations
                    .iter()
                    .find(|approximation| values.holds(&self.w.t, &mut shown, approximation.condition));
                let why = approximation.unwrap_or(&self.w.approximations[0]).why.clone();
                return match self.choices_that_match(&mut model, &groups, Aim::Refute, effort) {
                    Answer::Sat(_) => Reply::Matches,
                    _ => Reply::Approximate(why),
                };
            }
        }
        let (ways, required) = self.conditions(&witnesses[..1], Aim::Convince);
        let matched = self.matched_addresses();
        let mut cone = self.w.t.reachable(&[&ways[0][..], &required, &matched].concat());
        // The input beats every address that the source can choose.
        cone.retain(|term| self.w.choices.open.iter().all(|choice| choice.var != *term));
        if !self.layout(Aim::Convince).broken_axioms(&mut self.w, &cone, &mut model).is_empty() {
            return Reply::Approximate("it needs blocks to overlap that are modelled as apart".into());
        }
        let real = self.obligations.iter().filter(|obligation| !matches!(obligation.topic, Topic::Addresses));
        let mut failed = real.filter(|obligation| {
            [self.w.guards.term(obligation.guard), obligation.condition]
                .iter()
                .all(|term| values.holds(&self.w.t, &mut shown, *term))
        });
        match failed.next() {
            Some(obligation) => Reply::None(Box::new(Refutation { obligation: obligation.clone(), model: shown })),
            None => Reply::Approximate("it depends on where the source puts its locals".into()),
        }
    }

    /// Whether the source has undefined behaviour on every input, for the first witness's choices.
    pub fn is_vacuous(&mut self, witnesses: &[Witness], effort: Effort) -> bool {
        let (required, layout) = (self.conditions(witnesses, Aim::Prove).1, self.layout(Aim::Prove));
        !required.is_empty()
            && matches!(self.prover.find(&mut self.w, Vec::new(), &required, &layout, effort), Answer::Unsat)
    }

    /// The steps of a proof by these witnesses, or with `None` of one by [`Self::attack_all_choices`].
    pub fn certificate(&self, witnesses: Option<&[Witness]>) -> Certificate {
        certificate::of_unrolling(self, witnesses)
    }
}
