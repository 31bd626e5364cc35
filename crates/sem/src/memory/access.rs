//! The one path of every access: when it is undefined, and what is recorded of it. Loads and stores are here too.

use super::atomic;
use super::blocks;
use super::globals;
use super::invariant;
use super::permission;
use super::pointer;
use super::punning;
use super::race;
use super::storage;
use super::{Mem, ObjectKind};
use crate::attr;
use crate::attr::{Bounds, Capture};
use crate::exec::{Exec, Guard, Guide, Res};
use crate::value;
use crate::value::{Lane, Set, Val, lane_count};
use crate::world::World;
use llrefine_ir::analysis::Origin;
use llrefine_ir::{Function, Inst, Intrinsic, MemoryAccess, Module, Op, Operand, Ordering, Type, Value};
use llrefine_term::Term;

/// One access: the pointer, and the operand that it came from.
#[derive(Clone, Copy)]
pub(crate) struct Reach<'a> {
    pub inst: &'a Inst,
    pub operand: &'a Operand,
    pub pointer: Lane,
    pub length: Term,
    pub align: u64,
}

/// What sets an access apart from a plain one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Manner {
    pub volatile: bool,
    /// If it is atomic, how many bytes it accesses at once.
    pub atomic: Option<u64>,
}

impl Manner {
    pub const PLAIN: Manner = Manner { volatile: false, atomic: None };

    pub fn of(module: &Module, inst: &Inst) -> Manner {
        let of_access = |access: &MemoryAccess, ty: &Type| Manner {
            volatile: access.volatile,
            atomic: access.atomic.as_ref().map(|_| module.layout.store_size(ty)),
        };
        let last = || match inst.operands.last().map(|operand| &operand.value) {
            Some(Value::Bits(bits)) => *bits,
            _ => 0,
        };
        use Intrinsic::{AtomicMemCpy, AtomicMemMove, AtomicMemSet, MemCpy, MemMove, MemSet};
        match (&inst.op, inst.intrinsic()) {
            (Op::Load(access), _) => of_access(access, &inst.ty),
            (Op::Store(access), _) => of_access(access, &inst.operands[0].ty),
            (Op::CmpXchg { access, .. } | Op::AtomicRmw(_, access), _) => of_access(access, &inst.operands[1].ty),
            (_, Some(MemCpy | MemMove | MemSet)) => Manner { volatile: last() != 0, atomic: None },
            (_, Some(AtomicMemCpy | AtomicMemMove | AtomicMemSet)) => Manner { volatile: false, atomic: Some(last()) },
            _ => Manner::PLAIN,
        }
    }
}

/// One execution of an access.
#[derive(Clone)]
pub struct Touch<'a> {
    pub inst: &'a Inst,
    /// The followed calls that it is part of, if they have metadata.
    pub calls: Vec<&'a Inst>,
    pub exclusions: Vec<Exclusion<'a>>,
    pub guard: Guard,
    pub pointer: Lane,
    pub length: Term,
    pub write: bool,
    /// In terms of the outermost function's parameters.
    pub origin: Origin,
    pub index: Term,
    pub instance: u32,
    /// How many alias scopes had been declared before it.
    pub declared: usize,
}

/// A followed callee that an access is part of, its `noalias` parameters, and what the access is based on there.
#[derive(Clone, Copy)]
pub struct Exclusion<'a> {
    pub function: &'a Function,
    pub exclusive: u64,
    pub origin: Origin,
}

/// What a call with alias metadata may access: one byte, which the environment picks.
#[derive(Clone)]
pub struct Footprint<'a> {
    pub touch: Touch<'a>,
    /// Where the call is made, whether or not it accesses that byte.
    pub guard: Guard,
    /// The shared memory before the call and after it.
    pub around: [Mem; 2],
}

/// What one side remembers of its accesses, beyond the memory that they leave.
pub(crate) struct Accesses<'a> {
    pub(super) races: race::Races,
    /// The loads so far, if the source has an invariant one.
    pub(super) loads: Option<Vec<invariant::Load<'a>>>,
    /// Where pointers to objects were stored, with those objects.
    pub(super) pointer_stores: Vec<(Lane, Set)>,
}

