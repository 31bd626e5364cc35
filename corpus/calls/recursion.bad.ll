; expect: incorrect
; The recursive calls differ.
declare void @tick()

define void @src(i8 %n) {
  %stop = icmp eq i8 %n, 0
  br i1 %stop, label %done, label %more
more:
  %m = sub i8 %n, 1
  call void @tick()
  call void @src(i8 %m)
  br label %done
done:
  ret void
}

define void @tgt(i8 %n) {
  %stop = icmp eq i8 %n, 0
  br i1 %stop, label %done, label %more
more:
  %m = add i8 %n, 1
  call void @tick()
  call void @tgt(i8 %m)
  br label %done
done:
  ret void
}
