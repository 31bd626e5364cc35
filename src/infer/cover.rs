//! Finds a short disjunction of conjunctions that holds at no banned sample, and at as many wanted ones as it can.
//!
//! It covers the wanted samples one conjunction at a time. A conjunction grows by beam search on information gain, as
//! in Quinlan's FOIL.

use super::table::{Literal, Set};

const MOST_CONJUNCTIONS: usize = 7;
const MOST_LITERALS: usize = 5;
const BEAM: usize = 5;
/// The share of what a conjunction covers that one more unit of cost must be worth.
const THRIFT: f64 = 0.02;

/// Literals, by their indices.
pub type Conjunction = Vec<usize>;

/// A set as its words that are not zero, each with its index.
#[derive(Clone, PartialEq)]
struct Sparse(Vec<(usize, u64)>);

#[derive(Clone)]
struct Partial {
    literals: Conjunction,
    cost: u32,
    wanted: Sparse,
    banned: Sparse,
}

impl Sparse {
    fn of(set: &Set) -> Sparse {
        Sparse(set.iter().copied().enumerate().filter(|(_, word)| *word != 0).collect())
    }

    fn len(&self) -> u32 {
        self.0.iter().map(|(_, word)| word.count_ones()).sum()
    }

    fn count_in(&self, set: &[u64]) -> u32 {
        let mut count = 0;
        for &(at, word) in &self.0 {
            count += (word & set[at]).count_ones();
        }
        count
    }

    fn keep(&self, mask: impl Fn(usize) -> u64) -> Sparse {
        Sparse(self.0.iter().map(|(at, word)| (*at, word & mask(*at))).filter(|(_, word)| *word != 0).collect())
    }

    fn is_within(&self, set: &[u64]) -> bool {
        self.0.iter().all(|(at, word)| word & !set[*at] == 0)
    }

    fn misses(&self, set: &[u64]) -> bool {
        self.0.iter().all(|(at, word)| word & set[*at] == 0)
    }
}

fn worth(covered: f64, cost: u32) -> f64 {
    covered / (1.0 + THRIFT * f64::from(cost))
}

/// One word of the set at which all of `conjunction` holds.
fn word(literals: &[Literal], conjunction: &[usize], at: usize) -> u64 {
    conjunction.iter().fold(u64::MAX, |word, literal| word & literals[*literal].holds[at])
}

/// The first conjunction holds at every sample of `required`.
pub fn cover(literals: &[Literal], wanted: &Set, banned: &Set, required: &Set) -> Vec<Conjunction> {
    let (wanted, banned) = (Sparse::of(wanted), Sparse::of(banned));
    let (mut cover, mut left, mut required) = (Vec::new(), wanted.clone(), Sparse::of(required));
    while !left.0.is_empty() && cover.len() < MOST_CONJUNCTIONS {
        let usable = (0..literals.len()).filter(|literal| required.is_within(&literals[*literal].holds));
        let Some(found) = conjunction(literals, usable.collect(), &left, &banned) else { break };
        required.0.clear();
        cover.push(found);
        while simplify(literals, &mut cover, &wanted, &banned) {}
        let before = left.len();
        left = wanted.keep(|at| !cover.iter().fold(0, |any, conjunction| any | word(literals, conjunction, at)));
        debug_assert!(left.len() < before);
    }
    cover
}

