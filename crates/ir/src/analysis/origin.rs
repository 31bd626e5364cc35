//! What each value may be based on, as far as the text of the function shows (LangRef "Pointer Aliasing Rules").
//!
//! This is an upper bound. It follows pointers through aggregates, vectors and integers. What comes out of memory or out
//! of a call may be based on any parameter that ever went in.

use crate::parse::intrinsic::base_name;
use crate::{Attr, Attrs, CastOp, Function, Inst, Intrinsic, Module, Op, Operand, Type, Value};

/// The things that a value may be based on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    /// A bit for each parameter, as [`Origin::bit`] gives it.
    pub parameters: u64,
    pub global: bool,
    pub stack: bool,
    /// It may be some other pointer: null, loaded, returned by a call or made from an integer.
    pub unknown: bool,
}

impl Origin {
    pub const UNKNOWN: Origin = Origin { parameters: 0, global: false, stack: false, unknown: true };

    /// The last bit stands for all the parameters from the 64th on.
    pub fn bit(parameter: usize) -> u64 {
        1 << parameter.min(63)
    }

    pub fn may_be(self, parameter: usize) -> bool {
        self.parameters & Origin::bit(parameter) != 0
    }

    /// Whether it is based on this parameter, unless it points to the stack.
    pub fn is_only(self, parameter: usize) -> bool {
        self.parameters == Origin::bit(parameter) && !self.global && !self.unknown
    }

    pub fn union(self, other: Origin) -> Origin {
        Origin {
            parameters: self.parameters | other.parameters,
            global: self.global || other.global,
            stack: self.stack || other.stack,
            unknown: self.unknown || other.unknown,
        }
    }
}

/// Whether an instruction is an intrinsic whose result is based on its first argument.
fn passes_pointer_on(inst: &Inst) -> bool {
    use Intrinsic::{LaunderInvariantGroup, PtrMask, SsaCopy, StripInvariantGroup, ThreadLocalAddress};
    let passes_on = matches!(
        inst.intrinsic(),
        Some(PtrMask | ThreadLocalAddress | LaunderInvariantGroup | StripInvariantGroup | SsaCopy)
    );
    passes_on && !inst.operands.is_empty()
}

/// Whether a call's attributes let it keep the provenance of an argument.
fn may_keep(module: &Module, inst: &Inst, position: usize) -> bool {
    let keeps_nothing = |attrs: &Attrs| {
        attrs
            .0
            .iter()
            .any(|attr| matches!(attr, Attr::Captures(it) if !it.ret.read_provenance && !it.other.read_provenance))
    };
    let at_call = inst.call().and_then(|call| call.arg_attrs.get(position));
    let callee = crate::edit::callee(inst).and_then(|name| module.function(name));
    let declared = callee.and_then(|callee| callee.param_attrs.get(position));
    let only_accesses = matches!(inst.intrinsic(), Some(Intrinsic::MemCpy | Intrinsic::MemMove | Intrinsic::MemSet));
    let is_pointer = matches!(inst.operands[position].ty, Type::Ptr(_));
    let is_list_of_places = match crate::edit::callee(inst).and_then(base_name) {
        Some("masked.gather" | "vp.gather") => position == 0,
        Some("masked.scatter" | "vp.scatter") => position == 1,
        _ => false,
    };
    !(at_call.into_iter().chain(declared).any(keeps_nothing) || only_accesses && is_pointer || is_list_of_places)
}

pub struct Origins {
    values: Vec<Origin>,
    /// The parameters that may get into memory, an integer or a callee's hands, and so may come back from anywhere.
    pub leaked: u64,
    /// Those among them that a number may hold. A `ptrtoint` alone does not put a parameter into other numbers.
    handed_out: u64,
}