impl Accesses<'_> {
    /// `followed` are the callees whose bodies are part of the source.
    pub fn new(module: &Module, source: &Function, followed: &std::collections::BTreeSet<llrefine_ir::Name>) -> Self {
        let bodies = followed.iter().filter_map(|name| module.function(name)).chain([source]);
        Accesses {
            races: race::Races::of(module, bodies),
            loads: invariant::log_for(module, source),
            pointer_stores: Vec::new(),
        }
    }
}

/// What is undefined about an access, where `active` holds. Gives when a read sees poison, whatever is there.
pub(crate) fn check_access<'a>(x: &mut Exec<'a, '_>, reach: Reach<'a>, write: bool, active: Term) -> Term {
    if let Some(hidden) = super::elements::check_each(x, reach, write, active) {
        return hidden;
    }
    let (Reach { operand, length, .. }, manner) = (reach, Manner::of(x.module, reach.inst));
    pointer::note_address_space(x.w, reach.pointer, &operand.ty);
    let ill_defined = value::ill_defined(x.w, reach.pointer);
    let pointer = value::settled(x.w, reach.pointer);
    let address = blocks::address(x.w, pointer);
    undefined_where(x, active, ill_defined, "an access through a poison or undef pointer");
    let misaligned = blocks::misaligned(x.w, address, reach.align);
    check_alignment_is_fixed(x.w, pointer, reach.align);
    undefined_where(x, active, misaligned, "a misaligned access");
    let mut hidden = Term::FALSE;
    if manner.volatile {
        // LangRef "Volatile Memory Accesses": the address need not be memory. "Pointer Capture": it is captured.
        attr::note_capture(x, operand, &[pointer], attr::Route::Store, Capture::all(), Bounds::exactly(active));
    } else {
        check_is_memory(x, Reach { pointer, ..reach }, write, active);
        hidden = race::check_race(x, Reach { pointer, ..reach }, manner, write, active);
    }
    globals::approximate_unaddressed(x, pointer);
    permission::check_ownership(x, pointer, length, active);
    let forbidden = attr::keep_memory_promises(x, operand, pointer, write, active);
    let early =
        attr::note_initialisation(x, (operand, pointer), Some(length), (write, manner), Bounds::exactly(active));
    let touch = self::touch(x, reach.inst, (pointer, attr::outermost_origin(x, operand)), length, write, active);
    x.run.touches.push(Touch { exclusions: attr::exclusions(x, attr::local_origin(x, operand)), ..touch });
    x.w.t.any([hidden, forbidden, early])
}

fn undefined_where(x: &mut Exec, active: Term, condition: Term, why: &'static str) {
    let condition = x.w.t.and(active, condition);
    x.undefined_if(condition, why);
}

pub(crate) fn touch<'a>(
    x: &mut Exec<'a, '_>,
    inst: &'a Inst,
    (pointer, origin): (Lane, Origin),
    length: Term,
    write: bool,
    active: Term,
) -> Touch<'a> {
    let calls = x.frames.iter().filter_map(|frame| frame.call).filter(|call| !call.metadata.is_empty()).collect();
    let (guard, declared) = (x.w.extend(x.state.guard, active), x.run.declarations.len());
    let (index, instance) = (x.state.index, x.w.instance);
    Touch { inst, calls, exclusions: Vec::new(), guard, pointer, length, write, origin, index, instance, declared }
}

/// Whether a pointer's block has died. LangRef "Object Lifetime": a dead stack object may still be read.
pub(super) fn is_dead(x: &mut Exec, pointer: Lane, write: bool) -> Term {
    let memory = x.state.memory.clone();
    blocks::for_block(x.w, pointer, |w, object| {
        let alive = match object {
            Some(id) if memory.object(id).is_none() => {
                let has_ended_with_its_frame =
                    matches!(blocks::object(w, id).kind, ObjectKind::Stack | ObjectKind::ByVal);
                w.t.bool(!has_ended_with_its_frame)
            }
            Some(id) if !write && blocks::object(w, id).kind == ObjectKind::Stack => Term::TRUE,
            Some(id) => memory.object(id).map_or(Term::TRUE, |state| state.live),
            None => blocks::foreign_alive(w, &memory, pointer.block),
        };
        w.t.not(alive)
    })
}

