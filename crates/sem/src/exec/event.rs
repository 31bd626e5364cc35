//! Events: what the environment sees of a run. A behaviour is a list of them, ending in a return, an exception or a
//! call that does not come back. What the environment answers depends only on the event's place in the list.

use super::sample;
use crate::Unknown;
use crate::exec::Guard;
use crate::exec::{Exec, Guide, State};
use crate::memory;
use crate::memory::{Contents, HANDLE_BITS, Location, Mem, Memory};
use crate::memory::{ObjectId, ObjectKind};
use crate::value;
use crate::value::{Lane, Val, lane_types, scalar_width};
use crate::world::World;
use llrefine_ir::span::Span;
use llrefine_ir::{Attribute, Name, Type};
use llrefine_term::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EventKind {
    Call,
    Volatile,
    Atomic(Strength),
    Return,
    Unwind,
    /// A call that writes nothing never returns.
    Diverge,
}

/// What an atomic operation or a fence guarantees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Strength {
    pub acquires: bool,
    pub releases: bool,
    pub is_sequential: bool,
    pub is_system_wide: bool,
}

impl Strength {
    /// Whether it guarantees something that `other` does not.
    pub fn exceeds(self, other: Strength) -> bool {
        let parts = |it: Strength| [it.acquires, it.releases, it.is_sequential, it.is_system_wide];
        parts(self).into_iter().zip(parts(other)).any(|(own, others)| own && !others)
    }
}

/// The memory that the environment sees at an event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    pub memory: Memory,
    /// When it sees every foreign block.
    pub everything: Term,
    /// Foreign blocks that it sees in any case.
    pub blocks: Vec<Term>,
    pub objects: Vec<(ObjectId, Term)>,
    /// Ranges that it overwrites before it looks: place and length.
    pub hidden: Vec<(Location, Term)>,
    /// Whether it may read all that has escaped, and the blocks that it may read in any case. The rest it may only write.
    pub reads_escaped: bool,
    pub readable: Vec<Term>,
    /// The source goes on from the target's bytes, so they must reach all that its own do.
    pub is_taken_over: bool,
}

impl View {
    /// When a block is in the view only because it may be written.
    pub fn is_unread(&self, w: &mut World, block: Term) -> Term {
        let mut is_private = w.t.bool(!self.reads_escaped);
        for (id, state) in self.memory.objects() {
            let own = memory::object_block(w, id);
            let is_this = w.t.eq(block, own);
            let is_unescaped = w.and_not(is_this, state.escaped);
            is_private = w.t.or(is_private, is_unescaped);
        }
        let given: Vec<Term> = self.readable.iter().map(|other| w.t.eq(*other, block)).collect();
        let is_given = w.t.any(given);
        w.and_not(is_private, is_given)
    }
}

#[derive(Clone, Debug)]
pub struct Event {
    pub kind: EventKind,
    pub guard: Guard,
    /// How many events came before it.
    pub index: Term,
    /// Everything that must simply be the same on both sides: types, calling convention, ordering.
    pub shape: u32,
    /// A direct call's function.
    pub callee: Option<Name>,
    /// A call's function, as an address.
    pub address: Option<Term>,
    pub args: Vec<Lane>,
    /// What else it depends on: the bytes under a volatile load, or the state that a callee keeps for itself.
    pub implicit: Vec<Lane>,
    /// Whether it matters which other threads reach it too.
    pub convergent: bool,
    pub view: Option<View>,
    pub span: Span,
}

impl Event {
    /// Whether the two could be the same event, whatever their values.
    pub fn is_like(&self, other: &Event) -> bool {
        let same_callee = self.callee.is_none() || other.callee.is_none() || self.callee == other.callee;
        self.kind == other.kind
            && self.shape == other.shape
            && same_callee
            && (self.args.len(), self.implicit.len()) == (other.args.len(), other.implicit.len())
    }
}

