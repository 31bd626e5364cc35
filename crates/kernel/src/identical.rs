//! Whether two functions are the same text, up to the names of their values, and mean the same by every name in it.

use llrefine_ir::{Attachment, Class, Global, SymbolExtra};
use llrefine_ir::{Function, Inst, Metadata, MetadataId, Module, Name, Operand, Symbol, Value};
use llrefine_sem::Side;
use rustc_hash::{FxHashMap, FxHashSet};

struct Comparison<'a> {
    modules: [&'a Module; 2],
    symbols: FxHashSet<&'a Name>,
    /// Nodes are paired one to one, since a scope is known only by its identity.
    nodes: [FxHashMap<MetadataId, MetadataId>; 2],
    pending: Vec<(&'a Metadata, &'a Metadata)>,
}

fn pairwise<'a, T>(a: &'a [T], b: &'a [T], mut same: impl FnMut(&'a T, &'a T) -> bool) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
}

/// Structures are taken apart without `..`, so that a field added to the IR cannot be forgotten here.
fn same_header(a: &Function, b: &Function) -> bool {
    // Where a function is and who may call it does not bear on what a call does.
    let Function {
        name: _,
        linkage: _,
        unnamed_addr: _,
        address_space,
        convention,
        signature,
        attrs,
        ret_attrs,
        param_attrs,
        align: _,
        personality,
        values: _,
        blocks: _,
        span: _,
        extra,
    } = a;
    (signature, attrs, ret_attrs, param_attrs) == (&b.signature, &b.attrs, &b.ret_attrs, &b.param_attrs)
        && (address_space, convention, personality) == (&b.address_space, &b.convention, &b.personality)
        && same_extra(extra, &b.extra)
}

/// What is left out here only places a symbol, or says who may see it. Metadata is compared by its contents.
fn same_extra(a: &SymbolExtra, b: &SymbolExtra) -> bool {
    let SymbolExtra {
        dso_local: _,
        visibility: _,
        dll_storage: _,
        tls_model: _,
        thread_local,
        unnamed_addr,
        section: _,
        partition: _,
        code_model: _,
        comdat: _,
        sanitizers: _,
        attrs,
        gc,
        prefix,
        prologue,
        metadata: _,
    } = a;
    (thread_local, unnamed_addr, attrs, gc, prefix, prologue)
        == (&b.thread_local, &b.unnamed_addr, &b.attrs, &b.gc, &b.prefix, &b.prologue)
}

fn same_variable(a: &Global, b: &Global) -> bool {
    let Global {
        name: _,
        linkage,
        unnamed_addr,
        address_space,
        constant,
        thread_local,
        externally_initialized,
        ty,
        init,
        align,
        span: _,
        extra,
    } = a;
    (ty, init, constant, align, linkage) == (&b.ty, &b.init, &b.constant, &b.align, &b.linkage)
        && (unnamed_addr, address_space, thread_local) == (&b.unnamed_addr, &b.address_space, &b.thread_local)
        && *externally_initialized == b.externally_initialized
        && same_extra(extra, &b.extra)
}

impl<'a> Comparison<'a> {
    fn inst(&mut self, a: &'a Inst, b: &'a Inst) -> bool {
        let Inst { result, ty, op, operands, blocks, metadata, span: _, extra: _ } = a;
        (result, ty, op, blocks) == (&b.result, &b.ty, &b.op, &b.blocks)
            && pairwise(operands, &b.operands, |a, b| self.operands(a, b))
            && a.uses().skip(operands.len()).all(|operand| self.operand(operand))
            && self.attachments(metadata, &b.metadata)
    }

    /// The two modules may number a metadata argument differently.
    fn operands(&mut self, a: &'a Operand, b: &'a Operand) -> bool {
        let (Value::Metadata(ours), Value::Metadata(theirs)) = (&a.value, &b.value) else {
            return a == b && self.operand(a);
        };
        self.pending.push((ours, theirs));
        true
    }

    /// Those that have no meaning may differ.
    fn attachments(&mut self, a: &'a [Attachment], b: &'a [Attachment]) -> bool {
        let [a, b] = [a, b].map(|all| all.iter().filter(|(kind, _)| kind.class() != Class::Ignored));
        self.pending.extend(a.clone().zip(b.clone()).map(|(a, b)| (&a.1, &b.1)));
        a.map(|it| &it.0).eq(b.map(|it| &it.0))
    }

