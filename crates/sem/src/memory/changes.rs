//! A symbol that the two modules describe differently.

use super::globals::{MAX_TABLE, align_of, fixed_contents, size_of};
use crate::attr;
use crate::attr::Rule;
use crate::exec;
use crate::exec::{Exec, Res};
use llrefine_ir::Symbol;
use llrefine_ir::analysis::each_global;
use llrefine_ir::{Global, Linkage, Name, Operand, UnnamedAddr, Value};
use llrefine_term::Term;

/// Whether two constants of one type are the same, however each is written.
fn is_same_constant(a: &Value, b: &Value) -> bool {
    let elements = |value: &Value| match value {
        Value::Aggregate(items) => Some(items.iter().map(|item| item.value.clone()).collect::<Vec<_>>()),
        Value::Bytes(bytes) => Some(bytes.iter().map(|byte| Value::Bits(u64::from(*byte))).collect()),
        _ => None,
    };
    if a == b {
        return true;
    }
    match (elements(a), elements(b), a, b) {
        (Some(a), Some(b), ..) => a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| is_same_constant(a, b)),
        (Some(items), _, _, whole) | (_, Some(items), whole, _) => {
            let each = if let Value::Splat(item) = whole { &item.value } else { whole };
            items.iter().all(|item| is_same_constant(item, each))
        }
        _ => matches!((a, b), (Value::Zero, Value::Bits(0)) | (Value::Bits(0), Value::Zero)),
    }
}

/// Compares a global, and the constants that it points to. `is_reached` says that other modules can get at it
/// through a constant of theirs; a change that they can see is wrong whatever the function does.
pub(super) fn compare_global(x: &mut Exec, name: &Name, is_reached: bool) -> Res<()> {
    let (old_module, new_module, layout) = (x.source.module, x.target.module, &x.module.layout);
    if std::ptr::eq(old_module, new_module) || !x.globals.compared.insert(name.clone()) {
        return Ok(());
    }
    let changed = || format!("a change to the global @{name}");
    let (old, new) = match (old_module.global(name), new_module.global(name)) {
        (Some(old), Some(new)) => (old, new),
        (None, None) => return compare_other_symbol(x, name, is_reached),
        _ if [old_module, new_module].iter().all(|module| module.symbols.contains_key(name)) => {
            return x.unsupported(changed());
        }
        _ => return Ok(()),
    };
    // The type, the initializer and `externally_initialized` count by the size and the contents that they give.
    let Global {
        name: _,
        linkage: _,
        unnamed_addr,
        address_space,
        constant,
        thread_local,
        externally_initialized: _,
        ty: _,
        init: _,
        align: _,
        span: _,
        extra: _,
    } = new;
    let is_visible = is_reached || !matches!(old.linkage, Linkage::Internal | Linkage::Private);
    let is_placed_alike =
        (size_of(layout, old), old.address_space, old.constant) == (size_of(layout, new), *address_space, *constant);
    if !is_placed_alike || align_of(layout, new) < align_of(layout, old) && new.align.is_some() {
        return x.unsupported(changed());
    }
    let alignments = [old, new].map(|global| align_of(layout, global));
    compare_linking(x, name, [old, new].map(|it| (it.linkage, it.init.is_some())), alignments);
    if old.unnamed_addr == UnnamedAddr::None && *unnamed_addr != UnnamedAddr::None && *constant {
        x.w.assume("nothing depends on the address of a constant that the target marks `unnamed_addr`");
    }
    let differs = match (fixed_contents(old), fixed_contents(new)) {
        _ if old.thread_local != *thread_local => Some(true),
        (Some(before), Some(after)) => contents_differ(x, before, after, is_visible)?,
        (Some(_), None) => {
            attr::perhaps_undefined_if(x, x.w.t.bool(!x.w.is_source()), Rule::ChangedGlobal(name.clone()), &[]);
            Some(false)
        }
        (None, Some(_)) => None,
        (None, None) => {
            if old
                .init
                .as_ref()
                .zip(new.init.as_ref())
                .is_some_and(|(old, new)| !is_same_constant(&old.value, &new.value))
            {
                x.w.assume(&format!("the change to the initializer of @{name} is right, which only `--module` checks"));
            }
            // A pointer that the variable starts with may be loaded from it.
            let mut named = Vec::new();
            old.init.iter().for_each(|init| each_global(&init.value, &mut |name| named.push(name)));
            named.into_iter().try_for_each(|name| compare_global(x, name, is_visible))?;
            Some(false)
        }
    };
    match differs {
        Some(false) => {}
        Some(true) if is_visible => {
            x.undefined_if(
                x.w.t.bool(!x.w.is_source()),
                "this global is another in the target, and other modules can tell",
            );
        }
        _ => return x.unsupported(changed()),
    }
    Ok(())
}