/// The conjunction of `usable` literals that is worth the most.
fn conjunction(literals: &[Literal], usable: Vec<usize>, wanted: &Sparse, banned: &Sparse) -> Option<Conjunction> {
    if banned.0.is_empty() {
        return Some(vec![]);
    }
    let mut beam = vec![Partial { literals: vec![], cost: 0, wanted: wanted.clone(), banned: banned.clone() }];
    let (mut best, mut best_worth, mut usable) = (None, 0.0, usable);
    let purity = |wanted: u32, banned: u32| (f64::from(wanted) / f64::from(wanted + banned)).ln();
    let first_purity = purity(wanted.len(), banned.len());
    for _ in 0..MOST_LITERALS {
        // For each extension: its gain, the wanted samples that it keeps, the banned ones, its parent and its literal.
        let mut extensions = Vec::new();
        for (parent, partial) in beam.iter().enumerate() {
            let banned_before = partial.banned.len();
            for &index in &usable {
                let (holds, cost) = (&literals[index].holds, partial.cost + literals[index].cost);
                let kept = partial.wanted.count_in(holds);
                if worth(kept.into(), cost) <= best_worth {
                    continue;
                }
                match partial.banned.count_in(holds) {
                    0 => {
                        best_worth = worth(kept.into(), cost);
                        best = Some([&partial.literals[..], &[index]].concat());
                    }
                    left if left < banned_before => {
                        let gain = f64::from(kept) * (purity(kept, left) - first_purity);
                        extensions.push((worth(gain, cost), kept, left, parent, index));
                    }
                    _ => {}
                }
            }
        }
        extensions.retain(|(_, kept, _, parent, index)| {
            worth((*kept).into(), beam[*parent].cost + literals[*index].cost) > best_worth
        });
        // A literal that is of no use to any of the beam is of none to what grows from it.
        usable = extensions.iter().map(|extension| extension.4).collect();
        usable.sort_unstable();
        usable.dedup();
        // Gain alone would pass over a clause that every wanted sample meets, if it bans few.
        let safest = extensions.iter().rev().max_by_key(|(_, kept, left, ..)| (*kept, u32::MAX - left)).copied();
        extensions.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut next: Vec<Partial> = Vec::new();
        for (.., parent, index) in safest.into_iter().chain(extensions) {
            let (parent, literal) = (&beam[parent], &literals[index]);
            let [wanted, banned] = [&parent.wanted, &parent.banned].map(|set| set.keep(|at| literal.holds[at]));
            if next.iter().all(|other| other.wanted != wanted || other.banned != banned) {
                let literals = [&parent.literals[..], &[index]].concat();
                next.push(Partial { literals, cost: parent.cost + literal.cost, wanted, banned });
            }
            if next.len() == BEAM {
                break;
            }
        }
        beam = next;
    }
    best
}

/// Makes one change that lowers the cost and loses no wanted sample. False if there is none.
fn simplify(literals: &[Literal], cover: &mut Vec<Conjunction>, wanted: &Sparse, banned: &Sparse) -> bool {
    for index in 0..cover.len() {
        let others = || cover.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, other)| other);
        let only_here =
            |at| word(literals, &cover[index], at) & !others().fold(0, |any, other| any | word(literals, other, at));
        let needed = wanted.keep(only_here);
        if needed.0.is_empty() {
            cover.remove(index);
            return true;
        }
        if let Some(cheaper) = cheaper(literals, &cover[index], &needed, banned) {
            cover[index] = cheaper;
            return true;
        }
    }
    false
}

/// The conjunction with one or two of its literals dropped, or replaced by a cheaper one.
fn cheaper(literals: &[Literal], conjunction: &[usize], needed: &Sparse, banned: &Sparse) -> Option<Conjunction> {
    let pairs = conjunction.iter().flat_map(|first| conjunction.iter().map(move |second| [*first, *second]));
    pairs.filter(|[first, second]| first <= second).find_map(|dropped| {
        let (saved, mut rest): (Conjunction, Conjunction) = conjunction.iter().partition(|one| dropped.contains(one));
        let let_in = banned.keep(|at| word(literals, &rest, at));
        if !let_in.0.is_empty() {
            let saved: u32 = saved.iter().map(|literal| literals[*literal].cost).sum();
            let mut affordable = literals.iter().take_while(|literal| literal.cost < saved);
            rest.push(
                affordable.position(|literal| needed.is_within(&literal.holds) && let_in.misses(&literal.holds))?,
            );
        }
        Some(rest)
    })
}
