; expect: incorrect unknown bounded
; The source loads %p after the acquire in the innermost call, and the target before it, where it may race.
define i32 @src(ptr noundef %p, ptr noundef %f, i32 noundef %n) memory(read) willreturn nounwind {
e:
  %c = icmp eq i32 %n, 0
  br i1 %c, label %b, label %r
b:
  %fl = load atomic i32, ptr %f acquire, align 4
  ret i32 %fl
r:
  %m = add i32 %n, -1
  %in = call i32 @src(ptr %p, ptr %f, i32 %m)
  %v = load i32, ptr %p
  %s = and i32 %in, %v
  ret i32 %s
}

define i32 @tgt(ptr noundef %p, ptr noundef %f, i32 noundef %n0) memory(read) willreturn nounwind {
e: br label %l
l:
  %acc = phi i32 [-1, %e], [%s, %r]
  %n = phi i32 [%n0, %e], [%m, %r]
  %c = icmp eq i32 %n, 0
  br i1 %c, label %b, label %r
b:
  %fl = load atomic i32, ptr %f acquire, align 4
  %t = and i32 %acc, %fl
  ret i32 %t
r:
  %m = add i32 %n, -1
  %v = load i32, ptr %p
  %s = and i32 %acc, %v
  br label %l
}
