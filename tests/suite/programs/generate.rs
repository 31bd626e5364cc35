//! Random functions in the manner of unoptimised C: nested loops over arguments, a local array and a global, with calls.

use crate::seeds::pick;
use llrefine_num::Rng;

const VARIABLES: u64 = 3;
const MAX_NESTING: usize = 2;

const DECLARATIONS: &str = r#"target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
@g = global [8 x i32] zeroinitializer, align 4
declare void @sink(i32)
declare void @bump(ptr)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @read(ptr) nounwind willreturn memory(argmem: read)
"#;

struct Writer {
    rng: Rng,
    slots: String,
    body: String,
    names: usize,
    /// The counter's slot and the exit's label, of each loop around this place.
    loops: Vec<(String, String)>,
    arrays: Vec<&'static str>,
}

/// A module that defines `i32 @f(ptr %p, ptr %q, i32 %x, i32 %y, i32 %n)`. Counts depend on `%n`.
pub fn program(seed: u64) -> String {
    let (slots, body, names, loops) = Default::default();
    let mut w = Writer { rng: Rng::new(seed), slots, body, names, loops, arrays: vec!["%p", "%p", "%q", "@g"] };
    for (index, start) in (0..VARIABLES).zip(["%x", "%y", "0"]) {
        w.slots += &format!("  %v{index} = alloca i32\n");
        w.line(format!("store i32 {start}, ptr %v{index}"));
    }
    if w.one_in(3) {
        w.slots += "  %local = alloca [8 x i32], align 4\n";
        w.line("call void @llvm.memset.p0.i64(ptr %local, i8 1, i64 32, i1 false)".into());
        w.arrays.extend(["%local"; 2]);
    }
    w.statements(0, 1);
    w.counted_loop(0);
    w.statements(0, 1);
    let (sum, other) = (w.value("load i32, ptr %v2".into()), w.expression(1));
    let result = w.value(format!("xor i32 {sum}, {other}"));
    let p = w.word(&["", "noundef", "noalias noundef", "noundef align 4 dereferenceable(32)"]);
    let [q, x, y, n] = [(); 4].map(|()| w.word(&["", "noundef", "noundef"]));
    let promise = w.word(&["", "mustprogress"]);
    let header = format!("define i32 @f(ptr {p} %p, ptr {q} %q, i32 {x} %x, i32 {y} %y, i32 {n} %n) {promise}");
    format!("{DECLARATIONS}{header} {{\nentry:\n{}{}  ret i32 {result}\n}}\n", w.slots, w.body)
}

impl Writer {
    fn one_in(&mut self, n: u64) -> bool {
        self.rng.below(n) == 0
    }

