//! Makes a counterexample easier to read: no undef or poison that it does not need, and small numbers.

use llrefine_kernel::{Aim, Unrolled, Witness};
use llrefine_num::Bits;
use llrefine_sem::Unknown;
use llrefine_term::{Evaluator, Model, Term};

/// The most terms that are evaluated in all.
const WORK: usize = 60_000;

/// The model, with simpler values wherever every witness still fails.
pub fn simplify(u: &mut Unrolled, witnesses: &[Witness], aim: Aim, model: &Model) -> Model {
    let (ways, required) = u.conditions(witnesses, aim);
    let (w, mut model) = (u.world(), model.clone());
    let t = &w.t;
    let mut tries = WORK / t.reachable(&[ways.concat(), required.clone()].concat()).len().max(1);
    let mut still_fails = |model: &mut Model| {
        let mut values = Evaluator::default();
        let mut holds = |term: &Term| values.holds(t, model, *term);
        tries = tries.saturating_sub(1);
        tries > 0 && ways.iter().all(|faults| faults.iter().any(&mut holds)) && required.iter().all(holds)
    };
    let simpler = |value: &Bits| {
        let small = [0, 1, -1, 2, 3, 4].map(|number| Bits::from_i64(value.width(), number));
        let top_bit = Bits::power_of_two(value.width(), (value.width() - value.leading_zeros()).saturating_sub(1));
        let options = small.into_iter().take(1 << value.width().min(3)).chain([top_bit]);
        options.take_while(|option| option != value).collect::<Vec<_>>()
    };
    let is_pointer = |var: Term| {
        u.target()
            .arguments
            .iter()
            .flatten()
            .any(|lane| lane.wild == Term::FALSE && t.reachable(&[lane.bits]).contains(&var))
    };
    for kind in [Unknown::IsUndef, Unknown::Poisoned, Unknown::Argument] {
        for (var, value) in model.vars.clone().into_iter().filter(|(var, _)| w.is(*var, kind) && !is_pointer(*var)) {
            let mut works = |option: &Bits| {
                model.vars.insert(var, option.clone());
                still_fails(&mut model)
            };
            let best = simpler(&value).into_iter().find(&mut works).unwrap_or(value);
            model.vars.insert(var, best);
        }
    }
    // Each pointer argument goes to the start of a small block.
    for pointer in u.target().arguments.iter().flatten().filter(|lane| lane.wild == Term::FALSE) {
        let [block, address] =
            [pointer.block, pointer.bits].map(|term| Evaluator::default().value(t, &mut model, term));
        let mut moved = model.clone();
        for ((func, at), value) in moved.apps.iter_mut().filter(|entry| entry.0.1[..] == [block.clone()]) {
            match w.kind_of_function(*func) {
                Some(Unknown::Base) if value.width() == address.width() && !at[0].is_zero() => *value = address.clone(),
                Some(Unknown::Size) if !at[0].is_zero() => *value = Bits::new(value.width(), 256),
                _ => {}
            }
        }
        if !address.is_zero() && still_fails(&mut moved) {
            model = moved;
        }
    }
    for kind in [Unknown::Undef, Unknown::Poison, Unknown::Behaviour, Unknown::Data, Unknown::Answer] {
        for (key, value) in model
            .apps
            .clone()
            .into_iter()
            .filter(|(key, value)| w.kind_of_function(key.0) == Some(kind) && !value.is_zero())
        {
            model.apps.insert(key.clone(), Bits::zero(value.width()));
            if !still_fails(&mut model) {
                model.apps.insert(key, value);
            }
        }
    }
    model
}
