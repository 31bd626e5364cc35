//! The arguments of the pair: any values, except what the source's attributes rule out.

use super::sample;
use crate::Unknown;
use crate::attr;
use crate::exec::{Exec, Res};
use crate::library::Implied;
use crate::memory;
use crate::memory::ObjectState;
use crate::memory::{BLOCK_BITS, OBJECT, Object, ObjectKey, ObjectKind};
use crate::value;
use crate::value::{Lane, Val, lane_types, scalar_width};
use llrefine_ir::{Attribute, Attrs, Type};
use llrefine_term::Term;

/// Whether an argument with these attributes is neither poison nor undef.
pub fn is_defined(attrs: &Attrs) -> bool {
    let in_memory =
        [Attribute::ByVal, Attribute::StructRet, Attribute::ByRef, Attribute::InAlloca, Attribute::Preallocated]
            .iter()
            .any(|kind| attrs.ty(*kind).is_some());
    in_memory
        || attrs.has(Attribute::NoUndef)
        || attrs.int(Attribute::Dereferenceable).or(attrs.int(Attribute::DereferenceableOrNull)).is_some()
}

impl Exec<'_, '_> {
    pub(crate) fn arguments(&mut self) -> Res<Vec<Val>> {
        let function = self.frame().function;
        for (at, ty) in function.signature.params.iter().enumerate() {
            self.check_type(ty)?;
            let lanes = lane_types(ty).into_iter().enumerate();
            let value = lanes.map(|(lane, ty)| self.argument(at, lane, ty)).collect();
            self.run.arguments.push(value);
        }
        attr::keep_entry_promises(self, &[]);
        self.keep_library_contract();
        let mut arguments = Vec::new();
        for (at, (ty, attrs)) in function.signature.params.iter().zip(&function.param_attrs).enumerate() {
            let value = attr::apply_attrs(self, attrs, ty, self.run.arguments[at].clone())?;
            if let (Type::Ptr(_), [pointer]) = (ty, &value[..]) {
                self.keep_pointee_promises(attrs, *pointer);
            }
            arguments.push(value);
        }
        Ok(arguments)
    }

    /// LangRef "sret": the structure is aligned. LangRef "writable": its bytes are stored back on entry.
    fn keep_pointee_promises(&mut self, attrs: &Attrs, pointer: Lane) {
        let result = attrs.ty(Attribute::StructRet);
        if let Some(ty) = result.filter(|_| !attrs.has(Attribute::Align)) {
            let misaligned = memory::misaligned(self.w, pointer.bits, self.module.layout.abi_align(ty));
            self.undefined_if(misaligned, "an `sret` pointer is misaligned");
        }
        if result.is_none() && !attrs.has(Attribute::Writable) {
            return;
        }
        let some = self.w.nonzero(pointer.bits);
        for (size, active) in
            [(attr::dereferenced_bytes(self, attrs), Term::TRUE), (attrs.int(Attribute::DereferenceableOrNull), some)]
        {
            if let Some(size) = size {
                let length = self.w.t.int(self.w.address_bits, size);
                memory::check_writable(self, pointer, length, memory::Manner::PLAIN, active);
                memory::check_ownership(self, pointer, length, active);
            }
        }
    }

    /// The callers of a library function pass what its name requires, even if this module defines it.
    fn keep_library_contract(&mut self) {
        let source = self.source.function;
        let matters = self.w.is_source() && source.param_attrs != self.target.function.param_attrs;
        let implied = matters.then(|| Implied::of(&source.name, &source.signature, false)).flatten();
        for (at, _) in
            implied.iter().flat_map(|it| it.params.iter().enumerate()).filter(|(_, it)| it.has(Attribute::NoUndef))
        {
            self.w.assume("the callers of a library function pass it no poison or undef");
            self.require_defined(self.run.arguments[at][0], "poison or undef where `noundef` was promised");
        }
    }

