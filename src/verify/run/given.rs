//! Puts a scenario's values in place of the inputs in terms. Only the readings of undef stay open.

use super::scenario::{Answer, Block, Byte, Place, QUIET, Scalar, Scenario, label, wrapped};
use llrefine_ir::{global_name, local_name};
use llrefine_num::Bits;
use llrefine_sem::Label;
use llrefine_sem::Unknown;
use llrefine_sem::memory;
use llrefine_sem::{BLOCK_BITS, OBJECT, Role, STATIC_BLOCKS, World};
use llrefine_term::{Evaluator, Func, Kind, Model, Term};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeSet;

pub struct Given<'s> {
    pub scenario: &'s Scenario,
    /// The events that are calls of `noreturn` functions.
    pub endless: BTreeSet<u64>,
    /// The blocks that were met, in order. That gives each its address, and a foreign one its number.
    names: Vec<String>,
    known: FxHashMap<Term, Term>,
    /// Of each input that is undef, by its plain term.
    members: FxHashMap<Term, Vec<Bits>>,
}

/// A block that the program names, with its number, base and size.
pub fn declared_blocks(w: &World, role: Role) -> Vec<(String, u64, Term, Term)> {
    let globals = (1..).zip(&w.blocks.globals).map(|(number, it)| (global_name(&it.name), number, it.base, it.size));
    let objects = w.blocks.of(role).objects.iter().map(|(id, object)| {
        let name = match (object.kind.is_constant(), object.key.occurrence) {
            (true, _) => global_name(&object.key.name),
            (_, 0 | u32::MAX) => local_name(&object.key.name),
            (_, occurrence) => format!("{}#{occurrence}", local_name(&object.key.name)),
        };
        (name, OBJECT + u64::from(*id), object.base, object.size)
    });
    globals.chain(objects).collect()
}

/// The number that tells a function from others of its kind.
pub fn key_of(w: &World, func: Func) -> usize {
    match w.key_of_function(func).map(|key| &key.label) {
        // The widths of the arguments come after that number.
        Some(Label::Numbers(numbers)) if numbers.len() > w.t.func_signature(func).0.len() => numbers[0] as usize,
        _ => 0,
    }
}

