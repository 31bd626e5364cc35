//! Turns terms into words of gates.
//!
//! Applications, floating-point operations and large products and quotients are *opaque*: their words are free inputs,
//! until lemmas say more. So the gates allow everything that the terms allow, and perhaps more.

use super::circuits::{self, Word};
use super::faults::commutes;
use super::samples::Sampler;
use super::sweep::Sweeper;
use crate::gates::{Gates, Wire};
use llrefine_term::{Arith, Kind, Node, Term, Terms};
use rustc_hash::FxHashMap;

/// A product or quotient of more adders than this starts out opaque.
const OPAQUE_ADDERS: usize = 200;

/// The query needs more gates than it was allowed.
pub struct TooLarge;

pub struct Encoder {
    pub gates: Gates,
    words: FxHashMap<Term, Word>,
    /// The variables and opaque terms, in the order in which they were met.
    pub free: Vec<Term>,
    /// The word of each opaque operation, by its width and its arguments' words.
    opaque: FxHashMap<(Kind, u32, Vec<Word>), Word>,
    /// The pairs of terms that have been compared, each with the first comparison; none once it has its lemmas.
    compared: FxHashMap<[Term; 2], Option<Term>>,
    /// Clauses that always hold, and that the SAT solver has yet to be given.
    pub clauses: Vec<Vec<Wire>>,
    sampler: Sampler,
    /// Every product and quotient of two unknowns is opaque, however narrow.
    pub is_abstract: bool,
    pub sweeper: Option<Sweeper>,
    /// Wires held in `words`, which count towards the limit as gates do.
    wires: usize,
    limit: usize,
}

impl Encoder {
    pub fn new(limit: usize) -> Encoder {
        let (gates, sampler) = (Gates::default(), Sampler::new());
        let (words, free, opaque, compared, clauses) = Default::default();
        Encoder {
            gates,
            words,
            free,
            opaque,
            compared,
            clauses,
            sampler,
            is_abstract: false,
            sweeper: None,
            wires: 0,
            limit,
        }
    }

    /// The word of a term that has been encoded.
    pub fn word(&self, term: Term) -> &[Wire] {
        &self.words[&term]
    }

    /// Encodes a term, and whatever it depends on.
    pub fn encode(&mut self, terms: &Terms, root: Term) -> Result<&[Wire], TooLarge> {
        let mut stack = vec![root];
        while let Some(&term) = stack.last() {
            let (node, waiting) = (terms.node(term), stack.len());
            if self.words.contains_key(&term) {
                stack.pop();
                continue;
            }
            stack.extend(node.args.iter().filter(|arg| !self.words.contains_key(arg)));
            if stack.len() == waiting {
                self.wires += node.width as usize;
                self.reserve(0)?;
                let mut word = if self.starts_free(node) { self.inputs(term, node) } else { self.exact(node)? };
                if let Some(sweeper) = &mut self.sweeper {
                    word.iter_mut().for_each(|wire| *wire = sweeper.merge(&self.gates, *wire));
                }
                self.words.insert(term, word);
                if matches!(node.kind, Kind::Ult | Kind::Eq) {
                    self.relate(terms, term);
                }
            }
        }
        Ok(self.word(root))
    }

    /// Of two words that are compared in several ways, just one is the smaller or else they are equal.
    fn relate(&mut self, terms: &Terms, comparison: Term) {
        let args = &terms.node(comparison).args;
        let pair = [args[0].min(args[1]), args[0].max(args[1])];
        if self.compared.entry(pair).or_insert(Some(comparison)).take_if(|first| *first != comparison).is_some() {
            let [a, b] = pair.map(|term| &self.words[&term]);
            let ways = [self.gates.unsigned_less(a, b), self.gates.unsigned_less(b, a), self.gates.equal(a, b)];
            self.clauses.extend((0..3).map(|at| vec![!ways[at], !ways[(at + 1) % 3]]).chain([ways.to_vec()]));
        }
    }

