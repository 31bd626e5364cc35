//! Guesses at the source's open choices that would make one of its values equal one of the target's.
//!
//! Any guess is sound that keeps the order of the choices: none is settled twice, and none depends on a reading of
//! undef that the operation which made it does not see.

use llrefine_num::Bits;
use llrefine_sem::Unknown;
use llrefine_sem::pure::{nan_choice, resized_wish};
use llrefine_sem::value;
use llrefine_sem::{Lane, Set, Val, World};
use llrefine_term::Term;
use rustc_hash::FxHashMap;

/// A choice of an earlier operation is left alone once this many terms have been made since.
const PATIENCE: usize = 3000;

struct Open {
    var: Term,
    /// The readings of undef that it may depend on.
    reads: Set,
    /// Whether the instruction itself made it.
    own: bool,
}

/// The open choices that a lane's bits rest on.
pub struct Pending {
    choices: Vec<Open>,
    /// Whether the instruction itself made any of them.
    pub chooses: bool,
    /// Whether any is a wish for the bits of a float.
    pub of_floats: bool,
}

/// A term for each of some choices.
pub struct Settlement {
    vars: Vec<Term>,
    map: FxHashMap<Term, Term>,
}

/// How the choices are guessed, the likeliest way first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Each result is wished to be the target's, and no other freedom is taken.
    Plain,
    /// Earlier results that are wider than the target's pass their operands' NaNs on whole.
    Passive,
    /// Earlier results are wished to have the other sign, as before a negation.
    Opposite,
    /// Every freedom is taken.
    Bold,
}

impl Pending {
    /// `own` has the choices that the instruction made.
    pub fn of(w: &mut World, lane: Lane, own: &[Term]) -> Pending {
        let (instance, now) = (w.instance, w.t.len());
        w.choices.of_numbers.retain(|it| it.instance == instance && now - it.var.index() < PATIENCE);
        let numbers = w.choices.of_numbers.iter().map(|it| (it.var, it.reads));
        let others = own.iter().filter(|var| w.choices.of_numbers.iter().all(|it| it.var != **var));
        let open = |(var, reads)| Open { var, reads, own: own.contains(&var) };
        let mut choices: Vec<Open> = numbers.chain(others.map(|var| (*var, Set::EMPTY))).map(open).collect();
        if let Some(oldest) = choices.iter().map(|it| it.var).min() {
            let cone = w.t.reachable_through(&[lane.bits], |term| term >= oldest);
            choices.retain(|it| cone.binary_search(&it.var).is_ok());
        }
        let of_floats = choices.iter().any(|it| is_wish(w, it.var));
        Pending { chooses: choices.iter().any(|it| it.own), of_floats, choices }
    }

    /// The ways to try for matching the target's `led`. There is at least one.
    pub fn settlements(&self, w: &mut World, tgt: Lane) -> Vec<Settlement> {
        let mut all: Vec<Settlement> = Vec::new();
        // An operation chooses the signs of its zero operands before that of its result.
        let last_zero = self.choices.iter().filter(|it| it.own && departs(w, it.var)).map(|it| it.var).max();
        let last_nan = self.choices.iter().map(|it| it.var).filter(|var| w.is(*var, Unknown::Nan)).max();
        for style in [Style::Plain, Style::Passive, Style::Opposite, Style::Bold] {
            let guess = |open: &Open| {
                Some((open.var, guess(w, open, tgt, style, [last_zero, last_nan].contains(&Some(open.var)))?))
            };
            let map: FxHashMap<Term, Term> = self.choices.iter().filter_map(guess).collect();
            if all.iter().all(|earlier| earlier.map != map) {
                all.push(Settlement { vars: map.keys().copied().collect(), map });
            }
        }
        all
    }
}

fn is_wish(w: &World, var: Term) -> bool {
    w.is(var, Unknown::Nan) || w.is(var, Unknown::Zero)
}

/// Whether it is the choice to grant a wish for a zero.
fn departs(w: &World, var: Term) -> bool {
    w.is(var, Unknown::OtherZero)
}

fn guess(w: &mut World, open: &Open, tgt: Lane, style: Style, of_result: bool) -> Option<Term> {
    let (width, is_float) = (w.t.width(open.var), is_wish(w, open.var));
    let mut wish = if departs(w, open.var) {
        if !of_result && matches!(style, Style::Plain | Style::Passive) {
            return Some(Term::FALSE);
        }
        Term::TRUE
    } else if style == Style::Passive && is_float && width > w.t.width(tgt.bits) {
        return Some(w.t.zero(width));
    } else if width == w.t.width(tgt.bits) {
        // The nearer to the target's own wish, the less there is to prove.
        match nan_choice(&w.t, tgt.bits).filter(|_| w.is(open.var, Unknown::Nan)) {
            Some([_, wish]) if !of_result && style == Style::Plain => wish,
            Some([nan, _]) => nan,
            None => tgt.bits,
        }
    } else if width == 1 {
        return Some(w.t.bool(style == Style::Bold));
    } else {
        is_float.then(|| resized_wish(&mut w.t, tgt.bits, width))??
    };
    if is_float && !open.own && style == Style::Opposite {
        let sign = w.t.constant(Bits::min_signed(width));
        wish = w.t.xor(wish, sign);
    }
    let is_listed = tgt.reads != Set::MANY && open.reads != Set::MANY;
    if is_listed && w.sets.union(open.reads, tgt.reads) == open.reads {
        return Some(wish);
    }
    let (unsteady, steady) = (w.t.or(tgt.varies, tgt.poison), like_choice(w, open.var, tgt));
    Some(w.t.ite(unsteady, steady, wish))
}

/// The target's latest choice of the same kind before `led`, which no reading of undef changes; or else zero.
fn like_choice(w: &mut World, var: Term, tgt: Lane) -> Term {
    let (made, width) = (w.choices.of_target.partition_point(|it| *it <= tgt.bits), w.t.width(var));
    let is_like = |it: &Term| w.kind_of(*it) == w.kind_of(var) && w.t.width(*it) == width;
    let like = w.choices.of_target[..made].iter().rev().take(8).copied().find(is_like);
    like.filter(|it| value::may_adopt(w, *it)).unwrap_or_else(|| w.t.zero(width))
}

impl Settlement {
    pub fn apply(&mut self, w: &mut World, lane: Lane) -> Lane {
        let Some(oldest) = self.vars.iter().min().copied() else { return lane };
        let [bits, poison, varies] =
            [lane.bits, lane.poison, lane.varies].map(|it| w.t.substitute_from(oldest, it, &mut self.map));
        Lane { bits, poison, varies, ..lane }
    }

    /// Makes the choices so in each lane of the instruction's value. Elsewhere they stay variables, for good.
    pub fn commit(&mut self, w: &mut World, value: &mut Val) {
        value.iter_mut().for_each(|lane| *lane = self.apply(w, *lane));
        w.choices.of_numbers.retain(|it| !self.vars.contains(&it.var));
    }
}
