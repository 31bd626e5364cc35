//! The top level of a module, and the references that can be resolved only at its end.

use super::attr::{Place, normalize};
use super::lexer::{Kind, Token};
use super::parser::{Parser, name_of};
use super::{ParseError, Parsed, Result, upgrade, validate};
use crate::span::Span;
use crate::{Attr, Attribute, Attrs, DataLayout, Linkage, MetadataId, Name, Op, Operand, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// What was referred to, and where first.
#[derive(Default)]
pub(super) struct References<'a> {
    pub undefined_nodes: FxHashMap<MetadataId, Span>,
    pub comdats: Vec<(Name, Span)>,
    /// The function and block of each `blockaddress`.
    pub blocks: Vec<(Token<'a>, Token<'a>)>,
    pub group_uses: BTreeMap<u32, Span>,
    groups: FxHashMap<u32, Vec<Attr>>,
    defined_comdats: FxHashSet<Name>,
    pub next_global_number: u32,
}

impl<'a> Parser<'a> {
    pub fn module(mut self) -> Result<Parsed> {
        if let Err(error) = self.items() {
            // An earlier error may be the cause, if the end of its function was misjudged.
            return Err(self.out.ill_formed.into_iter().next().map_or(error, |(_, first)| first));
        }
        self.resolve_groups();
        self.check_references()?;
        upgrade::upgrade(&mut self.out, self.types.saw_typed_pointer);
        validate::validate_module(&mut self.out)?;
        self.out.warnings.sort_by_key(|warning| warning.span);
        let mut seen = FxHashSet::default();
        self.out.warnings.retain(|warning| seen.insert(warning.message.clone()));
        Ok(self.out)
    }

    fn items(&mut self) -> Result<()> {
        loop {
            match (self.token.kind, self.word()) {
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
                _ => Err(self.expected("a function, a global or another top-level item")),
            }?;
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
            "datalayout" => {
                self.out.module.layout = DataLayout::parse(&self.string()?).map_err(|why| self.error(why))?
            }
            "source_filename" => self.out.module.extra.source_filename = Some(self.string()?),
            "deplibs" => _ = self.list(b'[', b']', Self::string)?,
            _ => {
                let line = self.bytes()?;
                self.out.module.extra.asm.push(line);
            }
        }
        Ok(())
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
        let attrs = self.attrs(Place::Function)?;
        if !self.eat(b'}') {
            return Err(self.expected("an attribute or `}`"));
        }
        if names_a_group(&attrs) {
            return Err(self.error("a group of attributes cannot refer to another"));
        }
        let group = self.references.groups.entry(id).or_default();
        group.extend(attrs.0);
        let count = group.len();
        self.check_attr_count(count)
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

    fn resolve_groups(&mut self) {
        for (id, span) in std::mem::take(&mut self.references.group_uses) {
            if !self.references.groups.contains_key(&id) {
                self.warn(span, true, format!("`attributes #{id}` is missing, and is taken to be empty"));
            }
        }
        let groups = &self.references.groups;
        let mut resolved: FxHashMap<Attrs, Attrs> = FxHashMap::default();
        let mut resolve = |attrs: &mut Attrs| {
            if names_a_group(&attrs) {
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
        let References { undefined_nodes, comdats, defined_comdats, .. } = &self.references;
        let nodes = undefined_nodes.iter().map(|(id, span)| (*span, format!("metadata `!{}`", id.0)));
        let comdats = comdats.iter().filter(|(name, _)| !defined_comdats.contains(name));
        let comdats = comdats.map(|(name, span)| (*span, format!("comdat `${name}`")));
        let blocks = self.missing_blocks().into_iter();
        let blocks =
            blocks.map(|(function, block)| (block.span(), format!("block `{}` of `{}`", block.text, function.text)));
        match nodes.chain(comdats).chain(blocks).min() {
            Some((span, what)) => Err(ParseError::new(span, format!("{what} is used but never defined"))),
            None => Ok(()),
        }
    }

    /// The operands of each `blockaddress` that names no block. A body that was not read may have any block.
    fn missing_blocks(&self) -> Vec<(Token<'a>, Token<'a>)> {
        let unread: FxHashSet<&str> = self.out.ill_formed.iter().map(|(name, _)| &**name).collect();
        let mut names: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
        let mut missing = self.references.blocks.clone();
        missing.retain(|&(function, block)| {
            let Some(function) = self.out.module.function(&name_of(function)) else { return true };
            let blocks = names.entry(&function.name);
            let blocks = blocks.or_insert_with(|| function.blocks.iter().map(|block| &*block.name).collect());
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
            all.extend(groups.get(&(*id as u32)).into_iter().flatten().cloned());
        }
    }
    normalize(all)
}

fn names_a_group(attrs: &Attrs) -> bool {
    attrs.0.iter().any(|attr| matches!(attr, Attr::Group(_)))
}
