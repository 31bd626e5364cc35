//! Puts an environment and a run into words.

use crate::environment::{Action, Callee, Event, Moment, Origin, Part, Scenario, Slot};
use crate::memory::{Blob, Byte, ObjectId};
use crate::number::lane_as_bits;
use crate::stop::{Step, Stop};
use crate::value::{Lane, Scalar, Value};
use llrefine_ir::{global_name, local_name};
use std::collections::BTreeMap;

/// A named thing, and what it is or does.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    /// Empty unless it is an argument.
    pub ty: String,
    pub name: String,
    pub value: String,
}

/// What the outside world sees of a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Story {
    pub events: Vec<Fact>,
    pub ending: String,
}

fn fact(name: impl Into<String>, value: impl Into<String>) -> Fact {
    Fact { ty: String::new(), name: name.into(), value: value.into() }
}

fn listed(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}

fn at(slot: Slot, offset: i64) -> String {
    if offset == 0 { format!("${slot}") } else { format!("${slot}{offset:+}") }
}

fn describe_blob(blob: Blob) -> String {
    match blob {
        Blob::Written(number) => format!("data{number}"),
        Blob::Device(number) => format!("volatile access {} of a device", number + 1),
        Blob::Allocated => "a new block".into(),
        Blob::Object(index) => format!("block{index}"),
    }
}

