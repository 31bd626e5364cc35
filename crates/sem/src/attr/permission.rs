//! LangRef "memory(...)", "readnone", "readonly", "writeonly": the accesses that each running function allows.

use super::provenance;
use super::rule;
use super::{Bounds, Rule, allowed, through_parameter};
use crate::Unknown;
use crate::call;
use crate::exec::Exec;
use crate::memory;
use crate::memory::ObjectKind;
use crate::value::Lane;
use llrefine_ir::analysis::Origin;
use llrefine_ir::{Access, Attr, Attribute, Attrs, Operand};
use llrefine_term::Term;

const RULED_OUT: &str = "an access that an attribute of the function rules out";

fn permits(access: Access, write: bool) -> bool {
    if write { access.write } else { access.read }
}

pub(crate) fn restricts_memory(x: &Exec) -> bool {
    let restricted = |attrs: &Attrs| {
        through_parameter(attrs) != Access { read: true, write: true } || attrs.has(Attribute::DeadOnReturn)
    };
    x.callers().any(|function| function.attrs.has(Attribute::Memory) || function.param_attrs.iter().any(restricted))
}

/// Checks an access where `active` holds. Gives when a read is sure to see poison, as where only writing is allowed.
pub(crate) fn keep_memory_promises(x: &mut Exec, operand: &Operand, pointer: Lane, write: bool, active: Term) -> Term {
    let mut hidden = Term::FALSE;
    for (depth, origin) in if restricts_memory(x) { provenance::origins(x, operand) } else { Vec::new() } {
        let function = x.frames[depth].function;
        let mut rules = location_rules(x, (depth, origin), pointer, write);
        for (parameter, attrs) in function.param_attrs.iter().enumerate() {
            let access = through_parameter(attrs);
            if !permits(access, write) {
                let based = provenance::based_on(x, (depth, origin), pointer, parameter);
                rules.push((Rule::Through { parameter, write }, access, based));
            } else if write && depth == 0 && attrs.has(Attribute::DeadOnReturn) {
                let mut based = provenance::based_on(x, (depth, origin), pointer, parameter);
                if !is_newly_promised(x, parameter, Attribute::DeadOnReturn) {
                    // Both sides make the promise. With `noalias`, the memory is simply not compared.
                    let is_exclusive = x.source.function.param_attrs[parameter].has(Attribute::NoAlias);
                    based = Bounds::at_most(if is_exclusive { Term::FALSE } else { based.may });
                }
                let (lost, rule) =
                    (rule::both(x.w, based, Bounds::exactly(active)), Attr::Flag(Attribute::DeadOnReturn));
                let why = "`dead_on_return` turns what is written here into poison";
                rule::undefined_within(x, lost, why, Rule::Own(rule, Some(parameter)), &[]);
            }
        }
        for (rule, access, applies) in rules {
            let broken = rule::both(x.w, applies, Bounds::exactly(active));
            if write || !access.write {
                rule::undefined_within(x, broken, RULED_OUT, rule, &[pointer.bits]);
            } else {
                // What the function has written itself, it may read back.
                rule::perhaps_undefined_if(x, broken.may, rule, &[pointer.bits]);
                let is_first = x.w.precision.expand && !may_have_written(x, depth);
                hidden = x.w.t.or(hidden, if is_first { broken.sure } else { Term::FALSE });
            }
        }
    }
    hidden
}

/// Whether anything may have written memory that the function at `depth` did not allocate.
fn may_have_written(x: &Exec, depth: usize) -> bool {
    let calls = x.run.events.iter().any(|event| event.address.is_some());
    let to_caller = |pointer: Lane| {
        let objects = memory::objects_of(x.w, pointer.targets);
        objects.len() < x.w.sets.len(pointer.targets)
            || objects.iter().any(|id| x.frames[depth..].iter().all(|frame| !frame.stack.contains(id)))
    };
    let stores = x.run.touches.iter().any(|touch| touch.write && to_caller(touch.pointer));
    calls || stores || !x.w.quiet_calls[x.w.role as usize].is_empty()
}

/// Whether this is the target, and a parameter of it has an attribute that the source's lacks.
pub(crate) fn is_newly_promised(x: &Exec, parameter: usize, kind: Attribute) -> bool {
    !x.w.is_source()
        && x.target.function.param_attrs[parameter].has(kind)
        && !x.source.function.param_attrs[parameter].has(kind)
}

/// Whether a block that seems to be the caller's may be one that a callee has allocated meanwhile.
pub(crate) fn may_own_unknown_blocks(x: &Exec) -> bool {
    x.promises.has_unmodelled_block || !x.w.precision.expand && x.w.blocks.may_allocate
}

