//! LangRef "Pointer Capture": what the outermost function's `captures(...)` promises of its body.
//!
//! Whether a pointer is captured depends on what the environment does with it, so it is known only between bounds. If
//! the target makes a new promise, any use that may break it stands in the way of a proof, and a counterexample needs
//! the pointer to be seen to leave. If both sides make the promise, a use in the target is excused by one in the source.

use super::Route;
use super::provenance;
use super::rule;
use super::{Bounds, Rule, captures};
use crate::Unknown;
use crate::exec::{Exec, Guard, Res};
use crate::memory;
use crate::value;
use crate::value::{Lane, lane_types};
use crate::world::World;
use llrefine_ir::{Attribute, Attrs, Captured, CastOp, Flags, Inst, IntPredicate, Op, Operand, Type, Value};
use llrefine_term::{Kind, Term};
use rustc_hash::FxHashMap;

const BROKEN: &str = "a pointer is captured against its `captures(...)`";

bitflags::bitflags! {
    /// The parts of a pointer, in the order of the flags of a callee's behaviour.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Capture: u64 {
        const IS_NULL = 1;
        const ADDRESS = 1 << 1;
        const READ = 1 << 2;
        const WRITE = 1 << 3;
    }
}

impl Capture {
    pub const PROVENANCE: Capture = Capture::READ.union(Capture::WRITE);

    pub fn of(Captured { address_is_null, address, read_provenance, provenance }: Captured) -> Capture {
        let parts = [address_is_null, address, read_provenance, provenance];
        Capture::all().iter().zip(parts).filter_map(|(part, is_there)| is_there.then_some(part)).collect()
    }
}

/// The parts of a parameter that may be captured: through the function's result, or in any other way.
fn allowed_parts(attrs: &Attrs, by_result: bool) -> Capture {
    Capture::of(if by_result { captures(attrs).ret } else { captures(attrs).other })
}

/// A store of a parameter that must not be captured. It is captured if it is still there at the return.
pub(super) struct Stored {
    parameter: usize,
    place: Lane,
    pointer: Lane,
    guard: Guard,
    /// When the pointer is surely based on the parameter.
    based: Term,
}

/// The parameters of this side that may not have one of `parts` captured.
fn barred(x: &Exec, parts: Capture, by_result: bool) -> Vec<usize> {
    let parameters = x.frames[0].function.param_attrs.iter().enumerate();
    parameters.filter(|(_, attrs)| !allowed_parts(attrs, by_result).contains(parts)).map(|(at, _)| at).collect()
}

/// Whether this is the target, and it rules out one of `parts` that the source allows.
fn is_newly_barred(x: &Exec, parameter: usize, parts: Capture, by_result: bool) -> bool {
    let [old, new] =
        [x.source.function, x.target.function].map(|it| allowed_parts(&it.param_attrs[parameter], by_result));
    !x.w.is_source() && (old - new).intersects(parts)
}

pub(crate) fn may_not_capture(x: &Exec, parts: Capture) -> bool {
    !barred(x, parts, false).is_empty()
}

/// Whether some lane of an operand is based on a parameter.
fn holds_parameter(x: &mut Exec, operand: &Operand, lanes: &[Lane], parameter: usize) -> Bounds {
    let (origin, mut any) = (provenance::outermost_origin(x, operand), Bounds::NEVER);
    for (lane, ty) in lanes.iter().zip(lane_types(&operand.ty)).filter(|_| origin.may_be(parameter)) {
        let based = match ty {
            Type::Ptr(_) => provenance::based_on(x, (0, origin), *lane, parameter),
            _ => Bounds::at_most(Term::TRUE),
        };
        // The text does not tell the parameter from an undef that it was merged with.
        let own = x.run.arguments[parameter].first().copied().unwrap_or(*lane);
        let ways = [lane.varies, x.w.t.ne(lane.block, own.block)];
        let is_another = x.w.t.any(ways);
        let is_another = x.w.and_not(is_another, own.varies);
        let is_vague = x.w.t.or(lane.poison, is_another);
        let sure = x.w.and_not(based.sure, is_vague);
        any = Bounds { sure: x.w.t.or(any.sure, sure), may: x.w.t.or(any.may, based.may) };
    }
    any
}