impl Scenario<'_> {
    pub fn describe_object(&self, id: ObjectId) -> String {
        match (id, self.global_name(id)) {
            (_, Some(name)) => global_name(name),
            (ObjectId::Shared(index), None) => format!("block{index}"),
            (ObjectId::Own(index), None) => format!("local{index}"),
        }
    }

    fn describe_callee(&self, callee: &Callee) -> String {
        match callee {
            Callee::Named(name) => global_name(name),
            Callee::At(address) => format!("the function at {address:#x}"),
        }
    }

    fn describe_scalar(&self, scalar: &Scalar) -> String {
        let (bits, digits) = (&scalar.bits, scalar.bits.width().div_ceil(4) as usize);
        match scalar.object() {
            Some(id @ ObjectId::Shared(index)) => {
                match scalar.address().wrapping_sub(self.objects[index as usize].address) as i64 {
                    0 => self.describe_object(id),
                    offset => format!("{}{offset:+}", self.describe_object(id)),
                }
            }
            Some(id) => format!("{} (at {:#x})", self.describe_object(id), scalar.address()),
            None if bits.is_negative() => {
                format!("#x{:0digits$x} ({}, {})", bits.to_big(), bits.to_big(), bits.to_signed_big())
            }
            None => format!("#x{:0digits$x} ({})", bits.to_big(), bits.to_big()),
        }
    }

    fn describe_lane(&self, lane: &Lane) -> String {
        match lane {
            Lane::Poison => "poison".into(),
            Lane::One(scalar) => self.describe_scalar(scalar),
            Lane::Set(members) if members.len() > 8 => format!("any of {} values", members.len()),
            Lane::Set(members) => {
                format!("any of {{{}}}", listed(members.iter().map(|it| self.describe_scalar(it)), ", "))
            }
            Lane::Undef { free, .. } if free.is_ones() => "undef".into(),
            Lane::Undef { known, free } => format!("#x{:x} with undef bits #x{:x}", known.to_big(), free.to_big()),
        }
    }

    fn describe_value(&self, value: &Value) -> String {
        let lanes = listed(value.iter().map(|lane| self.describe_lane(lane)), ", ");
        if value.len() > 1 { format!("< {lanes} >") } else { lanes }
    }

    /// A pointer is named once, in place of its bytes. `..` stands for bytes that nothing depends on.
    fn describe_bytes<'b>(&self, bytes: impl IntoIterator<Item = &'b Byte>) -> String {
        let word = |byte: &Byte| match self.known(byte) {
            Byte::Poison => Some("poison".into()),
            Byte::Data { value, undef: 0 } => Some(format!("{value:02x}")),
            Byte::Data { .. } => Some("undef".into()),
            Byte::Unknown(..) => Some("..".into()),
            Byte::Part { lane, significance, .. } => {
                let is_last = lane_as_bits(lane, false).is_none_or(|(bits, _)| 8 * (significance + 1) >= bits.width());
                is_last.then(|| format!("[{}]", self.describe_lane(lane)))
            }
        };
        let words: Vec<String> = bytes.into_iter().filter_map(word).collect();
        let shortened = |run: &[String]| match run {
            [word, _, _, ..] if word == ".." || run.len() > 8 => format!("{word}×{}", run.len()),
            _ => run.join(" "),
        };
        listed(words.chunk_by(PartialEq::eq).map(shortened), " ")
    }

    pub fn describe_arguments(&self) -> Vec<Fact> {
        let parameters = self.sides[0].function.values.iter().zip(&self.arguments);
        parameters
            .map(|(it, value)| Fact {
                ty: it.ty.to_string(),
                name: local_name(&it.name),
                value: self.describe_value(value),
            })
            .collect()
    }

    pub fn describe_environment(&self) -> Vec<Fact> {
        let mut facts = Vec::new();
        for (index, object) in self.objects.iter().enumerate() {
            match object.origin {
                Origin::Caller => {
                    facts.push(fact(format!("block{index}"), format!("{} bytes at {:#x}", object.size, object.address)))
                }
                Origin::Device => {
                    facts.push(fact(format!("block{index}"), format!("a device at {:#x}", object.address)))
                }
                Origin::Global(_) => {}
            }
        }
        let decided: Vec<_> = self.decided.iter().collect::<BTreeMap<_, _>>().into_iter().collect();
        for run in decided.chunk_by(|(a, _), (b, _)| a.0 == b.0 && a.1 + 1 == b.1) {
            let (blob, offset) = *run[0].0;
            let name = if let Blob::Object(index) = blob {
                self.describe_object(ObjectId::Shared(index))
            } else {
                describe_blob(blob)
            };
            facts.push(fact(
                format!("{name}[{offset}..{}]", offset + run.len() as u64),
                self.describe_bytes(run.iter().map(|it| it.1)),
            ));
        }
        for (Moment { callee, epoch, part }, script) in self.scripts.iter().filter(|(_, script)| !script.is_empty()) {
            let when = match (epoch, part) {
                (Some(epoch), Part::Look) => format!("as call {}, first", epoch + 1),
                (Some(epoch), Part::Act(_)) => format!("as call {}, then", epoch + 1),
                (None, Part::Look) => "at every call".into(),
                (None, Part::Act(digest)) => format!("on seeing case {:04x}", digest % 0x1_0000),
            };
            let actions = listed(script.iter().map(|action| self.describe_action(action)), "; ");
            facts.push(fact(format!("{}, {when}", self.describe_callee(callee)), actions));
        }
        facts.extend(self.describe_threads());
        facts
    }

    fn describe_threads(&self) -> Vec<Fact> {
        let places = |bytes: &rustc_hash::FxHashSet<(ObjectId, u64)>| {
            let starts = bytes.iter().filter(|(object, offset)| !bytes.contains(&(*object, offset.wrapping_sub(1))));
            let mut places: Vec<_> =
                starts.map(|(object, offset)| format!("{}+{offset}", self.describe_object(*object))).collect();
            places.sort();
            places.join(", ")
        };
        let mut facts = Vec::new();
        if !self.threads.contended.is_empty() {
            facts.push(fact(
                "another thread",
                format!("keeps adding 0 atomically at {}", places(&self.threads.contended)),
            ));
        }
        if let Some((flag, old)) = self.threads.flag {
            let (data, object) = (places(&self.threads.published), self.describe_object(flag.object));
            let story = format!(
                "writes {{{data}}}, and then releases {object}+{}, which held {}",
                flag.offset,
                describe_blob(old)
            );
            facts.push(fact("another thread", story));
        }
        facts
    }

    /// `$0` and so on are the lanes of the arguments, and then the pointers that the callee comes by.
    fn describe_action(&self, action: &Action) -> String {
        match action {
            Action::See(slot) => format!("looks at ${slot}"),
            Action::SeeIfNull(slot) => format!("tests ${slot} for null"),
            Action::SeeEpoch => "counts the earlier calls".into(),
            Action::Read { from, offset, size } => format!("reads {size} bytes at {}", at(*from, *offset)),
            Action::Follow { from, offset } => format!("takes the pointer at {}", at(*from, *offset)),
            Action::Recall(index) => format!("takes kept pointer {}", index + 1),
            Action::Take(pointer) => format!("takes {}", self.describe_scalar(pointer)),
            Action::Allocate { size, align, contents } => {
                format!("takes {size} new bytes of {}, aligned to {align}", describe_blob(*contents))
            }
            Action::Keep(slot) => format!("keeps ${slot}"),
            Action::Write { to, offset, size, contents } => {
                format!("writes {size} bytes of {} at {}", describe_blob(*contents), at(*to, *offset))
            }
            Action::WritePointer { to, pointer } => format!("writes ${pointer} at ${to}"),
            Action::Free(slot) => format!("frees ${slot}"),
            Action::Synchronize => "synchronises with another thread".into(),
            Action::FreeInOtherThread(slot) => format!("has another thread free ${slot}"),
            Action::LendToOtherThread { pointer, size } => {
                format!("has another thread write {size} bytes at ${pointer} from now on")
            }
            Action::CallBack(Some(name)) => format!("calls {}", global_name(name)),
            Action::CallBack(None) => "calls the function again, with the same arguments".into(),
            Action::Return(value) => format!("returns {}", self.describe_value(value)).trim_end().into(),
            Action::ReturnSlot(slot) => format!("returns ${slot}"),
            Action::Unwind(_) => "unwinds".into(),
            Action::Hang => "never returns".into(),
            Action::Undefined => "has undefined behaviour".into(),
        }
    }

    pub fn describe_run(&self, events: &[Event], ending: &Step<Value>) -> Story {
        let mut facts: Vec<Fact> = Vec::new();
        for event in events {
            let seen = match event {
                Event::Call(callee) => {
                    facts.push(fact(format!("{} sees", self.describe_callee(callee)), "nothing"));
                    continue;
                }
                Event::Volatile { address, size, stored, found } => {
                    let what = match stored {
                        Some(bytes) => format!("store of {}", self.describe_bytes(bytes)),
                        None if found.is_empty() => format!("load of {size} bytes"),
                        None => format!("load of {}", self.describe_bytes(found)),
                    };
                    facts.push(fact(format!("volatile at {}", self.describe_lane(address)), what));
                    continue;
                }
                Event::Value(lane) => self.describe_lane(lane),
                Event::Bytes(bytes) => format!("({})", self.describe_bytes(bytes)),
            };
            if let Some(Fact { value, .. }) = facts.last_mut() {
                *value = if value == "nothing" { seen } else { format!("{value}, {seen}") };
            }
        }
        let ending = match ending {
            Ok(value) => format!("returns {}", self.describe_value(value)).trim_end().into(),
            Err(Stop::Unwind(_)) => "unwinds".into(),
            Err(Stop::Hang) => "never returns".into(),
            Err(Stop::Undefined(why) | Stop::Unsure(why)) => format!("undefined behaviour: {why}"),
        };
        Story { events: facts, ending }
    }
}
