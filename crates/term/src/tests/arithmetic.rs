//! Identities that bit-blasting cannot prove at full width are proved, and their near misses are not.

use super::random::{Twins, seeds};
use super::read::Reader;
use crate::{Batch, Evaluator, Model, Term, algebra};
use llrefine_num::{Bits, Rng};

const HALVES: &str = "(let a (and x:64 0xffffffff:64) (let b (lshr x:64 32:64)
    (let c (and y:64 0xffffffff:64) (let d (lshr y:64 32:64) BODY))))";
const HIGH_PRODUCT: &str = "(bits.64.64 (mul (zext.128 x:64) (zext.128 y:64)))";
const NIBBLE_COUNTS: &str = "(let a (sub x:64 (and (lshr x:64 1:64) 0x5555555555555555:64))
    (let b (add (and a 0x3333333333333333:64) (and (lshr a 2:64) 0x3333333333333333:64))
    (and (add b (lshr b 4:64)) 0x0f0f0f0f0f0f0f0f:64)))";

/// The number of ones, by a tree of adders.
fn count(low: u32, width: u32) -> String {
    if width == 1 {
        return format!("(bits.{low}.1 x:64)");
    }
    let (half, wide) = (width / 2, width.ilog2() + 1);
    format!("(add (zext.{wide} {}) (zext.{wide} {}))", count(low, half), count(low + half, half))
}

fn proves(left: &str, right: &str) -> bool {
    let mut reader = Reader::new(true);
    let equation = reader.read(&format!("(eq {left} {right})"));
    algebra::simplify(&mut reader.terms, &[equation]) == [Term::TRUE]
}

#[test]
fn products_by_limbs() {
    let low = HALVES.replace("BODY", "(add (shl (add (mul a d) (mul b c)) 32:64) (mul a c))");
    assert!(proves(&low, "(mul x:64 y:64)"));
    let chained = "(let t (add (mul b c) (lshr (mul a c) 32:64))
        (add (mul b d) (lshr t 32:64) (lshr (add (and t 0xffffffff:64) (mul a d)) 32:64)))";
    assert!(proves(&HALVES.replace("BODY", chained), HIGH_PRODUCT));
    let columns = "(add (mul b d) (lshr (mul a d) 32:64) (lshr (mul b c) 32:64)
        (lshr (add (lshr (mul a c) 32:64) (and (mul a d) 0xffffffff:64) (and (mul b c) 0xffffffff:64)) 32:64))";
    assert!(proves(&HALVES.replace("BODY", columns), HIGH_PRODUCT));
    let lost_carry = "(add (mul b d) (lshr (add (lshr (mul a c) 32:64) (mul a d) (mul b c)) 32:64))";
    assert!(!proves(&HALVES.replace("BODY", lost_carry), HIGH_PRODUCT));
}

#[test]
fn counting_bits() {
    let ones = format!("(zext.64 {})", count(0, 64));
    let by_product = format!("(lshr (mul {NIBBLE_COUNTS} 0x0101010101010101:64) 56:64)");
    assert!(proves(&format!("(and {by_product} 127:64)"), &ones));
    assert!(!proves(&format!("(and {by_product} 63:64)"), &ones));
    assert!(proves(&format!("(urem {NIBBLE_COUNTS} 255:64)"), &ones));
    let fold = |op, inner: String, by| format!("(let v {inner} ({op} v (lshr v {by}:64)))");
    let by_shifts = [8, 16, 32].into_iter().fold(NIBBLE_COUNTS.to_owned(), |inner, by| fold("add", inner, by));
    assert!(proves(&format!("(and {by_shifts} 127:64)"), &ones));
    let parity = [32, 16, 8, 4, 2, 1].into_iter().fold("x:64".to_owned(), |inner, by| fold("xor", inner, by));
    assert!(proves(&format!("(and {parity} 1:64)"), &format!("(and {ones} 1:64)")));
}

#[test]
fn logic_mixed_with_arithmetic() {
    let split = "(add (mul (and x:32 y:32) (or x:32 y:32)) (mul (and x:32 (not y:32)) (and (not x:32) y:32)))";
    assert!(proves(split, "(mul x:32 y:32)"));
}

