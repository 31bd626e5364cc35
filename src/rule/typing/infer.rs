//! The typing rule of each instruction and expression.

use super::unify::kind::{FLOAT, INT, OTHER, VECTOR};
use super::unify::{Node, Ty, Unifier};
use super::{Bound, Shape};
use crate::report::counted;
use crate::rule::Result;
use crate::rule::syntax::{DOUBLE_DIGITS, Expr, Function, Kind, Operation, Predicate, Rule, Statement, Written};
use llrefine_ir::parse::ParseError;
use llrefine_ir::span::Span;
use llrefine_ir::{BinaryOp, CastOp, Flags, IntPredicate, Type};
use num_bigint::BigInt;
use std::collections::BTreeMap;

const ANY: u8 = INT | FLOAT | OTHER;

struct Inference<'a> {
    types: Unifier,
    shape: Shape,
    /// Values, constants, and by the empty name what `ret` returns.
    names: BTreeMap<&'a str, Ty>,
    /// The result and then the parameters of each function that is called.
    callees: BTreeMap<&'a str, Vec<Ty>>,
}

pub fn infer(rule: &Rule) -> Result<(Unifier, Shape)> {
    let shape = Shape { of: vec![None; rule.ids], bounds: vec![], of_values: vec![] };
    let mut inference =
        Inference { types: Unifier::default(), shape, names: BTreeMap::new(), callees: BTreeMap::new() };
    for statement in rule.statements() {
        // The target's copy of a statement has the type of the original.
        if inference.shape.of[statement.id].is_none() {
            inference.statement(statement)?;
        }
    }
    rule.clauses.iter().try_for_each(|clause| inference.expr(clause, false).map(drop))?;
    inference.shape.of_values.extend(inference.names.into_values());
    Ok((inference.types, inference.shape))
}

impl<'a> Inference<'a> {
    fn require(&mut self, span: Span, found: Ty, wanted: Ty) -> Result<Ty> {
        if self.types.unify(wanted, found) {
            return Ok(found);
        }
        let [found, wanted] = [found, wanted].map(|ty| self.types.describe(ty));
        Err(ParseError::new(span, format!("mismatched types: expected {wanted}, found {found}")))
    }

    fn bound(&mut self, span: Span, bound: Bound) {
        self.shape.bounds.push((span, bound));
    }

    fn name(&mut self, name: &'a str) -> Ty {
        *self.names.entry(name).or_insert_with(|| self.types.fresh(ANY))
    }

    fn int(&mut self, width: u32) -> Ty {
        self.types.scalar(Node::Scalar(Type::Int(width)))
    }

    fn flag_for(&mut self, ty: Ty) -> Ty {
        Ty { lanes: ty.lanes, ..self.int(1) }
    }

    fn vector(&mut self, kinds: u8) -> Ty {
        Ty { lanes: self.types.add(Node::Hole(VECTOR)), ..self.types.fresh(kinds) }
    }

    fn statement(&mut self, statement: &'a Statement) -> Result<()> {
        let found = statement.operands.iter().map(|operand| self.expr(operand, false)).collect::<Result<Vec<_>>>()?;
        let (result, wanted) = self.signature(statement, &found)?;
        for ((operand, found), wanted) in statement.operands.iter().zip(&found).zip(wanted) {
            self.require(operand.span, *found, wanted)?;
        }
        let has_index = matches!(statement.operation, Operation::ExtractElement | Operation::InsertElement);
        self.shape.of_values.extend(&found[..found.len() - usize::from(has_index)]);
        let written = statement.ty.as_ref().map(|ty| self.types.written(ty));
        let named = statement.name.as_ref().map(|name| self.name(name));
        written.into_iter().chain(named).try_for_each(|ty| self.require(statement.span, result, ty).map(drop))?;
        self.shape.of[statement.id] = Some(result);
        Ok(())
    }

