; The portable operations for AMD, and the library functions that are too simple to need ROCm.
; Definitions.java appends @wave_size and @read_lane, which depend on the chip.

define i32 @kiln.thread_id.x() {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %id
}

define i32 @kiln.thread_id.y() {
  %id = call i32 @llvm.amdgcn.workitem.id.y()
  ret i32 %id
}

define i32 @kiln.thread_id.z() {
  %id = call i32 @llvm.amdgcn.workitem.id.z()
  ret i32 %id
}

define i32 @kiln.block_id.x() {
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  ret i32 %id
}

define i32 @kiln.block_id.y() {
  %id = call i32 @llvm.amdgcn.workgroup.id.y()
  ret i32 %id
}

define i32 @kiln.block_id.z() {
  %id = call i32 @llvm.amdgcn.workgroup.id.z()
  ret i32 %id
}

; From code object 5 on, the hidden arguments start with three i32 block counts and three i16 block sizes.
define internal i32 @block_count(i64 %offset) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr inbounds i8, ptr addrspace(4) %hidden, i64 %offset
  %count = load i32, ptr addrspace(4) %field, align 4, !invariant.load !{}
  ret i32 %count
}

define internal i32 @block_size(i64 %offset) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr inbounds i8, ptr addrspace(4) %hidden, i64 %offset
  %short = load i16, ptr addrspace(4) %field, align 2, !invariant.load !{}, !range !{i16 1, i16 1025}
  %size = zext i16 %short to i32
  ret i32 %size
}

define i32 @kiln.grid_dim.x() {
  %count = call i32 @block_count(i64 0)
  ret i32 %count
}

define i32 @kiln.grid_dim.y() {
  %count = call i32 @block_count(i64 4)
  ret i32 %count
}

define i32 @kiln.grid_dim.z() {
  %count = call i32 @block_count(i64 8)
  ret i32 %count
}

define i32 @kiln.block_dim.x() {
  %size = call i32 @block_size(i64 12)
  ret i32 %size
}

define i32 @kiln.block_dim.y() {
  %size = call i32 @block_size(i64 14)
  ret i32 %size
}

define i32 @kiln.block_dim.z() {
  %size = call i32 @block_size(i64 16)
  ret i32 %size
}

; The instruction only waits; the fences make each thread's writes visible to the others.
define void @kiln.barrier() {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

define i32 @kiln.subgroup_size() {
  %size = call i32 @wave_size()
  ret i32 %size
}

define i32 @kiln.lane_id() {
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  ret i32 %lane
}

define i64 @kiln.ballot(i1 %vote) {
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 %vote)
  ret i64 %mask
}

; A wave's lanes run in step, so only the compiler has to be stopped. The ballot brings the lanes together.
define void @kiln.subgroup_barrier() {
  %lanes = call i64 @kiln.ballot(i1 true)
  fence syncscope("wavefront") release
  call void @llvm.amdgcn.wave.barrier()
  fence syncscope("wavefront") acquire
  ret void
}

; The last wave of a block may be short, so a lane exists only if it is running.
define internal i32 @read_lane_or_own(i32 %value, i32 %wanted) {
  %own = call i32 @kiln.lane_id()
  %size = call i32 @wave_size()
  %inside = icmp ult i32 %wanted, %size
  %running = call i64 @kiln.ballot(i1 true)
  %position = zext i32 %wanted to i64
  %shifted = lshr i64 %running, %position
  %runs = trunc i64 %shifted to i1
  %exists = select i1 %inside, i1 %runs, i1 false
  %source = select i1 %exists, i32 %wanted, i32 %own
  %result = call i32 @read_lane(i32 %value, i32 %source)
  ret i32 %result
}

define i32 @kiln.shuffle.idx(i32 %value, i32 %lane) {
  %size = call i32 @wave_size()
  %wanted = urem i32 %lane, %size
  %result = call i32 @read_lane_or_own(i32 %value, i32 %wanted)
  ret i32 %result
}

; A delta is unsigned. It is capped so that the sum cannot wrap round to a lane that exists.
define i32 @kiln.shuffle.up(i32 %value, i32 %delta) {
  %own = call i32 @kiln.lane_id()
  %step = call i32 @llvm.umin.i32(i32 %delta, i32 64)
  %wanted = sub i32 %own, %step
  %result = call i32 @read_lane_or_own(i32 %value, i32 %wanted)
  ret i32 %result
}

define i32 @kiln.shuffle.down(i32 %value, i32 %delta) {
  %own = call i32 @kiln.lane_id()
  %step = call i32 @llvm.umin.i32(i32 %delta, i32 64)
  %wanted = add i32 %own, %step
  %result = call i32 @read_lane_or_own(i32 %value, i32 %wanted)
  ret i32 %result
}

define i32 @kiln.shuffle.xor(i32 %value, i32 %mask) {
  %own = call i32 @kiln.lane_id()
  %wanted = xor i32 %own, %mask
  %result = call i32 @read_lane_or_own(i32 %value, i32 %wanted)
  ret i32 %result
}

; MLIR and HIP's headers ask ockl for indices. HIP launches whole blocks and has no global offset.
define internal i64 @by_axis(i32 %axis, i32 %x, i32 %y, i32 %z, i32 %other) {
  %is.x = icmp eq i32 %axis, 0
  %is.y = icmp eq i32 %axis, 1
  %is.z = icmp eq i32 %axis, 2
  %from.z = select i1 %is.z, i32 %z, i32 %other
  %from.y = select i1 %is.y, i32 %y, i32 %from.z
  %chosen = select i1 %is.x, i32 %x, i32 %from.y
  %wide = zext i32 %chosen to i64
  ret i64 %wide
}

