//! Intrinsics that touch memory, pointers or control, and the choice among all that is known of a callee.

use super::blocks::ObjectKind;
use super::call::Site;
use super::exec::{Exec, Guide, Res};
use super::lane::{Lane, Val, lane_count, scalar_width};
use super::pure::Operation;
use llrefine_ir::{Bundle, Inst, Operand, Type, Value};
use llrefine_term::Term;

const MASKED: [&str; 6] =
    ["masked.load", "masked.store", "masked.gather", "masked.scatter", "masked.expandload", "masked.compressstore"];

/// Whether `name` is `llvm.FAMILY`, with or without a suffix of types.
pub(super) fn is_intrinsic(name: &str, family: &str) -> bool {
    name.strip_prefix("llvm.")
        .and_then(|name| name.strip_prefix(family))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl<'a> Exec<'a, '_> {
    /// The result of a call to an intrinsic or a library function, if its meaning is known.
    pub(super) fn known_function(
        &mut self,
        guide: &mut dyn Guide<'a>,
        site: Site<'a>,
        args: &[Val],
    ) -> Res<Option<Val>> {
        let (name, inst) = (site.name(), site.inst);
        if !name.starts_with("llvm.") {
            return self.library_function(guide, site, args);
        }
        if let Some(op) = Operation::named(name) {
            return self.apply_pure(op, site.call.flags, &inst.ty, &inst.operands, args).map(Some);
        }
        if let Some(result) = self.constrained(site, args)? {
            return Ok(Some(result));
        }
        let is = |family| is_intrinsic(name, family);
        let shapes: Vec<usize> = args.iter().map(|arg| arg.len()).collect();
        let mut result = Val::new();
        match shapes[..] {
            [1] if is("assume") || is("assert") => self.assume_intrinsic(site, args[0][0])?,
            [1] if is("lifetime.start") || is("lifetime.end") => self.lifetime_marker(args[0][0], is("lifetime.start")),
            [1, 1, 1, 1] if is("memcpy") || is("memmove") || is("memset") => {
                self.memory_intrinsic(guide, site, args)?
            }
            [_, _, 1] if is("vector.insert") => result = self.insert_vector(&args[0], &args[1], args[2][0])?,
            [_, 1] if is("vector.extract") => {
                result = self.extract_vector(&args[0], lane_count(&inst.ty), args[1][0])?
            }
            [a, b] if is("ptrmask") && a == b => {
                result = args[0].iter().zip(&args[1]).map(|(p, mask)| self.mask_pointer(*p, *mask)).collect()
            }
            [1] if is("threadlocal.address") || is("launder.invariant.group") || is("strip.invariant.group") => {
                result = args[0].clone()
            }
            [1] if is("va_start") => self.va_start(site, args[0][0]),
            [1] if is("va_end") => self.va_end(site, args[0][0])?,
            [1, 1] if is("va_copy") => self.va_copy(site, args[0][0], args[1][0])?,
            [1, 1, 1, 1] if is("objectsize") => result.push(self.object_size(&inst.ty, args[0][0], args[1][0].bits)),
            [_] if is("is.constant") => result.push(self.is_constant(&args[0])),
            [_] if is("allow.runtime.check") || is("allow.ubsan.check") => {
                let allowed = self.w.choose("check allowed", 1, &[]);
                result.push(self.w.number(allowed));
            }
            [1] if is("eh.typeid.for") => {
                let id = self.type_id(&inst.operands[0].value, scalar_width(&self.module.layout, &inst.ty));
                result.push(self.w.number(id));
            }
            [] if is("stacksave") => result.push(self.save_stack(inst)),
            [1] if is("stackrestore") && self.restore_stack(&inst.operands[0]) => {}
            [_, _, _] if MASKED.into_iter().any(is) => {
                let result = self.masked_access(site, args)?;
                self.w.doubt(self.w.t.bool(result.is_none()), format!("@{name} is not modelled"));
                return Ok(result);
            }
            _ if is("experimental.noalias.scope.decl") => {
                self.run.declarations.push((inst, self.state.guard, self.w.era))
            }
            _ if is("prefetch") || is("donothing") || is("var.annotation") || is("fake.use") || is("pseudoprobe") => {}
            _ => {
                if site.implied.is_none() {
                    self.w.doubt(Term::TRUE, format!("@{name} is not modelled"));
                }
                return Ok(None);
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
        let broken = match (&*bundle.tag.name, &args[..]) {
            ("ignore" | "cold", _) => return Ok(()),
            ("noundef", _) => Term::FALSE,
            ("nonnull", [pointer]) => self.w.t.is_zero(pointer.bits),
            ("align", [pointer, align, offset @ ..]) => {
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
            ("dereferenceable", [pointer, size]) => {
                let length = self.w.t.resize(size.bits, self.w.address_bits, false);
                let memory = self.state.memory.clone();
                let (inside, alive, some) =
                    (self.w.in_bounds(*pointer, length), self.w.alive(&memory, *pointer), self.w.nonzero(length));
                let usable = self.w.t.and(inside, alive);
                self.w.and_not(some, usable)
            }
            ("separate_storage", [a, b]) => self.w.t.eq(a.block, b.block),
            _ => {
                self.perhaps_undefined_if(Term::TRUE, &format!("the assume bundle \"{}\"", bundle.tag));
                return Ok(());
            }
        };
        for arg in args {
            self.require_defined(arg, WHY);
        }
        self.undefined_if(broken, WHY);
        Ok(())
    }

    /// LangRef "llvm.objectsize": any bound on what is left of the block, from below if `least`, as the compiler chooses.
    fn object_size(&mut self, ty: &Type, pointer: Lane, least: Term) -> Lane {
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
        let bits = t.ite(holds, wish, unknown);
        let size = Lane { poison: pointer.poison, ..self.w.number(bits) };
        self.w.computed(size, &[pointer], false)
    }

    /// LangRef "llvm.is.constant": false, or true if the compiler sees that the value is a constant.
    fn is_constant(&mut self, value: &Val) -> Lane {
        let is_plain = value.iter().all(|lane| self.w.t.as_const(lane.bits).is_some() && lane.poison == Term::FALSE);
        self.w.doubt(self.w.t.bool(!is_plain), "what `llvm.is.constant` can see is not modelled");
        let seen = self.w.choose("is constant", 1, &[]);
        let key: Vec<Term> = value.iter().map(|lane| lane.bits).collect();
        let may_be = if is_plain { Term::TRUE } else { self.w.input("may be constant", &key, 1, 0) };
        let bits = self.w.t.and(seen, may_be);
        self.w.number(bits)
    }

    fn save_stack(&mut self, inst: &Inst) -> Lane {
        let height = self.frame().stack.len();
        self.frame_mut().saved.extend(inst.result.map(|result| (result, height)));
        let address = self.w.choose("stack pointer", scalar_width(&self.module.layout, &inst.ty), &[]);
        let address = self.w.number(address);
        self.w.null_based(address)
    }

    /// LangRef "llvm.stackrestore": the allocas made since the save end. False if it is not known which save is meant.
    fn restore_stack(&mut self, saved: &Operand) -> bool {
        let save = self.frame().saved.iter().rfind(|(result, _)| saved.value == Value::Local(*result));
        let Some(&(_, height)) = save else { return false };
        for at in height..self.frame().stack.len() {
            let id = self.frame().stack[at];
            if self.state.memory.object(id).is_some() {
                self.set_lifetime(id, Term::TRUE, false);
            }
        }
        true
    }

    fn lifetime_marker(&mut self, pointer: Lane, start: bool) {
        let acts = self.w.t.not(pointer.poison);
        let objects = self.w.objects_of(pointer.targets);
        if objects.len() < self.w.sets.len(pointer.targets) {
            self.perhaps_undefined_if(acts, "a lifetime marker on what is not an alloca");
        }
        for id in objects
            .into_iter()
            .filter(|id| matches!(self.w.object(*id).kind, ObjectKind::Stack | ObjectKind::ByVal))
            .collect::<Vec<_>>()
        {
            let here = self.w.points_into(pointer, id);
            let here = self.w.t.and(acts, here);
            self.set_lifetime(id, here, start);
        }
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
