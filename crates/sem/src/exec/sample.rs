//! Concrete runs. The inputs are constants, drawn when first needed, so every term folds and one path is followed.

use crate::exec::Event;
use crate::memory::{BLOCK_BITS, STATIC_BLOCKS};
use crate::memory::{HANDLE_BITS, Location, Query};
use crate::value::Lane;
use crate::world::World;
use llrefine_ir::{Attr, Attrs, Type};
use llrefine_num::{Bits, Rng};
use llrefine_term::Term;
use std::collections::{BTreeMap, BTreeSet};

/// The most written bytes that are compared.
const MAX_WRITTEN: usize = 1 << 12;

pub struct Sampler {
    rng: Rng,
    /// Numbers worth trying: the constants in the code, and their neighbours.
    pub favourites: Vec<i64>,
    /// Arguments by parameter and lane. Those that are missing are drawn.
    pub arguments: BTreeMap<[u32; 2], Lane>,
    /// The bytes that were read from the environment, by handle and place.
    pub bytes: BTreeMap<(Term, Location), Lane>,
    /// What calls answered, by handle, lane and width.
    pub answers: BTreeMap<(Term, u32, u32), Lane>,
    pub written: BTreeSet<Location>,
    quiet: Vec<Event>,
    blocks: u64,
}

impl Sampler {
    pub fn new(seed: u64, favourites: Vec<i64>) -> Sampler {
        Sampler {
            rng: Rng::new(seed),
            favourites,
            arguments: BTreeMap::new(),
            bytes: BTreeMap::new(),
            answers: BTreeMap::new(),
            written: BTreeSet::new(),
            quiet: Vec::new(),
            blocks: 0,
        }
    }

    fn number(&mut self, width: u32) -> Bits {
        match self.rng.below(8) {
            0..=2 if !self.favourites.is_empty() => {
                let favourite = self.favourites[self.rng.below(self.favourites.len() as u64) as usize];
                Bits::from_i64(width, favourite)
            }
            3 => self.rng.edgy(width),
            4 => self.rng.bits(width),
            5 => Bits::new(width, self.rng.below(300)),
            _ => Bits::new(width, self.rng.below(20)),
        }
    }
}

impl World {
    fn sampler(&mut self) -> &mut Sampler {
        self.sampler.as_mut().expect("only a concrete run samples")
    }

    /// A pointer into the middle of a new block.
    pub fn sampled_pointer(&mut self, width: u32) -> Lane {
        self.sampler().blocks += 1;
        let number = STATIC_BLOCKS + self.sampler().blocks;
        let block = self.t.int(BLOCK_BITS, number);
        let base = self.tidy_base(block);
        let address = self.plus(base, 1 << self.tidy_bits().saturating_sub(2));
        let address = self.t.resize(address, width, false);
        let address = self.number(address);
        Lane { block, ..self.null_based(address) }
    }

    fn sampled(&mut self, pointer: bool, width: u32) -> Lane {
        if pointer {
            return self.sampled_pointer(width);
        }
        let number = self.sampler().number(width);
        let bits = self.t.constant(number);
        self.number(bits)
    }

    fn sampled_scalar(&mut self, ty: &Type, width: u32) -> Lane {
        let lane = self.sampled(matches!(ty, Type::Ptr(_)), width);
        let Type::Float(kind) = ty else { return lane };
        let small = self.t.as_const(lane.bits).and_then(Bits::to_i64).filter(|number| number.unsigned_abs() < 1 << 12);
        let (Some(small), Ok(format)) = (small, crate::pure::format(*kind)) else { return lane };
        let bits = self.t.constant(format.from_f64(small as f64 / 4.0));
        self.number(bits)
    }

    pub(crate) fn sampled_argument(&mut self, key: [u32; 2], ty: &Type, width: u32, attrs: &Attrs) -> Lane {
        if let Some(lane) = self.sampler().arguments.get(&key) {
            return *lane;
        }
        let mut lane = self.sampled_scalar(ty, width);
        if let Some(Attr::Range { low, high, .. }) = attrs.0.iter().find(|attr| matches!(attr, Attr::Range { .. })) {
            let [low, high] = [low, high].map(|bound| self.t.constant(Bits::from_big(width, bound)));
            let length = self.t.sub(high, low);
            let (offset, shifted) = (self.t.urem(lane.bits, length), self.t.sub(lane.bits, low));
            let (moved, inside) = (self.t.add(low, offset), self.t.ult(shifted, length));
            lane.bits = self.t.ite(inside, lane.bits, moved);
        }
        self.sampler().arguments.insert(key, lane);
        lane
    }

    pub(crate) fn sampled_answer(&mut self, handle: Term, at: u32, ty: &Type, width: u32) -> Lane {
        self.require_concrete(&[handle]);
        if let Some(lane) = self.sampler().answers.get(&(handle, at, width)) {
            return *lane;
        }
        let lane = self.sampled_scalar(ty, width);
        self.sampler().answers.insert((handle, at, width), lane);
        lane
    }

    pub(crate) fn sampled_bytes(&mut self, handle: Term, query: Query) -> Lane {
        self.require_concrete(&[handle, query.at.block, query.at.address]);
        let mut drawn = None;
        let mut bytes = Vec::new();
        for offset in 0..query.size {
            let key = (handle, Location { address: self.plus(query.at.address, u64::from(offset)), ..query.at });
            let known = self.sampler().bytes.get(&key).copied();
            let byte = known.unwrap_or_else(|| {
                let whole = *drawn.get_or_insert_with(|| self.sampled(query.pointer && query.size > 1, query.size * 8));
                self.part(whole, offset * 8, 8)
            });
            self.sampler().bytes.insert(key, byte);
            bytes.push(byte);
        }
        self.join_parts(&bytes)
    }

    /// Calls that write nothing answer alike when their arguments are alike, whatever memory holds.
    pub(crate) fn sampled_quiet_handle(&mut self, event: &Event) -> Term {
        let bits = |event: &Event| event.args.iter().chain(&event.implicit).map(|lane| lane.bits).collect::<Vec<_>>();
        self.require_concrete(&bits(event));
        if event.args.iter().any(|lane| lane.poison != Term::FALSE) {
            self.doubt(Term::TRUE, "a call was given poison");
        }
        let quiet = &mut self.sampler().quiet;
        let known = quiet.iter().position(|other| other.is_like(event) && bits(other) == bits(event));
        let number = known.unwrap_or(quiet.len());
        quiet.extend(known.is_none().then(|| event.clone()));
        self.t.int(HANDLE_BITS, (1 << (HANDLE_BITS - 1)) + number as u64)
    }

    fn require_concrete(&mut self, terms: &[Term]) {
        if terms.iter().any(|term| self.t.as_const(*term).is_none()) {
            self.doubt(Term::TRUE, "an input depends on a choice");
        }
    }

    /// Remembers a written range, so that it is compared.
    pub(crate) fn note_written(&mut self, pointer: Lane, length: Term) {
        if self.sampler.is_none() || self.here == crate::exec::Guard::NEVER {
            return;
        }
        let start = self.address(pointer);
        self.require_concrete(&[pointer.block, start, length]);
        let length = self.t.as_u64(length).unwrap_or(0);
        for offset in (0..length.min(64)).chain(length.saturating_sub(8)..length) {
            let place = Location { block: pointer.block, address: self.plus(start, offset) };
            if self.sampler().written.len() < MAX_WRITTEN {
                self.sampler().written.insert(place);
            }
        }
    }
}
