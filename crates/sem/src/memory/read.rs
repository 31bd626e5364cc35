//! Reading the log of writes.

use super::apart::{self, Extent};
use super::blocks;
use super::log;
use crate::Unknown;
use crate::exec;
use crate::memory::BLOCK_BITS;
use crate::memory::{Contents, Escaped, Location, Mem, Query};
use crate::value;
use crate::value::Lane;
use crate::world::World;
use llrefine_term::Term;

/// Without `Precision::bytes`, a read passes at most this many writes.
const COARSE_STEPS: usize = 512;
/// The most queries that one read may lead to. Each copy that it may have come through doubles them.
const MOST_QUERIES: usize = 50_000;
/// How many of the target's loads the source may take its reading from.
const TARGET_LOADS: usize = 6;

/// How a read lies to a written range.
enum Overlap {
    None,
    /// It starts this many bytes after the range's start, and they share a byte.
    At(i64),
    Unknown,
}

/// The bytes that `query` asks for, as one lane. `anything` lists the objects that a pointer there could reach.
pub fn read(w: &mut World, mem: Mem, query: Query, anything: &Escaped) -> Lane {
    let key = (mem, query, w.role);
    if let Some(lane) = w.memories.answers.get(&key) {
        return *lane;
    }
    let (outer, asked) = (w.memories.asked_before, w.memories.answers.len());
    w.memories.asked_before = outer.or(Some(asked));
    let lane = if outer.is_some_and(|before| asked - before > MOST_QUERIES) {
        w.approximate_anywhere_if(Term::TRUE, "a load may come from too many places");
        summarised_bytes(w, mem, query, anything)
    } else {
        walk(w, mem, query, anything)
    };
    w.memories.asked_before = outer;
    w.memories.answers.insert(key, lane);
    lane
}

fn walk(w: &mut World, mut mem: Mem, query: Query, anything: &Escaped) -> Lane {
    let exact = w.precision.bytes || query.floor.is_some();
    for step in 0.. {
        let beyond = query.floor.map_or(step > COARSE_STEPS, |floor| mem <= floor);
        let is_write = |node: &Contents| matches!(node, Contents::Store { .. } | Contents::Overlay { .. });
        let node = w.memories.node(mem).clone();
        if beyond && !w.precision.bytes && (is_write(&node) || matches!(node, Contents::Either { .. })) {
            break;
        }
        let (before, at, length) = match node {
            Contents::Unknown { handle, escaped, has_own_undef } => {
                return unknown_bytes(w, handle, query, &escaped, has_own_undef);
            }
            Contents::Uninitialised => return value::undef(w, &[query.at.address], query.size * 8),
            Contents::Whole { address, value, parts } => {
                let is_whole = address == query.at.address && w.t.width(value.bits) == query.size * 8;
                return if is_whole { value } else { read(w, parts, query, anything) };
            }
            Contents::Fill(byte) => {
                let mut bytes = vec![byte; query.size as usize];
                value::separate(w, &mut bytes);
                return w.join_parts(&bytes);
            }
            Contents::Table { base, bytes } => {
                let offset = w.t.sub(query.at.address, base);
                if !exact && bytes.len() > 64 && w.t.as_const(offset).is_none() {
                    break;
                }
                return look_up(w, &bytes, offset, query.size);
            }
            Contents::Either { condition, yes, no } => {
                let (yes, no) = (read(w, yes, query, anything), read(w, no, query, anything));
                return w.pick(condition, yes, no);
            }
            Contents::Store { before, at, value, .. } => {
                (before, at, Some(w.t.int(w.address_bits, u64::from(w.t.width(value.bits) / 8))))
            }
            Contents::Overlay { before, at, length, .. } => (before, at, length),
        };
        match overlap(w, query, at, length) {
            Overlap::None => mem = before,
            Overlap::At(offset) => return read_across(w, mem, query, offset, length, anything),
            Overlap::Unknown if exact => return read_maybe(w, mem, query, anything),
            Overlap::Unknown => break,
        }
    }
    summarised_bytes(w, mem, query, anything)
}

