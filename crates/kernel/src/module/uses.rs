//! Every use that a module makes of each of its symbols.

use super::constants::constant_offset;
use llrefine_ir::edit::{insts, zero};
use llrefine_ir::{
    Attribute, BlockId, CastOp, Function, Global, Inst, Intrinsic, Linkage, Metadata, Module, Name, Op, Operand,
    Symbol, Tail, Value, global_name,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UseKind {
    /// A load, or the source of a copy, that is neither volatile nor atomic.
    Read,
    /// The same for a store, a fill or the destination of a copy.
    Write,
    Compare,
    Call,
    /// Anything else, after which any pointer may lead to the symbol.
    Escape,
}

/// An instruction with an operand that may be based on a symbol.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub function: &'a Function,
    pub block: BlockId,
    /// Its place among the function's instructions.
    pub ordinal: usize,
    pub inst: &'a Inst,
    pub kind: UseKind,
    /// The operand is based on this symbol and on no other pointer.
    pub is_sure: bool,
    /// How far a sure operand is from the symbol's start, if that is a constant.
    pub offset: Option<u64>,
}

pub struct Uses<'a> {
    pub module: &'a Module,
    in_code: FxHashMap<&'a Name, Vec<Use<'a>>>,
    /// The symbols that an initializer, an alias, a function's head or `module asm` names.
    elsewhere: FxHashSet<&'a Name>,
}

pub fn is_local(linkage: Linkage) -> bool {
    matches!(linkage, Linkage::Internal | Linkage::Private)
}

pub fn linkage_of(module: &Module, name: &str) -> Option<Linkage> {
    Some(match *module.symbols.get(name)? {
        Symbol::Global(at) => module.globals[at].linkage,
        Symbol::Alias(at) => module.aliases[at].linkage,
        Symbol::Function(at) => module.functions[at].linkage,
    })
}

/// Visits each symbol in a value. Of a constant that is kept as text, that is each whose name occurs in it.
fn each_name<'a>(module: &'a Module, value: &'a Value, visit: &mut impl FnMut(&'a Name)) {
    match value {
        Value::Global(name) => visit(name),
        Value::Aggregate(items) => items.iter().for_each(|item| each_name(module, &item.value, visit)),
        Value::Splat(item) => each_name(module, &item.value, visit),
        Value::Expr(expr) => expr.operands.iter().for_each(|item| each_name(module, &item.value, visit)),
        Value::Metadata(node) => {
            if let Metadata::Value(item) = &**node {
                each_name(module, &item.value, visit);
            }
        }
        Value::Other(text) => module.symbols.keys().filter(|name| text.contains(&global_name(name))).for_each(visit),
        Value::Local(_) | Value::Bits(_) | Value::WideBits(_) | Value::Bytes(_) | Value::Asm(_) => {}
        Value::Zero | Value::Undef | Value::Poison => {}
    }
}

/// The symbols whose names occur in `module asm`.
pub(super) fn named_in_assembly(module: &Module) -> impl Iterator<Item = &Name> {
    let text = String::from_utf8_lossy(&module.extra.asm.concat()).into_owned();
    module.symbols.keys().filter(move |name| !text.is_empty() && text.contains(&***name))
}

/// The constants in the definition of a symbol, apart from a function's body.
fn constants_of(module: &Module, symbol: Symbol) -> Vec<&Operand> {
    match symbol {
        Symbol::Global(at) => module.globals[at].init.iter().collect(),
        Symbol::Alias(at) => vec![&module.aliases[at].target],
        Symbol::Function(at) => {
            let function = &module.functions[at];
            [&function.personality, &function.extra.prefix, &function.extra.prologue].into_iter().flatten().collect()
        }
    }
}

/// The symbols that the definition of this one names.
pub(super) fn named_by<'a>(module: &'a Module, name: &str) -> Vec<&'a Name> {
    let constants = module.symbols.get(name).into_iter().flat_map(|symbol| constants_of(module, *symbol));
    let operands = module.function(name).into_iter().flat_map(insts).flat_map(Inst::uses);
    let mut named = Vec::new();
    constants.chain(operands).for_each(|operand| each_name(module, &operand.value, &mut |name| named.push(name)));
    named
}

/// The symbols that these lead to in one step or more.
pub(super) fn reached_from<'a>(module: &'a Module, roots: impl IntoIterator<Item = &'a Name>) -> FxHashSet<&'a Name> {
    let (mut reached, mut pending) = (FxHashSet::default(), Vec::from_iter(roots));
    while let Some(name) = pending.pop() {
        pending.extend(named_by(module, name).into_iter().filter(|name| reached.insert(*name)));
    }
    reached
}

/// These names, and those that lead to one of them by way of either module.
pub(super) fn leading_to(modules: [&Module; 2], mut names: BTreeSet<Name>) -> BTreeSet<Name> {
    let mut users: FxHashMap<&Name, Vec<&Name>> = FxHashMap::default();
    for (module, user) in modules.into_iter().flat_map(|module| module.symbols.keys().map(move |name| (module, name))) {
        named_by(module, user).into_iter().for_each(|name| users.entry(name).or_default().push(user));
    }
    let mut pending: Vec<Name> = names.iter().cloned().collect();
    while let Some(name) = pending.pop() {
        let users = users.get(&name).into_iter().flatten().map(|user| (*user).clone());
        pending.extend(users.filter(|user| names.insert(user.clone())));
    }
    names
}