impl Origins {
    pub fn new(module: &Module, function: &Function) -> Origins {
        let mut origins = Origins { values: vec![Origin::default(); function.values.len()], leaked: 0, handed_out: 0 };
        for (at, ty) in function.signature.params.iter().enumerate() {
            origins.values[at] = match ty.scalar() {
                Type::Ptr(_) => Origin { parameters: Origin::bit(at), unknown: at >= 63, ..Origin::default() },
                Type::Int(_) | Type::Float(_) => Origin::default(),
                _ => Origin { parameters: Origin::bit(at), ..Origin::UNKNOWN },
            };
        }
        let insts = || function.blocks.iter().flat_map(|block| &block.insts);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (inst, result) in insts().filter_map(|inst| Some((inst, inst.result?))) {
                let origin = origins.of_result(inst);
                changed |= std::mem::replace(&mut origins.values[result.0 as usize], origin) != origin;
            }
        }
        let handed_out = insts().fold(0, |all, inst| all | origins.leaked_by(module, inst));
        // Any pointer that is made from an integer may be based on one that was turned into an integer.
        let casts = insts().filter(|inst| matches!(inst.op, Op::Cast(CastOp::PtrToInt, _)));
        let exposed = origins.of_all(casts.map(|inst| &inst.operands[0])).parameters;
        (origins.handed_out, origins.leaked) = (handed_out, handed_out | exposed);
        origins
    }

    fn of_all<'o>(&self, operands: impl IntoIterator<Item = &'o Operand>) -> Origin {
        operands.into_iter().fold(Origin::default(), |all, operand| all.union(self.of(operand)))
    }

    fn of_result(&self, inst: &Inst) -> Origin {
        let operands = &inst.operands;
        match &inst.op {
            Op::Alloca { .. } => Origin { stack: true, ..Origin::default() },
            Op::GetElementPtr { .. } | Op::ExtractElement => self.of(&operands[0]),
            Op::Select(_) => self.of_all(&operands[1..]),
            Op::InsertElement | Op::ShuffleVector => self.of_all(&operands[..2]),
            Op::ICmp(..) | Op::FCmp(..) | Op::Cast(CastOp::PtrToAddr, _) => Origin::default(),
            Op::Cast(CastOp::IntToPtr, _) => self.of(&operands[0]).union(Origin::UNKNOWN),
            Op::Cast(..) | Op::Binary(..) | Op::FNeg(_) | Op::Phi(_) | Op::Freeze => self.of_all(operands),
            Op::ExtractValue(_) | Op::InsertValue(_) => self.of_all(operands),
            Op::Call(_) if passes_pointer_on(inst) => self.of(&operands[0]),
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) | Op::VaArg | Op::LandingPad { .. } => Origin::UNKNOWN,
            Op::Load(_) | Op::CmpXchg { .. } | Op::AtomicRmw(..) | Op::Funclet { .. } => Origin::UNKNOWN,
            Op::Store(_) | Op::Fence(_) | Op::Ret | Op::Br | Op::Switch => Origin::default(),
            Op::IndirectBr | Op::Resume | Op::Unreachable => Origin::default(),
        }
    }

    fn leaked_by(&self, module: &Module, inst: &Inst) -> u64 {
        let leaked = match (&inst.op, inst.call()) {
            (Op::Store(_), _) => self.of(&inst.operands[0]),
            (Op::CmpXchg { .. } | Op::AtomicRmw(..), _) => self.of_all(&inst.operands[1..]),
            _ if passes_pointer_on(inst) || inst.intrinsic() == Some(Intrinsic::Assume) => Origin::default(),
            (_, Some(call)) => {
                let is_kept = |at: &usize| self.of(&inst.operands[*at]).parameters != 0 && may_keep(module, inst, *at);
                let arguments = (0..inst.operands.len()).filter(is_kept).map(|at| &inst.operands[at]);
                self.of_all(arguments.chain(call.bundles.iter().flat_map(|bundle| &bundle.operands)))
            }
            _ => Origin::default(),
        };
        leaked.parameters
    }

    pub fn of(&self, operand: &Operand) -> Origin {
        let origin = match &operand.value {
            Value::Local(value) => self.values[value.0 as usize],
            Value::Global(_) => Origin { global: true, ..Origin::default() },
            Value::Expr(expr) if matches!(expr.op, Op::GetElementPtr { .. }) => self.of(&expr.operands[0]),
            Value::Undef | Value::Poison | Value::Bits(_) | Value::WideBits(_) => Origin::default(),
            _ if matches!(operand.ty.scalar(), Type::Int(_) | Type::Float(_)) => Origin::default(),
            _ => Origin::UNKNOWN,
        };
        match operand.ty.scalar() {
            Type::Int(_) | Type::Float(_) if origin.unknown => {
                Origin { parameters: origin.parameters | self.handed_out, ..origin }
            }
            _ => self.with_leaks(origin),
        }
    }

    /// What an unknown pointer may be includes the parameters that have leaked.
    pub fn with_leaks(&self, origin: Origin) -> Origin {
        Origin { parameters: origin.parameters | if origin.unknown { self.leaked } else { 0 }, ..origin }
    }
}
