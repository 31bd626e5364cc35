; expect: incorrect
; Each is accepted by a tempting shortcut in the treatment of undef.

define i8 @src_one_variable_for_each_undef(i8 %x) {
  %r = mul i8 %x, 2
  ret i8 %r
}

define i8 @tgt_one_variable_for_each_undef(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @src_direct_uses(i8 %x) {
  %y = add i8 %x, 0
  %r = mul i8 %y, 2
  ret i8 %r
}

define i8 @tgt_direct_uses(i8 %x) {
  %y = add i8 %x, 0
  %r = add i8 %y, %y
  ret i8 %r
}

define i8 @src_choice_after_reading() {
  %f = freeze i8 undef
  ret i8 %f
}

define i8 @tgt_choice_after_reading() {
  ret i8 undef
}

define i8 @src_choice_for_each_duty(ptr %p) {
  %f = freeze i8 poison
  store i8 %f, ptr %p
  ret i8 %f
}

define i8 @tgt_choice_for_each_duty(ptr %p) {
  store i8 0, ptr %p
  ret i8 1
}

define i8 @src_equal_freezes() {
  ret i8 0
}

define i8 @tgt_equal_freezes() {
  %a = freeze i8 poison
  %b = freeze i8 poison
  %r = sub i8 %a, %b
  ret i8 %r
}

define i8 @src_simplify_first(i8 %x) {
  %r = and i8 %x, 0
  ret i8 %r
}

define i8 @tgt_simplify_first(i8 %x) {
  %r = xor i8 %x, %x
  ret i8 %r
}

define i8 @src_poison_for_undef(i1 %c, i8 %y) {
  %r = select i1 %c, i8 %y, i8 undef
  ret i8 %r
}

define i8 @tgt_poison_for_undef(i1 %c, i8 %y) {
  ret i8 %y
}

define i8 @src_branch_on_derived(i8 %x) {
  %c = icmp ule i8 %x, -1
  br i1 %c, label %a, label %b
a:
  ret i8 0
b:
  ret i8 0
}

define i8 @tgt_branch_on_derived(i8 %x) {
  %c = icmp eq i8 %x, 0
  br i1 %c, label %a, label %b
a:
  ret i8 0
b:
  ret i8 0
}
