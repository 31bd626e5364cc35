//! The laws of products, quotients and remainders. Each holds for all values of its variables, at any width.
//!
//! `div`, `rem`, `shr`, `less`, `fits` (a product does not overflow) and `sum-fits` are signed or unsigned as the law is.
//! `(defined n d)` says that `n / d` is the quotient of the integers: `d` is not zero, and the quotient fits. Division
//! by zero has SMT-LIB's results. In a trigger, `(division n d)` is a quotient or a remainder.

#[derive(Clone, Copy, PartialEq)]
pub enum Signs {
    Unsigned,
    Signed,
    Both,
}

pub struct Law {
    pub name: &'static str,
    pub signs: Signs,
    /// The law is used wherever a query has all the terms of one of these.
    pub triggers: &'static [&'static str],
    pub statement: &'static str,
}

pub const LAWS: [Law; 24] = [
    // The digits of x in a mixed radix: x = (q * b + s) * a + r = q * (a * b) + (s * a + r).
    Law {
        name: "nested_quotients",
        signs: Signs::Both,
        triggers: &[
            "(division (div x a) b)",
            "(division x (mul a b)) (division x a)",
            "(division (rem x (mul a b)) a)",
        ],
        statement: "(if (defined x a) (ne b 0) (fits a b) (and
            (eq (div (div x a) b) (div x (mul a b)))
            (eq (rem x (mul a b)) (add (rem x a) (mul (rem (div x a) b) a)))
            (eq (div (rem x (mul a b)) a) (rem (div x a) b))
            (fits (rem (div x a) b) a)))",
    },
    // x and x % a differ by a multiple of a, and so of b, and they have the same sign.
    Law {
        name: "nested_remainders",
        signs: Signs::Both,
        triggers: &["(division (rem x a) b)", "(rem x a) (rem x b) (rem a b)"],
        statement: "(if (eq (rem a b) 0) (eq (rem (rem x a) b) (rem x b)))",
    },
    // With a = k * b, the product is (x * k) * b.
    Law {
        name: "divisor_of_factor",
        signs: Signs::Both,
        triggers: &["(division (mul x a) b)"],
        statement: "(if (fits x a) (defined a b) (eq (rem a b) 0) (and
            (eq (rem (mul x a) b) 0)
            (eq (div (mul x a) b) (mul x (div a b)))
            (if (defined (mul x a) b) (fits x (div a b)))))",
    },
    // With b = k * a, the factor a cancels.
    Law {
        name: "multiple_of_factor",
        signs: Signs::Both,
        triggers: &["(division (mul x a) b)"],
        statement: "(if (fits x a) (ne b 0) (defined b a) (eq (rem b a) 0) (and
            (eq (div (mul x a) b) (div x (div b a)))
            (eq (eq (rem (mul x a) b) 0) (eq (rem x (div b a)) 0))
            (eq (rem (mul x a) b) (mul (rem x (div b a)) a))))",
    },
    Law {
        name: "common_factor",
        signs: Signs::Both,
        triggers: &["(division (mul x c) (mul y c))", "(division c (mul y c)) (one x)"],
        statement: "(if (fits x c) (fits y c) (ne c 0) (ne y 0) (and
            (eq (div (mul x c) (mul y c)) (div x y))
            (eq (eq (rem (mul x c) (mul y c)) 0) (eq (rem x y) 0))
            (eq (rem (mul x c) (mul y c)) (mul (rem x y) c))
            (fits (rem x y) c)))",
    },
    // Adding a multiple moves the quotient and leaves the remainder, unless the sum crosses zero.
    Law {
        name: "added_multiple",
        signs: Signs::Both,
        triggers: &["(division (add x m) d)"],
        statement: "(if (sum-fits x m) (defined (add x m) d) (defined x d) (defined m d) (eq (rem m d) 0)
            (or (eq (rem x d) 0) (eq (less x 0) (less (add x m) 0))) (and
            (eq (rem (add x m) d) (rem x d))
            (eq (div (add x m) d) (add (div x d) (div m d)))
            (sum-fits (div x d) (div m d))))",
    },
    Law {
        name: "remainder_in_sum",
        signs: Signs::Unsigned,
        triggers: &["(rem (add (rem x d) y) d)"],
        statement: "(if (sum-fits x y) (eq (rem (add (rem x d) y) d) (rem (add x y) d)))",
    },
    Law {
        name: "remainder_in_product",
        signs: Signs::Unsigned,
        triggers: &["(rem (mul (rem x d) y) d)"],
        statement: "(if (fits x y) (eq (rem (mul (rem x d) y) d) (rem (mul x y) d)))",
    },
    // Below twice the divisor, the quotient is 0 or 1.
    Law {
        name: "small_quotient",
        signs: Signs::Unsigned,
        triggers: &["(division x d)"],
        statement: "(if (not (less x d)) (ne d 0) (and
            (eq (less (sub x d) d) (eq (div x d) 1))
            (if (less (sub x d) d) (eq (rem x d) (sub x d)))))",
    },
    // The quotient times the divisor is x - x % d, and other multiples of d are at least |d| away from that.
    Law {
        name: "nearest_multiple",
        signs: Signs::Both,
        triggers: &["(division x d) (mul y d)"],
        statement: "(if (defined x d) (fits y d) (and
            (eq (eq y (div x d)) (eq (mul y d) (sub x (rem x d))))
            (eq (less (mul y d) (sub x (rem x d))) (ite (less d 0) (less (div x d) y) (less y (div x d))))
            (if (ne y (div x d)) (not (below (distance (mul y d) (sub x (rem x d))) (distance d 0))))))",
    },
    Law {
        name: "quotient_fits",
        signs: Signs::Both,
        triggers: &["(mul (div x d) d)", "(division x d) (mul y d)"],
        statement: "(if (defined x d) (and (fits (div x d) d) (difference-fits x (rem x d))))",
    },
    // With x = j * d and e = k * d, both sides are j * k * d.
    Law {
        name: "exact_quotients",
        signs: Signs::Both,
        triggers: &["(mul (div x d) e)"],
        statement: "(if (ne d 0) (eq (rem x d) 0) (and
            (if (eq (rem e d) 0) (eq (mul (div x d) e) (mul x (div e d))))
            (if (ne e 0) (defined d e) (eq (rem d e) 0) (eq (mul (div x d) e) (div x (div d e))))))",
    },
    // x >> s is the quotient times d >> s, which e undoes.
    Law {
        name: "exact_by_inverse",
        signs: Signs::Both,
        triggers: &[
            "(division x d) (odd-part d s e)",
            "(division x d) (mul d e) (zero s)",
            "(division x d) (mul (shr d s) e)",
        ],
        statement: "(if (ne d 0) (eq (rem x d) 0) (eq (shl (shr d s) s) d) (eq (mul (shr d s) e) 1)
            (eq (div x d) (mul (shr x s) e)))",
    },
    // An odd number has an inverse modulo a power of two.
    Law {
        name: "odd_factor",
        signs: Signs::Unsigned,
        triggers: &["(mul x c) (mul y c)", "(mul x c) (zero y)"],
        statement: "(if (eq (bit-and c 1) 1) (eq (mul x c) (mul y c)) (eq x y))",
    },
    Law {
        name: "inverse_factor",
        signs: Signs::Unsigned,
        triggers: &["(mul c e) (mul x c) (mul y e)"],
        statement: "(if (eq (mul c e) 1) (eq (eq (mul x c) y) (eq x (mul y e))))",
    },
    Law {
        name: "negated_divisor",
        signs: Signs::Signed,
        triggers: &["(division x (neg d))"],
        statement: "(if (ne d (neg d)) (eq (div x (neg d)) (neg (div x d))))",
    },
    Law {
        name: "negated_dividend",
        signs: Signs::Signed,
        triggers: &["(division (neg x) d)"],
        statement: "(if (ne x (neg x)) (and (eq (div (neg x) d) (neg (div x d))) (eq (rem (neg x) d) (neg (rem x d)))))",
    },
    Law {
        name: "non_negative_operands",
        signs: Signs::Signed,
        triggers: &["(division x d) (unsigned-division x d)"],
        statement: "(if (not (less x 0)) (less 0 d) (and (eq (div x d) (udiv x d)) (eq (rem x d) (urem x d))))",
    },
    Law {
        name: "power_of_two",
        signs: Signs::Unsigned,
        triggers: &["(rem x d)"],
        statement: "(if (eq (bit-and d (sub d 1)) 0) (eq (rem x d) (bit-and x (sub d 1))))",
    },
    // These two let the others speak of shifts.
    Law {
        name: "shift_as_quotient",
        signs: Signs::Unsigned,
        triggers: &["(division (shr x s) d)", "(division x (shl d s))"],
        statement: "(if (ne (shl 1 s) 0) (eq (shr x s) (div x (shl 1 s))))",
    },
    Law {
        name: "shift_as_product",
        signs: Signs::Both,
        triggers: &["(division (shl x s) d)", "(division d (shl x s))"],
        statement: "(if (less 0 (shl 1 s)) (eq (fits x (shl 1 s)) (eq (shr (shl x s) s) x)))",
    },
    // Both are the quotient of the integers x and a * b, rounded down.
    Law {
        name: "swapped_divisors",
        signs: Signs::Unsigned,
        triggers: &["(div (div x a) b) (div (div x b) a)"],
        statement: "(if (ne a 0) (ne b 0) (eq (div (div x a) b) (div (div x b) a)))",
    },
    // A quotient grows with its dividend, by one for each d.
    Law {
        name: "ordered_dividends",
        signs: Signs::Unsigned,
        triggers: &["(div x d) (div y d)"],
        statement: "(if (ne d 0) (less x y) (and
            (not (less (div y d) (div x d)))
            (if (eq (sub y x) d) (eq (div y d) (add (div x d) 1)))))",
    },
    // Both sides are the quotient times d.
    Law {
        name: "equal_quotients",
        signs: Signs::Both,
        triggers: &["(div x d) (div y d)"],
        statement: "(if (eq (div x d) (div y d)) (eq (sub x (rem x d)) (sub y (rem y d))))",
    },
];