/// Whether the result is the first operand, at some offset or in another address space.
fn keeps_base(op: &Op) -> bool {
    matches!(op, Op::GetElementPtr { .. } | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast, _))
}

fn keeps_base_of_first(inst: &Inst) -> bool {
    keeps_base(&inst.op) || inst.intrinsic() == Some(Intrinsic::ThreadLocalAddress)
}

/// What an instruction does with a pointer at this position among its uses. `None` if it only derives its result from it.
fn kind_of_use(inst: &Inst, position: usize) -> Option<UseKind> {
    let is_plain_transfer = || {
        matches!(inst.intrinsic(), Some(Intrinsic::MemCpy | Intrinsic::MemMove | Intrinsic::MemSet))
            && matches!(inst.op, Op::Call(_))
            && inst.operands.last().is_some_and(|volatile| *volatile == zero(&volatile.ty))
    };
    Some(match (&inst.op, position) {
        (Op::Phi(_), _) | (Op::Select(_), 1 | 2) => return None,
        (_, 0) if keeps_base_of_first(inst) => return None,
        (Op::Load(access), 0) if !access.volatile && access.atomic.is_none() => UseKind::Read,
        (Op::Store(access), 1) if !access.volatile && access.atomic.is_none() => UseKind::Write,
        (Op::ICmp(..), _) => UseKind::Compare,
        (Op::Call(_) | Op::Invoke(_), _) if position == inst.operands.len() => UseKind::Call,
        (_, 0) if is_plain_transfer() => UseKind::Write,
        (_, 1) if is_plain_transfer() => UseKind::Read,
        _ => UseKind::Escape,
    })
}

/// The symbols that the values of one function are based on.
struct Bases<'a> {
    module: &'a Module,
    definitions: Vec<Option<&'a Inst>>,
    possible: Vec<BTreeSet<&'a Name>>,
}

impl<'a> Bases<'a> {
    fn new(module: &'a Module, function: &'a Function) -> Bases<'a> {
        let count = function.values.len();
        let mut bases = Bases { module, definitions: vec![None; count], possible: vec![BTreeSet::new(); count] };
        let mut derivations = Vec::new();
        for (result, inst) in insts(function).filter_map(|inst| Some((inst.result?.0 as usize, inst))) {
            bases.definitions[result] = Some(inst);
            let derived_from = inst.operands.iter().enumerate().filter(|(at, _)| kind_of_use(inst, *at).is_none());
            derivations.extend(derived_from.map(|(_, operand)| (result, operand)));
        }
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for (result, operand) in &derivations {
                for name in bases.of(operand) {
                    grew |= bases.possible[*result].insert(name);
                }
            }
        }
        bases
    }

    /// With each symbol as often as a constant names it.
    fn of(&self, operand: &'a Operand) -> Vec<&'a Name> {
        let mut names = Vec::new();
        match &operand.value {
            Value::Local(value) => names.extend(&self.possible[value.0 as usize]),
            constant => each_name(self.module, constant, &mut |name| names.push(name)),
        }
        names
    }

    /// The symbol that a pointer is sure to be based on, and its offset if that is a constant.
    fn sure(&self, mut operand: &'a Operand) -> Option<(&'a Name, Option<i64>)> {
        const LONGEST_CHAIN: usize = 64;
        let mut total = Some(0);
        for _ in 0..LONGEST_CHAIN {
            let (op, operands) = match &operand.value {
                Value::Global(name) => return Some((name, total)),
                Value::Expr(expr) if keeps_base(&expr.op) => (&expr.op, &expr.operands),
                Value::Local(value) => {
                    let inst = self.definitions[value.0 as usize].filter(|inst| keeps_base_of_first(inst))?;
                    (&inst.op, &inst.operands)
                }
                _ => return None,
            };
            let step = match op {
                Op::GetElementPtr { source, .. } => constant_offset(&self.module.layout, source, &operands[1..]),
                Op::Cast(CastOp::BitCast, _) => Some(0),
                _ => None,
            };
            total = total.zip(step).and_then(|(total, step)| total.checked_add(step));
            operand = operands.first()?;
        }
        None
    }
}

