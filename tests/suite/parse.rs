//! Reading and printing IR, with LLVM 22's assembler as the oracle.

use llrefine_ir::analysis::Cfg;
use llrefine_ir::parse::{ParseError, decode, parse, validate};
use llrefine_ir::{BlockId, DataLayout, Module, Type, print_inst};
use std::io::Write;
use std::process::{Command, Stdio};

const MODULES: [&str; 3] =
    [include_str!("parse/modern.ll"), include_str!("parse/old.ll"), include_str!("parse/debug.ll")];

fn pipe(tool: &str, input: &[u8]) -> Result<Vec<u8>, String> {
    let child = Command::new(tool).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = child.unwrap_or_else(|why| panic!("cannot run {tool}: {why}"));
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

/// The module as LLVM prints it, with its lines sorted, its groups of attributes written out, and no comments.
fn according_to_llvm(text: &str) -> Vec<String> {
    let bitcode = pipe("llvm-as-22", text.as_bytes()).unwrap_or_else(|why| panic!("{why}\n{text}"));
    let printed = String::from_utf8(pipe("llvm-dis-22", &bitcode).unwrap()).unwrap();
    let groups: Vec<_> =
        printed.lines().filter_map(|line| line.strip_prefix("attributes ")?.split_once(" = ")).collect();
    let expand = |word| groups.iter().find(|group| group.0 == word).map_or(word, |group| group.1);
    let code = printed.lines().map(|line| line.split("; ").next().unwrap().trim_end());
    // LLVM's upgrade of lifetime markers leaves a stray declaration behind.
    let code = code.filter(|line| !line.is_empty() && !line.starts_with("attributes ") && !line.contains("start.i64"));
    let mut lines: Vec<String> = code.map(|line| line.split(' ').map(expand).collect::<Vec<_>>().join(" ")).collect();
    lines.sort();
    lines
}

fn read(text: &str) -> Result<Module, ParseError> {
    let parsed = parse(text)?;
    parsed.ill_formed.into_iter().next().map_or(Ok(parsed.module), |(_, error)| Err(error))
}

fn in_function(body: &str) -> String {
    format!("define i8 @f(i8 %x, i1 %c, ptr %p) {{\n{}\n}}\n", body.replace(" / ", "\n"))
}

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

#[test]
fn printing_keeps_what_llvm_reads() {
    for text in MODULES {
        let printed = read(text).unwrap().to_string();
        assert_eq!(read(&printed).unwrap().to_string(), printed);
        assert_eq!(according_to_llvm(&printed), according_to_llvm(text));
    }
}

#[test]
fn a_debug_intrinsic_that_is_still_called_keeps_its_place() {
    let text = "define i8 @f() {\n%a = call i8 @llvm.dbg.value()\n%b = call i8 @llvm.smax(i8 %a, i8 1)\nret i8 %b\n}";
    let printed = read(text).unwrap().to_string();
    assert_eq!(read(&printed).unwrap().to_string(), printed);
}

#[test]
fn old_syntax_is_upgraded_before_printing() {
    let printed = read(MODULES[1]).unwrap().to_string();
    for expected in [
        "@llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 @text, i64 2, i1 false)",
        "@llvm.lifetime.start.p0(ptr %a)",
        "@llvm.masked.load.v2i32.p0(ptr align 8 %q, <2 x i1> %m",
        "@llvm.ctlz.i32(i32 %sum, i1 false)",
        "@llvm.smax.i32(",
        "@reads(ptr captures(none)) memory(argmem: read)",
        "<i32 poison, i32 0>",
    ] {
        assert!(printed.contains(expected), "no {expected} in {printed}");
    }
    let older = "@a = alias i32* @g\n@g = global i32 0\ndefine i1 @f({i8, i16}* byval %p) {
        %q = getelementptr {i8, i16}* %p, i32 0, i32 1\n%v = load i16* %q\nret i1 icmp eq (i32* @g, i32* null)\n}";
    let printed = read(older).unwrap().to_string();
    for expected in ["alias i32, ptr @g", "byval({ i8, i16 })", "load i16, ptr %q", "icmp eq (ptr @g, ptr null)"] {
        assert!(printed.contains(expected), "no {expected} in {printed}");
    }
}