    /// The types of the result and of the operands.
    fn signature(&mut self, statement: &'a Statement, found: &[Ty]) -> Result<(Ty, Vec<Ty>)> {
        let kinds = match &statement.operation {
            Operation::Binary(op) if op.allowed_flags() == Flags::FAST => FLOAT,
            Operation::FNeg | Operation::FCmp(_) => FLOAT,
            Operation::Binary(_) | Operation::ZExtOrTrunc => INT,
            Operation::ICmp(_) => INT | OTHER,
            Operation::Select if !statement.flags.is_empty() => FLOAT,
            _ => ANY,
        };
        let ty = self.types.fresh(kinds);
        let (vector, element) = (Ty { element: ty.element, ..self.vector(ANY) }, self.types.element_of(ty));
        let index = self.types.scalar(Node::Hole(INT));
        Ok(match &statement.operation {
            Operation::Copy | Operation::Binary(_) | Operation::FNeg | Operation::Freeze => (ty, vec![ty; found.len()]),
            Operation::AssumeNonPoison => (ty, vec![self.types.scalar(Node::Hole(INT | FLOAT))]),
            Operation::Ret => (ty, vec![self.name("")]),
            Operation::Cast(op) => self.cast(statement.span, *op),
            Operation::ZExtOrTrunc => (Ty { lanes: ty.lanes, ..self.types.fresh(INT) }, vec![ty]),
            Operation::ICmp(_) | Operation::FCmp(_) => (self.flag_for(ty), vec![ty, ty]),
            Operation::Select => {
                let by_lane = !matches!(self.types.node(found[0].lanes), Node::Lanes(0));
                (ty, vec![if by_lane { self.flag_for(ty) } else { self.int(1) }, ty, ty])
            }
            Operation::ExtractElement => (element, vec![vector, index]),
            Operation::InsertElement => (vector, vec![vector, element, index]),
            Operation::Shuffle(mask) => {
                (Ty { lanes: self.types.add(Node::Lanes(mask.len() as u32)), ..ty }, vec![vector; 2])
            }
            Operation::ExtractValue(path) => (self.field(&statement.operands[0], found[0], path)?, vec![]),
            Operation::InsertValue(path) => (found[0], vec![ty, self.field(&statement.operands[0], found[0], path)?]),
            Operation::GetElementPtr(element) => {
                if let Some((id, written)) = element {
                    let element = self.types.written(written);
                    self.shape.of[*id] = Some(element);
                    self.shape.of_values.push(element);
                }
                let pointer = self.types.scalar(Node::Scalar(Type::Ptr(0)));
                let indices = statement.operands.iter().zip(found).enumerate().skip(1).map(|(at, (index, found))| {
                    let is_untyped = matches!(self.types.node(found.element), Node::Hole(_));
                    // A literal has the type that a front end gives it. A field of a structure needs `i32`.
                    self.types.scalar(match index.kind {
                        Kind::Integer(_) if is_untyped => Node::Scalar(Type::Int(if at == 1 { 64 } else { 32 })),
                        _ => Node::Hole(INT),
                    })
                });
                (pointer, std::iter::once(pointer).chain(indices).collect())
            }
            Operation::Intrinsic { name, pattern, suffixes } => self.intrinsic(statement, name, pattern, suffixes)?,
            Operation::Call { callee, .. } => {
                let signature = self.callees.entry(callee).or_insert_with(|| [&[ty], found].concat());
                if signature.len() != found.len() + 1 {
                    return Err(ParseError::new(statement.span, "another call has a different number of arguments"));
                }
                (signature[0], signature[1..].to_vec())
            }
        })
    }

    fn cast(&mut self, span: Span, op: CastOp) -> (Ty, Vec<Ty>) {
        let pointer = Node::Scalar(Type::Ptr(0));
        let (int, float) = (Node::Hole(INT), Node::Hole(FLOAT));
        let (from, to) = match op {
            CastOp::Trunc | CastOp::ZExt | CastOp::SExt => (&int, &int),
            CastOp::FpTrunc | CastOp::FpExt => (&float, &float),
            CastOp::FpToUi | CastOp::FpToSi => (&float, &int),
            CastOp::UiToFp | CastOp::SiToFp => (&int, &float),
            CastOp::PtrToInt | CastOp::PtrToAddr => (&pointer, &int),
            CastOp::IntToPtr => (&int, &pointer),
            CastOp::AddrSpaceCast => (&pointer, &pointer),
            CastOp::BitCast => {
                let (from, to) = (self.types.fresh(ANY), self.types.fresh(ANY));
                self.bound(span, Bound::SameSize(from, to));
                return (to, vec![from]);
            }
        };
        let lanes = self.types.fresh(ANY).lanes;
        let [from, to] = [from, to].map(|element| Ty { lanes, element: self.types.add(element.clone()) });
        match op {
            CastOp::Trunc | CastOp::FpTrunc => self.bound(span, Bound::Narrower(to, from)),
            CastOp::ZExt | CastOp::SExt | CastOp::FpExt => self.bound(span, Bound::Narrower(from, to)),
            _ => {}
        }
        (to, vec![from])
    }

