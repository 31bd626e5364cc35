//! Function bodies, and the instructions that compute a value.

use super::lexer::{Kind, Token};
use super::parser::Parser;
use super::validate::result_type;
use super::{ParseError, Result};
use crate::{
    BinaryOp, Block, BlockId, CastOp, Flags, FloatPredicate, Inst, InstExtra, IntPredicate, Op, Operand, Type, Value,
};

/// An instruction without its name and metadata.
pub(super) struct Operation {
    pub op: Op,
    pub operands: Vec<Operand>,
    pub blocks: Vec<BlockId>,
    /// `None` if it follows from the operands.
    pub ty: Option<Type>,
}

impl Operation {
    pub fn new(op: Op, operands: Vec<Operand>) -> Operation {
        Operation { op, operands, blocks: Vec::new(), ty: None }
    }

    pub fn of_type(self, ty: Type) -> Operation {
        Operation { ty: Some(ty), ..self }
    }

    pub fn with_blocks(self, blocks: Vec<BlockId>) -> Operation {
        Operation { blocks, ..self }
    }
}

impl<'a> Parser<'a> {
    pub fn body(&mut self) -> Result<Vec<Block>> {
        self.expect(b'{')?;
        let mut blocks = vec![self.block()?];
        while !self.eat(b'}') {
            if self.word() == "uselistorder" {
                self.use_list_order(Self::operand_of)?;
            } else {
                blocks.push(self.block()?);
            }
        }
        self.locals.finish(&mut blocks)?;
        Ok(blocks)
    }

    fn block(&mut self) -> Result<Block> {
        let label = self.eat_kind(Kind::Label).then_some(self.last);
        let name = self.locals.define_block(label, self.token.span())?;
        let mut insts: Vec<Inst> = Vec::new();
        while !insts.last().is_some_and(|inst| inst.op.is_terminator()) {
            let mut records = Vec::new();
            loop {
                if self.token.kind == Kind::Record {
                    records.push(self.debug_record()?);
                } else if !matches!(self.word(), "call" | "tail" | "notail") || !self.eat_debug_call(&mut records)? {
                    break;
                }
            }
            if self.at(b'}') || self.token.kind == Kind::Label {
                return Err(self.expected("an instruction, as a block must end in a terminator"));
            }
            insts.push(self.instruction(InstExtra { records })?);
        }
        insts.shrink_to_fit();
        Ok(Block { name, insts })
    }

    fn instruction(&mut self, extra: InstExtra) -> Result<Inst> {
        let first = self.token;
        let name = self.eat_kind(Kind::Local).then_some(first);
        if name.is_some() {
            self.expect(b'=')?;
        }
        let Operation { op, operands, blocks, ty } = self.operation()?;
        let ty = match ty {
            Some(ty) => ty,
            None => self.result_type(first, &op, &operands)?,
        };
        let metadata = self.attachments()?;
        let span = self.span_from(first);
        let result = match (&ty, name) {
            (Type::Void, Some(_)) => {
                return Err(ParseError::new(span, "an instruction with no result cannot have a name"));
            }
            (Type::Void, None) => None,
            _ => Some(self.locals.define_value(name, span, ty.clone())?),
        };
        Ok(Inst { result, ty, op, operands, blocks, metadata, span, extra })
    }

    pub fn result_type(&self, first: Token, op: &Op, operands: &[Operand]) -> Result<Type> {
        result_type(op, operands).map_err(|message| ParseError::new(self.span_from(first), message))
    }

