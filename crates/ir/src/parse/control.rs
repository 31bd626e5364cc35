//! Branches, calls and exception handling.

use super::Result;
use super::attr::Place;
use super::inst::Operation;
use super::lexer::Kind;
use super::parser::Parser;
use crate::{BlockId, Bundle, Call, Flags, FunctionType, Op, Operand, Tag, Tail, Type};
use std::sync::Arc;

impl Parser<'_> {
    pub fn block_name(&mut self) -> Result<BlockId> {
        let token = self.expect_kind(Kind::Local, "a block")?;
        self.locals.use_block(token)
    }

    fn label(&mut self) -> Result<BlockId> {
        self.expect_word("label")?;
        self.block_name()
    }

    fn label_after(&mut self, word: &str) -> Result<BlockId> {
        if word == "," { self.expect(b',') } else { self.expect_word(word) }?;
        self.label()
    }

    pub fn ret(&mut self) -> Result<Operation> {
        let operands = match self.ty()? {
            Type::Void => Vec::new(),
            ty => vec![self.operand_of(ty)?],
        };
        Ok(Operation::new(Op::Ret, operands))
    }

    pub fn branch(&mut self) -> Result<Operation> {
        if self.word() == "label" {
            return Ok(Operation::new(Op::Br, Vec::new()).with_blocks(vec![self.label()?]));
        }
        let condition = self.operand()?;
        Ok(Operation::new(Op::Br, vec![condition]).with_blocks(vec![self.label_after(",")?, self.label_after(",")?]))
    }

    pub fn switch(&mut self) -> Result<Operation> {
        let mut operands = vec![self.operand()?];
        let mut blocks = vec![self.label_after(",")?];
        self.expect(b'[')?;
        while !self.eat(b']') {
            operands.push(self.constant()?);
            blocks.push(self.label_after(",")?);
        }
        Ok(Operation::new(Op::Switch, operands).with_blocks(blocks))
    }

    pub fn indirect_branch(&mut self) -> Result<Operation> {
        let address = self.operand()?;
        self.expect(b',')?;
        Ok(Operation::new(Op::IndirectBr, vec![address]).with_blocks(self.list(b'[', b']', Self::label)?))
    }

    /// `call`, `invoke` or `callbr`, after its first word.
    pub fn call(&mut self) -> Result<Operation> {
        let keyword = self.last.text;
        let tail = match keyword {
            "tail" => Tail::Tail,
            "musttail" => Tail::MustTail,
            "notail" => Tail::NoTail,
            _ => Tail::None,
        };
        if tail != Tail::None {
            self.expect_word("call")?;
        }
        let flags = if matches!(keyword, "invoke" | "callbr") { Flags::default() } else { self.flags(&[Flags::FAST]) };
        let (call, arguments) = self.call_site(tail, flags)?;
        let ty = call.signature.ret.clone();
        let (op, blocks) = match keyword {
            "invoke" => (Op::Invoke(call), vec![self.label_after("to")?, self.label_after("unwind")?]),
            "callbr" => {
                let mut blocks = vec![self.label_after("to")?];
                blocks.extend(self.list(b'[', b']', Self::label)?);
                (Op::CallBr(call), blocks)
            }
            _ => (Op::Call(call), Vec::new()),
        };
        Ok(Operation::new(op, arguments).with_blocks(blocks).of_type(ty))
    }

    fn call_site(&mut self, tail: Tail, flags: Flags) -> Result<(Box<Call>, Vec<Operand>)> {
        let convention = self.convention()?;
        let ret_attrs = self.attrs(Place::Result)?;
        let space = self.address_space()?.unwrap_or(self.out.module.layout.program_address_space());
        let written = self.ty()?;
        let space = if self.word() == "asm" { 0 } else { space };
        let callee = self.operand_of(Type::Ptr(space))?;
        let mut arg_attrs = Vec::new();
        let (arguments, forwards) = self.variadic_list(|p| {
            let ty = p.value_type()?;
            arg_attrs.push(p.parameter_attrs()?);
            p.operand_of(ty)
        })?;
        let signature = match written {
            Type::Function(signature) => signature,
            ret => {
                self.check_result_type(&ret)?;
                let params = arguments.iter().map(|argument| argument.ty.clone()).collect();
                Arc::new(FunctionType { ret, params, variadic: false })
            }
        };
        if forwards != (tail == Tail::MustTail && signature.variadic) {
            return Err(self.error("a call forwards `...` exactly when it is `musttail` and variadic"));
        }
        let attrs = self.attrs(Place::Function)?;
        let bundles = if self.at(b'[') { self.list(b'[', b']', Self::bundle)? } else { Vec::new() };
        let call = Call { callee, signature, tail, convention, flags, attrs, ret_attrs, arg_attrs, bundles };
        Ok((Box::new(call), arguments))
    }

    fn bundle(&mut self) -> Result<Bundle> {
        Ok(Bundle { tag: Tag::new(self.string()?), operands: self.list(b'(', b')', Self::operand)? })
    }

    pub fn landing_pad(&mut self) -> Result<Operation> {
        let ty = self.value_type()?;
        let cleanup = self.eat_word("cleanup");
        let (mut filters, mut clauses) = (Vec::new(), Vec::new());
        while let Some(kind) = self.eat_one_of(&["catch", "filter"]) {
            filters.push(kind == "filter");
            clauses.push(self.constant()?);
        }
        Ok(Operation::new(Op::LandingPad { cleanup, filters }, clauses).of_type(ty))
    }

    /// The parent token is the first operand. An unwind destination is the last block.
    pub fn funclet(&mut self) -> Result<Operation> {
        const KEYWORDS: [&str; 5] = ["catchswitch", "catchpad", "cleanuppad", "catchret", "cleanupret"];
        let keyword = KEYWORDS.into_iter().find(|&keyword| keyword == self.last.text).unwrap_or_default();
        self.expect_word(if keyword.ends_with("ret") { "from" } else { "within" })?;
        let mut operands = vec![self.operand_of(Type::Token)?];
        let (mut blocks, mut unwinds_to_caller) = (Vec::new(), false);
        match keyword {
            "catchpad" | "cleanuppad" => operands.extend(self.list(b'[', b']', Self::operand)?),
            "catchret" => blocks.push(self.label_after("to")?),
            _ => {
                if keyword == "catchswitch" {
                    blocks = self.list(b'[', b']', Self::label)?;
                }
                self.expect_word("unwind")?;
                unwinds_to_caller = self.eat_word("to");
                if unwinds_to_caller { self.expect_word("caller")? } else { blocks.push(self.label()?) }
            }
        }
        Ok(Operation::new(Op::Funclet { keyword, unwinds_to_caller }, operands).with_blocks(blocks))
    }
}
