; The portable operations, and what the vendors' operations are built from. IrLibrary explains the "for" lines.

; These are replaced in each kernel's body, after inlining.

declare i32 @kiln.host.index(i32) nounwind willreturn memory(none)

declare ptr @kiln.host.worker() nounwind willreturn memory(none)

; Threads wait at one call or at another, so no pass may copy a call or merge two.
; for NAME: barrier | meet
declare void @kiln.host.${NAME}() convergent nomerge

declare void @kiln.host.stop(i32, ptr, ptr, i32, ptr) cold noreturn

; for AXIS N: x 0 | y 1 | z 2
; for NAME BASE: thread_id 0 | block_id 3 | block_dim 6 | grid_dim 9
define i32 @kiln.${NAME}.${AXIS}() {
  %which = add i32 ${BASE}, ${N}
  %index = call i32 @kiln.host.index(i32 %which)
  ret i32 %index
}

define void @kiln.barrier() {
  call void @kiln.host.barrier()
  ret void
}

@kiln.host.total = addrspace(3) global i32 undef

; A barrier that adds up a value from each thread. The first wait lets the readers of the previous total finish.
define i32 @kiln.host.barrier_sum(i32 %value) {
  call void @kiln.host.barrier()
  store i32 0, ptr addrspace(3) @kiln.host.total
  call void @kiln.host.barrier()
  %before = load i32, ptr addrspace(3) @kiln.host.total
  %after = add i32 %before, %value
  store i32 %after, ptr addrspace(3) @kiln.host.total
  call void @kiln.host.barrier()
  %total = load i32, ptr addrspace(3) @kiln.host.total
  ret i32 %total
}

; for NAME TEST: or ne | and eq
define i32 @kiln.host.barrier_${NAME}(i32 %value) {
  %decides = icmp ${TEST} i32 %value, 0
  %one = zext i1 %decides to i32
  %count = call i32 @kiln.host.barrier_sum(i32 %one)
  %holds = icmp ${TEST} i32 %count, 0
  %result = zext i1 %holds to i32
  ret i32 %result
}

define i32 @kiln.host.lane(i32 %width) {
  %thread = call i32 @kiln.host.index(i32 12)
  %last = sub i32 %width, 1
  %lane = and i32 %thread, %last
  ret i32 %lane
}

; Waits for the lanes that are on the same path, and shows them a value.
define void @kiln.host.post(i32 %value) {
  %worker = call ptr @kiln.host.worker()
  %thread = call i32 @kiln.host.index(i32 12)
  %slot = getelementptr %Worker, ptr %worker, i32 0, i32 6, i32 %thread
  %fixed = freeze i32 %value
  store i32 %fixed, ptr %slot
  call void @kiln.host.meet()
  ret void
}

; After a post: the lanes of this subgroup that took part, and those of them whose value was not 0.
; for NAME FIELD: active 4 | votes 5
define i64 @kiln.host.${NAME}(i32 %width) {
  %worker = call ptr @kiln.host.worker()
  %thread = call i32 @kiln.host.index(i32 12)
  %word = lshr i32 %thread, 6
  %slot = getelementptr %Worker, ptr %worker, i32 0, i32 ${FIELD}, i32 %word
  %bits = load i64, ptr %slot
  %spare = sub i32 64, %width
  %first = and i32 %thread, %spare
  %first.wide = zext i32 %first to i64
  %spare.wide = zext i32 %spare to i64
  %shifted = lshr i64 %bits, %first.wide
  %all = lshr i64 -1, %spare.wide
  %lanes = and i64 %shifted, %all
  ret i64 %lanes
}

; After a post: a lane's value, or the caller's own if there is no such lane or it took no part.
define i32 @kiln.host.peer(i32 %source, i32 %width) {
  %worker = call ptr @kiln.host.worker()
  %thread = call i32 @kiln.host.index(i32 12)
  %lane = call i32 @kiln.host.lane(i32 %width)
  %fixed = freeze i32 %source
  %exists = icmp ult i32 %fixed, %width
  %wanted = select i1 %exists, i32 %fixed, i32 %lane
  %first = sub i32 %thread, %lane
  %other = add i32 %first, %wanted
  %active = call i64 @kiln.host.active(i32 %width)
  %wanted.wide = zext i32 %wanted to i64
  %bit = lshr i64 %active, %wanted.wide
  %present = trunc i64 %bit to i1
  %from = select i1 %present, i32 %other, i32 %thread
  %slot = getelementptr %Worker, ptr %worker, i32 0, i32 7, i32 %from
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @kiln.host.shuffle(i32 %value, i32 %source, i32 %width) {
  call void @kiln.host.post(i32 %value)
  %result = call i32 @kiln.host.peer(i32 %source, i32 %width)
  ret i32 %result
}

define i64 @kiln.host.ballot(i1 %vote, i32 %width) {
  %value = zext i1 %vote to i32
  call void @kiln.host.post(i32 %value)
  %votes = call i64 @kiln.host.votes(i32 %width)
  ret i64 %votes
}

define i32 @kiln.subgroup_size() {
  ret i32 ${SUBGROUP}
}

define i32 @kiln.lane_id() {
  %lane = call i32 @kiln.host.lane(i32 ${SUBGROUP})
  ret i32 %lane
}

define i64 @kiln.ballot(i1 %vote) {
  %votes = call i64 @kiln.host.ballot(i1 %vote, i32 ${SUBGROUP})
  ret i64 %votes
}

define i32 @kiln.shuffle.idx(i32 %value, i32 %lane) {
  %source = urem i32 %lane, ${SUBGROUP}
  %result = call i32 @kiln.host.shuffle(i32 %value, i32 %source, i32 ${SUBGROUP})
  ret i32 %result
}

; for NAME OP: up sub | down add | xor xor
define i32 @kiln.shuffle.${NAME}(i32 %value, i32 %delta) {
  %lane = call i32 @kiln.lane_id()
  %bounded = call i32 @llvm.umin.i32(i32 %delta, i32 ${SUBGROUP})
  %source = ${OP} i32 %lane, %bounded
  %result = call i32 @kiln.host.shuffle(i32 %value, i32 %source, i32 ${SUBGROUP})
  ret i32 %result
}

; for NAME: trap | debugtrap
define void @intrinsic.${NAME}() {
  call void @kiln.host.stop(i32 ${TRAP}, ptr null, ptr null, i32 0, ptr null)
  unreachable
}

define void @intrinsic.ubsantrap(i8 %kind) {
  call void @intrinsic.trap()
  unreachable
}

define void @c.__assertfail(ptr %message, ptr %file, i32 %line, ptr %function, i64 %char.size) {
  call void @kiln.host.stop(i32 ${ASSERTION}, ptr %message, ptr %file, i32 %line, ptr %function)
  unreachable
}

declare i32 @kiln.host.vprintf(ptr, ptr)

define i32 @c.vprintf(ptr %format, ptr %arguments) {
  %count = call i32 @kiln.host.vprintf(ptr %format, ptr %arguments)
  ret i32 %count
}

declare ptr @malloc(i64)

define ptr @c.malloc(i64 %bytes) {
  %memory = call ptr @malloc(i64 %bytes)
  ret ptr %memory
}

declare void @free(ptr)

define void @c.free(ptr %memory) {
  call void @free(ptr %memory)
  ret void
}
