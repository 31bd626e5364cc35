//! Small interned sets of numbers, so that a lane can carry one by copy.

use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Set(u32);

impl Set {
    pub const EMPTY: Set = Set(0);
    /// Stands for a set that grew too large to follow. It meets every set but the empty one, and lists nothing.
    pub const MANY: Set = Set(1);
}

pub struct Sets {
    members: Vec<Rc<[u32]>>,
    ids: FxHashMap<Rc<[u32]>, Set>,
}

impl Default for Sets {
    fn default() -> Sets {
        Sets { members: vec![Rc::from([]), Rc::from([])], ids: FxHashMap::default() }
    }
}

impl Sets {
    pub fn of(&mut self, sorted: &[u32]) -> Set {
        if sorted.is_empty() {
            return Set::EMPTY;
        }
        if let Some(set) = self.ids.get(sorted) {
            return *set;
        }
        let set = Set(self.members.len() as u32);
        self.members.push(sorted.into());
        self.ids.insert(self.members(set), set);
        set
    }

    pub fn members(&self, set: Set) -> Rc<[u32]> {
        self.members[set.0 as usize].clone()
    }

    pub fn len(&self, set: Set) -> usize {
        self.members[set.0 as usize].len()
    }

    pub fn contains(&self, set: Set, member: u32) -> bool {
        self.members[set.0 as usize].binary_search(&member).is_ok()
    }

    pub fn union(&mut self, a: Set, b: Set) -> Set {
        match (a, b) {
            (Set::EMPTY, set) | (set, Set::EMPTY) => set,
            (Set::MANY, _) | (_, Set::MANY) => Set::MANY,
            _ if a == b => a,
            _ => {
                let mut all = [&*self.members[a.0 as usize], &*self.members[b.0 as usize]].concat();
                all.sort_unstable();
                all.dedup();
                self.of(&all)
            }
        }
    }

    pub fn meet(&self, a: Set, b: Set) -> bool {
        match (a, b) {
            (Set::EMPTY, _) | (_, Set::EMPTY) => false,
            (Set::MANY, _) | (_, Set::MANY) => true,
            _ => self.members[a.0 as usize].iter().any(|member| self.contains(b, *member)),
        }
    }
}
