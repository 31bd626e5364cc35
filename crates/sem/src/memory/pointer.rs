//! Pointer arithmetic and casts.

use crate::exec::lane_at;
use crate::exec::{Exec, Res};
use crate::memory::{BLOCK_BITS, FOREIGN, INTEGER, ObjectKind};
use crate::value::{Lane, Val};
use llrefine_ir::{Attribute, CastOp, Flags, Operand, Type};
use llrefine_term::{Arith, Kind, Term};
use smallvec::SmallVec;

const INTEGER_POLICY: &str = "a pointer made from an integer may access the object at that address, if it was exposed";

/// How many of the latest exposed pointers are looked at when an integer becomes a pointer.
const MAX_EXPOSED: usize = 32;

impl Exec<'_, '_> {
    pub(crate) fn null_is_valid(&self, space: u32) -> bool {
        space != 0 || self.frame().function.attrs.has(Attribute::NullPointerIsValid)
    }

    /// Whether the address in a pointer is zero. No local or constant of address space 0 starts there.
    pub(crate) fn is_null(&mut self, pointer: Lane, space: u32) -> Term {
        let may_lie_at_null = |kind| kind == ObjectKind::Exclusive && self.w.blocks.null_is_mapped;
        let starts = |id: &u32| self.w.object(*id).base == pointer.bits && !may_lie_at_null(self.w.object(*id).kind);
        if space == 0 && self.w.objects_of(pointer.targets).iter().any(starts) {
            return Term::FALSE;
        }
        let address = self.w.t.resize(pointer.bits, self.module.layout.index_bits(space), false);
        self.w.t.is_zero(address)
    }

    /// Notes whether the block that a pointer is used in may lie at address zero.
    pub(crate) fn note_address_space(&mut self, pointer: Lane, ty: &Type) {
        if self.w.blocks.null_is_mapped || *ty.scalar() != Type::Ptr(0) {
            self.w.blocks.null_is_valid = true;
        } else {
            self.w.blocks.not_at_null.insert(pointer.block);
        }
    }

    /// LangRef "null_pointer_is_valid", where some function of the pair has it. In one that does not, an access to null is
    /// undefined even so. In one that does, null reaches whichever block lies there.
    pub(crate) fn keep_off_null(&mut self, pointer: Lane, ty: &Type, active: Term) {
        if !self.w.blocks.null_is_mapped || *ty.scalar() != Type::Ptr(0) {
            return;
        }
        self.w.assume("no local or global of address space 0 lies at null");
        if !self.null_is_valid(0) {
            let null = self.is_null(pointer, 0);
            let broken = self.w.t.and(active, null);
            self.undefined_if(broken, "an access to null in a function without `null_pointer_is_valid`");
        } else if self.w.follows() && self.w.sampler.is_none() && self.w.objects_of(pointer.targets).is_empty() {
            let (null, base) = (self.zero(&Type::Ptr(0), self.w.address_bits), self.w.foreign_extent(pointer.block).0);
            let parts = [active, self.w.t.is_zero(base), self.w.t.ne(pointer.block, null.block)];
            let is_another = self.w.t.all(parts);
            self.undefined_if(is_another, "two blocks lie at null");
        }
    }

