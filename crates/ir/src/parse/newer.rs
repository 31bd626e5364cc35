//! Syntax from after LLVM 22. What has an equivalent in 22 is read as that. Anything else costs only the top-level item
//! that holds it: a declaration stands in for the item, and is listed so that nothing that reaches it is verified.

use super::lexer::{Kind, Token};
use super::parser::{Mark, Parser, name_of};
use super::vocabulary::{is_sized, may_be_new};
use super::{Cause, ParseError, Result};
use crate::{
    Attr, Function, FunctionType, Global, Linkage, Metadata, MetadataId, Name, Operand, StringAttribute, Symbol,
    SymbolExtra, Tag, Type, UnnamedAddr, Value,
};
use std::sync::Arc;

/// Function attributes of trunk that only steer the optimizer.
const HINTS: [&str; 3] = ["flatten", "noipa", "nooutline"];
/// The words that start a top-level item.
const ITEM_WORDS: [&str; 6] = ["define", "declare", "attributes", "module", "source_filename", "uselistorder"];

/// What can be told of an item without reading it.
struct Outline<'a> {
    name: Option<Token<'a>>,
    linkage: Option<Linkage>,
    address_space: u32,
}

impl<'a> Parser<'a> {
    /// The error for the next token, if that may be a keyword of a later LLVM.
    #[cold]
    pub fn newer_word(&self) -> Option<ParseError> {
        let word = match self.token.kind {
            Kind::Word => self.token.text,
            Kind::Label if matches!(self.last.kind, Kind::Punct(b'(' | b',')) => self.token.text.trim_end_matches(':'),
            _ => return None,
        };
        if is_sized(word, 'b') {
            return Some(self.trunk(&format!("the byte type `{word}`")));
        }
        // Looking for a slip is slow, and one new word tends to come in function after function.
        let was_new = |(_, error): &(Name, ParseError)| error.message == unknown(word);
        (self.out.ill_formed.last().is_some_and(was_new) || may_be_new(word))
            .then(|| ParseError { cause: Cause::UnknownWord, ..ParseError::new(self.token.span(), unknown(word)) })
    }

    /// An error at the next token, which starts a construct of trunk that is not modelled.
    pub fn trunk(&self, what: &str) -> ParseError {
        let message = format!("{what} is newer than LLVM 22, and is not modelled");
        ParseError { cause: Cause::Trunk, ..ParseError::new(self.token.span(), message) }
    }

    /// Reads a function attribute of trunk into `attrs`, if one is next.
    pub fn eat_trunk_attribute(&mut self, attrs: &mut Vec<Attr>) -> Result<bool> {
        if !self.eat_word("denormal_fpenv") {
            return Ok(self.eat_one_of(&HINTS).is_some());
        }
        self.list(b'(', b')', |p| {
            let is_float = p.eat_location(&["float"]).is_some();
            let of_results = p.denormal_mode()?;
            let of_operands = if p.eat(b'|') { p.denormal_mode()? } else { of_results };
            let key = if is_float { StringAttribute::DenormalFpMathF32 } else { StringAttribute::DenormalFpMath };
            attrs.push(Attr::Text(Tag::from(key), Some(format!("{of_results},{of_operands}").into())));
            Ok(())
        })?;
        Ok(true)
    }