impl<'s> Given<'s> {
    pub fn new(scenario: &'s Scenario) -> Given<'s> {
        let (endless, names, known, members) = Default::default();
        Given { scenario, endless, names, known, members }
    }

    pub fn specialise(&mut self, w: &mut World, root: Term) -> Term {
        for term in w.t.reachable_through(&[root], |term| !self.known.contains_key(&term)) {
            let node = w.t.node(term).clone();
            let args: SmallVec<[Term; 3]> = node.args.iter().map(|arg| self.known[arg]).collect();
            let value = match node.kind {
                Kind::Var(_) if w.readings.origin.contains_key(&(term.index() as u32)) => self.reading(w, term),
                Kind::Var(_) => {
                    let bits = self.variable(w, term);
                    w.t.constant(bits.zext(node.width))
                }
                Kind::App(func) => {
                    let args: Vec<_> =
                        args.iter().map(|arg| some_value(w, *arg).extract(0, 64).to_u64().unwrap_or(0)).collect();
                    let bits = self.application(w, term, func, &args);
                    w.t.constant(bits.zext(node.width))
                }
                Kind::Const(_) => term,
                kind => w.t.make(kind, &args, node.width),
            };
            self.known.insert(term, value);
        }
        self.known[&root]
    }

    /// Its value when each undef is read as its first member.
    pub fn value(&mut self, w: &mut World, term: Term) -> Bits {
        let term = self.specialise(w, term);
        some_value(w, term)
    }

    pub fn number(&mut self, w: &mut World, term: Term) -> u64 {
        self.value(w, term).zext(64).to_u64().unwrap_or(0)
    }

    fn reading(&mut self, w: &mut World, var: Term) -> Term {
        let input = w.readings.origin[&(var.index() as u32)].1;
        self.specialise(w, input);
        let (members, width) = (self.members.get(&input).cloned().unwrap_or_default(), w.t.width(var));
        let mut members = members.iter().map(|member| member.zext(width));
        let Some(first) = members.next().map(|first| w.t.constant(first)) else { return var };
        members.zip(1..).fold(first, |others, (member, number)| {
            let (chosen, member) = (w.equals(var, number), w.t.constant(member));
            w.t.ite(chosen, member, others)
        })
    }

    fn variable(&mut self, w: &mut World, var: Term) -> Bits {
        let Some(kind) = w.kind_of(var) else { return Bits::zero(1) };
        let read_only = self.scenario.blocks.iter().find_map(|(name, block)| Some((name.clone(), block.read_only?)));
        match kind {
            Unknown::Argument | Unknown::ArgumentBlock | Unknown::Poisoned | Unknown::IsUndef => {
                let numbers = w.numbers_of(var);
                let lane =
                    self.scenario.arguments.get(numbers[0] as usize).and_then(|lanes| lanes.get(numbers[1] as usize));
                self.aspect(w, var, kind, lane)
            }
            Unknown::Global | Unknown::Address => {
                let own = declared_blocks(w, w.role).into_iter().find(|block| w.t.reachable(&[block.2]).contains(&var));
                let Some((name, _, base, _)) = own else { return Bits::zero(1) };
                let mut one = Model { vars: [(var, Bits::new(w.t.width(var), 1))].into(), ..Model::default() };
                let zeros = Evaluator::default().value(&w.t, &mut one, base).trailing_zeros().min(63);
                // It is aligned no better than it must be, so that a false `align` shows.
                Bits::new(64, self.block(&name).at.unwrap_or_else(|| self.usual_origin(w, &name) | 1 << zeros) >> zeros)
            }
            Unknown::QuietCall => {
                let position = w.quiet_calls[w.role as usize].iter().position(|(_, handle)| *handle == var);
                Bits::new(64, QUIET + position.unwrap_or(0) as u64)
            }
            Unknown::WatchedByte => Bits::new(64, read_only.map_or(0, |place| self.address(w, &place))),
            Unknown::ReadOnly | Unknown::AlwaysReadOnly => Bits::from_bool(read_only.is_some()),
            _ => self.other(kind.name(), w.t.width(var), 0),
        }
    }

    fn application(&mut self, w: &mut World, term: Term, func: Func, args: &[u64]) -> Bits {
        let (Some(kind), scenario) = (w.kind_of_function(func), self.scenario) else { return Bits::zero(1) };
        let answer = args.first().and_then(|handle| scenario.answers.get(handle));
        let reach = Given::reach(w);
        match (kind, args) {
            (Unknown::Data | Unknown::Poison | Unknown::Undef, &[handle, block, address]) => {
                let byte = self.byte(w, handle, block, address);
                let whole = self.aspect(w, term, kind, byte.map(|byte| &byte.of));
                let Some(Byte { index, size, .. }) = byte.filter(|_| kind == Unknown::Data) else { return whole };
                let low = 8 * if w.big_endian { size - 1 - index } else { *index };
                self.members.get_mut(&term).into_iter().flatten().for_each(|member| *member = member.extract(low, 8));
                whole.extract(low, 8)
            }
            (Unknown::Provenance, &[handle, block, word]) => {
                let size = u64::from(w.address_bits / 8).max(1);
                let bytes: Vec<_> = (0..size).filter_map(|at| self.byte(w, handle, block, word * size + at)).collect();
                let first = bytes.into_iter().find(|byte| byte.index == 0 && matches!(byte.of, Scalar::Pointer(_)));
                self.aspect(w, term, Unknown::Provenance, first.map(|byte| &byte.of))
            }
            (Unknown::Answer | Unknown::AnswerBlock | Unknown::Poison | Unknown::Undef, [_]) => {
                let lane = if let Some(Answer::Returns(lanes)) = answer { lanes.get(key_of(w, func)) } else { None };
                self.aspect(w, term, kind, lane)
            }
            (Unknown::Returns, [handle]) => Bits::from_bool(
                answer.map_or(!self.endless.contains(handle), |answer| !matches!(answer, Answer::Hangs)),
            ),
            (Unknown::Unwinds, [_]) => Bits::from_bool(matches!(answer, Some(Answer::Unwinds))),
            (Unknown::Base | Unknown::Size, [0]) => Bits::zero(1),
            (Unknown::Base, &[number]) => {
                let name = self.name(w, number);
                let below = if self.block(&name).size.is_some() || name.starts_with('@') { 0 } else { reach };
                Bits::new(64, self.origin(w, &name).wrapping_sub(below))
            }
            (Unknown::Size, &[number]) => {
                match declared_blocks(w, w.role).into_iter().find(|block| block.1 == number) {
                    Some((.., size)) => self.value(w, size),
                    None => Bits::new(64, self.block(&self.name(w, number)).size.unwrap_or(2 * reach)),
                }
            }
            (Unknown::Alive, &[number]) => Bits::from_bool(self.block(&self.name(w, number)).freed != Some(0)),
            (Unknown::Frees, &[handle, number]) => {
                Bits::from_bool(self.block(&self.name(w, number)).freed == Some(handle))
            }
            (Unknown::Owner, &[address]) => self.owner(w, address),
            _ => {
                let usual = match kind {
                    Unknown::Exception | Unknown::GlobalSize => 1 << 12,
                    Unknown::ExceptionBlock => STATIC_BLOCKS,
                    Unknown::Errno => STATIC_BLOCKS - 1,
                    _ => 0,
                };
                self.other(&spell_application(kind.name(), args), w.t.width(term), usual)
            }
        }
    }

    /// What an input of this kind says of a scalar. One that was not given is zero.
    fn aspect(&mut self, w: &mut World, term: Term, aspect: Unknown, scalar: Option<&Scalar>) -> Bits {
        let is_block = matches!(aspect, Unknown::ArgumentBlock | Unknown::AnswerBlock | Unknown::Provenance);
        match (aspect, scalar) {
            (Unknown::Poison | Unknown::Poisoned, _) => Bits::from_bool(scalar == Some(&Scalar::Poison)),
            (Unknown::Undef | Unknown::IsUndef, _) => Bits::from_bool(matches!(scalar, Some(Scalar::Undef(_)))),
            (_, Some(Scalar::Pointer(place))) if is_block => Bits::new(BLOCK_BITS, self.block_number(w, &place.0)),
            _ if is_block => Bits::zero(1),
            (_, Some(Scalar::Pointer(place))) => Bits::new(64, self.address(w, place)),
            (_, Some(Scalar::Number(bits))) => bits.clone(),
            (_, Some(Scalar::Undef(members))) => {
                self.members.insert(term, members.clone());
                Bits::zero(1)
            }
            _ => Bits::zero(1),
        }
    }

    fn other(&self, name: &str, width: u32, usual: u64) -> Bits {
        self.scenario.others.get(name).map_or(Bits::new(width, usual), |value| wrapped(value, width))
    }

    fn byte(&mut self, w: &mut World, handle: u64, block: u64, address: u64) -> Option<&'s Byte> {
        let place = self.place(w, block, address);
        self.scenario.memory.get(&(handle, place))
    }

