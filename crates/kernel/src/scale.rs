//! Scalable vectors. `vscale` is one number throughout a run, so a pair holds if it holds for each value that the
//! source allows; and for one value, a scalable vector is a vector like any other.

use super::goal::Goal;
use super::theorem::Theorem;
use llrefine_ir::edit::{each_part, insts, insts_mut, uses_mut};
use llrefine_ir::{
    Attr, Attribute, DataLayout, Function, FunctionType, Inst, Intrinsic, Module, Op, Operand, StructType, Symbol,
    Type, Value,
};
use llrefine_sem::Side;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::sync::Arc;

/// How many values are tried where the source sets no limit.
const SAMPLED: u32 = 5;

/// The values of `vscale` that a goal is about, each with the pair as it is for that value.
pub struct Scales<'a> {
    goal: Goal<'a>,
    instances: Vec<(u32, OnceCell<Option<Modules>>)>,
    /// Whether the source allows no other value.
    is_complete: bool,
}

struct Modules {
    source: Module,
    /// `None` if both functions are in one module.
    target: Option<Module>,
}

/// LangRef "vscale_range": the least value and the greatest, which is zero if there is none.
pub(crate) fn range_of(function: &Function) -> Option<(u32, u32)> {
    function.attrs.0.iter().find_map(|attr| {
        let Attr::Other(Attribute::VScaleRange, text) = attr else { return None };
        let (least, most) = text.split_once(',')?;
        least.parse().ok().zip(most.parse().ok())
    })
}

fn allows((least, most): (u32, u32), vscale: u32) -> bool {
    vscale.is_power_of_two() && least <= vscale && (most == 0 || vscale <= most)
}

/// The type that an instruction lays out in memory.
fn type_in_memory(inst: &Inst) -> Option<&Type> {
    match &inst.op {
        Op::Load(_) => Some(&inst.ty),
        Op::Store(_) => Some(&inst.operands[0].ty),
        Op::Alloca { allocated: ty, .. } | Op::GetElementPtr { source: ty, .. } => Some(ty),
        _ => None,
    }
}

/// Whether a function has a scalable type, without which it can be encoded for all values of `vscale` at once.
pub fn has_scalable_types(function: &Function) -> bool {
    let is_scalable = |inst: &Inst| {
        inst.operands.iter().map(|it| &it.ty).chain([&inst.ty]).chain(type_in_memory(inst)).any(Type::is_scalable)
    };
    function.signature.params.iter().any(Type::is_scalable) || insts(function).any(is_scalable)
}

impl<'a> Scales<'a> {
    /// `None` if neither function depends on `vscale`.
    pub fn of(goal: &Goal<'a>) -> Option<Scales<'a>> {
        let asks = |function| insts(function).any(|inst| inst.intrinsic() == Some(Intrinsic::VScale));
        let depends = |side: Side<'a>| has_scalable_types(side.function) || asks(side.function);
        if !depends(goal.source()) && !depends(goal.target()) {
            return None;
        }
        let range = range_of(goal.source().function);
        let is_complete = range.is_some_and(|(_, most)| most != 0);
        let values: Vec<u32> = match range {
            Some(range) => {
                let allowed = (0..u32::BITS).map(|power| 1 << power).filter(|vscale| allows(range, *vscale));
                allowed.take(if is_complete { usize::MAX } else { SAMPLED as usize }).collect()
            }
            None => (1..=4).chain([8, 16]).collect(),
        };
        let instances: Vec<_> = values.into_iter().map(|vscale| (vscale, OnceCell::new())).collect();
        (!instances.is_empty()).then(|| Scales { goal: goal.clone(), instances, is_complete })
    }

    /// In rising order.
    pub fn values(&self) -> Vec<u32> {
        self.instances.iter().map(|instance| instance.0).collect()
    }

    /// Whether the source allows no other value.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The goal for one of the values, unless a scalable type then has no vector that is laid out and passed like it.
    pub fn instance(&self, vscale: u32) -> Option<Goal<'_>> {
        let (source, target) = (self.goal.source(), self.goal.target());
        let fix_both = || {
            let mut fixer = Fixer { vscale, layout: &source.module.layout, signatures: FxHashMap::default() };
            let is_one_module = std::ptr::eq(source.module, target.module);
            let target = if is_one_module { None } else { Some(fixer.module(target.module)?) };
            Some(Modules { source: fixer.module(source.module)?, target })
        };
        let modules = self.instances.iter().find(|instance| instance.0 == vscale)?.1.get_or_init(fix_both).as_ref()?;
        let sides = [(source, &modules.source), (target, modules.target.as_ref().unwrap_or(&modules.source))];
        let [source, target] = sides.map(|(side, module)| match side.module.symbols.get(&side.function.name)? {
            Symbol::Function(at) if std::ptr::eq(&side.module.functions[*at], side.function) => {
                Some(Side { module, function: &module.functions[*at] })
            }
            _ => None,
        });
        Goal::new(source?, target?, self.goal.mode()).ok()
    }

