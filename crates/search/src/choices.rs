//! Decides an unrolled pair: finds witnesses for the source's choices until they cover every input, or one input
//! beats all choices.

use super::invert::Inverter;
use llrefine_kernel::{Aim, Attack, Refutation, Reply, Shown, Topic, Unrolled, Witness, Workbench};
use llrefine_num::{Bits, Rng};
use llrefine_sem::{Choice, Domain, Unknown};
use llrefine_solver::Effort;
use llrefine_term::{Evaluator, Interpretation, Model, Term};
use rustc_hash::FxHashMap;

pub enum Decision<'a> {
    /// By these witnesses, or with `None` by one query over all choices.
    Proved(Shown<'a>, Option<Vec<Witness>>),
    /// There is no counterexample within the bounds.
    Holds,
    Refuted(Box<Refutation>),
    /// What is wrong, if anything, rests on this approximation.
    Approximate(String),
    Undecided(String),
}

const PARTLY_UNDEF: &str =
    "it can go wrong only when an input is undef in part, so that it has some values and not all";

/// After this many rounds, the witnesses are unlikely to cover every input soon.
const STALLED: usize = 4;

/// Terms to try for each choice, the likeliest first.
fn candidates(u: &mut Unrolled) -> Vec<Vec<Term>> {
    let lanes = |topic: &Topic| if let Topic::Differs { difference, .. } = topic { difference.lanes } else { None };
    let pairs: Vec<_> = u.obligations().iter().filter_map(|obligation| lanes(&obligation.topic)).collect();
    let values =
        u.target().steps.iter().rev().flat_map(|step| &step.value).chain(u.target().arguments.iter().flatten());
    let pool: Vec<Term> =
        u.world().choices.of_target.iter().copied().chain(values.map(|lane| lane.bits)).take(200).collect();
    let (choices, w) = (u.world().choices.open.clone(), &mut u.bench());
    let mut inverter = Inverter::new(w, &pairs.iter().map(|pair| pair.0.bits).collect::<Vec<_>>());
    pairs.iter().for_each(|(source, target)| inverter.want(w, source.bits, target.bits));
    let usual = |choice: &Choice| match choice.domain {
        Domain::Any => choice.hint.unwrap_or_else(|| zero_like(w, choice.var)),
        Domain::Member(input) => choice.hint.unwrap_or(input),
        Domain::Address => choice.hint.unwrap_or(choice.var),
    };
    let usual: Vec<Term> = choices.iter().map(usual).collect();
    let mut closed: FxHashMap<Term, Term> =
        choices.iter().map(|choice| choice.var).zip(usual.iter().copied()).collect();
    let mut early: FxHashMap<Term, Term> =
        w.readings.unsettled.clone().into_iter().map(|it| (it, zero_like(w, it))).collect();
    let mut lists = Vec::new();
    for (choice, usual) in choices.iter().zip(usual) {
        let width = w.t.width(choice.var);
        let inverses = inverter.found.get(&choice.var).into_iter().flatten();
        let inverses: Vec<Term> = inverses.map(|term| w.terms().substitute(*term, &mut closed)).collect();
        let mut list = match choice.domain {
            Domain::Address => vec![usual],
            Domain::Member(input) => {
                let readings = w.readings.of_input.get(&input).cloned().unwrap_or_default();
                let direct = inverses.iter().filter(|term| readings.contains(term));
                direct
                    .copied()
                    .chain([usual])
                    .chain(readings.iter().rev().take(64).copied())
                    .chain([input])
                    .chain(w.members_of(input).into_iter().skip(readings.len()))
                    .chain(inverses.clone())
                    .collect()
            }
            Domain::Any => {
                let edges = [
                    Bits::zero(width),
                    Bits::ones(width),
                    Bits::new(width, 1),
                    Bits::min_signed(width),
                    Bits::max_signed(width),
                ];
                let edges = edges.map(|edge| w.terms().constant(edge));
                let hint = choice.hint.filter(|_| choice.fixed);
                let alike = pool.iter().copied().filter(|term| w.t.width(*term) == width).take(16);
                let alike: Vec<Term> = alike.collect();
                // What a fixed choice should be for one reading, or for one byte, is a poor guess for all.
                let (apt, poor): (Vec<Term>, Vec<Term>) = inverses
                    .into_iter()
                    .partition(|term| !choice.fixed || w.terms().substitute(*term, &mut early) == *term);
                let later = if poor.is_empty() {
                    [&[usual], &edges[..], &alike].concat()
                } else {
                    [&alike, &poor, &[usual][..], &edges].concat()
                };
                hint.into_iter().chain(apt).chain(later).collect()
            }
        };
        if choice.fixed && choice.domain != Domain::Address {
            list.iter_mut().for_each(|term| *term = w.terms().substitute(*term, &mut early));
        }
        lists.push(list);
    }
    lists
}

