//! What an oracle cannot show: that the model allows no more results than LangRef does, and refuses what it should.

use super::forms::{Form, Subject, binary, call, cast, lanes, ty, width};
use super::model::{Built, Outcome, Recorder};
use llrefine_ir::{BinaryOp, CastOp, Flags, FunctionType, Op, Type};
use llrefine_num::Bits;
use llrefine_sem::pure::{self, Arg, Operation, Scalar};
use llrefine_term::Term;

const NONE: Flags = Flags(0);
const ONE: u64 = 0x3c00;
const MINUS_ZERO: u64 = 0x8000;
const INFINITY: u64 = 0x7c00;
const SIGNALLING: u64 = 0x7c05;

/// Which of some telling halves a form can give.
fn halves(form: &Form, denormal_mode: Option<&'static str>, operands: &[u64]) -> Vec<u64> {
    let mut recorder = Recorder::new();
    recorder.denormal_mode = denormal_mode;
    let built = Built::within(recorder, form);
    let bits = |(ty, &value)| Bits::new(width(ty), value);
    let operands: Vec<Bits> = form.variables().zip(operands).map(bits).collect();
    let candidates = [0, 1, 0x200, ONE, INFINITY, SIGNALLING, 0x7c06, 0x7e00, 0x7e05, 0x7e06];
    let allowed = |&value: &u64| {
        let wish = Bits::new(16, value);
        built.outcomes(&operands, Some(&wish)).any(|outcome| outcome == Outcome::Value(wish.clone()))
    };
    candidates.into_iter().chain(candidates.map(|value| value | 0x8000)).filter(allowed).collect()
}

#[test]
fn a_nan_has_the_preferred_payload_or_an_operands() {
    let add = binary(BinaryOp::FAdd, NONE, "f16");
    assert_eq!(halves(&add, None, &[INFINITY, INFINITY | 0x8000]), [0x7e00, 0xfe00]);
    assert_eq!(halves(&add, None, &[0x7e05, ONE]), [0x7e00, 0x7e05, 0xfe00, 0xfe05]);
    assert_eq!(halves(&add, None, &[5, SIGNALLING]), [0x7c05, 0x7e00, 0x7e05, 0xfc05, 0xfe00, 0xfe05]);
    assert_eq!(halves(&call("llvm.canonicalize", "f16 f16"), None, &[SIGNALLING]), [0x7e00, 0x7e05, 0xfe00, 0xfe05]);
    assert_eq!(halves(&call("llvm.fabs", "f16 f16"), None, &[SIGNALLING | 0x8000]), [SIGNALLING]);
    assert_eq!(halves(&cast(CastOp::FpTrunc, NONE, "f32", "f16"), None, &[0x7f80_0001]), [0x7e00, 0xfe00]);
}

#[test]
fn minnum_gives_a_nan_beside_a_number_only_if_it_signals() {
    let minnum = call("llvm.minnum", "f16 f16 f16");
    assert_eq!(halves(&minnum, None, &[0x7e05, ONE]), [ONE]);
    assert_eq!(halves(&minnum, None, &[SIGNALLING, ONE])[..3], [ONE, SIGNALLING, 0x7e00]);
    assert_eq!(halves(&minnum, None, &[0, MINUS_ZERO]), [0, MINUS_ZERO]);
    assert_eq!(halves(&minnum, None, &[0, 0]), [0]);
    assert_eq!(halves(&call("llvm.minimumnum", "f16 f16 f16"), None, &[0, MINUS_ZERO]), [MINUS_ZERO]);
}