    fn operation(&mut self) -> Result<Operation> {
        let parse = match self.word() {
            "load" => Self::load,
            "store" => Self::store,
            "call" | "tail" | "musttail" | "notail" | "invoke" | "callbr" => Self::call,
            "br" => Self::branch,
            "ret" => Self::ret,
            "phi" => Self::phi,
            "alloca" => Self::alloca,
            "switch" => Self::switch,
            "indirectbr" => Self::indirect_branch,
            "unreachable" => |_: &mut Self| Ok(Operation::new(Op::Unreachable, Vec::new())),
            "resume" => |p: &mut Self| Ok(Operation::new(Op::Resume, vec![p.operand()?])),
            "landingpad" => Self::landing_pad,
            "catchswitch" | "catchpad" | "cleanuppad" | "catchret" | "cleanupret" => Self::funclet,
            "fence" => |p: &mut Self| Ok(Operation::new(Op::Fence(p.atomic()?), Vec::new())),
            "cmpxchg" => Self::cmpxchg,
            "atomicrmw" => Self::atomic_rmw,
            "va_arg" => Self::va_arg,
            _ => return self.pure_operation(),
        };
        self.advance();
        parse(self)
    }

    /// Any of the `allowed` flags, in any order. Another flag is left to be an error.
    pub fn flags(&mut self, allowed: &[Flags]) -> Flags {
        let allowed = Flags(allowed.iter().fold(0, |all, flag| all | flag.0));
        let mut flags = Flags::default();
        let lookup = |word: &str| Flags::KEYWORDS.iter().find(|&&(name, flag)| allowed.has(flag) && name == word);
        while let Some((_, flag)) = self.eat_keyword(lookup) {
            flags.0 |= flag.0;
        }
        flags
    }

    /// The keyword, flags and predicate of an operation that a constant expression could also have.
    pub fn pure_operator(&mut self) -> Result<Option<Op>> {
        if self.eat_word("getelementptr") {
            let flags = self.flags(&[Flags::INBOUNDS, Flags::NUSW, Flags::NUW]);
            let in_range = if self.eat_word("inrange") { Some(self.interval()?) } else { None };
            return Ok(Some(Op::GetElementPtr { source: Type::Void, flags, in_range }));
        }
        if let Some(op) = self.eat_keyword(BinaryOp::from_keyword) {
            return Ok(Some(Op::Binary(op, self.flags(&[op.allowed_flags()]))));
        }
        if let Some(op) = self.eat_keyword(CastOp::from_keyword) {
            let flags = self.flags(&[op.allowed_flags()]);
            let is_fast_math = |(word, flag): &(&str, Flags)| *word == self.word() && Flags::FAST.has(*flag);
            if matches!(op, CastOp::UiToFp | CastOp::SiToFp) && Flags::KEYWORDS.iter().any(is_fast_math) {
                return Err(self.trunk(&format!("a fast-math flag on `{}`", op.keyword())));
            }
            return Ok(Some(Op::Cast(op, flags)));
        }
        const OTHERS: [&str; 10] = [
            "icmp",
            "select",
            "extractvalue",
            "insertvalue",
            "fcmp",
            "fneg",
            "freeze",
            "extractelement",
            "insertelement",
            "shufflevector",
        ];
        let Some(keyword) = self.eat_one_of(&OTHERS) else { return Ok(None) };
        Ok(Some(match keyword {
            "icmp" => {
                let flags = self.flags(&[Flags::SAMESIGN]);
                Op::ICmp(self.expect_keyword("an integer predicate", IntPredicate::from_keyword)?, flags)
            }
            "fcmp" => {
                let flags = self.flags(&[Flags::FAST]);
                Op::FCmp(self.expect_keyword("a floating-point predicate", FloatPredicate::from_keyword)?, flags)
            }
            "select" => Op::Select(self.flags(&[Flags::FAST])),
            "fneg" => Op::FNeg(self.flags(&[Flags::FAST])),
            "freeze" => Op::Freeze,
            "extractvalue" => Op::ExtractValue(Vec::new()),
            "insertvalue" => Op::InsertValue(Vec::new()),
            "extractelement" => Op::ExtractElement,
            "insertelement" => Op::InsertElement,
            _ => Op::ShuffleVector,
        }))
    }

