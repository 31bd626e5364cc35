//! Facts about the text of a pair, which are worked out once for all its runs.

use crate::Side;
use crate::call::library;
use crate::constant::is_internal;
use crate::control::selector_of;
use crate::memory::Tags;
use llrefine_ir::{self as ir, Attribute, Attrs, Function, Inst, Intrinsic, Module, Name, Op, Operand, Type, ValueId};
use llrefine_num::Bits;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

#[derive(Default)]
pub struct Notes<'m> {
    /// The pair's integer constants. Inputs near them take the rare branches.
    pub numbers: Vec<u64>,
    /// The symbols that the pair uses as operands and that other modules can name too.
    pub symbols: Vec<Name>,
    /// The selectors of the exceptions that the pair catches.
    pub selectors: Vec<Bits>,
    /// The functions of no arguments that a callee may call back.
    pub callbacks: Vec<&'m Name>,
    pub has_volatile: bool,
    /// It has a `memcpy`, a `memmove` or a `memset`.
    pub has_bulk: bool,
    pub has_other_address_spaces: bool,
    /// Either module has a `noalias` argument, or metadata on an instruction. Otherwise accesses need no history.
    pub has_alias_promises: bool,
    /// The source has a `noalias` argument that is dereferenceable, through which LLVM loads ahead of need.
    pub may_speculate_noalias_load: bool,
    /// Some function is `null_pointer_is_valid`, so there is memory at address zero.
    pub has_memory_at_null: bool,
    tags: FxHashMap<*const Inst, Option<Rc<Tags>>>,
    intrinsics: FxHashMap<*const Inst, Option<Intrinsic>>,
    libraries: FxHashMap<*const Function, bool>,
    started: FxHashMap<*const Function, FxHashSet<ValueId>>,
}

fn instructions(function: &Function) -> impl Iterator<Item = &Inst> {
    function.blocks.iter().flat_map(|block| &block.insts)
}

fn makes_alias_promises(function: &Function) -> bool {
    let has_noalias = |lists: &[Attrs]| lists.iter().any(|attrs| attrs.has(Attribute::NoAlias));
    let promises = |inst: &Inst| !inst.metadata.is_empty() || inst.call().is_some_and(|it| has_noalias(&it.arg_attrs));
    has_noalias(&function.param_attrs) || instructions(function).any(promises)
}

impl<'m> Notes<'m> {
    pub fn of(sides: [Side<'m>; 2]) -> Notes<'m> {
        let is_loaded_freely =
            |attrs: &llrefine_ir::Attrs| attrs.has(Attribute::NoAlias) && attrs.has(Attribute::Dereferenceable);
        let may_speculate_noalias_load = sides[0].function.param_attrs.iter().any(is_loaded_freely);
        let mut notes = Notes { may_speculate_noalias_load, ..Notes::default() };
        for Side { module, function } in sides {
            notes.has_other_address_spaces |=
                function.signature.params.iter().any(|ty| matches!(ty.scalar(), Type::Ptr(1..)));
            notes.has_alias_promises |= module.functions.iter().any(makes_alias_promises);
            notes.has_memory_at_null |= module.functions.iter().any(|it| it.attrs.has(Attribute::NullPointerIsValid));
            for inst in instructions(function) {
                inst.operands.iter().for_each(|operand| notes.add_operand(module, operand));
                match &inst.op {
                    Op::LandingPad { .. } => {
                        notes.selectors.extend(inst.operands.iter().map(|it| Bits::new(32, selector_of(it))))
                    }
                    Op::Load(access) | Op::Store(access) => notes.has_volatile |= access.volatile,
                    _ => {
                        use Intrinsic::{MemCpy, MemMove, MemSet};
                        notes.has_bulk |= matches!(inst.intrinsic(), Some(MemCpy | MemMove | MemSet))
                    }
                }
            }
        }
        let can_be_called_back = |function: &&Function| {
            let is_plain = |it: &Function| {
                let is_tested = sides.iter().any(|side| side.function.name == it.name);
                !it.is_declaration() && !is_internal(it.linkage) && it.signature.params.is_empty() && !is_tested
            };
            std::ptr::eq(sides[0].module, sides[1].module) && is_plain(function)
        };
        notes.callbacks = sides[0].module.functions.iter().filter(can_be_called_back).map(|it| &it.name).collect();
        notes.symbols.retain(|name| sides.iter().all(|side| side.module.symbols.contains_key(name)));
        notes.symbols.sort();
        notes.symbols.dedup();
        notes
    }

    fn add_operand(&mut self, module: &Module, operand: &Operand) {
        self.has_other_address_spaces |= matches!(operand.ty.scalar(), Type::Ptr(1..));
        match &operand.value {
            ir::Value::Bits(number) => self.numbers.push(*number),
            ir::Value::Global(name) => {
                let linkage = module.global(name).map(|it| it.linkage).or(module.function(name).map(|it| it.linkage));
                if linkage.is_some_and(|linkage| !is_internal(linkage)) && !Intrinsic::reserves(name) {
                    self.symbols.push(name.clone());
                }
            }
            ir::Value::Splat(element) => self.add_operand(module, element),
            ir::Value::Aggregate(parts) => parts.iter().for_each(|part| self.add_operand(module, part)),
            ir::Value::Expr(expr) => expr.operands.iter().for_each(|part| self.add_operand(module, part)),
            _ => {}
        }
    }

    pub fn tags(&mut self, module: &Module, inst: &'m Inst) -> Option<Rc<Tags>> {
        let read = || Some(Tags::of(module, inst)).filter(|tags| *tags != Tags::default()).map(Rc::new);
        if inst.metadata.is_empty() { None } else { self.tags.entry(inst).or_insert_with(read).clone() }
    }

    pub fn intrinsic(&mut self, inst: &'m Inst) -> Option<Intrinsic> {
        *self.intrinsics.entry(inst).or_insert_with(|| inst.intrinsic())
    }

    pub fn is_library(&mut self, function: &'m Function) -> bool {
        *self.libraries.entry(function).or_insert_with(|| library::is_known(function))
    }

    /// Whether `llvm.lifetime.start` is used on a value.
    pub fn starts_dead(&mut self, function: &'m Function, value: ValueId) -> bool {
        let started = || {
            let markers = instructions(function).filter(|inst| inst.intrinsic() == Some(Intrinsic::LifetimeStart));
            let local =
                |inst: &Inst| if let ir::Value::Local(id) = inst.operands.last()?.value { Some(id) } else { None };
            markers.filter_map(local).collect()
        };
        self.started.entry(function).or_insert_with(started).contains(&value)
    }
}
