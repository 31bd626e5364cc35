//! Variable arguments. A `va_list` is plain memory; `va_arg` takes its first word for a cursor into the arguments.

use crate::call::Site;
use crate::exec::{Exec, Res};
use crate::memory::BLOCK_BITS;
use crate::memory::HANDLE_BITS;
use crate::memory::Reach;
use crate::value::{Lane, Val};
use llrefine_ir::{Inst, Operand, Type};
use llrefine_term::Term;

const NOT_STARTED: &str = "a `va_list` is used that is not started";

impl<'a> Exec<'a, '_> {
    /// The words in a `va_list` of the target machine.
    fn va_list_words(&self) -> u64 {
        let triple = self.module.triple.as_deref().unwrap_or("");
        let is_pointer = ["windows", "win32", "mingw"].iter().any(|system| triple.contains(system));
        match triple.split('-').next() {
            Some("x86_64") if !is_pointer => 3,
            Some("aarch64" | "arm64") if !is_pointer && !triple.contains("apple") => 4,
            Some("powerpc") if !triple.contains("aix") => 3,
            Some("s390x") => 4,
            _ => 1,
        }
    }

    fn va_list_length(&mut self) -> Term {
        self.w.t.int(self.w.address_bits, self.va_list_words() * u64::from(self.w.address_bits / 8))
    }

    /// LangRef "llvm.va_start". Each word is an input, and may be a pointer to where the arguments were saved.
    pub(crate) fn va_start(&mut self, site: Site<'a>, list: Lane) {
        let length = self.va_list_length();
        self.check_range(site, (0, list), length, true);
        for word in 0..self.va_list_words() {
            let key = self.w.t.int(8, word);
            let bits = self.w.input("va_list", &[key], self.w.address_bits, 0);
            let (number, block) = (self.w.number(bits), self.w.input("va_list's block", &[key], BLOCK_BITS, 0));
            let value = self.w.with_unknown_block(number, block, &[]);
            let place = self.offset_pointer(list, word * u64::from(self.w.address_bits / 8));
            self.write_value(place, &Type::Ptr(0), &[value], 1, Term::TRUE);
        }
    }

    pub(crate) fn va_copy(&mut self, site: Site<'a>, to: Lane, from: Lane) -> Res<()> {
        self.cursor(site.inst, &site.inst.operands[1], from)?;
        let length = self.va_list_length();
        self.transfer(site, [(0, to), (1, from)], length, true)
    }

    pub(crate) fn va_end(&mut self, site: Site<'a>, list: Lane) -> Res<()> {
        self.cursor(site.inst, &site.inst.operands[0], list)?;
        let (length, poison) = (self.va_list_length(), self.w.poison(8));
        self.fill(site, list, poison, length);
        Ok(())
    }

    /// The first word of a list, which is about to change.
    fn cursor(&mut self, inst: &'a Inst, operand: &'a Operand, list: Lane) -> Res<Lane> {
        let length = self.w.t.int(self.w.address_bits, u64::from(self.w.address_bits / 8));
        self.check_access(Reach { inst, operand, pointer: list, length, align: 1 }, false, Term::TRUE);
        let word = self.read_bytes(list, self.w.address_bits / 8, 1, true)?;
        Ok(self.defined(word, NOT_STARTED))
    }

    /// LangRef "va_arg": undefined unless the caller passed another argument, of this type.
    pub(crate) fn va_arg(&mut self, inst: &'a Inst) -> Res<Val> {
        let (operand, key) = (&inst.operands[0], self.w.intern(&inst.ty.to_string()));
        let list = self.operand(operand)?[0];
        let (cursor, key) = (self.cursor(inst, operand, list)?, self.w.t.int(HANDLE_BITS, u64::from(key)));
        let passed = self.w.input("passed", &[cursor.bits, key], 1, 1);
        let missing = self.w.t.not(passed);
        self.undefined_if(missing, "`va_arg` of an argument that was not passed");
        let length = self.va_list_length();
        self.check_access(Reach { inst, operand, pointer: list, length, align: 1 }, true, Term::TRUE);
        let next = self.offset_pointer(cursor, 1);
        self.write_value(list, &Type::Ptr(0), &[next], 1, Term::TRUE);
        let usual = self.w.t.as_u64(cursor.bits).map_or(0, |position| !position % (1 << HANDLE_BITS));
        let handle = self.w.input("variable argument", &[cursor.bits], HANDLE_BITS, usual);
        Ok(self.answer(handle, &inst.ty))
    }
}
