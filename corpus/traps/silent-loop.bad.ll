; expect: incorrect
; An endless silent loop is defined.

define void @src(i1 noundef %c) {
  br label %again
again:
  br i1 %c, label %again, label %done
done:
  ret void
}

define void @tgt(i1 noundef %c) {
  ret void
}
