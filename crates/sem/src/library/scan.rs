//! Searches through bytes of memory. The first bytes are spelled out; where the search ends after them is an unknown
//! function of the place and the memory, on which no counterexample may rest.

use crate::call::Site;
use crate::exec::{Exec, Res};
use crate::value::Lane;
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

impl<'a> Exec<'a, '_> {
    fn byte_at(&mut self, pointer: Lane, offset: u64) -> Res<Lane> {
        let place = self.offset_pointer(pointer, offset);
        self.read_bytes(place, 1, 1, false)
    }

    fn is_past_the_end(&mut self, pointer: Lane, offset: u64) -> bool {
        let length = self.w.t.int(self.w.address_bits, offset + 1);
        self.w.in_bounds(pointer, length) == Term::FALSE
    }

    /// The text of a string whose bytes are all known.
    pub(super) fn literal(&mut self, pointer: Lane) -> Res<Option<Vec<u8>>> {
        let mut text = Vec::new();
        while (text.len() as u64) < KNOWN_STEPS && !self.is_past_the_end(pointer, text.len() as u64) {
            let byte = self.byte_at(pointer, text.len() as u64)?;
            match self.w.t.as_u64(byte.bits).filter(|_| byte.poison == Term::FALSE) {
                Some(0) => return Ok(Some(text)),
                Some(byte) => text.push(byte as u8),
                None => break,
            }
        }
        Ok(None)
    }

    /// The most bytes that a search can pass without undefined behaviour, if that is few.
    fn few_bytes(&self, starts: &[Lane], limit: Option<Term>) -> Option<u64> {
        let most = |term: Term| self.w.t.unsigned_range(term).1.to_u64();
        let room = |start: &Lane| {
            let objects = self.w.objects_of(start.targets);
            let sizes = objects.iter().map(|id| most(self.w.object(*id).size).unwrap_or(u64::MAX));
            sizes.max().filter(|_| objects.len() == self.w.sets.len(start.targets))
        };
        starts.iter().filter_map(room).chain(limit.and_then(most)).min().filter(|bytes| *bytes <= BOUNDED_STEPS)
    }

    fn ends_at(&mut self, until: Until, bytes: &[Lane]) -> Term {
        let t = &mut self.w.t;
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
    pub(super) fn place_name(&mut self, pointer: Lane, offset: u64) -> Res<[Term; 3]> {
        let mut memory = None;
        for (here, region, _) in self.regions(pointer).into_iter().rev() {
            let contents = self.contents(region)?;
            let handle = self.w.handle_of(contents);
            memory = Some(memory.map_or(handle, |other| self.w.t.ite(here, handle, other)));
        }
        let (memory, address) = (memory.unwrap_or(self.state.index), self.w.address(pointer));
        Ok([memory, pointer.block, self.w.plus(address, offset)])
    }

    /// An unknown index of at least `from`.
    fn far_index(&mut self, name: &'static str, kind: u32, args: &[Term], from: u64) -> Term {
        let distance = self.w.app(name, &[kind], args, self.w.address_bits - 1);
        let distance = self.w.t.zext(distance, self.w.address_bits);
        self.w.plus(distance, from)
    }

    /// The search from `from` on.
    fn far_scan(&mut self, starts: &[Lane], limit: Option<Term>, until: Until, from: u64) -> Res<Scan> {
        let places: Vec<[Term; 3]> = starts.iter().map(|start| self.place_name(*start, from)).collect::<Res<_>>()?;
        let mut args = places.concat();
        let (kind, set) = match until {
            Until::Among(set) => (0, set),
            Until::Outside(set) => (1, set),
            Until::Differ { strings } => (2 + u32::from(strings), &[][..]),
            Until::Poison => (4, &[][..]),
        };
        args.extend(set);
        let index = self.far_index("end of a search", kind, &args, from);
        let mut bytes = [0, 1].map(|side| self.w.app("byte found", &[kind, side], &args, 8));
        if let Until::Among([.., last]) = until {
            let found = bytes[0];
            bytes[0] = set.iter().fold(*last, |other, member| {
                let this = self.w.t.eq(found, *member);
                self.w.t.ite(this, *member, other)
            });
        } else if let [a, b] = &places[..] {
            let same: Vec<Term> = a.iter().zip(b).map(|(a, b)| self.w.t.eq(*a, *b)).collect();
            let same = self.w.t.all(same);
            bytes[1] = self.w.t.ite(same, bytes[0], bytes[1]);
        }
        let within = |x: &mut Self, index| limit.map_or(Term::TRUE, |limit| x.w.t.ult(index, limit));
        let mut spoilt = Term::FALSE;
        for place in &places {
            let first = self.far_index("first ill-defined byte", 0, place, from);
            let (met, inside) = (self.w.t.ule(first, index), within(self, first));
            let this = self.w.t.and(met, inside);
            spoilt = self.w.t.or(spoilt, this);
        }
        let stopped = if matches!(until, Until::Among([])) { Term::FALSE } else { within(self, index) };
        let index = self.w.t.ite(stopped, index, limit.unwrap_or(index));
        Ok(Scan { index, stopped, bytes, spoilt, steps: Vec::new(), beyond: Term::TRUE })
    }

    /// Searches one range, or two side by side, for at most `limit` bytes. Bounds are left to the caller.
    pub(super) fn scan(&mut self, starts: &[Lane], limit: Option<Term>, until: Until) -> Res<Scan> {
        let few = self.few_bytes(starts, limit);
        let (mut steps, mut stops, mut open, mut going) = (Vec::new(), Vec::new(), 0, Term::TRUE);
        let (mut spoilt, mut exhausted) = (Term::FALSE, false);
        loop {
            let count = steps.len() as u64;
            let position = self.w.t.int(self.w.address_bits, count);
            let within = limit.map_or(Term::TRUE, |limit| self.w.t.ult(position, limit));
            going = self.w.t.and(going, within);
            exhausted |= few == Some(count) || starts.iter().any(|start| self.is_past_the_end(*start, count));
            if going == Term::FALSE || exhausted || count == KNOWN_STEPS || few.is_none() && open == OPEN_STEPS {
                break;
            }
            let mut bytes: SmallVec<[Lane; 2]> =
                starts.iter().map(|it| self.byte_at(*it, count)).collect::<Res<_>>()?;
            self.w.separate(&mut bytes);
            for byte in &bytes {
                let ill_defined = self.w.ill_defined(*byte);
                let met = self.w.t.and(going, ill_defined);
                spoilt = self.w.t.or(spoilt, met);
            }
            open += u64::from(bytes.iter().any(|byte| self.w.t.as_const(byte.bits).is_none()));
            let ends = self.ends_at(until, &bytes);
            stops.push((position, self.w.t.and(within, ends)));
            steps.push((going, bytes));
            going = self.w.and_not(going, ends);
        }
        let count = self.w.t.int(self.w.address_bits, steps.len() as u64);
        let zero = self.w.t.zero(8);
        // A search that leaves its block stops there, so that the check of its range fails.
        let mut scan =
            Scan { index: count, stopped: going, bytes: [zero; 2], spoilt, steps: Vec::new(), beyond: Term::FALSE };
        if going != Term::FALSE && !exhausted {
            let far = self.far_scan(starts, limit, until, steps.len() as u64)?;
            let (stopped, met) = (self.w.t.and(going, far.stopped), self.w.t.and(going, far.spoilt));
            scan = Scan { stopped, spoilt: self.w.t.or(spoilt, met), beyond: going, ..far };
        }
        if let Some(limit) = limit {
            scan.index = self.w.t.ite(going, scan.index, limit);
        }
        for ((position, stop), (_, bytes)) in stops.into_iter().zip(&steps).rev() {
            scan.index = self.w.t.ite(stop, position, scan.index);
            scan.stopped = self.w.t.or(stop, scan.stopped);
            for (found, byte) in scan.bytes.iter_mut().zip(bytes) {
                *found = self.w.t.ite(stop, byte.bits, *found);
            }
        }
        Ok(Scan { steps, ..scan })
    }

    pub(super) fn doubt_long_search(&mut self, condition: Term) {
        self.w.doubt(condition, format!("only the first {OPEN_STEPS} unknown bytes of a string are followed"));
    }

    /// A search through the arguments at the given positions that looks at each byte in turn, so that those bytes must be
    /// there and well defined.
    pub(super) fn search(
        &mut self,
        site: Site<'a>,
        starts: &[(usize, Lane)],
        limit: Option<Term>,
        until: Until,
    ) -> Res<Scan> {
        let pointers: Vec<Lane> = starts.iter().map(|start| self.w.known_defined(start.1)).collect();
        let scan = self.scan(&pointers, limit, until)?;
        self.doubt_long_search(scan.beyond);
        let last = self.w.t.zext(scan.stopped, self.w.address_bits);
        let length = if limit.is_some() { self.w.t.add(scan.index, last) } else { self.w.plus(scan.index, 1) };
        starts.iter().for_each(|start| self.check_range(site, *start, length, false));
        self.undefined_if(scan.spoilt, "a library function looks at a poison or undef byte");
        Ok(scan)
    }

    /// The length of the string that argument `at` points to, up to a limit.
    pub(super) fn string_length(&mut self, site: Site<'a>, string: (usize, Lane), limit: Option<Term>) -> Res<Term> {
        let zero = self.w.t.zero(8);
        Ok(self.search(site, &[string], limit, Until::Among(&[zero]))?.index)
    }
}
