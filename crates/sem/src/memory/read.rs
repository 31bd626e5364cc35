//! Reading the log of writes.

use crate::memory::BLOCK_BITS;
use crate::memory::{Contents, Escaped, Location, Mem, Query};
use crate::value::Lane;
use crate::world::World;
use llrefine_term::Term;

/// Without `Precision::bytes`, a read passes at most this many writes.
const COARSE_STEPS: usize = 512;
/// How many of the leader's loads the follower may take its reading from.
const LED_LOADS: usize = 6;

/// How a read lies to a written range.
enum Overlap {
    None,
    /// It starts this many bytes after the range's start, and they share a byte.
    At(i64),
    Unknown,
}

impl World {
    /// The bytes that `query` asks for, as one lane. `anything` lists the objects that a pointer there could reach.
    pub fn read(&mut self, mem: Mem, query: Query, anything: &Escaped) -> Lane {
        let key = (mem, query, self.role);
        if let Some(lane) = self.memories.answers.get(&key) {
            return *lane;
        }
        let lane = self.walk(mem, query, anything);
        self.memories.answers.insert(key, lane);
        lane
    }

    fn walk(&mut self, mut mem: Mem, query: Query, anything: &Escaped) -> Lane {
        let exact = self.precision.bytes || query.floor.is_some();
        for step in 0.. {
            let beyond = query.floor.map_or(step > COARSE_STEPS, |floor| mem <= floor);
            let is_write = |node: &Contents| matches!(node, Contents::Store { .. } | Contents::Overlay { .. });
            let node = self.memories.node(mem).clone();
            if beyond && !self.precision.bytes && (is_write(&node) || matches!(node, Contents::Either { .. })) {
                break;
            }
            let (before, at, length) = match node {
                Contents::Unknown { handle, escaped } => return self.unknown_bytes(handle, query, &escaped),
                Contents::Uninitialised => return self.undef(&[query.at.address], query.size * 8),
                Contents::Whole { address, value, parts } => {
                    let is_whole = address == query.at.address && self.t.width(value.bits) == query.size * 8;
                    return if is_whole { value } else { self.read(parts, query, anything) };
                }
                Contents::Fill(byte) => {
                    let mut bytes = vec![byte; query.size as usize];
                    self.separate(&mut bytes);
                    return self.join_parts(&bytes);
                }
                Contents::Table { base, bytes } => {
                    let offset = self.t.sub(query.at.address, base);
                    if !exact && bytes.len() > 64 && self.t.as_const(offset).is_none() {
                        break;
                    }
                    return self.look_up(&bytes, offset, query.size);
                }
                Contents::Either { condition, yes, no } => {
                    let (yes, no) = (self.read(yes, query, anything), self.read(no, query, anything));
                    return self.pick(condition, yes, no);
                }
                Contents::Store { before, at, value, .. } => {
                    (before, at, Some(self.t.int(self.address_bits, u64::from(self.t.width(value.bits) / 8))))
                }
                Contents::Overlay { before, at, length, .. } => (before, at, length),
            };
            match self.overlap(query, at, length) {
                Overlap::None => mem = before,
                Overlap::At(offset) => return self.read_across(mem, query, offset, length, anything),
                Overlap::Unknown if exact => return self.read_maybe(mem, query, anything),
                Overlap::Unknown => break,
            }
        }
        let handle = self.handle_of(mem);
        self.unknown_bytes(handle, query, anything)
    }

    fn overlap(&mut self, query: Query, at: Location, length: Option<Term>) -> Overlap {
        // A concrete run passes thousands of stores, so those far away are dismissed without making terms.
        if let (Some(read), Some(written), Some(length)) = (
            self.t.as_u64(query.at.address),
            self.t.as_u64(at.address),
            length.and_then(|length| self.t.as_u64(length)),
        ) && (length.max(u64::from(query.size))..1 << (self.address_bits - 1)).contains(&read.abs_diff(written))
        {
            return Overlap::None;
        }
        let same_block = self.t.eq(query.at.block, at.block);
        let Some(length) = length.filter(|_| same_block != Term::FALSE) else {
            return match same_block {
                Term::FALSE => Overlap::None,
                Term::TRUE => Overlap::At(0),
                _ => Overlap::Unknown,
            };
        };
        if same_block != Term::TRUE && self.t.split_offset(query.at.address).0 != self.t.split_offset(at.address).0 {
            return Overlap::Unknown;
        }
        let distance = self.t.sub(query.at.address, at.address);
        let offset = self.t.as_const(distance).and_then(|distance| distance.to_i64());
        let length_now = self.t.as_const(length).and_then(|length| length.to_i64()).filter(|length| *length >= 0);
        match (offset, length_now) {
            (Some(offset), _) if offset <= -i64::from(query.size) => Overlap::None,
            (Some(offset), Some(length)) if offset >= length || length == 0 => Overlap::None,
            (Some(offset), Some(_)) if same_block == Term::TRUE => Overlap::At(offset),
            (None, Some(_)) => {
                let last = u64::from(query.size - 1);
                let (distance, reach) = (self.plus(distance, last), self.plus(length, last));
                if self.t.ult(distance, reach) == Term::FALSE { Overlap::None } else { Overlap::Unknown }
            }
            _ => Overlap::Unknown,
        }
    }

