; expect: correct
; A mustprogress function does not loop for ever in silence.

define void @src(i1 noundef %c) mustprogress {
  br label %again
again:
  br i1 %c, label %again, label %done
done:
  ret void
}

define void @tgt(i1 noundef %c) {
  ret void
}