#[test]
fn changes_of_meaning_are_assumptions() {
    let lines =
        |text| parse(text).unwrap().warnings.iter().filter(|w| w.assumption).map(|w| w.span.line).collect::<Vec<_>>();
    assert_eq!(lines(MODULES[0]), [0; 0]);
    assert_eq!(lines(MODULES[1]), [21, 27]);
    assert_eq!(lines("\ndeclare void @f() #7"), [2]);
}

#[test]
fn ill_formed_bodies_are_located() {
    for (body, line, message) in [
        ("%a = add i16 %x, 1 / ret i8 0", 2, "has type `i8`, not `i16`"),
        ("%a = add exact i8 %x, 1 / ret i8 0", 2, "found `exact`"),
        ("%a = add i8 %a, 1 / ret i8 0", 2, "does not dominate"),
        (
            "br i1 %c, label %a, label %b / a: / %v = add i8 %x, 1 / br label %b / b: / ret i8 %v",
            7,
            "does not dominate",
        ),
        ("e: / br i1 %c, label %a, label %a / a: / %v = phi i8 [0, %e] / ret i8 0", 5, "needs 2, and has 1"),
        ("e: / br i1 %c, label %a, label %a / a: / %v = phi i8 [0, %e], [1, %e] / ret i8 0", 5, "different values"),
        ("e: / br label %e", 3, "entry block"),
        ("%a = add i8 %x, 1", 3, "terminator"),
        ("ret i8 %y", 2, "never defined"),
        ("%x = add i8 1, 1 / ret i8 0", 2, "defined twice"),
        ("ret i16 0", 2, "returns `i8`"),
        ("%a = zext i8 %x to i8 / ret i8 0", 2, "cannot convert"),
        ("%a = fadd float 0.1, 0.0 / ret i8 0", 2, "not exactly"),
        ("store <2 x i8> <i8 0>, ptr %p / ret i8 0", 2, "does not have type"),
        ("%a = load i8, ptr %p, !range !{i16 0, i16 1} / ret i8 0", 2, "`!range`"),
        ("%a = call i8 @llvm.abs.i8(i8 %x, i1 %c) / ret i8 0", 2, "must be a constant"),
        ("%a = call i8 @llvm.smax.i8(i8 %x, i1 %c) / ret i8 0", 2, "cannot have type"),
        ("call void @llvm.lifetime.end.p0(ptr %p) / ret i8 0", 2, "`alloca`"),
        ("call void %p(i8 nonnull %x) / ret i8 0", 2, "does not apply"),
        ("call void @missing() / ret i8 0", 2, "never declared"),
        ("switch i8 %x, label %a [i8 1, label %a i8 1, label %a] / a: / ret i8 0", 2, "twice"),
    ] {
        let text = in_function(body) + "define void @g() {\nret void\n}";
        assert!(pipe("llvm-as-22", text.as_bytes()).is_err(), "LLVM accepts {body}");
        let parsed = parse(&text).unwrap();
        let [(name, error)] = &parsed.ill_formed[..] else { panic!("accepted {body}") };
        assert!(&**name == "f" && error.span.line == line && error.message.contains(message), "{body}: {error}");
        assert!(!parsed.module.function("g").unwrap().is_declaration());
    }
}

#[test]
fn a_span_covers_its_instruction() {
    let module = read(&in_function("  %a = add i8 %x, 1 ; comment / ret i8 %a")).unwrap();
    let (function, inst) = (&module.functions[0], &module.functions[0].blocks[0].insts[0]);
    assert_eq!((inst.span.line, inst.span.column, inst.span.len), (2, 3, 17));
    assert_eq!(print_inst(function, inst), "%a = add i8 %x, 1");
}

#[test]
fn edited_functions_validate_and_print() {
    let mut module =
        read(&in_function("%1 = add i8 %x, 1 / %2 = add i8 %x, 2 / %3 = add i8 %1, %2 / ret i8 %3")).unwrap();
    module.functions[0].blocks[0].insts.swap(0, 1);
    assert_eq!(validate(&module, &module.functions[0]), Ok(()));
    according_to_llvm(&module.to_string());
    module.functions[0].blocks[0].insts.remove(0);
    assert!(validate(&module, &module.functions[0]).unwrap_err().message.contains("never defined"));

    let mut module = read(MODULES[2]).unwrap();
    module.functions[0].blocks[0].insts.remove(0);
    assert!(according_to_llvm(&module.to_string()).iter().any(|line| line.contains("!DIArgList(i32 poison, i32 1)")));
}

