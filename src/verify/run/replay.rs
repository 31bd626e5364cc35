//! Writes a counterexample as the words that make `llrefine run` take its path.

use super::given::{declared_blocks, key_of, spell_application};
use super::scenario::{Place, QUIET, Scalar, label, spell_place};
use crate::ir::{Function, Op, Type, global_name, local_name};
use crate::num::Bits;
use crate::sem::{BLOCK_BITS, Lane, OBJECT, ObjectKind, Role, Run, Threads, World, lane_types};
use crate::term::{Evaluator, Func, Interpretation, Model, Term, Terms};
use crate::verify::show::Shower;
use std::collections::{BTreeMap, BTreeSet};

/// A model that remembers what it was asked, since nothing else matters.
struct Recorder {
    model: Model,
    asked: Model,
}

impl Interpretation for Recorder {
    fn var(&mut self, terms: &Terms, var: Term) -> Bits {
        self.asked.vars.entry(var).or_insert_with(|| self.model.var(terms, var)).clone()
    }

    fn app(&mut self, terms: &Terms, func: Func, args: &[Bits]) -> Bits {
        self.asked.apps.entry((func, args.into())).or_insert_with(|| self.model.app(terms, func, args)).clone()
    }
}

struct Writer<'w> {
    w: &'w mut World,
    recorder: Recorder,
    values: Evaluator,
    /// The blocks with no name of their own, in the order that numbers them in the counterexample.
    foreign: Vec<u64>,
    /// By number, the name and the origin of each block that was met.
    blocks: BTreeMap<u64, (String, u64)>,
    /// The handles of the calls that write nothing, in the order of the target's run.
    quiet: Vec<u64>,
    words: Vec<String>,
}

/// The arguments of `function`, which is the target, and then the settings. `fault` is what goes wrong.
pub fn replay_words(shower: Shower, [source, target]: [&Run; 2], function: &Function, fault: Term) -> Vec<String> {
    let recorder = Recorder { model: shower.model, asked: Model::default() };
    let (values, blocks, quiet, words) = Default::default();
    let mut writer = Writer { w: shower.w, foreign: shower.blocks, recorder, values, blocks, quiet, words };
    [target, source].into_iter().for_each(|run| writer.follow(run));
    writer.value(fault);
    for (event, handle) in writer.w.quiet_calls[0].clone() {
        let handle = (writer.number(writer.w.guards.term(event.guard)) == 1).then(|| writer.number(handle));
        writer.quiet.extend(handle);
    }
    for (ty, lanes) in function.signature.params.iter().zip(&target.arguments) {
        let lanes: Vec<_> =
            lanes.iter().zip(lane_types(ty)).map(|(lane, ty)| writer.scalar(*lane, ty).spell(ty)).collect();
        writer.words.push(if lanes.len() == 1 { lanes.concat() } else { format!("<{}>", lanes.join(",")) });
    }
    writer.answers_and_choices(target);
    writer.memory();
    writer.others();
    writer.extents();
    let opaque = target.opaque_callees.iter().chain(&source.opaque_callees).map(|name| global_name(name));
    let precision = writer.w.precision;
    let has_atomics = target.events.iter().any(|event| matches!(event.kind, crate::sem::EventKind::Atomic { .. }));
    let has_calls = target.events.iter().any(|event| event.callee.is_some()) || !writer.quiet.is_empty();
    let modes =
        [(!precision.library && has_calls, "library"), (precision.threads != Threads::Alone && has_atomics, "atomics")];
    let opaque: BTreeSet<_> = opaque.chain(modes.into_iter().filter(|mode| mode.0).map(|mode| mode.1.into())).collect();
    writer.words.extend(opaque.iter().map(|what| format!("--opaque={what}")));
    writer.words
}

