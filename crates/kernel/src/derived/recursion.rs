//! A source that ends by calling itself may be turned into a loop. That inlines the call without end, and drops only the
//! promises of the inner calls, so what refines the loop refines the source.

use llrefine_ir::edit::{callee, insts, local, replace_uses};
use llrefine_ir::{
    Attr, Attribute, BinaryOp, Block, BlockId, CastOp, Flags, Function, Inst, Intrinsic, Local, MemoryEffects,
    MetadataKind, Op, Operand, Type, Value, ValueId,
};
use llrefine_num::Bits;
use llrefine_sem::pure::Operation;
use llrefine_sem::{Side, memory};

/// How many blocks may lie between a call and the `ret`.
const MAX_JUMPS: usize = 4;

/// What is returned after a call of the function itself.
enum Returned {
    /// The call's result, or nothing.
    Result,
    /// The result, combined with this value by an associative and commutative operation.
    Combined(BinaryOp, Operand),
    /// This value, whatever the result is.
    Other(Operand),
}

struct TailCall {
    block: usize,
    position: usize,
    /// What came after the call and does not depend on it.
    hoisted: Vec<Inst>,
    returned: Returned,
}

/// Whether an instruction means the same in whichever activation of the function it runs.
fn ignores_the_frame(side: Side, inst: &Inst) -> bool {
    let has_scopes = [MetadataKind::AliasScope, MetadataKind::NoAlias].iter().any(|it| inst.attachment(*it).is_some());
    let is_plain = match &inst.op {
        Op::Alloca { .. } | Op::Invoke(_) | Op::CallBr(_) | Op::IndirectBr | Op::VaArg => false,
        Op::Call(call) => callee(inst).is_some_and(|name| {
            let attrs = side.module.function(name).map(|function| &function.attrs);
            let has = |attribute| attrs.iter().chain([&&call.attrs]).any(|attrs| attrs.has(attribute));
            let is_known = !Intrinsic::reserves(name) || Operation::named(name).is_some();
            is_known && call.bundles.is_empty() && !has(Attribute::ReturnsTwice) && !has(Attribute::Convergent)
        }),
        _ => true,
    };
    is_plain && !has_scopes
}

fn may_become_a_loop(side: Side) -> bool {
    let function = side.function;
    let is_copied = |attrs: &llrefine_ir::Attrs| {
        [Attribute::ByVal, Attribute::InAlloca, Attribute::Preallocated].iter().any(|it| attrs.ty(*it).is_some())
            || attrs.has(Attribute::SwiftError)
    };
    !memory::is_interposable(function.linkage)
        && !function.signature.variadic
        && !function.param_attrs.iter().any(is_copied)
        && insts(function).all(|inst| ignores_the_frame(side, inst))
}

/// Whether the function always returns, writes nothing and acquires nothing, so that a load after a call of it may come before.
fn only_reads(function: &Function) -> bool {
    let writes_nothing = |attr: &Attr| {
        let Attr::Memory(MemoryEffects { argmem, inaccessible, errno, target, other }) = attr else { return false };
        [argmem, inaccessible, errno, other].into_iter().chain(target).all(|access| !access.write)
    };
    let may_synchronise = |inst: &Inst| match &inst.op {
        Op::Load(access) => access.volatile || access.atomic.is_some(),
        _ if inst.call().is_some() => {
            callee(inst).is_none_or(|name| name != &*function.name && Operation::named(name).is_none())
        }
        op => op.is_atomic(),
    };
    let attrs = &function.attrs;
    let ends = attrs.has(Attribute::WillReturn) && attrs.has(Attribute::NoUnwind);
    let is_alone = attrs.has(Attribute::NoSync) || !insts(function).any(may_synchronise);
    ends && is_alone && attrs.0.iter().any(writes_nothing)
}

/// The element that an operation leaves every value alone with, if it is associative and commutative.
fn identity(op: BinaryOp, ty: &Type) -> Option<Operand> {
    let Type::Int(width) = *ty else { return None };
    let bits = match op {
        BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor => Bits::zero(width),
        BinaryOp::Mul => Bits::new(width, 1),
        BinaryOp::And => Bits::ones(width),
        _ => return None,
    };
    Some(llrefine_ir::edit::integer(ty, &bits))
}