/// What the linker makes of a symbol, given each side's linkage and whether it has a definition, and each side's alignment.
fn compare_linking(x: &mut Exec, name: &Name, linkages: [(Linkage, bool); 2], [old_align, new_align]: [u64; 2]) {
    let [was_settled, is_settled] =
        linkages.map(|(linkage, is_defined)| is_defined && !super::is_interposable(linkage));
    // The source's may be another module's, and the target's is its own. Only a definition can be aligned further.
    let may_be_another = is_settled && !was_settled && linkages[1].0 != Linkage::AvailableExternally;
    let may_be_misaligned = new_align < old_align || new_align > old_align && !is_settled;
    // The source's definition was sure to be the one that runs, and the target leaves the choice to the linker.
    let is_lost =
        was_settled && !is_settled && matches!(linkages[0].0, Linkage::External | Linkage::Internal | Linkage::Private);
    if (may_be_another || is_lost || may_be_misaligned) && !x.w.is_source() {
        attr::perhaps_undefined_if(x, Term::TRUE, Rule::ChangedGlobal(name.clone()), &[]);
    } else if new_align > old_align {
        x.w.assume("a global's alignment is as the target declares it");
    }
}

/// Compares a function, apart from its body and its attributes, or an alias.
fn compare_other_symbol(x: &mut Exec, name: &Name, is_reached: bool) -> Res<()> {
    let (old_module, new_module) = (x.source.module, x.target.module);
    match (old_module.symbols.get(name), new_module.symbols.get(name)) {
        (Some(Symbol::Function(old)), Some(Symbol::Function(new))) => {
            let both = [&old_module.functions[*old], &new_module.functions[*new]];
            let alignments = both.map(|function| x.module.layout.function_pointer_align(function.align));
            compare_linking(x, name, both.map(|function| (function.linkage, !function.is_declaration())), alignments);
            if both[0].unnamed_addr != UnnamedAddr::Global && both[1].unnamed_addr == UnnamedAddr::Global {
                x.w.assume("nothing depends on the address of a function that the target marks `unnamed_addr`");
            }
        }
        (Some(Symbol::Alias(old)), Some(Symbol::Alias(new))) => {
            let (old, new) = (&old_module.aliases[*old], &new_module.aliases[*new]);
            if (&old.target, old.ifunc) != (&new.target, new.ifunc) {
                return x.unsupported(format!("a change to the alias @{name}"));
            }
            let mut named = Vec::new();
            each_global(&old.target.value, &mut |name| named.push(name));
            named.into_iter().try_for_each(|name| compare_global(x, name, is_reached))?;
        }
        (Some(_), Some(_)) => return x.unsupported(format!("a change to what kind of symbol @{name} is")),
        (None, _) | (_, None) => {}
    }
    Ok(())
}

/// Whether two initializers give different bytes, if that is clear.
fn contents_differ(x: &mut Exec, old: &Operand, new: &Operand, is_visible: bool) -> Res<Option<bool>> {
    if old.ty == new.ty && is_same_constant(&old.value, &new.value) {
        let mut named = Vec::new();
        each_global(&old.value, &mut |name| named.push(name));
        named.into_iter().try_for_each(|name| compare_global(x, name, is_visible))?;
        return Ok(Some(false));
    }
    let mut names_globals = false;
    [old, new].iter().for_each(|init| each_global(&init.value, &mut |_| names_globals = true));
    if names_globals || x.module.layout.alloc_size(&old.ty) > MAX_TABLE {
        return Ok(None);
    }
    let (mut before, mut after) = (Vec::new(), Vec::new());
    x.lay_out(old, &mut before)?;
    x.lay_out(new, &mut after)?;
    let bytes: Vec<Term> = before.iter().zip(&after).map(|(old, new)| exec::lane_differs(x.w, *old, *new)).collect();
    let differs = x.w.t.any(bytes);
    Ok(x.w.t.as_u64(differs).map(|differs| differs == 1))
}