/// The locations of `memory(...)` that forbid the access, each with what it allows and whether the pointer is in it.
fn location_rules(
    x: &mut Exec,
    (depth, origin): (usize, Origin),
    pointer: Lane,
    write: bool,
) -> Vec<(Rule, Access, Bounds)> {
    let memory = allowed(x.frames[depth].function.attrs.0.iter());
    if [memory.argmem, memory.errno, memory.other].into_iter().all(|access| permits(access, write)) {
        return Vec::new();
    }
    let mut outside = is_outside(x, depth, pointer, write);
    if !write && outside != Term::FALSE {
        let is_constant = is_callers_constant(x, pointer);
        outside = x.w.and_not(outside, is_constant);
    }
    // The function may use a block that it has allocated, which is told from the caller's only if the allocator is modelled.
    let may_be_own = origin.unknown && may_own_unknown_blocks(x);
    let outside = if may_be_own { Bounds::at_most(outside) } else { Bounds::exactly(outside) };
    let by_argument = match memory.argmem == memory.other {
        true if !permits(memory.errno, write) && !permits(memory.other, write) => Bounds::ALWAYS,
        _ => based_on_any(x, (depth, origin), pointer),
    };
    let mut otherwise = Bounds { sure: x.w.t.not(by_argument.may), may: x.w.t.not(by_argument.sure) };
    let mut of_the_rest = memory.other;
    if permits(memory.errno, write) != permits(memory.other, write) {
        let errno = call::errno_block(x.w);
        let (is_errno, elsewhere) = (x.w.t.eq(pointer.block, errno), x.w.t.ne(pointer.block, errno));
        let forbidden;
        (of_the_rest, forbidden) = match permits(memory.errno, write) {
            true => (memory.other, Bounds::exactly(elsewhere)),
            false => (memory.errno, Bounds::at_most(is_errno)),
        };
        otherwise = rule::both(x.w, otherwise, forbidden);
    }
    let locations = [(true, memory.argmem, by_argument), (false, of_the_rest, otherwise)];
    let forbidding = locations.into_iter().filter(|(_, access, _)| !permits(*access, write));
    forbidding
        .map(|(arguments, access, is_in)| {
            (Rule::Location { arguments, write }, access, rule::both(x.w, is_in, outside))
        })
        .collect()
}

fn based_on_any(x: &mut Exec, (depth, origin): (usize, Origin), pointer: Lane) -> Bounds {
    if origin.parameters != 0 && !origin.global && !origin.unknown && (depth == 0 || !origin.stack) {
        return Bounds::ALWAYS;
    }
    let mut any = Bounds::NEVER;
    for parameter in 0..x.frames[depth].function.param_attrs.len() {
        let based = provenance::based_on(x, (depth, origin), pointer, parameter);
        any = Bounds { sure: x.w.t.or(any.sure, based.sure), may: x.w.t.or(any.may, based.may) };
    }
    any
}

/// Whether the caller could observe the access. A function's own stack, and constants, are always allowed.
fn is_outside(x: &mut Exec, depth: usize, pointer: Lane, write: bool) -> Term {
    let first_allocation = x.frames[depth].first_allocation;
    let own: Vec<_> = x.frames[depth..].iter().flat_map(|frame| frame.stack.clone()).collect();
    // LangRef "byval": the copy belongs to the caller.
    let copies: Vec<_> = x.frames[depth + 1..].iter().flat_map(|frame| frame.copies.clone()).collect();
    memory::for_block(x.w, pointer, |w, object| {
        let is_exempt = |id| match memory::object(w, id).kind {
            ObjectKind::Exclusive | ObjectKind::Stack => own.contains(&id),
            ObjectKind::ByVal => !write || copies.contains(&id),
            ObjectKind::Heap => !crate::library::was_allocated_before(w, id, first_allocation),
            ObjectKind::Constant | ObjectKind::Function => true,
        };
        w.t.bool(!object.is_some_and(is_exempt))
    })
}

/// Whether a pointer that the environment supplied is into a global constant, which `memory(...)` lets any function read.
/// Such a block is otherwise modelled as a variable, so no counterexample may need one.
fn is_callers_constant(x: &mut Exec, pointer: Lane) -> Term {
    let is_unnamed = memory::for_block(x.w, pointer, |w, object| match object {
        Some(id) => w.t.bool(memory::object(w, id).kind == ObjectKind::Exclusive),
        None => {
            let first_unnamed = w.t.int(memory::BLOCK_BITS, memory::STATIC_BLOCKS);
            w.t.uge(pointer.block, first_unnamed)
        }
    });
    let is_constant = x.w.input(Unknown::ConstantBlock, &[pointer.block], 1, 0);
    let is_constant = x.w.t.and(is_unnamed, is_constant);
    x.w.approximate_if(is_constant, "it needs a pointer to a constant, which `memory(...)` lets any function read");
    is_constant
}
