//! The operations under test, each at a few types.

use llrefine_ir::{
    BinaryOp, CastOp, Flags, FloatKind, FloatPredicate, FunctionType, IntPredicate, Op, StructType, Type,
};
use llrefine_sem::pure::Operation;
use std::sync::Arc;

pub enum Subject {
    Instruction(Op),
    Call(Operation, Flags),
}

pub struct Form {
    pub subject: Subject,
    pub result: Type,
    /// Each operand's type, and its value if it is an immediate.
    pub operands: Vec<(Type, Option<i64>)>,
    /// The operation in IR. Its variable operands are `%a0`, `%a1` and so on.
    pub text: String,
    pub declaration: String,
    /// The folder ignores most flags. These instructions say in `%p`, without flags, when the result `%r` is poison.
    pub poison_when: Option<String>,
    /// Whether `lli` can run it with no more than the C library and AVX2.
    pub runs: bool,
}

const FLOATS: [(&str, &str, FloatKind); 6] = [
    ("f16", "half", FloatKind::Half),
    ("bf16", "bfloat", FloatKind::BFloat),
    ("f32", "float", FloatKind::Float),
    ("f64", "double", FloatKind::Double),
    ("f128", "fp128", FloatKind::Fp128),
    ("f80", "x86_fp80", FloatKind::X86Fp80),
];

/// A type as in an intrinsic's name (`i8`, `f32`, `v4i32`), or a struct of such joined by `+`.
pub fn ty(name: &str) -> Type {
    if name.contains('+') {
        let fields = name.split('+').map(ty).collect();
        return Type::Struct(Arc::new(StructType { name: None, fields, packed: false, opaque: false }));
    }
    if let Some(rest) = name.strip_prefix('v') {
        let (len, elem) = rest.split_at(rest.find(char::is_alphabetic).unwrap());
        return Type::Vector { len: len.parse().unwrap(), scalable: false, elem: Arc::new(ty(elem)) };
    }
    let float = FLOATS.iter().find(|(short, ..)| *short == name);
    float.map_or_else(|| Type::Int(name[1..].parse().unwrap()), |&(.., kind)| Type::Float(kind))
}

pub fn spell(ty: &Type) -> String {
    match ty {
        Type::Vector { len, elem, .. } => format!("<{len} x {}>", spell(elem)),
        Type::Struct(body) => format!("{{{}}}", body.fields.iter().map(spell).collect::<Vec<_>>().join(", ")),
        Type::Float(kind) => FLOATS.iter().find(|(.., known)| known == kind).unwrap().1.into(),
        _ => format!("i{}", width(ty)),
    }
}

pub fn fields(ty: &Type) -> &[Type] {
    if let Type::Struct(body) = ty { &body.fields } else { std::slice::from_ref(ty) }
}

pub fn lanes(ty: &Type) -> u32 {
    if let Type::Vector { len, .. } = ty { *len } else { 1 }
}

pub fn width(ty: &Type) -> u32 {
    match ty.scalar() {
        Type::Float(kind) => lanes(ty) * kind.bits(),
        Type::Int(width) => lanes(ty) * width,
        _ => unreachable!("forms have only numbers"),
    }
}

impl Form {
    /// `types` is the result's and then each operand's; `i32=3` is an immediate.
    fn new(subject: Subject, types: &str, text: String) -> Form {
        let (result, operands) = signature(types);
        let soft = ["f16", "f128"].iter().any(|name| types.contains(name));
        Form { subject, result, operands, text, declaration: String::new(), poison_when: None, runs: !soft }
    }

    pub fn variables(&self) -> impl Iterator<Item = &Type> {
        self.operands.iter().filter(|(_, constant)| constant.is_none()).map(|(ty, _)| ty)
    }

    fn poison_when(self, instructions: String) -> Form {
        Form { poison_when: Some(instructions), ..self }
    }

    fn only_folded(self) -> Form {
        Form { runs: false, ..self }
    }
}

fn signature(types: &str) -> (Type, Vec<(Type, Option<i64>)>) {
    let mut words = types.split(' ');
    let operand = |word: &str| match word.split_once('=') {
        Some((name, value)) => (ty(name), value.parse().ok()),
        None => (ty(word), None),
    };
    (ty(words.next().unwrap()), words.map(operand).collect())
}

