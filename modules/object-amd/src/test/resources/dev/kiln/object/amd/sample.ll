; sample.hsaco is made from this file, so that the tests of the readers need no tool:
;   llc-22 -mcpu=gfx90a -mattr=+xnack -filetype=obj sample.ll -o sample.o
;   ld.lld-22 -shared -s -z max-page-size=256 sample.o -o sample.hsaco
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x float] poison

define amdgpu_kernel void @mixed(i8 %a, i64 %b, i16 %c, ptr addrspace(4) byref([4 x i32]) align 16 %d, ptr %out, i8 %e) {
  store i64 %b, ptr %out
  ret void
}

define amdgpu_kernel void @tiled(ptr addrspace(1) noalias readonly %in, i32 %i) "amdgpu-flat-work-group-size"="64,64" !reqd_work_group_size !1 {
  %value = load float, ptr addrspace(1) %in
  %slot = getelementptr float, ptr addrspace(3) @tile, i32 %i
  store volatile float %value, ptr addrspace(3) %slot
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!1 = !{i32 32, i32 2, i32 1}