    fn field(&self, aggregate: &Expr, ty: Ty, path: &[u32]) -> Result<Ty> {
        let step = |ty: Ty, index: &u32| match self.types.node(ty.element) {
            Node::Array(len, element) => (index < len).then_some(*element),
            Node::Struct(fields) => fields.get(*index as usize).copied(),
            _ => None,
        };
        let message = "expected an aggregate that has this field; an input's type must be written";
        path.iter().try_fold(ty, step).ok_or_else(|| ParseError::new(aggregate.span, message))
    }

    /// Reads the letters of a pattern of `parse::intrinsic`.
    fn intrinsic(
        &mut self,
        statement: &Statement,
        name: &str,
        pattern: &str,
        suffixes: &[Written],
    ) -> Result<(Ty, Vec<Ty>)> {
        let first = pattern.chars().find(char::is_ascii_uppercase).unwrap_or('I');
        let kinds = |letter| if "FY".contains(letter) { FLOAT } else { INT };
        let main = if "XY".contains(first) { self.vector(kinds(first)) } else { self.types.fresh(kinds(first)) };
        let mut capitals = BTreeMap::from([(first, main)]);
        let mut types = Vec::new();
        for letter in pattern.chars() {
            types.push(match letter {
                'b' | '1' | 'v' => self.int(1),
                'c' => self.int(32),
                'e' => self.types.element_of(main),
                'm' => self.flag_for(main),
                'o' | 'f' => {
                    let second = Ty { lanes: main.lanes, ..self.int(if letter == 'o' { 1 } else { 32 }) };
                    self.types.scalar(Node::Struct(vec![main, second]))
                }
                _ => *capitals
                    .entry(letter)
                    .or_insert_with(|| Ty { lanes: main.lanes, ..self.types.fresh(kinds(letter)) }),
            });
        }
        // The name lists the capitals in the order of the pattern, and then the exponent of `frexp`.
        let firsts = pattern.char_indices().filter(|(at, letter)| pattern.find(*letter) == Some(*at));
        let mut overloaded: Vec<_> = firsts.filter_map(|(_, letter)| capitals.get(&letter).copied()).collect();
        if pattern.starts_with('f') {
            overloaded.push(Ty { lanes: main.lanes, ..self.int(32) });
        }
        if !suffixes.is_empty() && suffixes.len() != overloaded.len() {
            let message = format!("the name of `llvm.{name}` ends in {}", counted(overloaded.len(), "type"));
            return Err(ParseError::new(statement.span, message));
        }
        for (ty, suffix) in overloaded.into_iter().zip(suffixes) {
            let written = self.types.written(suffix);
            self.require(statement.span, ty, written)?;
        }
        match (name, statement.operands.last().map(|operand| &operand.kind)) {
            ("bswap", _) => self.bound(statement.span, Bound::WholeBytePairs(main)),
            ("scmp" | "ucmp", _) => self.bound(statement.span, Bound::AtLeast(main, 2)),
            (_, Some(Kind::Integer(scale))) if name.contains(".fix") => {
                let least = u64::try_from(scale + u8::from(name.starts_with('s'))).unwrap_or(u64::MAX);
                self.bound(statement.span, Bound::AtLeast(main, least));
            }
            _ => {}
        }
        Ok((types.remove(0), types))
    }