impl Writer<'_> {
    fn value(&mut self, term: Term) -> Bits {
        self.values.value(&self.w.t, &mut self.recorder, term)
    }

    fn number(&mut self, term: Term) -> u64 {
        small(&self.value(term))
    }

    /// Asks for every input that a run depends on.
    fn follow(&mut self, run: &Run) {
        let terms = |lane: &Lane| [lane.poison, lane.bits, lane.block];
        let steps = run.steps.iter().map(|step| (step.guard, step.value.iter().flat_map(terms).collect()));
        let events = run.events.iter().map(|event| (event.guard, event.args.iter().flat_map(terms).collect()));
        for (guard, terms) in
            steps.chain(events).chain(run.undefined.iter().map(|atom| (atom.guard, vec![atom.condition])))
        {
            if self.number(self.w.guards.term(guard)) == 1 {
                terms.into_iter().for_each(|term| _ = self.value(term));
            }
        }
    }

    /// The values that the model gives an input of this name, by its key and arguments.
    fn asked(&self, name: &str) -> BTreeMap<(Vec<u64>, usize), Bits> {
        let own = self.recorder.asked.apps.iter().filter(|((func, _), _)| self.w.t.func_name(*func) == name);
        own.map(|((func, args), value)| ((args.iter().map(small).collect(), key_of(self.w, *func)), value.clone()))
            .collect()
    }

    fn place(&mut self, block: u64, address: u64) -> Place {
        if !self.blocks.contains_key(&block) {
            let declared = [Role::Leader, Role::Follower]
                .into_iter()
                .flat_map(|role| declared_blocks(self.w, role))
                .find(|it| it.1 == block);
            let kind = block
                .checked_sub(OBJECT)
                .and_then(|id| self.w.blocks.of(Role::Leader).objects.get(&(id as u32)))
                .map(|object| object.kind);
            let number = self.w.t.int(BLOCK_BITS, block);
            let base = declared.as_ref().map_or_else(|| self.w.foreign_extent(number).0, |it| it.2);
            let own = declared.filter(|_| kind != Some(ObjectKind::Exclusive)).map(|it| it.0);
            // A sampled pointer starts in the middle of its block.
            let middle = if self.w.sampler.is_some() && own.is_none() && block != 0 {
                1 << self.w.tidy_bits().saturating_sub(2)
            } else {
                0
            };
            let own = own.or((block == 0).then(|| "null".into()));
            self.foreign.extend((own.is_none() && !self.foreign.contains(&block)).then_some(block));
            let position = self.foreign.iter().position(|known| *known == block).unwrap_or(0);
            let name = own.unwrap_or_else(|| format!("block{}", position + 1));
            let origin = self.number(base).wrapping_add(middle);
            self.blocks.insert(block, (name, origin));
        }
        let (name, origin) = &self.blocks[&block];
        (name.clone(), Bits::new(self.w.address_bits.min(64), address.wrapping_sub(*origin)).to_i64().unwrap_or(0))
    }

    /// The distinct readings that the target takes of the inputs in `term`, if it is undef.
    fn members(&mut self, is_input: impl Fn(&mut Self, Term) -> bool) -> Vec<Bits> {
        let inputs: Vec<_> =
            self.w.readings.of_input.iter().map(|(input, readings)| (*input, readings.clone())).collect();
        let own: Vec<_> =
            inputs.into_iter().filter(|(input, _)| is_input(self, *input)).flat_map(|(_, readings)| readings).collect();
        own.into_iter().map(|reading| self.value(reading)).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Of a lane that is an input, or a plain value.
    fn scalar(&mut self, lane: Lane, ty: &Type) -> Scalar {
        if self.number(lane.poison) == 1 {
            return Scalar::Poison;
        }
        let cone = self.w.t.reachable(&[lane.bits]);
        let members =
            if self.number(lane.varies) == 1 { self.members(|_, input| cone.contains(&input)) } else { Vec::new() };
        let (bits, block) = (self.value(lane.bits), self.number(lane.block));
        match ty {
            _ if members.len() > 1 => Scalar::Undef(members),
            Type::Ptr(_) => Scalar::Pointer(self.place(block, small(&bits))),
            _ => Scalar::Number(bits),
        }
    }

    fn labels(&self, handle: u64) -> Vec<String> {
        let quiet = (QUIET..).zip(&self.quiet).filter(|(_, own)| **own == handle).map(|(number, _)| label(number));
        quiet.chain((1..QUIET).contains(&handle).then(|| label(handle))).collect()
    }

    fn set(&mut self, flag: &str, name: &str, value: &str) {
        let word = format!("--{flag}={name}={value}");
        self.words.extend((!self.words.contains(&word)).then_some(word));
    }

    fn answers_and_choices(&mut self, run: &Run) {
        let mut answers = BTreeMap::<u64, BTreeMap<usize, (Scalar, Type)>>::new();
        let sampled = self.w.sampler.iter().flat_map(|sampler| &sampler.answers);
        for ((handle, at, width), lane) in sampled.map(|(key, lane)| (*key, *lane)).collect::<Vec<_>>() {
            let ty = if lane.wild == Term::FALSE { Type::Ptr(0) } else { Type::Int(width) };
            let scalar = self.scalar(lane, &ty);
            answers.entry(self.number(handle)).or_default().insert(at as usize, (scalar, ty));
        }
        let [blocks, poison, undef] = ["answer's block", "poison", "undef"].map(|name| self.asked(name));
        let mut numbers = self.asked("answer");
        for key in poison.keys().chain(undef.keys()).filter(|key| key.0.len() == 1) {
            numbers.entry(key.clone()).or_insert(Bits::zero(8));
        }
        for (key, bits) in numbers {
            let (scalar, ty) = match blocks.get(&key).map(small) {
                _ if poison.get(&key).is_some_and(Bits::is_one) => (Scalar::Poison, Type::Int(bits.width())),
                _ if undef.get(&key).is_some_and(Bits::is_one) => self.undef("answer", &key, bits.width()),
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
            self.asked("unwinds").iter().filter(|(_, does)| does.is_one()).map(|(key, _)| (key.0[0], "unwinds".into())),
        );
        texts.extend(
            self.asked("returns").iter().filter(|(_, does)| does.is_zero()).map(|(key, _)| (key.0[0], "hangs".into())),
        );
        // By default, a `noreturn` function keeps its word.
        if run
            .undefined
            .iter()
            .any(|atom| atom.why.contains("noreturn") && self.number(self.w.guards.term(atom.guard)) == 1)
        {
            self.asked("returns").keys().for_each(|key| _ = texts.entry(key.0[0]).or_insert("returns".into()));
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
            number.checked_sub(OBJECT).is_some_and(|id| self.w.blocks.of(Role::Leader).shown.contains(&(id as u32)));
        if is_object { number } else { number % OBJECT }
    }

    /// The input of this name, key and arguments, which the model makes undef.
    fn undef(&mut self, name: &str, (args, key): &(Vec<u64>, usize), width: u32) -> (Scalar, Type) {
        let members = self.members(|writer, input| {
            let node = writer.w.t.node(input).clone();
            let is_named = matches!(node.kind, crate::term::Kind::App(func) if writer.w.t.func_name(func) == name && key_of(writer.w, func) == *key);
            is_named && node.args.iter().map(|arg| writer.number(*arg)).eq(args.iter().copied())
        });
        let ty = Type::Int(members.first().map_or(width, Bits::width));
        (Scalar::Undef(members), ty)
    }

    fn memory(&mut self) {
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
        let (word, provenance) = (u64::from(self.w.address_bits / 8).max(1), self.asked("provenance"));
        for ((at, _), byte) in self.asked("data") {
            let block =
                provenance.get(&(vec![at[0], at[1], at[2] / word], 0)).map_or(0, |block| self.pointee(small(block)));
            bytes.insert(at, (Scalar::Number(byte), block));
        }
        for name in ["undef", "poison"] {
            for ((at, _), _) in self.asked(name).into_iter().filter(|((at, _), is)| at.len() == 3 && is.is_one()) {
                let byte = if name == "undef" { self.undef("data", &(at.clone(), 0), 8).0 } else { Scalar::Poison };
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
    fn others(&mut self) {
        const TOLD: [&str; 15] = [
            "data",
            "poison",
            "undef",
            "provenance",
            "answer",
            "answer's block",
            "returns",
            "unwinds",
            "base",
            "size",
            "alive",
            "frees",
            "owner",
            "reading",
            "errno",
        ];
        let asked = self.recorder.asked.clone();
        for ((func, args), value) in asked.apps.iter().filter(|(_, value)| !value.is_zero()) {
            let (name, mut args) = (self.w.t.func_name(*func).to_string(), args.iter().map(small).collect::<Vec<_>>());
            let quiet = self.quiet.iter().position(|handle| name == "behaviour" && *handle == args[0]);
            quiet.into_iter().for_each(|position| args[0] = QUIET + position as u64);
            if !TOLD.contains(&&*name) {
                self.set("set", &spell_application(&name, &args), &value.to_big().to_string());
            }
        }
        for (var, value) in asked.vars.iter().filter(|(_, value)| !value.is_zero()) {
            let name = self.w.t.var_name(*var).to_string();
            if self.w.choices.led.contains(var) && name != "freeze" {
                self.set("set", &name, &value.to_big().to_string());
            }
        }
    }

    fn extents(&mut self) {
        let asked = |writer: &Self, name: &str| {
            writer
                .recorder
                .asked
                .vars
                .iter()
                .find(|(var, _)| writer.w.t.var_name(**var) == name)
                .map(|(_, value)| small(value))
        };
        let watched = asked(self, "watched byte").filter(|_| asked(self, "read-only") == Some(1));
        let declared = declared_blocks(self.w, Role::Leader);
        let placed = declared
            .iter()
            .filter(|it| self.w.t.reachable(&[it.2]).iter().any(|var| self.recorder.asked.vars.contains_key(var)));
        let measured: Vec<u64> = placed.map(|it| it.1).chain(self.asked("base").keys().map(|key| key.0[0])).collect();
        measured.iter().for_each(|block| _ = self.place(*block, 0));
        let (sizes, alive, frees) = (self.asked("size"), self.asked("alive"), self.asked("frees"));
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

fn small(bits: &Bits) -> u64 {
    bits.zext(64).to_u64().unwrap_or(0)
}
