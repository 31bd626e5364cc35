//! Exceptions as Windows handles them: `catchswitch`, `catchpad`, `cleanuppad` and their returns.
//!
//! The token of a pad is the exception that entered it. Where the personality routine runs code of the program's, to
//! copy the exception or to destroy it, that is a call to an unknown function.

use crate::Unknown;
use crate::call;
use crate::exec::{Exec, Guide, Res};
use crate::memory::HANDLE_BITS;
use crate::value::Val;
use llrefine_ir::edit::{callee, insts};
use llrefine_ir::{
    BlockId, BundleTag, Call, Function, FunctionType, InlineAsm, Inst, Intrinsic, Op, Operand, Tail, Type, Value,
    ValueId,
};
use llrefine_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, LazyLock};

/// The routines of MSVC's C++. Those of structured exception handling run filters, which is not modelled.
const PERSONALITIES: [&str; 2] = ["__CxxFrameHandler3", "__CxxFrameHandler4"];

static ENTERS_HANDLER: LazyLock<Call> = LazyLock::new(|| personality_call("catchpad"));
static LEAVES_HANDLER: LazyLock<Call> = LazyLock::new(|| personality_call("catchret"));

/// Code that may do anything but unwind.
fn personality_call(keyword: &str) -> Call {
    let (text, constraints) = (keyword.into(), b"personality".to_vec());
    let code = InlineAsm { text, constraints, side_effect: true, align_stack: false, intel: false, unwind: false };
    let (flags, attrs, ret_attrs, arg_attrs, bundles) = Default::default();
    Call {
        callee: Operand { ty: Type::Ptr(0), value: Value::Asm(Arc::new(code)) },
        signature: Arc::new(FunctionType { ret: Type::Void, params: Vec::new(), variadic: false }),
        tail: Tail::None,
        convention: None,
        flags,
        attrs,
        ret_attrs,
        arg_attrs,
        bundles,
    }
}

/// Whether the edge that leads to an instruction brings it a value.
pub(super) fn is_brought(inst: &Inst) -> bool {
    matches!(inst.op, Op::Phi(_) | Op::LandingPad { .. })
        || matches!(inst.op, Op::Funclet { .. }) && inst.result.is_some()
}

fn token(operand: &Operand) -> Option<ValueId> {
    if let Value::Local(token) = operand.value { Some(token) } else { None }
}

fn pad_of(function: &Function, block: BlockId) -> Option<&Inst> {
    let first = function.blocks[block.0 as usize].insts.iter().find(|inst| !matches!(inst.op, Op::Phi(_)))?;
    (matches!(first.op, Op::Funclet { .. }) && first.result.is_some()).then_some(first)
}

/// How the pads of a function nest.
#[derive(Default)]
pub(crate) struct Funclets {
    parents: FxHashMap<ValueId, Option<ValueId>>,
    /// The innermost pads that each block may run in; `None` stands for the function itself.
    homes: FxHashMap<BlockId, Vec<Option<ValueId>>>,
    /// The pads from which some exception goes on to another pad of the function.
    caught: FxHashSet<ValueId>,
}

impl Funclets {
    fn new(function: &Function) -> Funclets {
        let pads = insts(function).filter(|inst| matches!(inst.op, Op::Funclet { .. }));
        let parents = pads.filter_map(|pad| Some((pad.result?, token(&pad.operands[0])))).collect();
        let (mut funclets, mut pending) = (Funclets { parents, ..Funclets::default() }, vec![(BlockId(0), None)]);
        while let Some((block, from)) = pending.pop() {
            let pad = pad_of(function, block).and_then(|pad| pad.result);
            if let Some(pad) = pad {
                let left: Vec<ValueId> =
                    funclets.around(from).take_while(|it| Some(*it) != funclets.parent(pad)).collect();
                funclets.caught.extend(left);
            }
            let (home, homes) = (pad.or(from), funclets.homes.entry(block).or_default());
            if !homes.contains(&home) {
                homes.push(home);
                let last = function.blocks[block.0 as usize].terminator();
                let next = match last.op {
                    Op::Funclet { keyword: "catchret", .. } => funclets.around(token(&last.operands[0])).nth(2),
                    _ => home,
                };
                pending.extend(last.blocks.iter().map(|block| (*block, next)));
            }
        }
        funclets
    }

    fn parent(&self, pad: ValueId) -> Option<ValueId> {
        self.parents.get(&pad).copied().flatten()
    }

    /// A pad and those that it is within, the innermost first.
    fn around(&self, pad: Option<ValueId>) -> impl Iterator<Item = ValueId> {
        std::iter::successors(pad, |pad| self.parent(*pad)).take(self.parents.len())
    }