const FLAG_WORDS: [(Flags, &str); 8] = [
    (Flags::NUW, "nuw"),
    (Flags::NSW, "nsw"),
    (Flags::EXACT, "exact"),
    (Flags::DISJOINT, "disjoint"),
    (Flags::NNEG, "nneg"),
    (Flags::SAMESIGN, "samesign"),
    (Flags::NNAN, "nnan"),
    (Flags::NINF, "ninf"),
];

/// A keyword is the name of its variant, in lower case.
fn keyword(op: impl std::fmt::Debug, flags: Flags) -> String {
    let words = FLAG_WORDS.iter().filter(|(flag, _)| flags.has(*flag));
    words.fold(format!("{op:?}").to_lowercase(), |text, (_, word)| format!("{text} {word}"))
}

pub fn binary(op: BinaryOp, flags: Flags, t: &str) -> Form {
    let text = format!("{} {} %a0, %a1", keyword(op, flags), spell(&ty(t)));
    Form::new(Subject::Instruction(Op::Binary(op, flags)), &format!("{t} {t} {t}"), text)
}

pub fn cast(op: CastOp, flags: Flags, from: &str, to: &str) -> Form {
    let text = format!("{} {} %a0 to {}", keyword(op, flags), spell(&ty(from)), spell(&ty(to)));
    Form::new(Subject::Instruction(Op::Cast(op, flags)), &format!("{to} {from}"), text)
}

fn compare(op: Op, words: String, t: &str) -> Form {
    Form::new(Subject::Instruction(op), &format!("i1 {t} {t}"), format!("{words} {} %a0, %a1", spell(&ty(t))))
}

/// A call to an intrinsic or a C function. LLVM completes an intrinsic's name from its types.
pub fn call(name: &str, types: &str) -> Form {
    let (ret, operands) = signature(types);
    let params: Vec<Type> = operands.iter().map(|(ty, _)| ty.clone()).collect();
    let (returns, takes) = (spell(&ret), params.iter().map(spell).collect::<Vec<_>>().join(", "));
    let library = Operation::for_library(name, &FunctionType { ret, params, variadic: false });
    let intrinsic = library.map(|op| op.intrinsic).or(Operation::named(name)).unwrap_or_else(|| panic!("no {name}"));
    let argument = |(index, (ty, constant)): (usize, &(Type, Option<i64>))| match constant {
        Some(value) => format!("{} {value}", spell(ty)),
        None => format!("{} %a{index}", spell(ty)),
    };
    let args = operands.iter().enumerate().map(argument).collect::<Vec<_>>().join(", ");
    let text = format!("call {returns} @{name}({args})");
    let declaration = if library.is_some() { format!("declare {returns} @{name}({takes})\n") } else { String::new() };
    Form { declaration, ..Form::new(Subject::Call(intrinsic, Flags::default()), types, text) }
}

/// A call for each name; in `types`, `T` stands for `t`.
fn calls(prefix: &str, names: &str, types: &str, t: &str) -> Vec<Form> {
    names.split(' ').map(|name| call(&format!("{prefix}{name}"), &types.replace('T', t))).collect()
}

const NONE: Flags = Flags(0);

pub fn integers() -> Vec<Form> {
    use BinaryOp::*;
    use IntPredicate::*;
    let mut forms = calls("llvm.", "bswap", "T T", "i48");
    for bits in [1, 7, 32, 128] {
        let t = &format!("i{bits}");
        forms.extend([Add, Sub, Mul, And, Or, Xor, Shl, LShr, AShr].map(|op| binary(op, NONE, t)));
        for p in [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle] {
            forms.push(compare(Op::ICmp(p, NONE), format!("icmp {}", keyword(p, NONE)), t));
        }
        forms.extend([CastOp::ZExt, CastOp::SExt].map(|op| cast(op, NONE, t, "i130")));
        forms.push(cast(CastOp::Trunc, NONE, "i130", t));
        let overflows = "sadd uadd ssub usub smul umul".replace(' ', ".with.overflow ") + ".with.overflow";
        for (names, types) in [
            ("ctpop bitreverse", "T T"),
            ("ctlz cttz abs", "T T i1=0"),
            ("ctlz cttz", "T T i1=1"),
            ("fshl fshr", "T T T T"),
            ("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat", "T T T"),
            ("scmp ucmp", "i2 T T"),
            (&overflows, "T+i1 T T"),
        ] {
            forms.extend(calls("llvm.", names, types, t));
        }
    }
    for (t, scale) in [("i8", 3), ("i32", 0), ("i32", 16)] {
        let names = "smul.fix umul.fix smul.fix.sat umul.fix.sat sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat";
        forms.extend(calls("llvm.", names, &format!("T T T i32={scale}"), t));
    }
    for t in ["i8", "i64"] {
        forms.extend([UDiv, SDiv, URem, SRem].map(|op| binary(op, NONE, t)));
        forms.extend(calls("llvm.", "sshl.sat ushl.sat clmul expect", "T T T", t));
        forms.extend(calls("llvm.", "abs", "T T i1=1", t));
    }
    forms.extend(["i3", "i32"].into_iter().flat_map(flagged_integers));
    forms
}

