; The portable operations for OpenCL. Definitions.java appends the block's indices and the subgroup's size.

declare void @spirv.barrier() convergent nounwind
declare <2 x i32> @spirv.ballot(i1) convergent nounwind
declare i32 @spirv.shuffle(i32, i32) convergent nounwind

; These depend on how blocks are launched, which is known once everything else is linked.
declare i32 @block.thread.x()
declare i32 @block.thread.y()
declare i32 @block.thread.z()
declare i32 @block.size.x()
declare i32 @block.size.y()
declare i32 @block.size.z()

define i32 @kiln.thread_id.x() {
  %index = call i32 @block.thread.x()
  ret i32 %index
}

define i32 @kiln.thread_id.y() {
  %index = call i32 @block.thread.y()
  ret i32 %index
}

define i32 @kiln.thread_id.z() {
  %index = call i32 @block.thread.z()
  ret i32 %index
}

define i32 @kiln.block_dim.x() {
  %index = call i32 @block.size.x()
  ret i32 %index
}

define i32 @kiln.block_dim.y() {
  %index = call i32 @block.size.y()
  ret i32 %index
}

define i32 @kiln.block_dim.z() {
  %index = call i32 @block.size.z()
  ret i32 %index
}

define void @kiln.barrier() {
  call void @spirv.barrier()
  ret void
}

declare i32 @block.rank()
declare i32 @block.threads()

define i32 @kiln.lane_id() {
  %rank = call i32 @block.rank()
  %size = call i32 @kiln.subgroup_size()
  %lane = urem i32 %rank, %size
  ret i32 %lane
}

; The optimiser narrows what is done with the mask, if it knows that the upper half is empty.
define i64 @kiln.ballot(i1 %vote) {
  %words = call <2 x i32> @spirv.ballot(i1 %vote)
  %lanes = bitcast <2 x i32> %words to i64
  %size = call i32 @kiln.subgroup_size()
  %narrow = icmp eq i32 %size, 32
  %all = select i1 %narrow, i64 4294967295, i64 -1
  %known = and i64 %lanes, %all
  ret i64 %known
}

; A block's last subgroup may be short, and SPIR-V gives no value for a lane that it lacks.
define internal i32 @from_lane(i32 %value, i32 %lane) {
  %rank = call i32 @block.rank()
  %own = call i32 @kiln.lane_id()
  %first = sub i32 %rank, %own
  %threads = call i32 @block.threads()
  %left = sub i32 %threads, %first
  %size = call i32 @kiln.subgroup_size()
  %lanes = call i32 @llvm.umin.i32(i32 %left, i32 %size)
  %there = icmp ult i32 %lane, %lanes
  %source = select i1 %there, i32 %lane, i32 %own
  %read = call i32 @spirv.shuffle(i32 %value, i32 %source)
  ret i32 %read
}

define i32 @kiln.shuffle.idx(i32 %value, i32 %lane) {
  %size = call i32 @kiln.subgroup_size()
  %source = urem i32 %lane, %size
  %read = call i32 @from_lane(i32 %value, i32 %source)
  ret i32 %read
}

define i32 @kiln.shuffle.up(i32 %value, i32 %distance) {
  %own = call i32 @kiln.lane_id()
  %near = icmp ule i32 %distance, %own
  %below = sub i32 %own, %distance
  %source = select i1 %near, i32 %below, i32 %own
  %read = call i32 @spirv.shuffle(i32 %value, i32 %source)
  ret i32 %read
}

define i32 @kiln.shuffle.down(i32 %value, i32 %distance) {
  %own = call i32 @kiln.lane_id()
  %source = call i32 @llvm.uadd.sat.i32(i32 %own, i32 %distance)
  %read = call i32 @from_lane(i32 %value, i32 %source)
  ret i32 %read
}

define i32 @kiln.shuffle.xor(i32 %value, i32 %bits) {
  %own = call i32 @kiln.lane_id()
  %source = xor i32 %own, %bits
  %read = call i32 @from_lane(i32 %value, i32 %source)
  ret i32 %read
}

; OpenCL's printf takes a format of its own kind, and only as a constant. The target warns that the text is lost.
define i32 @vprintf(ptr %format, ptr %arguments) {
  ret i32 -1
}
