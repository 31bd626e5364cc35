//! Variable arguments. A `va_list` is plain memory; `va_arg` takes its first word for a cursor into the arguments.

use crate::Unknown;
use crate::attr;
use crate::call::Site;
use crate::exec::{Exec, Res};
use crate::memory;
use crate::memory::BLOCK_BITS;
use crate::memory::HANDLE_BITS;
use crate::memory::Reach;
use crate::value::{Lane, Val};
use llrefine_ir::{Inst, Operand, Type};
use llrefine_term::Term;

const NOT_STARTED: &str = "a `va_list` is used that is not started";

/// The words in a `va_list` of the target machine.
fn va_list_words(x: &Exec) -> u64 {
    let triple = x.module.triple.as_deref().unwrap_or("");
    let is_pointer = ["windows", "win32", "mingw"].iter().any(|system| triple.contains(system));
    match triple.split('-').next() {
        Some("x86_64") if !is_pointer => 3,
        Some("aarch64" | "arm64") if !is_pointer && !triple.contains("apple") => 4,
        Some("powerpc") if !triple.contains("aix") => 3,
        Some("s390x") => 4,
        _ => 1,
    }
}

fn va_list_length(x: &mut Exec) -> Term {
    x.w.t.int(x.w.address_bits, va_list_words(x) * u64::from(x.w.address_bits / 8))
}

/// LangRef "llvm.va_start". Each word is an input, and may be a pointer to where the arguments were saved.
pub(super) fn va_start<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, list: Lane) {
    let length = va_list_length(x);
    memory::check_range(x, site, (0, list), length, true);
    x.promises.shares_variable_arguments |= x.w.sets.contains(list.targets, crate::FOREIGN);
    for word in 0..va_list_words(x) {
        let key = x.w.t.int(8, word);
        let bits = x.w.input(Unknown::VaList, &[key], x.w.address_bits, 0);
        let (number, block) = (x.w.number(bits), x.w.input(Unknown::VaListBlock, &[key], BLOCK_BITS, 0));
        let value = memory::with_unknown_block(x.w, number, block, &[]);
        let place = memory::offset_pointer(x.w, list, word * u64::from(x.w.address_bits / 8));
        memory::write_value(x, place, &Type::Ptr(0), &[value], 1, Term::TRUE);
    }
}

pub(super) fn va_copy<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, to: Lane, from: Lane) -> Res<()> {
    words(x, site.inst, &site.inst.operands[1], from)?;
    let length = va_list_length(x);
    memory::transfer(x, site, [(0, to), (1, from)], length, true)
}

pub(super) fn va_end<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, list: Lane) -> Res<()> {
    words(x, site.inst, &site.inst.operands[0], list)?;
    let (length, poison) = (va_list_length(x), x.w.poison(8));
    memory::fill(x, site, list, poison, length);
    Ok(())
}

/// The words of a list, which is about to change. The first is the cursor, and the others must go with it.
fn words<'a>(x: &mut Exec<'a, '_>, inst: &'a Inst, operand: &'a Operand, list: Lane) -> Res<Vec<Lane>> {
    let (length, size) = (va_list_length(x), x.w.address_bits / 8);
    memory::check_access(x, Reach { inst, operand, pointer: list, length, align: 1 }, false, Term::TRUE);
    let mut words = Vec::new();
    for at in 0..va_list_words(x) {
        let place = memory::offset_pointer(x.w, list, at * u64::from(size));
        let word = memory::read_bytes(x, place, size, 1, true)?;
        words.push(attr::defined(x, word, NOT_STARTED));
    }
    Ok(words)
}

/// LangRef "va_arg": undefined unless the caller passed another argument, of this type.
pub(crate) fn va_arg<'a>(x: &mut Exec<'a, '_>, inst: &'a Inst) -> Res<Val> {
    let (operand, key) = (&inst.operands[0], x.w.intern(&inst.ty.to_string()));
    let list = x.operand(operand)?[0];
    let (words, key) = (self::words(x, inst, operand, list)?, x.w.t.int(HANDLE_BITS, u64::from(key)));
    let (cursor, state) = (words[0], words.iter().map(|word| word.bits).collect::<Vec<_>>());
    let passed = x.w.input(Unknown::Passed, &[&state[..], &[key]].concat(), 1, 1);
    let missing = x.w.t.not(passed);
    x.undefined_if(missing, "`va_arg` of an argument that was not passed");
    let length = va_list_length(x);
    memory::check_access(x, Reach { inst, operand, pointer: list, length, align: 1 }, true, Term::TRUE);
    let next = memory::offset_pointer(x.w, cursor, 1);
    memory::write_value(x, list, &Type::Ptr(0), &[next], 1, Term::TRUE);
    let usual = x.w.t.as_u64(cursor.bits).map_or(0, |position| !position % (1 << HANDLE_BITS));
    let handle = x.w.input(Unknown::VariableArgument, &state, HANDLE_BITS, usual);
    Ok(x.answer(handle, &inst.ty))
}
