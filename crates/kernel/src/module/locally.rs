//! Proves that a value is as some attributes say, from the few instructions that make it.
//!
//! The goal is a function that only computes the value and returns it, and the target has the attributes on its result.
//! What is not computed there, such as a load or a phi, is a parameter that may be anything that its own attributes
//! allow. The branches that every path to the value's use has taken are assumed. All these instructions dominate the use,
//! so there each has last run on the very operands that the goal gives it.
//!
//! A phi is as the attributes say if each value that comes into it is, which holds around a loop by induction.

use super::code::straight_line;
use super::facts::is_provable_attribute;
use super::{Prove, require};
use crate::goal::Mode;
use llrefine_ir::analysis::Cfg;
use llrefine_ir::edit::{Builder, insts, integer};
use llrefine_ir::parse::validate;
use llrefine_ir::{
    Attr, Attribute, Attrs, BinaryOp, Block, BlockId, CastOp, Flags, Function, FunctionType, Inst, IntPredicate,
    Metadata, MetadataKind, Module, Op, Operand, Type, Value, ValueId, print_function,
};
use llrefine_num::Bits;
use llrefine_sem::Side;
use std::collections::{BTreeMap, BTreeSet};

/// The most instructions that the value or one condition is computed from.
const LARGEST: usize = 24;

/// Gets the theorems of such goals.
pub(super) struct Asker<'a> {
    pub prover: &'a mut dyn Prove,
    pub readings: &'a mut BTreeSet<String>,
    /// The goals that were tried in this module, as text, and whether each was proved.
    pub tried: &'a mut BTreeMap<String, bool>,
}

pub(super) struct Locality<'a> {
    module: &'a Module,
    function: &'a Function,
    cfg: Cfg,
    definitions: BTreeMap<ValueId, &'a Inst>,
}

/// Where a value is used: in a block, or on its edge to another.
type Place = (BlockId, Option<BlockId>);

/// That a value is this constant, or with `false` that it is not.
type Condition<'a> = (&'a Operand, Operand, bool);

/// Whether the attribute says no more than what a value is, or points to.
pub(super) fn describes_value(attr: &Attr) -> bool {
    is_provable_attribute(attr)
        || matches!(attr.kind(), Some(Attribute::Dereferenceable | Attribute::DereferenceableOrNull))
}

fn is_plain(ty: &Type) -> bool {
    matches!(ty, Type::Int(_) | Type::Ptr(_))
}

/// Whether its result depends on nothing but its operands.
fn is_computed(inst: &Inst) -> bool {
    let is_pure = match inst.op {
        Op::Cast(cast, _) => matches!(cast, CastOp::Trunc | CastOp::ZExt | CastOp::SExt),
        ref op => matches!(op, Op::Binary(..) | Op::ICmp(..) | Op::Select(_) | Op::GetElementPtr { .. }),
    };
    is_pure && is_plain(&inst.ty) && inst.operands.iter().all(|operand| is_plain(&operand.ty))
}

fn local_of(operand: &Operand) -> Option<ValueId> {
    if let Value::Local(value) = operand.value { Some(value) } else { None }
}