    fn sub_query(&mut self, query: Query, offset: u32, size: u32) -> Query {
        let address = self.plus(query.at.address, u64::from(offset));
        let align = if offset == 0 { query.align } else { query.align.min(1 << offset.trailing_zeros()) };
        Query { at: Location { address, ..query.at }, size, align, pointer: query.pointer && offset == 0, ..query }
    }

    /// Reads where the position relative to the latest write is known.
    fn read_across(&mut self, mem: Mem, query: Query, offset: i64, length: Option<Term>, anything: &Escaped) -> Lane {
        let length = length.and_then(|length| self.t.as_u64(length)).map_or(i64::MAX, |length| length as i64);
        let first = if offset < 0 { -offset } else { length - offset };
        if first < i64::from(query.size) {
            let first = first as u32;
            let parts = [self.sub_query(query, 0, first), self.sub_query(query, first, query.size - first)];
            let mut parts = parts.map(|part| self.read(mem, part, anything));
            if self.memories.correlated {
                self.separate(&mut parts);
            }
            return self.join_parts(&parts);
        }
        match *self.memories.node(mem) {
            Contents::Store { value, .. } => self.part(value, offset as u32 * 8, query.size * 8),
            _ => self.read_top(mem, query, anything),
        }
    }

    fn read_top(&mut self, overlay: Mem, mut query: Query, anything: &Escaped) -> Lane {
        let Contents::Overlay { at, top, from, .. } = *self.memories.node(overlay) else {
            unreachable!("only an overlay has a top")
        };
        if let Some(from) = from {
            let distance = self.t.sub(query.at.address, at.address);
            query.at = Location { block: from.block, address: self.t.add(from.address, distance) };
            query.align = 1;
        }
        self.read(top, query, anything)
    }

    /// Reads where the latest write may or may not cover the place.
    fn read_maybe(&mut self, mem: Mem, query: Query, anything: &Escaped) -> Lane {
        let size = u64::from(query.size);
        let (before, at, length, whole) = match *self.memories.node(mem) {
            Contents::Store { before, at, align, value } => {
                // Two aligned accesses either miss each other, or the smaller lies within the larger.
                let written = u64::from(self.t.width(value.bits) / 8);
                let nested = size.is_power_of_two() && written.is_multiple_of(size) && align.min(query.align) >= size;
                (before, at, Some(self.t.int(self.address_bits, written)), nested)
            }
            Contents::Overlay { before, at, length, .. } => (before, at, length, length.is_none()),
            _ => unreachable!("only a write may miss"),
        };
        if size > 1 && !whole {
            return self.read_bytewise(mem, query, anything);
        }
        let distance = self.t.sub(query.at.address, at.address);
        let within = match length {
            Some(length) if self.t.as_u64(length) == Some(size) => self.t.eq(query.at.address, at.address),
            Some(length) => self.t.ult(distance, length),
            None => Term::TRUE,
        };
        let same_block = self.t.eq(query.at.block, at.block);
        let hit = self.t.and(same_block, within);
        let written = match *self.memories.node(mem) {
            Contents::Store { value, .. } => {
                let count = self.t.width(value.bits) / 8 / query.size;
                let parts: Vec<Lane> =
                    (0..count).map(|n| self.part(value, n * query.size * 8, query.size * 8)).collect();
                self.select_among(&parts, distance, query.size.trailing_zeros())
            }
            _ => self.read_top(mem, query, anything),
        };
        let older = self.read(before, query, anything);
        self.pick(hit, written, older)
    }

    fn read_bytewise(&mut self, mem: Mem, query: Query, anything: &Escaped) -> Lane {
        let mut bytes = Vec::new();
        for offset in 0..query.size {
            let byte = self.sub_query(query, offset, 1);
            bytes.push(self.read(mem, byte, anything));
        }
        if self.memories.correlated {
            self.separate(&mut bytes);
        }
        self.join_parts(&bytes)
    }

