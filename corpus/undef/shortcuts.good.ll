; expect: correct
; The reverse of each pair in shortcuts.bad.ll, and choices that need a term as their witness.

define i8 @src_one_reading(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @tgt_one_reading(i8 %x) {
  %r = mul i8 %x, 2
  ret i8 %r
}

define i8 @src_frozen() {
  ret i8 undef
}

define i8 @tgt_frozen() {
  %f = freeze i8 undef
  ret i8 %f
}

define i8 @src_one_choice(ptr %p) {
  %f = freeze i8 poison
  store i8 %f, ptr %p
  ret i8 %f
}

define i8 @tgt_one_choice(ptr %p) {
  store i8 1, ptr %p
  ret i8 1
}

define i8 @src_equal_freezes() {
  %a = freeze i8 poison
  %b = freeze i8 poison
  %r = sub i8 %a, %b
  ret i8 %r
}

define i8 @tgt_equal_freezes() {
  ret i8 0
}

define i8 @src_inverse(i8 noundef %x) {
  %r = add i8 %x, undef
  ret i8 %r
}

define i8 @tgt_inverse(i8 noundef %x) {
  ret i8 undef
}

define i8 @src_regrouped(i8 %x, i8 %y) {
  %a = mul i8 %x, %y
  %b = xor i8 %a, %x
  %r = xor i8 %b, %y
  ret i8 %r
}

define i8 @tgt_regrouped(i8 %x, i8 %y) {
  %a = mul i8 %x, %y
  %b = xor i8 %x, %y
  %r = xor i8 %b, %a
  ret i8 %r
}

define i8 @src_opposite_branch(i8 %x) {
  %c = icmp ne i8 %x, 0
  br i1 %c, label %a, label %b
a:
  ret i8 1
b:
  ret i8 0
}

define i8 @tgt_opposite_branch(i8 %x) {
  %c = icmp eq i8 %x, 0
  br i1 %c, label %b, label %a
a:
  ret i8 1
b:
  ret i8 0
}
