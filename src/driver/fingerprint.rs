//! Digests of a function and all that it reaches, for the cache.
//!
//! Structures are taken apart without `..`, so that a field added to the IR cannot be forgotten here.

use super::cache::{Digest, Key};
use crate::slice::{Reach, module_flags};
use crate::verify::Side;
use llrefine_ir::analysis::VariableUse;
use llrefine_ir::{Alias, Block, Function, Global, Inst, Local, Metadata, Module, Symbol, SymbolExtra, Value};
use std::hash::Hash;

pub struct Fingerprint {
    /// Of what decides the verdict. It ignores the names of values and blocks, and where things are in the file.
    pub meaning: Key,
    /// Of those names and places, which messages and counterexamples quote.
    pub spelling: Key,
}

struct Digests<'a> {
    reach: Reach<'a>,
    meaning: Digest,
    spelling: Digest,
}

impl Fingerprint {
    /// Of one side's module, for a pair. Each side is encoded with what both modules say of every symbol that either
    /// reaches. `None` when not all that the functions depend on can be found.
    pub fn of(side: Side, other: Side) -> Option<Fingerprint> {
        let Module { layout, triple, globals, aliases, functions, metadata, symbols, extra: _ } = side.module;
        let reach = Reach::of_pair(side, other);
        if reach.incomplete {
            return None;
        }
        let mut digests = Digests { reach, meaning: Digest::default(), spelling: Digest::default() };
        (format!("{layout:?}"), triple, &side.function.name, side.module.is_excerpt()).hash(&mut digests.meaning);
        module_flags(side.module).for_each(|flag| digests.metadata(flag));
        for name in std::mem::take(&mut digests.reach.symbols) {
            let symbol = symbols.get(name);
            (name, symbol.map(std::mem::discriminant)).hash(&mut digests.meaning);
            match symbol {
                Some(Symbol::Function(index)) => digests.function(&functions[*index]),
                Some(Symbol::Global(index)) => {
                    VariableUse::of(side.module, &globals[*index]).hash(&mut digests.meaning);
                    digests.global(&globals[*index]);
                }
                Some(Symbol::Alias(index)) => digests.alias(&aliases[*index]),
                None => {}
            }
        }
        for id in std::mem::take(&mut digests.reach.nodes) {
            id.hash(&mut digests.spelling);
            digests.metadata(metadata.get(&id).unwrap_or(&Metadata::Null));
        }
        Some(Fingerprint { meaning: digests.meaning.key(), spelling: digests.spelling.key() })
    }
}

impl Digests<'_> {
    fn global(&mut self, global: &Global) {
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
            span,
            extra,
        } = global;
        (linkage, unnamed_addr, address_space, constant, thread_local, externally_initialized, ty, init, align)
            .hash(&mut self.meaning);
        self.extra(extra);
        span.hash(&mut self.spelling);
    }

    fn alias(&mut self, Alias { name: _, linkage, ifunc, ty, target, span, extra }: &Alias) {
        (linkage, ifunc, ty, target).hash(&mut self.meaning);
        self.extra(extra);
        span.hash(&mut self.spelling);
    }

    fn function(&mut self, function: &Function) {
        let Function {
            name: _,
            linkage,
            unnamed_addr,
            address_space,
            convention,
            signature,
            attrs,
            ret_attrs,
            param_attrs,
            align,
            personality,
            values,
            blocks,
            span,
            extra,
        } = function;
        (
            linkage,
            unnamed_addr,
            address_space,
            convention,
            signature,
            attrs,
            ret_attrs,
            param_attrs,
            align,
            personality,
        )
            .hash(&mut self.meaning);
        self.extra(extra);
        (values.len(), blocks.len()).hash(&mut self.meaning);
        span.hash(&mut self.spelling);
        for Local { name, ty } in values {
            ty.hash(&mut self.meaning);
            name.hash(&mut self.spelling);
        }
        let names_have_meaning = llrefine_ir::edit::has_computed_jump(function);
        for Block { name, insts } in blocks {
            insts.len().hash(&mut self.meaning);
            name.hash(if names_have_meaning { &mut self.meaning } else { &mut self.spelling });
            insts.iter().for_each(|inst| self.inst(inst));
        }
    }

    fn extra(&mut self, extra: &SymbolExtra) {
        format!("{:?}", SymbolExtra { metadata: Vec::new(), ..extra.clone() }).hash(&mut self.meaning);
        self.attachments(&extra.metadata);
    }

    fn attachments(&mut self, attachments: &[llrefine_ir::Attachment]) {
        attachments.len().hash(&mut self.meaning);
        for (kind, node) in attachments {
            kind.hash(&mut self.meaning);
            self.metadata(node);
        }
    }

    fn inst(&mut self, Inst { result, ty, op, operands, blocks, metadata, span, extra: _ }: &Inst) {
        (result, ty, op, operands, blocks).hash(&mut self.meaning);
        span.hash(&mut self.spelling);
        // A node that is an operand is hashed by its number above; its place among the nodes ties it to its contents.
        for operand in operands {
            if let Value::Metadata(node) = &operand.value {
                self.metadata(node);
            }
        }
        self.attachments(metadata);
    }

    fn metadata(&mut self, node: &Metadata) {
        std::mem::discriminant(node).hash(&mut self.meaning);
        match node {
            Metadata::Ref(id) => self.reach.node_index.get(id).hash(&mut self.meaning),
            Metadata::Tuple { distinct, items } => {
                (distinct, items.len()).hash(&mut self.meaning);
                items.iter().for_each(|item| self.metadata(item));
            }
            leaf => leaf.hash(&mut self.meaning),
        }
    }
}
