//! Instructions, copies and definitions of constants.

use super::Parser;
use super::expression::{MAX_LENGTH, is_constant};
use super::vocabulary::{self, FUNCTIONS};
use crate::rule::syntax::{Expr, Kind, Operation, Statement, Written, is_value};
use crate::rule::{MAX_WIDTH, Result};
use llrefine_ir::parse::{ParseError, intrinsic, parse};
use llrefine_ir::{Flags, FloatKind, FloatPredicate, IntPredicate, Type};

impl Parser<'_, '_> {
    pub(super) fn statement(&mut self) -> Result<Statement> {
        let (id, start) = (self.next_id()?, self.lexer.here());
        let name = self.lexer.word(|word| (word.len() > 1 && is_value(word) || is_constant(word)).then(|| word.into()));
        let mut statement =
            Statement { id, span: start, name, operation: Operation::Copy, flags: vec![], operands: vec![], ty: None };
        if statement.name.is_some() {
            self.lexer.expect("=")?;
        }
        if self.lexer.eat("call") {
            self.external_call(&mut statement)?;
        } else if self.lexer.eat("unreachable") {
            statement.operation = vocabulary::intrinsic("assume").expect("it takes only a number").0;
            statement.operands =
                vec![Expr { id: self.next_id()?, span: start, ty: None, kind: Kind::Bool(false), args: vec![] }];
        } else if let Some((operation, count)) = self.opcode()? {
            statement.operation = operation;
            self.instruction(&mut statement, count)?;
        } else {
            statement.operands = vec![self.operand()?];
        }
        statement.span = self.lexer.since(start);
        let gives_nothing = match &statement.operation {
            Operation::Intrinsic { pattern, .. } => pattern.starts_with('v'),
            Operation::Call { .. } => statement.name.is_none() && statement.ty.is_none(),
            operation => matches!(operation, Operation::Ret | Operation::AssumeNonPoison),
        };
        let takes_flags =
            !matches!(statement.operation, Operation::Ret | Operation::AssumeNonPoison | Operation::ZExtOrTrunc);
        let is_refused = |word: &&&str| match statement.operation {
            Operation::Binary(op) => {
                Flags::KEYWORDS.iter().any(|(own, flag)| own == *word && !op.allowed_flags().has(*flag))
            }
            _ => !takes_flags,
        };
        if let Some(flag) = statement.flags.iter().find(is_refused) {
            return Err(ParseError::new(statement.span, format!("this instruction cannot carry `{flag}`")));
        }
        match &statement.name {
            None if gives_nothing && statement.ty.is_some() => {
                Err(ParseError::new(statement.span, "this instruction has no result to give a type to"))
            }
            Some(_) if gives_nothing => Err(ParseError::new(start, "this instruction has no result to name")),
            None if !gives_nothing => Err(ParseError::new(start, "expected a name for the result, as in `%r = ...`")),
            Some(name) if !is_value(name) && statement.operation != Operation::Copy => {
                Err(ParseError::new(statement.span, "a constant is defined by an expression, not by an instruction"))
            }
            _ => Ok(statement),
        }
    }

    /// `None` before a copy, which `abs(C)` is too.
    fn opcode(&mut self) -> Result<Option<(Operation, usize)>> {
        let (word, start) = (self.lexer.peek(), self.lexer);
        let is_call = start.rest()[word.len()..].starts_with('(');
        if is_call && FUNCTIONS.iter().any(|function| function.0 == word) {
            return Ok(None);
        }
        let opcode = self.lexer.word(vocabulary::instruction);
        if opcode.is_none() && !is_call && word.starts_with(char::is_lowercase) {
            let is_operand = self.ty()?.is_some() || self.operand().is_ok();
            self.lexer = start;
            if ["load", "store", "alloca", "br", "switch", "phi"].contains(&word) {
                let hint = "write a pair of functions for memory and control flow";
                return Err(ParseError::new(start.here(), format!("rules have no `{word}`; {hint}")));
            } else if !is_operand {
                return Err(ParseError::new(start.here(), format!("unknown instruction `{word}`")));
            }
        }
        Ok(opcode)
    }