/// These parts of a parameter are captured where `captured` holds, though this side promises that some are not.
fn break_capture_promise(
    x: &mut Exec,
    parameter: usize,
    route: Route,
    (parts, by_result): (Capture, bool),
    captured: Bounds,
) {
    if is_newly_barred(x, parameter, parts, by_result) {
        rule::undefined_within(x, captured, BROKEN, Rule::Captures(parameter), &[]);
    } else {
        rule::perhaps_undefined_if(x, captured.may, Rule::CapturesOnBothSides(parameter, route), &[x.state.index]);
    }
}

/// The source's promise is still kept if nobody uses what was captured. But no counterexample may risk that.
fn approximate_sources_promise(w: &mut World, captured: Term) {
    if w.is_source() {
        w.approximate_if(captured, "the source may break its `captures(...)`");
    }
}

/// The pointer itself is left to the caller. If nothing of it may be captured, that is undefined on either side.
fn pointer_leaves(x: &mut Exec, parameter: usize, by_result: bool, when: Bounds) {
    let allowed = allowed_parts(&x.frames[0].function.param_attrs[parameter], by_result);
    if !allowed.contains(Capture::ADDRESS) {
        approximate_sources_promise(x.w, when.may);
    }
    break_capture_promise(x, parameter, Route::Result, (Capture::all(), by_result), when);
    if allowed.is_empty() {
        x.undefined_if(when.sure, BROKEN);
    }
}

/// These parts of an operand are captured `when`, other than through the result.
pub(crate) fn note_capture(
    x: &mut Exec,
    operand: &Operand,
    lanes: &[Lane],
    route: Route,
    parts: Capture,
    when: Bounds,
) {
    for parameter in barred(x, parts, false) {
        let based = holds_parameter(x, operand, lanes, parameter);
        let captured = rule::both(x.w, based, when);
        approximate_sources_promise(x.w, captured.sure);
        break_capture_promise(x, parameter, route, (parts, false), captured);
    }
}

/// An operand is stored through `place`, where `active` holds.
pub(crate) fn note_stored(x: &mut Exec, operand: &Operand, lanes: &[Lane], place: (&Operand, Lane), active: Term) {
    let barred = self::barred(x, Capture::all(), false);
    if barred.is_empty() || x.frame().is_private(place.0) && !x.frame().copies_memory() {
        return;
    }
    note_capture(x, operand, lanes, Route::Store, Capture::all(), Bounds::at_most(active));
    let is_callers = memory::objects_of(x.w, place.1.targets).is_empty();
    for parameter in
        barred.into_iter().filter(|_| operand.ty == Type::Ptr(0) && is_callers && x.w.instance == 0).collect::<Vec<_>>()
    {
        let based = holds_parameter(x, operand, lanes, parameter).sure;
        let based = x.w.t.and(based, active);
        x.promises.stored.push(Stored { parameter, place: place.1, pointer: lanes[0], guard: x.state.guard, based });
    }
}

