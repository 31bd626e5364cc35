//! Spellings that optimisers choose between come out as one term, however long the chain that they are in.

use super::random::Twins;
use super::read::Reader;
use crate::{Evaluator, Model, Term, Terms};
use llrefine_num::Bits;

const SAME: &[(&str, &str)] = &[
    ("(sub (add p:64 8:64) (add p:64 4:64))", "4:64"),
    ("(add x:32 1:32 y:32 x:32)", "(add y:32 (shl x:32 1:32) 1:32)"),
    ("(add (shl x:32 2:32) x:32)", "(mul x:32 5:32)"),
    ("(mul (add x:32 1:32) y:32)", "(add y:32 (mul y:32 x:32))"),
    ("(sub -1:32 x:32)", "(xor x:32 -1:32)"),
    ("(add (shl x:32 1:32) 1:32)", "(or (shl x:32 1:32) 1:32)"),
    ("(add (shl x:32 8:32) (zext.32 b:8))", "(or (zext.32 b:8) (mul x:32 256:32))"),
    ("(lshr (shl x:32 8:32) 8:32)", "(and x:32 0xffffff:32)"),
    ("(ashr (shl i:64 32:64) 30:64)", "(mul (sext.64 (bits.0.32 i:64)) 4:64)"),
    ("(or (shl x:16 8:16) (lshr x:16 8:16))", "(concat (bits.0.8 x:16) (bits.8.8 x:16))"),
    ("(let s (add x:32 y:32) (or (shl s 5:32) (lshr s 27:32)))", "(concat (bits.0.27 s) (bits.27.5 s))"),
    ("(bits.0.8 (add (zext.32 a:8) (mul (sext.32 b:8) 3:32)))", "(add a:8 (mul b:8 3:8))"),
    ("(zext.64 (add (zext.32 a:8) 1:32))", "(add (zext.64 a:8) 1:64)"),
    ("(sub x:32 (mul (udiv x:32 10:32) 10:32))", "(urem x:32 10:32)"),
    ("(sub x:32 (mul (sdiv x:32 y:32) y:32))", "(srem x:32 y:32)"),
    ("(ule x:32 4:32)", "(ult x:32 5:32)"),
    ("(ult 0:32 x:32)", "(ne x:32 0:32)"),
    ("(slt x:32 0:32)", "(ult 0x7fffffff:32 x:32)"),
    ("(eq (lshr x:32 4:32) 0:32)", "(ult x:32 16:32)"),
    ("(eq (and x:32 -16:32) 0:32)", "(ult x:32 16:32)"),
    ("(slt (zext.32 a:8) 10:32)", "(ult a:8 10:8)"),
    ("(and (slt 47:32 x:32) (slt x:32 58:32))", "(ult (add x:32 -48:32) 10:32)"),
    ("(eq (add x:32 y:32) x:32)", "(eq y:32 0:32)"),
    ("(eq (add x:32 3:32) (add y:32 5:32))", "(eq x:32 (add y:32 2:32))"),
    ("(bits.0.3 (add (concat p:60 0:4) (shl i:64 3:64) 12:64))", "4:3"),
    ("(or (and g:1 c:1) (and g:1 (not c:1)))", "g:1"),
    ("(or (and g:1 c:1) (and g:1 (not c:1) d:1) (and g:1 (not c:1) (not d:1)))", "g:1"),
    ("(let h (and f:1 g:1) (or (and h c:1 d:1) (or (and h (not c:1)) (and h c:1 (not d:1)))))", "h"),
    ("(ite (not (and a:1 b:1)) x:8 y:8)", "(ite (or (not a:1) (not b:1)) x:8 y:8)"),
    ("(ite (slt x:8 y:8) x:8 y:8)", "(ite (slt y:8 x:8) y:8 x:8)"),
    ("(ite c:1 (add x:8 0:8) x:8)", "x:8"),
    ("(add (zext.8 c:1) 4:8)", "(ite c:1 5:8 4:8)"),
    ("(fadd (sitofp a:8) (sitofp b:8))", "(sitofp (add (sext.64 a:8) (sext.64 b:8)))"),
    ("(fmul (xor x:16 0x8000:16) (xor y:16 0x8000:16))", "(fmul y:16 x:16)"),
    ("(fdiv (concat (not (bits.15.1 x:16)) (bits.0.15 x:16)) 0xc200:16)", "(fdiv x:16 0x4200:16)"),
];

#[test]
fn equal_spellings_meet() {
    let differences = SAME.iter().filter_map(|(left, right)| {
        let mut reader = Reader::new(true);
        let (a, b) = (reader.read(left), reader.read(right));
        (a != b).then(|| format!("{left}: {} against {}\n", reader.terms.show(a, 6), reader.terms.show(b, 6)))
    });
    assert_eq!(differences.collect::<String>(), "");
}

#[test]
fn bytes_join_to_the_value_they_came_from() {
    let mut differences = String::new();
    for seed in 0..60 {
        let mut twins = Twins::new(seed, &[32, 32, 8]);
        (0..20).for_each(|_| twins.grow(&[0, 1, 2, 3, 4, 5, 6, 7, 10]));
        let t = &mut twins.normal;
        for &[_, value] in &twins.pool {
            if t.width(value) == 32 {
                let bytes: Vec<Term> = (0..4).map(|index| t.extract(value, 8 * index, 8)).collect();
                let upwards = bytes[1..].iter().fold(bytes[0], |low, &byte| t.concat(byte, low));
                let downwards = bytes[..3].iter().rfold(bytes[3], |high, &byte| t.concat(high, byte));
                for joined in [upwards, downwards].into_iter().filter(|&joined| joined != value) {
                    differences += &format!("{} became {}\n", t.show(value, 3), t.show(joined, 3));
                }
            }
        }
    }
    assert_eq!(differences, "");
}

#[test]
fn long_chains_cost_a_few_nodes_a_link() {
    const LINKS: usize = 5_000;
    let links: [fn(&mut Terms, Term, Term) -> Term; 5] = [
        |t, chain, x| t.add(chain, x),
        |t, chain, x| {
            let scaled = t.mul_const(chain, Bits::new(32, 31));
            t.xor(scaled, x)
        },
        |t, chain, x| {
            let sum = t.add(chain, x);
            let (low, high) = (t.trunc(sum, 25), t.extract(sum, 25, 7));
            let rotated = t.concat(low, high);
            t.xor(rotated, chain)
        },
        |t, chain, x| {
            let less = t.ult(x, chain);
            t.ite(less, x, chain)
        },
        |t, chain, x| {
            let (guard, test) = (t.trunc(chain, 1), t.is_zero(x));
            let guard = t.and(guard, test);
            t.zext(guard, 32)
        },
    ];
    for (index, link) in links.iter().enumerate() {
        let mut t = Terms::new(true);
        let first = t.var("first", 32);
        let chain = (0..LINKS).fold(first, |chain, _| {
            let x = t.var("x", 32);
            link(&mut t, chain, x)
        });
        let (byte, one) = (t.trunc(chain, 8), t.int(32, 1));
        assert!(t.len() < 12 * LINKS, "chain {index} has {} nodes", t.len());
        let substituted = t.substitute(byte, &mut [(first, one)].into_iter().collect());
        let mut model = Model { vars: [(first, Bits::new(32, 1))].into(), ..Model::default() };
        let mut evaluator = Evaluator::default();
        assert_eq!(evaluator.value(&t, &mut model, chain).extract(0, 8), evaluator.value(&t, &mut model, substituted));
    }
}
