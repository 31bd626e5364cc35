//! Builds random terms with and without rules, and compares their values.
//!
//! `LLREFINE_TERM_SEEDS=100000 cargo test --profile quick --lib term::tests::random` runs it at length.

use crate::{Arith, Evaluator, FloatOp, Kind, Model, Term, Terms};
use llrefine_num::{Bits, FloatFormat, Rng, Rounding};

/// The same terms, as written and as rewritten.
pub struct Twins {
    pub plain: Terms,
    pub normal: Terms,
    pub pool: Vec<[Term; 2]>,
    vars: Vec<[Term; 2]>,
    widths: Vec<u32>,
    pub rng: Rng,
}

impl Twins {
    pub fn new(seed: u64, widths: &[u32]) -> Twins {
        let (plain, normal) = (Terms::new(false), Terms::new(true));
        let mut twins =
            Twins { plain, normal, pool: vec![], vars: vec![], widths: widths.to_vec(), rng: Rng::new(seed) };
        for &width in widths {
            let var = twins.both(|t, _| t.var("x", width));
            twins.vars.push(var);
        }
        twins
    }

    fn both(&mut self, build: impl Fn(&mut Terms, usize) -> Term) -> [Term; 2] {
        let pair = [build(&mut self.plain, 0), build(&mut self.normal, 1)];
        self.pool.push(pair);
        pair
    }

