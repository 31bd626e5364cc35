//! Types. A named type is read from its definition when it is first needed, wherever that is in the text.

use super::lexer::{Kind, Lexer, Token};
use super::limits::{MAX_INT_BITS, MAX_TYPE_PARTS};
use super::parser::{Mark, Parser, name_of};
use super::{ParseError, Result};
use crate::{FloatKind, FunctionType, Name, Quoted, StructType, Type};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::sync::Arc;

pub(super) struct NamedTypes<'a> {
    definitions: FxHashMap<Cow<'a, str>, Definition<'a>>,
    /// Every definition before this point is in `definitions`.
    searched: Lexer<'a>,
    /// While a definition is read: the types that it holds by value and that are not read yet.
    needed: Option<Vec<Token<'a>>>,
    /// Running measures for the limits, with named types written out and pointees left out.
    parts: u64,
    deepest: u32,
    /// What the type just read pointed to, if it was a typed pointer.
    pub pointee: Option<Type>,
    pub saw_typed_pointer: bool,
}

struct Definition<'a> {
    body: Mark<'a>,
    state: State<'a>,
}

enum State<'a> {
    Unread,
    Reading,
    Read { ty: Type, parts: u64, depth: u32, end: Mark<'a> },
}

impl<'a> NamedTypes<'a> {
    pub fn new(text: &'a str) -> NamedTypes<'a> {
        NamedTypes {
            definitions: FxHashMap::default(),
            searched: Lexer::new(text),
            needed: None,
            parts: 0,
            deepest: 0,
            pointee: None,
            saw_typed_pointer: false,
        }
    }

    fn find(&mut self, token: Token<'a>) -> Result<&mut Definition<'a>> {
        let name = name_of(token);
        while !self.definitions.contains_key(&name) && self.search() {}
        let undefined = || ParseError::new(token.span(), format!("undefined type `{}`", token.text));
        self.definitions.get_mut(&name).ok_or_else(undefined)
    }

    /// Notes the next `%name = type`, if there is one.
    fn search(&mut self) -> bool {
        let (mut name, mut equals) = (None, false);
        loop {
            let token = self.searched.next();
            match (token.kind, name) {
                (Kind::End, _) => return false,
                (Kind::Local, _) => (name, equals) = (Some(token), false),
                (Kind::Punct(b'='), _) => equals = true,
                (Kind::Word, Some(name)) if equals && token.text == "type" => {
                    let mut lexer = self.searched;
                    let first = lexer.next();
                    let definition = Definition { body: Mark(lexer, first), state: State::Unread };
                    self.definitions.entry(name_of(name)).or_insert(definition);
                    return true;
                }
                _ => name = None,
            }
        }
    }
}

impl<'a> Parser<'a> {
    /// `%name = type ...`
    pub fn type_definition(&mut self) -> Result<()> {
        let name = self.advance();
        self.expect(b'=')?;
        self.expect_word("type")?;
        let unread = Definition { body: self.mark(), state: State::Unread };
        if self.types.definitions.entry(name_of(name)).or_insert(unread).body.1.start != self.token.start {
            return Err(ParseError::new(name.span(), format!("type `{}` is defined twice", name.text)));
        }
        self.read_definition(name)?;
        if let State::Read { ty, end, .. } = &self.types.find(name)?.state {
            if matches!(ty, Type::Struct(body) if body.name.as_deref() == Some(&name_of(name))) {
                self.out.module.extra.types.push(ty.clone());
            }
            let end = *end;
            self.go_to(end);
        }
        Ok(())
    }

    fn read_definition(&mut self, name: Token<'a>) -> Result<()> {
        let definition = self.types.find(name)?;
        match definition.state {
            State::Read { .. } => return Ok(()),
            State::Reading => return Err(ParseError::new(name.span(), format!("type `{}` holds itself", name.text))),
            State::Unread => definition.state = State::Reading,
        }
        let body = definition.body;
        let saved = (self.mark(), self.last, self.types.parts, self.types.deepest);
        let state = self.read_body(name, body);
        self.go_to(saved.0);
        (self.last, self.types.parts, self.types.deepest) = (saved.1, saved.2, saved.3);
        let definition = self.types.find(name)?;
        definition.state = State::Unread;
        definition.state = state?;
        Ok(())
    }

    /// Reads the body once to learn what it needs, and if it needs anything, again after reading that.
    fn read_body(&mut self, name: Token<'a>, body: Mark<'a>) -> Result<State<'a>> {
        loop {
            self.go_to(body);
            (self.types.needed, self.types.parts, self.types.deepest) = (Some(Vec::new()), 0, self.depth);
            let ty = self.type_body(name_of(name).into());
            let needed = self.types.needed.take().unwrap_or_default();
            let ty = ty?;
            if needed.is_empty() {
                let depth = self.types.deepest - self.depth;
                return Ok(State::Read { ty, parts: self.types.parts, depth, end: self.mark() });
            }
            needed.into_iter().try_for_each(|token| self.nested(|p| p.read_definition(token)))?;
        }
    }

    fn type_body(&mut self, name: Name) -> Result<Type> {
        if self.eat_word("opaque") {
            return Ok(Type::Struct(Arc::new(StructType {
                name: Some(name),
                fields: vec![],
                packed: false,
                opaque: true,
            })));
        }
        Ok(match self.ty()? {
            Type::Struct(body) if body.name.is_none() => {
                Type::Struct(Arc::new(StructType { name: Some(name), ..Arc::unwrap_or_clone(body) }))
            }
            alias => alias,
        })
    }

    fn named_type(&mut self) -> Result<Type> {
        let name = self.advance();
        if self.types.needed.is_none() {
            self.read_definition(name)?;
        }
        if let State::Read { ty, parts, depth, .. } = &self.types.find(name)?.state {
            let (ty, parts, depth) = (ty.clone(), *parts, depth.saturating_sub(1));
            self.check_depth(depth)?;
            self.types.parts += parts;
            self.types.deepest = self.types.deepest.max(self.depth + depth);
            return Ok(ty);
        }
        self.types.needed.get_or_insert_default().push(name);
        // Any type will do: this is a pointee, or the body will be read again.
        Ok(Type::Int(8))
    }

    /// Any type but `void` and function types.
    pub fn value_type(&mut self) -> Result<Type> {
        let first = self.token;
        match self.ty()? {
            ty @ (Type::Void | Type::Function(_)) => {
                Err(ParseError::new(self.span_from(first), format!("a value cannot have type `{ty}`")))
            }
            ty => Ok(ty),
        }
    }

    pub fn ty(&mut self) -> Result<Type> {
        self.nested(Self::suffixed_type)
    }

    fn suffixed_type(&mut self) -> Result<Type> {
        self.types.parts += 1;
        self.types.deepest = self.types.deepest.max(self.depth);
        let before = (self.types.parts, self.types.deepest, self.types.needed.as_ref().map_or(0, Vec::len));
        let opaque = self.word() == "ptr";
        let (mut ty, mut pointee) = (self.plain_type()?, None);
        loop {
            if self.at(b'(') {
                (ty, pointee) = (self.function_type(ty)?, None);
            } else if self.at_pointer_suffix() {
                let space = self.address_space()?.unwrap_or(0);
                self.expect(b'*')?;
                if matches!(ty, Type::Void | Type::Label) || opaque && matches!(ty, Type::Ptr(_)) && pointee.is_none() {
                    return Err(self.error(format!("`{ty}*` is not a type; write `ptr`")));
                }
                pointee = Some(std::mem::replace(&mut ty, Type::Ptr(space)));
                (self.types.parts, self.types.deepest, self.types.saw_typed_pointer) = (before.0, before.1, true);
                self.types.needed.iter_mut().for_each(|needed| needed.truncate(before.2));
            } else if self.types.parts - before.0 > MAX_TYPE_PARTS {
                return Err(self.error(format!("this type has more parts than the limit of {MAX_TYPE_PARTS}")));
            } else {
                self.types.pointee = pointee;
                return Ok(ty);
            }
        }
    }

    fn at_pointer_suffix(&self) -> bool {
        self.at(b'*') || self.word() == "addrspace"
    }

    fn plain_type(&mut self) -> Result<Type> {
        match self.token.kind {
            Kind::Local => self.named_type(),
            Kind::Punct(b'{') => self.struct_type(false),
            Kind::Punct(b'[') => self.array_type(),
            Kind::Punct(b'<') => {
                self.advance();
                let ty = if self.at(b'{') { self.struct_type(true) } else { self.vector_type() }?;
                self.expect(b'>')?;
                Ok(ty)
            }
            _ => self.keyword_type(),
        }
    }

    fn keyword_type(&mut self) -> Result<Type> {
        let word = self.word();
        if let [b'i', b'0'..=b'9', ..] = word.as_bytes() {
            self.advance();
            let bits = word[1..].parse().ok().filter(|bits| (1..=MAX_INT_BITS).contains(bits));
            let error = || self.error(format!("an integer's width must be from 1 to the limit of {MAX_INT_BITS}"));
            return bits.map(Type::Int).ok_or_else(error);
        }
        if self.eat_word("ptr") {
            return Ok(Type::Ptr(self.address_space()?.unwrap_or(0)));
        }
        if self.eat_word("target") {
            return self.target_type();
        }
        self.expect_keyword("a type", |word| match word {
            "void" => Some(Type::Void),
            "label" => Some(Type::Label),
            "metadata" => Some(Type::Metadata),
            "token" => Some(Type::Token),
            "x86_amx" => Some(Type::Other(word.into())),
            "x86_mmx" => Some(Type::Vector { len: 1, scalable: false, elem: Arc::new(Type::Int(64)) }),
            _ => FloatKind::from_keyword(word).map(Type::Float),
        })
    }

    fn target_type(&mut self) -> Result<Type> {
        let parts = self.list(b'(', b')', |p| match p.token.kind {
            Kind::String => Ok(Quoted(&p.string()?).to_string()),
            Kind::Int => Ok(p.number::<u32>()?.to_string()),
            _ => Ok(p.ty()?.to_string()),
        })?;
        let is_number = |part: &String| part.starts_with(|first: char| first.is_ascii_digit());
        if !parts.iter().map(is_number).is_sorted() {
            return Err(self.error("the numbers of a target type come after its types"));
        }
        if !parts.first().is_some_and(|name| name.starts_with('"')) {
            return Err(self.error("a target type starts with its name, in quotes"));
        }
        Ok(Type::Other(format!("target({})", parts.join(", ")).into()))
    }

    pub fn address_space(&mut self) -> Result<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        let space = self.in_parens(|p| match p.token.kind {
            Kind::String => match &*p.string()? {
                "A" => Ok(p.out.module.layout.alloca_address_space()),
                "G" => Ok(p.out.module.layout.globals_address_space()),
                "P" => Ok(p.out.module.layout.program_address_space()),
                _ => Err(p.error("unknown address space")),
            },
            _ => p.number(),
        })?;
        if space < 1 << 24 { Ok(Some(space)) } else { Err(self.error("an address space must fit in 24 bits")) }
    }