    /// LangRef "catchpad", "cleanuppad": a call within a pad must name it, unless it is of an intrinsic or of assembly.
    fn has_stray_call(&self, function: &Function) -> bool {
        self.homes.iter().any(|(block, homes)| {
            function.blocks[block.0 as usize].insts.iter().any(|inst| {
                let Some(call) = inst.call() else { return false };
                let is_inline =
                    callee(inst).is_some_and(Intrinsic::reserves) || matches!(call.callee.value, Value::Asm(_));
                let bundle = call.bundles.iter().find(|bundle| bundle.tag.is(BundleTag::Funclet));
                let named = bundle.and_then(|bundle| token(bundle.operands.first()?));
                !(is_inline && matches!(inst.op, Op::Call(_))) && homes[..] != [named]
            })
        })
    }
}

impl<'a> Exec<'a, '_> {
    /// `exception` is what the edge to a pad brings.
    pub(super) fn funclet(&mut self, guide: &mut dyn Guide<'a>, inst: &'a Inst, exception: Option<Val>) -> Res<Val> {
        let Op::Funclet { keyword, unwinds_to_caller } = inst.op else { unreachable!("called for a funclet") };
        self.check_funclets()?;
        let exception = exception.map_or_else(|| self.operand(&inst.operands[0]), Ok)?;
        match keyword {
            "catchswitch" => {
                // Its handlers may be reached, and use its token, even if no path goes on.
                if let Some(result) = inst.result {
                    self.frame_mut().env[result.0 as usize] = Some(exception.clone());
                }
                for handler in &inst.blocks[..inst.blocks.len() - usize::from(!unwinds_to_caller)] {
                    let matches = self.handles(*handler, exception[0].bits)?;
                    let (entered, passed) = (self.state_if(matches), self.w.t.not(matches));
                    self.jump(*handler, entered, Some(exception.clone()))?;
                    self.continue_if(passed);
                }
            }
            "catchpad" => call::call_function(self, guide, inst, &ENTERS_HANDLER, None).map(drop)?,
            "catchret" => {
                call::call_function(self, guide, inst, &LEAVES_HANDLER, None)?;
                self.jump(inst.blocks[0], self.state.clone(), None)?;
            }
            "cleanuppad" if inst.operands.len() > 1 => return self.unsupported("a `cleanuppad` with arguments"),
            _ => {}
        }
        match inst.blocks.last() {
            _ if unwinds_to_caller => self.unwind(guide, inst, Term::TRUE, exception.clone())?,
            Some(next) if keyword != "catchret" => self.jump(*next, self.state.clone(), Some(exception.clone()))?,
            _ => {}
        }
        Ok(exception)
    }

    fn check_funclets(&self) -> Res<()> {
        let frame = self.frame();
        let personality = frame.function.personality.as_ref().map(|routine| &routine.value);
        if !matches!(personality, Some(Value::Global(name)) if PERSONALITIES.contains(&&**name)) {
            return self.unsupported("funclets with a personality other than that of MSVC's C++");
        }
        if frame.funclets.get().is_none() {
            let funclets = frame.funclets.get_or_init(|| Funclets::new(frame.function));
            if funclets.has_stray_call(frame.function) {
                return self.unsupported("a call whose `funclet` bundle does not name the pad that it is in");
            }
        }
        Ok(())
    }

    /// Whether a handler takes an exception, which goes by its type and its flags.
    fn handles(&mut self, handler: BlockId, thrown: Term) -> Res<Term> {
        let clause = pad_of(self.frame().function, handler).and_then(|pad| pad.operands.get(1..3));
        let Some(clause) = clause.filter(|clause| clause.iter().all(|operand| token(operand).is_none())) else {
            return self.unsupported("a `catchpad` that does not give a constant type and flags");
        };
        let key = self.w.intern(&format!("{clause:?}"));
        let key = self.w.t.int(HANDLE_BITS, key.into());
        Ok(self.w.input(Unknown::Catches, &[thrown, key], 1, (clause[0].value == Value::Zero).into()))
    }

    /// All exceptions that leave a pad must go to one place. So it is undefined for one to go to the caller from the
    /// running block, if another goes to a pad.
    pub(super) fn must_not_unwind_to_caller(&self) -> bool {
        let Some(funclets) = self.frame().funclets.get() else { return false };
        let mut homes = funclets.homes.get(&self.block()).into_iter().flatten();
        homes.any(|home| funclets.around(*home).any(|pad| funclets.caught.contains(&pad)))
    }
}
