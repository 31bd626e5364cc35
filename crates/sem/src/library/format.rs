//! The `printf` family, for formats of plain text, `%c` and `%s`. Calls that print the same text are the same event.

use super::scan;
use super::table::unversioned;
use crate::Unknown;
use crate::attr::{self, Rule};
use crate::call;
use crate::call::Site;
use crate::call::{Effects, Passed};
use crate::exec::EventKind;
use crate::exec::{Exec, Guide, Res};
use crate::memory;
use crate::memory::Contents;
use crate::value;
use crate::value::{Lane, scalar_width};
use llrefine_ir::{Attr, Attribute, Type};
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

/// These are modelled only where a call was replaced. Otherwise one side might know a text that the other does not.
pub(super) fn printing_function<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    site: Site<'a>,
    args: &[Lane],
) -> Res<Option<Lane>> {
    let name = plain_name(site.name());
    if matches!(name, "sprintf" | "snprintf") && super::usage(x).count_differs(site.name()) {
        return print_to_memory(x, site, args, name == "snprintf");
    }
    if !prints(name) || !super::usage(x).lost().any(prints) {
        return Ok(None);
    }
    let (text, stream) = match name {
        "printf" => (formatted(x, site, args, 0)?, None),
        "fprintf" => (formatted(x, site, args, 1)?, Some(0)),
        "puts" => (Some([string(x, site, args, 0)?, vec![Piece::Byte(x.byte(b'\n'))]].concat()), None),
        "fputs" => (Some(string(x, site, args, 0)?), Some(1)),
        "fwrite" => (block_of_text(x, site, args)?, Some(3)),
        _ => (Some(vec![Piece::Byte(x.w.slice(args[0], 0, 8))]), (name == "fputc").then_some(1)),
    };
    match text {
        // A call that prints nothing may stand for any number of calls.
        Some(text) if text.is_empty() && name != "fputs" => {
            if let Some(at) = stream {
                let rule = Rule::AtCall(Attr::Flag(Attribute::NonNull), plain_name(site.name()).into(), Some(at));
                attr::perhaps_undefined_if(x, Term::TRUE, rule, &[args[at].bits]);
            }
            Ok(Some(zero_result(x, site)))
        }
        Some(text) if text.is_empty() || super::usage(x).gained().any(prints) => {
            print(x, guide, site, args, &text, stream).map(Some)
        }
        _ => {
            let replaced = super::usage(x).gained().any(prints);
            x.w.approximate_if(x.w.t.bool(replaced), format!("what @{name} prints is not known"));
            Ok(None)
        }
    }
}

fn zero_result<'a>(x: &mut Exec<'a, '_>, site: Site<'a>) -> Lane {
    super::count_result(x, site, Term::FALSE)
}

fn string<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, args: &[Lane], at: usize) -> Res<Vec<Piece>> {
    scan::string_length(x, site, (at, args[at]), None)?;
    Ok(match scan::literal(x, args[at])? {
        Some(text) => text.into_iter().map(|byte| Piece::Byte(x.byte(byte))).collect(),
        None => vec![Piece::String(at)],
    })
}

/// The bytes that `fwrite` is given, if their number is known.
fn block_of_text<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, args: &[Lane]) -> Res<Option<Vec<Piece>>> {
    const MAX_BYTES: u64 = 1 << 12;
    let count = match [1, 2].map(|at| x.w.t.as_u64(args[at].bits)) {
        [Some(0), _] | [_, Some(0)] => 0,
        [Some(size), Some(count)] if size.saturating_mul(count) <= MAX_BYTES => size * count,
        _ => return Ok(None),
    };
    let length = x.w.t.int(x.w.address_bits, count);
    memory::check_range(x, site, (0, args[0]), length, false);
    let bytes = memory::read_value(x, args[0], &Type::Array { len: count, elem: Type::Int(8).into() }, 1)?;
    // LLVM passes a single byte to `fputc`, where it must be well defined.
    let piece = |byte| Piece::Byte(if count == 1 { attr::defined(x, byte, "printing poison or undef") } else { byte });
    Ok(Some(bytes.into_iter().map(piece).collect()))
}

/// The text of the format at argument `at`, with the arguments after it put in.
fn formatted<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, args: &[Lane], at: usize) -> Res<Option<Vec<Piece>>> {
    let Some(format) = scan::literal(x, args[at])? else { return Ok(None) };
    scan::string_length(x, site, (at, args[at]), None)?;
    let (mut text, mut format, mut rest) = (Vec::new(), format.into_iter(), at + 1..args.len());
    while let Some(byte) = format.next() {
        let conversion = if byte == b'%' { format.next() } else { Some(b'%') };
        if conversion == Some(b'%') {
            text.push(Piece::Byte(x.byte(byte)));
            continue;
        }
        match (conversion, rest.next().map(|at| (at, &site.inst.operands[at].ty))) {
            (Some(b'c'), Some((at, Type::Int(8..)))) => {
                let character = attr::defined(x, args[at], "printing poison or undef");
                text.push(Piece::Byte(x.w.slice(character, 0, 8)));
            }
            (Some(b's'), Some((at, Type::Ptr(_)))) => text.extend(string(x, site, args, at)?),
            _ => return Ok(None),
        }
    }
    Ok(Some(text))
}