    fn argument(&mut self, at: usize, lane: usize, ty: &Type) -> Lane {
        let (attrs, key) = (&self.source.function.param_attrs[at], [at as u32, lane as u32]);
        let width = scalar_width(&self.module.layout, ty);
        let mut value = if self.w.sampler.is_some() {
            sample::sampled_argument(self.w, key, ty, width, attrs)
        } else {
            let bits = self.w.var(Unknown::Argument, &key, width);
            let number = self.w.number(bits);
            // Machine code cannot tell pointers with the same address apart.
            let block = matches!(ty, Type::Ptr(_)).then(|| match self.w.precision.machine_target {
                true => self.w.app(Unknown::Owner, &[], &[bits], BLOCK_BITS),
                false => self.w.var(Unknown::ArgumentBlock, &key, BLOCK_BITS),
            });
            block.map_or(number, |block| memory::with_unknown_block(self.w, number, block, &[]))
        };
        if self.source.function.signature.params[at] == *ty && matches!(ty, Type::Ptr(_)) {
            value = self.pointee(at, attrs, value);
        }
        if is_defined(attrs) || self.w.sampler.is_some() {
            return value;
        }
        if self.w.precision.poison_inputs {
            value.poison = self.w.var(Unknown::Poisoned, &key, 1);
        }
        let undef = if self.w.precision.undef_arguments { self.w.var(Unknown::IsUndef, &key, 1) } else { Term::FALSE };
        value::maybe_undef(self.w, value, undef, None)
    }

    /// What is reached through a `byval` or `noalias` parameter is reached in no other way, or never written; so it
    /// can have a memory of its own.
    fn pointee(&mut self, at: usize, attrs: &Attrs, mut pointer: Lane) -> Lane {
        let own = self.frame().function.param_attrs[at].ty(Attribute::ByVal);
        let copied = attrs.ty(Attribute::ByVal).map(|ty| self.module.layout.alloc_size(own.unwrap_or(ty)));
        if copied.is_some() || attrs.has(Attribute::NoAlias) && self.w.t.width(pointer.bits) == self.w.address_bits {
            let key = ObjectKey { name: format!("parameter {at}").into(), occurrence: u32::MAX };
            let id = self.w.blocks.id(key.clone(), false);
            let (kind, align) = if copied.is_some() {
                (ObjectKind::ByVal, attrs.int(Attribute::Align).unwrap_or(1))
            } else {
                (ObjectKind::Exclusive, 1)
            };
            let (mut base, mut size) = memory::foreign_extent(self.w, pointer.block);
            if let Some(copied) = copied {
                base = memory::aligned_address(self.w, align, OBJECT + u64::from(id), |w, width| {
                    w.var(Unknown::Address, &[id, 0], width)
                });
                (size, pointer.bits) =
                    (self.w.t.int(self.w.address_bits, copied), self.w.t.trunc(base, self.w.t.width(pointer.bits)));
            } else if self.w.sampler.is_none() {
                base = self.w.var(Unknown::NoAliasBase, &[id], self.w.address_bits);
                let unsigned = self.w.var(Unknown::NoAliasSize, &[id], self.w.address_bits - 1);
                size = self.w.t.zext(unsigned, self.w.address_bits);
            }
            let object = Object { key, kind, base, size, align, contents: None, mergeable: false, births: Vec::new() };
            memory::side(self.w).objects.insert(id, object);
            if copied.is_some() {
                memory::keep_from_null(self.w, id);
            }
            let state = ObjectState::private(self.state.memory.shared, Term::TRUE);
            self.state.memory.set_object(id, Some(state));
            pointer = Lane { bits: pointer.bits, ..memory::pointer_to(self.w, id) };
        }
        let size = attr::dereferenced_bytes(self, attrs).or(attrs.int(Attribute::DereferenceableOrNull));
        if size.is_some() && !self.w.blocks.lasting.contains(&pointer.block) {
            self.w.blocks.lasting.push(pointer.block);
        }
        pointer
    }
}