    /// Whether both modules mean the same by an operand.
    fn operand(&mut self, operand: &'a Operand) -> bool {
        match &operand.value {
            Value::Global(name) => !self.symbols.insert(name) || self.symbol(name),
            Value::Aggregate(items) => items.iter().all(|item| self.operand(item)),
            Value::Splat(item) => self.operand(item),
            Value::Expr(expr) => expr.operands.iter().all(|item| self.operand(item)),
            Value::Metadata(node) => {
                self.pending.push((node, node));
                true
            }
            Value::Other(_) => false,
            Value::Local(_) | Value::Bits(_) | Value::WideBits(_) | Value::Bytes(_) | Value::Asm(_) => true,
            Value::Zero | Value::Undef | Value::Poison => true,
        }
    }

    fn symbol(&mut self, name: &Name) -> bool {
        let [a, b] = self.modules;
        match (a.symbols.get(name), b.symbols.get(name)) {
            _ if std::ptr::eq(a, b) => true,
            (Some(Symbol::Function(ours)), Some(Symbol::Function(theirs))) => {
                let (a, b) = (&a.functions[*ours], &b.functions[*theirs]);
                same_header(a, b)
                    && (a.linkage, a.align, a.unnamed_addr) == (b.linkage, b.align, b.unnamed_addr)
                    && self.attachments(&a.extra.metadata, &b.extra.metadata)
            }
            (Some(Symbol::Global(ours)), Some(Symbol::Global(theirs))) => {
                let (a, b) = (&a.globals[*ours], &b.globals[*theirs]);
                same_variable(a, b)
                    && self.attachments(&a.extra.metadata, &b.extra.metadata)
                    && self.symbols.len() < 500
                    && a.init.iter().all(|init| self.operand(init))
            }
            _ => false,
        }
    }

    fn metadata(&mut self) -> bool {
        while let Some(pair) = self.pending.pop() {
            let same = match pair {
                (Metadata::Ref(a), Metadata::Ref(b)) => {
                    match (self.nodes[0].insert(*a, *b), self.nodes[1].insert(*b, *a)) {
                        (None, None) => {
                            self.pending.push((self.modules[0].node(pair.0), self.modules[1].node(pair.1)));
                            true
                        }
                        known => known == (Some(*b), Some(*a)),
                    }
                }
                (Metadata::Tuple { items: a, distinct }, Metadata::Tuple { items: b, distinct: also_distinct }) => {
                    self.pending.extend(a.iter().zip(b));
                    a.len() == b.len() && distinct == also_distinct
                }
                (Metadata::Special(_), Metadata::Special(_)) => true,
                (Metadata::Value(a), Metadata::Value(b)) => a == b && self.operand(a),
                (a, b) => a == b,
            };
            if !same {
                return false;
            }
        }
        true
    }
}

pub fn are_identical(source: Side, target: Side) -> bool {
    let (symbols, nodes, pending) = Default::default();
    let mut comparison = Comparison { modules: [source.module, target.module], symbols, nodes, pending };
    let (a, b) = (source.function, target.function);
    same_header(a, b)
        && comparison.attachments(&a.extra.metadata, &b.extra.metadata)
        && pairwise(&a.blocks, &b.blocks, |a, b| pairwise(&a.insts, &b.insts, |a, b| comparison.inst(a, b)))
        && (!llrefine_ir::edit::has_computed_jump(a) || pairwise(&a.blocks, &b.blocks, |a, b| a.name == b.name))
        && comparison.metadata()
}

/// The other functions that the target calls, and that the two modules define differently.
pub fn changed_callees<'a>(source: Side<'a>, target: Side<'a>) -> Vec<&'a Name> {
    let calls = target.function.blocks.iter().flat_map(|block| &block.insts).filter_map(Inst::call);
    let named = calls.filter_map(|call| if let Value::Global(name) = &call.callee.value { Some(name) } else { None });
    let defined = |module: &'a Module, name: &Name| {
        module.function(name).filter(|function| !function.is_declaration()).map(|function| Side { module, function })
    };
    let is_changed = |name: &&Name| {
        let sides = defined(source.module, name).zip(defined(target.module, name));
        let is_recursive = [source, target].iter().all(|side| side.function.name == **name);
        !is_recursive && sides.is_some_and(|(old, new)| !are_identical(old, new))
    };
    let has_two_modules = !std::ptr::eq(source.module, target.module);
    named
        .filter(|_| has_two_modules)
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .filter(is_changed)
        .collect()
}