impl<'a> Uses<'a> {
    pub fn new(module: &'a Module) -> Uses<'a> {
        let mut uses = Uses { module, in_code: FxHashMap::default(), elsewhere: named_in_assembly(module).collect() };
        for constant in module.symbols.values().flat_map(|symbol| constants_of(module, *symbol)) {
            each_name(module, &constant.value, &mut |name| _ = uses.elsewhere.insert(name));
        }
        module.functions.iter().for_each(|function| uses.add_body(function));
        uses
    }

    fn add_body(&mut self, function: &'a Function) {
        let bases = Bases::new(self.module, function);
        let blocks = (0..).map(BlockId).zip(&function.blocks);
        let placed = blocks.flat_map(|(id, block)| block.insts.iter().map(move |inst| (id, inst)));
        for (ordinal, (block, inst)) in placed.enumerate() {
            for (position, operand) in inst.uses().enumerate() {
                let names = bases.of(operand);
                let sure = (names.len() == 1).then(|| bases.sure(operand)).flatten();
                // A constant such as `ptrtoint (ptr @g to i64)` is more than a pointer into the symbol.
                let is_pointer = sure.is_some() || matches!(operand.value, Value::Local(_));
                let kind = if is_pointer { kind_of_use(inst, position) } else { Some(UseKind::Escape) };
                let offset = sure.and_then(|(_, offset)| u64::try_from(offset?).ok());
                for (name, kind) in names.into_iter().filter_map(|name| Some((name, kind?))) {
                    let found = Use { function, block, ordinal, inst, kind, is_sure: sure.is_some(), offset };
                    self.in_code.entry(name).or_default().push(found);
                }
            }
        }
    }

    pub fn of(&self, name: &Name) -> &[Use<'a>] {
        self.in_code.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, name: &Name, kind: UseKind) -> bool {
        self.of(name).iter().any(|found| found.kind == kind)
    }

    /// Whether anything in the module may depend on the symbol's address, or pass it on.
    pub fn is_address_observed(&self, name: &Name) -> bool {
        self.elsewhere.contains(name) || self.has(name, UseKind::Escape) || self.has(name, UseKind::Compare)
    }

    /// Whether a call through a pointer may reach the function.
    pub fn may_be_called_indirectly(&self, name: &Name) -> bool {
        let is_indirect = |found: &Use| found.kind == UseKind::Call && llrefine_ir::edit::callee(found.inst).is_none();
        self.is_address_observed(name) || self.of(name).iter().any(is_indirect)
    }

    /// The symbols that this one leads to in one step or more.
    pub fn reached_from(&self, name: &'a Name) -> FxHashSet<&'a Name> {
        reached_from(self.module, [name])
    }

    /// An internal variable whose every access is among its uses.
    pub fn private_variable(&self, name: &Name) -> Option<&'a Global> {
        let escapes = self.elsewhere.contains(name) || self.has(name, UseKind::Escape) || self.has(name, UseKind::Call);
        // The linker gives names to the ends of a section, through which other modules reach what is in it.
        let is_private = |global: &&Global| !global.externally_initialized && global.extra.section.is_none();
        self.module.global(name).filter(|global| is_local(global.linkage) && !escapes).filter(is_private)
    }

    /// A private variable that is only loaded and stored, whole and with its own type.
    pub fn scalar_variable(&self, name: &Name) -> Option<&'a Global> {
        let is_whole = |found: &Use, global: &Global| found.offset == Some(0) && found.accessed() == Some(&global.ty);
        self.private_variable(name).filter(|global| self.of(name).iter().all(|found| is_whole(found, global)))
    }

    /// An internal function that is only called directly, so that all its callers are known and can change with it.
    pub fn closed_function(&self, name: &Name) -> Option<&'a Function> {
        let function = self.module.function(name).filter(|function| is_local(function.linkage))?;
        let is_direct_call =
            |found: &Use| found.kind == UseKind::Call && direct_callee(self.module, found.inst).is_some();
        let is_closed = !self.elsewhere.contains(name) && self.of(name).iter().all(is_direct_call);
        (is_closed && is_ordinary(function)).then_some(function)
    }
}

/// Whether its parameters and its result are used only where its body shows.
pub(super) fn is_ordinary(function: &Function) -> bool {
    let forwards = |inst: &Inst| inst.call().is_some_and(|call| call.tail == Tail::MustTail);
    let is_special = [Attribute::Naked, Attribute::PresplitCoroutine].iter().any(|kind| function.attrs.has(*kind));
    !is_special && !insts(function).any(forwards)
}

/// The function that an ordinary call names, if it is called with its own type and convention.
pub(super) fn direct_callee<'a>(module: &'a Module, inst: &Inst) -> Option<&'a Function> {
    let (Op::Call(call) | Op::Invoke(call)) = &inst.op else { return None };
    let Value::Global(name) = &call.callee.value else { return None };
    let fits = |callee: &&Function| (&callee.signature, &callee.convention) == (&call.signature, &call.convention);
    module.function(name).filter(fits).filter(|_| call.tail != Tail::MustTail)
}

impl<'a> Use<'a> {
    /// The type that it loads or stores.
    pub fn accessed(&self) -> Option<&'a llrefine_ir::Type> {
        match (&self.inst.op, self.kind) {
            (Op::Load(_), UseKind::Read) => Some(&self.inst.ty),
            _ => self.stored().map(|value| &value.ty),
        }
    }

    /// The value that it stores.
    pub fn stored(&self) -> Option<&'a Operand> {
        (matches!(self.inst.op, Op::Store(_)) && self.kind == UseKind::Write).then(|| &self.inst.operands[0])
    }
}