    /// LangRef "getelementptr", for lane `at`.
    pub(crate) fn element_pointer(
        &mut self,
        source: &Type,
        flags: Flags,
        operands: &[Operand],
        args: &[Val],
        at: usize,
    ) -> Res<Lane> {
        let Type::Ptr(space) = *operands[0].ty.scalar() else { unreachable!("the base is a pointer") };
        if source.is_scalable() {
            return self.unsupported(format!("the scalable type `{source}`"));
        }
        let layout = &self.module.layout;
        let width = layout.index_bits(space);
        let mut lanes: SmallVec<[Lane; 3]> = args.iter().map(|arg| lane_at(arg, at)).collect();
        self.w.separate(&mut lanes);
        let (nusw, nuw, inbounds) = (flags.has(Flags::NUSW), flags.has(Flags::NUW), flags.has(Flags::INBOUNDS));
        let mut pointer = lanes[0];
        self.note_address_space(pointer, &operands[0].ty);
        let mut poison = self.w.t.any(lanes.iter().map(|lane| lane.poison));
        let (mut moves, mut outside) = (Term::FALSE, self.out_of_bounds(pointer, inbounds));
        if inbounds && self.w.blocks.null_is_mapped && !self.null_is_valid(space) {
            let null = self.is_null(pointer, space);
            outside = self.w.t.or(outside, null);
        }
        let mut total = self.w.t.zero(width);
        let mut injective = true;
        let mut ty = source;
        for (position, index) in lanes[1..].iter().map(|lane| lane.bits).enumerate() {
            let (mut wraps, mut count) = (Term::FALSE, self.w.t.resize(index, width, true));
            let scale = match ty {
                Type::Struct(body) if position > 0 => {
                    let Some(field) = self.w.t.as_u64(index).map(|field| field as usize) else {
                        return self.unsupported("a field index that is not a number");
                    };
                    ty = &body.fields[field];
                    count = self.w.t.int(width, layout.field_offset(body, field));
                    1
                }
                Type::Vector { elem, .. } if position > 0 => {
                    ty = elem;
                    layout.store_size(ty)
                }
                Type::Array { elem, .. } if position > 0 => {
                    ty = elem;
                    layout.alloc_size(ty)
                }
                _ => layout.alloc_size(ty),
            };
            let t = &mut self.w.t;
            let scale_term = t.int(width, scale);
            let offset = t.mul(count, scale_term);
            for signed in [true, false].into_iter().filter(|signed| if *signed { nusw } else { nuw }) {
                if t.width(index) > width {
                    let back = t.resize(count, t.width(index), signed);
                    let truncated = t.ne(back, index);
                    wraps = t.or(wraps, truncated);
                }
                let steps = [
                    t.overflows(Arith::Mul, signed, count, scale_term),
                    t.overflows(Arith::Add, signed, total, offset),
                ];
                wraps = t.any([wraps, steps[0], steps[1]]);
            }
            total = t.add(total, offset);
            injective &= t.as_const(index).is_some()
                || (t.width(index) <= width && (scale % 2 == 1 || (scale > 0 && (nusw || nuw))));
            let address_wraps = self.address_wraps(&mut pointer, offset, flags);
            poison = self.w.t.any([poison, wraps, address_wraps]);
            let (nonzero, left) = (self.w.nonzero(index), self.out_of_bounds(pointer, inbounds));
            moves = self.w.t.or(moves, nonzero);
            outside = self.w.t.or(outside, left);
        }
        let strays = self.w.t.and(moves, outside);
        pointer.poison = self.w.t.or(poison, strays);
        if self.w.precision.machine_leader && !self.w.follows() {
            pointer.poison = Term::FALSE;
        }
        Ok(self.w.computed(pointer, &lanes, injective))
    }

    fn out_of_bounds(&mut self, pointer: Lane, checked: bool) -> Term {
        if !checked {
            return Term::FALSE;
        }
        let nothing = self.w.t.zero(self.w.address_bits);
        let inside = self.w.in_bounds(pointer, nothing);
        self.w.t.not(inside)
    }

    /// Adds an offset to the index bits of an address. Gives whether that wraps against the flags' promise.
    fn address_wraps(&mut self, pointer: &mut Lane, offset: Term, flags: Flags) -> Term {
        let t = &mut self.w.t;
        let (width, whole) = (t.width(offset), t.width(pointer.bits));
        let low = t.trunc(pointer.bits, width);
        let sum = t.add(low, offset);
        pointer.bits = if width == whole {
            sum
        } else {
            let high = t.extract(pointer.bits, width, whole - width);
            t.concat(high, sum)
        };
        let backwards = t.sign(offset);
        if flags.has(Flags::INBOUNDS) && width == self.w.address_bits {
            // Both addresses lie in one block, which does not wrap.
            return if flags.has(Flags::NUW) { backwards } else { Term::FALSE };
        }
        if flags.0 == 0 {
            return Term::FALSE;
        }
        let carries = t.overflows(Arith::Add, false, low, offset);
        let signed = if flags.has(Flags::NUSW) { t.xor(carries, backwards) } else { Term::FALSE };
        if flags.has(Flags::NUW) { t.or(signed, carries) } else { signed }
    }

