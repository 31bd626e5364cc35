//! Printing modules, globals and functions.

use super::attr::spaced;
use super::names::Names;
use super::types::StructBody;
use super::value::metadata_name;
use super::{list, optional, show, when};
use crate::name::{QuotedBytes, Spelled};
use crate::{
    Alias, BlockId, Function, Global, Linkage, Module, Name, Op, Quoted, Symbol, SymbolExtra, Type, UnnamedAddr, Value,
    ValueId, is_numbered,
};
use std::fmt::{Display, Formatter, Result};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter) -> Result {
        header(f, self)?;
        let mut apart = false;
        for symbol in symbol_order(self) {
            let is_definition = matches!(symbol, Symbol::Function(index) if !self.functions[index].is_declaration());
            f.write_str(when(std::mem::replace(&mut apart, is_definition) || is_definition, "\n"))?;
            match symbol {
                Symbol::Global(index) => global(f, &self.globals[index]),
                Symbol::Alias(index) => alias(f, &self.aliases[index]),
                Symbol::Function(index) => function(f, self, &self.functions[index]),
            }?;
        }
        let names = Names::default();
        f.write_str(when(!self.metadata.is_empty(), "\n"))?;
        for (name, nodes) in &self.extra.named_metadata {
            writeln!(f, "{} = !{{{}}}", metadata_name(name), names.metadata_list(nodes))?;
        }
        self.metadata.iter().try_for_each(|(id, node)| writeln!(f, "!{} = {}", id.0, names.metadata(node)))
    }
}

fn header(f: &mut Formatter, module: &Module) -> Result {
    let layout = Some(module.layout.text()).filter(|text| !text.is_empty());
    optional("source_filename = ", module.extra.source_filename.as_deref().map(Quoted), "\n").fmt(f)?;
    optional("target datalayout = ", layout.map(Quoted), "\n").fmt(f)?;
    optional("target triple = ", module.triple.as_deref().map(Quoted), "\n").fmt(f)?;
    module.extra.asm.iter().try_for_each(|line| writeln!(f, "module asm {}", QuotedBytes(line)))?;
    for ty in &module.extra.types {
        if let Type::Struct(body) = ty {
            writeln!(f, "{ty} = type {}", StructBody(body))?;
        }
    }
    module.extra.comdats.iter().try_for_each(|(name, kind)| writeln!(f, "{} = comdat {kind}", comdat_name(name)))
}

fn comdat_name(name: &str) -> impl Display {
    show(move |f| write!(f, "${}", Spelled(name)))
}

/// Variables, aliases, functions. Numbered ones must rise, so if they would not, they go last in that order.
fn symbol_order(module: &Module) -> Vec<Symbol> {
    let number = |name: &Name| name.parse::<u32>().ok().filter(|_| is_numbered(name));
    let globals =
        module.globals.iter().enumerate().map(|(index, global)| (number(&global.name), Symbol::Global(index)));
    let aliases = module.aliases.iter().enumerate().map(|(index, alias)| (number(&alias.name), Symbol::Alias(index)));
    let functions =
        module.functions.iter().enumerate().map(|(index, function)| (number(&function.name), Symbol::Function(index)));
    let mut symbols: Vec<_> = globals.chain(aliases).chain(functions).collect();
    if !symbols.iter().filter_map(|symbol| symbol.0).is_sorted() {
        symbols.sort_by_key(|symbol| symbol.0);
    }
    symbols.into_iter().map(|symbol| symbol.1).collect()
}

/// Linkage and visibility, each after a space.
fn linkage(linkage: Linkage, extra: &SymbolExtra, spell_external: bool) -> impl Display {
    let linkage = (linkage != Linkage::External || spell_external).then(|| linkage.keyword());
    let words = [linkage, extra.dso_local.then_some("dso_local"), extra.visibility, extra.dll_storage];
    show(move |f| words.iter().flatten().try_for_each(|word| write!(f, " {word}")))
}

fn thread_local(is_thread_local: bool, extra: &SymbolExtra) -> impl Display {
    let model = extra.tls_model.filter(|_| is_thread_local);
    show(move |f| write!(f, "{}{}", when(is_thread_local, " thread_local"), optional("(", model, ")")))
}

fn unnamed_addr(unnamed_addr: UnnamedAddr) -> &'static str {
    match unnamed_addr {
        UnnamedAddr::None => "",
        UnnamedAddr::Local => " local_unnamed_addr",
        UnnamedAddr::Global => " unnamed_addr",
    }
}

fn properties(f: &mut Formatter, before: &str, extra: &SymbolExtra, align: Option<u64>) -> Result {
    for (keyword, value) in
        [("section", &extra.section), ("partition", &extra.partition), ("code_model", &extra.code_model)]
    {
        value.iter().try_for_each(|value| write!(f, "{before}{keyword} {}", Quoted(value)))?;
    }
    extra.sanitizers.iter().try_for_each(|sanitizer| write!(f, "{before}{sanitizer}"))?;
    extra.comdat.iter().try_for_each(|comdat| write!(f, "{before}comdat({})", comdat_name(comdat)))?;
    align.iter().try_for_each(|align| write!(f, "{before}align {align}"))
}

