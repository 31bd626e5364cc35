//! The public Rust interface.

use llrefine::{Verdict, refines};

#[test]
fn a_long_unrolled_loop_does_not_overflow_the_callers_stack() {
    let stores = "store i8 1, ptr %at\n".repeat(60);
    let ir = format!(
        "define i8 @src(ptr %p, ptr %q) {{
         entry:
           br label %loop
         loop:
           %i = phi i8 [ 0, %entry ], [ %next, %loop ]
           %at = getelementptr i8, ptr %p, i8 %i
           {stores}
           %next = add i8 %i, 1
           %more = icmp ult i8 %next, 100
           br i1 %more, label %loop, label %end
         end:
           %r = load i8, ptr %q
           ret i8 %r
         }}
         define i8 @tgt(ptr %p, ptr %q) {{
           ret i8 2
         }}"
    );
    let caller = std::thread::Builder::new().stack_size(2 << 20).spawn(move || refines(&ir, "src", "tgt"));
    let answer = caller.unwrap().join().unwrap().unwrap();
    // A slow machine may run out of time first.
    assert!(
        answer.verdict == Verdict::Incorrect
            || answer.verdict == Verdict::Bounded
            || answer.reason.starts_with("Timeout"),
        "{answer:?}"
    );
}
