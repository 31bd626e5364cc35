//! Rules that are not followed exactly.
//!
//! Whether such a rule is broken is an unknown function of the rule and its operands, which both sides share. So an
//! unchanged site cancels, a changed one gets no proof, and no counterexample rests on the answer.

use crate::Unknown;
use crate::exec::Exec;
use crate::world::World;
use llrefine_ir::{Attr, BundleTag, MetadataKind, Name, Tag, global_name};
use llrefine_term::Term;
use std::fmt;

/// A condition that is known only from below and from above.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// Where it is known to hold. This implies `may`.
    pub sure: Term,
    pub may: Term,
}

impl Bounds {
    pub const NEVER: Bounds = Bounds::exactly(Term::FALSE);
    pub const ALWAYS: Bounds = Bounds::exactly(Term::TRUE);

    pub const fn exactly(condition: Term) -> Bounds {
        Bounds { sure: condition, may: condition }
    }

    pub const fn at_most(may: Term) -> Bounds {
        Bounds { sure: Term::FALSE, may }
    }
}

/// The ways in which a pointer may be captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    Store,
    Call,
    Result,
}

/// Two sites share their unknown only if they name equal rules.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// An attribute of the outermost function, or of one of its parameters.
    Own(Attr, Option<usize>),
    /// The same of a callee whose body is followed.
    OfCallee(Attr, Name, Option<usize>),
    /// An attribute of a call to this function, or of one of its arguments.
    AtCall(Attr, Name, Option<usize>),
    /// Metadata, with a description of its node and of the context that gives it meaning.
    Metadata(Tag<MetadataKind>, String),
    Bundle(Tag<BundleTag>),
    /// That a parameter is not read, or not written, through.
    Through {
        parameter: usize,
        write: bool,
    },
    /// The same for argument memory or for the rest, as `memory(...)` divides them.
    Location {
        arguments: bool,
        write: bool,
    },
    /// What the target alone promises not to capture of a parameter, and what both sides do.
    Captures(usize),
    CapturesOnBothSides(usize, Route),
    Initializes(usize),
    InRange((i64, i64)),
    InvariantLocal,
    ChangedGlobal(Name),
    ChangedHead,
    WrongConvention(Name),
    /// A call and its callee disagree on this attribute of a parameter.
    PassedOtherwise(llrefine_ir::Attribute, Name, usize),
    OffsetFromNull,
    /// The size and the alignment that `operator new` is asked for.
    Requested,
    /// That an `extern_weak` function is not null.
    Linked(Name),
    /// The target has more stores than the source, and `llvm.invariant.start` forbids some.
    InvariantRegion,
    Speculatable(Name),
    TailCall(Name),
    /// That of a followed callee, or with `None` of the outermost function.
    FreshResult(Option<Name>),
    LibraryResult(Name),
    HeapUse,
    LifetimeMarker,
    Race,
    SeparateStorage,
    ArithmeticFence,
    Selector,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verb = |write: &bool| if *write { "write" } else { "read" };
        match self {
            Rule::Own(attr, None) => write!(f, "`{attr}` on the function"),
            Rule::Own(attr, Some(at)) => write!(f, "`{attr}` on parameter {at}"),
            Rule::OfCallee(attr, callee, _) => write!(f, "`{attr}` of {}", global_name(callee)),
            Rule::AtCall(attr, callee, _) => write!(f, "`{attr}` on a call to {}", global_name(callee)),
            Rule::Metadata(kind, _) => write!(f, "the metadata `!{kind}`"),
            Rule::Bundle(tag) => write!(f, "the assume bundle \"{tag}\""),
            Rule::Through { parameter, write } => {
                write!(f, "the promise not to {} through parameter {parameter}", verb(write))
            }
            Rule::Location { arguments: true, write } => {
                write!(f, "the promise not to {} argument memory", verb(write))
            }
            Rule::Location { arguments: false, write } => {
                write!(f, "the promise to {} only argument memory", verb(write))
            }
            Rule::Captures(at) | Rule::CapturesOnBothSides(at, _) => write!(f, "`captures(...)` on parameter {at}"),
            Rule::Initializes(at) => write!(f, "`initializes(...)` on parameter {at}"),
            Rule::InRange(_) => f.write_str("`inrange`"),
            Rule::InvariantLocal => f.write_str("an invariant load from a local"),
            Rule::ChangedGlobal(name) => write!(f, "the change to {}", global_name(name)),
            Rule::ChangedHead => f.write_str("a change to how the function is called or compiled"),
            Rule::InvariantRegion => f.write_str("`llvm.invariant.start`"),
            Rule::WrongConvention(_) => f.write_str("a call with the wrong calling convention"),
            Rule::Linked(callee) => write!(f, "a call to the `extern_weak` {}", global_name(callee)),
            Rule::PassedOtherwise(kind, callee, _) => {
                write!(f, "`{kind}` at only one end of a call to {}", global_name(callee))
            }
            Rule::OffsetFromNull => f.write_str("an offset from null, without `null_pointer_is_valid`"),
            Rule::Requested => f.write_str("a change to what `operator new` is asked for"),
            Rule::Speculatable(callee) => write!(f, "`speculatable` on {}", global_name(callee)),
            Rule::TailCall(callee) => write!(f, "`tail` on a call to {}", global_name(callee)),
            Rule::FreshResult(_) => f.write_str("`noalias` on the result"),
            Rule::LibraryResult(callee) => write!(f, "an attribute of {}", global_name(callee)),
            Rule::HeapUse => f.write_str("`memory(...)` on a function that uses the heap"),
            Rule::LifetimeMarker => f.write_str("a lifetime marker on what is not an alloca"),
            Rule::Race => f.write_str("a race with `unordered` accesses"),
            Rule::SeparateStorage => f.write_str("`separate_storage` on a `noalias` parameter or a constant"),
            Rule::Selector => f.write_str("a `resume` with another selector than its landing pad gave"),
            Rule::ArithmeticFence => f.write_str("the loss of `llvm.arithmetic.fence`"),
        }
    }
}