/// The bytes must lie in a live block, which for a write must be writable.
fn check_is_memory<'a>(
    x: &mut Exec<'a, '_>,
    Reach { inst, operand, pointer, length, .. }: Reach<'a>,
    write: bool,
    active: Term,
) {
    let inside = blocks::in_bounds(x.w, pointer, length);
    let outside = x.w.t.not(inside);
    undefined_where(x, active, outside, "an access out of bounds");
    let dead = is_dead(x, pointer, write);
    undefined_where(x, active, dead, "an access to memory that is not alive");
    pointer::keep_off_null(x, pointer, &operand.ty, active);
    if write {
        let constant = blocks::for_block(x.w, pointer, |w, object| {
            w.t.bool(object.is_some_and(|id| blocks::object(w, id).kind.is_constant()))
        });
        undefined_where(x, active, constant, "a write to a constant");
        permission::check_writable(x, pointer, length, Manner::of(x.module, inst), active);
    }
}

fn check_alignment_is_fixed(w: &mut World, pointer: Lane, align: u64) {
    if w.sampler.is_some()
        && blocks::objects_of(w, pointer.targets).iter().any(|id| blocks::object(w, *id).align < align)
    {
        pointer::observe_address(w, pointer);
    }
}

pub(super) fn reach<'a>(
    x: &mut Exec<'a, '_>,
    inst: &'a Inst,
    operand: &'a Operand,
    ty: &Type,
    access: &MemoryAccess,
) -> Res<Reach<'a>> {
    let layout = &x.module.layout;
    let length = x.w.t.int(x.w.address_bits, layout.store_size(ty));
    Ok(Reach {
        inst,
        operand,
        pointer: x.operand(operand)?[0],
        length,
        align: access.align.unwrap_or(layout.abi_align(ty)),
    })
}

/// Whether an access takes part in synchronisation. One to a local that no other thread can reach does not.
pub(super) fn is_ordered<'a>(x: &Exec<'a, '_>, reach: Reach<'a>, access: &MemoryAccess) -> bool {
    let is_ordered = access.atomic.as_ref().is_some_and(|atomic| atomic.ordering != Ordering::Unordered);
    is_ordered && !(x.w.precision.bytes && x.frame().is_private(reach.operand))
}

pub(crate) fn load_inst<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    inst: &'a Inst,
    access: &MemoryAccess,
) -> Res<Val> {
    let reach = self::reach(x, inst, &inst.operands[0], &inst.ty, access)?;
    let hidden = check_access(x, reach, false, x.w.t.bool(lane_count(&inst.ty) > 0));
    invariant::keep_constant(x, reach);
    let mut value = if let Some(handle) = atomic::announce(x, guide, reach, access, &[])? {
        x.answer(handle, &inst.ty)
    } else if let Some(initializer) = globals::kept_initializer(x, reach.operand) {
        x.constant(initializer)?
    } else {
        let value = storage::read_value(x, reach.pointer, &inst.ty, reach.align)?;
        invariant::keep_invariant(x, reach, &value)?;
        let value = punning::punned(x, reach, value)?;
        race::raced(x, reach, value)
    };
    value.iter_mut().for_each(|lane| *lane = x.w.poison_if(*lane, hidden));
    attr::note_loaded(x, inst, &value);
    attr::apply_metadata(x, inst, value)
}

pub(crate) fn store_inst<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    inst: &'a Inst,
    access: &MemoryAccess,
) -> Res<()> {
    let [stored, place] = &inst.operands[..] else { unreachable!("a store has two operands") };
    let value = x.operand(stored)?;
    let reach = self::reach(x, inst, place, &stored.ty, access)?;
    attr::note_stored(x, stored, &value, (place, reach.pointer), Term::TRUE);
    check_access(x, reach, true, x.w.t.bool(!value.is_empty()));
    let is_announced = atomic::announce(x, guide, reach, access, &value)?.is_some();
    if !is_announced {
        race::show_stored(x, reach, &value);
    }
    if globals::kept_initializer(x, place).is_some() {
        x.w.approximate_if(
            Term::TRUE,
            "a variable that always holds its initializer is stored to, which changes nothing",
        );
    }
    if !(is_announced && atomic::may_be_overwritten(x, reach, access)) {
        storage::write_value(x, reach.pointer, &stored.ty, &value, reach.align, Term::TRUE);
    }
    Ok(())
}
