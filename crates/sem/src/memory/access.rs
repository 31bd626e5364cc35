//! The one path of every access: when it is undefined, and what is recorded of it. Loads and stores are here too.

use super::{Mem, ObjectKind, invariant, race};
use crate::attr::{Bounds, Capture};
use crate::exec::{Exec, Guard, Guide, Res};
use crate::value::{Lane, Set, Val, lane_count};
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
    pub guard: Guard,
    pub pointer: Lane,
    pub length: Term,
    pub write: bool,
    /// In terms of the outermost function's parameters.
    pub origin: Origin,
    pub index: Term,
    pub era: u32,
    /// How many alias scopes had been declared before it.
    pub declared: usize,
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
    pub fn new(module: &Module, source: &Function) -> Self {
        Accesses {
            races: race::Races::of(module, source),
            loads: invariant::log_for(module, source),
            pointer_stores: Vec::new(),
        }
    }
}

impl<'a> Exec<'a, '_> {
    /// What is undefined about an access, where `active` holds. Gives when a read sees poison, whatever is there.
    pub(crate) fn check_access(&mut self, reach: Reach<'a>, write: bool, active: Term) -> Term {
        let (Reach { operand, length, .. }, manner) = (reach, Manner::of(self.module, reach.inst));
        self.note_address_space(reach.pointer, &operand.ty);
        let ill_defined = self.w.ill_defined(reach.pointer);
        let pointer = self.w.settled(reach.pointer);
        let address = self.w.address(pointer);
        self.undefined_where(active, ill_defined, "an access through a poison or undef pointer");
        let misaligned = self.w.misaligned(address, reach.align);
        self.check_alignment_is_fixed(pointer, reach.align);
        self.undefined_where(active, misaligned, "a misaligned access");
        let mut hidden = Term::FALSE;
        if manner.volatile {
            // LangRef "Volatile Memory Accesses": the address need not be memory. "Pointer Capture": it is captured.
            self.note_capture(operand, &[pointer], Capture::all(), Bounds::exactly(active));
        } else {
            self.check_is_memory(Reach { pointer, ..reach }, write, active);
            hidden = self.check_race(Reach { pointer, ..reach }, manner, write, active);
        }
        self.doubt_unaddressed(pointer);
        self.check_ownership(pointer, length, active);
        let forbidden = self.keep_memory_promises(operand, pointer, write, active);
        let early =
            self.note_initialisation((operand, pointer), Some(length), (write, manner), Bounds::exactly(active));
        let touch = self.touch(reach.inst, (pointer, self.outermost_origin(operand)), length, write, active);
        self.run.touches.push(touch);
        self.w.t.any([hidden, forbidden, early])
    }

    fn undefined_where(&mut self, active: Term, condition: Term, why: &'static str) {
        let condition = self.w.t.and(active, condition);
        self.undefined_if(condition, why);
    }

    pub(crate) fn touch(
        &mut self,
        inst: &'a Inst,
        (pointer, origin): (Lane, Origin),
        length: Term,
        write: bool,
        active: Term,
    ) -> Touch<'a> {
        let calls =
            self.frames.iter().filter_map(|frame| frame.call).filter(|call| !call.metadata.is_empty()).collect();
        let (guard, declared) = (self.w.extend(self.state.guard, active), self.run.declarations.len());
        Touch { inst, calls, guard, pointer, length, write, origin, index: self.state.index, era: self.w.era, declared }
    }

    /// Whether a pointer's block has died. LangRef "Object Lifetime": a dead stack object may still be read.
    pub(crate) fn is_dead(&mut self, pointer: Lane, write: bool) -> Term {
        let memory = self.state.memory.clone();
        self.w.for_block(pointer, |w, object| {
            let alive = match object {
                Some(id) if !write && w.object(id).kind == ObjectKind::Stack => Term::TRUE,
                Some(id) => memory.object(id).map_or(Term::TRUE, |state| state.live),
                None => w.foreign_alive(&memory, pointer.block),
            };
            w.t.not(alive)
        })
    }

    /// The bytes must lie in a live block, which for a write must be writable.
    fn check_is_memory(&mut self, Reach { operand, pointer, length, .. }: Reach<'a>, write: bool, active: Term) {
        let inside = self.w.in_bounds(pointer, length);
        let outside = self.w.t.not(inside);
        self.undefined_where(active, outside, "an access out of bounds");
        let dead = self.is_dead(pointer, write);
        self.undefined_where(active, dead, "an access to memory that is not alive");
        self.keep_off_null(pointer, &operand.ty, active);
        if write {
            let constant = self
                .w
                .for_block(pointer, |w, object| w.t.bool(object.is_some_and(|id| w.object(id).kind.is_constant())));
            self.undefined_where(active, constant, "a write to a constant");
            self.check_writable(pointer, length, active);
        }
    }

    fn check_alignment_is_fixed(&mut self, pointer: Lane, align: u64) {
        if self.w.sampler.is_some()
            && self.w.objects_of(pointer.targets).iter().any(|id| self.w.object(*id).align < align)
        {
            self.observe_address(pointer);
        }
    }

    pub(crate) fn reach(
        &mut self,
        inst: &'a Inst,
        operand: &'a Operand,
        ty: &Type,
        access: &MemoryAccess,
    ) -> Res<Reach<'a>> {
        let layout = &self.module.layout;
        let length = self.w.t.int(self.w.address_bits, layout.store_size(ty));
        Ok(Reach {
            inst,
            operand,
            pointer: self.operand(operand)?[0],
            length,
            align: access.align.unwrap_or(layout.abi_align(ty)),
        })
    }

    /// Whether an access takes part in synchronisation. One to a local that no other thread can reach does not.
    pub(super) fn is_ordered(&self, reach: Reach<'a>, access: &MemoryAccess) -> bool {
        let is_ordered = access.atomic.as_ref().is_some_and(|atomic| atomic.ordering != Ordering::Unordered);
        is_ordered && !(self.w.precision.bytes && self.frame().is_private(reach.operand))
    }

    pub(crate) fn load_inst(&mut self, guide: &mut dyn Guide<'a>, inst: &'a Inst, access: &MemoryAccess) -> Res<Val> {
        let reach = self.reach(inst, &inst.operands[0], &inst.ty, access)?;
        let hidden = self.check_access(reach, false, self.w.t.bool(lane_count(&inst.ty) > 0));
        self.keep_constant(reach);
        let mut value = if let Some(handle) = self.announce(guide, reach, access, &[])? {
            self.answer(handle, &inst.ty)
        } else if let Some(initializer) = self.kept_initializer(reach.operand) {
            self.constant(initializer)?
        } else {
            let value = self.read_value(reach.pointer, &inst.ty, reach.align)?;
            self.keep_invariant(reach, &value)?;
            let value = self.punned(reach, value)?;
            self.raced(reach, value)
        };
        value.iter_mut().for_each(|lane| *lane = self.w.poison_if(*lane, hidden));
        self.apply_metadata(inst, value)
    }

    pub(crate) fn store_inst(&mut self, guide: &mut dyn Guide<'a>, inst: &'a Inst, access: &MemoryAccess) -> Res<()> {
        let [stored, place] = &inst.operands[..] else { unreachable!("a store has two operands") };
        let value = self.operand(stored)?;
        let reach = self.reach(inst, place, &stored.ty, access)?;
        self.note_stored(stored, &value, (place, reach.pointer), Term::TRUE);
        self.check_access(reach, true, self.w.t.bool(!value.is_empty()));
        let is_announced = self.announce(guide, reach, access, &value)?.is_some();
        if self.kept_initializer(place).is_some() {
            self.w
                .doubt(Term::TRUE, "a variable that always holds its initializer is stored to, which changes nothing");
        }
        // After an atomic store, another thread may have stored again.
        if !(is_announced && self.is_ordered(reach, access)) {
            self.write_value(reach.pointer, &stored.ty, &value, reach.align, Term::TRUE);
        }
        Ok(())
    }
}
