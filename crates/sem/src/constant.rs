//! Constants, and the blocks of global variables and functions.

use super::blocks::{BLOCK_BITS, GlobalBlock, OBJECT, Object, ObjectId, ObjectKey, ObjectKind, STATIC_BLOCKS};
use super::exec::{Exec, Res};
use super::lane::{Lane, Val, lane_count, lane_types, scalar_width};
use super::memory::{Contents, HANDLE_BITS, Mem};
use llrefine_ir::{Global, Linkage, Name, Operand, Symbol, Type, UnnamedAddr, Value};
use llrefine_num::Bits;
use llrefine_term::Term;

/// The largest constant whose contents are followed.
const MAX_TABLE: u64 = 1 << 16;

/// Whether the linker may put another definition in its place.
pub fn is_interposable(linkage: Linkage) -> bool {
    matches!(linkage, Linkage::Weak | Linkage::LinkOnce | Linkage::Common | Linkage::ExternWeak | Linkage::Appending)
}

fn fixed_contents(global: &Global) -> Option<&Operand> {
    global
        .init
        .as_ref()
        .filter(|_| global.constant && !is_interposable(global.linkage) && !global.externally_initialized)
}

/// Whether two constants of one type are the same, however each is written.
fn is_same_constant(a: &Value, b: &Value) -> bool {
    let elements = |value: &Value| match value {
        Value::Aggregate(items) => Some(items.iter().map(|item| item.value.clone()).collect::<Vec<_>>()),
        Value::Bytes(bytes) => Some(bytes.iter().map(|byte| Value::Bits(u64::from(*byte))).collect()),
        _ => None,
    };
    if a == b {
        return true;
    }
    match (elements(a), elements(b), a, b) {
        (Some(a), Some(b), ..) => a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| is_same_constant(a, b)),
        (Some(items), _, _, whole) | (_, Some(items), whole, _) => {
            let each = if let Value::Splat(item) = whole { &item.value } else { whole };
            items.iter().all(|item| is_same_constant(item, each))
        }
        _ => matches!((a, b), (Value::Zero, Value::Bits(0)) | (Value::Bits(0), Value::Zero)),
    }
}

impl Exec<'_, '_> {
    pub(super) fn constant(&mut self, operand: &Operand) -> Res<Val> {
        self.check_type(&operand.ty)?;
        let layout = &self.module.layout;
        let width = scalar_width(layout, operand.ty.scalar());
        let each = |x: &mut Self, make: fn(&mut Self, &Type, u32) -> Lane| {
            lane_types(&operand.ty).into_iter().map(|ty| make(x, ty, scalar_width(layout, ty))).collect()
        };
        let bits = match &operand.value {
            Value::Bits(bits) => self.w.t.int(width, *bits),
            Value::WideBits(bits) => self.w.t.constant(Bits::from_big(width, bits)),
            Value::Zero => return Ok(each(self, Self::zero)),
            Value::Poison if !self.w.precision.machine_leader || self.w.follows() => {
                return Ok(each(self, |x, _, width| x.w.poison(width)));
            }
            Value::Undef | Value::Poison => return Ok(each(self, Self::literal_undef)),
            Value::Aggregate(items) => return Ok(self.operands(items)?.into_iter().flatten().collect()),
            Value::Splat(item) => return Ok(Val::from_elem(self.operand(item)?[0], lane_count(&operand.ty) as usize)),
            Value::Bytes(bytes) => return Ok(bytes.iter().map(|byte| self.byte(*byte)).collect()),
            Value::Expr(expr) => return self.compute(&expr.op, &operand.ty, &expr.operands),
            Value::Global(name) => return Ok(Val::from_elem(self.global(name, width)?, 1)),
            Value::Metadata(_) => return Ok(Val::new()),
            Value::Local(_) => return self.operand(operand),
            Value::Asm(_) => return self.unsupported("inline assembly as a value"),
            Value::Other(text) => return self.unsupported(format!("the constant `{text}`")),
        };
        Ok(Val::from_elem(self.w.number(bits), lane_count(&operand.ty) as usize))
    }

    pub(super) fn byte(&mut self, byte: u8) -> Lane {
        let bits = self.w.t.int(8, u64::from(byte));
        self.w.number(bits)
    }