/// What a node holds, as an unknown of which nothing is said.
fn summarised_bytes(w: &mut World, mem: Mem, query: Query, anything: &Escaped) -> Lane {
    let handle = log::handle_of(w, mem);
    unknown_bytes(w, handle, query, anything, w.memories.has_own_undef(mem))
}

fn overlap(w: &mut World, query: Query, at: Location, length: Option<Term>) -> Overlap {
    // A concrete run passes thousands of stores, so those far away are dismissed without making terms.
    if let (Some(read), Some(written), Some(length)) =
        (w.t.as_u64(query.at.address), w.t.as_u64(at.address), length.and_then(|length| w.t.as_u64(length)))
        && (length.max(u64::from(query.size))..1 << (w.address_bits - 1)).contains(&read.abs_diff(written))
    {
        return Overlap::None;
    }
    if let Some(size) = length.and_then(|length| w.t.as_u64(length)?.try_into().ok())
        && apart::is_proved_apart(w, Extent { at: query.at, size: query.size }, Extent { at, size })
    {
        return Overlap::None;
    }
    let same_block = w.t.eq(query.at.block, at.block);
    let Some(length) = length.filter(|_| same_block != Term::FALSE) else {
        return match same_block {
            Term::FALSE => Overlap::None,
            Term::TRUE => Overlap::At(0),
            _ => Overlap::Unknown,
        };
    };
    if same_block != Term::TRUE && w.t.split_offset(query.at.address).0 != w.t.split_offset(at.address).0 {
        return Overlap::Unknown;
    }
    let distance = w.t.sub(query.at.address, at.address);
    let offset = w.t.as_const(distance).and_then(|distance| distance.to_i64());
    let length_now = w.t.as_const(length).and_then(|length| length.to_i64()).filter(|length| *length >= 0);
    match (offset, length_now) {
        (Some(offset), _) if offset <= -i64::from(query.size) => Overlap::None,
        (Some(offset), Some(length)) if offset >= length || length == 0 => Overlap::None,
        (Some(offset), Some(_)) if same_block == Term::TRUE => Overlap::At(offset),
        (None, Some(_)) => {
            let last = u64::from(query.size - 1);
            let (distance, reach) = (w.plus(distance, last), w.plus(length, last));
            if w.t.ult(distance, reach) == Term::FALSE { Overlap::None } else { Overlap::Unknown }
        }
        _ => Overlap::Unknown,
    }
}

fn sub_query(w: &mut World, query: Query, offset: u32, size: u32) -> Query {
    let address = w.plus(query.at.address, u64::from(offset));
    let align = if offset == 0 { query.align } else { query.align.min(1 << offset.trailing_zeros()) };
    Query { at: Location { address, ..query.at }, size, align, pointer: query.pointer && offset == 0, ..query }
}

/// Reads where the position relative to the latest write is known.
fn read_across(w: &mut World, mem: Mem, query: Query, offset: i64, length: Option<Term>, anything: &Escaped) -> Lane {
    let length = length.and_then(|length| w.t.as_u64(length)).map_or(i64::MAX, |length| length as i64);
    let first = if offset < 0 { -offset } else { length - offset };
    if first < i64::from(query.size) {
        let first = first as u32;
        let parts = [sub_query(w, query, 0, first), sub_query(w, query, first, query.size - first)];
        let mut parts = parts.map(|part| read(w, mem, part, anything));
        if w.memories.correlated {
            value::separate(w, &mut parts);
        }
        return w.join_parts(&parts);
    }
    match *w.memories.node(mem) {
        Contents::Store { value, .. } => w.part(value, offset as u32 * 8, query.size * 8),
        _ => read_top(w, mem, query, anything),
    }
}

