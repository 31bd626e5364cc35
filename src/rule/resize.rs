//! Rewrites a pair that is written at one integer width for another.

use super::edit::Member;
use super::typing::struct_of;
use crate::verify::{Place, Which};
use llrefine_ir::parse::{intrinsic, validate};
use llrefine_ir::{
    Attr, Attrs, BinaryOp, Function, FunctionType, Inst, MetadataKind, Module, Name, Op, Operand, Symbol, Type, Value,
    ValueId,
};
use num_bigint::{BigInt, BigUint};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A pair with one width besides `i1`.
pub struct Generic {
    pub width: u32,
    /// How the literals that depend on the width are read.
    readings: BTreeSet<String>,
}

/// Rewrites one function.
struct Resizer {
    from: u32,
    to: u32,
    /// The values that count bits, such as a shift's amount.
    counts: Vec<ValueId>,
    readings: BTreeSet<String>,
}

const SIDES: [Which; 2] = [Which::Source, Which::Target];

fn intrinsic_of(inst: &Inst) -> Option<&str> {
    if let Value::Global(name) = &inst.call()?.callee.value { intrinsic::base_name(name) } else { None }
}

/// Operands whose type is not the pair's to choose: a lane's index, an intrinsic's immediate.
fn is_fixed(inst: &Inst, index: usize) -> bool {
    match inst.op {
        Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => {
            index + 1 == inst.operands.len() && !matches!(inst.operands[index].value, Value::Local(_))
        }
        _ => intrinsic_of(inst)
            .and_then(intrinsic::pattern)
            .is_some_and(|pattern| intrinsic::is_immediate(pattern.as_bytes()[index + 1])),
    }
}

fn is_amount(inst: &Inst, index: usize) -> bool {
    let shifts = matches!(inst.op, Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, _))
        || matches!(intrinsic_of(inst), Some("fshl" | "fshr" | "sshl.sat" | "ushl.sat"));
    shifts && index + 1 == inst.operands.len()
}

fn collect_widths(ty: &Type, widths: &mut BTreeSet<u32>) {
    match ty {
        Type::Int(width @ 2..) => _ = widths.insert(*width),
        Type::Vector { elem, .. } | Type::Array { elem, .. } => collect_widths(elem, widths),
        Type::Struct(body) => body.fields.iter().for_each(|field| collect_widths(field, widths)),
        _ => {}
    }
}

fn has_range<'a>(mut lists: impl Iterator<Item = &'a Attrs>) -> bool {
    lists.any(|attrs| attrs.0.iter().any(|attr| matches!(attr, Attr::Range { .. })))
}

/// What has a size of its own, which would not change with the width.
fn obstacle(inst: &Inst) -> Option<&'static str> {
    if inst.operands.iter().map(|operand| &operand.ty).chain([&inst.ty]).any(|ty| matches!(ty.scalar(), Type::Ptr(_))) {
        return Some("the pair uses pointers");
    }
    let call = inst.call()?;
    if intrinsic_of(inst).and_then(intrinsic::pattern).is_none() {
        return Some("the pair calls a function");
    }
    (has_range(call.arg_attrs.iter().chain([&call.ret_attrs])) || inst.attachment(MetadataKind::Range).is_some())
        .then_some(RANGE)
}

const RANGE: &str = "a `range` has one width; say it with `llvm.assume`";

impl Generic {
    pub fn of(member: &Member) -> Result<Generic, (Place, String)> {
        let mut widths = BTreeSet::new();
        for (side, function) in SIDES.map(|side| (side, member.side(side).function)) {
            let refuse = |span, why: &str| Err((Place { side, span }, why.into()));
            if has_range(function.param_attrs.iter().chain([&function.ret_attrs])) {
                return refuse(function.span, RANGE);
            }
            function.signature.params.iter().for_each(|ty| collect_widths(ty, &mut widths));
            for inst in function.blocks.iter().flat_map(|block| &block.insts) {
                let free = inst.operands.iter().enumerate().filter(|(index, _)| !is_fixed(inst, *index));
                free.map(|(_, operand)| &operand.ty).chain([&inst.ty]).for_each(|ty| collect_widths(ty, &mut widths));
                if let Some(why) = obstacle(inst) {
                    return refuse(inst.span, why);
                } else if widths.len() > 1 {
                    return refuse(inst.span, "the pair has several integer widths; a rule can have those");
                }
            }
        }
        let source = Place { side: Which::Source, span: member.side(Which::Source).function.span };
        let width = widths.pop_first().ok_or((source, "the pair has no integer wider than i1".into()))?;
        let mut resizer = Resizer { from: width, to: width, counts: vec![], readings: BTreeSet::new() };
        resizer.member(member);
        Ok(Generic { width, readings: resizer.readings })
    }

    pub fn readings(&self) -> impl Iterator<Item = String> {
        self.readings.iter().cloned()
    }

    /// `None` if a literal does not fit, or an instruction does not exist, at this width.
    pub fn at(&self, member: &Member, width: u32) -> Option<Member> {
        Resizer { from: self.width, to: width, counts: vec![], readings: BTreeSet::new() }.member(member)
    }
}

impl Resizer {
    fn member(&mut self, written: &Member) -> Option<Member> {
        let mut member = written.clone();
        for side in SIDES {
            let mut function = written.side(side).function.clone();
            let module = &mut member.modules[member.functions[side as usize].0];
            self.function(&mut function, module)?;
            validate(module, &function).ok()?;
            *member.function_mut(side) = function;
        }
        Some(member)
    }

