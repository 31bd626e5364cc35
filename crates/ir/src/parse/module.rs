//! The top level of a module, and the references that can be resolved only at its end.

use super::attr::{Place, normalize};
use super::lexer::{Kind, Token};
use super::limits::MIN_POINTER_BITS;
use super::parser::{Parser, name_of};
use super::{ParseError, Parsed, Result, upgrade, validate};
use crate::span::Span;
use crate::{
    Attr, Attribute, Attrs, DataLayout, Inst, Intrinsic, Linkage, MetadataId, Module, Name, Op, Operand, Symbol, Type,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// What was referred to, and where first.
#[derive(Default)]
pub(super) struct References<'a> {
    pub undefined_nodes: FxHashMap<MetadataId, Span>,
    pub comdats: Vec<(Name, Span)>,
    /// The function and block of each `blockaddress`.
    pub blocks: Vec<(Token<'a>, Token<'a>)>,
    /// The operand of each `dso_local_equivalent` and `no_cfi`, and whether it may be a variable.
    pub functions: Vec<(Token<'a>, bool)>,
    pub group_uses: BTreeMap<u32, Span>,
    groups: FxHashMap<u32, Vec<Attr>>,
    /// The first attribute of each group that is newer than LLVM 22.
    newer_groups: FxHashMap<u32, ParseError>,
    defined_comdats: FxHashSet<Name>,
    pub next_global_number: u32,
}

impl<'a> Parser<'a> {
    pub fn module(mut self) -> Result<Parsed> {
        if let Err(error) = self.items() {
            // An earlier error may be the cause, if the end of its function was misjudged.
            return Err(self
                .out
                .ill_formed
                .into_iter()
                .map(|(_, why)| why)
                .find(|why| !why.is_newer_syntax())
                .unwrap_or(error));
        }
        self.set_aside_users_of_newer_groups();
        self.resolve_groups();
        self.check_references()?;
        upgrade::upgrade(&mut self.out, self.types.saw_typed_pointer);
        validate::validate_module(&mut self.out)?;
        if !self.out.ill_formed.is_empty() {
            // What was not read may use any internal symbol.
            self.out.module.extra.named_metadata.push((Module::EXCERPT.into(), Vec::new()));
        }
        self.out.warnings.sort_by_key(|warning| warning.span);
        let mut seen = FxHashSet::default();
        self.out.warnings.retain(|warning| seen.insert(warning.message.clone()));
        Ok(self.out)
    }

    fn items(&mut self) -> Result<()> {
        loop {
            let start = self.mark();
            let item = match (self.token.kind, self.word()) {
                (Kind::End, _) => return Ok(()),
                (_, "define" | "declare") => self.function(),
                (Kind::Global, _) | (_, "global" | "constant") => self.global(),
                (Kind::Local, _) => self.type_definition(),
                (Kind::MetadataId, _) => self.metadata_definition(),
                (Kind::MetadataName, _) => self.named_metadata(),
                (Kind::Comdat, _) => self.comdat(),
                (_, "attributes") => self.attribute_group(),
                (_, "target" | "source_filename" | "module" | "deplibs") => self.header(),
                (_, "uselistorder" | "uselistorder_bb") => self.use_list_order(Self::constant_of),
                (Kind::Punct(b'^'), _) => self.summary_entry(),
                (_, word) if Linkage::from_keyword(word).is_some() => self.global(),
                _ => return Err(self.mistake("a function, a global or another top-level item")),
            };
            match item {
                Err(error) if error.is_newer_syntax() => self.stand_in(start, error)?,
                item => item?,
            }
        }
    }

    fn header(&mut self) -> Result<()> {
        let keyword = match self.advance().text {
            "target" => {
                self.eat_one_of(&["triple", "datalayout"]).ok_or_else(|| self.expected("`triple` or `datalayout`"))?
            }
            keyword => keyword,
        };
        if keyword == "module" { self.expect_word("asm") } else { self.expect(b'=') }?;
        match keyword {
            "triple" => self.out.module.triple = Some(self.string()?),
            "datalayout" => self.out.module.layout = self.data_layout()?,
            "source_filename" => self.out.module.extra.source_filename = Some(self.string()?),
            "deplibs" => _ = self.list(b'[', b']', Self::string)?,
            _ => self.module_asm()?,
        }
        Ok(())
    }

    fn data_layout(&mut self) -> Result<DataLayout> {
        let text = self.string()?;
        let layout = DataLayout::parse(&text).map_err(|why| self.error(why))?;
        let mut widths =
            text.split('-').filter_map(|part| part.strip_prefix('p')?.split(':').nth(1)?.parse::<u32>().ok());
        if widths.any(|bits| bits < MIN_POINTER_BITS) {
            return Err(self.error(format!("pointers are narrower than the limit of {MIN_POINTER_BITS} bits")));
        }
        Ok(layout)
    }

    /// Trunk gives the target's features in parentheses, and any number of lines.
    fn module_asm(&mut self) -> Result<()> {
        if self.at(b'(') {
            self.skip_parens()?;
        }
        loop {
            let line = self.bytes()?;
            self.out.module.extra.asm.push(line);
            if self.token.kind != Kind::String {
                return Ok(());
            }
        }
    }

    fn comdat(&mut self) -> Result<()> {
        let name: Name = name_of(self.advance()).into();
        if !self.references.defined_comdats.insert(name.clone()) {
            return Err(self.error(format!("comdat `{}` is defined twice", self.last.text)));
        }
        self.expect(b'=')?;
        self.expect_word("comdat")?;
        let kind = self.eat_one_of(&["any", "exactmatch", "largest", "nodeduplicate", "noduplicates", "samesize"]);
        let kind = kind.ok_or_else(|| self.expected("a comdat's selection kind"))?;
        self.out.module.extra.comdats.push((name, if kind == "noduplicates" { "nodeduplicate" } else { kind }));
        Ok(())
    }

    fn attribute_group(&mut self) -> Result<()> {
        self.advance();
        if self.token.kind != Kind::Group {
            return Err(self.expected("a group's number"));
        }
        let id = self.id()?;
        self.expect(b'=')?;
        self.expect(b'{')?;
        let attrs = self.attrs_in_group(id)?;
        if names_a_group(&attrs) {
            return Err(self.error("a group of attributes cannot refer to another"));
        }
        let group = self.references.groups.entry(id).or_default();
        group.extend(attrs.0);
        let count = group.len();
        self.check_attr_count(count)
    }

    /// The attributes of a group, and its `}`. One that is newer than LLVM 22 is noted, and passed over.
    fn attrs_in_group(&mut self, id: u32) -> Result<Attrs> {
        let (mut all, mut skipped) = (Attrs::default(), 0);
        loop {
            let error = match self.attrs(Place::Function) {
                Ok(attrs) => {
                    all.0.extend(attrs.0);
                    if self.eat(b'}') {
                        return Ok(all);
                    }
                    self.expected("an attribute or `}`")
                }
                Err(error) => error,
            };
            if !error.is_newer_syntax() {
                return Err(error);
            }
            self.references.newer_groups.entry(id).or_insert(error);
            self.check_attr_count(all.0.len() + skipped)?;
            self.skip_attribute()?;
            skipped += 1;
        }
    }

    /// Passes over a word and its arguments, or over the rest of the arguments that the next token stands in.
    fn skip_attribute(&mut self) -> Result<()> {
        self.advance();
        if self.at(b'(') {
            self.skip_parens()?;
        }
        let after_word = self.mark();
        while !matches!(self.token.kind, Kind::Punct(b'(' | b')' | b'}') | Kind::End) {
            self.advance();
        }
        if !self.eat(b')') {
            self.go_to(after_word);
        }
        Ok(())
    }

    /// The order of a value's uses has no meaning, and is dropped.
    pub fn use_list_order(&mut self, value: fn(&mut Self, Type) -> Result<Operand>) -> Result<()> {
        if self.advance().text == "uselistorder_bb" {
            self.expect_kind(Kind::Global, "a function")?;
            self.expect(b',')?;
            self.expect_kind(Kind::Local, "a block")?;
        } else {
            match self.value_type()? {
                Type::Label => _ = self.block_name()?,
                ty => _ = value(self, ty)?,
            }
        }
        self.expect(b',')?;
        self.list(b'{', b'}', Self::number::<u32>).map(drop)
    }

    /// `^0 = module: (...)`, an entry of a link-time summary, which is dropped.
    fn summary_entry(&mut self) -> Result<()> {
        self.advance();
        self.number::<u32>()?;
        self.expect(b'=')?;
        self.expect_kind(Kind::Label, "a kind of summary entry")?;
        if self.eat_kind(Kind::Int) { Ok(()) } else { self.skip_parens() }
    }

    pub fn global_reference(&mut self) -> Name {
        let name = name_of(self.advance());
        self.intern(name)
    }

    /// An intrinsic means what its name says, whatever attributes it is declared with.
    fn set_aside_users_of_newer_groups(&mut self) {
        let newer = &self.references.newer_groups;
        if newer.is_empty() {
            return;
        }
        let error_in = |attrs: &Attrs| {
            attrs.0.iter().find_map(|attr| if let Attr::Group(id) = attr { newer.get(id).cloned() } else { None })
        };
        let unread: FxHashSet<Name> = self.out.ill_formed.iter().map(|(name, _)| name.clone()).collect();
        for global in &self.out.module.globals {
            let Some(error) = error_in(&global.extra.attrs) else { continue };
            self.out.without_body.push(global.name.clone());
            self.out.ill_formed.push((global.name.clone(), error));
        }
        let functions = self.out.module.functions.iter_mut();
        for function in functions.filter(|it| !Intrinsic::reserves(&it.name) && !unread.contains(&it.name)) {
            let mut calls = function.blocks.iter().flat_map(|block| &block.insts).filter_map(Inst::call);
            let of_calls = || calls.find_map(|call| error_in(&call.attrs));
            let Some(error) = error_in(&function.attrs).or_else(of_calls) else { continue };
            self.out.without_body.extend(function.is_declaration().then(|| function.name.clone()));
            self.out.ill_formed.push((function.name.clone(), error));
            validate::drop_body(function);
        }
    }

    fn resolve_groups(&mut self) {
        for (id, span) in std::mem::take(&mut self.references.group_uses) {
            if !self.references.groups.contains_key(&id) {
                self.warn(span, true, format!("`attributes #{id}` is missing, and is taken to be empty"));
            }
        }
        let groups = &self.references.groups;
        let mut resolved: FxHashMap<Attrs, Attrs> = FxHashMap::default();
        let mut resolve = |attrs: &mut Attrs| {
            if names_a_group(attrs) {
                *attrs =
                    resolved.entry(std::mem::take(attrs)).or_insert_with_key(|attrs| expand(attrs, groups)).clone();
            }
        };
        self.out.module.globals.iter_mut().for_each(|global| resolve(&mut global.extra.attrs));
        for function in &mut self.out.module.functions {
            resolve(&mut function.attrs);
            function.align = function.align.or(function.attrs.int(Attribute::Align));
            function.attrs.0.retain(|attr| !matches!(attr, Attr::Int(Attribute::Align, _)));
            for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
                if let Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) = &mut inst.op {
                    resolve(&mut call.attrs);
                }
            }
        }
    }

    /// Reports the first reference to something that does not exist. Undefined globals that are used in a function or
    /// an initialiser are left to `validate`, so that they cost only that function.
    fn check_references(&self) -> Result<()> {
        let References { undefined_nodes, comdats, defined_comdats, functions, .. } = &self.references;
        let functions =
            functions.iter().filter(|(token, may_be_variable)| match self.out.module.symbols.get(&*name_of(*token)) {
                Some(Symbol::Global(_)) => !may_be_variable,
                other => other.is_none(),
            });
        let functions = functions.map(|(token, _)| (token.span(), format!("function `{}`", token.text)));
        let nodes = undefined_nodes.iter().map(|(id, span)| (*span, format!("metadata `!{}`", id.0)));
        let comdats = comdats.iter().filter(|(name, _)| !defined_comdats.contains(name));
        let comdats = comdats.map(|(name, span)| (*span, format!("comdat `${name}`")));
        let blocks = self.missing_blocks().into_iter();
        let blocks = blocks.map(|(function, block)| {
            (block.span(), format!("block `{}`, after the entry of `{}`,", block.text, function.text))
        });
        match nodes.chain(comdats).chain(blocks).chain(functions).min() {
            Some((span, what)) => Err(ParseError::new(span, format!("{what} is used but never defined"))),
            None => Ok(()),
        }
    }

    /// The operands of each `blockaddress` that names no block, or the entry. A body that was not read may have any block.
    fn missing_blocks(&self) -> Vec<(Token<'a>, Token<'a>)> {
        let unread: FxHashSet<&str> = self.out.ill_formed.iter().map(|(name, _)| &**name).collect();
        let mut names: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
        let mut missing = self.references.blocks.clone();
        missing.retain(|&(function, block)| {
            let Some(function) = self.out.module.function(&name_of(function)) else { return true };
            let blocks = names.entry(&function.name);
            let blocks = blocks.or_insert_with(|| function.blocks.iter().skip(1).map(|block| &*block.name).collect());
            !blocks.contains(&*name_of(block)) && !unread.contains(&*function.name)
        });
        missing
    }
}

/// As in LLVM, a group's attribute wins over one written in place.
fn expand(attrs: &Attrs, groups: &FxHashMap<u32, Vec<Attr>>) -> Attrs {
    let mut all: Vec<Attr> = attrs.0.iter().filter(|attr| !matches!(attr, Attr::Group(_))).cloned().collect();
    for attr in &attrs.0 {
        if let Attr::Group(id) = attr {
            all.extend(groups.get(id).into_iter().flatten().cloned());
        }
    }
    normalize(all)
}

fn names_a_group(attrs: &Attrs) -> bool {
    attrs.0.iter().any(|attr| matches!(attr, Attr::Group(_)))
}
