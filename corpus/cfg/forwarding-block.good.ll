; expect: correct
; A block of phis and a jump is folded into the join after it.

declare i32 @get(i32)

define i32 @src(i1 %a, i1 %b, i32 %x) {
entry:
  br i1 %a, label %inner, label %join
inner:
  br i1 %b, label %call, label %forward
call:
  %got = call i32 @get(i32 %x)
  br label %forward
forward:
  %some = phi i32 [ %got, %call ], [ 1, %inner ]
  br label %join
join:
  %r = phi i32 [ %some, %forward ], [ 2, %entry ]
  ret i32 %r
}

define i32 @tgt(i1 %a, i1 %b, i32 %x) {
entry:
  br i1 %a, label %inner, label %join
inner:
  br i1 %b, label %call, label %join
call:
  %got = call i32 @get(i32 %x)
  br label %join
join:
  %r = phi i32 [ 2, %entry ], [ %got, %call ], [ 1, %inner ]
  ret i32 %r
}
