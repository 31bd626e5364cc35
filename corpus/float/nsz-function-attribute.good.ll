; expect: correct
; The function's attribute already makes the sign of a zero insignificant, so the phi that replaces the local may be
; nsz.
define float @src(i1 noundef %c, float noundef %x) "no-signed-zeros-fp-math"="true" {
entry:
  %slot = alloca float
  store float 0.0, ptr %slot
  br i1 %c, label %set, label %done
set:
  store float %x, ptr %slot
  br label %done
done:
  %r = load float, ptr %slot
  ret float %r
}

define float @tgt(i1 noundef %c, float noundef %x) "no-signed-zeros-fp-math"="true" {
entry:
  br i1 %c, label %set, label %done
set:
  br label %done
done:
  %r = phi nsz float [ %x, %set ], [ 0.0, %entry ]
  ret float %r
}
