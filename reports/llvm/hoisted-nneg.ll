; llrefine passes hoisted-nneg.ll --passes='require<profile-summary>,function(codegenprepare)' --opt opt-22
;
; CodeGenPrepare moves the extension up to its load, out of the branch that made the byte non-negative, and keeps `nneg`.
; It then has the other branch truncate that value. LangRef "zext .. to": with `nneg`, a negative operand gives poison.
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(ptr %p) {
entry:
  %byte = load i8, ptr %p, !noundef !{}
  %ascii = icmp sgt i8 %byte, -1
  br i1 %ascii, label %small, label %large
small:
  %wide = zext nneg i8 %byte to i32
  ret i32 %wide
large:
  %low = and i8 %byte, 31
  %r = zext i8 %low to i32
  ret i32 %r
}