/// Prints to the stream at an argument, or to the standard output.
fn print<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    site: Site<'a>,
    args: &[Lane],
    text: &[Piece],
    stream: Option<usize>,
) -> Res<Lane> {
    let locks = !site.name().ends_with("_unlocked");
    let (mut shape, mut lanes, mut passed) = (format!("print {} {locks}", stream.is_some()), Vec::new(), Vec::new());
    for piece in stream.map(Piece::String).iter().chain(text) {
        match *piece {
            Piece::Byte(byte) => lanes.push(x.w.as_number(byte)),
            Piece::String(at) => {
                shape += &format!(" {}", lanes.len());
                let mut promised = site.call.arg_attrs.get(at).cloned().unwrap_or_default();
                promised.0.push(Attr::Captures(Default::default()));
                passed.push(Passed::new(lanes.len(), &site.inst.operands[at], args[at], &promised));
                lanes.push(value::known_defined(x.w, args[at]));
                x.w.approximate_if(x.w.t.bool(Some(at) != stream), "the text that is printed is not known");
            }
        }
    }
    let mut handle = x.state.index;
    if !text.is_empty() {
        let effects = Effects::of(site, passed);
        let view = call::call_view(x, site, &effects);
        let mut event = x.new_event(EventKind::Call, &shape, lanes, view);
        (event.callee, event.address) = (Some("printf".into()), Some(Term::FALSE));
        handle = x.emit(guide, event);
        call::take_effect(x, site, &effects, handle);
        call::come_back(x, guide, site, handle, false)?;
    }
    // Each function tells of its success in its own way.
    let (function, width) = (x.w.intern(plain_name(site.name())), scalar_width(&x.module.layout, &site.inst.ty));
    let mut key = vec![handle, x.w.t.int(32, u64::from(function))];
    // `fwrite` counts items, and not bytes.
    key.extend((plain_name(site.name()) == "fwrite").then(|| args[2].bits));
    let result = x.w.input(Unknown::Printed, &key, width, 1);
    Ok(x.w.number(result))
}

/// `sprintf`, and with `limited` `snprintf`.
fn print_to_memory<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, args: &[Lane], limited: bool) -> Res<Option<Lane>> {
    let Some(mut text) = formatted(x, site, args, 1 + usize::from(limited))? else { return Ok(None) };
    let (mut length, mut ends) = (x.w.t.zero(x.w.address_bits), true);
    let mut cut = 0;
    if limited {
        let is_known = text.iter().all(|piece| matches!(piece, Piece::Byte(_)));
        let Some(room) = x.w.t.as_u64(args[1].bits).filter(|_| is_known) else { return Ok(None) };
        let kept = room.saturating_sub(1).min(text.len() as u64);
        (cut, ends) = (text.len() as u64 - kept, room > 0);
        text.truncate(kept as usize);
    }
    let (mut run, zero) = (Vec::new(), x.byte(0));
    for piece in text {
        ends = matches!(piece, Piece::Byte(_));
        match piece {
            Piece::Byte(byte) => run.push(byte),
            Piece::String(at) => {
                length = put_bytes(x, site, args[0], length, std::mem::take(&mut run));
                let (to, own) =
                    (super::advanced(x.w, args[0], length), scan::string_length(x, site, (at, args[at]), None)?);
                let with_end = x.w.plus(own, 1);
                super::write::keep_apart(x, (to, with_end), (args[at], with_end));
                memory::transfer(x, site, [(0, to), (at, args[at])], with_end, false)?;
                length = x.w.t.add(length, own);
            }
        }
    }
    let count = run.len() as u64;
    run.extend(ends.then_some(zero));
    put_bytes(x, site, args[0], length, run);
    let length = x.w.plus(length, count + cut);
    Ok(Some(super::count_result(x, site, length)))
}

/// Writes bytes at an offset, and gives the offset after them.
fn put_bytes<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, start: Lane, offset: Term, bytes: Vec<Lane>) -> Term {
    let (to, length) = (super::advanced(x.w, start, offset), x.w.t.int(x.w.address_bits, bytes.len() as u64));
    let base = memory::address(x.w, to);
    let top = memory::mem(x.w, Contents::Table { base, bytes: bytes.into() });
    memory::overwrite(x, site, to, top, length);
    x.w.t.add(offset, length)
}