    fn make(&mut self, kind: Kind, args: &[[Term; 2]], width: u32) -> [Term; 2] {
        self.both(|t, side| t.make(kind.clone(), &args.iter().map(|arg| arg[side]).collect::<Vec<_>>(), width))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.rng.below(bound as u64) as usize
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn constant(&mut self, value: Bits) -> [Term; 2] {
        [self.plain.constant(value.clone()), self.normal.constant(value)]
    }

    /// A constant, or an earlier term, most often a recent one, fitted to the width.
    fn operand(&mut self, width: u32, constant_odds: usize) -> [Term; 2] {
        if self.below(10) < constant_odds {
            let value = self.rng.edgy(width);
            return self.constant(value);
        }
        let fitting: Vec<_> = self.pool.iter().copied().filter(|pair| self.plain.width(pair[0]) == width).collect();
        if !fitting.is_empty() && self.below(6) > 0 {
            let recent = self.pick(&[2, 5, 1000]);
            return self.pick(&fitting[fitting.len().saturating_sub(recent)..]);
        }
        let (source, signed) = (self.pick(&self.pool.clone()), self.below(2) == 0);
        self.both(|t, side| t.resize(source[side], width, signed))
    }

    /// Adds a term. Operations come from `palette`, so that a narrow one makes patterns of few kinds likely.
    pub fn grow(&mut self, palette: &[usize]) {
        use Kind::*;
        let width = self.pick(&self.widths.clone());
        let (a, b) = (self.operand(width, 1), self.operand(width, 4));
        let (kinds, args, width): (&[Kind], _, _) = match self.pick(palette) {
            0 => (&[Add], vec![a, b], width),
            1 => (&[Neg, Not], vec![a], width),
            2 => (&[Mul], vec![a, b], width),
            3 => (&[And, Or, Xor], vec![a, b], width),
            4 => (&[UDiv, URem, SDiv, SRem], vec![a, b], width),
            5 => (&[Shl, LShr, AShr], vec![a, b], width),
            6 => (&[Eq, Ult, Slt], self.pick(&[vec![a, b], vec![b, a]]), 1),
            7 => (&[Ite], vec![self.operand(1, 0), self.operand(width, 3), b], width),
            8 => (&[And, Or, And, Or, Xor], vec![self.operand(1, 0), self.operand(1, 0)], 1),
            9 => (&[Not], vec![self.operand(1, 0)], 1),
            10 => {
                let amount = Bits::new(width, self.rng.below(width.into()));
                (&[Shl, LShr, AShr], vec![a, self.constant(amount)], width)
            }
            11 => {
                let (op, signed) = (self.pick(&[Arith::Add, Arith::Sub, Arith::Mul]), self.below(2) == 0);
                (&[Overflow { op, signed }], self.pick(&[vec![a, b], vec![b, a]]), 1)
            }
            12 => return self.slice_and_join(a, b, width),
            _ => return self.float(),
        };
        let kind = self.pick(kinds);
        self.make(kind, &args, width);
    }

    fn slice_and_join(&mut self, a: [Term; 2], b: [Term; 2], width: u32) {
        let seam = self.below(width as usize) as u32;
        let (low, other) = (self.pick(&[0, seam]), self.pick(&[a, b]));
        let high = self.both(|t, side| t.extract(a[side], low, width - seam));
        if seam > 0 {
            let low = self.pick(&[0, width - seam]);
            let low = self.both(|t, side| t.extract(other[side], low, seam));
            self.make(Kind::Concat, &[high, low], width);
        }
    }

    fn float(&mut self) {
        use FloatOp::*;
        let formats = [FloatFormat::Half, FloatFormat::Half, FloatFormat::BFloat, FloatFormat::Single];
        let (format, to, signed) = (self.pick(&formats), self.pick(&formats), self.below(2) == 0);
        let own = format.width();
        let mut args: Vec<_> = (0..3).map(|_| self.operand(own, 0)).collect();
        let value = self.pick(&[0.0, -0.0, 1.0, -1.0, 2.0, 0.5, -4.0, 3.0, 2048.0, 32768.0, f64::NAN, f64::INFINITY]);
        let (at, constant) = (self.below(6), self.constant(format.from_f64(value)));
        if let Some(arg) = args.get_mut(at) {
            *arg = constant;
        }
        let int_width = self.pick(&[1, 3, 8, 9, 11, 12, 13, 16]);
        let (op, count, width) = match self.below(9) {
            0..=2 => (self.pick(&[Add, Mul, Div]), 2, own),
            3 => self.pick(&[(Fma, 3, own), (Round(Rounding::Up), 1, own), (Round(Rounding::NearestAway), 1, own)]),
            4 => (Convert(to), 1, to.width()),
            5 => (ToInt { signed }, 1, int_width),
            6 => {
                let sign = self.constant(Bits::min_signed(own));
                self.make(Kind::Xor, &[args[0], sign], own);
                return;
            }
            _ => {
                args[0] = self.operand(int_width, 0);
                (FromInt { signed }, 1, own)
            }
        };
        self.make(Kind::Float(op, format), &args[..count], width);
    }

    /// Every assignment if there are few, and otherwise some edgy ones.
    pub fn models(&mut self) -> Vec<[Model; 2]> {
        let total: u32 = self.widths.iter().sum();
        let model = |index: u64| {
            let (mut models, mut used) = ([Model::default(), Model::default()], 0);
            for (var, &width) in self.vars.iter().zip(&self.widths) {
                let value = if total <= 8 { Bits::new(width, index >> used) } else { self.rng.edgy(width) };
                used += width;
                models[0].vars.insert(var[0], value.clone());
                models[1].vars.insert(var[1], value);
            }
            models
        };
        (0..if total <= 8 { 1 << total } else { 32 }).map(model).collect()
    }

    fn check(&mut self, seed: u64) {
        for [mut before, mut after] in self.models() {
            let (mut plain, mut normal) = (Evaluator::default(), Evaluator::default());
            for &[a, b] in &self.pool {
                let value = plain.value(&self.plain, &mut before, a);
                let ((zeros, ones), (min, max)) = (self.normal.known_bits(b), self.normal.unsigned_range(b));
                let as_known = value.and(&zeros).is_zero() && value.and(&ones) == ones && min <= value && value <= max;
                assert!(
                    value == normal.value(&self.normal, &mut after, b) && as_known,
                    "seed {seed}: {}\nbecame {}\nin {min:?}..={max:?}, but is {value:?} under {before:?}",
                    self.plain.show(a, 4),
                    self.normal.show(b, 5),
                );
            }
        }
    }
}

pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("LLREFINE_TERM_SEEDS").map_or(150, |count| count.parse().expect("a number of seeds"))
}

fn compare(shapes: &[&[u32]], fixed: &[usize]) {
    for seed in seeds() {
        let mut twins = Twins::new(seed, shapes[seed as usize % shapes.len()]);
        let mut palette = fixed.to_vec();
        for _ in 0..2 + twins.below(7) {
            palette.push(twins.below(13));
        }
        for _ in 0..30 {
            twins.grow(&palette);
        }
        twins.check(seed);
    }
}

#[test]
fn rules_keep_values_at_tiny_widths() {
    compare(&[&[3, 3], &[2, 4], &[1, 2, 3], &[4, 4], &[6], &[2, 2, 2, 1], &[2, 5]], &[]);
}

#[test]
fn rules_keep_values_at_real_widths() {
    compare(&[&[8, 8, 32], &[32, 32, 64], &[64, 64], &[64, 65], &[128, 64, 128], &[8, 129, 200], &[4, 8]], &[]);
}

#[test]
fn rules_keep_conditions() {
    compare(&[&[1, 1, 1, 1, 1], &[3, 3], &[4, 1, 1]], &[6, 6, 8, 8, 8, 8, 9, 9]);
}

#[test]
fn rules_keep_floats() {
    compare(&[&[16, 16, 8], &[16, 32, 4]], &[13; 24]);
}
