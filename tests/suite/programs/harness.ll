; A caller and callees for a generated @f. Whatever they see goes to @print, which the one who runs them supplies.

@buffer = global [48 x i32] zeroinitializer, align 16

define void @sink(i32 %x) {
  call void @show(ptr @g, i32 %x)
  store i32 %x, ptr getelementptr (i32, ptr @g, i64 2)
  ret void
}

define void @bump(ptr %p) {
  %old = load i32, ptr %p
  call void @print(i32 %old, i32 0, i32 0, i32 0, i32 0)
  %new = add i32 %old, 3
  store i32 %new, ptr %p
  ret void
}

define i32 @pure(i32 %x) {
  %r = xor i32 %x, 5
  ret i32 %r
}

define i32 @read(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}

define void @show(ptr %at, i32 %also) {
  %four = load <4 x i32>, ptr %at, align 4
  %a = extractelement <4 x i32> %four, i32 0
  %b = extractelement <4 x i32> %four, i32 1
  %c = extractelement <4 x i32> %four, i32 2
  %d = extractelement <4 x i32> %four, i32 3
  call void @print(i32 %a, i32 %b, i32 %c, i32 %d, i32 %also)
  ret void
}

define void @fill(ptr %at, i32 %factor) {
  %one = insertelement <8 x i32> poison, i32 %factor, i32 0
  %all = shufflevector <8 x i32> %one, <8 x i32> poison, <8 x i32> zeroinitializer
  %values = mul <8 x i32> %all, <i32 3, i32 1, i32 -4, i32 0, i32 5, i32 9, i32 2, i32 -6>
  store <8 x i32> %values, ptr %at, align 4
  ret void
}

define void @show_eight(ptr %at, i32 %also) {
  %half = getelementptr i32, ptr %at, i64 4
  call void @show(ptr %at, i32 %also)
  call void @show(ptr %half, i32 0)
  ret void
}

; %q is %gap elements past %p, or is @g if %gap is negative.
define void @trial(i32 %x, i32 %y, i32 %n, i32 %gap, i32 %factor) {
  %p = getelementptr i32, ptr @buffer, i64 1
  %later = getelementptr i32, ptr %p, i32 %gap
  %is_global = icmp slt i32 %gap, 0
  %q = select i1 %is_global, ptr @g, ptr %later
  call void @llvm.memset.p0.i64(ptr @buffer, i8 0, i64 192, i1 false)
  call void @fill(ptr @g, i32 2)
  call void @fill(ptr %q, i32 -1)
  call void @fill(ptr %p, i32 %factor)
  %r = call i32 @f(ptr %p, ptr %q, i32 %x, i32 %y, i32 %n)
  call void @show_eight(ptr %p, i32 %r)
  call void @show_eight(ptr %q, i32 0)
  call void @show_eight(ptr @g, i32 0)
  ret void
}
