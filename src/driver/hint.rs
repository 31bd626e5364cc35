//! Looks for one small change that makes an incorrect transformation correct. A hint is given only when it is proved.

use super::Trials;
use crate::verify::{Side, Verdict};
use llrefine_ir::edit::{self, Annotation, Slot, What, annotations, insts, remove_annotations};
use llrefine_ir::span::Span;
use llrefine_ir::{Attr, Attribute, Function, Op, Type, ValueId, local_name};

/// The most changes of one kind that are tried.
const MOST: usize = 8;

struct Search<'a> {
    source: Side<'a>,
    target: Side<'a>,
    blamed: Option<Span>,
    trials: &'a Trials,
}

/// `blamed` is the place in the target that the counterexample points at.
pub fn hint(source: Side, target: Side, blamed: Option<Span>, trials: &Trials) -> Option<String> {
    let search = Search { source, target, blamed, trials };
    search.drop_one().or_else(|| search.freeze_one()).or_else(|| search.mark_one())
}

/// As in "`nsw` on %r".
pub fn describe(function: &Function, annotation: &Annotation) -> String {
    let name = |id: usize| local_name(&function.values[id].name);
    let inst = annotation.inst.and_then(|at| insts(function).nth(at));
    let holder = match (inst, &annotation.what) {
        (Some(inst), What::Attr(Slot::Parameter(at), _)) => format!("argument {} of the {}", at + 1, inst.op.keyword()),
        (Some(inst), _) => inst.result.map_or_else(|| format!("the {}", inst.op.keyword()), |id| name(id.0 as usize)),
        (None, What::Attr(Slot::Parameter(at), _)) => name(*at),
        (None, What::Attr(Slot::Result, _)) => "the result".into(),
        (None, _) => "the function".into(),
    };
    format!("`{}` on {holder}", annotation.what)
}

impl Search<'_> {
    fn verdict(&self, source: &Function, target: &Function) -> Verdict {
        let (source, target) = (Side { function: source, ..self.source }, Side { function: target, ..self.target });
        let outcome = self.trials.verify(source, target);
        if outcome.vacuous { Verdict::Unknown } else { outcome.verdict }
    }

    fn drop_one(&self) -> Option<String> {
        let (source, target) = (self.source.function, self.target.function);
        let spans: Vec<_> = insts(target).map(|inst| inst.span).collect();
        let line = |one: &Annotation| one.inst.map_or(target.span, |at| spans[at]).line;
        let own = annotations(source);
        let mut all = annotations(target);
        // Promises of the head that the source makes too are the callers' to keep.
        all.retain(|one| one.inst.is_some() || !own.contains(one));
        all.retain(|one| match &one.what {
            What::Attr(_, attr) => !matches!(attr.keyword(), "" | "zeroext" | "signext" | "inreg" | "byval" | "sret"),
            What::Metadata(kind) => !kind.is(llrefine_ir::MetadataKind::Debug),
            _ => true,
        });
        all.sort_by_key(|one| line(one).abs_diff(self.blamed.map_or(0, |span| span.line)));
        let without = |unwanted: &[Annotation]| {
            let mut target = target.clone();
            remove_annotations(&mut target, unwanted);
            self.verdict(source, &target)
        };
        // If dropping them all does not help, dropping one cannot.
        if all.len() > 1 && without(&all) == Verdict::Incorrect {
            return None;
        }
        let found = all.chunks(1).take(MOST).find(|one| without(one) == Verdict::Correct)?;
        Some(format!("correct without {}", describe(target, &found[0])))
    }

    fn freeze_one(&self) -> Option<String> {
        let target = self.target.function;
        let params = (0..target.signature.params.len() as u32).map(ValueId);
        let blamed = insts(target).filter(|inst| Some(inst.span) == self.blamed).flat_map(|inst| &inst.operands);
        let operands = blamed.filter_map(|operand| match operand.value {
            llrefine_ir::Value::Local(id) => Some(id),
            _ => None,
        });
        let results = insts(target).filter(|inst| inst.op != Op::Freeze && !inst.op.is_terminator());
        let mut tried = Vec::new();
        for id in operands.chain(params).chain(results.filter_map(|inst| inst.result)) {
            let marked = target.param_attrs.get(id.0 as usize).is_some_and(|attrs| attrs.has(Attribute::NoUndef));
            if marked || tried.contains(&id) || tried.len() == MOST {
                continue;
            }
            tried.push(id);
            if self.verdict(self.source.function, &frozen(target, id)) == Verdict::Correct {
                let name = local_name(&target.values[id.0 as usize].name);
                return Some(format!("correct if the target uses `freeze {name}` in place of {name}"));
            }
        }
        None
    }

    fn mark_one(&self) -> Option<String> {
        let source = self.source.function;
        let mut unmarked =
            (0..source.param_attrs.len()).filter(|at| !source.param_attrs[*at].has(Attribute::NoUndef)).take(MOST);
        let found = unmarked.find(|at| {
            let mut source = source.clone();
            source.param_attrs[*at].0.push(Attr::Flag(Attribute::NoUndef));
            self.verdict(&source, self.target.function) == Verdict::Correct
        })?;
        Some(format!("correct if {} is `noundef`", local_name(&source.values[found].name)))
    }
}

/// With every use of a value going through one `freeze`.
fn frozen(function: &Function, value: ValueId) -> Function {
    let ty: &Type = &function.values[value.0 as usize].ty;
    let mut stand_in = None;
    edit::rewrite(function, |builder, ordinal, mut inst| {
        if ordinal == 0 && (value.0 as usize) < function.param_attrs.len() {
            stand_in = Some(builder.freeze(edit::local(value, ty)));
        }
        if let Some(stand_in) = &stand_in {
            let uses = edit::uses_mut(&mut inst).filter(|operand| operand.value == llrefine_ir::Value::Local(value));
            uses.for_each(|operand| *operand = stand_in.clone());
        }
        if inst.result == Some(value) {
            builder.wrap(inst, |builder, raw| _ = builder.freeze(raw));
        } else {
            builder.push(inst);
        }
    })
}