    /// The circuit of a bit-vector operation whose arguments have been encoded.
    pub fn exact(&mut self, node: &Node) -> Result<Word, TooLarge> {
        self.reserve(4 * self.adders(node))?;
        let arg = |index: usize| node.args.get(index).map_or(&[][..], |arg| &self.words[arg]);
        let (a, b, gates, width) = (arg(0), arg(1), &mut self.gates, node.width as usize);
        Ok(match node.kind {
            Kind::Const(ref value) => (0..node.width).map(|i| Wire::constant(value.bit(i))).collect(),
            Kind::Not => circuits::invert(a),
            Kind::And => gates.bitwise(a, b, Gates::and),
            Kind::Or => gates.bitwise(a, b, Gates::or),
            Kind::Xor => gates.bitwise(a, b, Gates::xor),
            Kind::Ite => gates.select(a[0], b, arg(2)),
            Kind::Eq => vec![gates.equal(a, b)],
            Kind::Ult => vec![gates.unsigned_less(a, b)],
            Kind::Slt => vec![gates.signed_less(a, b)],
            Kind::Add => gates.add(a, b, Wire::FALSE).0,
            Kind::Neg => gates.negate_if(Wire::TRUE, a),
            Kind::Mul => gates.multiply(a, b),
            Kind::UDiv => gates.divide(a, b).0,
            Kind::URem => gates.divide(a, b).1,
            Kind::SDiv => gates.divide_signed(a, b).0,
            Kind::SRem => gates.divide_signed(a, b).1,
            Kind::Shl => gates.shift_left(a, b),
            Kind::LShr => gates.shift_right(a, b, Wire::FALSE),
            Kind::AShr => gates.shift_right(a, b, circuits::sign(a)),
            Kind::Concat => [b, a].concat(),
            Kind::Extract { low } => a[low as usize..][..width].to_vec(),
            Kind::SExt => circuits::extend(a, width, true),
            Kind::Overflow { op: Arith::Mul, signed } => vec![gates.product_overflows(a, b, signed)],
            Kind::Overflow { op, signed } => vec![gates.sum_overflows(a, b, op == Arith::Sub, signed)],
            Kind::Var(_) | Kind::App(_) | Kind::Float(..) => unreachable!("{:?} has no circuit", node.kind),
        })
    }

    fn starts_free(&self, node: &Node) -> bool {
        let is_unknown = |arg: &Term| !self.word(*arg).iter().all(|wire| wire.is_constant());
        let most_adders = if self.is_abstract && node.args.iter().all(is_unknown) { 0 } else { OPAQUE_ADDERS };
        matches!(node.kind, Kind::Var(_) | Kind::App(_) | Kind::Float(..)) || self.adders(node) > most_adders
    }

    fn inputs(&mut self, term: Term, node: &Node) -> Word {
        self.free.push(term);
        let mut args: Vec<Word> = node.args.iter().map(|arg| self.words[arg].clone()).collect();
        if commutes(&node.kind) {
            args.sort_unstable();
        }
        let fresh = || {
            let samples = self.sampler.word(node.width, matches!(node.kind, Kind::Var(_)));
            samples.map(|samples| self.gates.input(samples)).collect()
        };
        self.opaque.entry((node.kind.clone(), node.width, args)).or_insert_with(fresh).clone()
    }

    /// About how many one-bit adders a product or quotient takes; zero for other operations.
    fn adders(&self, node: &Node) -> usize {
        let arg = |index: usize| self.word(node.args[index]);
        match node.kind {
            Kind::Mul | Kind::Overflow { op: Arith::Mul, .. } => {
                let (rows_a, rows_b) = (circuits::rows(arg(0)).len(), circuits::rows(arg(1)).len());
                rows_a.min(rows_b).saturating_sub(1) * circuits::significant(arg(0)).max(circuits::significant(arg(1)))
            }
            Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem => arg(0).len() * circuits::significant(arg(1)),
            _ => 0,
        }
    }

    fn reserve(&self, gates: usize) -> Result<(), TooLarge> {
        if self.gates.len() + self.wires / 4 + gates > self.limit { Err(TooLarge) } else { Ok(()) }
    }
}
