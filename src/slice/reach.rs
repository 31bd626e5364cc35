//! Everything in a module that a function can reach, and so everything that a verdict on it can depend on.

use llrefine_ir::{Function, Metadata, MetadataId, Module, Name, Operand, Symbol, SymbolExtra, Value};
use llrefine_sem::Side;
use rustc_hash::{FxHashMap, FxHashSet};

/// Both lists are in the order of discovery, which does not depend on how metadata is numbered.
#[derive(Default)]
pub struct Reach<'a> {
    /// The function itself comes first.
    pub symbols: Vec<&'a Name>,
    pub nodes: Vec<MetadataId>,
    /// The index of each of `nodes`.
    pub node_index: FxHashMap<MetadataId, usize>,
    /// Some constant, such as `blockaddress`, refers to things in a way that cannot be followed.
    pub incomplete: bool,
    seen: FxHashSet<&'a Name>,
}

impl<'a> Reach<'a> {
    pub fn of(module: &'a Module, function: &'a Function) -> Reach<'a> {
        Reach::from_names(module, [&function.name])
    }

    /// What `side` reaches, and what its module has under the names that `other` reaches; and so on, back and forth.
    pub fn of_pair(side: Side<'a>, other: Side<'a>) -> Reach<'a> {
        let (mut ours, mut theirs) = (Reach::of(side.module, side.function), Reach::of(other.module, other.function));
        while ours.seen != theirs.seen {
            let names: Vec<&Name> = ours.symbols.iter().chain(&theirs.symbols).copied().collect();
            [ours, theirs] = [side, other].map(|it| Reach::from_names(it.module, names.iter().copied()));
        }
        Reach { incomplete: ours.incomplete || theirs.incomplete, ..ours }
    }

    fn from_names(module: &'a Module, names: impl IntoIterator<Item = &'a Name>) -> Reach<'a> {
        let mut reach = Reach::default();
        names.into_iter().for_each(|name| reach.name(name));
        module_flags(module).for_each(|flag| reach.metadata(flag));
        let (mut symbols_done, mut nodes_done) = (0, 0);
        loop {
            if let Some(name) = reach.symbols.get(symbols_done) {
                symbols_done += 1;
                match module.symbols.get(*name) {
                    Some(Symbol::Function(index)) => reach.function(&module.functions[*index]),
                    Some(Symbol::Global(index)) => {
                        let global = &module.globals[*index];
                        global.init.iter().for_each(|init| reach.operand(init));
                        reach.extra(&global.extra);
                    }
                    Some(Symbol::Alias(index)) => reach.operand(&module.aliases[*index].target),
                    None => {}
                }
            } else if let Some(id) = reach.nodes.get(nodes_done) {
                nodes_done += 1;
                module.metadata.get(id).into_iter().for_each(|node| reach.metadata(node));
            } else {
                return reach;
            }
        }
    }

    fn name(&mut self, name: &'a Name) {
        if self.seen.insert(name) {
            self.symbols.push(name);
        }
    }

    fn function(&mut self, function: &'a Function) {
        self.extra(&function.extra);
        function.personality.iter().for_each(|personality| self.operand(personality));
        for inst in function.blocks.iter().flat_map(|block| &block.insts) {
            inst.uses().for_each(|operand| self.operand(operand));
            inst.metadata.iter().for_each(|(_, node)| self.metadata(node));
        }
    }

    fn extra(&mut self, extra: &'a SymbolExtra) {
        extra.metadata.iter().for_each(|(_, node)| self.metadata(node));
        extra.prefix.iter().chain(&extra.prologue).for_each(|data| self.operand(data));
    }

    fn operand(&mut self, operand: &'a Operand) {
        match &operand.value {
            Value::Global(name) => self.name(name),
            Value::Aggregate(elements) => elements.iter().for_each(|element| self.operand(element)),
            Value::Splat(element) => self.operand(element),
            Value::Expr(expr) => expr.operands.iter().for_each(|operand| self.operand(operand)),
            Value::Metadata(node) => self.metadata(node),
            Value::Other(_) => self.incomplete = true,
            Value::Local(_) | Value::Bits(_) | Value::WideBits(_) | Value::Bytes(_) | Value::Asm(_) => {}
            Value::Zero | Value::Undef | Value::Poison => {}
        }
    }

    fn metadata(&mut self, node: &'a Metadata) {
        match node {
            Metadata::Ref(id) => {
                self.node_index.entry(*id).or_insert_with(|| {
                    self.nodes.push(*id);
                    self.nodes.len() - 1
                });
            }
            Metadata::Value(operand) => self.operand(operand),
            Metadata::Tuple { items, .. } => items.iter().for_each(|item| self.metadata(item)),
            Metadata::Null | Metadata::String(_) | Metadata::Special(_) => {}
        }
    }
}

/// They apply to every function, as `wchar_size` does.
pub fn module_flags(module: &Module) -> impl Iterator<Item = &Metadata> {
    module.extra.named_metadata.iter().filter(|(name, _)| &**name == "llvm.module.flags").flat_map(|(_, flags)| flags)
}
