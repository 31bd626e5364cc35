; expect: incorrect unknown bounded
; The target loads through a pointer made from an integer before the innermost call has exposed %p.
define i8 @src(ptr noundef noalias %p, i64 noundef %k, i32 noundef %n) memory(read) willreturn nounwind {
e:
  %c = icmp eq i32 %n, 0
  br i1 %c, label %b, label %r
b:
  %x = ptrtoint ptr %p to i8
  ret i8 %x
r:
  %m = add i32 %n, -1
  %in = call i8 @src(ptr %p, i64 %k, i32 %m)
  %q = inttoptr i64 %k to ptr
  %v = load i8, ptr %q
  %s = and i8 %in, %v
  ret i8 %s
}

define i8 @tgt(ptr noundef noalias %p, i64 noundef %k, i32 noundef %n0) memory(read) willreturn nounwind {
e: br label %l
l:
  %acc = phi i8 [-1, %e], [%s, %r]
  %n = phi i32 [%n0, %e], [%m, %r]
  %c = icmp eq i32 %n, 0
  br i1 %c, label %b, label %r
b:
  %x = ptrtoint ptr %p to i8
  %t = and i8 %acc, %x
  ret i8 %t
r:
  %m = add i32 %n, -1
  %q = inttoptr i64 %k to ptr
  %v = load i8, ptr %q
  %s = and i8 %acc, %v
  br label %l
}