/// The outermost function returns, with this operand if any.
pub(crate) fn keep_capture_promises(x: &mut Exec, result: Option<(&Operand, &[Lane])>) -> Res<()> {
    // The caller cannot find a pointer in memory that has been freed, or that an attribute erases on return.
    let erases = |attrs: &Attrs| attrs.has(Attribute::Initializes) || attrs.has(Attribute::DeadOnReturn);
    let may_be_erased = x.frames[0].function.param_attrs.iter().any(erases);
    for at in 0..x.promises.stored.len() {
        let Stored { parameter, place, pointer, guard, based } = x.promises.stored[at];
        if memory::read_bytes(x, place, x.w.address_bits / 8, 1, true)? == pointer {
            let (memory, may) = (x.state.memory.clone(), x.w.t.and(x.w.guards.term(guard), based));
            let is_readable = if may_be_erased { Term::FALSE } else { memory::alive(x.w, &memory, place) };
            let sure = x.w.t.and(may, is_readable);
            pointer_leaves(x, parameter, false, Bounds { sure, may });
        }
    }
    let Some((operand, lanes)) = result else { return Ok(()) };
    let has_pointers = lane_types(&operand.ty).iter().any(|ty| matches!(ty, Type::Ptr(_)));
    for parameter in barred(x, Capture::all(), has_pointers) {
        let returned = holds_parameter(x, operand, lanes, parameter);
        pointer_leaves(x, parameter, true, returned);
    }
    for parameter in barred(x, Capture::all(), false).into_iter().filter(|_| !has_pointers) {
        let revealed = lanes.iter().map(|lane| reveals(x, *lane, parameter)).collect::<Vec<_>>();
        let revealed = x.w.t.any(revealed);
        approximate_sources_promise(x.w, revealed);
        if is_newly_barred(x, parameter, Capture::all(), false) {
            x.undefined_if(revealed, BROKEN);
        }
        let is_computed = barred(x, Capture::ADDRESS, false).contains(&parameter)
            && lanes.iter().any(|lane| is_computed_from(x, lane.bits, parameter));
        break_capture_promise(
            x,
            parameter,
            Route::Result,
            (Capture::ADDRESS, false),
            Bounds::at_most(x.w.t.bool(is_computed)),
        );
    }
    Ok(())
}

/// When a returned number is sure to give away a part of a parameter that may not be captured.
fn reveals(x: &mut Exec, number: Lane, parameter: usize) -> Term {
    let [pointer] = x.run.arguments[parameter][..] else { return Term::FALSE };
    let (address, is_barred) = (value::known_defined(x.w, pointer).bits, |x: &Exec, part| {
        is_newly_barred(x, parameter, part, false) || x.w.is_source() && barred(x, part, false).contains(&parameter)
    });
    if !x.w.precision.expand || number.varies != Term::FALSE {
        return Term::FALSE;
    }
    let is_exposed = memory::side(x.w).exposed.iter().any(|it| (it.bits, it.block) == (number.bits, pointer.block));
    if is_exposed {
        return x.w.t.not(number.poison);
    }
    // A load depends on the address too, and captures nothing.
    let loads = x.w.t.reachable(&[number.bits]).into_iter().any(|it| matches!(x.w.t.node(it).kind, Kind::App(_)));
    if loads || !x.w.is_var(address) || !is_barred(x, Capture::ADDRESS) {
        return Term::FALSE;
    }
    let other = x.w.var_of(Unknown::OtherAddress, &[address], 0, x.w.t.width(address));
    let elsewhere = x.w.t.substitute(number.bits, &mut FxHashMap::from_iter([(address, other)]));
    let conditions = [x.w.t.ne(number.bits, elsewhere), x.w.nonzero(address), x.w.nonzero(other)];
    let differs = x.w.t.all(conditions);
    x.w.and_not(differs, number.poison)
}

/// Whether a number is computed from a parameter's address, other than by a load or by a choice between two numbers.
fn is_computed_from(x: &Exec, number: Term, parameter: usize) -> bool {
    let (t, mut seen, mut pending) = (&x.w.t, rustc_hash::FxHashSet::default(), vec![number]);
    let may_tell_null = !barred(x, Capture::IS_NULL, false).contains(&parameter);
    while let Some(term) = pending.pop() {
        if x.w.is(term, Unknown::Argument) && x.w.numbers_of(term).first() == Some(&(parameter as u32)) {
            return true;
        }
        let operands = match t.node(term).kind {
            Kind::App(_) => &[],
            Kind::Eq if may_tell_null && tests_an_argument_for_null(x.w, term) => &[],
            Kind::Ite => &t.node(term).args[1..],
            _ => &t.node(term).args[..],
        };
        pending.extend(operands.iter().filter(|operand| seen.insert(**operand)));
    }
    false
}

/// An argument that may be undef is a choice between two variables.
fn tests_an_argument_for_null(w: &World, equation: Term) -> bool {
    let [tested, other] = w.t.node(equation).args[..] else { return false };
    let node = w.t.node(tested);
    let readings = if node.kind == Kind::Ite { &node.args[1..] } else { &[tested][..] };
    readings.iter().all(|reading| matches!(w.t.node(*reading).kind, Kind::Var(_))) && w.t.as_u64(other) == Some(0)
}