fn zero_like(w: &mut Workbench, term: Term) -> Term {
    let width = w.t.width(term);
    w.terms().zero(width)
}

fn constant(u: &mut Unrolled, value: Bits) -> Term {
    u.bench().terms().constant(value)
}

pub fn first_witness(u: &mut Unrolled) -> Witness {
    first_of(&candidates(u), u)
}

fn first_of(candidates: &[Vec<Term>], u: &mut Unrolled) -> Witness {
    let choices = u.world().choices.open.clone();
    let first = |(list, choice): (&Vec<Term>, &Choice)| {
        list.iter().copied().find(|term| u.allows(choice, *term)).unwrap_or(choice.var)
    };
    Witness(candidates.iter().zip(&choices).map(first).collect())
}

struct Game<'u, 'a> {
    u: &'u mut Unrolled<'a>,
    effort: Effort,
    candidates: Vec<Vec<Term>>,
    witnesses: Vec<Witness>,
}

impl Game<'_, '_> {
    /// A witness that matches the target in a model, as one group reads it. With `lawful`, one that a proof may use.
    fn lift(&mut self, model: &mut Model, group: usize, lawful: bool) -> Option<Witness> {
        let (choices, u) = (self.u.world().choices.open.clone(), &mut *self.u);
        let mut permissions = if lawful { u.permission_copies(group) } else { FxHashMap::default() };
        for copy in permissions.values_mut() {
            let value = model.var(&u.world().t, *copy);
            *copy = constant(u, value);
        }
        let matches = u.matches(model, group, Aim::Refute, permissions);
        let (mut seen, cone) = (model.clone(), u.world().t.reachable(&[matches]));
        for (var, copy) in u.copies(group) {
            seen.vars.insert(var, Evaluator::default().value(&u.world().t, model, copy));
        }
        let mut values = Evaluator::default();
        let (mut options, mut among, mut required) = (Vec::new(), vec![matches], vec![matches]);
        for (at, choice) in choices.iter().enumerate() {
            let matters = cone.binary_search(&choice.var).is_ok();
            let terms = [self.witnesses[group].0[at]]
                .into_iter()
                .chain(self.candidates[at].iter().copied().filter(|_| matters));
            let mut own: Vec<(Bits, Term)> = Vec::new();
            for term in terms {
                let value = values.value(&u.world().t, &mut seen, term);
                let is_new = own.iter().all(|option| option.0 != value) && (!lawful || u.allows(choice, term));
                own.extend(is_new.then_some((value, term)));
            }
            let equal = |option: &(Bits, Term)| {
                let value = constant(u, option.0.clone());
                u.bench().terms().eq(choice.var, value)
            };
            let equal: Vec<Term> = own.iter().map(equal).collect();
            let listed = u.bench().terms().any(equal);
            among.push(listed);
            required.extend((lawful && choice.domain != Domain::Any).then_some(listed));
            options.push(own);
        }
        let mut solve = |query: &[Term]| u.bench().satisfy(query, self.effort);
        let mut found = solve(&among).or_else(|| solve(&required))?;
        let mut terms = Vec::new();
        for (choice, options) in choices.iter().zip(options) {
            let solved = Evaluator::default().value(&u.world().t, &mut found, choice.var);
            let works = |option: &(Bits, Term)| {
                found.vars.insert(choice.var, option.0.clone());
                option.0 == solved
                    || cone.binary_search(&choice.var).is_err()
                    || Evaluator::default().holds(&u.world().t, &mut found, matches)
            };
            let (value, term) =
                options.into_iter().find(works).unwrap_or_else(|| (solved.clone(), constant(u, solved)));
            found.vars.insert(choice.var, value);
            terms.push(term);
        }
        Some(Witness(terms)).filter(|witness| !self.witnesses.contains(witness))
    }

