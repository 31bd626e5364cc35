//! Asks LLVM for the results of many samples at once.

use super::Sample;
use super::forms::{Form, fields, spell, width};
use crate::llvm::output_of;
use llrefine_num::Bits;
use num_bigint::{BigInt, BigUint};
use std::collections::BTreeSet;
use std::fmt::Write;

#[derive(Debug)]
pub enum Answer {
    /// Not folded.
    None,
    Poison,
    /// All lanes and fields together, the first lowest.
    Value(Bits),
}

fn result_width(form: &Form) -> u32 {
    fields(&form.result).iter().map(width).sum()
}

/// Instructions that compute the form from these integers, and return its result as one integer.
fn body(form: &Form, integers: &[String]) -> String {
    let (mut text, whole) = (String::new(), result_width(form));
    for (index, (ty, integer)) in form.variables().zip(integers).enumerate() {
        writeln!(text, "%a{index} = bitcast i{} {integer} to {}", width(ty), spell(ty)).unwrap();
    }
    let result = spell(&form.result);
    writeln!(text, "%r = {}\n%low0 = add i{whole} 0, 0", form.text).unwrap();
    let (parts, mut offset) = (fields(&form.result), 0);
    for (n, ty) in parts.iter().enumerate() {
        let (bits, mut field) = (width(ty), "%r".to_string());
        if parts.len() > 1 {
            field = format!("%field{n}");
            writeln!(text, "{field} = extractvalue {result} %r, {n}").unwrap();
        }
        let widen = if bits == whole { "bitcast" } else { "zext" };
        writeln!(text, "%int{n} = bitcast {} {field} to i{bits}", spell(ty)).unwrap();
        writeln!(text, "%wide{n} = {widen} i{bits} %int{n} to i{whole}").unwrap();
        writeln!(text, "%high{n} = shl i{whole} %wide{n}, {offset}").unwrap();
        writeln!(text, "%low{} = or i{whole} %low{n}, %high{n}", n + 1).unwrap();
        offset += bits;
    }
    let broken = form.poison_when.as_deref().unwrap_or("%p = or i1 false, false");
    writeln!(text, "{broken}\n%out = select i1 %p, i{whole} poison, i{whole} %low{}", parts.len()).unwrap();
    text + &format!("ret i{whole} %out\n")
}

fn declarations(forms: &[Form]) -> String {
    let distinct: BTreeSet<&str> = forms.iter().map(|form| form.declaration.as_str()).collect();
    distinct.into_iter().collect()
}

/// What `opt-22` folds each sample to. The target is FreeBSD because its C library has `fls`.
pub fn fold(forms: &[Form], samples: &[&Sample]) -> Vec<Answer> {
    let mut module = format!("target triple = \"x86_64-unknown-freebsd\"\n{}", declarations(forms));
    for (index, sample) in samples.iter().enumerate() {
        let form = &forms[sample.form];
        let integers: Vec<String> = sample.operands.iter().map(|bits| bits.to_big().to_string()).collect();
        writeln!(module, "define i{} @f{index}() {{\n{}}}", result_width(form), body(form, &integers)).unwrap();
    }
    let folded = output_of("opt-22", &["-S", "-passes=instsimplify,instcombine<no-verify-fixpoint>"], &module);
    let returned: Vec<&str> = folded.lines().filter_map(|line| line.strip_prefix("  ret ")).collect();
    assert_eq!(returned.len(), samples.len());
    let answer = |(text, sample): (&str, &&Sample)| match text.split_once(' ').unwrap().1 {
        "poison" => Answer::Poison,
        word @ ("true" | "false") => Answer::Value(Bits::from_bool(word == "true")),
        number => number.parse::<BigInt>().map_or(Answer::None, |number| {
            let width = result_width(&forms[sample.form]);
            Answer::Value(Bits::from_big(width, (number + (BigInt::from(1) << width)).magnitude()))
        }),
    };
    returned.into_iter().zip(samples).map(answer).collect()
}

/// Operands and results pass through memory in slots of this many 64-bit words.
const SLOT: usize = 8;

/// Calls `%f` on each of `%count` rows of operands, and prints each result in hexadecimal.
const DRIVER: &str = r#"
@hex = constant [65 x i8] c"%016llx %016llx %016llx %016llx %016llx %016llx %016llx %016llx\0A\00"
declare i32 @printf(ptr, ...)
define void @each(ptr %f, ptr %rows, i64 %count, i64 %arity) {
entry:
  %out = alloca i512
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %slot = mul i64 %i, %arity
  %row = getelementptr [8 x i64], ptr %rows, i64 %slot
  call void %f(ptr %row, ptr %out)
  %words = load [8 x i64], ptr %out
  WORDS
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}
"#;

fn driver() -> String {
    let words: String = (0..SLOT).map(|n| format!("%w{n} = extractvalue [8 x i64] %words, {n}\n")).collect();
    let args: String = (0..SLOT).rev().map(|n| format!(", i64 %w{n}")).collect();
    DRIVER.replace("WORDS", &format!("{words}call i32 (ptr, ...) @printf(ptr @hex{args})"))
}

/// A function that reads a form's operands from `%row` and writes its result to `%out`.
fn kernel(index: usize, form: &Form) -> String {
    let (mut loads, mut names) = (String::new(), Vec::new());
    for (n, ty) in form.variables().enumerate() {
        writeln!(loads, "%at{n} = getelementptr [8 x i64], ptr %row, i64 {n}").unwrap();
        writeln!(loads, "%slot{n} = load i512, ptr %at{n}, align 8").unwrap();
        writeln!(loads, "%x{n} = trunc i512 %slot{n} to i{}", width(ty)).unwrap();
        names.push(format!("%x{n}"));
    }
    let (body, whole) = (body(form, &names), result_width(form));
    let (body, _) = body.rsplit_once("ret ").unwrap();
    let store = format!("%all = zext i{whole} %out to i512\nstore i512 %all, ptr %to, align 8\nret void");
    format!("define void @k{index}(ptr %row, ptr %to) {{\n{loads}{body}{store}\n}}\n")
}

/// What each sample gives when `lli-22` runs it. The samples of a form are next to each other.
pub fn run(forms: &[Form], samples: &[&Sample]) -> Vec<Answer> {
    let (mut module, mut main) = (declarations(forms) + &driver(), String::new());
    for rows in samples.chunk_by(|a, b| a.form == b.form) {
        let (index, arity) = (rows[0].form, rows[0].operands.len());
        let slots: Vec<String> =
            rows.iter().flat_map(|row| &row.operands).map(|bits| format!("i512 {}", bits.to_big())).collect();
        writeln!(module, "@rows{index} = constant [{} x i512] [{}]", slots.len(), slots.join(", ")).unwrap();
        module += &kernel(index, &forms[index]);
        writeln!(main, "call void @each(ptr @k{index}, ptr @rows{index}, i64 {}, i64 {arity})", rows.len()).unwrap();
    }
    let printed = output_of("lli-22", &[], &format!("{module}define i32 @main() {{\n{main}ret i32 0\n}}\n"));
    assert_eq!(printed.lines().count(), samples.len());
    let answer = |(line, sample): (&str, &&Sample)| {
        let number = BigUint::parse_bytes(line.replace(' ', "").as_bytes(), 16).unwrap();
        Answer::Value(Bits::from_big(result_width(&forms[sample.form]), &number))
    };
    printed.lines().zip(samples).map(answer).collect()
}
