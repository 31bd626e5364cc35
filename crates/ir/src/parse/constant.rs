//! Operands, constants and constant expressions. That a constant's parts have the right types is for `validate`.

use super::lexer::{Kind, Token};
use super::limits::{MAX_LITERAL_DIGITS, MAX_WIDE_CONSTANT_BYTES};
use super::parser::{Parser, name_of};
use super::{ParseError, Result, number};
use crate::{CastOp, Expr, InlineAsm, Op, Operand, Type, Value};
use std::sync::Arc;

impl<'a> Parser<'a> {
    /// A type and a value.
    pub fn operand(&mut self) -> Result<Operand> {
        let ty = self.value_type()?;
        self.operand_of(ty)
    }

    pub fn operand_of(&mut self, ty: Type) -> Result<Operand> {
        let value = match (self.token.kind, &ty) {
            (_, Type::Metadata) => Value::Metadata(Arc::new(self.local_metadata()?)),
            (Kind::Local, _) => {
                let token = self.advance();
                Value::Local(self.locals.use_value(token)?)
            }
            _ => return self.constant_of(ty),
        };
        Ok(Operand { ty, value })
    }

    /// A type and a constant.
    pub fn constant(&mut self) -> Result<Operand> {
        let ty = self.value_type()?;
        self.constant_of(ty)
    }

    pub fn constant_of(&mut self, ty: Type) -> Result<Operand> {
        let value = match self.token.kind {
            _ if matches!(ty, Type::Label | Type::Metadata) => Err(self.error(format!("`{ty}` has no constants"))),
            Kind::Int => self.integer(&ty),
            Kind::Float => self.float(&ty),
            Kind::Global => Ok(Value::Global(self.global_reference())),
            Kind::Punct(b'[' | b'{' | b'<') => self.nested(|p| p.aggregate(&ty)),
            Kind::Word => match self.simple_constant(&ty)? {
                Some(value) => Ok(value),
                None => self.nested(|p| p.compound_constant(&ty)),
            },
            _ => Err(self.expected("a value")),
        }?;
        Ok(Operand { ty, value })
    }

    fn not_of_type(&self, first: Token, ty: &Type) -> ParseError {
        ParseError::new(self.span_from(first), format!("this is not a constant of type `{ty}`"))
    }