    /// A wholly undef input lets the source match most values, so a counterexample with one tends to need special
    /// values of the other inputs, such as zero. Tries small numbers for them.
    fn guess(&mut self, model: &Model) -> Option<Box<Refutation>> {
        const REPLIES: usize = 12;
        let (ways, required) = self.u.conditions(&self.witnesses, Aim::Convince);
        let cone = self.u.world().t.reachable(&[ways.concat(), required.clone()].concat());
        let is_input = |var: &&Term| {
            matches!(self.u.world().kind_of(**var), Some(Unknown::Argument | Unknown::Reading | Unknown::Copy))
                && self.u.world().is_var(**var)
        };
        let inputs: Vec<Term> = cone.iter().filter(is_input).copied().collect();
        let (mut rng, mut replies) = (Rng::new(0), 0);
        for _ in 0..(40_000 / cone.len().max(1)).min(400) {
            let (t, mut model, mut values) = (&self.u.world().t, model.clone(), Evaluator::default());
            model.vars.extend(inputs.iter().map(|var| (*var, Bits::from_i64(t.width(*var), rng.below(4) as i64 - 1))));
            let mut holds = |term: &Term| values.holds(t, &mut model, *term);
            if replies < REPLIES
                && ways.iter().all(|faults| faults.iter().any(&mut holds))
                && required.iter().all(holds)
            {
                replies += 1;
                if let Reply::None(refutation) = self.u.reply(&self.witnesses, model, Effort::Glance) {
                    return Some(refutation);
                }
            }
        }
        None
    }

    /// The source may have an answer to value after value, as with a NaN's payload, while poison or undefined behaviour
    /// in the target beats all its choices at once.
    fn look_beyond_values(&mut self) -> Option<Box<Refutation>> {
        let model = self.u.attack_beyond_values(&self.witnesses)?;
        let simple = super::shrink::simplify(self.u, &self.witnesses, Aim::Convince, &model);
        [simple, model].into_iter().find_map(|model| match self.u.reply(&self.witnesses, model, Effort::Brief) {
            Reply::None(refutation) => Some(refutation),
            _ => None,
        })
    }

    fn answer(&mut self, model: &mut Model, lawful: bool) -> bool {
        let mut groups = self.u.groups(&self.witnesses);
        groups.sort_unstable();
        groups.dedup();
        let witness = groups.into_iter().rev().take(4).find_map(|group| self.lift(model, group, lawful));
        witness.map(|witness| self.witnesses.push(witness)).is_some()
    }
}

/// With `aim` [`Aim::Prove`], the loops must end within their bounds.
pub fn decide<'a>(u: &mut Unrolled<'a>, mut aim: Aim, effort: Effort) -> Decision<'a> {
    let candidates = candidates(u);
    let witnesses = vec![first_of(&candidates, u)];
    let mut game = Game { u, effort, candidates, witnesses };
    let (rounds, mut approximation) = (if effort == Effort::Full { 40 } else { 12 }, None);
    for round in 0..=rounds {
        if round == STALLED
            && let Some(refutation) = game.look_beyond_values()
        {
            return Decision::Refuted(refutation);
        }
        let attack = match round < rounds {
            true => game.u.attack(&game.witnesses, aim, effort),
            false if effort == Effort::Full => game.u.attack_all_choices(aim, effort),
            false => break,
        };
        let model = match attack {
            Attack::Proved(shown) => return Decision::Proved(shown, (round < rounds).then_some(game.witnesses)),
            Attack::Nothing => return approximation.map_or(Decision::Holds, Decision::Approximate),
            Attack::Undecided(why) => return Decision::Undecided(why),
            Attack::Found(model) => model,
        };
        let simple = super::shrink::simplify(game.u, &game.witnesses, aim, &model);
        let mut reply = game.u.reply(&game.witnesses, simple.clone(), effort);
        if !matches!(reply, Reply::None(_)) && (simple.vars != model.vars || simple.apps != model.apps) {
            reply = game.u.reply(&game.witnesses, model.clone(), effort);
        }
        let (mut model, convincing) = (model, aim == Aim::Convince);
        let has_undef_inputs = game.u.world().choices.open.iter().any(|it| matches!(it.domain, Domain::Member(_)));
        let needs_partial_undef = matches!(reply, Reply::Matches) && has_undef_inputs;
        let why = match reply {
            Reply::None(refutation) => return Decision::Refuted(refutation),
            Reply::Undecided(why) => return Decision::Undecided(why),
            Reply::Matches if game.answer(&mut model, !convincing) => continue,
            Reply::Matches if aim == Aim::Prove && game.u.cut() != [Term::FALSE; 2] => {
                return Decision::Undecided("a loop may pass its bound".into());
            }
            Reply::Matches if needs_partial_undef => PARTLY_UNDEF.into(),
            Reply::Matches => "no rule was found for the choices of the source".into(),
            Reply::Approximate(why) => why,
        };
        if convincing {
            return Decision::Approximate(approximation.unwrap_or(why));
        }
        if needs_partial_undef && let Some(refutation) = game.guess(&model) {
            return Decision::Refuted(refutation);
        }
        (aim, approximation) = (Aim::Convince, Some(why));
    }
    approximation.map_or_else(
        || Decision::Undecided("no rule was found for the choices of the source".into()),
        Decision::Approximate,
    )
}