    fn function(&mut self, function: &mut Function, module: &mut Module) -> Option<()> {
        self.counts = counts(function);
        function.signature = self.signature(&function.signature);
        function.values.iter_mut().for_each(|value| value.ty = self.ty(&value.ty));
        for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
            let is_count = |operand: &Operand| matches!(operand.value, Value::Local(id) if self.counts.contains(&id));
            let among_counts = inst.result.is_some_and(|id| self.counts.contains(&id))
                || matches!(inst.op, Op::ICmp(..) | Op::Binary(BinaryOp::Sub | BinaryOp::Xor, _))
                    && inst.operands.iter().any(is_count);
            for index in 0..inst.operands.len() {
                if !is_fixed(inst, index) {
                    inst.operands[index] =
                        self.operand(&inst.operands[index], among_counts || is_amount(inst, index))?;
                }
            }
            inst.ty = self.ty(&inst.ty);
            inst.extra = Default::default();
            if inst.call().is_some() {
                redeclare(inst, module)?;
            }
        }
        Some(())
    }

    fn signature(&self, signature: &FunctionType) -> Arc<FunctionType> {
        let params = signature.params.iter().map(|ty| self.ty(ty)).collect();
        Arc::new(FunctionType { ret: self.ty(&signature.ret), params, variadic: signature.variadic })
    }

    fn ty(&self, ty: &Type) -> Type {
        match ty {
            Type::Int(width) if *width == self.from => Type::Int(self.to),
            Type::Vector { elem, .. } => ty.with_scalar(self.ty(elem)),
            Type::Array { len, elem } => Type::Array { len: *len, elem: Arc::new(self.ty(elem)) },
            Type::Struct(body) => struct_of(body.fields.iter().map(|field| self.ty(field)).collect()),
            _ => ty.clone(),
        }
    }

    fn operand(&mut self, operand: &Operand, is_count: bool) -> Option<Operand> {
        let value = match &operand.value {
            Value::Bits(bits) if operand.ty == Type::Int(self.from) => self.literal((*bits).into(), is_count)?,
            Value::WideBits(bits) if operand.ty == Type::Int(self.from) => self.literal((**bits).clone(), is_count)?,
            Value::Splat(lane) => Value::Splat(Arc::new(self.operand(lane, is_count)?)),
            Value::Aggregate(parts) => {
                Value::Aggregate(parts.iter().map(|part| self.operand(part, is_count)).collect::<Option<_>>()?)
            }
            Value::Bytes(_) | Value::Expr(_) => return None,
            other => other.clone(),
        };
        Some(Operand { ty: self.ty(&operand.ty), value })
    }

    /// A literal keeps its signed value, unless it plainly stands for something that depends on the width.
    fn literal(&mut self, bits: BigUint, is_count: bool) -> Option<Value> {
        let half = |width: u32| BigInt::from(1) << (width - 1);
        let (old, new) = (half(self.from), half(self.to));
        let written = if bits.bit(u64::from(self.from) - 1) { BigInt::from(bits) - &old * 2 } else { bits.into() };
        let meanings = [
            (is_count, self.from.into(), self.to.into(), "the width"),
            (is_count, (self.from - 1).into(), (self.to - 1).into(), "the width less one"),
            (true, -&old, -&new, "the least signed integer"),
            (true, old - 1, &new - 1, "the greatest signed integer"),
        ];
        // In i2 and i3 nearly every number is one of these.
        let meaning = meanings.into_iter().find(|(applies, old, ..)| self.from > 3 && *applies && *old == written);
        let value: BigInt = match meaning {
            Some((_, _, value, what)) => {
                self.readings.insert(format!(
                    "{written}{} is {what}",
                    if what.contains("width") { ", as a count of bits," } else { "" }
                ));
                value
            }
            None if -&new <= written && written < new || written == 1.into() => written,
            None => return None,
        };
        let bits = BigUint::try_from(value & (new * 2 - 1)).ok()?;
        Some(if self.to <= 64 { Value::Bits(bits.try_into().ok()?) } else { Value::WideBits(Arc::new(bits)) })
    }
}

/// Makes a call of an intrinsic name the one that fits its operands.
fn redeclare(inst: &mut Inst, module: &mut Module) -> Option<()> {
    let params = inst.operands.iter().map(|operand| operand.ty.clone()).collect();
    let signature = Arc::new(FunctionType { ret: inst.ty.clone(), params, variadic: false });
    let name: Name = intrinsic::full_name(intrinsic_of(inst)?, &signature)?.as_str().into();
    let Op::Call(call) = &mut inst.op else { return None };
    let Value::Global(old) = std::mem::replace(&mut call.callee.value, Value::Global(name.clone())) else {
        return None;
    };
    call.signature = signature.clone();
    if module.function(&name).is_none() {
        let declaration = Function { name: name.clone(), signature, ..module.function(&old)?.clone() };
        module.symbols.insert(name, Symbol::Function(module.functions.len()));
        module.functions.push(declaration);
    }
    Some(())
}

/// Shift amounts, the results of `ctlz` and its like, and what amounts are worked out from.
fn counts(function: &Function) -> Vec<ValueId> {
    let mut counts = Vec::new();
    for inst in function.blocks.iter().flat_map(|block| &block.insts).rev() {
        let is_step =
            inst.result.is_some_and(|id| counts.contains(&id)) && matches!(inst.op, Op::Binary(..) | Op::Freeze);
        for (index, operand) in inst.operands.iter().enumerate() {
            if let (Value::Local(id), true) = (&operand.value, is_step || is_amount(inst, index)) {
                counts.push(*id);
            }
        }
        counts.extend(inst.result.filter(|_| matches!(intrinsic_of(inst), Some("ctlz" | "cttz" | "ctpop"))));
    }
    counts
}