    /// `lanes[index >> low]`, for an index in range.
    pub(crate) fn select_among(&mut self, lanes: &[Lane], index: Term, low: u32) -> Lane {
        let half = lanes.len().next_power_of_two() / 2;
        if half == 0 {
            return lanes[0];
        }
        let position = low + half.trailing_zeros();
        let bit = if position < self.t.width(index) { self.t.extract(index, position, 1) } else { Term::FALSE };
        match bit {
            Term::FALSE => self.select_among(&lanes[..half], index, low),
            Term::TRUE if lanes.len() == half * 2 => self.select_among(&lanes[half..], index, low),
            _ => {
                let upper = self.select_among(&lanes[half..], index, low);
                let lower = self.select_among(&lanes[..half], index, low);
                self.pick(bit, upper, lower)
            }
        }
    }

    fn look_up(&mut self, table: &[Lane], offset: Term, size: u32) -> Lane {
        if table.is_empty() {
            return self.poison(size * 8);
        }
        let mut bytes = Vec::new();
        for n in 0..u64::from(size) {
            let index = self.plus(offset, n);
            bytes.push(self.select_among(table, index, 0));
        }
        self.separate(&mut bytes);
        self.join_parts(&bytes)
    }

    /// What the environment left in memory: any bytes, poison and undef among them.
    fn unknown_bytes(&mut self, handle: Term, query: Query, escaped: &Escaped) -> Lane {
        if self.sampler.is_some() {
            return self.sampled_bytes(handle, query);
        }
        if self.precision.bytes && query.size > 1 {
            let mut bytes = Vec::new();
            for offset in 0..query.size {
                let byte = self.sub_query(query, offset, 1);
                bytes.push(self.unknown_bytes(handle, byte, escaped));
            }
            return self.join_parts(&bytes);
        }
        let (args, size) = ([handle, query.at.block, query.at.address], query.size);
        let bits = self.app("data", &[], &args, size * 8);
        let mut lane = self.number(bits);
        // A loop, or writes that were not looked through, may have stored poison or undef, whatever the inputs hold.
        let summarised = self.era_of(handle) > 0 || self.t.var_name(handle) == "memory";
        if !self.precision.machine_leader && !self.precision.clean_memory || summarised {
            lane.poison = self.app("poison", &[size], &args, 1);
        }
        if query.pointer {
            // Two pointers never start in one word, so provenance can be kept by the word.
            let low = (self.address_bits / 8).max(1).ilog2();
            let word = self.t.extract(query.at.address, low, self.address_bits - low);
            let number = self.app("provenance", &[], &[handle, query.at.block, word], BLOCK_BITS);
            lane = self.with_unknown_block(lane, number, escaped);
        }
        if !self.precision.undef_environment && !summarised {
            return lane;
        }
        let undef = self.app("undef", &[size], &args, 1);
        let reading = (!self.precision.expand).then(|| self.reading_in_memory(handle, query, bits));
        self.maybe_undef(lane, undef, reading)
    }

    /// Two loads of the leader read independently even where their places turn out equal. The follower may read as any
    /// load of the leader from the same place did; a comparison of memories reads each place once.
    fn reading_in_memory(&mut self, handle: Term, query: Query, data: Term) -> Term {
        let width = query.size * 8;
        let mut reading = self.app("reading", &[], &[handle, query.at.block, query.at.address], width);
        if query.floor.is_some() {
            return reading;
        }
        let own = self.var_of("reading", &[data], 0, width);
        if !self.follows() {
            self.memories.led_loads.push((handle, query.at, self.guards.term(self.here), own));
            self.memories.led_readings.insert(own);
            return own;
        }
        if self.memories.led_readings.contains(&own) {
            self.memories.followed_readings.insert(own);
            return own;
        }
        let limit = if self.precision.bytes { LED_LOADS * 4 } else { LED_LOADS };
        let fits = |load: &&(Term, Location, Term, Term)| {
            let is_free = self.precision.bytes || !self.memories.followed_readings.contains(&load.3);
            load.0 == handle && self.t.width(load.3) == width && is_free
        };
        let led: Vec<_> = self.memories.led_loads.iter().filter(fits).take(limit).copied().collect();
        for (_, at, guard, led_reading) in led.into_iter().rev() {
            if self.may_adopt(guard) && self.may_adopt(led_reading) {
                let same = [self.t.eq(at.block, query.at.block), self.t.eq(at.address, query.at.address), guard];
                let same = self.t.all(same);
                reading = self.t.ite(same, led_reading, reading);
            }
        }
        reading
    }
}
