//! The `printf` family, for formats of plain text, `%c` and `%s`. Calls that print the same text are the same event.

use super::table::unversioned;
use crate::call::Site;
use crate::call::{Effects, Passed};
use crate::exec::EventKind;
use crate::exec::{Exec, Guide, Res};
use crate::memory::Contents;
use crate::value::{Lane, scalar_width};
use llrefine_ir::{Attr, Attrs, Type};
use llrefine_term::Term;

#[derive(Clone, Copy)]
enum Piece {
    Byte(Lane),
    /// The string that this argument points to.
    String(usize),
}

/// The function that a variant stands for.
fn plain_name(name: &str) -> &str {
    match unversioned(name).trim_start_matches("__small_").trim_end_matches("_unlocked") {
        "iprintf" => "printf",
        "fiprintf" => "fprintf",
        "siprintf" => "sprintf",
        "putc" => "fputc",
        name => name,
    }
}

fn prints(name: &str) -> bool {
    matches!(plain_name(name), "printf" | "fprintf" | "puts" | "fputs" | "putchar" | "fputc" | "fwrite")
}

impl<'a> Exec<'a, '_> {
    /// These are modelled only where a call was replaced. Otherwise one side might know a text that the other does not.
    pub(super) fn printing_function(
        &mut self,
        guide: &mut dyn Guide<'a>,
        site: Site<'a>,
        args: &[Lane],
    ) -> Res<Option<Lane>> {
        let name = plain_name(site.name());
        if matches!(name, "sprintf" | "snprintf") && self.usage().count_differs(site.name()) {
            return self.print_to_memory(site, args, name == "snprintf");
        }
        if !prints(name) || !self.usage().lost().any(prints) {
            return Ok(None);
        }
        let (text, stream) = match name {
            "printf" => (self.formatted(site, args, 0)?, None),
            "fprintf" => (self.formatted(site, args, 1)?, Some(0)),
            "puts" => (Some([self.string(site, args, 0)?, vec![Piece::Byte(self.byte(b'\n'))]].concat()), None),
            "fputs" => (Some(self.string(site, args, 0)?), Some(1)),
            "fwrite" => (self.block_of_text(site, args)?, Some(3)),
            _ => (Some(vec![Piece::Byte(self.w.slice(args[0], 0, 8))]), (name == "fputc").then_some(1)),
        };
        match text {
            // A call that prints nothing may stand for any number of calls.
            Some(text) if text.is_empty() && name != "fputs" => Ok(Some(self.zero_result(site))),
            Some(text) if text.is_empty() || self.usage().gained().any(prints) => {
                self.print(guide, site, args, &text, stream).map(Some)
            }
            _ => {
                let replaced = self.usage().gained().any(prints);
                self.w.doubt(self.w.t.bool(replaced), format!("what @{name} prints is not known"));
                Ok(None)
            }
        }
    }

    fn zero_result(&mut self, site: Site<'a>) -> Lane {
        self.count_result(site, Term::FALSE)
    }

    fn string(&mut self, site: Site<'a>, args: &[Lane], at: usize) -> Res<Vec<Piece>> {
        self.string_length(site, (at, args[at]), None)?;
        Ok(match self.literal(args[at])? {
            Some(text) => text.into_iter().map(|byte| Piece::Byte(self.byte(byte))).collect(),
            None => vec![Piece::String(at)],
        })
    }

    /// The bytes that `fwrite` is given, if their number is known.
    fn block_of_text(&mut self, site: Site<'a>, args: &[Lane]) -> Res<Option<Vec<Piece>>> {
        const MAX_BYTES: u64 = 1 << 12;
        let count = match [1, 2].map(|at| self.w.t.as_u64(args[at].bits)) {
            [Some(0), _] | [_, Some(0)] => 0,
            [Some(size), Some(count)] if size.saturating_mul(count) <= MAX_BYTES => size * count,
            _ => return Ok(None),
        };
        let length = self.w.t.int(self.w.address_bits, count);
        self.check_range(site, (0, args[0]), length, false);
        let bytes = self.read_value(args[0], &Type::Array { len: count, elem: Type::Int(8).into() }, 1)?;
        // Passing such a byte to `fputc` would be undefined too.
        Ok(Some(bytes.into_iter().map(|byte| Piece::Byte(self.defined(byte, "printing poison or undef"))).collect()))
    }

    /// The text of the format at argument `at`, with the arguments after it put in.
    fn formatted(&mut self, site: Site<'a>, args: &[Lane], at: usize) -> Res<Option<Vec<Piece>>> {
        let Some(format) = self.literal(args[at])? else { return Ok(None) };
        self.string_length(site, (at, args[at]), None)?;
        let (mut text, mut format, mut rest) = (Vec::new(), format.into_iter(), at + 1..args.len());
        while let Some(byte) = format.next() {
            let conversion = if byte == b'%' { format.next() } else { Some(b'%') };
            if conversion == Some(b'%') {
                text.push(Piece::Byte(self.byte(byte)));
                continue;
            }
            match (conversion, rest.next().map(|at| (at, &site.inst.operands[at].ty))) {
                (Some(b'c'), Some((at, Type::Int(8..)))) => {
                    let character = self.defined(args[at], "printing poison or undef");
                    text.push(Piece::Byte(self.w.slice(character, 0, 8)));
                }
                (Some(b's'), Some((at, Type::Ptr(_)))) => text.extend(self.string(site, args, at)?),
                _ => return Ok(None),
            }
        }
        Ok(Some(text))
    }

    /// Prints to the stream at an argument, or to the standard output.
    fn print(
        &mut self,
        guide: &mut dyn Guide<'a>,
        site: Site<'a>,
        args: &[Lane],
        text: &[Piece],
        stream: Option<usize>,
    ) -> Res<Lane> {
        let locks = !site.name().ends_with("_unlocked");
        let (mut shape, mut lanes, mut passed) =
            (format!("print {} {locks}", stream.is_some()), Vec::new(), Vec::new());
        let kept = Attrs(vec![Attr::Captures(Default::default())]);
        for piece in stream.map(Piece::String).iter().chain(text) {
            match *piece {
                Piece::Byte(byte) => lanes.push(self.w.as_number(byte)),
                Piece::String(at) => {
                    shape += &format!(" {}", lanes.len());
                    passed.push(Passed::new(lanes.len(), &site.inst.operands[at], args[at], &kept));
                    lanes.push(self.w.known_defined(args[at]));
                    self.w.doubt(self.w.t.bool(Some(at) != stream), "the text that is printed is not known");
                }
            }
        }
        let mut handle = self.state.index;
        if !text.is_empty() {
            let effects = Effects::of(site, passed);
            let view = self.call_view(site, &effects);
            let mut event = self.new_event(EventKind::Call, &shape, lanes, view);
            (event.callee, event.address) = (Some("printf".into()), Some(Term::FALSE));
            handle = self.emit(guide, event);
            self.take_effect(site, &effects, handle);
            self.come_back(guide, site, handle, false)?;
        }
        // Each function tells of its success in its own way.
        let (function, width) =
            (self.w.intern(plain_name(site.name())), scalar_width(&self.module.layout, &site.inst.ty));
        let mut key = vec![handle, self.w.t.int(32, u64::from(function))];
        // `fwrite` counts items, and not bytes.
        key.extend((plain_name(site.name()) == "fwrite").then(|| args[2].bits));
        let result = self.w.input("printed", &key, width, 1);
        Ok(self.w.number(result))
    }

    /// `sprintf`, and with `limited` `snprintf`.
    fn print_to_memory(&mut self, site: Site<'a>, args: &[Lane], limited: bool) -> Res<Option<Lane>> {
        let Some(mut text) = self.formatted(site, args, 1 + usize::from(limited))? else { return Ok(None) };
        let (mut length, mut ends) = (self.w.t.zero(self.w.address_bits), true);
        let mut cut = 0;
        if limited {
            let is_known = text.iter().all(|piece| matches!(piece, Piece::Byte(_)));
            let Some(room) = self.w.t.as_u64(args[1].bits).filter(|_| is_known) else { return Ok(None) };
            let kept = room.saturating_sub(1).min(text.len() as u64);
            (cut, ends) = (text.len() as u64 - kept, room > 0);
            text.truncate(kept as usize);
        }
        let (mut run, zero) = (Vec::new(), self.byte(0));
        for piece in text {
            ends = matches!(piece, Piece::Byte(_));
            match piece {
                Piece::Byte(byte) => run.push(byte),
                Piece::String(at) => {
                    length = self.put_bytes(site, args[0], length, std::mem::take(&mut run));
                    let (to, own) = (self.advanced(args[0], length), self.string_length(site, (at, args[at]), None)?);
                    let with_end = self.w.plus(own, 1);
                    self.transfer(site, [(0, to), (at, args[at])], with_end, false)?;
                    length = self.w.t.add(length, own);
                }
            }
        }
        let count = run.len() as u64;
        run.extend(ends.then_some(zero));
        self.put_bytes(site, args[0], length, run);
        let length = self.w.plus(length, count + cut);
        Ok(Some(self.count_result(site, length)))
    }

    /// Writes bytes at an offset, and gives the offset after them.
    fn put_bytes(&mut self, site: Site<'a>, start: Lane, offset: Term, bytes: Vec<Lane>) -> Term {
        let (to, length) = (self.advanced(start, offset), self.w.t.int(self.w.address_bits, bytes.len() as u64));
        let base = self.w.address(to);
        let top = self.w.mem(Contents::Table { base, bytes: bytes.into() });
        self.overwrite(site, to, top, length);
        self.w.t.add(offset, length)
    }
}
