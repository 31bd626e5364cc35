//! Searches through bytes of memory. The first bytes are spelled out; where the search ends after them is an unknown
//! function of the place and the memory, on which no counterexample may rest.

use crate::Unknown;
use crate::call::Site;
use crate::exec::{Exec, Res};
use crate::memory;
use crate::value;
use crate::value::Lane;
use crate::world::World;
use llrefine_term::Term;
use smallvec::SmallVec;

/// How many bytes of unknown value are spelled out: usually, and where the search is known to end within so many.
const OPEN_STEPS: u64 = 8;
const BOUNDED_STEPS: u64 = 128;
/// How many of known value.
const KNOWN_STEPS: u64 = 1 << 13;

/// What ends a search.
#[derive(Clone, Copy)]
pub enum Until<'t> {
    Among(&'t [Term]),
    Outside(&'t [Term]),
    /// The bytes of two ranges differ, or with `strings` are zero.
    Differ {
        strings: bool,
    },
    Poison,
}

pub struct Scan {
    /// Where it ends, which is the limit unless it `stopped`.
    pub index: Term,
    pub stopped: Term,
    /// The bytes that it stopped at.
    pub bytes: [Term; 2],
    /// Whether it met poison or undef.
    pub spoilt: Term,
    /// Each step that is spelled out: when it is taken, and its bytes.
    pub steps: Vec<(Term, SmallVec<[Lane; 2]>)>,
    /// When it goes on past those.
    pub beyond: Term,
}

fn byte_at(x: &mut Exec, pointer: Lane, offset: u64) -> Res<Lane> {
    let place = memory::offset_pointer(x.w, pointer, offset);
    memory::read_bytes(x, place, 1, 1, false)
}

fn is_past_the_end(w: &mut World, pointer: Lane, offset: u64) -> bool {
    let length = w.t.int(w.address_bits, offset + 1);
    memory::in_bounds(w, pointer, length) == Term::FALSE
}

/// The text of a string whose bytes are all known.
pub(super) fn literal(x: &mut Exec, pointer: Lane) -> Res<Option<Vec<u8>>> {
    let mut text = Vec::new();
    while (text.len() as u64) < KNOWN_STEPS && !is_past_the_end(x.w, pointer, text.len() as u64) {
        let byte = byte_at(x, pointer, text.len() as u64)?;
        match x.w.t.as_u64(byte.bits).filter(|_| byte.poison == Term::FALSE) {
            Some(0) => return Ok(Some(text)),
            Some(byte) => text.push(byte as u8),
            None => break,
        }
    }
    Ok(None)
}

/// The most bytes that a search can pass without undefined behaviour, if that is few.
fn few_bytes(w: &World, starts: &[Lane], limit: Option<Term>) -> Option<u64> {
    let most = |term: Term| w.t.unsigned_range(term).1.to_u64();
    let room = |start: &Lane| {
        let objects = memory::objects_of(w, start.targets);
        let sizes = objects.iter().map(|id| most(memory::object(w, *id).size).unwrap_or(u64::MAX));
        sizes.max().filter(|_| objects.len() == w.sets.len(start.targets))
    };
    starts.iter().filter_map(room).chain(limit.and_then(most)).min().filter(|bytes| *bytes <= BOUNDED_STEPS)
}

fn ends_at(w: &mut World, until: Until, bytes: &[Lane]) -> Term {
    let t = &mut w.t;
    match until {
        Until::Among(set) | Until::Outside(set) => {
            let hits: Vec<Term> = set.iter().map(|member| t.eq(bytes[0].bits, *member)).collect();
            let hit = t.any(hits);
            if matches!(until, Until::Among(_)) { hit } else { t.not(hit) }
        }
        Until::Differ { strings } => {
            let zeros: Vec<Term> = bytes.iter().filter(|_| strings).map(|byte| t.is_zero(byte.bits)).collect();
            let differ = t.ne(bytes[0].bits, bytes[1].bits);
            t.any(zeros.into_iter().chain([differ]))
        }
        Until::Poison => t.any(bytes.iter().map(|byte| byte.poison)),
    }
}

/// What names the bytes from `offset` past a pointer on.
pub(super) fn place_name(x: &mut Exec, pointer: Lane, offset: u64) -> Res<[Term; 3]> {
    let mut memory = None;
    for (here, region, _) in memory::regions(x.w, pointer).into_iter().rev() {
        let contents = memory::contents(x, region)?;
        let handle = memory::handle_of(x.w, contents);
        memory = Some(memory.map_or(handle, |other| x.w.t.ite(here, handle, other)));
    }
    let (memory, address) = (memory.unwrap_or(x.state.index), memory::address(x.w, pointer));
    Ok([memory, pointer.block, x.w.plus(address, offset)])
}

/// An unknown index of at least `from`.
fn far_index(w: &mut World, name: Unknown, kind: u32, args: &[Term], from: u64) -> Term {
    let distance = w.app(name, &[kind], args, w.address_bits - 1);
    let distance = w.t.zext(distance, w.address_bits);
    w.plus(distance, from)
}

/// The search from `from` on.
fn far_scan(x: &mut Exec, starts: &[Lane], limit: Option<Term>, until: Until, from: u64) -> Res<Scan> {
    let places: Vec<[Term; 3]> = starts.iter().map(|start| place_name(x, *start, from)).collect::<Res<_>>()?;
    let mut args = places.concat();
    let (kind, set) = match until {
        Until::Among(set) => (0, set),
        Until::Outside(set) => (1, set),
        Until::Differ { strings } => (2 + u32::from(strings), &[][..]),
        Until::Poison => (4, &[][..]),
    };
    args.extend(set);
    let index = far_index(x.w, Unknown::EndOfSearch, kind, &args, from);
    let mut bytes = [0, 1].map(|side| x.w.app(Unknown::ByteFound, &[kind, side], &args, 8));
    if let Until::Among([.., last]) = until {
        let found = bytes[0];
        bytes[0] = set.iter().fold(*last, |other, member| {
            let this = x.w.t.eq(found, *member);
            x.w.t.ite(this, *member, other)
        });
    } else if let [a, b] = &places[..] {
        let same: Vec<Term> = a.iter().zip(b).map(|(a, b)| x.w.t.eq(*a, *b)).collect();
        let same = x.w.t.all(same);
        bytes[1] = x.w.t.ite(same, bytes[0], bytes[1]);
    }
    let within = |x: &mut Exec, index| limit.map_or(Term::TRUE, |limit| x.w.t.ult(index, limit));
    let mut spoilt = Term::FALSE;
    for place in &places {
        let first = far_index(x.w, Unknown::FirstIllDefinedByte, 0, place, from);
        let (met, inside) = (x.w.t.ule(first, index), within(x, first));
        let this = x.w.t.and(met, inside);
        spoilt = x.w.t.or(spoilt, this);
    }
    let stopped = if matches!(until, Until::Among([])) { Term::FALSE } else { within(x, index) };
    let index = x.w.t.ite(stopped, index, limit.unwrap_or(index));
    Ok(Scan { index, stopped, bytes, spoilt, steps: Vec::new(), beyond: Term::TRUE })
}

/// Searches one range, or two side by side, for at most `limit` bytes. Bounds are left to the caller.
pub(super) fn scan(x: &mut Exec, starts: &[Lane], limit: Option<Term>, until: Until) -> Res<Scan> {
    let few = few_bytes(x.w, starts, limit);
    let (mut steps, mut stops, mut open, mut going) = (Vec::new(), Vec::new(), 0, Term::TRUE);
    let (mut spoilt, mut exhausted) = (Term::FALSE, false);
    loop {
        let count = steps.len() as u64;
        let position = x.w.t.int(x.w.address_bits, count);
        let within = limit.map_or(Term::TRUE, |limit| x.w.t.ult(position, limit));
        going = x.w.t.and(going, within);
        exhausted |= few == Some(count) || starts.iter().any(|start| is_past_the_end(x.w, *start, count));
        if going == Term::FALSE || exhausted || count == KNOWN_STEPS || few.is_none() && open == OPEN_STEPS {
            break;
        }
        let mut bytes: SmallVec<[Lane; 2]> = starts.iter().map(|it| byte_at(x, *it, count)).collect::<Res<_>>()?;
        value::separate(x.w, &mut bytes);
        for byte in &bytes {
            let ill_defined = value::ill_defined(x.w, *byte);
            let met = x.w.t.and(going, ill_defined);
            spoilt = x.w.t.or(spoilt, met);
        }
        open += u64::from(bytes.iter().any(|byte| x.w.t.as_const(byte.bits).is_none()));
        let ends = ends_at(x.w, until, &bytes);
        stops.push((position, x.w.t.and(within, ends)));
        steps.push((going, bytes));
        going = x.w.and_not(going, ends);
    }
    let count = x.w.t.int(x.w.address_bits, steps.len() as u64);
    let zero = x.w.t.zero(8);
    // A search that leaves its block stops there, so that the check of its range fails.
    let mut scan =
        Scan { index: count, stopped: going, bytes: [zero; 2], spoilt, steps: Vec::new(), beyond: Term::FALSE };
    if going != Term::FALSE && !exhausted {
        let far = far_scan(x, starts, limit, until, steps.len() as u64)?;
        let (stopped, met) = (x.w.t.and(going, far.stopped), x.w.t.and(going, far.spoilt));
        scan = Scan { stopped, spoilt: x.w.t.or(spoilt, met), beyond: going, ..far };
    }
    if let Some(limit) = limit {
        scan.index = x.w.t.ite(going, scan.index, limit);
    }
    for ((position, stop), (_, bytes)) in stops.into_iter().zip(&steps).rev() {
        scan.index = x.w.t.ite(stop, position, scan.index);
        scan.stopped = x.w.t.or(stop, scan.stopped);
        for (found, byte) in scan.bytes.iter_mut().zip(bytes) {
            *found = x.w.t.ite(stop, byte.bits, *found);
        }
    }
    Ok(Scan { steps, ..scan })
}

pub(super) fn approximate_long_search(w: &mut World, condition: Term) {
    w.approximate_if(condition, format!("only the first {OPEN_STEPS} unknown bytes of a string are followed"));
}

/// A search through the arguments at the given positions that looks at each byte in turn, so that those bytes must be
/// there and well defined.
pub(super) fn search<'a>(
    x: &mut Exec<'a, '_>,
    site: Site<'a>,
    starts: &[(usize, Lane)],
    limit: Option<Term>,
    until: Until,
) -> Res<Scan> {
    let pointers: Vec<Lane> = starts.iter().map(|start| value::known_defined(x.w, start.1)).collect();
    let scan = self::scan(x, &pointers, limit, until)?;
    approximate_long_search(x.w, scan.beyond);
    let last = x.w.t.zext(scan.stopped, x.w.address_bits);
    let length = if limit.is_some() { x.w.t.add(scan.index, last) } else { x.w.plus(scan.index, 1) };
    starts.iter().for_each(|start| memory::check_range(x, site, *start, length, false));
    x.undefined_if(scan.spoilt, "a library function looks at a poison or undef byte");
    Ok(scan)
}

/// The length of the string that argument `at` points to, up to a limit.
pub(super) fn string_length<'a>(
    x: &mut Exec<'a, '_>,
    site: Site<'a>,
    string: (usize, Lane),
    limit: Option<Term>,
) -> Res<Term> {
    let zero = x.w.t.zero(8);
    Ok(search(x, site, &[string], limit, Until::Among(&[zero]))?.index)
}