    fn pure_operation(&mut self) -> Result<Operation> {
        let Some(mut op) = self.pure_operator()? else { return Err(self.expected("an instruction")) };
        let operands = match &mut op {
            Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..) => {
                let left = self.operand()?;
                self.expect(b',')?;
                let right = self.operand_of(left.ty.clone())?;
                vec![left, right]
            }
            Op::Cast(..) => {
                let operand = self.operand()?;
                self.expect_word("to")?;
                return Ok(Operation::new(op, vec![operand]).of_type(self.value_type()?));
            }
            Op::GetElementPtr { in_range: Some(_), .. } => return Err(self.error("`inrange` is only for constants")),
            Op::GetElementPtr { source, .. } => self.address_operands(source, Self::operand_of)?,
            _ => self.pure_operands(&mut op, Self::operand)?,
        };
        Ok(Operation::new(op, operands))
    }

    /// Operands that each have their type written, and then the indices of `extractvalue` or `insertvalue`.
    pub fn pure_operands(&mut self, op: &mut Op, operand: fn(&mut Self) -> Result<Operand>) -> Result<Vec<Operand>> {
        let mut operands = vec![operand(self)?];
        while self.eat_inner_comma() {
            match op {
                Op::ExtractValue(path) | Op::InsertValue(path) if self.token.kind == Kind::Int || !path.is_empty() => {
                    path.push(self.number()?)
                }
                _ => operands.push(operand(self)?),
            }
        }
        if let (Op::ShuffleVector, [_, _, mask]) = (op, &mut operands[..]) {
            self.upgrade_mask(mask);
        }
        Ok(operands)
    }

    fn upgrade_mask(&mut self, mask: &mut Operand) {
        let upgraded = |lane: &Operand| match lane.value {
            Value::Undef => Operand { ty: lane.ty.clone(), value: Value::Poison },
            _ => lane.clone(),
        };
        let value = match &mask.value {
            Value::Aggregate(lanes) => Value::Aggregate(lanes.iter().map(upgraded).collect()),
            Value::Splat(lane) => Value::Splat(upgraded(lane).into()),
            _ => upgraded(mask).value,
        };
        if value != mask.value {
            mask.value = value;
            self.warn(self.last.span(), true, "`undef` in a shuffle mask is read as `poison`, as in LLVM 22");
        }
    }

    /// `type, pointer`; or, as before LLVM 3.7, a typed pointer alone.
    pub fn pointee_and_pointer(&mut self, value: fn(&mut Self, Type) -> Result<Operand>) -> Result<(Type, Operand)> {
        let first = self.ty()?;
        if !self.at(b',')
            && let Some(pointee) = self.types.pointee.take()
        {
            return Ok((pointee, value(self, first)?));
        }
        self.expect(b',')?;
        let ty = self.value_type()?;
        Ok((first, value(self, ty)?))
    }

    /// The operands of `getelementptr`, whose source type is stored in `source`.
    pub fn address_operands(
        &mut self,
        source: &mut Type,
        value: fn(&mut Self, Type) -> Result<Operand>,
    ) -> Result<Vec<Operand>> {
        let mut operands = Vec::with_capacity(2);
        let (pointee, base) = self.pointee_and_pointer(value)?;
        *source = pointee;
        operands.push(base);
        while self.eat_inner_comma() {
            if self.eat_word("inrange") {
                self.warn(self.last.span(), true, "`inrange` on an index is ignored, as in LLVM 22's bitcode reader");
            }
            let ty = self.value_type()?;
            operands.push(value(self, ty)?);
        }
        Ok(operands)
    }

    fn phi(&mut self) -> Result<Operation> {
        let flags = self.flags(&[Flags::FAST]);
        let ty = self.value_type()?;
        let (mut operands, mut blocks) = (Vec::with_capacity(2), Vec::new());
        while if operands.is_empty() { self.at(b'[') } else { self.eat_inner_comma() } {
            self.expect(b'[')?;
            operands.push(self.operand_of(ty.clone())?);
            self.expect(b',')?;
            blocks.push(self.block_name()?);
            self.expect(b']')?;
        }
        Ok(Operation::new(Op::Phi(flags), operands).with_blocks(blocks).of_type(ty))
    }
}
