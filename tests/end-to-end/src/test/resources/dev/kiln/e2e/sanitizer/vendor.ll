; What only IR can say on the host. The class Case explains the comments.

@lanes = addrspace(3) global [128 x i32] undef

declare i32 @kiln.thread_id.x()
declare void @llvm.nvvm.bar.warp.sync(i32)
declare <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr>, i32, <2 x i1>, <2 x i32>)

define internal void @exchange(i32 %distance) {
  %t = call i32 @kiln.thread_id.x()
  %own = getelementptr i32, ptr addrspace(3) @lanes, i32 %t
  store i32 %t, ptr addrspace(3) %own
  %half = and i32 %t, 16
  %mask = shl i32 65535, %half
  call void @llvm.nvvm.bar.warp.sync(i32 %mask)
  %partner = xor i32 %t, %distance
  %other = getelementptr i32, ptr addrspace(3) @lanes, i32 %partner
  %value = load i32, ptr addrspace(3) %other
  ret void
}

; correct
define void @withinTheMask(ptr %in, ptr %out) "kiln.kernel" {
  call void @exchange(i32 15)
  ret void
}

; RACE: thread (16, 0, 0) | the shared array lanes
define void @beyondTheMask(ptr %in, ptr %out) "kiln.kernel" {
  call void @exchange(i32 16)
  ret void
}

; RACE: one block's scope
define void @blockAtomicsAcrossBlocks(ptr %in, ptr %out) "kiln.kernel" {
  %old = atomicrmw add ptr %out, i32 1 syncscope("block") monotonic
  ret void
}

; INVALID_ACCESS: reads 16 bytes | byte 1012
define void @vectorOverTheEnd(ptr %in, ptr %out) "kiln.kernel" {
  %last = getelementptr inbounds i32, ptr %in, i64 253
  %values = load <4 x i32>, ptr %last, align 4
  ret void
}

; INVALID_ACCESS: byte 1024
define void @gatherPastTheEnd(ptr %in, ptr %out) "kiln.kernel" {
  %both = getelementptr i32, ptr %in, <2 x i64> <i64 300, i64 256>
  %values = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %both, i32 4, <2 x i1> <i1 false, i1 true>, <2 x i32> poison)
  ret void
}