#[test]
fn encodings_keep_line_numbers() {
    let text = "\n@s = global [2 x i8] c\"\u{A0}\"\n@g = global i8 0\n";
    let utf16 =
        |bytes: fn(u16) -> [u8; 2], mark: &str| format!("{mark}{text}").encode_utf16().flat_map(bytes).collect();
    let inputs: [Vec<u8>; 7] = [
        format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        text.replace(' ', "\u{A0}").into(),
        utf16(u16::to_le_bytes, "\u{FEFF}"),
        utf16(u16::to_le_bytes, ""),
        utf16(u16::to_be_bytes, ""),
        format!("```llvm{text}```\nIt's \"wrong.\n").into(),
        b"; \xE9\n@s = global [2 x i8] c\"\xC2\\A0\"\n@g\xA0= global i8 0".into(),
    ];
    for input in inputs {
        let module = read(&decode(&input).unwrap()).unwrap();
        assert_eq!(module.to_string(), read(text).unwrap().to_string());
        assert_eq!(module.globals[1].span.line, 3);
    }
}

#[test]
fn limits_are_named() {
    let types = |step: &dyn Fn(usize) -> String, count| {
        (0..count).map(step).collect::<String>() + &format!("%t{count} = type {{}}")
    };
    for text in [
        format!("@g = global {}", "[1 x ".repeat(100_000)),
        format!("@g = global i8 {}", "add (i8 ".repeat(100_000)),
        format!("!0 = {}", "!{".repeat(100_000)),
        types(&|n| format!("%t{n} = type {{ %t{} }}\n", n + 1), 10_000),
        types(&|n| format!("%t{n} = type {{ %t{0}, %t{0} }}\n", n + 1), 60),
        "@g = global i99999999999 0".into(),
        format!("@g = global i8 {}", "9".repeat(100_000)),
        format!("@g = global [99 x i8388608] [{}]", "i8388608 0, ".repeat(99)),
        format!("declare void @f() {}", "\"a\" ".repeat(1000)),
        "@a = alias i8, ptr @b\n@b = alias i8, ptr @a".into(),
    ] {
        let error = read(&text).map(drop).unwrap_err();
        assert!(error.message.contains("limit of") && error.span.line > 0, "{error}");
    }
    let deep = format!("@g = global i8 {}0{}", "add (i8 ".repeat(190), ", i8 1)".repeat(190));
    assert_eq!(read(&deep).unwrap().to_string().trim(), deep);
}

#[test]
fn layouts_give_llvm_sizes() {
    let module = read("%s = type { i8, i64, <3 x i16>, i24, x86_fp80, ptr addrspace(1) }").unwrap();
    let ty @ Type::Struct(body) = &module.extra.types[0] else { panic!("not a struct") };
    for (text, offsets, size) in
        [("", [0, 4, 16, 24, 32, 48], 64), ("E-i64:64-f80:32-p1:16:16", [0, 8, 16, 24, 28, 40], 48)]
    {
        let layout = DataLayout::parse(text).unwrap();
        assert_eq!(std::array::from_fn(|index| layout.field_offset(body, index)), offsets);
        assert_eq!(layout.alloc_size(ty), size);
    }
    assert_eq!(DataLayout::parse("p:64:64:64:32").unwrap().index_bits(5), 32);
    assert!(["p:0:8", "i8:3", "e-", "p:32:32:32:64", "é"].iter().all(|text| DataLayout::parse(text).is_err()));
}

#[test]
fn dominators_match_their_definition() {
    let mut random = Random(2);
    for _ in 0..300 {
        let count = 2 + random.below(10);
        let edges: Vec<[usize; 2]> = (0..count).map(|_| [0; 2].map(|_| 1 + random.below(count - 1))).collect();
        let blocks = edges.iter().enumerate().map(|(n, [a, b])| format!("b{n}: br i1 %c, label %b{a}, label %b{b}\n"));
        let cfg = Cfg::new(&read(&in_function(&blocks.collect::<String>())).unwrap().functions[0]);
        for removed in 0..count {
            let (mut reached, mut stack) = (vec![false; count], vec![0]);
            while let Some(block) = stack.pop() {
                if block != removed && !std::mem::replace(&mut reached[block], true) {
                    stack.extend(edges[block]);
                }
            }
            let dominated = (0..count).map(|block| cfg.dominates(BlockId(removed as u32), BlockId(block as u32)));
            assert!(dominated.eq(reached.iter().map(|reached| !reached)), "{edges:?} without {removed}");
        }
    }
}