fn global(f: &mut Formatter, global: &Global) -> Result {
    let (names, extra) = (Names::default(), &global.extra);
    write!(f, "@{} ={}", Spelled(&global.name), linkage(global.linkage, extra, global.init.is_none()))?;
    write!(f, "{}{}", thread_local(global.thread_local, extra), unnamed_addr(global.unnamed_addr))?;
    optional(" addrspace(", Some(global.address_space).filter(|&space| space != 0), ")").fmt(f)?;
    f.write_str(when(global.externally_initialized, " externally_initialized"))?;
    write!(f, " {} {}", if global.constant { "constant" } else { "global" }, global.ty)?;
    optional(" ", global.init.as_ref().map(|init| names.value(init)), "").fmt(f)?;
    properties(f, ", ", extra, global.align)?;
    writeln!(f, "{}{}", names.attachments(", ", &extra.metadata), spaced(&extra.attrs))
}

fn alias(f: &mut Formatter, alias: &Alias) -> Result {
    let (names, extra) = (Names::default(), &alias.extra);
    write!(f, "@{} ={}", Spelled(&alias.name), linkage(alias.linkage, extra, false))?;
    write!(f, "{}{}", thread_local(extra.thread_local, extra), extra.unnamed_addr.map_or("", unnamed_addr))?;
    write!(f, " {} {}, ", if alias.ifunc { "ifunc" } else { "alias" }, alias.ty)?;
    // LLVM takes no type before these.
    let is_bare = |op: &Op| matches!(op.keyword(), "bitcast" | "getelementptr" | "addrspacecast" | "inttoptr");
    match &alias.target.value {
        Value::Expr(expr) if is_bare(&expr.op) => names.value(&alias.target).fmt(f)?,
        _ => names.operand(&alias.target).fmt(f)?,
    }
    properties(f, ", ", extra, None)?;
    writeln!(f, "{}", names.attachments(", ", &extra.metadata))
}

pub(super) fn function(f: &mut Formatter, module: &Module, function: &Function) -> Result {
    let names = Names::valid(function);
    let code_space = module.layout.program_address_space();
    let attachments = names.attachments(" ", &function.extra.metadata);
    if function.is_declaration() {
        write!(f, "declare{attachments}")?;
        head(f, &names, function, code_space)?;
        return writeln!(f);
    }
    f.write_str("define")?;
    head(f, &names, function, code_space)?;
    writeln!(f, "{attachments} {{")?;
    for (id, block) in (0..).map(BlockId).zip(&function.blocks) {
        if id.0 > 0 || !entry_label_is_implied(&names, function) {
            writeln!(f, "{}{}:", when(id.0 > 0, "\n"), Spelled(names.block_name(id)))?;
        }
        for inst in &block.insts {
            inst.extra.records.iter().try_for_each(|record| writeln!(f, "    {}", names.record(record)))?;
            writeln!(f, "  {}", show(|f| names.inst(f, inst, code_space)))?;
        }
    }
    writeln!(f, "}}")
}

fn entry_label_is_implied(names: &Names, function: &Function) -> bool {
    let number = |name: &str| name.parse::<u64>().ok().filter(|_| is_numbered(name));
    let last = (0..function.param_attrs.len() as u32).rev().find_map(|index| number(names.local_name(ValueId(index))?));
    number(names.block_name(BlockId(0))) == Some(last.map_or(0, |last| last + 1))
}

fn head(f: &mut Formatter, names: &Names, function: &Function, code_space: u32) -> Result {
    let Function { signature, extra, .. } = function;
    write!(f, "{}{}", linkage(function.linkage, extra, false), optional(" ", function.convention.as_ref(), ""))?;
    write!(f, "{} {} @{}", spaced(&function.ret_attrs), signature.ret, Spelled(&function.name))?;
    let params = (0..).map(ValueId).zip(signature.params.iter().zip(&function.param_attrs)).map(|(id, (ty, attrs))| {
        let name = move || optional(" ", (!function.is_declaration()).then(|| names.local(id)), "");
        show(move |f| write!(f, "{ty}{}{}", spaced(attrs), name()))
    });
    let dots = when(signature.variadic, if signature.params.is_empty() { "..." } else { ", ..." });
    write!(f, "({}{dots}){}", list(params), unnamed_addr(function.unnamed_addr))?;
    optional(" addrspace(", Some(function.address_space).filter(|&space| space != 0 || code_space != 0), ")").fmt(f)?;
    spaced(&function.attrs).fmt(f)?;
    properties(f, " ", extra, function.align)?;
    optional(" gc ", extra.gc.as_deref().map(Quoted), "").fmt(f)?;
    for (keyword, constant) in
        [(" prefix ", &extra.prefix), (" prologue ", &extra.prologue), (" personality ", &function.personality)]
    {
        optional(keyword, constant.as_ref().map(|constant| names.operand(constant)), "").fmt(f)?;
    }
    Ok(())
}
