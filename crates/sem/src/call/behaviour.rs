//! What an unknown callee may do.
//!
//! Its behaviour is an input: a set of flags for the call, and one for each pointer that it is given. An attribute makes
//! some flags undefined behaviour. So it is an assumption in the source and an obligation in the target.

use super::Site;
use crate::attr::{Capture, allowed, captures, initialised_ranges, through_parameter};
use crate::value::Lane;
use llrefine_ir::{Access, Attribute, Attrs, Function, MemoryEffects, Operand, Value};

bitflags::bitflags! {
    /// The numbers are those that `run --set behaviour(...)` takes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Behaviour: u64 {
        /// Memory that is neither an argument's nor hidden.
        const READS = 1;
        const WRITES = 1 << 1;
        const FREES = 1 << 2;
        const READS_INACCESSIBLE = 1 << 3;
        const WRITES_INACCESSIBLE = 1 << 4;
        const SYNCHRONISES = 1 << 5;
        const RECURSES = 1 << 6;
        const CALLS_BACK = 1 << 7;
        const USES_STACK = 1 << 8;
        const RETURNS_ALIAS = 1 << 9;
        const READS_ERRNO = 1 << 10;
        const WRITES_ERRNO = 1 << 11;
        const READS_TARGET_0 = 1 << 12;
        const WRITES_TARGET_0 = 1 << 13;
        const READS_TARGET_1 = 1 << 14;
        const WRITES_TARGET_1 = 1 << 15;
        /// Objects that the caller has made and let escape. The caller's own attributes do not restrict what is done to them.
        const READS_LOCALS = 1 << 16;
        const WRITES_LOCALS = 1 << 17;
        const FREES_LOCALS = 1 << 18;
        /// It calls its caller, which then calls it again.
        const REENTERS_CALLER = 1 << 19;
        /// If it does not return, it has no effect either.
        const SPINS = 1 << 20;
    }

    /// What it does with one pointer. Bits 3 to 6 say what it captures, and bits 7 to 10 what its result does.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Treatment: u64 {
        const READS = 1;
        const WRITES = 1 << 1;
        const FREES = 1 << 2;
        const ALIASES = 1 << 11;
        /// The memory is such that it must not be written on entry.
        const FINDS_READ_ONLY = 1 << 12;
        /// It writes all of the block, which matters if that is then dead.
        const FILLS = 1 << 13;
    }
}

fn unless<T: bitflags::Flags>(is_allowed: bool, flag: T) -> T {
    if is_allowed { T::empty() } else { flag }
}

impl Behaviour {
    pub const ON_LOCALS: Behaviour =
        Behaviour::READS_LOCALS.union(Behaviour::WRITES_LOCALS).union(Behaviour::FREES_LOCALS);
    pub const ACCESSES: Behaviour = Behaviour::READS.union(Behaviour::WRITES);
    /// State that no pointer of this module leads to. `errno` counts too, since the C library keeps it.
    pub const READS_STATE: Behaviour = Behaviour::READS_INACCESSIBLE
        .union(Behaviour::READS_ERRNO)
        .union(Behaviour::READS_TARGET_0)
        .union(Behaviour::READS_TARGET_1);
    pub const WRITES_STATE: Behaviour = Behaviour::from_bits_retain(Behaviour::READS_STATE.bits() << 1);
    /// LangRef "Volatile Memory Accesses", "nosync".
    pub const OF_VOLATILE: Behaviour =
        Behaviour::READS_INACCESSIBLE.union(Behaviour::WRITES_INACCESSIBLE).union(Behaviour::SYNCHRONISES);

    /// The reads of each location that one of these writes.
    pub fn reads_of_what_is_written(self) -> Behaviour {
        Behaviour::from_bits_retain((self & (Behaviour::WRITES | Behaviour::WRITES_STATE)).bits() >> 1)
    }

    /// What `memory(...)` rules out, apart from argument memory.
    fn ruled_out_by(MemoryEffects { argmem: _, inaccessible, errno, target, other }: MemoryEffects) -> Behaviour {
        let locations = [
            (other, Behaviour::READS, Behaviour::WRITES),
            (inaccessible, Behaviour::READS_INACCESSIBLE, Behaviour::WRITES_INACCESSIBLE),
            (errno, Behaviour::READS_ERRNO, Behaviour::WRITES_ERRNO),
            (target[0], Behaviour::READS_TARGET_0, Behaviour::WRITES_TARGET_0),
            (target[1], Behaviour::READS_TARGET_1, Behaviour::WRITES_TARGET_1),
        ];
        locations
            .into_iter()
            .map(|(access, reads, writes)| unless(access.read, reads) | unless(access.write, writes))
            .collect()
    }

    /// What nothing may do while this function runs.
    pub fn ruled_out_in(function: &Function) -> Behaviour {
        Behaviour::ruled_out_by(allowed(function.attrs.0.iter()))
            | unless(!function.attrs.has(Attribute::NoFree), Behaviour::FREES)
            | unless(!function.attrs.has(Attribute::NoSync), Behaviour::SYNCHRONISES)
            | unless(!function.attrs.has(Attribute::NoRecurse), Behaviour::REENTERS_CALLER)
    }
}

impl Treatment {
    pub const ACCESSES: Treatment = Treatment::READS.union(Treatment::WRITES);

    pub fn keeps(parts: Capture) -> Treatment {
        Treatment::from_bits_retain(parts.bits() << 3)
    }

