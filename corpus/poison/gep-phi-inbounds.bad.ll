; expect: incorrect
; Wrong: with %near = false and %base = null, src returns address 40 but the merged inbounds GEP is poison.
define ptr @src(ptr %base, i1 %near) {
entry:
  br i1 %near, label %short, label %long
short:
  %a = getelementptr inbounds i16, ptr %base, i64 3
  br label %done
long:
  %b = getelementptr i32, ptr %base, i64 10
  br label %done
done:
  %r = phi ptr [ %a, %short ], [ %b, %long ]
  ret ptr %r
}

define ptr @tgt(ptr %base, i1 %near) {
entry:
  br i1 %near, label %short, label %long
short:
  br label %done
long:
  br label %done
done:
  %off = phi i64 [ 6, %short ], [ 40, %long ]
  %r = getelementptr inbounds i8, ptr %base, i64 %off
  ret ptr %r
}