define i64 @__ockl_get_local_id(i32 %axis) {
  %x = call i32 @kiln.thread_id.x()
  %y = call i32 @kiln.thread_id.y()
  %z = call i32 @kiln.thread_id.z()
  %result = call i64 @by_axis(i32 %axis, i32 %x, i32 %y, i32 %z, i32 0)
  ret i64 %result
}

define i64 @__ockl_get_group_id(i32 %axis) {
  %x = call i32 @kiln.block_id.x()
  %y = call i32 @kiln.block_id.y()
  %z = call i32 @kiln.block_id.z()
  %result = call i64 @by_axis(i32 %axis, i32 %x, i32 %y, i32 %z, i32 0)
  ret i64 %result
}

define i64 @__ockl_get_local_size(i32 %axis) {
  %x = call i32 @kiln.block_dim.x()
  %y = call i32 @kiln.block_dim.y()
  %z = call i32 @kiln.block_dim.z()
  %result = call i64 @by_axis(i32 %axis, i32 %x, i32 %y, i32 %z, i32 1)
  ret i64 %result
}

define i64 @__ockl_get_num_groups(i32 %axis) {
  %x = call i32 @kiln.grid_dim.x()
  %y = call i32 @kiln.grid_dim.y()
  %z = call i32 @kiln.grid_dim.z()
  %result = call i64 @by_axis(i32 %axis, i32 %x, i32 %y, i32 %z, i32 1)
  ret i64 %result
}

define i64 @__ockl_get_global_size(i32 %axis) {
  %blocks = call i64 @__ockl_get_num_groups(i32 %axis)
  %size = call i64 @__ockl_get_local_size(i32 %axis)
  %result = mul i64 %blocks, %size
  ret i64 %result
}

define i64 @__ockl_get_global_id(i32 %axis) {
  %block = call i64 @__ockl_get_group_id(i32 %axis)
  %size = call i64 @__ockl_get_local_size(i32 %axis)
  %thread = call i64 @__ockl_get_local_id(i32 %axis)
  %first = mul i64 %block, %size
  %result = add i64 %first, %thread
  ret i64 %result
}

; The device heap is ockl's, as it is in HIP.
declare ptr addrspace(1) @__ockl_dm_alloc(i64)
declare void @__ockl_dm_dealloc(i64)

define ptr @malloc(i64 %size) {
  %global = call ptr addrspace(1) @__ockl_dm_alloc(i64 %size)
  %memory = addrspacecast ptr addrspace(1) %global to ptr
  ret ptr %memory
}

define void @free(ptr %memory) {
  %address = ptrtoint ptr %memory to i64
  call void @__ockl_dm_dealloc(i64 %address)
  ret void
}

; AMD provides neither of these. The target warns that their text is lost.
define i32 @vprintf(ptr %format, ptr %arguments) {
  ret i32 -1
}

define void @__assertfail(ptr %message, ptr %file, i32 %line, ptr %function, i64 %character.size) {
  call void @llvm.trap()
  unreachable
}

; The fault record is in the host's memory, where an atomic does nothing if the bus lacks atomics. So a failure is made
; known by a plain store to the record's spare word, and the thread that describes it is chosen in the device's memory.
; That word holds the address of the record that is being written, or 0. If it is another launch's, a thread writes its
; own all the same: that may mix the details of two failures, where waiting could hang and giving up would lose one.
@kiln.fault.writing = internal addrspace(1) global i64 0, align 8

define i1 @kiln.fault.claim(ptr %record, i32 %site, i64 %index, i64 %length) {
  %own = ptrtoint ptr %record to i64
  %swap = cmpxchg ptr addrspace(1) @kiln.fault.writing, i64 0, i64 %own syncscope("agent") monotonic monotonic
  %holder = extractvalue { i64, i1 } %swap, 0
  %spare = getelementptr inbounds i8, ptr %record, i64 4
  store volatile i32 %site, ptr %spare, align 4
  %first = icmp ne i64 %holder, %own
  ret i1 %first
}

define void @kiln.fault.describe(ptr %record, i32 %site, i64 %index, i64 %length) {
  %earlier = load volatile i32, ptr %record, align 4
  %first = icmp eq i32 %earlier, 0
  br i1 %first, label %write, label %written
write:
  %thread.x = call i32 @kiln.thread_id.x()
  %thread.y = call i32 @kiln.thread_id.y()
  %thread.z = call i32 @kiln.thread_id.z()
  %block.x = call i32 @kiln.block_id.x()
  %block.y = call i32 @kiln.block_id.y()
  %block.z = call i32 @kiln.block_id.z()
  %a = insertvalue { i64, i64, [6 x i32] } poison, i64 %index, 0
  %b = insertvalue { i64, i64, [6 x i32] } %a, i64 %length, 1
  %c = insertvalue { i64, i64, [6 x i32] } %b, i32 %thread.x, 2, 0
  %d = insertvalue { i64, i64, [6 x i32] } %c, i32 %thread.y, 2, 1
  %e = insertvalue { i64, i64, [6 x i32] } %d, i32 %thread.z, 2, 2
  %f = insertvalue { i64, i64, [6 x i32] } %e, i32 %block.x, 2, 3
  %g = insertvalue { i64, i64, [6 x i32] } %f, i32 %block.y, 2, 4
  %details = insertvalue { i64, i64, [6 x i32] } %g, i32 %block.z, 2, 5
  %rest = getelementptr inbounds i8, ptr %record, i64 8
  store { i64, i64, [6 x i32] } %details, ptr %rest, align 8
  store volatile i32 %site, ptr %record, align 4
  br label %written
written:
  %own = ptrtoint ptr %record to i64
  %freed = cmpxchg ptr addrspace(1) @kiln.fault.writing, i64 %own, i64 0 syncscope("agent") release monotonic
  ret void
}