    pub(crate) fn pointer_cast(&mut self, cast: CastOp, lane: Lane, from: &Type, to: &Type) -> Lane {
        let layout = &self.module.layout;
        let width = crate::value::scalar_width(layout, to);
        let mut bits = self.w.t.resize(lane.bits, width, false);
        let injective = width >= self.w.t.width(lane.bits);
        let cast_lane = match (cast, from, to) {
            (CastOp::AddrSpaceCast, Type::Ptr(from), Type::Ptr(to)) => {
                self.w.doubt(Term::TRUE, "what `addrspacecast` does to an address depends on the machine");
                self.w.assume("`addrspacecast` keeps the address of a pointer into an object, if it fits");
                let (nothing, kept) = (self.w.t.zero(self.w.address_bits), self.w.widened(lane, width));
                let inside = [lane.bits, kept].map(|bits| self.w.in_bounds(Lane { bits, ..lane }, nothing));
                let real = self.w.nonzero(lane.block);
                let (inside, other) = (
                    self.w.t.all([real, inside[0], inside[1]]),
                    self.w.app("address space", &[*from, *to], &[lane.bits], width),
                );
                bits = self.w.t.ite(inside, kept, other);
                return self.w.computed(Lane { bits, ..lane }, &[lane], false);
            }
            (CastOp::IntToPtr, _, Type::Ptr(space)) => self.pointer_from_integer(Lane { bits, ..lane }, *space),
            (_, Type::Ptr(space), _) => {
                if cast == CastOp::PtrToInt {
                    self.expose(lane);
                } else {
                    self.w.side().addressed.push(lane);
                }
                self.observe_address(lane);
                if cast == CastOp::PtrToInt && layout.is_non_integral(*space) && self.w.t.as_u64(bits) != Some(0) {
                    // LangRef "Unstable Pointer Representation": each cast may give another number.
                    bits = self.w.choose("unstable address", width, &[lane.bits]);
                }
                self.w.as_number(Lane { bits, ..lane })
            }
            _ => self.w.as_number(Lane { bits, ..lane }),
        };
        if bits == lane.bits { cast_lane } else { self.w.computed(cast_lane, &[lane], injective) }
    }

    /// A pointer's address was taken as an integer, so a pointer made from an integer may reach its block.
    pub(crate) fn expose(&mut self, pointer: Lane) {
        self.escape(pointer, Term::TRUE);
        if !self.w.side().exposed.contains(&pointer) {
            self.w.side().exposed.push(pointer);
        }
    }

    /// A concrete run fixes the addresses of locals, though the source may choose them.
    pub(crate) fn observe_address(&mut self, pointer: Lane) {
        let local =
            |id: &u32| matches!(self.w.object(*id).kind, ObjectKind::Stack | ObjectKind::ByVal | ObjectKind::Heap);
        if self.w.sampler.is_some() && self.w.follows() && self.w.objects_of(pointer.targets).iter().any(local) {
            self.w.doubt(Term::TRUE, "the source looks at the address of a local");
        }
    }

    pub(crate) fn compare_addresses(&mut self, a: Lane, b: Lane) {
        let is_one_block = a.targets == b.targets && self.w.objects_of(a.targets).len() < 2;
        if !is_one_block && self.w.t.as_u64(a.bits) != Some(0) && self.w.t.as_u64(b.bits) != Some(0) {
            self.observe_address(a);
            self.observe_address(b);
            if self.w.follows() {
                self.w.side().compared.push((a, b));
            }
        }
    }

    /// LangRef "Pointer Aliasing Rules": based on the pointers that went into the integer. Failing those, it reaches
    /// whichever block owns the address.
    pub(crate) fn pointer_from_integer(&mut self, lane: Lane, space: u32) -> Lane {
        let is_null = self.w.t.is_zero(lane.bits);
        let null = self.w.null_based(lane);
        if is_null == Term::TRUE && !self.null_is_valid(space) {
            return null;
        }
        let address = self.w.address(lane);
        let number = match self.w.sampler {
            Some(_) => {
                let shift = self.w.t.int(self.w.address_bits, u64::from(self.w.tidy_bits()));
                let number = self.w.t.lshr(address, shift);
                self.w.t.resize(number, BLOCK_BITS, false)
            }
            None => self.w.app("owner", &[], &[address], BLOCK_BITS),
        };
        let mut pointer = self.w.with_unknown_block(lane, number, &self.state.memory.escaped());
        if is_null == Term::TRUE {
            return pointer;
        }
        self.w.assume(INTEGER_POLICY);
        self.w.blocks.sides[self.w.role as usize].from_integers = true;
        let contributors = self.contributors(lane.bits);
        for &exposed in &contributors {
            let based = Lane { block: exposed.block, targets: exposed.targets, ..pointer };
            let nothing = self.w.t.zero(self.w.address_bits);
            let inside = if exposed.bits == lane.bits { Term::TRUE } else { self.w.in_bounds(based, nothing) };
            pointer = self.w.pick(inside, based, pointer);
        }
        self.doubt_other_owners(pointer, &contributors);
        Lane { wild: Term::TRUE, ..pointer }
    }

