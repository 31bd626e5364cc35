//! Linear sums over integer variables. Arithmetic is checked: `None` means that a number grew too large.

use smallvec::SmallVec;

pub type Var = usize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    /// Sorted by variable, with no zero coefficient.
    pub parts: SmallVec<[(Var, i128); 3]>,
    pub constant: i128,
}

pub fn gcd(a: i128, b: i128) -> i128 {
    let (mut a, mut b) = (a.abs(), b.abs());
    while b != 0 && a != 1 {
        (a, b) = (b, if b == 1 { 0 } else { a % b });
    }
    a
}

/// Results stay well inside `i128`, so that negating them, or adding a word's worth, is safe.
pub fn multiply_add(a: i128, b: i128, c: i128) -> Option<i128> {
    a.checked_mul(b)?.checked_add(c).filter(|result| result.unsigned_abs() < 1 << 124)
}

impl Sum {
    pub fn constant(constant: i128) -> Sum {
        Sum { parts: SmallVec::new(), constant }
    }

    pub fn of(var: Var) -> Sum {
        Sum { parts: smallvec::smallvec![(var, 1)], constant: 0 }
    }

    pub fn coefficient(&self, var: Var) -> Option<i128> {
        self.parts.binary_search_by_key(&var, |&(var, _)| var).ok().map(|index| self.parts[index].1)
    }

    /// `a * self + b * other`.
    pub fn combine(&self, a: i128, other: &Sum, b: i128) -> Option<Sum> {
        let both = |x: i128, y: i128| multiply_add(a, x, b.checked_mul(y)?);
        let (mut left, mut right) = (self.parts.iter().peekable(), other.parts.iter().peekable());
        let mut sum = Sum::constant(both(self.constant, other.constant)?);
        while let Some(var) = left.peek().into_iter().chain(right.peek()).map(|part| part.0).min() {
            let [x, y] =
                [&mut left, &mut right].map(|side| side.next_if(|part| part.0 == var).map_or(0, |part| part.1));
            sum.parts.extend(Some((var, both(x, y)?)).filter(|part| part.1 != 0));
        }
        Some(sum)
    }

    pub fn minus(&self, other: &Sum) -> Option<Sum> {
        self.combine(1, other, -1)
    }

    /// `factor * self + constant`.
    pub fn affine(&self, factor: i128, constant: i128) -> Option<Sum> {
        self.combine(factor, &Sum::constant(constant), 1)
    }

    /// Divides the coefficients, but not the constant, by their greatest common divisor, and gives that.
    pub fn reduce(&mut self) -> i128 {
        let divisor = self.parts.iter().fold(0, |divisor, part| gcd(divisor, part.1));
        if divisor > 1 {
            self.parts.iter_mut().for_each(|part| part.1 /= divisor);
        }
        divisor
    }
}
