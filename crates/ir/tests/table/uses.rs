//! The rows that a pair uses: in its two functions, in the symbols that they lead to, and in the data layout.

use crate::Part;
use llrefine_ir::analysis::each_global;
use llrefine_ir::table::{LayoutField, SymbolProperty};
use llrefine_ir::{
    Attr, Attrs, Function, Global, Inst, Linkage, Listed, LoopProperty, Metadata, MetadataKind, Module, Name, Operand,
    UnnamedAddr, edit,
};
use std::collections::BTreeSet;

struct Walk<'m> {
    module: &'m Module,
    seen: BTreeSet<&'m Name>,
    labels: BTreeSet<String>,
}

pub fn labels_used<'m>(module: &'m Module, pair: [&'m Function; 2]) -> BTreeSet<String> {
    let mut walk = Walk { module, seen: BTreeSet::new(), labels: BTreeSet::new() };
    pair.iter().for_each(|function| walk.symbol(&function.name));
    for field in module.layout.text().split('-') {
        walk.note(LayoutField::spelled(if field.starts_with("ni:") { "ni" } else { field.get(..1).unwrap_or("") }));
    }
    walk.labels
}

impl<'m> Walk<'m> {
    fn note(&mut self, row: Option<impl Part>) {
        self.labels.extend(row.map(Part::label));
    }

    fn symbol(&mut self, name: &'m Name) {
        if self.seen.insert(name) {
            self.module.function(name).inspect(|function| self.function(function));
            self.module.global(name).inspect(|global| self.global(global));
        }
    }

    /// A property counts where it is not the default.
    fn head(&mut self, align: Option<u64>, linkage: Linkage, unnamed_addr: UnnamedAddr) {
        self.note(align.and(Some(SymbolProperty::Align)));
        self.note((linkage != Linkage::External).then_some(SymbolProperty::Linkage));
        self.note((unnamed_addr != UnnamedAddr::None).then_some(SymbolProperty::UnnamedAddr));
    }

    fn global(&mut self, global: &'m Global) {
        self.head(global.align, global.linkage, global.unnamed_addr);
        self.note(global.constant.then_some(SymbolProperty::Constant));
        self.note(global.externally_initialized.then_some(SymbolProperty::ExternallyInitialized));
        self.note(global.init.is_some().then_some(SymbolProperty::Initializer));
        global.extra.metadata.iter().for_each(|(tag, _)| self.note(tag.kind));
        global.init.iter().for_each(|initializer| self.operand(initializer));
    }

    fn function(&mut self, function: &'m Function) {
        self.head(function.align, function.linkage, function.unnamed_addr);
        self.attributes([&function.attrs, &function.ret_attrs].into_iter().chain(&function.param_attrs));
        edit::insts(function).for_each(|inst| self.instruction(inst));
    }

    fn instruction(&mut self, inst: &'m Inst) {
        self.note(inst.intrinsic());
        inst.uses().for_each(|operand| self.operand(operand));
        inst.metadata.iter().for_each(|(tag, _)| self.note(tag.kind));
        if let Some(call) = inst.call() {
            self.attributes([&call.attrs, &call.ret_attrs].into_iter().chain(&call.arg_attrs));
            call.bundles.iter().for_each(|bundle| self.note(bundle.tag.kind));
        }
        for entry in inst.attachment(MetadataKind::Loop).map_or(&[][..], |node| self.items(node)) {
            if let [Metadata::String(name), ..] = self.items(entry) {
                self.note(LoopProperty::named(&String::from_utf8_lossy(name)));
            }
        }
    }

    fn items(&self, node: &'m Metadata) -> &'m [Metadata] {
        if let Metadata::Tuple { items, .. } = self.module.node(node) { items } else { &[] }
    }

    fn attributes(&mut self, lists: impl Iterator<Item = &'m Attrs>) {
        for attr in lists.flat_map(|attrs| &attrs.0) {
            match attr {
                Attr::Text(key, _) => self.note(key.kind),
                keyword => self.note(keyword.kind()),
            }
        }
    }

    fn operand(&mut self, operand: &'m Operand) {
        each_global(&operand.value, &mut |name| self.symbol(name));
    }
}
