; expect: incorrect unknown bounded
; When %p is @g the target never writes through %p, so `initializes` leaves undef where the source leaves 7.
@g = global i8 0

define void @src(ptr noundef initializes((0,1)) %p) {
e:
 br label %l
l: %i = phi i32 [0, %e], [%j, %b]
 %f = icmp eq i32 %i, 0
 br i1 %f, label %s, label %b
s: store i8 7, ptr %p
 store i8 7, ptr @g
 br label %b
b:
 %j = add i32 %i, 1
 %d = icmp eq i32 %j, 2
 br i1 %d, label %x, label %l
x: ret void
}

define void @tgt(ptr noundef initializes((0,1)) %p) {
e:
 %other = icmp ne ptr %p, @g
 br label %l
l: %i = phi i32 [0, %e], [%j, %b]
 %f = icmp eq i32 %i, 0
 br i1 %f, label %s, label %b
s: %to = select i1 %other, ptr %p, ptr @g
 store i8 7, ptr %to
 store i8 7, ptr @g
 br label %b
b:
 %j = add i32 %i, 1
 %d = icmp eq i32 %j, 2
 br i1 %d, label %x, label %l
x: ret void
}