/// Whether a number is seen to be made of constants and of arguments that hold no pointer, and of nothing else.
fn is_made_of_numbers(x: &Exec, number: Term) -> bool {
    let holds_no_pointer = |parameter: &u32| {
        let ty = x.frames[0].function.signature.params.get(*parameter as usize);
        ty.is_some_and(|ty| matches!(ty.scalar(), Type::Int(_) | Type::Float(_)))
    };
    x.w.t.reachable(&[number]).into_iter().all(|term| match x.w.t.node(term).kind {
        Kind::Var(_) => x.w.is(term, Unknown::Argument) && x.w.numbers_of(term).first().is_some_and(holds_no_pointer),
        ref kind => !matches!(kind, Kind::App(_)),
    })
}

/// A load of numbers from a private slot may read the bits of a pointer that was stored there.
pub(crate) fn note_loaded(x: &mut Exec, load: &Inst, value: &[Lane]) {
    let has_numbers = lane_types(&load.ty).iter().any(|ty| !matches!(ty, Type::Ptr(_)));
    if let Some(result) = load.result.filter(|_| has_numbers && may_not_capture(x, Capture::all()))
        && x.frame().is_private(&load.operands[0])
        && !value.iter().all(|lane| is_made_of_numbers(x, lane.bits))
    {
        let loaded = Operand { ty: load.ty.clone(), value: Value::Local(result) };
        note_capture(x, &loaded, value, Route::Store, Capture::all(), Bounds::at_most(Term::TRUE));
    }
}

/// A comparison or a cast looks at an address. That captures it only if behaviour depends on it, and then the source's
/// does too; so only new promises count. The vectoriser's overlap checks compare `captures(none)` parameters.
pub(crate) fn note_inspection(x: &mut Exec, inst: &Inst) -> Res<()> {
    let looks_at_pointers = matches!(inst.operands[0].ty.scalar(), Type::Ptr(_));
    if x.w.is_source() || !looks_at_pointers || barred(x, Capture::all(), false).is_empty() {
        return Ok(());
    }
    let is_equality = matches!(inst.op, Op::ICmp(IntPredicate::Eq | IntPredicate::Ne, _));
    let tests_null = is_equality && inst.operands.iter().any(|operand| operand.value == Value::Zero);
    for operand in inst.operands.iter().filter(|operand| operand.value != Value::Zero) {
        let parts = match inst.op {
            Op::Cast(CastOp::PtrToInt, _) => Capture::all(),
            _ if tests_null && is_null_with_its_base(x, operand) => Capture::IS_NULL,
            _ => Capture::IS_NULL | Capture::ADDRESS,
        };
        let lanes = x.operand(operand)?;
        for parameter in barred(x, parts, false) {
            // LLVM takes it that such a parameter is known to be null or not beforehand.
            let attrs = &x.target.function.param_attrs[parameter];
            let is_known = attrs.has(Attribute::Dereferenceable) || attrs.has(Attribute::DereferenceableOrNull);
            if is_newly_barred(x, parameter, parts, false) && (parts != Capture::IS_NULL || !is_known) {
                let based = holds_parameter(x, operand, &lanes, parameter);
                rule::perhaps_undefined_if(x, based.may, Rule::Captures(parameter), &[]);
            }
        }
    }
    Ok(())
}

/// Whether a pointer is a parameter, or an offset from one that can neither reach null nor leave it.
fn is_null_with_its_base(x: &Exec, pointer: &Operand) -> bool {
    let is_safe = |inst: &&Inst| matches!(inst.op, Op::GetElementPtr { flags, .. } if flags.has(Flags::INBOUNDS));
    let bases = std::iter::successors(Some(pointer), |it| Some(&x.frame().definition(it).filter(is_safe)?.operands[0]));
    bases.take(8).any(|base| matches!(base.value, Value::Local(_)) && x.frame().definition(base).is_none())
}
