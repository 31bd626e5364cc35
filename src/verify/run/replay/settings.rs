//! The settings of a replay: what the environment did in the counterexample.

use super::{Writer, small};
use crate::verify::run::given::{declared_blocks, key_of, spell_application};
use crate::verify::run::scenario::{QUIET, Scalar, spell_place};
use llrefine_ir::{Op, Type, local_name};
use llrefine_num::Bits;
use llrefine_sem::Unknown;
use llrefine_sem::{OBJECT, Role, Run};
use llrefine_term::Term;
use std::collections::BTreeMap;

impl Writer<'_> {
    pub(super) fn answers_and_choices(&mut self, run: &Run) {
        let mut answers = BTreeMap::<u64, BTreeMap<usize, (Scalar, Type)>>::new();
        let sampled = self.w.sampler.iter().flat_map(|sampler| &sampler.answers);
        for ((handle, at, width), lane) in sampled.map(|(key, lane)| (*key, *lane)).collect::<Vec<_>>() {
            let ty = if lane.wild == Term::FALSE { Type::Ptr(0) } else { Type::Int(width) };
            let scalar = self.scalar(lane, &ty);
            answers.entry(self.number(handle)).or_default().insert(at as usize, (scalar, ty));
        }
        let [blocks, poison, undef] =
            [Unknown::AnswerBlock, Unknown::Poison, Unknown::Undef].map(|name| self.asked(name));
        let mut numbers = self.asked(Unknown::Answer);
        for key in poison.keys().chain(undef.keys()).filter(|key| key.0.len() == 1) {
            numbers.entry(key.clone()).or_insert(Bits::zero(8));
        }
        for (key, bits) in numbers {
            let (scalar, ty) = match blocks.get(&key).map(small) {
                _ if poison.get(&key).is_some_and(Bits::is_one) => (Scalar::Poison, Type::Int(bits.width())),
                _ if undef.get(&key).is_some_and(Bits::is_one) => self.undef(Unknown::Answer, &key, bits.width()),
                Some(block) => (Scalar::Pointer(self.place(self.pointee(block), small(&bits))), Type::Ptr(0)),
                None => (Scalar::Number(bits.clone()), Type::Int(bits.width())),
            };
            answers.entry(key.0[0]).or_default().insert(key.1, (scalar, ty));
        }
        let mut texts: BTreeMap<u64, String> = BTreeMap::new();
        for (handle, lanes) in answers {
            let lane = |at| lanes.get(&at).map_or("i8 0".into(), |(scalar, ty)| format!("{ty} {}", scalar.spell(ty)));
            texts.insert(
                handle,
                (0..=lanes.keys().last().copied().unwrap_or(0)).map(lane).collect::<Vec<_>>().join(","),
            );
        }
        texts.extend(
            self.asked(Unknown::Unwinds)
                .iter()
                .filter(|(_, does)| does.is_one())
                .map(|(key, _)| (key.0[0], "unwinds".into())),
        );
        texts.extend(
            self.asked(Unknown::Returns)
                .iter()
                .filter(|(_, does)| does.is_zero())
                .map(|(key, _)| (key.0[0], "hangs".into())),
        );
        // By default, a `noreturn` function keeps its word.
        if run
            .undefined
            .iter()
            .any(|atom| atom.why == llrefine_sem::NORETURN_RETURNS && self.number(self.w.guards.term(atom.guard)) == 1)
        {
            self.asked(Unknown::Returns).keys().for_each(|key| _ = texts.entry(key.0[0]).or_insert("returns".into()));
        }
        for (handle, text) in texts {
            self.labels(handle).iter().for_each(|label| self.set("answer", label, &text));
        }
        for step in run.steps.iter().filter(|step| step.inst.op == Op::Freeze) {
            let Some(result) = step.inst.result.filter(|_| self.number(self.w.guards.term(step.guard)) == 1) else {
                continue;
            };
            let lanes = step
                .value
                .iter()
                .map(|lane| format!("i{} {}", self.w.t.width(lane.bits), self.value(lane.bits).to_signed_big()));
            let lanes = lanes.collect::<Vec<_>>().join(",");
            self.set("choose", &local_name(&step.function.values[result.0 as usize].name), &lanes);
        }
    }

    /// The block that the environment means by a number: an object, or else a foreign block.
    fn pointee(&self, number: u64) -> u64 {
        let is_object =
            number.checked_sub(OBJECT).is_some_and(|id| self.w.blocks.of(Role::Target).shown.contains(&(id as u32)));
        if is_object { number } else { number % OBJECT }
    }

    /// The input of this name, key and arguments, which the model makes undef.
    fn undef(&mut self, kind: Unknown, (args, key): &(Vec<u64>, usize), width: u32) -> (Scalar, Type) {
        let members = self.members(|writer, input| {
            let node = writer.w.t.node(input).clone();
            let is_named = matches!(node.kind, llrefine_term::Kind::App(func) if writer.w.is(input, kind) && key_of(writer.w, func) == *key);
            is_named && node.args.iter().map(|arg| writer.number(*arg)).eq(args.iter().copied())
        });
        let ty = Type::Int(members.first().map_or(width, Bits::width));
        (Scalar::Undef(members), ty)
    }

    pub(super) fn memory(&mut self) {
        // By event, block and address: the byte, and the block that it is part of a pointer to.
        let mut bytes = BTreeMap::<Vec<u64>, (Scalar, u64)>::new();
        let sampled = self.w.sampler.iter().flat_map(|sampler| &sampler.bytes);
        for (terms, lane) in
            sampled.map(|((handle, at), lane)| ([*handle, at.block, at.address], *lane)).collect::<Vec<_>>()
        {
            bytes.insert(
                terms.map(|term| self.number(term)).into(),
                (Scalar::Number(self.value(lane.bits)), self.number(lane.block)),
            );
        }
        let (word, provenance) = (u64::from(self.w.address_bits / 8).max(1), self.asked(Unknown::Provenance));
        for ((at, _), byte) in self.asked(Unknown::Data) {
            let block =
                provenance.get(&(vec![at[0], at[1], at[2] / word], 0)).map_or(0, |block| self.pointee(small(block)));
            bytes.insert(at, (Scalar::Number(byte), block));
        }
        for name in [Unknown::Undef, Unknown::Poison] {
            for ((at, _), _) in self.asked(name).into_iter().filter(|((at, _), is)| at.len() == 3 && is.is_one()) {
                let byte = if name == Unknown::Undef {
                    self.undef(Unknown::Data, &(at.clone(), 0), 8).0
                } else {
                    Scalar::Poison
                };
                bytes.insert(at, (byte, 0));
            }
        }
        let bytes: Vec<_> = bytes.into_iter().collect();
        let mut rest = &bytes[..];
        while let [(at, (first, block)), ..] = rest {
            let follows = |(count, (next, (byte, _))): &(u64, &(Vec<u64>, (Scalar, u64)))| {
                matches!(byte, Scalar::Number(_)) && next[..] == [at[0], at[1], at[2].wrapping_add(*count)]
            };
            let run = (0..8).zip(rest).take_while(follows).count() as u64;
            let is_pointer = *block != 0 && run >= word;
            let size = if is_pointer { word } else { 1 << run.max(1).ilog2().min(at[2].trailing_zeros()) };
            let parts = rest[..size as usize]
                .iter()
                .filter_map(|(_, (byte, _))| if let Scalar::Number(byte) = byte { Some(byte.clone()) } else { None });
            let whole =
                parts.reduce(|whole, next| if self.w.big_endian { whole.concat(&next) } else { next.concat(&whole) });
            let (scalar, ty) = match whole {
                Some(whole) if is_pointer => (Scalar::Pointer(self.place(*block, small(&whole))), Type::Ptr(0)),
                Some(whole) => (Scalar::Number(whole), Type::Int(size as u32 * 8)),
                None => (first.clone(), Type::Int(8)),
            };
            let event = if at[0] == 0 { String::new() } else { format!("{}:", at[0]) };
            let place = spell_place(&self.place(at[1], at[2]));
            self.set("memory", &format!("{event}{place}"), &format!("{ty} {}", scalar.spell(&ty)));
            rest = &rest[size as usize..];
        }
    }

    /// The inputs that have no flag of their own.
    pub(super) fn others(&mut self) {
        const TOLD: [Unknown; 15] = [
            Unknown::Data,
            Unknown::Poison,
            Unknown::Undef,
            Unknown::Provenance,
            Unknown::Answer,
            Unknown::AnswerBlock,
            Unknown::Returns,
            Unknown::Unwinds,
            Unknown::Base,
            Unknown::Size,
            Unknown::Alive,
            Unknown::Frees,
            Unknown::Owner,
            Unknown::Reading,
            Unknown::Errno,
        ];
        let asked = self.recorder.asked.clone();
        for ((func, args), value) in asked.apps.iter().filter(|(_, value)| !value.is_zero()) {
            let Some(kind) = self.w.kind_of_function(*func) else { continue };
            let mut args: Vec<u64> = args.iter().map(small).collect();
            let quiet = self.quiet.iter().position(|handle| kind == Unknown::Behaviour && *handle == args[0]);
            quiet.into_iter().for_each(|position| args[0] = QUIET + position as u64);
            if !TOLD.contains(&kind) {
                self.set("set", &spell_application(kind.name(), &args), &value.to_big().to_string());
            }
        }
        for (var, value) in asked.vars.iter().filter(|(_, value)| !value.is_zero()) {
            let Some(kind) = self.w.kind_of(*var) else { continue };
            if self.w.choices.of_target.contains(var) && kind != Unknown::Freeze {
                self.set("set", kind.name(), &value.to_big().to_string());
            }
        }
    }

    pub(super) fn extents(&mut self) {
        let asked = |writer: &Self, kind: Unknown| {
            writer.recorder.asked.vars.iter().find(|(var, _)| writer.w.is(**var, kind)).map(|(_, value)| small(value))
        };
        let watched = asked(self, Unknown::WatchedByte).filter(|_| asked(self, Unknown::ReadOnly) == Some(1));
        let declared = declared_blocks(self.w, Role::Target);
        let placed = declared
            .iter()
            .filter(|it| self.w.t.reachable(&[it.2]).iter().any(|var| self.recorder.asked.vars.contains_key(var)));
        let measured: Vec<u64> =
            placed.map(|it| it.1).chain(self.asked(Unknown::Base).keys().map(|key| key.0[0])).collect();
        measured.iter().for_each(|block| _ = self.place(*block, 0));
        let (sizes, alive, frees) = (self.asked(Unknown::Size), self.asked(Unknown::Alive), self.asked(Unknown::Frees));
        for (block, (name, origin)) in self.blocks.clone().into_iter().filter(|(block, _)| *block != 0) {
            let own = declared.iter().find(|it| it.1 == block).map(|it| self.number(it.3));
            let size = own.or(sizes.get(&(vec![block], 0)).map(small));
            let freed = frees.iter().find(|(key, does)| key.0[1] == block && does.is_one()).map(|(key, _)| key.0[0]);
            let freed = alive.get(&(vec![block], 0)).filter(|alive| alive.is_zero()).map(|_| 0).or(freed);
            let read_only = watched
                .map(|address| address.wrapping_sub(origin))
                .filter(|offset| size.is_some_and(|size| *offset < size));
            let properties = [
                size.filter(|_| name.starts_with('b')).map(|size| format!("size:{size}")),
                Some(format!("at:{origin:#x}")),
                freed.map(|event| format!("freed:{event}")),
                read_only.map(|offset| format!("read-only:{offset}")),
            ];
            properties.iter().flatten().for_each(|property| self.set("block", &name, property));
        }
    }
}
