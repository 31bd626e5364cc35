//! Intrinsics that touch memory, pointers or control, and the choice among all that is known of a callee.

use crate::attr::Rule;
use crate::call::Site;
use crate::exec::{Exec, Guide, Res};
use crate::memory::ObjectKind;
use crate::pure::Operation;
use crate::value::{Lane, Val, lane_count, scalar_width};
use llrefine_ir::{Bundle, Inst, Operand, Type, Value};
use llrefine_ir::{BundleTag, Class, Intrinsic, Listed, Op};
use llrefine_term::Term;

impl<'a> Exec<'a, '_> {
    /// The result of a call to an intrinsic or a library function, if its meaning is known.
    pub(crate) fn known_function(
        &mut self,
        guide: &mut dyn Guide<'a>,
        site: Site<'a>,
        args: &[Val],
    ) -> Res<Option<Val>> {
        let name = site.name();
        if !Intrinsic::reserves(name) {
            return self.library_function(guide, site, args);
        }
        // A bundle makes any other intrinsic an unknown function of its operands.
        if site.has_bundles() && site.intrinsic != Some(Intrinsic::Assume) {
            let is_known = site.call.bundles.iter().any(|bundle| bundle.tag.kind.is_some());
            self.w.doubt(self.w.t.bool(is_known), format!("@{name} with an operand bundle is not modelled"));
            return Ok(None);
        }
        let result = match site.intrinsic.map(|intrinsic| (intrinsic, intrinsic.class())) {
            Some((_, Class::Ignored)) if site.inst.ty == Type::Void => Some(Val::new()),
            Some((intrinsic, Class::Modelled)) => self.intrinsic(guide, site, intrinsic, args)?,
            _ => None,
        };
        if result.is_none() && site.implied.is_none() {
            self.w.doubt(Term::TRUE, format!("@{name} is not modelled"));
        }
        Ok(result)
    }

    /// The result of a modelled intrinsic, or `None` if it is a call like any other, as it is with unexpected operands.
    fn intrinsic(
        &mut self,
        guide: &mut dyn Guide<'a>,
        site: Site<'a>,
        intrinsic: Intrinsic,
        args: &[Val],
    ) -> Res<Option<Val>> {
        use Intrinsic::*;
        let (inst, shapes) = (site.inst, args.iter().map(|arg| arg.len()).collect::<Vec<_>>());
        let mut result = Val::new();
        match (intrinsic, &shapes[..]) {
            (Assume, [1]) => self.assume_intrinsic(site, args[0][0])?,
            (LifetimeStart | LifetimeEnd, [1]) => self.lifetime_marker(args[0][0], intrinsic == LifetimeStart),
            (MemCpy | MemMove | MemSet | AtomicMemCpy | AtomicMemMove | AtomicMemSet, [1, 1, 1, 1]) => {
                self.memory_intrinsic(guide, site, args)?
            }
            (MaskedLoad | MaskedStore | MaskedGather | MaskedScatter | ExpandLoad | CompressStore, [_, _, _]) => {
                return self.masked_access(site, args);
            }
            (VectorInsert, [_, _, 1]) => result = self.insert_vector(&args[0], &args[1], args[2][0])?,
            (VectorExtract, [_, 1]) => result = self.extract_vector(&args[0], lane_count(&inst.ty), args[1][0])?,
            (PtrMask, [a, b]) if a == b => {
                self.keep_result_promises(site);
                result =
                    args[0].iter().zip(&args[1]).map(|(pointer, mask)| self.mask_pointer(*pointer, *mask)).collect()
            }
            (ThreadLocalAddress | LaunderInvariantGroup | StripInvariantGroup, [1]) => {
                self.keep_result_promises(site);
                result = args[0].clone()
            }
            (SsaCopy, [_]) if inst.ty == inst.operands[0].ty => {
                result = self.fast_math(site.call.flags, &inst.ty, args[0].clone())?
            }
            (VaStart, [1]) => self.va_start(site, args[0][0]),
            (VaEnd, [1]) => self.va_end(site, args[0][0])?,
            (VaCopy, [1, 1]) => self.va_copy(site, args[0][0], args[1][0])?,
            (ObjectSize, [1, 1, 1, 1]) => {
                result.push(self.object_size(inst, args[0][0], args[1][0].bits, args[2][0].bits))
            }
            (IsConstant, [_]) => result.push(self.is_constant(&inst.operands[0], &args[0])),
            (AllowCheck, [_]) => {
                let allowed = self.w.choose("check allowed", 1, &[]);
                result.push(self.w.number(allowed));
            }
            (TypeIdFor, [1]) => {
                let id = self.type_id(&inst.operands[0].value, scalar_width(&self.module.layout, &inst.ty));
                result.push(self.w.number(id));
            }
            (StackSave, []) => result.push(self.save_stack(inst)),
            (StackRestore, [1]) => return Ok(self.restore_stack(&inst.operands[0], args[0][0]).then_some(result)),
            (NoAliasScopeDecl, _) => self.run.declarations.push((inst, self.state.guard, self.w.era)),
            (Constrained, _) => return self.constrained(site, args),
            _ => {
                let Some(operation) = Operation::named(site.name()) else { return Ok(None) };
                return self.apply_pure(operation, site.call.flags, &inst.ty, &inst.operands, args).map(Some);
            }
        }
        Ok(Some(result))
    }

    fn assume_intrinsic(&mut self, site: Site<'a>, condition: Lane) -> Res<()> {
        let condition = self.require_defined(condition, "`llvm.assume` of poison or undef");
        let broken = self.w.t.not(condition.bits);
        self.undefined_if(broken, "`llvm.assume` of false");
        site.call.bundles.iter().try_for_each(|bundle| self.assume_bundle(bundle))
    }

    /// LangRef "Assume Operand Bundles".
    fn assume_bundle(&mut self, bundle: &Bundle) -> Res<()> {
        let args: Vec<Lane> = self.operands(&bundle.operands)?.into_iter().flatten().collect();
        const WHY: &str = "an assumed attribute does not hold";
        let broken = match (bundle.tag.kind, &args[..]) {
            (Some(BundleTag::Ignore | BundleTag::Cold), _) => return Ok(()),
            (Some(BundleTag::NoUndef), _) => Term::FALSE,
            (Some(BundleTag::NonNull), [pointer]) => self.w.t.is_zero(pointer.bits),
            (Some(BundleTag::Align), [pointer, align, offset @ ..]) => {
                let width = self.w.t.width(pointer.bits);
                let (t, mut address) = (&mut self.w.t, pointer.bits);
                if let Some(offset) = offset.first() {
                    let offset = t.resize(offset.bits, width, true);
                    address = t.sub(address, offset);
                }
                let align = t.resize(align.bits, width, false);
                let mask = self.w.plus(align, u64::MAX);
                let (low, spare) = (self.w.t.and(address, mask), self.w.t.and(align, mask));
                let (misaligned, uneven, zero) = (self.w.nonzero(low), self.w.nonzero(spare), self.w.t.is_zero(align));
                let (odd, nonnull) = (self.w.t.or(uneven, zero), self.w.nonzero(address));
                self.w.t.ite(odd, nonnull, misaligned)
            }
            (Some(BundleTag::Dereferenceable), [pointer, size]) => {
                let length = self.w.t.resize(size.bits, self.w.address_bits, false);
                let memory = self.state.memory.clone();
                let (inside, alive, some) =
                    (self.w.in_bounds(*pointer, length), self.w.alive(&memory, *pointer), self.w.nonzero(length));
                let usable = self.w.t.and(inside, alive);
                self.w.and_not(some, usable)
            }
            (Some(BundleTag::SeparateStorage), [a, b]) => self.share_storage(*a, *b),
            _ => {
                let operands: Vec<Term> = args.iter().map(|lane| self.w.known_defined(*lane).bits).collect();
                self.w.doubt(
                    self.w.t.bool(self.w.follows()),
                    format!("the assume bundle \"{}\" is not modelled", bundle.tag),
                );
                self.perhaps_undefined_if(Term::TRUE, Rule::Bundle(bundle.tag.clone()), &operands);
                return Ok(());
            }
        };
        for arg in args {
            self.require_defined(arg, WHY);
        }
        self.undefined_if(broken, WHY);
        Ok(())
    }

    /// When two pointers are sure to point into one allocation. A `noalias` parameter has a block of its own here, though
    /// it may share an allocation with any other pointer of the caller.
    fn share_storage(&mut self, a: Lane, b: Lane) -> Term {
        let is_of_kind = |x: &mut Self, pointer, is: fn(Option<ObjectKind>) -> bool| {
            x.w.for_block(pointer, |w, object| w.t.bool(is(object.map(|id| w.object(id).kind))))
        };
        let exclusive = [a, b].map(|pointer| is_of_kind(self, pointer, |kind| kind == Some(ObjectKind::Exclusive)));
        let callers = [a, b].map(|pointer| is_of_kind(self, pointer, |kind| !kind.is_some_and(ObjectKind::is_local)));
        let parts = [self.w.t.any(exclusive), callers[0], callers[1]];
        let (may_share, same_block) = (self.w.t.all(parts), self.w.t.eq(a.block, b.block));
        self.perhaps_undefined_if(may_share, Rule::SeparateStorage, &[a.block, b.block]);
        if may_share == Term::FALSE || self.w.t.width(a.bits) != self.w.t.width(b.bits) {
            return same_block;
        }
        let byte = self.w.t.int(self.w.address_bits, 1);
        let parts = [may_share, self.w.t.eq(a.bits, b.bits), self.w.in_bounds(a, byte), self.w.in_bounds(b, byte)];
        let same_byte = self.w.t.all(parts);
        self.w.t.or(same_block, same_byte)
    }

    /// LangRef "llvm.objectsize": any bound on what is left of the block, from below if `least`, as the compiler chooses.
    fn object_size(&mut self, inst: &Inst, pointer: Lane, least: Term, null_is_unknown: Term) -> Lane {
        let ty = &inst.ty;
        let (address, nothing) = (self.w.address(pointer), self.w.t.zero(self.w.address_bits));
        let left = self.w.for_block(pointer, |w, object| {
            let (base, size) = w.extent(object, pointer.block);
            let offset = w.t.sub(address, base);
            let (inside, left) = (w.t.ule(offset, size), w.t.sub(size, offset));
            w.t.ite(inside, left, nothing)
        });
        let width = scalar_width(&self.module.layout, ty);
        let wish = self.w.choose_for_number("object size", width, &[]);
        let t = &mut self.w.t;
        let wide = width.max(self.w.address_bits);
        let (bound, left, zero, ones) = (t.zext(wish, wide), t.zext(left, wide), t.zero(width), t.ones(width));
        let (below, above, unknown) = (t.ule(bound, left), t.uge(bound, left), t.ite(least, zero, ones));
        // The size of an allocation is given whether or not it fails.
        let failed = if t.as_const(address).is_some() { Term::FALSE } else { t.is_zero(address) };
        let below = t.or(below, failed);
        let holds = t.ite(least, below, above);
        // The size of null is unknown if the call says so, and outside address space 0.
        let is_null = t.bool(inst.operands[0].value == Value::Zero);
        let unknown_null = if inst.operands[0].ty == Type::Ptr(0) { t.and(is_null, null_is_unknown) } else { is_null };
        let is_known = t.not(unknown_null);
        let holds = t.and(holds, is_known);
        let bits = t.ite(holds, wish, unknown);
        let size = Lane { poison: pointer.poison, ..self.w.number(bits) };
        self.w.computed(size, &[pointer], false)
    }

    /// LangRef "llvm.is.constant": false, or true if the compiler sees that the value is a constant.
    fn is_constant(&mut self, operand: &Operand, value: &Val) -> Lane {
        if self.frame().definition(operand).is_some_and(|inst| matches!(&inst.op, Op::Load(access) if access.volatile))
        {
            return self.w.number(Term::FALSE);
        }
        let is_plain = value.iter().all(|lane| self.w.t.as_const(lane.bits).is_some() && lane.poison == Term::FALSE);
        self.w.doubt(self.w.t.bool(!is_plain), "what `llvm.is.constant` can see is not modelled");
        let seen = self.w.choose("is constant", 1, &[]);
        let key: Vec<Term> = value.iter().map(|lane| lane.bits).collect();
        let may_be = if is_plain { Term::TRUE } else { self.w.input("may be constant", &key, 1, 0) };
        let bits = self.w.t.and(seen, may_be);
        self.w.number(bits)
    }

    fn subvector(&self, index: Lane, length: usize, whole: usize) -> Res<std::ops::Range<usize>> {
        match self
            .w
            .t
            .as_u64(index.bits)
            .map(|start| start as usize)
            .filter(|start| start.saturating_add(length) <= whole)
        {
            Some(start) => Ok(start..start + length),
            None => self.unsupported("a subvector that is not at a constant index in range"),
        }
    }

    fn insert_vector(&mut self, whole: &Val, part: &Val, index: Lane) -> Res<Val> {
        let mut result = whole.clone();
        result[self.subvector(index, part.len(), whole.len())?].copy_from_slice(part);
        Ok(result)
    }

    fn extract_vector(&mut self, whole: &Val, length: u64, index: Lane) -> Res<Val> {
        Ok(whole[self.subvector(index, length as usize, whole.len())?].into())
    }

    /// LangRef "llvm.ptrmask": the bits above the index width are kept.
    fn mask_pointer(&mut self, pointer: Lane, mask: Lane) -> Lane {
        let mut lanes = [pointer, mask];
        self.w.separate(&mut lanes);
        let cleared = self.w.t.not(lanes[1].bits);
        let cleared = self.w.t.resize(cleared, self.w.t.width(pointer.bits), false);
        let (bits, poison) = (self.w.and_not(lanes[0].bits, cleared), self.w.t.or(lanes[0].poison, lanes[1].poison));
        self.w.computed(Lane { bits, poison, ..lanes[0] }, &lanes, false)
    }
}