    fn literal(&mut self) -> Result<Token<'a>> {
        if self.advance().text.len() > MAX_LITERAL_DIGITS {
            return Err(self.error(format!("this number is longer than the limit of {MAX_LITERAL_DIGITS} digits")));
        }
        Ok(self.last)
    }

    pub fn integer(&mut self, ty: &Type) -> Result<Value> {
        let token = self.literal()?;
        let &Type::Int(width) = ty else { return Err(self.not_of_type(token, ty)) };
        self.wide_constant_bytes += if width > 64 { u64::from(width / 8) } else { 0 };
        if self.wide_constant_bytes > MAX_WIDE_CONSTANT_BYTES {
            let limit = MAX_WIDE_CONSTANT_BYTES >> 20;
            return Err(self.error(format!("wide integer constants take more than the limit of {limit} MiB")));
        }
        let (value, fits) = number::integer(token.text, width).ok_or_else(|| self.not_of_type(token, ty))?;
        if !fits {
            self.warn(token.span(), false, format!("this constant does not fit in `{ty}`, and is truncated"));
        }
        Ok(value)
    }

    fn float(&mut self, ty: &Type) -> Result<Value> {
        let token = self.literal()?;
        let &Type::Float(kind) = ty else { return Err(self.not_of_type(token, ty)) };
        let inexact = || self.error(format!("this is not exactly a value of type `{ty}`"));
        Ok(number::bits(number::float(token.text, kind).ok_or_else(inexact)?, kind.bits()))
    }

    fn simple_constant(&mut self, ty: &Type) -> Result<Option<Value>> {
        let value = match (self.word(), ty) {
            ("true", Type::Int(1)) => Value::Bits(1),
            ("false", Type::Int(1)) => Value::Bits(0),
            ("null", Type::Ptr(_)) | ("none", Type::Token) => Value::Zero,
            ("zeroinitializer", Type::Int(width)) => number::bits(0, *width),
            ("zeroinitializer", Type::Float(kind)) => number::bits(0, kind.bits()),
            ("zeroinitializer", _) => Value::Zero,
            ("undef", _) => Value::Undef,
            ("poison", _) => Value::Poison,
            ("true" | "false" | "null" | "none", _) => return Err(self.not_of_type(self.token, ty)),
            (word, _) if word.starts_with("u0x") || word.starts_with("s0x") => return self.integer(ty).map(Some),
            (word, _) if word.starts_with("f0x") => return self.float(ty).map(Some),
            _ => return Ok(None),
        };
        self.advance();
        Ok(Some(value))
    }

    fn aggregate(&mut self, ty: &Type) -> Result<Value> {
        let first = self.advance();
        let (close, packed) = match (first.text, ty) {
            ("[", Type::Array { .. }) => (b']', false),
            ("{", Type::Struct(body)) if !body.packed => (b'}', false),
            ("<", Type::Struct(body)) if body.packed && self.eat(b'{') => (b'}', true),
            ("<", Type::Vector { .. }) => (b'>', false),
            _ => return Err(self.not_of_type(first, ty)),
        };
        let elements = self.list_until(close, Self::constant)?;
        if packed {
            self.expect(b'>')?;
        }
        Ok(Value::Aggregate(elements.into()))
    }

    fn compound_constant(&mut self, ty: &Type) -> Result<Value> {
        let first = self.token;
        match self.eat_one_of(&["c", "splat", "asm", "blockaddress", "dso_local_equivalent", "no_cfi", "ptrauth"]) {
            Some("c") => Ok(Value::Bytes(self.bytes()?.into())),
            Some("splat") => Ok(Value::Splat(Arc::new(self.in_parens(Self::constant)?))),
            Some("asm") => self.inline_asm(),
            Some(keyword) => self.address_constant(keyword),
            None => match self.expression()? {
                operand if operand.ty == *ty => Ok(operand.value),
                _ => Err(self.not_of_type(first, ty)),
            },
        }
    }

    fn inline_asm(&mut self) -> Result<Value> {
        let [side_effect, align_stack, intel, unwind] =
            ["sideeffect", "alignstack", "inteldialect", "unwind"].map(|word| self.eat_word(word));
        let text = self.bytes()?;
        self.expect(b',')?;
        Ok(Value::Asm(Arc::new(InlineAsm {
            text,
            constraints: self.bytes()?,
            side_effect,
            align_stack,
            intel,
            unwind,
        })))
    }

    fn address_constant(&mut self, keyword: &str) -> Result<Value> {
        let text = match keyword {
            "blockaddress" => self.in_parens(|p| {
                let function = p.expect_kind(Kind::Global, "a function")?;
                p.expect(b',')?;
                let block = p.expect_kind(Kind::Local, "a block")?;
                p.references.blocks.push((function, block));
                Ok(format!("({}, {})", crate::global_name(&name_of(function)), crate::local_name(&name_of(block))))
            })?,
            "ptrauth" => {
                let operands = self.list(b'(', b')', Self::constant)?;
                let is_int = |index: usize, bits| operands.get(index).is_none_or(|it| it.ty == Type::Int(bits));
                if !(2..=5).contains(&operands.len()) || !is_int(1, 32) || !is_int(2, 64) {
                    return Err(self.error("`ptrauth` takes a pointer, an `i32` key, and then an `i64` and pointers"));
                }
                let printed: Vec<String> = operands.iter().map(crate::print_constant).collect();
                format!(" ({})", printed.join(", "))
            }
            _ if self.token.kind == Kind::Global => {
                self.references.functions.push((self.token, keyword == "no_cfi"));
                format!(" {}", crate::global_name(&self.global_reference()))
            }
            _ => return Err(self.expected("a function")),
        };
        Ok(Value::Other(format!("{keyword}{text}").into()))
    }

    /// A constant expression, of any kind that LLVM has had.
    pub fn expression(&mut self) -> Result<Operand> {
        let first = self.token;
        let Some(mut op) = self.pure_operator()? else { return Err(self.expected("a value")) };
        self.expect(b'(')?;
        let (operands, written) = match &mut op {
            Op::Cast(..) => {
                let operand = self.constant()?;
                self.expect_word("to")?;
                (vec![operand], Some(self.value_type()?))
            }
            Op::GetElementPtr { source, .. } => (self.address_operands(source, Self::constant_of)?, None),
            _ => (self.pure_operands(&mut op, Self::constant)?, None),
        };
        self.expect(b')')?;
        let ty = match written {
            Some(ty) => ty,
            None => self.result_type(first, &op, &operands)?,
        };
        Ok(Operand { value: fold(op, operands, &ty), ty })
    }
}

/// Drops the casts and zero offsets that only typed pointers needed, as LLVM does.
fn fold(op: Op, mut operands: Vec<Operand>, ty: &Type) -> Value {
    let changes_nothing = match op {
        Op::Cast(CastOp::BitCast, _) => true,
        Op::GetElementPtr { in_range: None, .. } => operands[1..].iter().all(|index| index.value == Value::Bits(0)),
        _ => false,
    };
    if changes_nothing && operands[0].ty == *ty {
        return operands.swap_remove(0).value;
    }
    Value::Expr(Arc::new(Expr { op, operands }))
}
