; expect: incorrect
; LangRef "norecurse": "fn -> other_fn -> other_fn ; fn is norecurse". @f may call itself.
declare void @f()

define void @src() norecurse {
  call void @f()
  ret void
}

define void @tgt() norecurse {
  call void @f() norecurse
  ret void
}
