//! Past a limit of docs/input.md the answer names it, within 4 GiB. The parser's own are tested in parse.rs.

use super::*;

fn capped(at: &Sandbox, arguments: &str) -> Ran {
    at.sh(&format!("ulimit -v {}; llrefine {arguments}", 4 << 20))
}

#[test]
fn a_large_file_is_refused() {
    let at = Sandbox::new(&[]);
    std::fs::File::create(at.path("a.ll")).unwrap().set_len((256 << 20) + 1).unwrap();
    for command in ["verify", "parse", "audit", "lint"] {
        capped(&at, &format!("{command} a.ll")).exits(2).says("limit of 256 MiB");
    }
}

#[test]
fn deep_nesting_is_refused() {
    let at = Sandbox::new(&[("a.ll", &format!("@g = global {}", "[1 x ".repeat(100_000)))]);
    capped(&at, "verify a.ll").exits(2).says("limit of 200");
}

#[test]
fn a_large_value_is_unsupported() {
    for (ty, limit) in [
        ("i65537", "more than 65536 bits"),
        ("<4096 x i8388608>", "more than 65536 bits"),
        ("<4097 x i8>", "more than 4096 lanes"),
        ("<4000000000 x i8>", "more than 4096 lanes"),
        ("[4294967296 x [4294967296 x i8]]", "more than 4096 lanes"),
    ] {
        let uses = [
            (format!("{ty} %x"), String::new()),
            ("ptr %p".into(), format!("%v = load {ty}, ptr %p")),
            ("ptr %p".into(), format!("store {ty} zeroinitializer, ptr %p")),
        ];
        for (parameter, body) in uses {
            let side = |name, result| format!("define i8 @{name}({parameter}) {{\n{body}\nret i8 {result}\n}}\n");
            let at = Sandbox::new(&[("a.ll", &(side("src", 0) + &side("tgt", 1)))]);
            assert_eq!(capped(&at, "verify a.ll --format json").exits(3).says(limit).verdicts(), ["src unsupported"]);
        }
    }
}

#[test]
fn a_large_function_is_unsupported() {
    let side = |name, op| {
        let body: String = (0..123).map(|at| format!("%v{} = {op} <4096 x i8> %v{at}, %v0\n", at + 1)).collect();
        format!("define <4096 x i8> @{name}(<4096 x i8> %v0) {{\n{body}ret <4096 x i8> %v123\n}}\n")
    };
    let at = Sandbox::new(&[("a.ll", &(side("src", "mul") + &side("tgt", "add")))]);
    let ran = capped(&at, "verify a.ll --format json").exits(3).says("more than 500000 lanes");
    assert_eq!(ran.verdicts(), ["src unsupported"]);
}

#[test]
fn a_loop_that_is_too_long_to_unroll_is_not_called_correct() {
    let source = "define i32 @src() {\nentry:\n br label %loop\nloop:\n %i = phi i32 [0, %entry], [%j, %loop]\n \
                  %s = phi i32 [1, %entry], [%t, %loop]\n %t = mul i32 %s, 3\n %j = add i32 %i, 1\n \
                  %c = icmp ult i32 %j, 1000000000\n br i1 %c, label %loop, label %end\nend:\n ret i32 %t\n}\n";
    let at = Sandbox::new(&[("a.ll", &format!("{source}define i32 @tgt() {{\n ret i32 1\n}}\n"))]);
    let ran = capped(&at, "verify a.ll --format json").exits(3);
    assert_eq!(ran.verdicts(), ["src bounded"]);
    ran.says("iterations of each loop");
    capped(&at, "run a.ll src --steps 1000 --quiet").exits(3).says("still running after 1000 instructions");
}