    fn word(&mut self, words: &[&'static str]) -> &'static str {
        pick(&mut self.rng, words).to_owned()
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn line(&mut self, text: String) {
        self.body += &format!("  {text}\n");
    }

    fn value(&mut self, instruction: String) -> String {
        let name = self.name("%t");
        self.line(format!("{name} = {instruction}"));
        name
    }

    /// Ends the block, and starts the next.
    fn branch(&mut self, operands: String, next: &str) {
        self.body += &format!("  br {operands}\n{next}:\n");
    }

    fn counter(&mut self) -> Option<String> {
        let slot = (!self.loops.is_empty()).then(|| pick(&mut self.rng, &self.loops).0.clone())?;
        Some(self.value(format!("load i32, ptr {slot}")))
    }

    fn address(&mut self) -> String {
        let array = *pick(&mut self.rng, &self.arrays);
        let index = match (self.rng.below(6), self.counter()) {
            (0..=2, Some(counter)) if ["%p", "%q"].contains(&array) => counter,
            (0..=3, Some(counter)) => self.value(format!("and i32 {counter}, 7")),
            (4, _) => {
                let any = self.expression(0);
                self.value(format!("and i32 {any}, 3"))
            }
            _ => self.rng.below(3).to_string(),
        };
        let (widen, flags) = (self.word(&["sext", "zext"]), self.word(&["", "inbounds", "inbounds", "inbounds nuw"]));
        let wide = self.value(format!("{widen} i32 {index} to i64"));
        self.value(format!("getelementptr {flags} i32, ptr {array}, i64 {wide}"))
    }

    fn leaf(&mut self) -> String {
        match self.rng.below(10) {
            0 | 1 => self.word(&["1", "2", "3", "5", "-1", "8", "17"]).into(),
            2 => self.word(&["%x", "%y", "%n"]).into(),
            3 | 4 => self.counter().unwrap_or("%x".into()),
            _ => {
                let variable = self.rng.below(VARIABLES);
                self.value(format!("load i32, ptr %v{variable}"))
            }
        }
    }

    fn expression(&mut self, depth: u32) -> String {
        if depth == 0 {
            return self.leaf();
        }
        let instruction = match self.rng.below(20) {
            0..=4 => format!("load i32, ptr {}", self.address()),
            5 => {
                let address = self.address();
                format!("{} i8 {} to i32", self.word(&["sext", "zext"]), self.value(format!("load i8, ptr {address}")))
            }
            6 if self.one_in(2) => format!("call i32 @read(ptr {})", self.address()),
            6 => format!("call i32 @pure(i32 {})", self.leaf()),
            7 => format!("select i1 {}, i32 {}, i32 {}", self.condition(), self.leaf(), self.expression(depth - 1)),
            8 | 9 => {
                let operation = self.word(&["shl", "shl nsw", "lshr", "ashr", "udiv", "srem", "mul", "mul nsw"]);
                format!("{operation} i32 {}, {}", self.expression(depth - 1), 1 + self.rng.below(4))
            }
            10 if self.one_in(2) => format!("{} i32 {}, %y", self.word(&["udiv", "sdiv"]), self.leaf()),
            10 => format!("call i32 @llvm.smax.i32(i32 {}, i32 {})", self.leaf(), self.leaf()),
            11 => return self.leaf(),
            _ => {
                let operation = self.word(&["add", "add", "add nsw", "add nsw", "sub", "sub nsw", "xor", "and", "or"]);
                format!("{operation} i32 {}, {}", self.leaf(), self.expression(depth - 1))
            }
        };
        self.value(instruction)
    }

    fn condition(&mut self) -> String {
        let predicate = self.word(&["eq", "ne", "slt", "sgt", "ult", "uge"]);
        let (left, right) = (self.expression(1), self.leaf());
        self.value(format!("icmp {predicate} i32 {left}, {right}"))
    }

    /// Up to `most` statements; at least one, when they are inside another.
    fn statements(&mut self, nesting: usize, most: u64) {
        for _ in 0..self.rng.below(most + 1).max(nesting.min(1) as u64) {
            self.statement(nesting);
        }
    }

    fn statement(&mut self, nesting: usize) {
        let line = match self.rng.below(20) {
            0..=2 if nesting < MAX_NESTING => return self.counted_loop(nesting),
            3..=5 if nesting < MAX_NESTING => return self.choice(nesting),
            6 if !self.loops.is_empty() => {
                let (condition, next) = (self.condition(), self.name("stay"));
                let exit = pick(&mut self.rng, &self.loops).1.clone();
                return self.branch(format!("i1 {condition}, label %{exit}, label %{next}"), &next);
            }
            7 => format!("call void @sink(i32 {})", self.expression(1)),
            8 if self.one_in(2) => format!("call void @bump(ptr {})", self.address()),
            8 => format!("call void @llvm.memmove.p0.p0.i64(ptr {}, ptr %q, i64 4, i1 false)", self.address()),
            9 if self.one_in(2) => format!("store i8 {}, ptr {}", self.rng.below(3), self.address()),
            9..=14 => format!("store i32 {}, ptr {}", self.expression(2), self.address()),
            15 | 16 => {
                let (old, step) = (self.value("load i32, ptr %v2".into()), self.expression(1));
                let operation = self.word(&["add", "add nsw", "xor"]);
                format!("store i32 {}, ptr %v2", self.value(format!("{operation} i32 {old}, {step}")))
            }
            _ => format!("store i32 {}, ptr %v{}", self.expression(2), self.rng.below(VARIABLES)),
        };
        self.line(line);
    }

    fn choice(&mut self, nesting: usize) {
        let (condition, [then, otherwise, join]) = (self.condition(), ["then", "else", "join"].map(|it| self.name(it)));
        self.branch(format!("i1 {condition}, label %{then}, label %{otherwise}"), &then);
        self.statements(nesting + 1, 2);
        self.branch(format!("label %{join}"), &otherwise);
        if self.one_in(2) {
            self.statement(nesting + 1);
        }
        self.branch(format!("label %{join}"), &join);
    }

    fn counted_loop(&mut self, nesting: usize) {
        let [slot, head, body, exit] = ["%i", "head", "body", "exit"].map(|stem| self.name(stem));
        let count = match (self.rng.below(6), self.counter()) {
            (0, Some(outer)) => outer,
            (1, _) => self.word(&["2", "3", "4", "7", "12"]).into(),
            (2, _) => self.value("and i32 %n, 7".into()),
            _ => "%n".into(),
        };
        let (first, last, step, predicate) = match self.rng.below(6) {
            0 => (&*count, "0", "-1", "sgt"),
            1 => ("1", &*count, self.word(&["1", "2"]), self.word(&["slt", "sle"])),
            _ => ("0", &*count, "1", self.word(&["slt", "slt", "ult", "ne"])),
        };
        let tests_last = predicate != "ne" && self.one_in(4);
        let test = |w: &mut Writer, stay: &str, next: &str| {
            let counter = w.value(format!("load i32, ptr {slot}"));
            let more = w.value(format!("icmp {predicate} i32 {counter}, {last}"));
            w.branch(format!("i1 {more}, label %{stay}, label %{exit}"), next);
        };
        self.slots += &format!("  {slot} = alloca i32\n");
        self.line(format!("store i32 {first}, ptr {slot}"));
        self.branch(format!("label %{head}"), &head);
        if !tests_last {
            test(self, &body, &body);
        }
        self.loops.push((slot.clone(), exit.clone()));
        self.statements(nesting + 1, 3);
        self.loops.pop();
        let (counter, flag) = (self.value(format!("load i32, ptr {slot}")), self.word(&["", "nsw", "nsw"]));
        let next = self.value(format!("add {flag} i32 {counter}, {step}"));
        self.line(format!("store i32 {next}, ptr {slot}"));
        if tests_last { test(self, &head, &exit) } else { self.branch(format!("label %{head}"), &exit) }
    }
}
