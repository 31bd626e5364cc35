; expect: incorrect
; Wrong: for bit=0 and a device that yields 0 then 1, src reads twice and returns 1; tgt reads once and spins forever.
@status = external global i32, align 4

define i32 @src(i32 noundef %bit) {
entry:
  br label %poll
poll:
  %v = load volatile i32, ptr @status, align 4
  %sh = and i32 %bit, 31
  %mask = shl nuw i32 1, %sh
  %m = and i32 %v, %mask
  %busy = icmp eq i32 %m, 0
  br i1 %busy, label %poll, label %done
done:
  ret i32 %v
}

define i32 @tgt(i32 noundef %bit) {
entry:
  %sh = and i32 %bit, 31
  %mask = shl nuw i32 1, %sh
  %v = load volatile i32, ptr @status, align 4
  br label %poll
poll:
  %m = and i32 %v, %mask
  %busy = icmp eq i32 %m, 0
  br i1 %busy, label %poll, label %done
done:
  ret i32 %v
}