    /// The theorem of the whole goal, from one for each value in turn.
    pub fn conclude(&self, theorems: &[Theorem]) -> Option<Theorem<'a>> {
        let is_about = |(vscale, theorem): (u32, &Theorem)| {
            self.instance(vscale).is_some_and(|goal| {
                std::ptr::eq(goal.source().function, theorem.source().function)
                    && std::ptr::eq(goal.target().function, theorem.target().function)
                    && goal.mode() == theorem.mode()
            })
        };
        let covers_all = self.is_complete && theorems.len() == self.instances.len();
        (covers_all && self.values().into_iter().zip(theorems).all(is_about))
            .then(|| Theorem::of_cases(&self.goal, theorems))
    }
}

/// A module as it is for one value of `vscale`, unless a scalable type then has no vector that is laid out like it.
pub fn with_vscale(module: &Module, vscale: u32) -> Option<Module> {
    Fixer { vscale, layout: &module.layout, signatures: FxHashMap::default() }.module(module)
}

/// Rewrites modules for one value of `vscale`. Each method gives `None` where that would change their meaning.
struct Fixer<'l> {
    vscale: u32,
    layout: &'l DataLayout,
    /// What each signature of a call was. Two that differ are different conventions, and must not become one.
    signatures: FxHashMap<FunctionType, FunctionType>,
}