    fn element_type(&mut self) -> Result<Type> {
        match self.value_type()? {
            ty @ (Type::Label | Type::Metadata | Type::Token) => {
                Err(self.error(format!("`{ty}` cannot be an element")))
            }
            ty => Ok(ty),
        }
    }

    fn struct_type(&mut self, packed: bool) -> Result<Type> {
        let fields = self.list(b'{', b'}', Self::element_type)?;
        Ok(Type::Struct(Arc::new(StructType { name: None, fields, packed, opaque: false })))
    }

    fn array_type(&mut self) -> Result<Type> {
        self.advance();
        let len = self.number()?;
        self.expect_word("x")?;
        let elem = Arc::new(self.element_type()?);
        if matches!(&*elem, Type::Other(name) if &**name == "x86_amx") {
            return Err(self.error("`x86_amx` cannot be an element of an array"));
        }
        self.expect(b']')?;
        Ok(Type::Array { len, elem })
    }

    fn vector_type(&mut self) -> Result<Type> {
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let len = self.number()?;
        if len == 0 {
            return Err(self.error("a vector cannot be empty"));
        }
        self.expect_word("x")?;
        match self.ty()? {
            Type::Other(name) if &*name == "x86_amx" => Err(self.error("`x86_amx` cannot be an element of a vector")),
            elem @ (Type::Int(_) | Type::Float(_) | Type::Ptr(_) | Type::Other(_)) => {
                Ok(Type::Vector { len, scalable, elem: Arc::new(elem) })
            }
            elem => Err(self.error(format!("`{elem}` cannot be an element of a vector"))),
        }
    }

    fn function_type(&mut self, ret: Type) -> Result<Type> {
        self.check_result_type(&ret)?;
        let (params, variadic) = self.variadic_list(Self::value_type)?;
        Ok(Type::Function(Arc::new(FunctionType { ret, params, variadic })))
    }

    pub fn check_result_type(&self, ty: &Type) -> Result<()> {
        match ty {
            Type::Function(_) | Type::Label | Type::Metadata => {
                Err(self.error(format!("a function cannot return `{ty}`")))
            }
            _ => Ok(()),
        }
    }

    /// Items in parentheses, and whether `...` follows them.
    pub fn variadic_list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<(Vec<T>, bool)> {
        let (mut items, mut variadic) = (Vec::new(), false);
        self.list(b'(', b')', |p| {
            variadic = p.eat_kind(Kind::Ellipsis);
            if !variadic {
                items.push(item(p)?);
            }
            if variadic && !p.at(b')') { Err(p.expected("`)`")) } else { Ok(()) }
        })?;
        Ok((items, variadic))
    }
}
