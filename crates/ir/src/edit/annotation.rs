//! The flags, attributes and metadata of a function, each of which can be taken away by itself.

use super::{insts, insts_mut};
use crate::{Attr, Attribute, Attrs, Flags, Function, Inst, MetadataKind, Op, Tag, Tail};

#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    /// `None` is the function's head.
    pub inst: Option<usize>,
    pub what: What,
}

#[derive(Clone, Debug, PartialEq)]
pub enum What {
    Flag(&'static str, Flags),
    Attr(Slot, Attr),
    Metadata(Tag<MetadataKind>),
    Tail,
}

/// Where an attribute stands, in a function's head or in a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    Function,
    Result,
    Parameter(usize),
}

/// Whether an attribute restricts a value or an access, on pain of poison or undefined behaviour.
fn restricts(kind: Attribute) -> bool {
    use Attribute::*;
    matches!(kind, NoUndef | NonNull | Range | Align | NoFpClass | Dereferenceable | DereferenceableOrNull | NoAlias)
}

/// Whether metadata of this kind does.
fn metadata_restricts(kind: MetadataKind) -> bool {
    use MetadataKind::*;
    let of_value = matches!(kind, NoUndef | NonNull | Range | Align | Dereferenceable | DereferenceableOrNull);
    of_value || matches!(kind, NoAlias | AliasScope | Tbaa | InvariantLoad)
}

/// Those of the instructions in order, and then those of the head.
pub fn annotations(function: &Function) -> Vec<Annotation> {
    let of_insts = insts(function).enumerate().flat_map(|(at, inst)| of_inst(inst).map(move |what| (Some(at), what)));
    let of_head = attributes(&function.attrs, &function.ret_attrs, &function.param_attrs).map(|what| (None, what));
    of_insts.chain(of_head).map(|(inst, what)| Annotation { inst, what }).collect()
}

fn of_inst(inst: &Inst) -> impl Iterator<Item = What> {
    let set = inst.op.flags();
    let implied = move |word: &str| word == "fast" || (word == "nusw" && set.has(Flags::INBOUNDS));
    let flags = Flags::KEYWORDS.into_iter().filter(move |(word, flags)| set.has(*flags) && !implied(word));
    let of_call = inst.call().into_iter().flat_map(|call| {
        attributes(&call.attrs, &call.ret_attrs, &call.arg_attrs).chain((call.tail == Tail::Tail).then_some(What::Tail))
    });
    let metadata = inst.metadata.iter().map(|(kind, _)| What::Metadata(kind.clone()));
    flags.map(|(word, flags)| What::Flag(word, flags)).chain(of_call).chain(metadata)
}

fn attributes<'a>(own: &'a Attrs, result: &'a Attrs, params: &'a [Attrs]) -> impl Iterator<Item = What> + 'a {
    let params = params.iter().enumerate().map(|(at, attrs)| (Slot::Parameter(at), attrs));
    let lists = params.chain([(Slot::Result, result), (Slot::Function, own)]);
    lists.flat_map(|(slot, attrs)| attrs.0.iter().map(move |attr| What::Attr(slot, attr.clone())))
}

pub fn remove_annotations<'a>(function: &mut Function, unwanted: impl IntoIterator<Item = &'a Annotation>) {
    let (of_head, of_insts): (Vec<_>, Vec<_>) = unwanted.into_iter().partition(|one| one.inst.is_none());
    for one in of_head {
        one.what.remove_attr(&mut function.attrs, &mut function.ret_attrs, &mut function.param_attrs);
    }
    let mut all: Vec<_> = insts_mut(function).collect();
    for one in of_insts {
        one.inst.into_iter().for_each(|at| one.what.remove_from(all[at]));
    }
}

impl What {
    /// Does it only make poison or undefined behaviour of what a machine would do anyway?
    pub fn is_promise(&self) -> bool {
        match self {
            What::Flag(word, flags) => !Flags::FAST.has(*flags) || matches!(*word, "nnan" | "ninf"),
            What::Attr(slot, attr) => *slot != Slot::Function && attr.kind().is_some_and(restricts),
            What::Metadata(kind) => kind.kind.is_some_and(metadata_restricts),
            What::Tail => false,
        }
    }

    fn remove_attr(&self, own: &mut Attrs, result: &mut Attrs, params: &mut [Attrs]) {
        let What::Attr(slot, unwanted) = self else { return };
        let attrs = match slot {
            Slot::Function => own,
            Slot::Result => result,
            Slot::Parameter(at) => &mut params[*at],
        };
        attrs.0.retain(|attr| attr != unwanted);
    }

    pub fn remove_from(&self, inst: &mut Inst) {
        match (self, &mut inst.op) {
            (What::Metadata(unwanted), _) => inst.metadata.retain(|(kind, _)| kind != unwanted),
            (_, Op::Call(call) | Op::Invoke(call) | Op::CallBr(call)) => match self {
                What::Flag(_, unwanted) => call.flags.0 &= !unwanted.0,
                What::Tail => call.tail = Tail::None,
                _ => self.remove_attr(&mut call.attrs, &mut call.ret_attrs, &mut call.arg_attrs),
            },
            (
                What::Flag(_, unwanted),
                Op::Binary(_, flags)
                | Op::Cast(_, flags)
                | Op::ICmp(_, flags)
                | Op::FCmp(_, flags)
                | Op::FNeg(flags)
                | Op::Select(flags)
                | Op::Phi(flags)
                | Op::GetElementPtr { flags, .. },
            ) => flags.0 &= !unwanted.0,
            _ => {}
        }
    }
}

impl std::fmt::Display for What {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            What::Flag(word, _) => f.write_str(word),
            What::Attr(_, attr) => attr.fmt(f),
            What::Metadata(kind) => write!(f, "!{kind}"),
            What::Tail => f.write_str("tail"),
        }
    }
}