impl<'a> Locality<'a> {
    /// `function` has what may be taken for granted of a value among the attributes of its parameter or call.
    pub fn new(module: &'a Module, function: &'a Function) -> Locality<'a> {
        let definitions = insts(function).filter_map(|inst| Some((inst.result?, inst))).collect();
        Locality { module, function, cfg: Cfg::new(function), definitions }
    }

    /// Whether `value`, once the attributes `given` have applied to it in `block`, is poison or as `claimed`.
    pub fn proves(&self, block: BlockId, value: &'a Operand, [given, claimed]: [&Attrs; 2], asker: &mut Asker) -> bool {
        let mut holds = |place, value, given| self.holds(place, value, [given, claimed], asker);
        if !is_plain(&value.ty) {
            return false;
        } else if holds((block, None), value, given) {
            return true;
        }
        let (mut pending, mut seen, nothing) = (vec![value], BTreeSet::new(), Attrs::default());
        while let Some(value) = pending.pop() {
            let phi =
                local_of(value).and_then(|value| self.definitions.get(&value)).filter(|it| matches!(it.op, Op::Phi(_)));
            let Some(phi) = phi else { return false };
            let is_own = |block: &Block| block.insts.iter().any(|inst| std::ptr::eq(inst, *phi));
            let own = self.function.blocks.iter().position(is_own).map(|at| BlockId(at as u32));
            if seen.insert(phi.result) {
                let entries = phi.operands.iter().zip(&phi.blocks).filter(|(_, from)| self.cfg.is_reachable(**from));
                pending.extend(
                    entries.filter(|(value, from)| !holds((**from, own), value, &nothing)).map(|(value, _)| value),
                );
            }
        }
        true
    }

    fn holds(&self, place: Place, value: &'a Operand, [given, claimed]: [&Attrs; 2], asker: &mut Asker) -> bool {
        if !self.cfg.is_reachable(place.0) {
            return true;
        }
        let source = Function { ret_attrs: given.clone(), ..self.goal(place, value) };
        let mut target = source.clone();
        super::facts::add_attributes(&mut target.ret_attrs, claimed);
        let sides = [&source, &target].map(|function| Side { module: self.module, function });
        *asker.tried.entry(sides.map(|side| print_function(self.module, side.function)).concat()).or_insert_with(|| {
            // A value of the function's own may be undef or poison, whatever its inputs are.
            sides.iter().all(|side| validate(self.module, side.function).is_ok())
                && require(sides, Mode::default(), asker.prover, asker.readings).is_ok()
        })
    }

    /// What going from one block to another says of a value.
    fn conditions_of_edge(&self, from: BlockId, to: BlockId) -> Vec<Condition<'a>> {
        let end = self.function.blocks[from.0 as usize].terminator();
        let taken: Vec<usize> = (0..end.blocks.len()).filter(|at| end.blocks[*at] == to).collect();
        match (&end.op, &end.operands[..], &taken[..]) {
            (Op::Br, [flag], [at]) => vec![(flag, integer(&flag.ty, &Bits::from_bool(*at == 0)), true)],
            (Op::Switch, [value, cases @ ..], [0]) => cases.iter().map(|case| (value, case.clone(), false)).collect(),
            (Op::Switch, [value, cases @ ..], [at]) => vec![(value, cases[at - 1].clone(), true)],
            _ => Vec::new(),
        }
    }

    /// Those of the edges that every path to a place takes.
    fn conditions(&self, (block, next): Place) -> Vec<Condition<'a>> {
        let dominators =
            std::iter::successors(Some(block), |block| self.cfg.idom(*block).filter(|above| above != block));
        let only_edge = |to: BlockId| if let [from] = self.cfg.preds(to) { Some((*from, to)) } else { None };
        let edges = next.map(|next| (block, next)).into_iter().chain(dominators.filter_map(only_edge));
        edges.flat_map(|(from, to)| self.conditions_of_edge(from, to)).collect()
    }

    /// The values that one is computed from, and itself, nearest first.
    fn cone(&self, root: &Operand) -> Vec<ValueId> {
        let (mut cone, mut done) = (Vec::from_iter(local_of(root)), 0);
        while let Some(value) = cone.get(done).filter(|_| cone.len() < LARGEST) {
            let computed = self.definitions.get(value).filter(|inst| is_computed(inst));
            for operand in computed.into_iter().flat_map(|inst| &inst.operands).filter_map(local_of) {
                cone.extend((!cone.contains(&operand)).then_some(operand));
            }
            done += 1;
        }
        cone
    }

    fn goal(&self, place: Place, value: &'a Operand) -> Function {
        let (own, mut conditions) = (self.cone(value), self.conditions(place));
        conditions.retain(|(tested, ..)| self.cone(tested).iter().any(|part| own.contains(part)));
        let of_conditions = conditions.iter().flat_map(|(tested, ..)| self.cone(tested));
        let values: BTreeSet<ValueId> = own.iter().copied().chain(of_conditions).collect();
        let has_its_operands = |inst: &Inst| inst.operands.iter().filter_map(local_of).all(|it| values.contains(&it));
        let is_input =
            |value: &ValueId| self.definitions.get(value).is_none_or(|it| !is_computed(it) || !has_its_operands(it));
        let inputs: Vec<ValueId> = values.iter().copied().filter(is_input).collect();
        let params = inputs.iter().map(|input| self.function.values[input.0 as usize].ty.clone()).collect();
        let signature = FunctionType { ret: value.ty.clone(), params, variadic: false };
        let mut head = Function::declaration(self.function.name.clone(), signature.into());
        head.param_attrs = inputs.iter().map(|input| self.known_of(*input)).collect();
        head.attrs.0.extend(self.null_is_valid().then_some(Attr::Flag(Attribute::NullPointerIsValid)));
        straight_line(head, |builder, parameters| {
            let mut made: BTreeMap<ValueId, Operand> = inputs.into_iter().zip(parameters).collect();
            for (tested, constant, is_equal) in conditions {
                let tested = self.compute(builder, tested, &mut made);
                let predicate = if is_equal { IntPredicate::Eq } else { IntPredicate::Ne };
                let holds = builder.binary(Op::ICmp(predicate, Flags::default()), tested, constant);
                // Dividing by a flag is undefined unless it is true.
                builder.binary(Op::Binary(BinaryOp::UDiv, Flags::default()), holds.clone(), holds);
            }
            Some(self.compute(builder, value, &mut made))
        })
    }

    fn compute(&self, builder: &mut Builder, operand: &Operand, made: &mut BTreeMap<ValueId, Operand>) -> Operand {
        let Some(value) = local_of(operand) else { return operand.clone() };
        if !made.contains_key(&value) {
            let inst = self.definitions[&value];
            let operands = inst.operands.iter().map(|operand| self.compute(builder, operand, made)).collect();
            made.insert(value, builder.emit(inst.op.clone(), &inst.ty, operands));
        }
        made[&value].clone()
    }

    fn null_is_valid(&self) -> bool {
        self.function.attrs.has(Attribute::NullPointerIsValid)
    }

    /// What a value that is not computed in a goal is known to be.
    fn known_of(&self, value: ValueId) -> Attrs {
        let of_value =
            |attrs: &Attrs| attrs.0.iter().filter(|attr| is_provable_attribute(attr)).cloned().collect::<Vec<_>>();
        let Some(inst) = self.definitions.get(&value) else {
            let attrs = &self.function.param_attrs[value.0 as usize];
            return Attrs(attrs.0.iter().filter(|attr| describes_value(attr)).cloned().collect());
        };
        let flags = |kinds: &[Attribute]| kinds.iter().copied().map(Attr::Flag).collect();
        Attrs(match &inst.op {
            Op::Alloca { .. } if inst.ty == Type::Ptr(0) && !self.null_is_valid() => {
                flags(&[Attribute::NoUndef, Attribute::NonNull])
            }
            Op::Freeze => flags(&[Attribute::NoUndef]),
            // Metadata may make poison of a result that `noundef` has let pass.
            Op::Call(call) | Op::Invoke(call) if inst.metadata.is_empty() => of_value(&call.ret_attrs),
            Op::Call(call) | Op::Invoke(call) => {
                of_value(&call.ret_attrs).into_iter().filter(|it| it.kind() != Some(Attribute::NoUndef)).collect()
            }
            Op::Load(_) => {
                let kinds = [(MetadataKind::NoUndef, Attribute::NoUndef), (MetadataKind::NonNull, Attribute::NonNull)];
                let attached = kinds.into_iter().filter(|(kind, _)| inst.attachment(*kind).is_some());
                attached.map(|(_, kind)| Attr::Flag(kind)).chain(self.range_of(inst)).collect()
            }
            _ => Vec::new(),
        })
    }

    /// A load's `!range`, if that is one interval.
    fn range_of(&self, load: &Inst) -> Option<Attr> {
        let Metadata::Tuple { items, .. } = self.module.node(load.attachment(MetadataKind::Range)?) else {
            return None;
        };
        match &items[..] {
            [
                Metadata::Value(Operand { ty: Type::Int(width), value: Value::Bits(low) }),
                Metadata::Value(Operand { value: Value::Bits(high), .. }),
            ] => Some(Attr::Range { width: *width, low: (*low).into(), high: (*high).into() }),
            _ => None,
        }
    }
}