#[test]
fn nsz_frees_the_sign_of_zero_operands_and_results() {
    assert_eq!(halves(&binary(BinaryOp::FMul, NONE, "f16"), None, &[ONE, MINUS_ZERO]), [MINUS_ZERO]);
    assert_eq!(halves(&binary(BinaryOp::FMul, Flags::NSZ, "f16"), None, &[ONE, MINUS_ZERO]), [0, MINUS_ZERO]);
    assert_eq!(halves(&binary(BinaryOp::FMul, Flags::NSZ, "f16"), None, &[ONE, ONE]), [ONE]);
    let divide = Built::new(&binary(BinaryOp::FDiv, Flags::NSZ, "f16"));
    let (operands, wish) = ([Bits::new(16, ONE), Bits::zero(16)], Bits::new(16, MINUS_ZERO));
    assert!(divide.outcomes(&operands, Some(&wish)).any(|outcome| outcome == Outcome::Value(Bits::new(16, 0xfc00))));
}

#[test]
fn denormal_operands_must_flush_and_results_may() {
    let multiply = binary(BinaryOp::FMul, NONE, "f16");
    assert_eq!(halves(&multiply, Some("ieee"), &[0x8001, ONE]), [0x8001]);
    assert_eq!(halves(&multiply, Some("preserve-sign"), &[0x8001, ONE]), [MINUS_ZERO]);
    assert_eq!(halves(&multiply, Some("ieee,positive-zero"), &[0x8001, ONE]), [0]);
    assert_eq!(halves(&multiply, Some("preserve-sign,ieee"), &[0x8001, ONE]), [MINUS_ZERO, 0x8001]);
    assert_eq!(halves(&multiply, Some("dynamic"), &[0x8001, ONE]), [0; 0]);
    assert_eq!(halves(&call("llvm.fabs", "f16 f16"), Some("preserve-sign"), &[0x8001]), [1]);
}

#[test]
fn rewriting_flags_allow_the_exact_result_or_an_unknown_one() {
    let one = Bits::new(16, ONE);
    let built = Built::new(&binary(BinaryOp::FMul, Flags::REASSOC, "f16"));
    let outcomes: Vec<Outcome> = built.outcomes(&[one.clone(), one.clone()], None).collect();
    assert_eq!(outcomes, [Outcome::Value(one), Outcome::Unknown]);
}

fn apply(recorder: &mut Recorder, form: &Form, operands: &[Scalar]) -> Scalar {
    let types = form.operands.iter().map(|(ty, _)| ty);
    let args: Vec<Arg> = types.zip(operands.chunks(1)).map(|(ty, lanes)| Arg { ty, lanes }).collect();
    match &form.subject {
        Subject::Instruction(op) => pure::instruction(recorder, op, &form.result, &args).unwrap(),
        Subject::Call(intrinsic, flags) => intrinsic.apply(recorder, *flags, &form.result, &args).unwrap()[0],
    }
}

#[test]
fn division_is_undefined_on_poison_that_could_make_it_so() {
    let is_undefined = |op, dividend: (i64, Term), divisor: (i64, Term)| {
        let mut recorder = Recorder::new();
        let operands = [dividend, divisor].map(|(n, poison)| Scalar { bits: recorder.terms.signed(8, n), poison });
        apply(&mut recorder, &binary(op, NONE, "i8"), &operands);
        recorder.undefined == Term::TRUE
    };
    let (plain, poison) = (Term::FALSE, Term::TRUE);
    assert!(is_undefined(BinaryOp::UDiv, (1, plain), (1, poison)));
    assert!(is_undefined(BinaryOp::SRem, (1, poison), (-1, plain)));
    assert!(is_undefined(BinaryOp::SRem, (-128, plain), (-1, plain)));
    assert!(!is_undefined(BinaryOp::SDiv, (-128, poison), (2, plain)));
    assert!(!is_undefined(BinaryOp::UDiv, (-128, poison), (-1, plain)));
}

#[test]
fn constant_operations_without_a_nan_make_no_choice() {
    let mut recorder = Recorder::new();
    let one = Scalar { bits: recorder.terms.int(16, ONE), poison: Term::FALSE };
    for form in [
        binary(BinaryOp::FAdd, Flags::NSZ, "f16"),
        call("llvm.fmuladd", "f16 f16 f16 f16"),
        call("llvm.minnum", "f16 f16 f16"),
        call("llvm.pow", "f16 f16 f16"),
    ] {
        let result = apply(&mut recorder, &form, &[one; 3]);
        assert!(recorder.terms.as_const(result.bits).is_some() && recorder.choices.is_empty(), "{}", form.text);
    }
}