    pub(super) fn zero(&mut self, ty: &Type, width: u32) -> Lane {
        let zero = self.w.t.zero(width);
        let zero = self.w.number(zero);
        match ty {
            Type::Ptr(space) => self.pointer_from_integer(zero, *space),
            _ => zero,
        }
    }

    fn literal_undef(&mut self, ty: &Type, width: u32) -> Lane {
        let lane = self.w.undef(&[], width);
        if matches!(ty, Type::Ptr(_)) { self.w.null_based(lane) } else { lane }
    }

    fn global(&mut self, name: &Name, width: u32) -> Res<Lane> {
        let module = self.module;
        let (mut pointer, linkage) = match module.symbols.get(name) {
            Some(Symbol::Global(index)) => (self.variable(&module.globals[*index])?, module.globals[*index].linkage),
            Some(Symbol::Function(index)) => {
                let function = &module.functions[*index];
                let one = self.w.t.int(self.w.address_bits, 1);
                let mergeable = function.unnamed_addr == UnnamedAddr::Global;
                (
                    self.read_only(name, ObjectKind::Function, one, function.align.unwrap_or(1), mergeable),
                    function.linkage,
                )
            }
            Some(Symbol::Alias(index))
                if !module.aliases[*index].ifunc && !is_interposable(module.aliases[*index].linkage) =>
            {
                return Ok(self.constant(&module.aliases[*index].target)?[0]);
            }
            _ => return self.unsupported(format!("the replaceable alias @{name}")),
        };
        pointer.bits = self.w.widened(pointer, width);
        if linkage != Linkage::ExternWeak {
            return Ok(pointer);
        }
        let key = self.w.intern(name);
        let key = self.w.t.int(HANDLE_BITS, u64::from(key));
        let (missing, null) = (self.w.input("missing", &[key], 1, 0), self.zero(&Type::Ptr(0), width));
        Ok(self.w.pick(missing, null, pointer))
    }

    /// A global as both modules describe it. Only the alignment may grow.
    fn variable(&mut self, global: &Global) -> Res<Lane> {
        let layout = &self.module.layout;
        let size_of = |global: &Global| global.ty.is_sized().then(|| layout.alloc_size(&global.ty));
        let align_of = |global: &Global| match (global.align, size_of(global)) {
            (Some(align), _) => align,
            (None, Some(size)) if global.init.is_some() && !is_interposable(global.linkage) => {
                // LLVM gives a large variable at least this much.
                layout.preferred_align(&global.ty).max(if size > 16 { 16 } else { 1 })
            }
            (None, Some(_)) => layout.abi_align(&global.ty),
            (None, None) => 1,
        };
        let views = [self.contract.0, self.led.0].map(|module| module.global(&global.name).unwrap_or(global));
        let same_contents = match views.map(fixed_contents) {
            [Some(a), Some(b)] => is_same_constant(&a.value, &b.value),
            [a, b] => a.is_none() && b.is_none(),
        };
        if size_of(views[0]) != size_of(views[1]) || views[0].constant != views[1].constant || !same_contents {
            return self.unsupported(format!("a change to the global @{}", global.name));
        }
        let align = align_of(views[0]).max(align_of(views[1]));
        if align > align_of(views[0]) {
            self.w.assume("a global's alignment is as the target declares it");
        }
        let key = self.w.intern(&global.name);
        let mut size = self.w.t.int(self.w.address_bits, size_of(global).unwrap_or(0));
        if size_of(global).unwrap_or(0) == 0 && global.init.is_none() {
            let key = self.w.t.int(HANDLE_BITS, u64::from(key));
            let unknown = self.w.input("global size", &[key], self.w.address_bits - 1, 1 << 10);
            size = self.w.t.zext(unknown, self.w.address_bits);
        }
        if global.constant {
            return Ok(self.read_only(
                &global.name,
                ObjectKind::Constant,
                size,
                align,
                global.unnamed_addr != UnnamedAddr::None,
            ));
        }
        let known = self.w.blocks.globals.iter().position(|block| block.name == global.name);
        let number = known.unwrap_or(self.w.blocks.globals.len()) + 1;
        if number as u64 >= STATIC_BLOCKS {
            return self.unsupported(format!("more than {STATIC_BLOCKS} globals"));
        }
        if known.is_none() {
            let base = self.global_address(&global.name, align, number as u64);
            self.w.blocks.globals.push(GlobalBlock { name: global.name.clone(), base, size });
        }
        let (address, block) = (self.w.blocks.globals[number - 1].base, self.w.t.int(BLOCK_BITS, number as u64));
        let address = self.w.number(address);
        Ok(Lane { block, ..self.w.null_based(address) })
    }