#[test]
fn division_as_compilers_emit_it() {
    let high = |m| format!("(bits.0.32 (lshr (mul (zext.64 x:32) {m}:64) 32:64))");
    let signed_high = |m| format!("(bits.0.32 (lshr (mul (sext.64 x:32) {m}:64) 32:64))");
    let rotated = |m| format!("(let m {m} (or (lshr m 2:32) (shl m 30:32)))");
    let cases = [
        ("(bits.0.64 (lshr (mul (zext.128 x:64) 14757395258967641293:128) 67:128))".into(), "(udiv x:64 10:64)"),
        (format!("(let h {} (lshr (add (lshr (sub x:32 h) 1:32) h) 2:32))", high(613566757)), "(udiv x:32 7:32)"),
        ("(bits.0.32 (lshr (mul (zext.64 (lshr x:32 1:32)) 2454267027:64) 34:64))".into(), "(udiv x:32 14:32)"),
        ("(lshr (mul (zext.32 x:16) 52429:32) 19:32)".into(), "(udiv (zext.32 x:16) 10:32)"),
        (format!("(sub x:32 (mul (lshr {} 3:32) 10:32))", high(3435973837u32)), "(urem x:32 10:32)"),
        (format!("(sub (ashr {} 2:32) (ashr x:32 31:32))", signed_high(1717986919)), "(sdiv x:32 10:32)"),
        (format!("(let h {} (add h (lshr h 31:32)))", signed_high(1431655766)), "(sdiv x:32 3:32)"),
        (
            format!("(let h (add {} x:32) (add (ashr h 2:32) (lshr h 31:32)))", signed_high(-1840700269)),
            "(sdiv x:32 7:32)",
        ),
        ("(ule (mul x:64 -8116567392432202711:64) 737869762948382064:64)".into(), "(eq (urem x:64 25:64) 0:64)"),
        ("(ule (mul x:32 -1431655765:32) 1431655765:32)".into(), "(eq (urem x:32 3:32) 0:32)"),
        ("(ule (mul (sub x:32 3:32) -858993459:32) 858993458:32)".into(), "(eq (urem x:32 5:32) 3:32)"),
        ("(ule (add (mul x:32 -1030792151:32) 85899345:32) 171798690:32)".into(), "(eq (srem x:32 25:32) 0:32)"),
        (format!("(ule {} 42949672:32)", rotated("(mul x:32 -1030792151:32)")), "(eq (urem x:32 100:32) 0:32)"),
        (
            format!("(ule {} 42949672:32)", rotated("(add (mul x:32 -1030792151:32) 85899344:32)")),
            "(eq (srem x:32 100:32) 0:32)",
        ),
    ];
    let missed = cases.iter().filter_map(|(magic, plain): &(String, &str)| {
        let mut reader = Reader::new(true);
        let (a, b) = (reader.read(magic), reader.read(plain));
        (a != b).then(|| format!("{plain}: {}\n", reader.terms.show(a, 7)))
    });
    assert_eq!(missed.collect::<String>(), "");
}

/// Right or wrong, each constant must leave the value alone, on every input.
#[test]
fn every_small_magic_constant_keeps_its_value() {
    let shapes = [
        "(lshr (mul (zext.10 x:5) M:10) K:10)",
        "(let h (bits.5.5 (mul (zext.10 x:5) M:10)) (lshr (add (lshr (sub x:5 h) 1:5) h) K:5))",
        "(add (bits.0.5 (ashr (mul (sext.10 x:5) M:10) K:10)) (lshr x:5 4:5))",
        "(let h (add (bits.5.5 (mul (sext.10 x:5) -M:10)) x:5) (add (ashr h K:5) (lshr h 4:5)))",
        "(ule (mul x:5 M:5) K:5)",
        "(ule (mul (sub x:5 2:5) M:5) K:5)",
        "(ule (add (mul x:5 M:5) K:5) (add K:5 K:5))",
        "(let m (mul x:5 M:5) (ule (or (lshr m 1:5) (shl m 4:5)) K:5))",
        "(let m (add (mul x:5 M:5) K:5) (ule (or (lshr m 1:5) (shl m 4:5)) K:5))",
    ];
    for shape in shapes {
        let mut recognised = false;
        for (m, k) in (0..40).flat_map(|m| (0..11).map(move |k| (m, k))) {
            let text = shape.replace('M', &m.to_string()).replace('K', &k.to_string());
            let [plain, normal] = [false, true].map(|rewrite| {
                let mut reader = Reader::new(rewrite);
                let (x, term) = (reader.read("x:5"), reader.read(&text));
                recognised |= reader.terms.take_rule_hits().any(|hit| hit.0.starts_with("magic."));
                let model = |value| Model { vars: [(x, Bits::new(5, value))].into(), ..Model::default() };
                (0..32)
                    .map(|value| Evaluator::default().value(&reader.terms, &mut model(value), term))
                    .collect::<Vec<_>>()
            });
            assert_eq!(plain, normal, "{text}");
        }
        assert!(recognised, "{shape}");
    }
}

/// Also shows that a batch agrees with the evaluator, on which terms can differ and where.
#[test]
fn algebra_proves_only_what_holds_on_every_input() {
    let mut proofs = 0;
    for seed in seeds() {
        let mut twins = Twins::new(seed, [&[2, 2, 4][..], &[3, 3], &[1, 2, 3]][seed as usize % 3]);
        (0..12).for_each(|_| twins.grow(&[0, 0, 1, 2, 3, 4, 6, 7, 10, 10, 11, 12]));
        let t = &mut twins.plain;
        for (&[a, _], &[b, _]) in twins.pool.iter().flat_map(|a| twins.pool.iter().map(move |b| (a, b))) {
            if a < b && t.width(a) == t.width(b) {
                let differ = t.ne(a, b);
                let mut batch = Batch::new(t, &[differ]).unwrap();
                match batch.find(&mut Rng::new(0), 4) {
                    Some(mut model) => assert!(Evaluator::default().holds(t, &mut model, differ), "seed {seed}"),
                    None => assert!(batch.exhausted()),
                }
                let proved = algebra::proves_equal(t, a, b);
                assert!(!proved || batch.exhausted(), "seed {seed}: {} is not {}", t.show(a, 6), t.show(b, 6));
                proofs += usize::from(proved);
            }
        }
    }
    assert!(proofs > 0);
}

#[test]
fn a_batch_tries_the_constants_of_its_cone() {
    let mut reader = Reader::new(false);
    let goal = reader.read("(and (eq x:64 0x123456789:64) (eq (add y:64 1:64) x:64))");
    let mut batch = Batch::new(&reader.terms, &[goal]).unwrap();
    let mut model = batch.find(&mut Rng::new(1), 100).unwrap();
    assert!(Evaluator::default().holds(&reader.terms, &mut model, goal) && !batch.exhausted());
}
