//! Instructions on values: those that compute on numbers, and those that move lanes.

use crate::Unknown;
use crate::attr;
use crate::attr::Rule;
use crate::call;
use crate::call::Site;
use crate::exec::{Exec, Guide, Res};
use crate::memory;
use crate::pure::{self, Arg, Context, Operation, Scalar};
use crate::value;
use crate::value::algebra_of;
use crate::value::{Lane, Val, lane_count, lane_types, scalar_width};
use llrefine_ir::StringAttribute;
use llrefine_ir::{BinaryOp, CastOp, Flags, Inst, Metadata, Op, Operand, StructType, Type, Value};
use llrefine_term::{Term, Terms};
use smallvec::SmallVec;
use std::sync::Arc;

impl Context for Exec<'_, '_> {
    fn terms(&mut self) -> &mut Terms {
        &mut self.w.t
    }

    fn undefined_if(&mut self, condition: Term, why: &'static str) {
        Exec::undefined_if(self, condition, why);
    }

    fn choose(&mut self, kind: Unknown, width: u32, key: &[Term]) -> Term {
        value::choose_for_number(self.w, kind, width, key)
    }

    fn leeway(&mut self, kind: Unknown) -> Term {
        if self.w.is_source() { value::choose_for_number(self.w, kind, 1, &[]) } else { Term::FALSE }
    }

    fn rounding_mode(&mut self) -> Term {
        self.w.input(Unknown::RoundingMode, &[self.state.index], 3, 0)
    }

    fn opaque(&mut self, name: &str, width: u32, args: &[Term]) -> Term {
        self.w.approximate_if(Term::TRUE, format!("the value of {name} is not modelled"));
        let key = self.w.intern(name);
        self.w.app(Unknown::Opaque, &[key], args, width)
    }

    fn assume(&mut self, assumption: &'static str) {
        self.w.assume(assumption);
    }

    fn function_attribute(&self, key: StringAttribute) -> Option<&str> {
        self.frame().function.attrs.text(key)
    }
}

pub(crate) fn scalar(lane: Lane) -> Scalar {
    Scalar { bits: lane.bits, poison: lane.poison }
}

/// Lane `index` of a vector, or a scalar itself.
pub(crate) fn lane_at(value: &Val, index: usize) -> Lane {
    if value.len() == 1 { value[0] } else { value[index] }
}