    fn flags(&mut self) -> Vec<&'static str> {
        let flag = |word| Flags::KEYWORDS.iter().map(|flag| flag.0).find(|flag| *flag == word);
        std::iter::from_fn(|| self.lexer.word(flag)).collect()
    }

    /// All that follows the opcode.
    fn instruction(&mut self, statement: &mut Statement, count: usize) -> Result<()> {
        statement.flags = self.flags();
        let no_predicate = self.lexer.expected("a predicate, such as `ult`");
        match &mut statement.operation {
            Operation::ICmp(predicate) => {
                *predicate = self.lexer.word(IntPredicate::from_keyword).ok_or(no_predicate)?
            }
            Operation::FCmp(predicate) => {
                *predicate = self.lexer.word(FloatPredicate::from_keyword).ok_or(no_predicate)?
            }
            Operation::GetElementPtr(element) => {
                *element = Some((self.next_id()?, self.ty()?.ok_or_else(|| self.lexer.expected("a type"))?));
                self.lexer.expect(",")?;
            }
            // `scmp i2 i8 %x, %y` gives the result's type first.
            Operation::Intrinsic { pattern: "IJJ", .. } => {
                let start = self.lexer;
                statement.ty = self.ty()?;
                if self.ty()?.is_none() {
                    statement.ty = None;
                }
                self.lexer = start;
                if statement.ty.is_some() {
                    self.ty()?;
                }
            }
            _ => {}
        }
        let in_brackets = statement.name.is_none() && statement.operation != Operation::Ret && self.lexer.eat("(");
        for index in 0..count {
            if index > 0 {
                self.lexer.expect(",")?;
            }
            statement.operands.push(self.operand()?);
        }
        // Alive2 takes no notice of the type that is written on a condition, and its tests have wrong ones.
        for (index, operand) in statement.operands.iter_mut().enumerate() {
            let is_condition = statement.operation == Operation::Select && index == 0
                || matches!((&statement.operation, &operand.kind), (Operation::Intrinsic { .. }, Kind::Bool(_)));
            if let (true, Some(Written::Scalar(Type::Int(width @ 2..)))) = (is_condition, &operand.ty) {
                self.notes.readings.push((operand.span, format!("a condition is i1, although i{width} is written")));
                operand.ty = None;
            }
        }
        if in_brackets {
            self.lexer.expect(")")?;
        }
        match &mut statement.operation {
            Operation::Shuffle(mask) => *mask = self.mask()?,
            Operation::GetElementPtr(_) => {
                while self.lexer.eat(",") {
                    statement.operands.push(self.operand()?);
                }
            }
            Operation::ExtractValue(path) | Operation::InsertValue(path) => {
                while path.is_empty() || self.lexer.sees(",") {
                    self.lexer.expect(",")?;
                    self.lexer.eat("i32");
                    path.push(self.lexer.digits()?);
                }
            }
            _ if statement.ty.is_none() && self.lexer.eat("to") => {
                statement.ty = Some(self.ty()?.ok_or_else(|| self.lexer.expected("a type"))?)
            }
            _ => {}
        }
        Ok(())
    }

    /// LLVM's vector of indices, or Alive2's list of them.
    fn mask(&mut self) -> Result<Vec<Option<u32>>> {
        let mut lanes = Vec::new();
        while lanes.is_empty() || self.lexer.sees(",") {
            self.lexer.expect(",")?;
            let operand = self.operand()?;
            let written = if let Some(Written::Vector(len, _)) = operand.ty { Some(len as usize) } else { None };
            match (&operand.kind, written) {
                (Kind::Vector, Some(len)) if len != operand.args.len() => {
                    return Err(ParseError::new(operand.span, format!("expected {len} lanes, as the type says")));
                }
                (Kind::Vector, _) => lanes.extend(operand.args),
                _ => lanes.extend(std::iter::repeat_n(operand, written.unwrap_or(1))),
            }
        }
        let index = |lane: Expr| match lane.kind {
            // Like any index that names no lane, one that is too large or negative is listed when types are known.
            Kind::Integer(index) => Ok(Some(index.try_into().unwrap_or(u32::MAX))),
            Kind::Keyword("zeroinitializer") => Ok(Some(0)),
            Kind::Keyword("undef" | "poison") => Ok(None),
            _ => Err(ParseError::new(lane.span, "expected the index of a lane")),
        };
        lanes.into_iter().map(index).collect()
    }

    fn external_call(&mut self, statement: &mut Statement) -> Result<()> {
        statement.flags = self.flags();
        if statement.name.is_some() || !self.lexer.eat("void") {
            statement.ty = self.ty()?;
        }
        let at = self.lexer.here();
        let callee = self.lexer.word(|word| word.strip_prefix('@').filter(|name| !name.is_empty()));
        let callee = callee.ok_or_else(|| self.lexer.expected("a function, such as @f"))?;
        self.lexer.expect("(")?;
        statement.operands = self.list(")", Parser::operand)?;
        statement.operation = match intrinsic::base_name(callee).map(vocabulary::intrinsic) {
            Some(Some((Operation::Intrinsic { name, pattern, .. }, count))) if count == statement.operands.len() => {
                let suffixes = callee["llvm.".len() + name.len()..].split('.').skip(1).map(suffix_type);
                let unknown = || ParseError::new(at, "the name ends in a type that rules do not have");
                Operation::Intrinsic { suffixes: suffixes.collect::<Option<_>>().ok_or_else(unknown)?, name, pattern }
            }
            Some(Some((_, count))) => return Err(ParseError::new(at, format!("it takes {count} arguments"))),
            Some(None) => return Err(ParseError::new(at, "rules have only the intrinsics that compute on numbers")),
            None => {
                let rest = self.lexer.rest();
                let len = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_():, ".contains(c));
                let attributes: String = self.lexer.take(len.unwrap_or(rest.len())).into();
                if !parse(&format!("declare void @f() {attributes}")).is_ok_and(|parsed| parsed.ill_formed.is_empty()) {
                    return Err(ParseError::new(at, "only attributes may follow the arguments of a call"));
                }
                Operation::Call { callee: callee.into(), attributes }
            }
        };
        Ok(())
    }
}

/// As in `i8`, `f32` or `v4i8`.
fn suffix_type(suffix: &str) -> Option<Written> {
    let scalar = match suffix {
        "f16" => Type::Float(FloatKind::Half),
        "bf16" => Type::Float(FloatKind::BFloat),
        "f32" => Type::Float(FloatKind::Float),
        "f64" => Type::Float(FloatKind::Double),
        "f128" => Type::Float(FloatKind::Fp128),
        _ => match suffix.strip_prefix('v') {
            Some(rest) => {
                let (len, element) = rest.split_at(rest.find(char::is_alphabetic)?);
                let len = len.parse().ok().filter(|len| (1..=MAX_LENGTH).contains(len) && !element.starts_with('v'))?;
                return Some(Written::Vector(len, Box::new(suffix_type(element)?)));
            }
            None => Type::Int(suffix.strip_prefix('i')?.parse().ok().filter(|width| (1..=MAX_WIDTH).contains(width))?),
        },
    };
    Some(Written::Scalar(scalar))
}