impl Fixer<'_> {
    fn module(&mut self, module: &Module) -> Option<Module> {
        let mut module = module.clone();
        module.extra.vscale = Some(self.vscale);
        module.functions.iter_mut().try_for_each(|function| self.function(function))?;
        Some(module)
    }

    fn function(&mut self, function: &mut Function) -> Option<()> {
        // A range that leaves this value out stays, as a promise that nothing shows to be kept.
        if range_of(function).is_some_and(|range| allows(range, self.vscale)) {
            function.attrs.0.retain(|attr| attr.kind() != Some(Attribute::VScaleRange));
        }
        function.signature = self.unambiguous(&function.signature, Intrinsic::reserves(&function.name))?;
        for value in &mut function.values {
            value.ty = self.ty(&value.ty)?;
        }
        insts_mut(function).try_for_each(|inst| self.inst(inst))
    }

    fn inst(&mut self, inst: &mut Inst) -> Option<()> {
        if let Some(ty) = type_in_memory(inst).filter(|ty| ty.is_scalable()).cloned() {
            // A longer vector is aligned more strictly, so the alignment that was left out is written down.
            match &mut inst.op {
                Op::Load(access) | Op::Store(access) => {
                    access.align.get_or_insert(self.layout.abi_align(&ty));
                    self.measured(&ty, DataLayout::store_size)?;
                }
                Op::Alloca { align, .. } => _ = align.get_or_insert(self.layout.preferred_align(&ty)),
                _ => {}
            }
        }
        self.scale_immediates(inst)?;
        let is_intrinsic = llrefine_ir::edit::callee(inst).is_some_and(Intrinsic::reserves);
        if let Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) = &mut inst.op {
            let is_variadic = call.signature.variadic && inst.operands.iter().any(|operand| operand.ty.is_scalable());
            call.signature = self.unambiguous(&call.signature, is_intrinsic).filter(|_| !is_variadic)?;
        }
        self.op(&mut inst.op)?;
        inst.ty = self.ty(&inst.ty)?;
        let mut fits = true;
        uses_mut(inst).for_each(|operand| each_part(operand, &mut |part| fits &= self.operand(part).is_some()));
        fits.then_some(())
    }

    /// The fixed signature, unless another has become the same: a call would then seem to have its callee's type.
    fn unambiguous(&mut self, old: &FunctionType, is_intrinsic: bool) -> Option<Arc<FunctionType>> {
        let new = self.signature(old)?;
        (is_intrinsic || self.signatures.entry(new.clone()).or_insert(old.clone()) == old).then(|| Arc::new(new))
    }

    /// LangRef "llvm.vector.insert", "llvm.vector.extract": the index of a scalable subvector is scaled too.
    fn scale_immediates(&self, inst: &mut Inst) -> Option<()> {
        let subvector = match inst.intrinsic() {
            Some(Intrinsic::VectorInsert) => &inst.operands.get(1)?.ty,
            Some(Intrinsic::VectorExtract) => &inst.ty,
            _ => return Some(()),
        };
        if subvector.is_scalable() {
            let Value::Bits(index) = &mut inst.operands.last_mut()?.value else { return None };
            *index = index.checked_mul(self.vscale.into())?;
        }
        Some(())
    }

    fn operand(&self, operand: &mut Operand) -> Option<()> {
        if let Value::Expr(expr) = &mut operand.value {
            self.op(&mut Arc::make_mut(expr).op)?;
        }
        operand.ty = self.ty(&operand.ty)?;
        Some(())
    }

    fn op(&self, op: &mut Op) -> Option<()> {
        if let Op::Alloca { allocated: ty, .. } | Op::GetElementPtr { source: ty, .. } = op
            && ty.is_scalable()
        {
            *ty = self.measured(ty, DataLayout::alloc_size)?;
        }
        Some(())
    }

    /// The fixed type, if it is `vscale` times as large as the scalable one is at the least.
    fn measured(&self, ty: &Type, size: fn(&DataLayout, &Type) -> u64) -> Option<Type> {
        if let Type::Array { elem, .. } = ty {
            self.measured(elem, DataLayout::alloc_size)?;
        }
        let expected = size(self.layout, ty).checked_mul(self.vscale.into())?;
        self.ty(ty).filter(|fixed| size(self.layout, fixed) == expected)
    }

    fn signature(&self, signature: &FunctionType) -> Option<FunctionType> {
        let params = signature.params.iter().map(|ty| self.ty(ty)).collect::<Option<_>>()?;
        Some(FunctionType { ret: self.ty(&signature.ret)?, params, variadic: signature.variadic })
    }

    fn ty(&self, ty: &Type) -> Option<Type> {
        Some(match ty {
            Type::Vector { len, scalable: true, elem } => {
                Type::Vector { len: len.checked_mul(self.vscale)?, scalable: false, elem: elem.clone() }
            }
            Type::Array { len, elem } if ty.is_scalable() => Type::Array { len: *len, elem: Arc::new(self.ty(elem)?) },
            Type::Struct(body) if ty.is_scalable() => {
                let fields = body.fields.iter().map(|field| self.ty(field)).collect::<Option<_>>()?;
                Type::Struct(Arc::new(StructType { fields, ..(**body).clone() }))
            }
            other => other.clone(),
        })
    }
}
