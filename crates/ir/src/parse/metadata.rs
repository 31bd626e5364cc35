//! Metadata and debug records. A debug-info node is kept as text: only its form and references are checked,
//! since its fields differ from release to release.

use super::Result;
use super::lexer::Kind;
use super::parser::{Parser, name_of};
use crate::{Attachment, DebugRecord, Metadata, MetadataId, Tag, Type};

/// Each kind of debug record, and how many arguments it has, the location included.
const RECORDS: [(&str, usize); 5] = [("value", 4), ("declare", 4), ("declare_value", 4), ("assign", 7), ("label", 2)];

impl Parser<'_> {
    /// `!12 = ...`
    pub fn metadata_definition(&mut self) -> Result<()> {
        let id = MetadataId(self.id()?);
        if self.out.module.metadata.contains_key(&id) {
            return Err(self.error(format!("`!{}` is defined twice", id.0)));
        }
        self.expect(b'=')?;
        if self.token.kind == Kind::MetadataId {
            return Err(self.expected("a metadata node"));
        }
        let node = self.node()?;
        self.out.module.metadata.insert(id, node);
        self.references.undefined_nodes.remove(&id);
        Ok(())
    }

    /// `!name = !{...}`
    pub fn named_metadata(&mut self) -> Result<()> {
        let name = name_of(self.advance()).into();
        self.expect(b'=')?;
        self.expect(b'!')?;
        let nodes = self.list(b'{', b'}', Self::node)?;
        self.out.module.extra.named_metadata.push((name, nodes));
        Ok(())
    }

    /// `!kind !12`
    pub fn attachment(&mut self) -> Result<Attachment> {
        let kind = name_of(self.expect_kind(Kind::MetadataName, "metadata")?);
        Ok((Tag::new(self.intern(kind)), self.node()?))
    }

    fn node_reference(&mut self) -> Result<MetadataId> {
        let id = MetadataId(self.id()?);
        if !self.out.module.metadata.contains_key(&id) {
            self.references.undefined_nodes.entry(id).or_insert(self.last.span());
        }
        Ok(id)
    }

    fn node(&mut self) -> Result<Metadata> {
        if self.token.kind == Kind::MetadataId {
            return Ok(Metadata::Ref(self.node_reference()?));
        }
        let distinct = self.eat_word("distinct");
        if self.token.kind == Kind::MetadataName {
            return self.special_node(distinct);
        }
        if !self.eat(b'!') {
            return Err(self.expected("a metadata node"));
        }
        Ok(Metadata::Tuple { distinct, items: self.nested(|p| p.list(b'{', b'}', Self::metadata))? })
    }

    fn special_node(&mut self, distinct: bool) -> Result<Metadata> {
        let first = self.advance();
        if !first.text.starts_with("!DI") && first.text != "!GenericDINode" {
            return Err(self.error("unknown kind of metadata node"));
        }
        if matches!(first.text, "!DIExpression" | "!DIArgList") {
            self.skip_parens()?;
        } else {
            self.list(b'(', b')', Self::skip_field)?;
        }
        let text = self.text_from(first);
        Ok(Metadata::Special(if distinct { format!("distinct {text}").into() } else { text.into() }))
    }

    /// `name: value`
    fn skip_field(&mut self) -> Result<()> {
        let ends_field =
            |p: &Self| matches!(p.token.kind, Kind::Punct(b',' | b')') | Kind::Label | Kind::End | Kind::Invalid);
        if !self.eat_kind(Kind::Label) {
            return Err(self.mistake("the name of a field"));
        }
        if ends_field(self) {
            return Err(self.mistake("the value of the field"));
        }
        while !ends_field(self) {
            match self.token.kind {
                Kind::MetadataId => _ = self.node_reference()?,
                Kind::Punct(b'(' | b'{' | b'[' | b'<') => self.skip_brackets()?,
                _ => _ = self.advance(),
            }
        }
        Ok(())
    }

    /// Passes over balanced parentheses, noting the nodes that are referred to inside.
    pub fn skip_parens(&mut self) -> Result<()> {
        if self.at(b'(') { self.skip_brackets() } else { Err(self.expected("`(`")) }
    }

    fn skip_brackets(&mut self) -> Result<()> {
        self.advance();
        let mut open = 1;
        while open > 0 {
            match self.token.kind {
                Kind::End | Kind::Invalid => return Err(self.expected("`)`")),
                Kind::MetadataId => _ = self.node_reference()?,
                _ => match self.advance().kind {
                    Kind::Punct(b'(' | b'{' | b'[' | b'<') => open += 1,
                    Kind::Punct(b')' | b'}' | b']' | b'>') => open -= 1,
                    _ => {}
                },
            }
        }
        Ok(())
    }

    fn at_metadata_value(&self) -> bool {
        !matches!(self.token.kind, Kind::MetadataId | Kind::MetadataName | Kind::Punct(b'!'))
            && !matches!(self.word(), "null" | "distinct")
    }

    fn metadata(&mut self) -> Result<Metadata> {
        if self.at_metadata_value() {
            Ok(Metadata::Value(self.constant()?))
        } else if self.eat_word("null") {
            Ok(Metadata::Null)
        } else if self.at(b'!') && self.peek().kind == Kind::String {
            self.advance();
            Ok(Metadata::String(self.bytes()?))
        } else {
            self.node()
        }
    }

    /// Metadata as an argument, where it may be a local value.
    pub fn local_metadata(&mut self) -> Result<Metadata> {
        if !self.at_metadata_value() {
            return self.metadata();
        }
        match self.value_type()? {
            Type::Metadata => Err(self.error("metadata cannot wrap metadata")),
            ty => Ok(Metadata::Value(self.operand_of(ty)?)),
        }
    }

    fn record_argument(&mut self, arg_list: &mut bool) -> Result<Metadata> {
        if self.token.text != "!DIArgList" {
            return self.local_metadata();
        }
        self.advance();
        *arg_list = true;
        Ok(Metadata::Tuple { distinct: false, items: self.list(b'(', b')', Self::local_metadata)? })
    }

    /// `#dbg_value(...)`
    pub fn debug_record(&mut self) -> Result<DebugRecord> {
        let name = self.advance().text.strip_prefix("#dbg_");
        let Some((kind, count)) = RECORDS.into_iter().find(|record| Some(record.0) == name) else {
            return Err(self.error("unknown kind of debug record"));
        };
        let mut arg_list = false;
        let args = self.list(b'(', b')', |p| p.record_argument(&mut arg_list))?;
        if args.len() != count {
            return Err(self.error(format!("`#dbg_{kind}` takes {count} arguments")));
        }
        Ok(DebugRecord { kind, arg_list, args })
    }

    /// Consumes a call of `llvm.dbg.*`, if one is next. It adds a record unless it is too old to make one.
    pub fn eat_debug_call(&mut self, records: &mut Vec<DebugRecord>) -> Result<bool> {
        let start = self.mark();
        self.eat_one_of(&["tail", "notail"]);
        let is_call = self.eat_word("call") && self.eat_word("void");
        let Some(name) = self.token.text.strip_prefix("@llvm.dbg.").filter(|_| is_call) else {
            self.go_to(start);
            return Ok(false);
        };
        self.advance();
        let mut arg_list = false;
        let arguments = self.list(b'(', b')', |p| match p.eat_word("metadata") {
            true => p.record_argument(&mut arg_list).map(Some),
            false => p.operand().map(|_| None),
        })?;
        let mut args: Vec<Metadata> = arguments.into_iter().flatten().collect();
        self.attrs(super::attr::Place::Function)?;
        let location = self.attachments()?.into_iter().find(|(kind, _)| &*kind.name == "dbg");
        if let Some((_, location)) = location {
            args.push(location);
            let known = RECORDS.into_iter().find(|&record| record == (name, args.len()));
            records.extend(known.map(|(kind, _)| DebugRecord { kind, arg_list, args }));
        }
        Ok(true)
    }

    /// An instruction's attachments. Of two of one kind, the last stays.
    pub fn attachments(&mut self) -> Result<Vec<Attachment>> {
        let mut attachments = Vec::new();
        while self.eat(b',') {
            attachments.reserve_exact(usize::from(attachments.is_empty()));
            attachments.push(self.attachment()?);
        }
        attachments.reverse();
        attachments.sort_by(|a, b| a.0.name.cmp(&b.0.name));
        attachments.dedup_by(|a, b| a.0 == b.0);
        Ok(attachments)
    }
}
