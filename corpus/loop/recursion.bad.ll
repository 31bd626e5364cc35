; expect: incorrect unknown bounded
; args: --timeout 2s
; The operation is not associative, or the accumulator starts wrong, or a store after the call is lost.
define i8 @src_subtracts(i8 %n) {
entry:
  %last = icmp eq i8 %n, 0
  br i1 %last, label %base, label %step
step:
  %less = add i8 %n, -1
  %inner = call i8 @src_subtracts(i8 %less)
  %result = sub i8 %inner, %n
  ret i8 %result
base:
  ret i8 1
}

define i8 @tgt_subtracts(i8 %first) {
entry:
  br label %loop
loop:
  %so.far = phi i8 [ 1, %entry ], [ %result, %step ]
  %n = phi i8 [ %first, %entry ], [ %less, %step ]
  %last = icmp eq i8 %n, 0
  br i1 %last, label %base, label %step
step:
  %less = add i8 %n, -1
  %result = sub i8 %so.far, %n
  br label %loop
base:
  ret i8 %so.far
}

define i8 @src_start(i8 %n) {
entry:
  %last = icmp eq i8 %n, 0
  br i1 %last, label %base, label %step
step:
  %less = add i8 %n, -1
  %inner = call i8 @src_start(i8 %less)
  %result = mul i8 %inner, %n
  ret i8 %result
base:
  ret i8 1
}

define i8 @tgt_start(i8 %first) {
entry:
  br label %loop
loop:
  %so.far = phi i8 [ 3, %entry ], [ %result, %step ]
  %n = phi i8 [ %first, %entry ], [ %less, %step ]
  %last = icmp eq i8 %n, 0
  br i1 %last, label %base, label %step
step:
  %less = add i8 %n, -1
  %result = mul i8 %so.far, %n
  br label %loop
base:
  ret i8 %so.far
}

define i8 @src_stores(i8 %n) {
entry:
  %last = icmp eq i8 %n, 0
  br i1 %last, label %base, label %step
step:
  %less = add i8 %n, -1
  %inner = call i8 @src_stores(i8 %less)
  store i8 %n, ptr @latest
  %result = mul i8 %inner, %n
  ret i8 %result
base:
  ret i8 1
}

define i8 @tgt_stores(i8 %first) {
entry:
  br label %loop
loop:
  %so.far = phi i8 [ 1, %entry ], [ %result, %step ]
  %n = phi i8 [ %first, %entry ], [ %less, %step ]
  %last = icmp eq i8 %n, 0
  br i1 %last, label %base, label %step
step:
  %less = add i8 %n, -1
  store i8 %n, ptr @latest
  %result = mul i8 %so.far, %n
  br label %loop
base:
  ret i8 %so.far
}

define i8 @src_loads(i8 %n) {
entry:
  %last = icmp eq i8 %n, 0
  br i1 %last, label %base, label %step
step:
  %less = add i8 %n, -1
  store i8 %n, ptr @latest
  %inner = call i8 @src_loads(i8 %less)
  %seen = load i8, ptr @latest
  %result = mul i8 %inner, %seen
  ret i8 %result
base:
  ret i8 1
}

define i8 @tgt_loads(i8 %first) {
entry:
  br label %loop
loop:
  %so.far = phi i8 [ 1, %entry ], [ %result, %step ]
  %n = phi i8 [ %first, %entry ], [ %less, %step ]
  %last = icmp eq i8 %n, 0
  br i1 %last, label %base, label %step
step:
  %less = add i8 %n, -1
  store i8 %n, ptr @latest
  %result = mul i8 %so.far, %n
  br label %loop
base:
  ret i8 %so.far
}

@latest = global i8 0