/// What is returned after `value` is computed at the end of a block, if nothing but jumps and phis comes between.
fn returned_after(function: &Function, mut block: usize) -> Option<Option<Operand>> {
    let mut known: Vec<(ValueId, Operand)> = Vec::new();
    let resolve = |known: &[(ValueId, Operand)], operand: &Operand| {
        let bound = known.iter().rev().find(|(phi, _)| operand.value == Value::Local(*phi));
        bound.map_or(operand, |(_, value)| value).clone()
    };
    for _ in 0..=MAX_JUMPS {
        let terminator = function.blocks[block].terminator();
        let next = match (&terminator.op, &terminator.blocks[..]) {
            (Op::Ret, _) => return Some(terminator.operands.first().map(|value| resolve(&known, value))),
            (Op::Br, [next]) => next.0 as usize,
            _ => return None,
        };
        let (_, phis) = function.blocks[next].insts.split_last()?;
        let incoming = |phi: &Inst| {
            let entry = phi.blocks.iter().position(|from| from.0 as usize == block)?;
            Some((phi.result?, resolve(&known, &phi.operands[entry]))).filter(|_| matches!(phi.op, Op::Phi(_)))
        };
        known.extend(phis.iter().map(incoming).collect::<Option<Vec<_>>>()?);
        block = next;
    }
    None
}

fn tail_call(function: &Function, block: usize) -> Option<TailCall> {
    let (_, body) = function.blocks[block].insts.split_last()?;
    let position = body.iter().rposition(|inst| matches!(inst.op, Op::Call(_)))?;
    let call = &body[position];
    let is_own = callee(call) == Some(&*function.name) && call.call()?.signature == function.signature;
    let uses =
        |inst: &Inst, value: Option<ValueId>| inst.uses().any(|it| Some(&it.value) == value.map(Value::Local).as_ref());
    let (combining, hoisted): (Vec<&Inst>, Vec<&Inst>) =
        body[position + 1..].iter().partition(|it| uses(it, call.result));
    let may_be_hoisted = |inst: &&Inst| {
        let is_plain_load = matches!(&inst.op, Op::Load(access) if !access.volatile && access.atomic.is_none());
        let computes = matches!(inst.op, Op::Binary(..) | Op::Cast(..) | Op::GetElementPtr { .. });
        // What a pointer that is made from an integer reaches depends on what the call has exposed.
        let is_silent = (is_plain_load || computes) && !matches!(inst.op, Op::Cast(CastOp::IntToPtr, _));
        only_reads(function) && is_silent && !combining.iter().any(|combined| uses(inst, combined.result))
    };
    (is_own && hoisted.iter().all(may_be_hoisted)).then_some(())?;
    let is_of = |operand: &Operand, inst: &Inst| inst.result.is_some_and(|it| operand.value == Value::Local(it));
    let returned = match (returned_after(function, block)?, &combining[..]) {
        (None, []) => Returned::Result,
        (Some(value), []) if is_of(&value, call) => Returned::Result,
        (Some(value), []) => Returned::Other(value),
        (Some(value), [inst @ Inst { op: Op::Binary(op, _), .. }]) if is_of(&value, inst) => {
            identity(*op, &inst.ty)?;
            Returned::Combined(*op, inst.operands.iter().find(|operand| !is_of(operand, call))?.clone())
        }
        _ => return None,
    };
    Some(TailCall { block, position, hoisted: hoisted.into_iter().cloned().collect(), returned })
}

/// Makes the instructions of the loop.
struct Writer {
    function: Function,
}

impl Writer {
    fn inst(&self, op: Op, operands: Vec<Operand>, blocks: Vec<BlockId>) -> Inst {
        let (metadata, extra) = Default::default();
        Inst { result: None, ty: Type::Void, op, operands, blocks, metadata, span: self.function.span, extra }
    }

    /// An instruction with a result, and that result.
    fn value(&mut self, name: &str, ty: &Type, op: Op, operands: Vec<Operand>) -> (Inst, Operand) {
        let id = ValueId(self.function.values.len() as u32);
        self.function.values.push(Local { name: format!("{name}.{}", id.0).into(), ty: ty.clone() });
        (Inst { result: Some(id), ty: ty.clone(), ..self.inst(op, operands, Vec::new()) }, local(id, ty))
    }

    fn append(&mut self, block: usize, op: Op, operands: Vec<Operand>) -> Operand {
        let (inst, result) = self.value("returned", &operands[1].ty.clone(), op, operands);
        self.function.blocks[block].insts.push(inst);
        result
    }