    /// The block that holds an address.
    fn owner(&mut self, w: &mut World, address: u64) -> Bits {
        let globals = declared_blocks(w, w.role).into_iter().filter(|block| block.1 < OBJECT).map(|block| block.0);
        let foreign =
            self.scenario.blocks.keys().chain(&self.names).filter(|name| !name.starts_with(['@', '%'])).cloned();
        for name in globals.chain(foreign).collect::<Vec<_>>() {
            let number = self.block_number(w, &name);
            let block = w.t.int(BLOCK_BITS, number);
            let (base, size) = memory::foreign_extent(w, block);
            if address.wrapping_sub(self.number(w, base)) <= self.number(w, size) {
                return Bits::new(BLOCK_BITS, number);
            }
        }
        Bits::zero(1)
    }

    fn block(&self, name: &str) -> Block {
        self.scenario.blocks.get(name).cloned().unwrap_or_default()
    }

    /// How far a block of no given size reaches to each side.
    fn reach(w: &World) -> u64 {
        1 << w.address_bits.saturating_sub(9).min(22)
    }

    fn ordinal(&mut self, name: &str) -> u64 {
        let known = self.names.iter().position(|known| known == name);
        self.names.extend(known.is_none().then(|| name.into()));
        known.unwrap_or(self.names.len() - 1) as u64 + 1
    }

    fn usual_origin(&mut self, w: &World, name: &str) -> u64 {
        self.ordinal(name) * 4 * Given::reach(w)
    }

    fn origin(&mut self, w: &mut World, name: &str) -> u64 {
        match declared_blocks(w, w.role).into_iter().find(|block| block.0 == name) {
            _ if name == "null" => 0,
            Some((_, _, base, _)) => self.number(w, base),
            None => self.block(name).at.unwrap_or_else(|| self.usual_origin(w, name)),
        }
    }

    pub fn address(&mut self, w: &mut World, (name, offset): &Place) -> u64 {
        self.origin(w, name).wrapping_add_signed(*offset)
    }

    pub fn block_number(&mut self, w: &World, name: &str) -> u64 {
        let declared = declared_blocks(w, w.role).into_iter().find(|block| block.0 == name);
        if name == "null" { 0 } else { declared.map_or_else(|| STATIC_BLOCKS + self.ordinal(name), |block| block.1) }
    }

    fn name(&self, w: &World, number: u64) -> String {
        let declared = declared_blocks(w, w.role).into_iter().find(|block| block.1 == number).map(|block| block.0);
        let foreign = number.checked_sub(STATIC_BLOCKS + 1).and_then(|at| self.names.get(at as usize)).cloned();
        declared.or(foreign).unwrap_or_else(|| if number == 0 { "null".into() } else { format!("other{number}") })
    }

    pub fn place(&mut self, w: &mut World, block: u64, address: u64) -> Place {
        let name = self.name(w, block);
        let offset = Bits::new(w.address_bits.min(64), address.wrapping_sub(self.origin(w, &name)));
        (name, offset.to_i64().unwrap_or(0))
    }
}

/// As in `behaviour(1,0)`.
pub fn spell_application(name: &str, args: &[u64]) -> String {
    format!("{name}({})", args.iter().map(|arg| label(*arg)).collect::<Vec<_>>().join(","))
}

fn some_value(w: &World, term: Term) -> Bits {
    w.t.as_const(term).cloned().unwrap_or_else(|| Evaluator::default().value(&w.t, &mut Model::default(), term))
}