/// Where `condition` holds, the rule may be broken for these operands.
pub(crate) fn perhaps_undefined_if(x: &mut Exec, condition: Term, rule: Rule, operands: &[Term]) {
    if condition == Term::FALSE || x.w.sampler.is_some() {
        return;
    }
    let why = format!("{rule} is not modelled exactly");
    let next = x.w.rules.len() as u32;
    let key = *x.w.rules.entry(rule).or_insert(next);
    let is_broken = match operands {
        [] => x.w.in_instance(0, |w| w.var(Unknown::BreaksRule, &[key], 1)),
        _ => x.w.app(Unknown::BreaksRule, &[key], operands, 1),
    };
    let broken = x.w.t.and(condition, is_broken);
    x.undefined_if(broken, "a promise may be broken");
    x.w.approximate_if(broken, why);
}

/// The same for a rule that depends on when it applies: on the events so far, and on what the caller's memory holds.
pub(crate) fn perhaps_undefined_now(x: &mut Exec, rule: Rule, operands: &[Term]) {
    let moment = [x.state.index, crate::memory::handle_of(x.w, x.state.memory.shared)];
    perhaps_undefined_if(x, Term::TRUE, rule, &[operands, &moment].concat());
}

/// The same for a promise about a followed call, which also depends on the locals that the callee can reach.
pub(super) fn perhaps_undefined_during_call(x: &mut Exec, rule: Rule, arguments: &[crate::Val]) {
    let mut operands = plain_bits(x.w, arguments);
    let given = arguments.iter().flatten().flat_map(|lane| crate::memory::objects_of(x.w, lane.targets));
    let mut reached: Vec<_> = given.chain(x.state.memory.escaped().iter().map(|(id, _)| *id)).collect();
    let mut next = 0;
    while let Some(id) = reached.get(next).copied() {
        next += 1;
        let Some(state) = x.state.memory.object(id).filter(|_| !reached[..next - 1].contains(&id)) else { continue };
        operands.push(crate::memory::handle_of(x.w, state.contents));
        reached.extend(crate::memory::objects_of(x.w, state.holds));
    }
    perhaps_undefined_now(x, rule, &operands);
}

/// The operands of a rule that speaks of these values.
pub(crate) fn plain_bits<'v>(w: &mut World, values: impl IntoIterator<Item = &'v crate::Val>) -> Vec<Term> {
    values.into_iter().flatten().map(|lane| crate::value::known_defined(w, *lane).bits).collect()
}

/// Undefined behaviour that is known only between bounds.
pub(super) fn undefined_within(x: &mut Exec, broken: Bounds, why: &'static str, rule: Rule, operands: &[Term]) {
    x.undefined_if(broken.sure, why);
    if broken.may != broken.sure {
        perhaps_undefined_if(x, broken.may, rule, operands);
    }
}

pub(super) fn both(w: &mut World, a: Bounds, b: Bounds) -> Bounds {
    Bounds { sure: w.t.and(a.sure, b.sure), may: w.t.and(a.may, b.may) }
}