    /// What the outermost call returns if the current one returns `value`, given what the loop carries.
    fn finally(&mut self, block: usize, op: Option<BinaryOp>, carried: &[Operand], mut value: Operand) -> Operand {
        if let Some(op) = op {
            value = self.append(block, Op::Binary(op, Flags::default()), vec![carried[0].clone(), value]);
        }
        match &carried[usize::from(op.is_some())..] {
            [is_known, known] => {
                self.append(block, Op::Select(Flags::default()), vec![is_known.clone(), known.clone(), value])
            }
            _ => value,
        }
    }
}

/// The loop carries the parameters, then an accumulator if some result is combined, and then whether the outermost result
/// is known and what it is, if some result is dropped.
pub(super) fn as_a_loop(side: Side) -> Option<Function> {
    let source = may_become_a_loop(side).then_some(side.function)?;
    let calls: Vec<TailCall> = (0..source.blocks.len()).filter_map(|block| tail_call(source, block)).collect();
    let mut ops =
        calls.iter().filter_map(|it| if let Returned::Combined(op, _) = it.returned { Some(op) } else { None });
    let (op, result) = (ops.next(), &source.signature.ret);
    (!calls.is_empty() && ops.all(|other| Some(other) == op)).then_some(())?;
    let truth = |value: u64| Operand { ty: Type::Int(1), value: Value::Bits(value) };
    let mut starts: Vec<Operand> = (0..).zip(&source.signature.params).map(|(at, ty)| local(ValueId(at), ty)).collect();
    let parameters = starts.len();
    starts.extend(op.and_then(|op| identity(op, result)));
    if calls.iter().any(|call| matches!(call.returned, Returned::Other(_))) {
        starts.extend([truth(0), Operand { ty: result.clone(), value: Value::Poison }]);
    }

    let mut writer = Writer { function: source.clone() };
    let name = |at: usize| source.values[..parameters].get(at).map_or("carried", |parameter| &parameter.name);
    let phi = |(at, start): (usize, &Operand)| writer.value(name(at), &start.ty, Op::Phi(Flags::default()), Vec::new());
    let (mut phis, values): (Vec<Inst>, Vec<Operand>) = starts.iter().enumerate().map(phi).unzip();
    let (carried, header) = (&values[parameters..], source.blocks.len());
    let mut edges = Vec::new();
    for TailCall { block, position, hoisted, returned } in calls {
        let mut next = writer.function.blocks[block].insts.split_off(position).swap_remove(0).operands;
        writer.function.blocks[block].insts.extend(hoisted);
        next.extend_from_slice(carried);
        match returned {
            Returned::Result => {}
            Returned::Combined(op, value) => {
                next[parameters] =
                    writer.append(block, Op::Binary(op, Flags::default()), vec![carried[0].clone(), value]);
            }
            Returned::Other(value) => {
                next.truncate(values.len() - 2);
                next.extend([truth(1), writer.finally(block, op, carried, value)]);
            }
        }
        let jump = writer.inst(Op::Br, Vec::new(), vec![BlockId(header as u32)]);
        writer.function.blocks[block].insts.push(jump);
        edges.push((block, next));
    }
    for block in (0..header).filter(|_| !carried.is_empty()) {
        if let Some(mut ret) = writer.function.blocks[block].insts.pop_if(|inst| inst.op == Op::Ret) {
            ret.operands[0] = writer.finally(block, op, carried, ret.operands[0].clone());
            writer.function.blocks[block].insts.push(ret);
        }
    }
    for (at, phi) in phis.iter_mut().enumerate() {
        (phi.blocks, phi.operands) =
            edges.iter().map(|(block, next)| (BlockId(*block as u32), next[at].clone())).unzip();
    }

    // The entry becomes the header, and a new entry takes its place.
    let jump = writer.inst(Op::Br, Vec::new(), vec![BlockId(header as u32)]);
    let mut function = writer.function;
    let mut first = std::mem::replace(&mut function.blocks[0], Block { name: "recursion".into(), insts: vec![jump] });
    first.insts.splice(..0, phis);
    function.blocks.push(first);
    for phi in llrefine_ir::edit::insts_mut(&mut function).filter(|inst| matches!(inst.op, Op::Phi(_))) {
        phi.blocks.iter_mut().filter(|from| from.0 == 0).for_each(|from| from.0 = header as u32);
    }
    replace_uses(&mut function, |value| values[..parameters].get(value.0 as usize).cloned());
    for (phi, start) in function.blocks[header].insts.iter_mut().zip(starts) {
        phi.operands.push(start);
        phi.blocks.push(BlockId(0));
    }
    llrefine_ir::edit::simplify_flow(&mut function);
    Some(function)
}
