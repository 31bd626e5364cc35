//! The names of one function's values and blocks.
//!
//! A name gets a provisional id where it first appears, which may be a use. `finish` renumbers in order of definition.

use super::lexer::Token;
use super::parser::name_of;
use super::{ParseError, Result};
use crate::span::Span;
use crate::{Block, BlockId, Inst, Local, Metadata, Name, Op, Operand, Type, Value, ValueId};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Locals<'a> {
    ids: FxHashMap<Cow<'a, str>, u32>,
    /// By provisional id.
    entries: Vec<Entry>,
    pub values: Vec<Local>,
    blocks: u32,
    next_number: u32,
}

struct Entry {
    first_seen: Span,
    is_block: bool,
    defined: Option<u32>,
}

impl<'a> Locals<'a> {
    fn id(&mut self, name: Cow<'a, str>, span: Span, is_block: bool) -> Result<u32> {
        let fresh = self.entries.len() as u32;
        let id = *self.ids.entry(name).or_insert(fresh);
        if id == fresh {
            self.entries.push(Entry { first_seen: span, is_block, defined: None });
        } else if self.entries[id as usize].is_block != is_block {
            return Err(self.error(id, span, "names both a block and a value"));
        }
        Ok(id)
    }

    #[cold]
    fn error(&self, id: u32, span: Span, problem: &str) -> ParseError {
        let name = self.ids.iter().find(|entry| *entry.1 == id).map_or("", |entry| entry.0);
        ParseError::new(span, format!("`{}` {problem}", crate::local_name(name)))
    }

    pub fn use_value(&mut self, token: Token<'a>) -> Result<ValueId> {
        self.id(name_of(token), token.span(), false).map(ValueId)
    }

    pub fn use_block(&mut self, token: Token<'a>) -> Result<BlockId> {
        self.id(name_of(token), token.span(), true).map(BlockId)
    }

    /// What has no name takes the next number. Numbers may skip, but must rise.
    fn define(&mut self, token: Option<Token<'a>>, span: Span, is_block: bool, index: u32) -> Result<Name> {
        let span = token.map_or(span, |token| token.span());
        let name = token.map(name_of).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| self.next_number.to_string().into());
        if crate::is_numbered(&name) {
            let next = self.next_number;
            let following = name.parse::<u32>().ok().filter(|&number| number >= next).and_then(|n| n.checked_add(1));
            self.next_number = following
                .ok_or_else(|| ParseError::new(span, format!("the next unnamed value is `%{next}` or later")))?;
        }
        let owned = Name::from(&*name);
        let id = self.id(name, span, is_block)?;
        match self.entries[id as usize].defined.replace(index) {
            Some(_) => Err(self.error(id, span, "is defined twice")),
            None => Ok(owned),
        }
    }

    /// The id returned is final.
    pub fn define_value(&mut self, token: Option<Token<'a>>, span: Span, ty: Type) -> Result<ValueId> {
        let index = self.values.len() as u32;
        let name = self.define(token, span, false, index)?;
        self.values.push(Local { name, ty });
        Ok(ValueId(index))
    }

    pub fn define_block(&mut self, token: Option<Token<'a>>, span: Span) -> Result<Name> {
        self.blocks += 1;
        self.define(token, span, true, self.blocks - 1)
    }

    pub fn finish(&self, blocks: &mut [Block]) -> Result<()> {
        let defined = self.entries.iter().enumerate().map(|(id, entry)| {
            entry.defined.ok_or_else(|| self.error(id as u32, entry.first_seen, "is used but never defined"))
        });
        let ids = defined.collect::<Result<Vec<u32>>>()?;
        blocks.iter_mut().flat_map(|block| &mut block.insts).for_each(|inst| renumber(inst, &ids));
        Ok(())
    }
}

fn renumber(inst: &mut Inst, ids: &[u32]) {
    inst.blocks.iter_mut().for_each(|block| block.0 = ids[block.0 as usize]);
    inst.operands.iter_mut().for_each(|operand| renumber_operand(operand, ids));
    if let Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) = &mut inst.op {
        renumber_operand(&mut call.callee, ids);
        let bundled = call.bundles.iter_mut().flat_map(|bundle| &mut bundle.operands);
        bundled.for_each(|operand| renumber_operand(operand, ids));
    }
    let in_records = inst.extra.records.iter_mut().flat_map(|record| &mut record.args);
    in_records.for_each(|metadata| renumber_metadata(metadata, ids));
}

fn renumber_operand(operand: &mut Operand, ids: &[u32]) {
    match &mut operand.value {
        Value::Local(id) => id.0 = ids[id.0 as usize],
        Value::Metadata(metadata) => renumber_metadata(Arc::make_mut(metadata), ids),
        _ => {}
    }
}

fn renumber_metadata(metadata: &mut Metadata, ids: &[u32]) {
    match metadata {
        Metadata::Value(operand) => renumber_operand(operand, ids),
        Metadata::Tuple { items, .. } => items.iter_mut().for_each(|item| renumber_metadata(item, ids)),
        _ => {}
    }
}
