; expect: correct
; Inverting the comparison and swapping the two handles selects the same one.
declare void @bind(target("spirv.Sampler"))

define void @src(i32 %x, target("spirv.Sampler") %a, target("spirv.Sampler") %b) {
  %c = icmp ult i32 %x, 4
  %h = select i1 %c, target("spirv.Sampler") %a, target("spirv.Sampler") %b
  call void @bind(target("spirv.Sampler") %h)
  ret void
}

define void @tgt(i32 %x, target("spirv.Sampler") %a, target("spirv.Sampler") %b) {
  %c = icmp ugt i32 %x, 3
  %h = select i1 %c, target("spirv.Sampler") %b, target("spirv.Sampler") %a
  call void @bind(target("spirv.Sampler") %h)
  ret void
}
