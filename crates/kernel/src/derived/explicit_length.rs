//! Recognises a loop that asks `llvm.experimental.get.vector.length` how many elements to take, and treats each of them
//! alike. Whatever is not named here makes it no such loop.

use llrefine_ir::edit::{callee, insts};
use llrefine_ir::parse::intrinsic::base_name;
use llrefine_ir::{
    Attribute, BinaryOp, BlockId, CastOp, Flags, Inst, IntPredicate, Intrinsic, MetadataKind, Op, Operand, Type, Value,
    ValueId,
};
use llrefine_sem::Side;
use llrefine_sem::pure::Operation;
use llrefine_sem::value::Fold;
use rustc_hash::{FxHashMap, FxHashSet};

/// What a value of the loop is, in an iteration that takes `length` elements after `done` others.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// A scalar: something that no iteration changes, plus these multiples of `done` and of `length`.
    Affine { done: i64, length: i64 },
    /// A vector whose lane `j` belongs to element `done + j`.
    Forward,
    /// The same, with its first `length` lanes in reverse.
    Backward,
    /// A vector with one value in every lane.
    Splat,
}

const FIXED: Shape = Shape::Affine { done: 0, length: 0 };

pub(super) struct Access<'a> {
    pub inst: &'a Inst,
    pub pointer: &'a Operand,
    pub writes: bool,
    /// The bytes of one element.
    pub size: u64,
    /// How far each element lies from the one before, unless each has a pointer of its own.
    pub stride: Option<i64>,
}

pub(super) struct Loop<'a> {
    /// The call that gives the length. Its first operand is how many elements are left.
    pub length: &'a Inst,
    /// The most lanes, for a `vscale` of one.
    pub lanes: u64,
    /// In the order of the text.
    pub accesses: Vec<Access<'a>>,
    /// The instructions outside the loop that start or finish a reduction.
    pub reducing: Vec<&'a Inst>,
}

struct Reader<'a> {
    side: Side<'a>,
    block: BlockId,
    body: &'a [Inst],
    found: Loop<'a>,
    shapes: FxHashMap<ValueId, Shape>,
    /// The scalars that are computed in the loop with a flag, or from one that is.
    flagged: FxHashSet<ValueId>,
}

fn is(operand: &Operand, inst: &Inst) -> bool {
    inst.result.is_some_and(|result| operand.value == Value::Local(result))
}

pub(super) fn definition<'a>(side: Side<'a>, operand: &Operand) -> Option<&'a Inst> {
    insts(side.function).find(|inst| is(operand, inst))
}

/// The constant that a scalar is, or that a vector has in every lane.
fn constant(operand: &Operand) -> Option<i64> {
    match (&operand.value, operand.ty.scalar()) {
        (Value::Zero, _) => Some(0),
        (Value::Bits(bits), Type::Int(width @ ..=64)) => Some((bits << (64 - width)) as i64 >> (64 - width)),
        (Value::Splat(lane), _) => constant(lane),
        _ => None,
    }
}

/// Whether an instruction puts a value in the first lane of a vector.
pub(super) fn sets_first_lane(inst: &Inst) -> bool {
    inst.op == Op::InsertElement && constant(&inst.operands[2]) == Some(0)
}

/// Whether an instruction copies the first lane of a vector to all.
pub(super) fn broadcasts(inst: &Inst) -> bool {
    inst.op == Op::ShuffleVector && inst.operands[2].value == Value::Zero && inst.operands[0].ty == inst.ty
}