#[test]
fn arithmetic_does_not_depend_on_which_nans_came_before() {
    let mut recorder = Recorder::new();
    let [x, y] = ["x", "y"].map(|name| Scalar { bits: recorder.terms.var(name, 32), poison: Term::FALSE });
    let [first, second] = [(); 2].map(|()| {
        let product = apply(&mut recorder, &binary(BinaryOp::FMul, NONE, "f32"), &[x, y]);
        let size = apply(&mut recorder, &call("llvm.fabs", "f32 f32"), &[product]);
        let difference = apply(&mut recorder, &binary(BinaryOp::FSub, NONE, "f32"), &[x, size]);
        apply(&mut recorder, &cast(CastOp::FpToSi, NONE, "f32", "i32"), &[difference])
    });
    assert_eq!(first, second);
}

#[test]
fn x86_fp80_arithmetic_is_unknown_but_its_sign_is_not() {
    let operands = [Bits::new(80, 1), Bits::new(80, 2)];
    let first = |form: &Form| Built::new(form).outcomes(&operands, None).next().unwrap();
    assert_eq!(first(&binary(BinaryOp::FAdd, NONE, "f80")), Outcome::Unknown);
    assert_eq!(first(&call("copysignl", "f80 f80 f80")), Outcome::Value(Bits::new(80, 1)));
}

#[test]
fn wrong_declarations_are_refused() {
    for (name, result, params) in [
        ("llvm.ctpop.i8", "i8", &["i16"][..]),
        ("llvm.bswap.i4", "i4", &["i4"]),
        ("llvm.fshl.i8", "i8", &["i8"]),
        ("llvm.sqrt.f32", "i32", &["i32"]),
        ("llvm.is.fpclass.f32", "i1", &["f32", "i32"]),
        ("llvm.vector.reverse.v4i8", "v2i8", &["v4i8"]),
        ("llvm.x86.ssse3.pshuf.b", "v1i64", &["v1i64", "v1i64"]),
        ("llvm.x86.sse2.pavg.b", "v16i8", &[]),
    ] {
        let mut recorder = Recorder::new();
        let types: Vec<_> = params.iter().map(|name| ty(name)).collect();
        let mut operand = |ty: &Type| {
            let bits = recorder.terms.var("x", width(ty.scalar()));
            vec![Scalar { bits, poison: Term::FALSE }; lanes(ty) as usize]
        };
        let operands: Vec<Vec<Scalar>> = types.iter().map(&mut operand).collect();
        let args: Vec<Arg> = types.iter().zip(&operands).map(|(ty, lanes)| Arg { ty, lanes }).collect();
        assert!(Operation::named(name).unwrap().apply(&mut recorder, NONE, &ty(result), &args).is_err(), "{name}");
    }
    assert!(pure::instruction(&mut Recorder::new(), &Op::Freeze, &ty("i8"), &[]).is_err());
    for (name, result, param) in [("fabsf", "f64", "f64"), ("fabs", "f32", "f32"), ("abs", "i64", "i32")] {
        let signature = FunctionType { ret: ty(result), params: vec![ty(param)], variadic: false };
        assert_eq!(Operation::for_library(name, &signature), None, "{name}");
    }
}

#[test]
fn names_lose_only_their_types() {
    assert_eq!(Operation::named("llvm.fptosi.sat.v2i8.v2bf16"), Operation::named("llvm.fptosi.sat"));
    assert_ne!(Operation::named("llvm.smul.fix.sat.i8"), Operation::named("llvm.smul.fix.i8"));
    for name in ["llvm.fptrunc.round.f16.f32", "llvm.vp.abs.v2i8", "llvm.x86.avx512.mask.pavg.b.512", "llvm.", "ctpop"]
    {
        assert_eq!(Operation::named(name), None, "{name}");
    }
}