fn read_top(w: &mut World, overlay: Mem, mut query: Query, anything: &Escaped) -> Lane {
    let Contents::Overlay { at, top, from, .. } = *w.memories.node(overlay) else {
        unreachable!("only an overlay has a top")
    };
    if let Some(from) = from {
        let distance = w.t.sub(query.at.address, at.address);
        query.at = Location { block: from.block, address: w.t.add(from.address, distance) };
        query.align = 1;
    }
    read(w, top, query, anything)
}

/// Reads where the latest write may or may not cover the place.
fn read_maybe(w: &mut World, mem: Mem, query: Query, anything: &Escaped) -> Lane {
    let size = u64::from(query.size);
    let (before, at, length, whole) = match *w.memories.node(mem) {
        Contents::Store { before, at, align, value } => {
            // Two aligned accesses either miss each other, or the smaller lies within the larger.
            let written = u64::from(w.t.width(value.bits) / 8);
            let nested = size.is_power_of_two() && written.is_multiple_of(size) && align.min(query.align) >= size;
            (before, at, Some(w.t.int(w.address_bits, written)), nested)
        }
        Contents::Overlay { before, at, length, .. } => (before, at, length, length.is_none()),
        _ => unreachable!("only a write may miss"),
    };
    if size > 1 && !whole {
        return read_bytewise(w, mem, query, anything);
    }
    let distance = w.t.sub(query.at.address, at.address);
    let within = match length {
        Some(length) if w.t.as_u64(length) == Some(size) => w.t.eq(query.at.address, at.address),
        Some(length) => w.t.ult(distance, length),
        None => Term::TRUE,
    };
    let same_block = w.t.eq(query.at.block, at.block);
    let hit = w.t.and(same_block, within);
    let written = match *w.memories.node(mem) {
        Contents::Store { value, .. } => {
            let count = w.t.width(value.bits) / 8 / query.size;
            let parts: Vec<Lane> = (0..count).map(|n| w.part(value, n * query.size * 8, query.size * 8)).collect();
            select_among(w, &parts, distance, query.size.trailing_zeros())
        }
        _ => read_top(w, mem, query, anything),
    };
    let older = read(w, before, query, anything);
    w.pick(hit, written, older)
}

fn read_bytewise(w: &mut World, mem: Mem, query: Query, anything: &Escaped) -> Lane {
    let mut bytes = Vec::new();
    for offset in 0..query.size {
        let byte = sub_query(w, query, offset, 1);
        bytes.push(read(w, mem, byte, anything));
    }
    if w.memories.correlated {
        value::separate(w, &mut bytes);
    }
    w.join_parts(&bytes)
}

/// `lanes[index >> low]`, for an index in range.
pub(crate) fn select_among(w: &mut World, lanes: &[Lane], index: Term, low: u32) -> Lane {
    let half = lanes.len().next_power_of_two() / 2;
    if half == 0 {
        return lanes[0];
    }
    let position = low + half.trailing_zeros();
    let bit = if position < w.t.width(index) { w.t.extract(index, position, 1) } else { Term::FALSE };
    match bit {
        Term::FALSE => select_among(w, &lanes[..half], index, low),
        Term::TRUE if lanes.len() == half * 2 => select_among(w, &lanes[half..], index, low),
        _ => {
            let upper = select_among(w, &lanes[half..], index, low);
            let lower = select_among(w, &lanes[..half], index, low);
            w.pick(bit, upper, lower)
        }
    }
}

fn look_up(w: &mut World, table: &[Lane], offset: Term, size: u32) -> Lane {
    if table.is_empty() {
        return w.poison(size * 8);
    }
    let mut bytes = Vec::new();
    for n in 0..u64::from(size) {
        let index = w.plus(offset, n);
        bytes.push(select_among(w, table, index, 0));
    }
    value::separate(w, &mut bytes);
    w.join_parts(&bytes)
}

