//! One member of a family, and the small changes to it that `--suggest` tries.

use super::lower::is_helper;
use crate::verify::{self, Options, Outcome, Place, Side, Verdict, Which};
use llrefine_ir::{Flags, Function, Inst, Module, Name, Op, Symbol, Type, Value, print_inst};

/// The flags that are suggested for a target. The other fast-math flags define no set of results.
const ADDED: [&str; 9] = ["nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "nnan", "ninf", "nsz"];

/// The source and the target, each by its module's index and its name.
#[derive(Clone)]
pub struct Member {
    pub modules: Vec<Module>,
    pub functions: [(usize, Name); 2],
}

/// A flag for an instruction of the target, or a flag or an assumption that the source does without.
pub struct Edit {
    pub place: Place,
    flag: Option<(&'static str, Flags)>,
    /// The target spells the same instruction out, and it is changed there too.
    is_repeated: bool,
}

impl Edit {
    pub fn added_flag(&self) -> Option<&'static str> {
        self.flag.filter(|_| self.place.side == Which::Target).map(|(word, _)| word)
    }

    /// What it shows, if the transform is still correct with it.
    pub fn finding(&self) -> String {
        match (self.flag, self.place.side) {
            (Some((flag, _)), Which::Target) => format!("the target could also carry `{flag}`"),
            (Some((flag, _)), Which::Source) if self.is_repeated => {
                format!("the source does not need `{flag}`, if the target's copy of it goes without too")
            }
            (Some((flag, _)), Which::Source) => format!("the source does not need `{flag}`"),
            (None, _) => "this clause of the precondition is not needed".into(),
        }
    }
}

fn insts(function: &Function) -> impl Iterator<Item = &Inst> {
    function.blocks.iter().flat_map(|block| &block.insts)
}

fn is_assume(inst: &Inst) -> bool {
    inst.call().is_some_and(|call| matches!(&call.callee.value, Value::Global(name) if &**name == "llvm.assume"))
}

fn is_users(function: &Function, inst: &Inst) -> bool {
    inst.result.is_some_and(|result| !is_helper(&function.values[result.0 as usize].name))
}

fn allowed_flags(inst: &Inst) -> Flags {
    match &inst.op {
        Op::Binary(op, _) => op.allowed_flags(),
        Op::Cast(op, _) => op.allowed_flags(),
        Op::ICmp(..) => Flags::SAMESIGN,
        Op::FCmp(..) => Flags::FAST,
        Op::FNeg(_) | Op::Select(_) | Op::Call(_) if matches!(inst.ty.scalar(), Type::Float(_)) => Flags::FAST,
        _ => Flags::default(),
    }
}

fn toggle(op: &mut Op, flag: Flags) {
    match op {
        Op::Binary(_, flags) | Op::Cast(_, flags) | Op::ICmp(_, flags) | Op::FCmp(_, flags) => flags.0 ^= flag.0,
        Op::FNeg(flags) | Op::Select(flags) => flags.0 ^= flag.0,
        Op::Call(call) => call.flags.0 ^= flag.0,
        _ => {}
    }
}

impl Member {
    pub fn side(&self, which: Which) -> Side<'_> {
        let (module, name) = &self.functions[which as usize];
        let module = &self.modules[*module];
        Side { module, function: module.function(name).expect("a member has both its functions") }
    }

    pub fn function_mut(&mut self, which: Which) -> &mut Function {
        let (module, name) = &self.functions[which as usize];
        let module = &mut self.modules[*module];
        let Symbol::Function(index) = module.symbols[name] else { unreachable!("a member has both its functions") };
        &mut module.functions[index]
    }

    pub fn edits(&self) -> Vec<Edit> {
        let [source, target] = [Which::Source, Which::Target].map(|which| self.side(which).function);
        let is_inherited = |inst: &Inst| insts(source).any(|own| print_inst(source, own) == print_inst(target, inst));
        let mut edits = Vec::new();
        for (side, function) in [(Which::Target, target), (Which::Source, source)] {
            for inst in insts(function).filter(|inst| inst.span.line > 0) {
                let place = Place { side, span: inst.span };
                let is_copy = |own: &Inst| own.span != inst.span && print_inst(target, own) == print_inst(source, inst);
                let is_repeated = side == Which::Source && inst.op.flags().0 != 0 && insts(target).any(is_copy);
                if side == Which::Source && is_assume(inst) {
                    edits.push(Edit { place, flag: None, is_repeated });
                }
                let is_tried = |(word, flag): &(&str, Flags)| match side {
                    _ if !is_users(function, inst) || !allowed_flags(inst).has(*flag) || *flag == Flags::FAST => false,
                    Which::Source => inst.op.flags().has(*flag),
                    Which::Target => ADDED.contains(word) && !inst.op.flags().has(*flag) && !is_inherited(inst),
                };
                edits.extend(Flags::KEYWORDS.into_iter().filter(is_tried).map(|flag| Edit {
                    place,
                    flag: Some(flag),
                    is_repeated,
                }));
            }
        }
        edits
    }

    pub fn verify(mut self, edit: Option<&Edit>, options: &Options) -> Outcome {
        if edit.is_some_and(|edit| !self.apply(edit)) {
            return Outcome::new(Verdict::Unknown, "the instruction is not there at this width");
        }
        // That option makes the search for vacuity thorough. Whether vacuity is a failure is for the whole family.
        let options = Options { fail_src_ub: true, ..options.clone() };
        let outcome = verify::verify(self.side(Which::Source), self.side(Which::Target), &options);
        match outcome.vacuous {
            true => Outcome { verdict: Verdict::Correct, reason: "the target refines the source".into(), ..outcome },
            false => outcome,
        }
    }

    /// What the source loses, the target's copy of that instruction loses too.
    fn apply(&mut self, edit: &Edit) -> bool {
        let function = self.side(edit.place.side).function;
        let fits = |inst: &Inst| if edit.flag.is_some() { is_users(function, inst) } else { is_assume(inst) };
        let Some(inst) = insts(function).find(|inst| inst.span == edit.place.span && fits(inst)) else { return false };
        let text = print_inst(function, inst);
        for side in std::iter::once(Which::Target).chain((edit.place.side == Which::Source).then_some(Which::Source)) {
            let function = self.function_mut(side);
            let same: Vec<_> = insts(function).map(|inst| print_inst(function, inst) == text).collect();
            let mut same = same.into_iter();
            for block in &mut function.blocks {
                block.insts.retain_mut(|inst| match (same.next(), edit.flag) {
                    (Some(true), Some((_, flag))) => {
                        toggle(&mut inst.op, flag);
                        true
                    }
                    (same, _) => same == Some(false),
                });
            }
        }
        true
    }
}
