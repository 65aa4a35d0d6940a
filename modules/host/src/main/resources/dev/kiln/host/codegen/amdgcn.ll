; llvm.amdgcn.* and __ockl_*. A wave has the size that the input was compiled for, if it says, else the subgroup size.

; for AXIS: x | y | z
; for REGISTER NAME: workitem thread_id | workgroup block_id
define i32 @intrinsic.amdgcn.${REGISTER}.id.${AXIS}() {
  %index = call i32 @kiln.${NAME}.${AXIS}()
  ret i32 %index
}

; for NAME FIELD: dispatch 8 | implicitarg 9
define ptr addrspace(4) @intrinsic.amdgcn.${NAME}.ptr() {
  %worker = call ptr @kiln.host.worker()
  %field = getelementptr %Worker, ptr %worker, i32 0, i32 ${FIELD}
  %constant = addrspacecast ptr %field to ptr addrspace(4)
  ret ptr addrspace(4) %constant
}

; for QUERY NAME BEYOND: local_id thread_id 0 | group_id block_id 0 | local_size block_dim 1 | num_groups grid_dim 1
define i64 @__ockl_get_${QUERY}(i32 %axis) {
  %x = call i32 @kiln.${NAME}.x()
  %y = call i32 @kiln.${NAME}.y()
  %z = call i32 @kiln.${NAME}.z()
  %is.x = icmp eq i32 %axis, 0
  %is.y = icmp eq i32 %axis, 1
  %is.z = icmp eq i32 %axis, 2
  %from.z = select i1 %is.z, i32 %z, i32 ${BEYOND}
  %from.y = select i1 %is.y, i32 %y, i32 %from.z
  %index = select i1 %is.x, i32 %x, i32 %from.y
  %wide = zext i32 %index to i64
  ret i64 %wide
}

define i64 @__ockl_get_global_id(i32 %axis) {
  %block = call i64 @__ockl_get_group_id(i32 %axis)
  %size = call i64 @__ockl_get_local_size(i32 %axis)
  %thread = call i64 @__ockl_get_local_id(i32 %axis)
  %first = mul i64 %block, %size
  %index = add i64 %first, %thread
  ret i64 %index
}

define i64 @__ockl_get_global_size(i32 %axis) {
  %blocks = call i64 @__ockl_get_num_groups(i32 %axis)
  %size = call i64 @__ockl_get_local_size(i32 %axis)
  %threads = mul i64 %blocks, %size
  ret i64 %threads
}

; for NAME ID: s.barrier | s.barrier.wait i16 %id
define void @intrinsic.amdgcn.${NAME}(${ID}) {
  call void @kiln.host.barrier()
  ret void
}

define void @intrinsic.amdgcn.wave.barrier() {
  call void @kiln.host.meet()
  ret void
}

; Hints to the hardware's scheduler, and the first half of a split barrier.
; for NAME T: s.waitcnt i32 | s.sleep i32 | s.setprio i16 | sched.barrier i32 | s.barrier.signal i32 | s.wait.dscnt i16
define void @intrinsic.amdgcn.${NAME}(${T} %operand) {
  ret void
}

; for NAME OP: add sum | and and | or or
define i32 @__ockl_wgred_${NAME}_i32(i32 %value) {
  %result = call i32 @kiln.host.barrier_${OP}(i32 %value)
  ret i32 %result
}

define i32 @intrinsic.amdgcn.wavefrontsize() {
  ret i32 ${WAVE}
}

define i32 @__ockl_lane_u32() {
  %lane = call i32 @kiln.host.lane(i32 ${WAVE})
  ret i32 %lane
}

; for HALF SHIFT: lo 0 | hi 32
define i32 @intrinsic.amdgcn.mbcnt.${HALF}(i32 %mask, i32 %base) {
  %lane = call i32 @__ockl_lane_u32()
  %lane.wide = zext i32 %lane to i64
  %from = shl i64 -1, %lane.wide
  %below = xor i64 %from, -1
  %shifted = lshr i64 %below, ${SHIFT}
  %half = trunc i64 %shifted to i32
  %counted = and i32 %half, %mask
  %count = call i32 @llvm.ctpop.i32(i32 %counted)
  %result = add i32 %base, %count
  ret i32 %result
}

define i64 @intrinsic.amdgcn.ballot.i64(i1 %vote) {
  %votes = call i64 @kiln.host.ballot(i1 %vote, i32 ${WAVE})
  ret i64 %votes
}

define i32 @intrinsic.amdgcn.ballot.i32(i1 %vote) {
  %votes = call i64 @kiln.host.ballot(i1 %vote, i32 ${WAVE})
  %low = trunc i64 %votes to i32
  ret i32 %low
}

; for NAME TEST: any ne | all eq
define i1 @__ockl_wf${NAME}_i32(i32 %value) {
  %decides = icmp ${TEST} i32 %value, 0
  %votes = call i64 @kiln.host.ballot(i1 %decides, i32 ${WAVE})
  %result = icmp ${TEST} i64 %votes, 0
  ret i1 %result
}

define i32 @intrinsic.amdgcn.ds.bpermute(i32 %address, i32 %value) {
  %word = lshr i32 %address, 2
  %source = urem i32 %word, ${WAVE}
  %result = call i32 @kiln.host.shuffle(i32 %value, i32 %source, i32 ${WAVE})
  ret i32 %result
}

; for TYPE T: i32 i32 | f32 float
define ${T} @intrinsic.amdgcn.readlane.${TYPE}(${T} %value, i32 %lane) {
  %bits = bitcast ${T} %value to i32
  %source = urem i32 %lane, ${WAVE}
  %moved = call i32 @kiln.host.shuffle(i32 %bits, i32 %source, i32 ${WAVE})
  %result = bitcast i32 %moved to ${T}
  ret ${T} %result
}

; for TYPE T: i32 i32 | f32 float
define ${T} @intrinsic.amdgcn.readfirstlane.${TYPE}(${T} %value) {
  %bits = bitcast ${T} %value to i32
  call void @kiln.host.post(i32 %bits)
  %active = call i64 @kiln.host.active(i32 ${WAVE})
  %first = call i64 @llvm.cttz.i64(i64 %active, i1 false)
  %source = trunc i64 %first to i32
  %moved = call i32 @kiln.host.peer(i32 %source, i32 ${WAVE})
  %result = bitcast i32 %moved to ${T}
  ret ${T} %result
}

; for NAME F: rcp rcp | rsq rsqrt | sqrt sqrt | exp2 exp2 | log log2
; for TYPE T: f16 half | f32 float | f64 double
define ${T} @intrinsic.amdgcn.${NAME}.${TYPE}(${T} %x) {
  %result = call ${T} @math.${F}.${TYPE}(${T} %x)
  ret ${T} %result
}

; These take an angle in turns.
; for F: sin | cos
define float @intrinsic.amdgcn.${F}.f32(float %turns) {
  %halves = fmul float %turns, 2.0
  %result = call float @math.${F}pi.f32(float %halves)
  ret float %result
}
