; expect: correct
; Both switch edges carry the same address, written another way.
define void @src(i32 %k, ptr %a, ptr %b) {
entry:
  %a10 = getelementptr i32, ptr %a, i32 10
  switch i32 %k, label %done [
    i32 1, label %other
    i32 2, label %join
    i32 7, label %join
  ]
other:
  br label %join
join:
  %p = phi ptr [ %a10, %entry ], [ %a10, %entry ], [ %b, %other ]
  store volatile i32 0, ptr %p
  br label %done
done:
  ret void
}

define void @tgt(i32 %k, ptr %a, ptr %b) {
entry:
  %a10 = getelementptr i8, ptr %a, i64 40
  switch i32 %k, label %done [
    i32 1, label %other
    i32 2, label %join
    i32 7, label %join
  ]
other:
  br label %join
join:
  %p = phi ptr [ %a10, %entry ], [ %a10, %entry ], [ %b, %other ]
  store volatile i32 0, ptr %p
  br label %done
done:
  ret void
}