fn flagged_integers(t: &str) -> Vec<Form> {
    use BinaryOp::*;
    let mut forms = Vec::new();
    for (flag, extend) in [(Flags::NUW, "zext"), (Flags::NSW, "sext")] {
        for op in [Add, Sub, Mul, Shl] {
            let (name, second) = (keyword(op, NONE), if op == Shl { "zext" } else { extend });
            forms.push(binary(op, flag, t).poison_when(format!(
                "%x = {extend} {t} %a0 to i128\n%y = {second} {t} %a1 to i128\n%true = {name} i128 %x, %y\n\
                 %n = {name} {t} %a0, %a1\n%got = {extend} {t} %n to i128\n%p = icmp ne i128 %true, %got"
            )));
        }
        let lossy = format!("%n = trunc {t} %a0 to i2\n%back = {extend} i2 %n to {t}\n%p = icmp ne {t} %back, %a0");
        forms.push(cast(CastOp::Trunc, flag, t, "i2").poison_when(lossy));
    }
    for (op, undo) in [(UDiv, "mul"), (SDiv, "mul"), (LShr, "shl"), (AShr, "shl")] {
        let name = keyword(op, NONE);
        let lossy = format!("%q = {name} {t} %a0, %a1\n%back = {undo} {t} %q, %a1\n%p = icmp ne {t} %back, %a0");
        forms.push(binary(op, Flags::EXACT, t).poison_when(lossy));
    }
    let carries = format!("%x = xor {t} %a0, %a1\n%o = or {t} %a0, %a1\n%p = icmp ne {t} %x, %o");
    forms.push(binary(Or, Flags::DISJOINT, t).poison_when(carries));
    let orders_differ = format!("%s = icmp slt {t} %a0, %a1\n%u = icmp ult {t} %a0, %a1\n%p = xor i1 %s, %u");
    let same_sign = compare(Op::ICmp(IntPredicate::Ult, Flags::SAMESIGN), "icmp samesign ult".into(), t);
    forms.push(same_sign.poison_when(orders_differ));
    for (op, to) in [(CastOp::ZExt, "i64"), (CastOp::UiToFp, "f32")] {
        forms.push(cast(op, Flags::NNEG, t, to).poison_when(format!("%p = icmp slt {t} %a0, 0")));
    }
    forms
}

pub fn floats() -> Vec<Form> {
    use BinaryOp::*;
    use FloatPredicate::*;
    let mut forms = Vec::new();
    for t in ["f16", "bf16", "f32", "f64", "f128"] {
        let spelt = spell(&ty(t));
        forms.extend([FAdd, FSub, FMul, FDiv, FRem].map(|op| binary(op, NONE, t)));
        forms.push(Form::new(Subject::Instruction(Op::FNeg(NONE)), &format!("{t} {t}"), format!("fneg {spelt} %a0")));
        for p in [False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une, True] {
            forms.push(compare(Op::FCmp(p, NONE), format!("fcmp {}", keyword(p, NONE)), t));
        }
        for int in ["i1", "i8", "i32", "i64"] {
            forms.extend([CastOp::FpToSi, CastOp::FpToUi].map(|op| cast(op, NONE, t, int)));
            forms.extend([CastOp::SiToFp, CastOp::UiToFp].map(|op| cast(op, NONE, int, t)));
            forms.extend(calls("llvm.", "fptosi.sat fptoui.sat", &format!("{int} T"), t));
        }
        for (names, types) in [
            ("fabs canonicalize", "T T"),
            ("copysign minnum maxnum minimum maximum minimumnum maximumnum", "T T T"),
            ("fma fmuladd", "T T T T"),
            ("ldexp", "T T i32"),
            ("frexp", "T+i32 T"),
        ] {
            forms.extend(calls("llvm.", names, types, t));
        }
        for mask in [0x1, 0x2, 0x3, 0x155, 0x2aa, 0x0f0, 0x30c, 0x3e0] {
            forms.push(call("llvm.is.fpclass", &format!("i1 {t} i32={mask}")));
        }
    }
    for (narrow, wide) in [("f16", "f32"), ("bf16", "f32"), ("f32", "f64"), ("f16", "f64"), ("f64", "f128")] {
        forms.extend([cast(CastOp::FpExt, NONE, narrow, wide), cast(CastOp::FpTrunc, NONE, wide, narrow)]);
    }
    forms.extend(
        [call("llvm.convert.to.fp16", "i16 f32"), call("llvm.convert.from.fp16", "f32 i16")].map(Form::only_folded),
    );
    for t in ["f16", "f32", "f64"] {
        forms.extend(calls("llvm.", "floor ceil trunc rint nearbyint round roundeven", "T T", t));
    }
    for t in ["f32", "f64"] {
        forms.extend(calls("llvm.", "sqrt arithmetic.fence", "T T", t));
        forms.extend(calls("llvm.", "lrint llrint lround llround", "i64 T", t));
        forms.extend([0, 1, 2, -1].map(|power| call("llvm.powi", &format!("{t} {t} i32={power}"))));
        forms.extend([(Flags::NNAN, 0x3), (Flags::NINF, 0x204)].map(|(flag, mask)| forbidding(flag, mask, t)));
    }
    forms
}