    /// As LLVM 22 spells it.
    fn denormal_mode(&mut self) -> Result<&'static str> {
        self.expect_keyword("a denormal mode", |word| match word {
            "ieee" => Some("ieee"),
            "preservesign" => Some("preserve-sign"),
            "positivezero" => Some("positive-zero"),
            "dynamic" => Some("dynamic"),
            _ => None,
        })
    }

    /// Passes over the item at `start`, whose `error` is one of newer syntax.
    pub fn stand_in(&mut self, start: Mark<'a>, error: ParseError) -> Result<()> {
        self.go_to(start);
        let first = self.token;
        let Some(outline) = self.skip_item() else { return Err(error) };
        match (first.kind, first.text, outline.name) {
            // Each use of the type reads it again, and fails in the same way.
            (Kind::Local, ..) => {}
            (Kind::MetadataId, ..) => {
                let id = MetadataId(first.text[1..].parse().map_err(|_| error.clone())?);
                let name: Name = format!("llrefine.unread.{}", id.0).into();
                if self.out.module.symbols.insert(name.clone(), Symbol::Global(self.out.module.globals.len())).is_some()
                {
                    return Err(error);
                }
                let address = Metadata::Value(Operand { ty: Type::Ptr(0), value: Value::Global(name.clone()) });
                self.out.module.metadata.insert(id, Metadata::Tuple { distinct: false, items: vec![address] });
                self.references.undefined_nodes.remove(&id);
                self.stand_in_for_variable(name, 0, error);
            }
            (Kind::Global, ..) => {
                let name = self.claim(first, Symbol::Global(self.out.module.globals.len()))?;
                self.stand_in_for_variable(name, outline.address_space, error);
            }
            (_, "define" | "declare", Some(name)) => {
                let name = self.claim(name, Symbol::Function(self.out.module.functions.len()))?;
                let signature = Arc::new(FunctionType { ret: Type::Void, params: Vec::new(), variadic: false });
                self.out.module.functions.push(Function {
                    linkage: outline.linkage.unwrap_or(Linkage::External),
                    address_space: self.out.module.layout.program_address_space(),
                    span: first.span(),
                    ..Function::declaration(name.clone(), signature)
                });
                self.out.without_body.extend((first.text == "declare").then(|| name.clone()));
                self.out.ill_formed.push((name, error));
            }
            _ => return Err(error),
        }
        Ok(())
    }

    /// Enters the name, unless the item got as far as that before it failed.
    fn claim(&mut self, token: Token<'a>, symbol: Symbol) -> Result<Name> {
        let name: Name = name_of(token).into();
        let next_alias = Symbol::Alias(self.out.module.aliases.len());
        match self.out.module.symbols.get_mut(&name) {
            Some(entered) if *entered == symbol || *entered == next_alias => *entered = symbol,
            _ => return self.define_symbol(token, symbol),
        }
        Ok(name)
    }

    fn stand_in_for_variable(&mut self, name: Name, address_space: u32, error: ParseError) {
        self.out.module.globals.push(Global {
            name: name.clone(),
            linkage: Linkage::External,
            unnamed_addr: UnnamedAddr::None,
            address_space,
            constant: false,
            thread_local: false,
            externally_initialized: false,
            ty: Type::Int(8),
            init: None,
            align: None,
            span: error.span,
            extra: SymbolExtra::default(),
        });
        self.out.without_body.push(name.clone());
        self.out.ill_formed.push((name, error));
    }

    /// Goes to the next line that starts an item outside all brackets. `None` if the brackets do not balance.
    fn skip_item(&mut self) -> Option<Outline<'a>> {
        let mut outline = Outline { name: None, linkage: None, address_space: 0 };
        let (mut open, mut before_type) = (0u32, true);
        loop {
            let token = self.advance();
            match (token.kind, token.text) {
                (Kind::Punct(b'(' | b'[' | b'{'), _) => open += 1,
                (Kind::Punct(b')' | b']' | b'}'), _) => open = open.checked_sub(1)?,
                (Kind::Global, _) => outline.name = outline.name.or(Some(token)),
                (Kind::Word, "global" | "constant") => before_type = false,
                (Kind::Word, "addrspace") if before_type => {
                    outline.address_space = self.peek().text.parse().unwrap_or(0)
                }
                (Kind::Word, word) => outline.linkage = outline.linkage.or(Linkage::from_keyword(word)),
                _ => {}
            }
            let has_sigil = matches!(
                self.token.kind,
                Kind::Global | Kind::Local | Kind::MetadataId | Kind::MetadataName | Kind::Comdat | Kind::Punct(b'^')
            );
            let starts_line = self.token.span().line > token.span().line;
            let starts_item = ITEM_WORDS.contains(&self.word()) || (has_sigil && starts_line);
            if self.token.kind == Kind::End || self.word() == "define" || (open == 0 && starts_item) {
                return (open == 0).then_some(outline);
            }
        }
    }
}

fn unknown(word: &str) -> String {
    format!("`{word}` is not a word of LLVM 22's IR")
}