    pub fn returns(parts: Capture) -> Treatment {
        Treatment::from_bits_retain(parts.bits() << 7)
    }
}

/// A pointer that a call is given.
pub struct Passed<'a> {
    pub(super) position: usize,
    pub(super) operand: &'a Operand,
    pub(super) pointer: Lane,
    pub(super) forbidden: Treatment,
    pub(super) initialised: Vec<(i64, i64)>,
}

impl<'a> Passed<'a> {
    pub fn new(position: usize, operand: &'a Operand, pointer: Lane, attrs: &Attrs) -> Passed<'a> {
        let (access, captures) = (through_parameter(attrs), captures(attrs));
        let forbidden = unless(access.read, Treatment::READS)
            | unless(access.write, Treatment::WRITES)
            | unless(!attrs.has(Attribute::NoFree), Treatment::FREES)
            | unless(!attrs.has(Attribute::NoAlias), Treatment::ALIASES)
            | unless(!attrs.has(Attribute::Writable), Treatment::FINDS_READ_ONLY)
            | Treatment::keeps(!Capture::of(captures.other))
            | Treatment::returns(!Capture::of(captures.ret));
        Passed { position, operand, pointer, forbidden, initialised: initialised_ranges(attrs).collect() }
    }

    pub(super) fn may(&self, treatment: Treatment) -> bool {
        !self.forbidden.contains(treatment)
    }
}

/// What the attributes of one call leave it free to do.
pub struct Effects<'a> {
    pub(super) forbidden: Behaviour,
    pub(super) passed: Vec<Passed<'a>>,
    /// It writes nothing, so the only way to keep a pointer is to throw it.
    pub(super) keeps_only_by_throwing: bool,
    pub(super) returns_numbers: bool,
}

impl<'a> Effects<'a> {
    pub fn of(site: Site<'a>, mut passed: Vec<Passed<'a>>) -> Effects<'a> {
        let mut memory = if site.has_bundles() { allowed(site.call.attrs.0.iter()) } else { allowed(site.attrs()) };
        if passed.is_empty() && !site.has_bundles() {
            memory.argmem = Access::default();
        }
        let mut forbidden = Behaviour::ruled_out_by(memory);
        if matches!(&site.call.callee.value, Value::Asm(asm) if asm.side_effect) {
            forbidden -= Behaviour::WRITES_INACCESSIBLE;
        }
        let writes = memory.argmem.write || !forbidden.contains(Behaviour::WRITES | Behaviour::WRITES_INACCESSIBLE);
        let may_communicate = memory != MemoryEffects::default() || writes || site.has(Attribute::Convergent);
        forbidden |= unless(writes && !site.has(Attribute::NoFree), Behaviour::FREES)
            | unless(may_communicate && !site.has(Attribute::NoSync), Behaviour::SYNCHRONISES)
            | unless(!site.has(Attribute::NoRecurse), Behaviour::RECURSES | Behaviour::REENTERS_CALLER)
            | unless(!site.has(Attribute::NoCallback), Behaviour::CALLS_BACK)
            | unless(!site.result_attrs().has(Attribute::NoAlias), Behaviour::RETURNS_ALIAS);
        forbidden |= unless(memory.other.read, Behaviour::READS_LOCALS)
            | unless(memory.other.write, Behaviour::WRITES_LOCALS)
            | unless(!forbidden.contains(Behaviour::FREES), Behaviour::FREES_LOCALS);
        // A call that writes nothing and surely returns has only its result to leave anything in. A number there may be turned
        // into a pointer at any time, so it counts as kept.
        let returns_numbers =
            crate::lane_types(&site.inst.ty).iter().any(|ty| !matches!(ty, llrefine_ir::Type::Ptr(_)));
        let has_a_place = writes || !forbidden.contains(Behaviour::WRITES_STATE) || returns_numbers;
        let is_silent = !has_a_place && site.has(Attribute::NoUnwind) && site.has(Attribute::WillReturn);
        for pointer in &mut passed {
            pointer.forbidden |= unless(memory.argmem.read, Treatment::READS)
                | unless(memory.argmem.write, Treatment::WRITES)
                | unless(!forbidden.contains(Behaviour::FREES), Treatment::FREES)
                | unless(!is_silent, Treatment::keeps(Capture::all()))
                // Whether it returns may tell of the address, but the right to access has to be kept somewhere.
                | unless(has_a_place || !site.has(Attribute::NoUnwind), Treatment::keeps(Capture::PROVENANCE))
                | unless(site.inst.result.is_some(), Treatment::returns(Capture::all()));
        }
        Effects {
            forbidden,
            passed,
            returns_numbers,
            keeps_only_by_throwing: !has_a_place && !site.has(Attribute::NoUnwind),
        }
    }

    /// Whether any of these is allowed.
    pub(super) fn may(&self, behaviour: Behaviour) -> bool {
        !self.forbidden.contains(behaviour)
    }

    pub(super) fn reads_arguments(&self) -> bool {
        self.passed.iter().any(|pointer| pointer.may(Treatment::READS))
    }

    pub(super) fn writes_arguments(&self) -> bool {
        self.passed.iter().any(|pointer| pointer.may(Treatment::WRITES))
    }

    /// Whether it writes only hidden state, and does not read that.
    pub(super) fn is_idempotent(&self) -> bool {
        !self.may(Behaviour::WRITES | Behaviour::READS_STATE) && !self.writes_arguments()
    }
}
