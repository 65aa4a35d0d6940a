@tile = internal addrspace(3) global [64 x float] undef, align 4

define void @reverse(ptr %data) "kiln.kernel" {
  %t = call i32 @kiln.thread_id.x()
  %mine = getelementptr float, ptr %data, i32 %t
  %value = load float, ptr %mine
  %to = getelementptr float, ptr addrspace(3) @tile, i32 %t
  store float %value, ptr addrspace(3) %to
  call void @kiln.barrier()
  %other = sub i32 63, %t
  %from = getelementptr float, ptr addrspace(3) @tile, i32 %other
  %result = load float, ptr addrspace(3) %from
  store float %result, ptr %mine
  ret void
}

declare i32 @kiln.thread_id.x()
declare void @kiln.barrier()