pub(crate) fn entry_state(w: &mut World) -> State {
    let handle = w.t.zero(HANDLE_BITS);
    let shared = memory::mem(w, Contents::foreign(handle, [].into()));
    State {
        guard: Guard::ALWAYS,
        index: handle,
        synchronised: handle,
        hidden: handle,
        memory: Memory::new(shared, handle),
    }
}

impl<'a> Exec<'a, '_> {
    pub(crate) fn new_event(&mut self, kind: EventKind, shape: &str, args: Vec<Lane>, view: Option<View>) -> Event {
        let (guard, index, shape) = (self.state.guard, self.state.index, self.w.intern(shape));
        Event {
            kind,
            guard,
            index,
            shape,
            callee: None,
            address: None,
            args,
            implicit: Vec::new(),
            convergent: false,
            view,
            span: self.span,
        }
    }

    /// Adds an event to the list, and gives its handle. The guide may have changed the state.
    pub(crate) fn emit(&mut self, guide: &mut dyn Guide<'a>, mut event: Event) -> Term {
        if !self.is_scouting() && event.guard != Guard::NEVER {
            guide.event(self, &mut event);
            self.run.events.push(event);
        }
        self.state.index = self.w.plus(self.state.index, 1);
        self.state.index
    }

    /// All that an unknown pointer can reach.
    pub(crate) fn public_view(&mut self) -> View {
        let memory = self.state.memory.clone();
        View {
            objects: memory.escaped().to_vec(),
            memory,
            everything: Term::TRUE,
            blocks: Vec::new(),
            hidden: Vec::new(),
            reads_escaped: true,
            readable: Vec::new(),
            is_taken_over: false,
        }
    }

    /// The function returns or unwinds. Its stack is gone, and its caller sees the rest.
    pub(crate) fn leave(&mut self, guide: &mut dyn Guide<'a>, kind: EventKind, values: Vec<Lane>) {
        for lane in &values {
            memory::escape(self, *lane, Term::TRUE);
        }
        let mut view = self.public_view();
        view.objects.retain(|(id, _)| memory::object(self.w, *id).kind == ObjectKind::Heap);
        let dead_when = |attrs: &llrefine_ir::Attrs| {
            attrs.has(Attribute::DeadOnReturn) || kind == EventKind::Unwind && attrs.has(Attribute::DeadOnUnwind)
        };
        for (at, attrs) in self.source.function.param_attrs.iter().enumerate() {
            let Some(pointer) = self.run.arguments[at].first().copied() else { continue };
            let exclusive = memory::objects_of(self.w, pointer.targets)
                .into_iter()
                .find(|id| memory::object(self.w, *id).kind == ObjectKind::Exclusive);
            match exclusive {
                Some(id) if !dead_when(attrs) => view.objects.push((id, Term::TRUE)),
                None if dead_when(attrs) && attrs.ty(Attribute::ByVal).is_none() => {
                    self.w.approximate_if(
                        Term::TRUE,
                        "`dead_on_return` and `dead_on_unwind` are followed only with `noalias`",
                    );
                }
                _ => {}
            }
        }
        let event = self.new_event(kind, "", values, Some(view));
        self.emit(guide, event);
    }

    /// A value that the environment gives at the event with this handle.
    pub(crate) fn answer(&mut self, handle: Term, ty: &Type) -> Val {
        self.answer_among(handle, ty, &self.state.memory.escaped())
    }

    /// The same, where a pointer may be into these objects.
    pub(crate) fn answer_among(&mut self, handle: Term, ty: &Type, escaped: &[(ObjectId, Term)]) -> Val {
        let mut value = Val::new();
        for (at, ty) in lane_types(ty).into_iter().enumerate() {
            let (key, width) = ([at as u32], scalar_width(&self.module.layout, ty));
            if self.w.sampler.is_some() {
                value.push(sample::sampled_answer(self.w, handle, at as u32, ty, width));
                continue;
            }
            let bits = self.w.app(Unknown::Answer, &key, &[handle], width);
            let mut lane = self.w.number(bits);
            if matches!(ty, Type::Ptr(_)) {
                let block = self.w.app(Unknown::AnswerBlock, &key, &[handle], crate::memory::BLOCK_BITS);
                lane = memory::with_unknown_block(self.w, lane, block, escaped);
            }
            if self.w.precision.poison_inputs {
                lane.poison = self.w.app(Unknown::Poison, &key, &[handle], 1);
            }
            if self.w.precision.undef_environment {
                let undef = self.w.app(Unknown::Undef, &key, &[handle], 1);
                let reading = self.w.app(Unknown::Reading, &key, &[handle], width);
                lane = value::maybe_undef(self.w, lane, undef, Some(reading));
            }
            value.push(lane);
        }
        value
    }

    /// The environment writes what it likes to all foreign blocks if `everything`, and to these blocks and objects.
    pub(crate) fn clobber(
        &mut self,
        handle: Term,
        everything: Term,
        blocks: &[(Term, Term)],
        objects: &[(ObjectId, Term)],
    ) {
        let top = memory::mem(self.w, Contents::foreign(handle, self.state.memory.escaped()));
        self.overwrite_blocks(top, everything, blocks, objects);
    }

    /// Gives whole blocks and objects the contents of `top`, each where its condition holds.
    pub(crate) fn overwrite_blocks(
        &mut self,
        top: Mem,
        everything: Term,
        blocks: &[(Term, Term)],
        objects: &[(ObjectId, Term)],
    ) {
        let mut shared = self.state.memory.shared;
        for (block, condition) in blocks.iter().filter(|_| everything != Term::TRUE) {
            let at = Location { block: *block, address: self.w.t.zero(self.w.address_bits) };
            let written = memory::mem(self.w, Contents::Overlay { before: shared, at, length: None, top, from: None });
            shared = memory::either(self.w, *condition, written, shared);
        }
        self.state.memory.shared = memory::either(self.w, everything, top, shared);
        for (id, condition) in objects {
            if let Some(mut state) = self.state.memory.object(*id) {
                let writable = self.w.t.and(*condition, state.live);
                state.contents = memory::either(self.w, writable, top, state.contents);
                self.state.memory.set_object(*id, Some(state));
            }
        }
    }

    /// The environment may free any foreign block. If it `saw_all` of them, both sides have the same ones alive, so the
    /// handle alone names those that are left.
    pub(crate) fn may_free_blocks(&mut self, handle: Term, condition: Term, saw_all: bool) {
        if condition != Term::FALSE {
            let epoch = if saw_all {
                handle
            } else {
                self.w.input(Unknown::AfterCall, &[self.state.memory.epoch, handle], HANDLE_BITS, 1)
            };
            self.release(condition, crate::memory::Release::ByCall(handle), epoch);
        }
    }

    /// It may free any of `objects` that is not on the stack.
    pub(crate) fn may_free_objects(&mut self, handle: Term, condition: Term, objects: &[(ObjectId, Term)]) {
        for (id, visible) in objects.iter().filter(|_| condition != Term::FALSE) {
            let (block, kind) = (memory::object_block(self.w, *id), memory::object(self.w, *id).kind);
            let freeable =
                matches!(kind, ObjectKind::Heap | ObjectKind::Exclusive) && !self.w.blocks.lasting.contains(&block);
            if let Some(mut state) = self.state.memory.object(*id).filter(|_| freeable) {
                let frees = self.w.input(Unknown::Frees, &[handle, block], 1, 0);
                let freed = self.w.t.all([condition, *visible, frees]);
                state.live = self.w.and_not(state.live, freed);
                self.state.memory.set_object(*id, Some(state));
            }
        }
    }

    /// Foreign blocks die where `condition` holds; `epoch` names the set that is left.
    pub fn release(&mut self, condition: Term, release: crate::memory::Release, epoch: Term) {
        let happened = self.w.t.and(self.w.guards.term(self.state.guard), condition);
        memory::side(self.w).releases.push((happened, release));
        self.state.memory.releases = memory::side(self.w).releases.len() as u32;
        self.state.memory.epoch = self.w.t.ite(condition, epoch, self.state.memory.epoch);
    }
}