    /// The search for contributors is shallow, and a model names the owner of an address freely. So a counterexample
    /// may send `pointer` away from an exposed block that holds its address.
    fn doubt_other_owners(&mut self, pointer: Lane, contributors: &[Lane]) {
        let exposed = self.w.blocks.of(self.w.role).exposed.iter().rev().take(MAX_EXPOSED);
        for other in exposed.filter(|it| !contributors.contains(it)).copied().collect::<Vec<_>>() {
            let byte = self.w.t.int(self.w.address_bits, 1);
            let holds = self.w.in_bounds(Lane { block: other.block, targets: other.targets, ..pointer }, byte);
            let elsewhere = self.w.t.ne(pointer.block, other.block);
            let missed = self.w.t.and(holds, elsewhere);
            self.w.doubt(missed, "it needs a pointer made from an integer to miss the exposed block at its address");
        }
    }

    /// The exposed pointers whose address is a nearby part of `integer`.
    fn contributors(&mut self, integer: Term) -> Vec<Lane> {
        let mut parts = vec![integer];
        let mut next = 0;
        while next < parts.len().min(48) {
            let node = self.w.t.node(parts[next]);
            if !matches!(node.kind, Kind::App(_) | Kind::Eq | Kind::Ult | Kind::Slt) {
                parts.extend(&node.args);
            }
            next += 1;
        }
        let t = &self.w.t;
        let root = |address: Term| {
            let base = t.split_offset(address).0.unwrap_or(address);
            if t.node(base).kind == Kind::Concat { t.node(base).args[0] } else { base }
        };
        let exposed = self.w.blocks.of(self.w.role).exposed.iter().rev().take(MAX_EXPOSED);
        let mut found: Vec<Lane> =
            exposed.filter(|lane| lane.bits == integer || parts.contains(&root(lane.bits))).copied().collect();
        found.sort_by_key(|lane| lane.bits == integer);
        found
    }

    /// Bytes that were read as a pointer. Those of an integer are converted.
    pub(crate) fn as_pointer(&mut self, lane: Lane, space: u32) -> Lane {
        if !self.w.sets.contains(lane.targets, INTEGER) {
            return lane;
        }
        let kept: Vec<u32> = self.w.sets.members(lane.targets).iter().copied().filter(|id| *id != INTEGER).collect();
        let null_block = self.w.equals(lane.block, 0);
        let was_integer = self.w.t.and(lane.wild, null_block);
        let converted = if lane.free == Term::FALSE || self.w.t.as_const(lane.free).is_none() {
            self.pointer_from_integer(lane, space)
        } else {
            Lane { wild: Term::TRUE, ..self.w.null_based(lane) }
        };
        let kept = Lane { targets: self.w.sets.of(if kept.is_empty() { &[FOREIGN] } else { &kept }), ..lane };
        self.w.pick(was_integer, converted, kept)
    }

    /// Bytes that were read as a number. Reading those of a pointer exposes it.
    pub(crate) fn as_integer(&mut self, lane: Lane) -> Lane {
        if self.w.sampler.is_some() && lane.wild != Term::TRUE {
            let of_pointer = self.w.nonzero(lane.block);
            self.w.doubt(of_pointer, "it needs a pointer to be loaded as a number");
        }
        if lane.wild != Term::TRUE && !self.w.objects_of(lane.targets).is_empty() {
            self.expose(lane);
            self.observe_address(lane);
        } else if lane.wild == Term::FALSE && self.w.t.width(lane.bits) == self.w.address_bits {
            self.expose(lane);
        }
        self.w.as_number(lane)
    }
}
