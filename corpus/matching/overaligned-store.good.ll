; expect: correct
; Both sides promise the alignment.
declare void @tick()

define void @src(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %loop]
  call void @tick()
  %i1 = add i32 %i, 1
  %d = icmp eq i32 %i1, 100000
  br i1 %d, label %go, label %loop
go:
  store i16 0, ptr %q, align 2
  store i16 -1, ptr %p, align 2
  br label %next
next:
  %v = load i16, ptr %q, align 2
  %pi = ptrtoint ptr %p to i64
  %odd = trunc i64 %pi to i1
  %z = icmp eq i16 %v, 0
  %m = icmp eq i16 %v, -1
  %whole = or i1 %z, %m
  %bad = and i1 %odd, %whole
  br i1 %bad, label %no, label %ok
no:
  unreachable
ok:
  ret void
}

define void @tgt(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %loop]
  call void @tick()
  %i1 = add i32 %i, 1
  %d = icmp eq i32 %i1, 100000
  br i1 %d, label %go, label %loop
go:
  store i16 0, ptr %q, align 2
  store i16 -1, ptr %p, align 2
  br label %next
next:
  ret void
}