impl<'a> Exec<'a, '_> {
    /// `brought` is what the incoming edge holds for a phi or a landingpad.
    pub(crate) fn execute(&mut self, guide: &mut dyn Guide<'a>, inst: &'a Inst, brought: Option<Val>) -> Res<Val> {
        attr::check_metadata(self, inst)?;
        let done = |result: Res<()>| result.map(|()| Val::new());
        match &inst.op {
            Op::Phi(_) => {
                let flags = attr::flags_in_frame(self, &inst.op);
                self.fast_math(flags, &inst.ty, brought.expect("an edge brings each phi"))
            }
            Op::LandingPad { .. } => {
                self.landing_pad(guide, inst, brought.expect("an unwind edge brings an exception"))
            }
            Op::Alloca { .. } => memory::alloca(self, inst),
            Op::Load(access) => memory::load_inst(self, guide, inst, access),
            Op::Store(access) => done(memory::store_inst(self, guide, inst, access)),
            Op::Fence(fence) => {
                memory::fence_inst(self, guide, inst, fence);
                Ok(Val::new())
            }
            Op::CmpXchg { access, .. } | Op::AtomicRmw(_, access) => memory::update_inst(self, guide, inst, access),
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => call::call(self, guide, inst, call),
            Op::VaArg => call::va_arg(self, inst),
            Op::Ret => done(self.ret(guide, inst)),
            Op::Br | Op::Switch => done(self.branch(guide, inst)),
            Op::Resume => done(self.resume(guide, inst)),
            Op::Unreachable => {
                self.undefined_if(Term::TRUE, "`unreachable` is reached");
                Ok(Val::new())
            }
            Op::IndirectBr => done(self.indirect_branch(inst)),
            Op::Funclet { .. } => self.funclet(guide, inst, brought),
            op => {
                if matches!(op, Op::ICmp(..) | Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr, _)) {
                    attr::note_inspection(self, inst)?;
                }
                let value = match op {
                    // LangRef "Pointer Aliasing Rules": no pointer is based on an integer that nothing uses.
                    Op::Cast(CastOp::PtrToInt, flags) if !self.frame().is_used(inst) => {
                        self.compute(&Op::Cast(CastOp::PtrToAddr, *flags), &inst.ty, &inst.operands)?
                    }
                    _ => self.compute(op, &inst.ty, &inst.operands)?,
                };
                if matches!(op, Op::Cast(CastOp::IntToPtr, _)) {
                    attr::apply_metadata(self, inst, value)
                } else {
                    Ok(value)
                }
            }
        }
    }

    pub(crate) fn operands(&mut self, operands: &[Operand]) -> Res<SmallVec<[Val; 3]>> {
        operands.iter().map(|operand| self.operand(operand)).collect()
    }

    /// An instruction or constant expression that touches no memory.
    pub(crate) fn compute(&mut self, op: &Op, ty: &Type, operands: &[Operand]) -> Res<Val> {
        let args = self.operands(operands)?;
        let lanes = 0..lane_count(ty) as usize;
        match op {
            Op::Freeze => {
                let (types, mut joint) = (lane_types(ty), Default::default());
                let is_pointer = |at: usize| matches!(types[at], Type::Ptr(_));
                Ok(lanes.map(|at| value::freeze_among(self.w, args[0][at], is_pointer(at), &mut joint)).collect())
            }
            Op::Select(_) => {
                let mut condition = args[0].clone();
                if condition.len() < lanes.len() {
                    condition[0] = value::read_once_for_all(self.w, condition[0]);
                }
                let chosen = lanes.map(|at| self.select(lane_at(&condition, at), args[1][at], args[2][at])).collect();
                let flags = attr::flags_in_frame(self, op);
                self.fast_math(flags, ty, chosen)
            }
            Op::ExtractElement => Ok(Val::from_elem(self.extract_element(&args[0], args[1][0]), 1)),
            Op::InsertElement => Ok(self.insert_element(&args[0], args[1][0], args[2][0])),
            Op::ShuffleVector => Ok(self.shuffle(&args[0], &args[1], &args[2])),
            Op::ExtractValue(path) => Ok(args[0][first_lane(&operands[0].ty, path)..][lanes].into()),
            Op::InsertValue(path) => {
                let mut whole = args[0].clone();
                whole[first_lane(ty, path)..][..args[1].len()].copy_from_slice(&args[1]);
                Ok(whole)
            }
            Op::Cast(CastOp::BitCast, _) => Ok(self.bitcast(&args[0], ty)),
            Op::Cast(cast @ (CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr | CastOp::AddrSpaceCast), _) => {
                Ok(args[0]
                    .iter()
                    .map(|lane| memory::pointer_cast(self, *cast, *lane, operands[0].ty.scalar(), ty.scalar()))
                    .collect())
            }
            Op::GetElementPtr { source, flags, in_range } => {
                let value: Val = lanes
                    .map(|at| memory::element_pointer(self, source, *flags, operands, &args, at))
                    .collect::<Res<_>>()?;
                // The range binds the pointers that are derived from the result too.
                let inherited = match &operands[0].value {
                    Value::Expr(base) => {
                        if let Op::GetElementPtr { in_range, .. } = &base.op {
                            *in_range
                        } else {
                            None
                        }
                    }
                    _ => None,
                };
                for range in in_range.iter().chain(&inherited) {
                    attr::perhaps_undefined_if(self, Term::TRUE, Rule::InRange(*range), &[value[0].bits]);
                }
                Ok(value)
            }
            _ => lanes.map(|at| self.arithmetic(op, ty.scalar(), operands, &args, at)).collect(),
        }
    }

    pub(crate) fn arithmetic(
        &mut self,
        op: &Op,
        ty: &Type,
        operands: &[Operand],
        args: &[Val],
        at: usize,
    ) -> Res<Lane> {
        let mut lanes: SmallVec<[Lane; 2]> = args.iter().map(|arg| arg[at]).collect();
        if matches!(op, Op::Binary(BinaryOp::Add | BinaryOp::Xor, _)) {
            value::separate_associative(self.w, &mut lanes);
        } else {
            value::separate(self.w, &mut lanes);
        }
        let mut operand_ty = operands[0].ty.scalar().clone();
        if let Type::Ptr(space) = operand_ty {
            // LangRef "icmp": only the address is compared, which is as wide as an index.
            let width = self.module.layout.index_bits(space);
            memory::compare_addresses(self.w, lanes[0], lanes[1]);
            for lane in &mut lanes {
                memory::note_address_space(self.w, *lane, &operand_ty);
                *lane = self.w.slice(*lane, 0, width);
            }
            operand_ty = Type::Int(width);
        }
        let op = &match *op {
            Op::Binary(kind, _) if matches!(ty, Type::Float(_)) => Op::Binary(kind, attr::flags_in_frame(self, op)),
            _ => op.clone(),
        };
        if matches!(op, Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem, _)) {
            let (free, all) = (self.w.free_mask(lanes[1]), self.w.t.ones(self.w.t.width(lanes[1].bits)));
            let may_be_zero = self.w.t.eq(free, all);
            self.undefined_if(may_be_zero, "division by undef");
        }
        let scalars: SmallVec<[Scalar; 2]> = lanes.iter().map(|lane| scalar(*lane)).collect();
        let typed: SmallVec<[Arg; 2]> = scalars.chunks(1).map(|lanes| Arg { ty: &operand_ty, lanes }).collect();
        let result = pure::instruction(self, op, ty, &typed);
        let result = self.modelled(result)?;
        let fold = if let Op::Binary(op, _) = op { value::Fold::of_binary(*op) } else { None };
        let result = self.shared(fold, result, &lanes);
        let result = self.result_lane(result);
        let mut result = value::computed(self.w, result, &lanes, self.is_injective(op, &lanes));
        match op {
            Op::Binary(logic @ (BinaryOp::And | BinaryOp::Or), flags) if *ty == Type::Int(1) && flags.0 == 0 => {
                result.varies = self.logic_varies(*logic == BinaryOp::And, lanes[0], lanes[1]);
            }
            _ if lanes.iter().any(|lane| lane.free != Term::FALSE) => result.free = self.still_free(op, ty, &lanes),
            _ => {}
        }
        let Some((algebra, flags)) = algebra_of(op) else { return Ok(result) };
        Ok(value::rewritable(self.w, algebra, flags, ty, args.iter().map(|arg| arg[at]), result))
    }

    /// The result of an operation, with the term that it has had in any other order if it is a `fold`.
    fn shared(&mut self, fold: Option<value::Fold>, result: Scalar, operands: &[Lane]) -> Scalar {
        let bits = fold.map(|fold| fold.share(self.w, operands.iter().map(|lane| lane.bits), result.bits));
        Scalar { bits: bits.unwrap_or(result.bits), ..result }
    }

    pub(crate) fn result_lane(&mut self, result: Scalar) -> Lane {
        let machine = self.w.precision.machine_target && !self.w.is_source();
        let lane = Lane { poison: result.poison, ..self.w.number(result.bits) };
        if machine { value::freeze(self.w, lane, false) } else { lane }
    }

    /// Whether changing any one operand always changes the result, or makes it poison.
    fn is_injective(&self, op: &Op, lanes: &[Lane]) -> bool {
        let factor = || lanes.iter().find_map(|lane| self.w.t.as_const(lane.bits));
        let no_wrap = |flags: &Flags| flags.has(Flags::NSW) || flags.has(Flags::NUW);
        match op {
            Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor, _) | Op::FNeg(Flags(0)) => true,
            Op::Binary(BinaryOp::Or, flags) => flags.has(Flags::DISJOINT),
            Op::Binary(BinaryOp::Mul, flags) => {
                factor().is_some_and(|by| by.bit(0) || (no_wrap(flags) && !by.is_zero()))
            }
            Op::Binary(BinaryOp::Shl, flags) => no_wrap(flags) && lanes[1].varies == Term::FALSE,
            Op::Cast(CastOp::ZExt | CastOp::SExt, _) => true,
            Op::Cast(CastOp::Trunc, flags) => no_wrap(flags),
            _ => false,
        }
    }

    /// A one-bit `and` varies when one operand does and the other can be true; `or` likewise.
    fn logic_varies(&mut self, is_and: bool, a: Lane, b: Lane) -> Term {
        let mut shows = |varying: Lane, other: Lane| {
            let neutral = if is_and { other.bits } else { self.w.t.not(other.bits) };
            let can_be_neutral = self.w.t.or(other.varies, neutral);
            self.w.t.and(varying.varies, can_be_neutral)
        };
        let (of_a, of_b) = (shows(a, b), shows(b, a));
        self.w.t.or(of_a, of_b)
    }

    /// The wholly undef bits that an operation only moves or keeps.
    fn still_free(&mut self, op: &Op, ty: &Type, lanes: &[Lane]) -> Term {
        let width = scalar_width(&self.module.layout, ty);
        let first = self.w.free_mask(lanes[0]);
        let fixed = lanes.get(1).filter(|lane| lane.reads == crate::value::Set::EMPTY).map(|lane| lane.bits);
        let t = &mut self.w.t;
        let mask = match (op, fixed) {
            (Op::Cast(CastOp::Trunc | CastOp::ZExt, Flags(0)), _) => t.resize(first, width, false),
            (Op::Binary(BinaryOp::Shl, Flags(0)), Some(amount)) => t.shl(first, amount),
            (Op::Binary(BinaryOp::LShr, Flags(0)), Some(amount)) => t.lshr(first, amount),
            (Op::Binary(BinaryOp::And, _), Some(kept)) => t.and(first, kept),
            (Op::Binary(BinaryOp::Or, Flags(0)), Some(set)) => self.w.and_not(first, set),
            (Op::Binary(BinaryOp::Xor, _), _) => {
                let second = self.w.free_mask(lanes[1]);
                self.w.t.or(first, second)
            }
            _ => Term::FALSE,
        };
        self.w.as_free(mask)
    }

    /// LangRef "select": poison only from the condition and the chosen arm.
    pub(crate) fn select(&mut self, condition: Lane, yes: Lane, no: Lane) -> Lane {
        let reads = value::all_reads(self.w, yes.reads, no.reads);
        let condition = value::separate_from(self.w, condition, &[yes, no], reads);
        let chosen = self.w.pick(condition.bits, yes, no);
        let chosen = self.w.poison_if(chosen, condition.poison);
        value::decided_by(self.w, chosen, condition)
    }

    pub(crate) fn extract_element(&mut self, vector: &Val, index: Lane) -> Lane {
        let reads = vector.iter().fold(crate::value::Set::EMPTY, |all, lane| value::all_reads(self.w, all, lane.reads));
        let index = value::separate_from(self.w, index, vector, reads);
        let bad = self.bad_index(index, vector.len());
        let lane = memory::select_among(self.w, vector, index.bits, 0);
        let lane = self.w.poison_if(lane, bad);
        value::decided_by(self.w, lane, index)
    }

    fn insert_element(&mut self, vector: &Val, element: Lane, index: Lane) -> Val {
        let reads = vector.iter().fold(element.reads, |all, lane| value::all_reads(self.w, all, lane.reads));
        let index = value::separate_from(self.w, index, &[element], reads);
        let index = value::read_once_for_all(self.w, index);
        let bad = self.bad_index(index, vector.len());
        let wide = self.w.t.zext(index.bits, self.w.t.width(index.bits).max(32));
        let insert = |(at, old): (usize, &Lane)| {
            let here = self.w.equals(wide, at as u64);
            let lane = self.w.pick(here, element, *old);
            let lane = self.w.poison_if(lane, bad);
            value::decided_by(self.w, lane, index)
        };
        vector.iter().enumerate().map(insert).collect()
    }

    fn bad_index(&mut self, index: Lane, len: usize) -> Term {
        let width = self.w.t.width(index.bits).max(32);
        let (wide, len) = (self.w.t.zext(index.bits, width), self.w.t.int(width, len as u64));
        let beyond = self.w.t.uge(wide, len);
        self.w.t.or(index.poison, beyond)
    }

    fn shuffle(&mut self, first: &Val, second: &Val, mask: &Val) -> Val {
        let poison = self.w.poison(self.w.t.width(first[0].bits));
        let lane = |selector: &Lane| {
            let at = self.w.t.as_u64(selector.bits).filter(|_| selector.poison == Term::FALSE)? as usize;
            first.get(at).or_else(|| second.get(at - first.len())).copied()
        };
        mask.iter().map(|selector| lane(selector).unwrap_or(poison)).collect()
    }

    /// LangRef "bitcast": as if stored and loaded again, so poison spreads to each lane that shares a bit with it.
    fn bitcast(&mut self, value: &Val, to: &Type) -> Val {
        let width = scalar_width(&self.module.layout, to.scalar());
        self.regroup(value, width, lane_count(to) as u32)
    }

    /// Cuts the bits of `lanes`, in memory order, into `count` lanes of `width` bits.
    pub(crate) fn regroup(&mut self, lanes: &[Lane], width: u32, count: u32) -> Val {
        let from = self.w.t.width(lanes[0].bits);
        let group = |index: u32| {
            let (start, end) = (index * width, (index + 1) * width);
            let mut sources: Vec<Lane> = lanes[(start / from) as usize..end.div_ceil(from) as usize].to_vec();
            value::separate(self.w, &mut sources);
            for (at, lane) in (start / from..).zip(&mut sources) {
                let (low, high) = (start.max(at * from), end.min((at + 1) * from));
                *lane = self.w.part(*lane, low - at * from, high - low);
            }
            self.w.join_parts(&sources)
        };
        (0..count).map(group).collect()
    }

    pub(crate) fn fast_math(&mut self, flags: Flags, ty: &Type, mut value: Val) -> Res<Val> {
        for (lane, ty) in value.iter_mut().zip(lane_types(ty)).filter(|_| flags.0 != 0) {
            if let Type::Float(kind) = ty {
                let result = pure::fast_math(self, flags, *kind, scalar(*lane));
                let result = self.modelled(result)?;
                let result = self.result_lane(result);
                *lane = value::computed(self.w, result, &[*lane], false);
            }
        }
        Ok(value)
    }

    /// An intrinsic or library function of plain numbers.
    pub(crate) fn apply_pure(
        &mut self,
        op: Operation,
        flags: Flags,
        ty: &Type,
        operands: &[Operand],
        args: &[Val],
    ) -> Res<Val> {
        if op.is_fence() {
            args.iter().flatten().for_each(|lane| value::fence(self.w, *lane));
        }
        if !op.is_lanewise() {
            let mut lanes: Vec<Lane> = args.iter().flatten().copied().collect();
            value::separate(self.w, &mut lanes);
            let scalars: Vec<Scalar> = lanes.iter().map(|lane| scalar(*lane)).collect();
            let mut rest = &scalars[..];
            let whole = operands.iter().zip(args).map(|(operand, arg)| Arg {
                ty: &operand.ty,
                lanes: rest.split_off(..arg.len()).expect("one scalar for each lane"),
            });
            let results = op.apply(self, flags, ty, &whole.collect::<Vec<_>>());
            let mut value = Val::new();
            for result in self.modelled(results)? {
                let result = self.shared(op.fold(), result, &lanes);
                value.push(self.lane_from(result, &lanes));
            }
            if let Some(algebra) = op.algebra() {
                value[0] = value::rewritable(self.w, algebra, flags, ty, args.iter().flatten().copied(), value[0]);
            }
            return Ok(value);
        }
        let (lane_ty, fields) = match ty {
            Type::Struct(body) => {
                let fields = body.fields.iter().map(|field| field.scalar().clone()).collect();
                (Type::Struct(Arc::new(StructType { fields, ..(**body).clone() })), body.fields.len())
            }
            _ => (ty.scalar().clone(), 1),
        };
        let count = lane_count(ty) as usize / fields;
        let mut value = Val::from_elem(args[0][0], count * fields);
        for at in 0..count {
            let mut lanes: SmallVec<[Lane; 3]> = args.iter().map(|arg| lane_at(arg, at)).collect();
            value::separate(self.w, &mut lanes);
            let scalars: SmallVec<[Scalar; 3]> = lanes.iter().map(|lane| scalar(*lane)).collect();
            let each =
                operands.iter().zip(scalars.chunks(1)).map(|(operand, lanes)| Arg { ty: operand.ty.scalar(), lanes });
            let results = op.apply(self, flags, &lane_ty, &each.collect::<SmallVec<[Arg; 3]>>());
            for (field, result) in self.modelled(results)?.into_iter().enumerate() {
                let result = self.shared(op.fold(), result, &lanes);
                value[field * count + at] = self.lane_from(result, &lanes);
            }
            if let Some(algebra) = op.algebra() {
                let operands = args.iter().map(|arg| lane_at(arg, at));
                value[at] = value::rewritable(self.w, algebra, flags, &lane_ty, operands, value[at]);
            }
        }
        Ok(value)
    }

    /// The result of a constrained floating-point intrinsic, whose metadata operands come last.
    pub(crate) fn constrained(&mut self, site: Site<'a>, args: &[Val]) -> Res<Option<Val>> {
        let text = |operand: &'a Operand| match &operand.value {
            Value::Metadata(node) => {
                if let Metadata::String(text) = &**node {
                    Some(&text[..])
                } else {
                    None
                }
            }
            _ => None,
        };
        let texts: Vec<&[u8]> = site.inst.operands.iter().filter_map(text).collect();
        let Some(op) = Operation::constrained(site.name(), &texts) else { return Ok(None) };
        let numbers = args.iter().take_while(|arg| !arg.is_empty()).count();
        if numbers == 0 {
            return Ok(None);
        }
        self.apply_pure(op, site.call.flags, &site.inst.ty, &site.inst.operands, &args[..numbers]).map(Some)
    }

    pub(crate) fn lane_from(&mut self, result: Scalar, operands: &[Lane]) -> Lane {
        if let Some(same) = operands.iter().find(|lane| scalar(**lane) == result) {
            return self.w.as_number(*same);
        }
        let lane = self.result_lane(result);
        value::computed(self.w, lane, operands, false)
    }
}

/// The position of the first lane of a member of an aggregate.
fn first_lane(mut ty: &Type, path: &[u32]) -> usize {
    let mut lane = 0;
    for index in path.iter().map(|index| *index as usize) {
        (lane, ty) = match ty {
            Type::Struct(body) => {
                (lane + body.fields[..index].iter().map(lane_count).sum::<u64>(), &body.fields[index])
            }
            Type::Array { elem, .. } => (lane + index as u64 * lane_count(elem), &**elem),
            other => (lane, other),
        };
    }
    lane as usize
}