/// What the environment left in memory: any bytes, poison and undef among them.
fn unknown_bytes(w: &mut World, handle: Term, query: Query, escaped: &Escaped, has_own_undef: bool) -> Lane {
    if w.sampler.is_some() {
        return exec::sampled_bytes(w, handle, query);
    }
    if w.precision.bytes && query.size > 1 {
        let mut bytes = Vec::new();
        for offset in 0..query.size {
            let byte = sub_query(w, query, offset, 1);
            bytes.push(unknown_bytes(w, handle, byte, escaped, has_own_undef));
        }
        return w.join_parts(&bytes);
    }
    let (args, size) = ([handle, query.at.block, query.at.address], query.size);
    let bits = w.app(Unknown::Data, &[], &args, size * 8);
    let mut lane = w.number(bits);
    // A loop, or writes that were not looked through, may have stored poison, whatever the inputs hold.
    let summarised = w.instance_of(handle) > 0 || w.is(handle, Unknown::Memory);
    if !w.precision.machine_target && !w.precision.clean_memory || summarised {
        lane.poison = w.app(Unknown::Poison, &[size], &args, 1);
    }
    if query.pointer {
        // Two pointers never start in one word, so provenance can be kept by the word.
        let low = (w.address_bits / 8).max(1).ilog2();
        let word = w.t.extract(query.at.address, low, w.address_bits - low);
        let number = w.app(Unknown::Provenance, &[], &[handle, query.at.block, word], BLOCK_BITS);
        lane = blocks::with_unknown_block(w, lane, number, escaped);
    }
    if !w.precision.undef_environment && !has_own_undef {
        return lane;
    }
    let undef = w.app(Unknown::Undef, &[size], &args, 1);
    let reading = (!w.precision.expand).then(|| reading_in_memory(w, handle, query, bits));
    value::maybe_undef(w, lane, undef, reading)
}

/// Two loads of the target read independently even where their places turn out equal. The source may read as any
/// load of the target from the same place did; a comparison of memories reads each place once.
fn reading_in_memory(w: &mut World, handle: Term, query: Query, data: Term) -> Term {
    let width = query.size * 8;
    let mut reading = w.app(Unknown::Reading, &[], &[handle, query.at.block, query.at.address], width);
    if query.floor.is_some() || w.is_source() && w.memories.reads_by_place {
        return reading;
    }
    let own = w.var_of(Unknown::Reading, &[data], 0, width);
    if !w.is_source() {
        w.memories.target_loads.push((handle, query.at, w.guards.term(w.here), own));
        w.memories.target_readings.insert(own);
        return own;
    }
    if w.memories.target_readings.contains(&own) {
        w.memories.taken_readings.insert(own);
        return own;
    }
    if w.precision.vectors {
        // A window loads from the very places that the target does, so another place is another reading.
        return reading;
    }
    let limit = if w.precision.bytes { TARGET_LOADS * 4 } else { TARGET_LOADS };
    let fits = |load: &&(Term, Location, Term, Term)| {
        let is_free = w.precision.bytes || !w.memories.taken_readings.contains(&load.3);
        load.0 == handle && w.t.width(load.3) == width && is_free
    };
    let tgt: Vec<_> = w.memories.target_loads.iter().filter(fits).take(limit).copied().collect();
    for (_, at, guard, tgt_reading) in tgt.into_iter().rev() {
        if value::may_adopt(w, guard) && value::may_adopt(w, tgt_reading) {
            let same = [w.t.eq(at.block, query.at.block), w.t.eq(at.address, query.at.address), guard];
            let same = w.t.all(same);
            reading = w.t.ite(same, tgt_reading, reading);
        }
    }
    reading
}

/// Sets whether the source's loads read each place once, as a comparison of memories does. Gives the earlier setting.
pub fn read_undef_by_place(w: &mut World, by_place: bool) -> bool {
    if w.memories.reads_by_place != by_place {
        w.memories.answers.clear();
    }
    std::mem::replace(&mut w.memories.reads_by_place, by_place)
}
