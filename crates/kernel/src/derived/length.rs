//! A call of `strlen` as the loop that it stands for. Wherever the loop is defined, the call is too, and gives the same.

use llrefine_ir::edit::{callee, insts, insts_mut};
use llrefine_ir::{Attr, Attribute, Attrs, Function, Linkage, Module, Name, Op, StringAttribute, Symbol, Type, Value};
use llrefine_sem::Side;

const STRLEN: &str = "strlen";
const AS_A_LOOP: &str = "strlen.loop";

fn body(width: u32) -> Option<Function> {
    let text = format!(
        "define internal i{width} @{AS_A_LOOP}(ptr %text) {{
        entry:
          br label %next
        next:
          %length = phi i{width} [ 0, %entry ], [ %longer, %next ]
          %place = getelementptr i8, ptr %text, i{width} %length
          %byte = load i8, ptr %place, align 1
          %ends = icmp eq i8 %byte, 0
          %longer = add i{width} %length, 1
          br i1 %ends, label %done, label %next
        done:
          ret i{width} %length
        }}"
    );
    llrefine_ir::parse::parse(&text).ok()?.module.functions.pop()
}

/// LangRef "nobuiltin": whether these attributes may take away the meaning of a name.
fn hides_library(attrs: &Attrs) -> bool {
    attrs.0.iter().any(|attr| match attr {
        Attr::Text(key, _) => key.is(StringAttribute::NoBuiltins) || key.is(StringAttribute::NoBuiltinNamed),
        other => other.kind() == Some(Attribute::NoBuiltin),
    })
}

/// The target's module, with a loop for each `strlen` that the function at `at` calls.
pub(super) fn as_loops(source: Side, target: Side, at: usize) -> Option<Module> {
    let declared = target.module.function(STRLEN).filter(|function| function.is_declaration())?;
    (declared.linkage == Linkage::External).then_some(())?;
    let Type::Int(width) = declared.signature.ret else { return None };
    let mut defined = body(width).filter(|defined| defined.signature == declared.signature)?;
    let calls = insts(target.function).filter(|inst| callee(inst) == Some(STRLEN)).filter_map(|inst| inst.call());
    let mut in_force =
        calls.map(|call| &call.attrs).chain([&declared.attrs, &source.function.attrs, &target.function.attrs]);
    let is_name_free = [source, target].iter().all(|side| !side.module.symbols.contains_key(AS_A_LOOP));
    let is_own = source.module.function(STRLEN).is_some_and(|function| !function.is_declaration());
    if in_force.any(hides_library) || is_own || !is_name_free || width != target.module.layout.index_bits(0) {
        return None;
    }
    // The library's function ends and calls nothing back. The loop must keep whatever else is promised of it.
    let is_true = |attr: &Attr| {
        matches!(attr.kind(), Some(Attribute::MustProgress | Attribute::NoCallback | Attribute::WillReturn))
    };
    defined.attrs = Attrs(declared.attrs.0.iter().filter(|attr| !is_true(attr)).cloned().collect());
    (defined.ret_attrs, defined.param_attrs) = (declared.ret_attrs.clone(), declared.param_attrs.clone());
    defined.convention.clone_from(&declared.convention);

    let mut module = target.module.clone();
    for inst in insts_mut(&mut module.functions[at]).filter(|inst| callee(inst) == Some(STRLEN)) {
        if let Op::Call(call) = &mut inst.op {
            call.callee.value = Value::Global(Name::from(AS_A_LOOP));
        }
    }
    module.symbols.insert(defined.name.clone(), Symbol::Function(module.functions.len()));
    module.functions.push(defined);
    Some(module)
}
