//! Who may access a byte of the caller's memory, and when.
//!
//! One byte is watched. It may be any byte, so what holds of it holds of all. It may be read-only, belong to a `noalias`
//! parameter, or be in use by another thread between two synchronisations. The source's accesses rule such cases out, and
//! the target's must not run into those that are left.

use super::{BLOCK_BITS, HANDLE_BITS, ObjectKind};
use crate::exec::Exec;
use crate::value::Lane;
use crate::world::World;
use llrefine_ir::Attribute;
use llrefine_term::Term;

impl World {
    /// Whether an access of the caller's memory covers the watched byte.
    pub fn covers_watched_byte(&mut self, pointer: Lane, length: Term) -> Term {
        let is_callers = self.for_block(pointer, |w, object| {
            w.t.bool(object.is_none_or(|id| w.object(id).kind == ObjectKind::Exclusive))
        });
        if self.sampler.is_some() || is_callers == Term::FALSE {
            return Term::FALSE;
        }
        let (watched, address) =
            (self.timeless(0, |w| w.var("watched byte", &[], w.address_bits)), self.address(pointer));
        let distance = self.t.sub(watched, address);
        let covers = self.t.ult(distance, length);
        self.t.and(is_callers, covers)
    }

    /// Whether the watched byte must not be written: for some time, and for the whole run.
    fn watched_byte_is_read_only(&mut self) -> (Term, Term) {
        let [some, always] = ["read-only", "always read-only"].map(|name| self.timeless(0, |w| w.var(name, &[], 1)));
        (some, self.t.and(some, always))
    }

    /// Whether nobody changes the watched byte, before, during or after the run.
    pub(super) fn watched_byte_is_constant(&mut self) -> Term {
        let (read_only, constant) =
            (self.watched_byte_is_read_only().1, self.timeless(0, |w| w.var("constant", &[], 1)));
        self.t.and(read_only, constant)
    }

    /// Whether other code accesses the watched byte under a tbaa tag that conflicts with the one that `key` names.
    pub fn watched_byte_conflicts_with(&mut self, key: &str) -> Term {
        let key = self.intern(key);
        self.timeless(0, |w| w.var("accessed as another type", &[key], 1))
    }

    /// Whether a term is one of the unknowns that say which byte is watched, and who may access it when.
    pub fn is_permission(&self, term: Term) -> bool {
        matches!(
            self.t.var_name(term),
            "watched byte"
                | "owner of the watched byte"
                | "read-only"
                | "always read-only"
                | "read-only period"
                | "constant"
                | "accessed as another type"
                | "racing width"
        )
    }
}

impl Exec<'_, '_> {
    /// A byte that is written belongs either to one `noalias` parameter or to none.
    pub(crate) fn check_ownership(&mut self, pointer: Lane, length: Term, active: Term) {
        if !self.contract.1.param_attrs.iter().any(|attrs| attrs.has(Attribute::NoAlias)) {
            return;
        }
        let covers = self.w.covers_watched_byte(pointer, length);
        if covers == Term::FALSE {
            return;
        }
        let owner = self.w.timeless(0, |w| w.var("owner of the watched byte", &[], BLOCK_BITS));
        let owned = self.w.for_block(pointer, |w, object| w.equals(owner, object.map_or(0, |id| u64::from(id) + 1)));
        let never_written = self.w.watched_byte_is_read_only().1;
        let (allowed, covers) = (self.w.t.or(never_written, owned), self.w.t.and(active, covers));
        let trespass = self.w.and_not(covers, allowed);
        self.undefined_if(trespass, "an access may break `noalias`");
        self.w.doubt(trespass, "the target makes an access that `noalias` may forbid");
    }

    /// A byte that the source does not write may be read-only. One that it writes only before or after some
    /// synchronisation may be another thread's in between, unless a `noalias` parameter keeps it for the function.
    pub(crate) fn check_writable(&mut self, pointer: Lane, length: Term, active: Term) {
        let covers = self.w.covers_watched_byte(pointer, length);
        if covers == Term::FALSE {
            return;
        }
        let period = self.w.timeless(0, |w| w.var("read-only period", &[], HANDLE_BITS));
        let (sometimes, always) = self.w.watched_byte_is_read_only();
        let is_shared = self.w.for_block(pointer, |w, object| w.t.bool(object.is_none()));
        let now = [sometimes, is_shared, self.w.t.eq(period, self.state.synchronised)];
        let now = self.w.t.all(now);
        let read_only = self.w.t.or(always, now);
        let forbidden = self.w.t.all([active, covers, read_only]);
        self.undefined_if(
            forbidden,
            "a write to a byte that the source leaves alone, which may be read-only or shared",
        );
    }
}