    fn global_address(&mut self, name: &str, align: u64, block: u64) -> Term {
        let key = self.w.intern(name);
        let space = self.module.global(name).map_or(0, |global| global.address_space);
        let unused = self.w.address_bits.saturating_sub(self.module.layout.pointer_bits(space));
        self.w.aligned_address(align, block, |w, width| {
            let address = w.timeless(0, |w| w.var("global", &[key], width.saturating_sub(unused).max(1)));
            w.t.zext(address, width)
        })
    }

    fn read_only(&mut self, name: &Name, kind: ObjectKind, size: Term, align: u64, mergeable: bool) -> Lane {
        let key = ObjectKey { name: name.clone(), occurrence: u32::MAX };
        let id = self.w.blocks.id(key.clone(), false);
        if !self.w.side().objects.contains_key(&id) {
            let base = self.global_address(name, align, OBJECT + u64::from(id));
            let object = Object { key, kind, base, size, align, contents: None, mergeable, births: Vec::new() };
            self.w.side().objects.insert(id, object);
        }
        self.w.pointer_to(id)
    }

    /// The contents of a constant global or a function.
    pub(super) fn constant_contents(&mut self, id: ObjectId) -> Res<Mem> {
        let object = self.w.object(id).clone();
        if let Some(contents) = object.contents {
            return Ok(contents);
        }
        let init = self.module.global(&object.key.name).and_then(fixed_contents);
        let contents = match init {
            Some(Operand { value: Value::Zero, .. }) => {
                let zero = self.byte(0);
                Contents::Fill(zero)
            }
            Some(init) if self.module.layout.alloc_size(&init.ty) <= MAX_TABLE => {
                let mut bytes = Vec::new();
                self.lay_out(init, &mut bytes)?;
                Contents::Table { base: object.base, bytes: bytes.into() }
            }
            _ => {
                if init.is_some() {
                    self.w.doubt(Term::TRUE, format!("constants of more than {MAX_TABLE} bytes are not read"));
                }
                Contents::Unknown { handle: self.w.t.zero(HANDLE_BITS), escaped: [].into() }
            }
        };
        let contents = self.w.mem(contents);
        self.w.side().objects.entry(id).and_modify(|object| object.contents = Some(contents));
        Ok(contents)
    }

    /// Appends the bytes of a constant, padded to its allocated size.
    fn lay_out(&mut self, constant: &Operand, bytes: &mut Vec<Lane>) -> Res<()> {
        let layout = &self.module.layout;
        let start = bytes.len();
        let zero = self.byte(0);
        match (&constant.value, &constant.ty) {
            (Value::Zero, _) => {}
            (Value::Bytes(text), _) => bytes.extend(text.iter().map(|byte| self.byte(*byte))),
            (Value::Aggregate(items), Type::Array { .. } | Type::Struct(_)) => {
                for (index, item) in items.iter().enumerate() {
                    if let Type::Struct(body) = &constant.ty {
                        bytes.resize(start + layout.field_offset(body, index) as usize, zero);
                    }
                    self.lay_out(item, bytes)?;
                }
            }
            (Value::Undef, _) => {
                let undef = self.w.undef(&[], 8);
                bytes.resize(start + layout.alloc_size(&constant.ty) as usize, undef);
            }
            _ => {
                let value = self.constant(constant)?;
                for (offset, lane) in self.pieces(&constant.ty, &value) {
                    bytes.resize(start + offset as usize, zero);
                    bytes.extend((0..self.w.t.width(lane.bits) / 8).map(|at| self.w.part(lane, at * 8, 8)));
                }
            }
        }
        bytes.resize(start + layout.alloc_size(&constant.ty) as usize, zero);
        Ok(())
    }
}
