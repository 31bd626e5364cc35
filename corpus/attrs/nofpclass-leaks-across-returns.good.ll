; expect: correct
; Right: each call gains only the class that the function result already excludes.
declare double @probe(i8)

define nofpclass(sub) double @src(i1 %left) {
entry:
  br i1 %left, label %one, label %two
one:
  %a = call nofpclass(inf) double @probe(i8 1)
  ret double %a
two:
  %b = call nofpclass(nan) double @probe(i8 2)
  ret double %b
}

define nofpclass(sub) double @tgt(i1 %left) {
entry:
  br i1 %left, label %one, label %two
one:
  %a = call nofpclass(inf sub) double @probe(i8 1)
  br label %out
two:
  %b = call nofpclass(nan sub) double @probe(i8 2)
  br label %out
out:
  %r = phi double [ %a, %one ], [ %b, %two ]
  ret double %r
}
