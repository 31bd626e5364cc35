//! Concrete runs. The inputs are constants, drawn when first needed, so every term folds and one path is followed.

use crate::exec::Event;
use crate::memory;
use crate::memory::{BLOCK_BITS, STATIC_BLOCKS};
use crate::memory::{HANDLE_BITS, Location, Query};
use crate::value::Lane;
use crate::world::World;
use llrefine_ir::{Attr, Attribute, Attrs, Type};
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
    /// If set, the pointer arguments that may alias lie in one block, up to so many words apart.
    pub overlap: Option<u64>,
    /// If set, about one in so many of the numbers that are loaded is poison.
    pub poison_rate: Option<u64>,
    overlapped: Option<Lane>,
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
            overlap: None,
            poison_rate: None,
            overlapped: None,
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

fn sampler(w: &mut World) -> &mut Sampler {
    w.sampler.as_mut().expect("only a concrete run samples")
}

/// A pointer into the middle of a new block.
fn sampled_pointer(w: &mut World, width: u32) -> Lane {
    sampler(w).blocks += 1;
    let number = STATIC_BLOCKS + sampler(w).blocks;
    let block = w.t.int(BLOCK_BITS, number);
    let base = memory::tidy_base(w, block);
    let address = w.plus(base, 1 << memory::tidy_bits(w).saturating_sub(2));
    let address = w.t.resize(address, width, false);
    let address = w.number(address);
    Lane { block, ..w.null_based(address) }
}

fn sampled(w: &mut World, pointer: bool, width: u32) -> Lane {
    if pointer {
        return sampled_pointer(w, width);
    }
    let number = sampler(w).number(width);
    let bits = w.t.constant(number);
    w.number(bits)
}

fn sampled_scalar(w: &mut World, ty: &Type, width: u32) -> Lane {
    let lane = sampled(w, matches!(ty, Type::Ptr(_)), width);
    let Type::Float(kind) = ty else { return lane };
    let small = w.t.as_const(lane.bits).and_then(Bits::to_i64).filter(|number| number.unsigned_abs() < 1 << 12);
    let (Some(small), Ok(format)) = (small, crate::pure::format(*kind)) else { return lane };
    let bits = w.t.constant(format.from_f64(small as f64 / 4.0));
    w.number(bits)
}

pub(super) fn sampled_argument(w: &mut World, key: [u32; 2], ty: &Type, width: u32, attrs: &Attrs) -> Lane {
    if let Some(lane) = sampler(w).arguments.get(&key) {
        return *lane;
    }
    let mut lane = sampled_scalar(w, ty, width);
    let is_exclusive = [Attribute::NoAlias, Attribute::ByVal].iter().any(|kind| attrs.has(*kind));
    if let Some(words) = sampler(w).overlap.filter(|_| *ty == Type::Ptr(0) && !is_exclusive) {
        let offset = sampler(w).rng.below(words + 1) * 4;
        lane = *sampler(w).overlapped.get_or_insert(lane);
        lane.bits = w.plus(lane.bits, offset);
    }
    if let Some(Attr::Range { low, high, .. }) = attrs.0.iter().find(|attr| matches!(attr, Attr::Range { .. })) {
        let [low, high] = [low, high].map(|bound| w.t.constant(Bits::from_big(width, bound)));
        let length = w.t.sub(high, low);
        let (offset, shifted) = (w.t.urem(lane.bits, length), w.t.sub(lane.bits, low));
        let (moved, inside) = (w.t.add(low, offset), w.t.ult(shifted, length));
        lane.bits = w.t.ite(inside, lane.bits, moved);
    }
    sampler(w).arguments.insert(key, lane);
    lane
}

pub(super) fn sampled_answer(w: &mut World, handle: Term, at: u32, ty: &Type, width: u32) -> Lane {
    require_concrete(w, &[handle]);
    if let Some(lane) = sampler(w).answers.get(&(handle, at, width)) {
        return *lane;
    }
    let lane = sampled_scalar(w, ty, width);
    sampler(w).answers.insert((handle, at, width), lane);
    lane
}

fn sampled_contents(w: &mut World, query: Query) -> Lane {
    let may_be_poison = !query.pointer && !w.precision.clean_memory && !w.precision.machine_target;
    let rate = sampler(w).poison_rate.filter(|_| may_be_poison);
    match rate.is_some_and(|rate| sampler(w).rng.below(rate) == 0) {
        true => w.poison(query.size * 8),
        false => sampled(w, query.pointer && query.size > 1, query.size * 8),
    }
}

pub(crate) fn sampled_bytes(w: &mut World, handle: Term, query: Query) -> Lane {
    require_concrete(w, &[handle, query.at.block, query.at.address]);
    let mut drawn = None;
    let mut bytes = Vec::new();
    for offset in 0..query.size {
        let key = (handle, Location { address: w.plus(query.at.address, u64::from(offset)), ..query.at });
        let known = sampler(w).bytes.get(&key).copied();
        let byte = known.unwrap_or_else(|| {
            let whole = *drawn.get_or_insert_with(|| sampled_contents(w, query));
            w.part(whole, offset * 8, 8)
        });
        sampler(w).bytes.insert(key, byte);
        bytes.push(byte);
    }
    w.join_parts(&bytes)
}

/// Calls that write nothing answer alike when their arguments are alike, whatever memory holds.
pub(crate) fn sampled_quiet_handle(w: &mut World, event: &Event) -> Term {
    let bits = |event: &Event| event.args.iter().chain(&event.implicit).map(|lane| lane.bits).collect::<Vec<_>>();
    require_concrete(w, &bits(event));
    if event.args.iter().any(|lane| lane.poison != Term::FALSE) {
        w.approximate_if(Term::TRUE, "a call was given poison");
    }
    let quiet = &mut sampler(w).quiet;
    let known = quiet.iter().position(|other| other.is_like(event) && bits(other) == bits(event));
    let number = known.unwrap_or(quiet.len());
    quiet.extend(known.is_none().then(|| event.clone()));
    w.t.int(HANDLE_BITS, (1 << (HANDLE_BITS - 1)) + number as u64)
}

fn require_concrete(w: &mut World, terms: &[Term]) {
    if terms.iter().any(|term| w.t.as_const(*term).is_none()) {
        w.approximate_if(Term::TRUE, "an input depends on a choice");
    }
}

/// Remembers a written range, so that it is compared.
pub(crate) fn note_written(w: &mut World, pointer: Lane, length: Term) {
    if w.sampler.is_none() || w.here == crate::exec::Guard::NEVER {
        return;
    }
    let start = memory::address(w, pointer);
    require_concrete(w, &[pointer.block, start, length]);
    let length = w.t.as_u64(length).unwrap_or(0);
    for offset in (0..length.min(64)).chain(length.saturating_sub(8)..length) {
        let place = Location { block: pointer.block, address: w.plus(start, offset) };
        if sampler(w).written.len() < MAX_WRITTEN {
            sampler(w).written.insert(place);
        }
    }
}
