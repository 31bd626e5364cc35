//! Writes a counterexample as the words that make `llrefine run` take its path.

mod settings;

use super::given::{declared_blocks, key_of};
use super::scenario::{Place, QUIET, Scalar, label};
use crate::verify::show::Shower;
use llrefine_ir::{Function, Type, global_name};
use llrefine_num::Bits;
use llrefine_sem::Unknown;
use llrefine_sem::memory;
use llrefine_sem::{BLOCK_BITS, Lane, OBJECT, ObjectKind, Role, Run, Threads, World, lane_types};
use llrefine_term::{Evaluator, Func, Interpretation, Model, Term, Terms};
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
    let has_atomics = target.events.iter().any(|event| matches!(event.kind, llrefine_sem::EventKind::Atomic { .. }));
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

    /// The values that the model gives an input of this kind, by its key and arguments.
    fn asked(&self, kind: Unknown) -> BTreeMap<(Vec<u64>, usize), Bits> {
        let own = self.recorder.asked.apps.iter().filter(|((func, _), _)| self.w.kind_of_function(*func) == Some(kind));
        own.map(|((func, args), value)| ((args.iter().map(small).collect(), key_of(self.w, *func)), value.clone()))
            .collect()
    }

    fn place(&mut self, block: u64, address: u64) -> Place {
        if !self.blocks.contains_key(&block) {
            let declared = [Role::Target, Role::Source]
                .into_iter()
                .flat_map(|role| declared_blocks(self.w, role))
                .find(|it| it.1 == block);
            let kind = block
                .checked_sub(OBJECT)
                .and_then(|id| self.w.blocks.of(Role::Target).objects.get(&(id as u32)))
                .map(|object| object.kind);
            let number = self.w.t.int(BLOCK_BITS, block);
            let base = declared.as_ref().map_or_else(|| memory::foreign_extent(self.w, number).0, |it| it.2);
            let own = declared.filter(|_| kind != Some(ObjectKind::Exclusive)).map(|it| it.0);
            // A sampled pointer starts in the middle of its block.
            let middle = if self.w.sampler.is_some() && own.is_none() && block != 0 {
                1 << memory::tidy_bits(self.w).saturating_sub(2)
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
}

fn small(bits: &Bits) -> u64 {
    bits.zext(64).to_u64().unwrap_or(0)
}
