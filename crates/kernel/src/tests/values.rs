//! Values, branches and states of the target that are offered to the source.

use super::*;

const SOURCE: &str = "define i8 @src(i8 %x, i8 %y, ptr %p) {
    entry:
      %small = icmp ult i8 %x, 9
      br i1 %small, label %write, label %done
    write:
      store i8 %y, ptr %p
      br label %done
    done:
      %twice = mul i8 %y, 2
      ret i8 %twice
    }\n";

#[test]
fn equal_values_are_taken() {
    proves(
        &with_target(SOURCE, &[("mul i8 %y, 2", "shl i8 %y, 1"), ("ult i8 %x, 9", "ule i8 %x, 8")]),
        Script::default(),
    );
}

#[test]
fn another_value_is_not_taken() {
    fails(&with_target(SOURCE, &[("mul i8 %y, 2", "mul i8 %y, 3")]), Script::default(), "fault: Value");
}

#[test]
fn a_value_with_more_poison_or_more_undef_is_not_taken() {
    fails(&with_target(SOURCE, &[("mul i8", "mul nsw i8")]), Script::default(), "fault: Poison");
    fails(&with_target(SOURCE, &[("mul i8 %y, 2", "add i8 %y, %y")]), Script::default(), "fault: Value");
}

#[test]
fn another_branch_is_not_taken() {
    fails(&with_target(SOURCE, &[("ult i8 %x, 9", "ult i8 %x, 8")]), Script::default(), "fault: Memory");
}

#[test]
fn another_memory_is_not_taken() {
    fails(&with_target(SOURCE, &[("store i8 %y", "store i8 0")]), Script::default(), "fault: Memory");
}

#[test]
fn an_equal_address_does_not_bring_its_provenance() {
    let source = "define ptr @src(ptr noundef %p, ptr noundef %q) {
          %same = icmp eq ptr %p, %q
          %r = select i1 %same, ptr %p, ptr %p
          ret ptr %r
        }\n";
    fails(&with_target(source, &[("ptr %p, ptr %p", "ptr %q, ptr %p")]), Script::default(), "fault: Value");
}