    /// In a `signed` expression, numbers must keep their sign.
    fn expr(&mut self, expr: &'a Expr, signed: bool) -> Result<Ty> {
        let ty = match &expr.kind {
            Kind::Name(name) => self.name(name),
            Kind::Integer(value) => {
                let ty = self.literal(expr.span, value, signed);
                self.bound(expr.span, Bound::Decimal(ty, value.to_string()));
                ty
            }
            Kind::Hex(digits) => {
                let value = BigInt::parse_bytes(digits.as_bytes(), 16).unwrap_or_default();
                let ty = self.literal(expr.span, &value, false);
                if digits.len() != DOUBLE_DIGITS {
                    self.bound(expr.span, Bound::FloatBits(ty, value.bits()));
                }
                ty
            }
            Kind::Float(text) => {
                let ty = self.types.fresh(FLOAT);
                self.bound(expr.span, Bound::Decimal(ty, text.clone()));
                ty
            }
            Kind::Limit(_) => {
                // Its value depends on its width, so that cannot be any that is wide enough.
                let ty = self.types.fresh(INT);
                self.shape.of_values.push(ty);
                ty
            }
            Kind::Bool(_) => {
                let shape = self.types.fresh(INT);
                self.flag_for(shape)
            }
            Kind::Keyword("null") => self.types.scalar(Node::Scalar(Type::Ptr(0))),
            Kind::Keyword(_) => self.types.fresh(ANY),
            Kind::Vector => {
                let element = self.types.scalar(Node::Hole(ANY));
                Ty {
                    lanes: self.types.add(Node::Lanes(expr.args.len() as u32)),
                    ..self.all(&expr.args, element, false)?
                }
            }
            Kind::Array => {
                let element = self.types.fresh(ANY);
                let array = Node::Array(expr.args.len() as u32, self.all(&expr.args, element, false)?);
                self.types.scalar(array)
            }
            Kind::Struct => {
                let fields = expr.args.iter().map(|field| self.expr(field, false)).collect::<Result<_>>()?;
                self.types.scalar(Node::Struct(fields))
            }
            Kind::Number(function) => self.function(expr, *function, signed)?,
            Kind::Condition(predicate) => {
                use IntPredicate::*;
                let ty = match predicate {
                    Predicate::OneUse | Predicate::IsConstant => self.types.fresh(ANY),
                    Predicate::Compare(Eq | Ne | Slt | Sle | Sgt | Sge) => self.types.scalar(Node::Hole(INT | FLOAT)),
                    Predicate::FloatClass(_) => self.types.scalar(Node::Hole(FLOAT)),
                    _ => self.types.scalar(Node::Hole(INT)),
                };
                self.all(&expr.args, ty, matches!(predicate, Predicate::Compare(Slt | Sle | Sgt | Sge)))?;
                self.int(1)
            }
        };
        if let Some(written) = &expr.ty {
            let written = self.types.written(written);
            self.require(expr.span, ty, written)?;
        }
        self.shape.of[expr.id] = Some(ty);
        Ok(ty)
    }

    fn all(&mut self, exprs: &'a [Expr], wanted: Ty, signed: bool) -> Result<Ty> {
        for expr in exprs {
            let found = self.expr(expr, signed)?;
            self.require(expr.span, found, wanted)?;
        }
        Ok(wanted)
    }

    fn literal(&mut self, span: Span, value: &BigInt, signed: bool) -> Ty {
        let ty = self.types.fresh(INT | FLOAT);
        let bits = if *value < BigInt::ZERO { (!value).bits() + 1 } else { value.bits() + u64::from(signed) };
        self.bound(span, Bound::Literal(ty, bits));
        ty
    }

    fn function(&mut self, expr: &'a Expr, function: Function, signed: bool) -> Result<Ty> {
        use BinaryOp::{Add, Mul, SDiv, SRem, Sub};
        let kinds = match function {
            Function::Binary(Add | Sub | Mul | SDiv | SRem) | Function::Negate | Function::Abs => INT | FLOAT,
            Function::Cast(CastOp::FpExt | CastOp::FpTrunc) => FLOAT,
            _ => INT,
        };
        let result = self.types.scalar(Node::Hole(kinds));
        let own = self.types.scalar(Node::Hole(if function == Function::Width { INT | FLOAT } else { kinds }));
        let (operand, signed_operands) = match function {
            Function::Binary(SDiv | SRem) | Function::MinMax("smax" | "smin") => (result, true),
            Function::Binary(Add | Sub | Mul) | Function::Negate => (result, signed),
            Function::Cast(op) => {
                let narrows = matches!(op, CastOp::Trunc | CastOp::FpTrunc);
                self.bound(
                    expr.span,
                    if narrows { Bound::Narrower(result, own) } else { Bound::Narrower(own, result) },
                );
                (own, false)
            }
            Function::ZExtOrTrunc => (own, false),
            Function::Width | Function::Log2 | Function::Count(_) | Function::SignBits => {
                // These depend on their operand's width, so that cannot be left as wide as need be.
                self.shape.of_values.extend((function != Function::Log2).then_some(own));
                self.bound(
                    expr.span,
                    Bound::Count { ty: result, of: own, less: (function == Function::Log2).into(), signed },
                );
                (own, false)
            }
            _ => (result, false),
        };
        self.all(&expr.args, operand, signed_operands)?;
        Ok(result)
    }
}