/// A call may promise the alignment of its pointers, and nothing of the lanes that are not enabled.
pub(super) fn promises_nothing_of_lanes(inst: &Inst) -> bool {
    let is_alignment = |attr: &llrefine_ir::Attr| attr.kind() == Some(Attribute::Align);
    let kept = [MetadataKind::Tbaa, MetadataKind::AliasScope, MetadataKind::NoAlias, MetadataKind::Debug];
    let is_plain = |call: &llrefine_ir::Call| {
        let mut of_arguments = call.arg_attrs.iter().flat_map(|attrs| &attrs.0);
        call.bundles.is_empty()
            && call.attrs.0.is_empty()
            && call.ret_attrs.0.is_empty()
            && of_arguments.all(is_alignment)
    };
    inst.call().is_none_or(is_plain) && inst.metadata.iter().all(|(tag, _)| kept.iter().any(|kind| tag.is(*kind)))
}

fn predicated_name(inst: &Inst) -> Option<&str> {
    let name = base_name(callee(inst)?)?;
    name.strip_prefix("vp.").or_else(|| name.strip_prefix("experimental.vp."))
}

impl<'a> Reader<'a> {
    fn in_body(&self, operand: &Operand) -> Option<&'a Inst> {
        self.body.iter().find(|inst| is(operand, inst))
    }

    fn users(&self, inst: &Inst) -> Vec<&'a Inst> {
        insts(self.side.function).filter(|user| user.uses().any(|operand| is(operand, inst))).collect()
    }

    /// What a phi starts with, and the instruction that gives its next value.
    fn recurrence(&self, phi: &'a Inst) -> Option<(&'a Operand, &'a Inst)> {
        let again = phi.blocks.iter().position(|from| *from == self.block)?;
        (phi.operands.len() == 2).then_some(())?;
        Some((&phi.operands[1 - again], self.in_body(&phi.operands[again])?))
    }

    fn is_length(&self, operand: &Operand) -> bool {
        let widens =
            |inst: &Inst| matches!(inst.op, Op::Cast(CastOp::ZExt, _)) && is(&inst.operands[0], self.found.length);
        is(operand, self.found.length) || self.in_body(operand).is_some_and(widens)
    }

    fn shape(&self, operand: &Operand) -> Option<Shape> {
        match (&operand.value, &operand.ty) {
            (Value::Local(value), _) if self.in_body(operand).is_some() => self.shapes.get(value).copied(),
            (_, Type::Int(_) | Type::Float(_) | Type::Ptr(_)) => Some(FIXED),
            (_, ty) if !self.is_whole_vector(ty) => None,
            (Value::Zero | Value::Splat(_), _) => Some(Shape::Splat),
            _ => definition(self.side, operand).filter(|inst| broadcasts(inst)).map(|_| Shape::Splat),
        }
    }

    fn is_whole_vector(&self, ty: &Type) -> bool {
        matches!(ty, Type::Vector { len, scalable: true, .. } if u64::from(*len) == self.found.lanes)
    }

    /// Whether a scalar of the loop may be poison for one element and not for the next. All the lanes share the first's.
    fn may_be_poison_for_some(&self, operand: &Operand) -> bool {
        matches!(operand.value, Value::Local(value) if self.flagged.contains(&value))
    }

    /// The shape of a result that is made lane by lane from these operands.
    fn common_shape<'o>(&self, operands: impl IntoIterator<Item = &'o Operand>) -> Option<Shape> {
        operands.into_iter().try_fold(Shape::Splat, |all, operand| match (all, self.shape(operand)?) {
            (_, FIXED | Shape::Splat) => (!self.may_be_poison_for_some(operand)).then_some(all),
            (Shape::Splat, own @ (Shape::Forward | Shape::Backward)) => Some(own),
            (_, own) => (all == own).then_some(all),
        })
    }

    /// The shape of a scalar. All that moves is as wide as an address, so that it wraps as an address does.
    fn affine(&mut self, inst: &Inst) -> Option<Shape> {
        let layout = &self.side.module.layout;
        let parts = |at: usize| match self.shape(&inst.operands[at])? {
            Shape::Affine { done, length } => Some([done, length]),
            _ => None,
        };
        let factor = |at: usize| constant(&inst.operands[at]);
        let (scaled, flags) = match &inst.op {
            Op::Binary(BinaryOp::Add, flags) => ([(parts(0)?, 1), (parts(1)?, 1)], flags),
            Op::Binary(BinaryOp::Sub, flags) => ([(parts(0)?, 1), (parts(1)?, -1)], flags),
            Op::Binary(BinaryOp::Mul, flags) => {
                let moving = usize::from(factor(1).is_none());
                ([(parts(moving)?, factor(1 - moving)?), ([0, 0], 0)], flags)
            }
            Op::Binary(BinaryOp::Shl, flags) => {
                ([(parts(0)?, 1 << factor(1).filter(|it| (0..32).contains(it))?), ([0, 0], 0)], flags)
            }
            Op::GetElementPtr { source, flags, in_range: None }
                if inst.operands.len() == 2 && !source.is_scalable() =>
            {
                ([(parts(0)?, 1), (parts(1)?, layout.alloc_size(source).try_into().ok()?)], flags)
            }
            _ => return None,
        };
        let sum =
            |at: usize| scaled.iter().try_fold(0i64, |sum, (parts, by)| sum.checked_add(parts[at].checked_mul(*by)?));
        let is_as_wide = |operand: &Operand| match operand.ty {
            Type::Int(width) => width == layout.pointer_bits(0) && width == layout.index_bits(0),
            _ => operand.ty == Type::Ptr(0),
        };
        // One lane at a time, the length is one, so its other values must not be able to make poison.
        let may_overflow_unseen = *flags != Flags::default() && scaled.iter().any(|(parts, _)| parts[1] != 0);
        (inst.operands.iter().all(is_as_wide) && !may_overflow_unseen).then_some(())?;
        let shape = Shape::Affine { done: sum(0)?, length: sum(1)? };
        if *flags != Flags::default() || inst.operands.iter().any(|operand| self.may_be_poison_for_some(operand)) {
            self.flagged.extend(inst.result);
        }
        Some(shape)
    }

    /// Notes an access of elements of type `ty`, and gives the order of their lanes.
    fn access(&mut self, inst: &'a Inst, ty: &Type, pointer: &'a Operand, mask: &Operand) -> Option<Shape> {
        let layout = &self.side.module.layout;
        let size = layout.alloc_size(ty.scalar());
        let is_packed_alike = u64::from(llrefine_sem::value::scalar_width(layout, ty.scalar())) == size * 8;
        (self.is_whole_vector(ty) && is_packed_alike).then_some(())?;
        let step = i64::try_from(size).ok()?;
        let (shape, stride) = match self.shape(pointer)? {
            Shape::Affine { done, length: 0 } if done == step => (Shape::Forward, Some(step)),
            Shape::Affine { done, length } if done == -step && length == -step => (Shape::Backward, Some(-step)),
            Shape::Forward => (Shape::Forward, None),
            _ => return None,
        };
        // The first element's pointer serves all the lanes, and the narrow loop checks it only if that lane is enabled.
        let mut alignments = inst.call()?.arg_attrs.iter().filter_map(|attrs| attrs.int(Attribute::Align));
        let is_as_good_for_all =
            !self.may_be_poison_for_some(pointer) && alignments.all(|align| size.is_multiple_of(align));
        (is_as_good_for_all || constant(mask) == Some(-1)).then_some(())?;
        self.found.accesses.push(Access { inst, pointer, writes: inst.ty == Type::Void, size, stride });
        [Shape::Splat, shape].contains(&self.shape(mask)?).then_some(shape)
    }

    fn predicated(&mut self, inst: &'a Inst, name: &str) -> Option<Shape> {
        let (length, operands) = inst.operands.split_last()?;
        is(length, self.found.length).then_some(())?;
        match (name, operands) {
            ("load" | "gather", [pointer, mask]) => self.access(inst, &inst.ty, pointer, mask),
            ("store" | "scatter", [value, pointer, mask]) => {
                let shape = self.access(inst, &value.ty, pointer, mask)?;
                [Shape::Splat, shape].contains(&self.shape(value)?).then_some(shape)
            }
            ("reverse", [value, mask]) if constant(mask) == Some(-1) => match self.shape(value)? {
                Shape::Forward => Some(Shape::Backward),
                Shape::Backward => Some(Shape::Forward),
                _ => None,
            },
            _ => None,
        }
    }

    /// The lanes past the length hold anything, so no operation that can be undefined is allowed.
    fn lane_by_lane(&self, inst: &Inst) -> Option<Shape> {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        let is_harmless = match &inst.op {
            Op::Binary(op, _) => ![UDiv, SDiv, URem, SRem].contains(op),
            Op::FNeg(_) | Op::Cast(..) | Op::ICmp(..) | Op::FCmp(..) | Op::Select(_) => true,
            Op::GetElementPtr { source, in_range: None, .. } => !source.is_scalable(),
            Op::Call(_) => {
                let operation = callee(inst).and_then(Operation::named).filter(|_| !inst.operands.is_empty());
                operation.is_some_and(|operation| operation.is_lanewise() && !operation.is_on_fixed_points())
            }
            _ => false,
        };
        // A result of splats alone may still differ from lane to lane, where the operation makes a choice.
        let shape = self.common_shape(&inst.operands).filter(|_| is_harmless && self.is_whole_vector(&inst.ty))?;
        Some(if shape == Shape::Splat { Shape::Forward } else { shape })
    }

    /// Checks a vector that accumulates: each enabled lane is combined with one value, and the loop's only use of it is to
    /// combine all its lanes in the same way. Gives the instructions of the loop that do so, and the value.
    fn reduction(&mut self, phi: &'a Inst) -> Option<([&'a Inst; 2], &'a Operand)> {
        let (start, merge) = self.recurrence(phi)?;
        let ("merge", [enabled, combined, old, length]) = (predicated_name(merge)?, &merge.operands[..]) else {
            return None;
        };
        let update = self.in_body(combined)?;
        let (fold, [a, b]) = (Fold::of(update)?, &update.operands[..]) else { return None };
        let value = [(a, b), (b, a)].into_iter().find(|(own, other)| is(own, phi) && !is(other, phi))?.1;
        let has_flags = matches!(update.op, Op::Binary(_, flags) if flags != Flags::default());
        let is_merged = constant(enabled) == Some(-1) && is(old, phi) && is(length, self.found.length);
        let is_private = self.users(phi).len() == 2 && self.users(update).len() == 1;
        (self.is_whole_vector(&phi.ty) && is_merged && is_private && !has_flags).then_some(())?;
        for user in self.users(merge).into_iter().filter(|user| !std::ptr::eq(*user, phi)) {
            let is_outside = self.body.iter().all(|inst| !std::ptr::eq(inst, user));
            (is_outside && Fold::of(user) == Some(fold) && user.ty == *phi.ty.scalar()).then_some(())?;
            self.found.reducing.push(user);
        }
        let identity = match fold {
            Fold::Add | Fold::Or | Fold::Xor => 0,
            Fold::Mul => 1,
            Fold::And => -1,
            Fold::MinMax { .. } => return (self.shape(start)? == Shape::Splat).then_some(([update, merge], value)),
        };
        let others =
            definition(self.side, start).filter(|inst| sets_first_lane(inst)).map_or(start, |it| &it.operands[0]);
        (constant(others) == Some(identity)).then_some(([update, merge], value))
    }

    fn read(&mut self) -> Option<()> {
        let (latch, body) = self.body.split_last()?;
        let left = self.in_body(&self.found.length.operands[0]).filter(|inst| matches!(inst.op, Op::Phi(_)))?;
        let (still_left, test) = (self.recurrence(left)?.1, self.in_body(latch.operands.first()?)?);
        let counts_down = matches!(still_left.op, Op::Binary(BinaryOp::Sub, _))
            && is(&still_left.operands[0], left)
            && self.is_length(&still_left.operands[1]);
        let ends_at_zero = matches!(test.op, Op::ICmp(IntPredicate::Eq, flags) if flags == Flags::default())
            && is(&test.operands[0], still_left)
            && constant(&test.operands[1]) == Some(0)
            && matches!((&latch.op, &latch.blocks[..]), (Op::Br, [out, again]) if *again == self.block && out != again);
        (counts_down && ends_at_zero).then_some(())?;

        // These get no shape, so that nothing else can use them.
        let (mut control, mut accumulated) = (vec![self.found.length, left, still_left, test], Vec::new());
        let mut carried_out = vec![still_left];
        for inst in body {
            let shape = if control.iter().any(|it| std::ptr::eq(*it, inst)) {
                continue;
            } else if matches!(inst.op, Op::Phi(_)) && inst.ty.is_scalable() {
                let (steps, value) = self.reduction(inst)?;
                control.extend(steps);
                carried_out.push(steps[1]);
                accumulated.push(value);
                continue;
            } else if matches!(inst.op, Op::Phi(_)) {
                let next = self.recurrence(inst)?.1;
                let (Op::Binary(BinaryOp::Add, _), [a, b]) = (&next.op, &next.operands[..]) else { return None };
                (is(a, inst) && self.is_length(b) || is(b, inst) && self.is_length(a)).then_some(())?;
                control.push(next);
                carried_out.push(next);
                Shape::Affine { done: 1, length: 0 }
            } else if matches!(inst.op, Op::Cast(CastOp::ZExt, _)) && is(&inst.operands[0], self.found.length) {
                Shape::Affine { done: 0, length: 1 }
            } else if let Some(name) = predicated_name(inst) {
                self.predicated(inst, name)?
            } else if inst.ty.is_scalable() {
                self.lane_by_lane(inst)?
            } else {
                self.affine(inst)?
            };
            self.shapes.extend(inst.result.map(|result| (result, shape)));
        }
        let is_inside = |user: &&Inst| self.body.iter().any(|inst| std::ptr::eq(inst, *user));
        let stays_inside = |inst: &Inst| {
            carried_out.iter().any(|it| std::ptr::eq(*it, inst)) || self.users(inst).iter().all(is_inside)
        };
        let is_of_elements =
            |value: &&Operand| matches!(self.shape(value), Some(Shape::Forward | Shape::Backward | Shape::Splat));
        (body.iter().all(stays_inside)
            && body.iter().all(promises_nothing_of_lanes)
            && accumulated.iter().all(is_of_elements))
        .then_some(())
    }
}

/// The loop that a block is, whose length the call `length` gives.
pub(super) fn recognise<'a>(side: Side<'a>, block: BlockId, length: &'a Inst) -> Option<Loop<'a>> {
    let [_, lanes, is_scalable] = &length.operands[..] else { return None };
    let lanes = u64::try_from(constant(lanes)?).ok().filter(|lanes| (1..1 << 16).contains(lanes))?;
    let is_as_wide = matches!(length.operands[0].ty, Type::Int(32..=64));
    (length.intrinsic() == Some(Intrinsic::VectorLength) && constant(is_scalable) == Some(-1) && is_as_wide)
        .then_some(())?;
    // A length that does not fit its type is poison.
    let (_, most) = crate::scale::range_of(side.function)?;
    (1..1 << 31).contains(&(u64::from(most) * lanes)).then_some(())?;
    let found = Loop { length, lanes, accesses: Vec::new(), reducing: Vec::new() };
    let body = &side.function.blocks[block.0 as usize].insts;
    let mut reader = Reader { side, block, body, found, shapes: FxHashMap::default(), flagged: FxHashSet::default() };
    reader.read().map(|()| reader.found)
}
