; expect: correct
; The same assembly runs, and the phi gives on each edge what the local held.
define i64 @src(i64 noundef %x) {
entry:
  %t = alloca i64
  store i64 5, ptr %t
  callbr void asm sideeffect "testq $0, $0; jne ${1:l}", "r,!i,~{flags}"(i64 %x) to label %fell [label %join]
fell:
  store i64 6, ptr %t
  br label %join
join:
  %r = load i64, ptr %t
  ret i64 %r
}

define i64 @tgt(i64 noundef %x) {
entry:
  callbr void asm sideeffect "testq $0, $0; jne ${1:l}", "r,!i,~{flags}"(i64 %x) to label %fell [label %join]
fell:
  br label %join
join:
  %r = phi i64 [ 5, %entry ], [ 6, %fell ]
  ret i64 %r
}