/// `fdiv` with `nnan` or `ninf`, whose class of values is `mask`.
fn forbidding(flag: Flags, mask: u32, t: &str) -> Form {
    let spelt = spell(&ty(t));
    let test = |name| format!("%in.{name} = call i1 @llvm.is.fpclass({spelt} %{name}, i32 {mask})\n");
    let tests = ["a0", "a1", "q"].map(test).concat();
    let any = "%either = or i1 %in.a0, %in.a1\n%p = or i1 %either, %in.q";
    binary(BinaryOp::FDiv, flag, t).poison_when(format!("%q = fdiv {spelt} %a0, %a1\n{tests}{any}"))
}

pub fn library() -> Vec<Form> {
    let mut forms = calls("", "ffs isascii toascii", "T T", "i32");
    for (name, t, least) in [("abs", "i32", i32::MIN.into()), ("labs", "i64", i64::MIN), ("llabs", "i64", i64::MIN)] {
        forms.push(call(name, &format!("{t} {t}")).poison_when(format!("%p = icmp eq {t} %a0, {least}")));
    }
    forms.extend(calls("", "ffsl ffsll", "i32 T", "i64"));
    forms.extend([call("isdigit", "i32 i32"), call("fls", "i32 i32"), call("flsll", "i32 i64")].map(Form::only_folded));
    for (suffix, t) in [("", "f64"), ("f", "f32")] {
        for (names, types) in [
            ("fabs floor ceil trunc rint nearbyint round sqrt exp exp2 exp10 log log2 log10 expm1 log1p", "T T"),
            ("sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh cbrt erf", "T T"),
            ("copysign fmin fmax fmod pow", "T T T"),
            ("fma", "T T T T"),
            ("ldexp scalbn", "T T i32"),
            ("lrint llround", "i64 T"),
        ] {
            forms.extend(calls("", &(names.replace(' ', &format!("{suffix} ")) + suffix), types, t));
        }
    }
    forms
}

pub fn vectors() -> Vec<Form> {
    let rows = [
        ("reduce.add reduce.mul reduce.and reduce.or reduce.xor", "i8 v5i8"),
        ("reduce.smin reduce.smax reduce.umin reduce.umax", "i16 v4i16"),
        ("reduce.fadd reduce.fmul", "f32 f32 v3f32"),
        ("reduce.fmin reduce.fmax reduce.fminimum reduce.fmaximum", "f64 v2f64"),
        ("reverse", "v5i8 v5i8"),
        ("splice.left splice.right", "v4i8 v4i8 v4i8 i32=1"),
        ("splice.left splice.right", "v4i8 v4i8 v4i8 i32=0"),
        ("interleave2", "v8i8 v4i8 v4i8"),
        ("deinterleave2", "v4i8+v4i8 v8i8"),
    ];
    let mut forms: Vec<Form> = rows.iter().flat_map(|(names, types)| calls("llvm.vector.", names, types, "")).collect();
    forms.push(call("llvm.vector.interleave3", "v12i8 v4i8 v4i8 v4i8").only_folded());
    forms.push(call("llvm.vector.deinterleave3", "v4i8+v4i8+v4i8 v12i8").only_folded());
    forms.push(call("llvm.stepvector", "v4i16"));
    forms.push(call("llvm.get.active.lane.mask", "v8i1 i8 i8"));
    forms.push(call("llvm.experimental.cttz.elts", "i32 v4i1 i1=0"));
    forms
}

pub fn x86() -> Vec<Form> {
    let mut forms = Vec::new();
    for size in [128, 256] {
        let sized = |types: &str| {
            let lanes = [("B", "i8", 8), ("W", "i16", 16), ("D", "i32", 32), ("Q", "i64", 64)];
            let vector = |(letter, elem, bits): (&'static str, &str, u32)| (letter, format!("v{}{elem}", size / bits));
            lanes.map(vector).iter().fold(types.to_string(), |types, (letter, name)| types.replace(letter, name))
        };
        for (set, names, types) in X86_ROWS {
            let pattern = format!("llvm.x86.{}", if size == 128 { set } else { "avx2.*" });
            forms.extend(names.split(' ').map(|name| call(&pattern.replace('*', name), &sized(types))));
        }
    }
    for (names, types) in [
        ("avx2.psllv.d avx2.psrlv.d avx2.psrav.d", "v4i32 v4i32 v4i32"),
        ("avx2.psllv.q.256 avx2.psrlv.q.256", "v4i64 v4i64 v4i64"),
        ("avx2.permd", "v8i32 v8i32 v8i32"),
        ("avx2.permps", "v8f32 v8f32 v8i32"),
        ("sse41.blendvps", "v4f32 v4f32 v4f32 v4f32"),
        ("avx.blendv.pd.256", "v4f64 v4f64 v4f64 v4f64"),
        ("sse.movmsk.ps", "i32 v4f32"),
        ("avx.movmsk.pd.256", "i32 v4f64"),
    ] {
        forms.extend(calls("llvm.x86.", names, types, ""));
    }
    for (names, types) in [
        ("psll.w.512 psrl.w.512 psra.w.512", "v32i16 v32i16 v8i16"),
        ("psra.q.128 psrav.q.128", "v2i64 v2i64 v2i64"),
        ("psrai.q.256", "v4i64 v4i64 i32"),
        ("psllv.w.512 psrav.w.512 pmulh.w.512 pmulhu.w.512 pmul.hr.sw.512 permvar.hi.512", "v32i16 v32i16 v32i16"),
        ("pshuf.b.512 permvar.qi.512", "v64i8 v64i8 v64i8"),
        ("packsswb.512 packuswb.512", "v64i8 v32i16 v32i16"),
        ("pmaddw.d.512", "v16i32 v32i16 v32i16"),
        ("pmaddubs.w.512", "v32i16 v64i8 v64i8"),
    ] {
        forms.extend(calls("llvm.x86.avx512.", names, types, "").into_iter().map(Form::only_folded));
    }
    forms
}

/// The intrinsics that have a twin in AVX2. A capital is a whole vector of bytes, words, doublewords or quadwords.
const X86_ROWS: [(&str, &str, &str); 19] = [
    ("sse2.*", "psll.w psrl.w psra.w", "W W v8i16"),
    ("sse2.*", "psll.d psrl.d psra.d", "D D v4i32"),
    ("sse2.*", "psll.q psrl.q", "Q Q v2i64"),
    ("sse2.*", "pslli.w psrli.w psrai.w", "W W i32"),
    ("sse2.*", "pslli.d psrli.d psrai.d", "D D i32"),
    ("sse2.*", "pslli.q psrli.q", "Q Q i32"),
    ("sse2.*", "pavg.b", "B B B"),
    ("sse2.*", "pavg.w pmulh.w pmulhu.w", "W W W"),
    ("sse2.*", "pmadd.wd", "D W W"),
    ("sse2.*", "psad.bw", "Q B B"),
    ("sse2.*.128", "packsswb packuswb", "B W W"),
    ("sse2.*.128", "packssdw", "W D D"),
    ("sse2.*.128", "pmovmskb", "i32 B"),
    ("ssse3.*.128", "pshuf.b psign.b", "B B B"),
    ("ssse3.*.128", "psign.w phadd.w phadd.sw phsub.w phsub.sw pmul.hr.sw", "W W W"),
    ("ssse3.*.128", "psign.d phadd.d phsub.d", "D D D"),
    ("ssse3.*.128", "pmadd.ub.sw", "W B B"),
    ("sse41.*", "packusdw", "W D D"),
    ("sse41.*", "pblendvb", "B B B B"),
];
