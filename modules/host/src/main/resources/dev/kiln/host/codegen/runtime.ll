; What runs around a kernel's threads on each CPU thread of a launch. It is the same for every kernel, so RuntimeCode
; compiles it once. Code that runs seldom is optnone, which compiles faster.

declare i32 @pthread_setspecific(i32, ptr)

declare i32 @_setjmp(ptr) returns_twice

declare void @_longjmp(ptr, i32) noreturn

declare i32 @snprintf(ptr, i64, ptr, ...)

declare ptr @aligned_alloc(i64, i64)

declare void @free(ptr)

@kiln.host.key = dso_local global i32 0

@kiln.host.assertion = internal constant [31 x i8] c"%.400s, in %.200s at %.300s:%u\00"

; Ends the launch: records the first reason given, which keeps others from claiming blocks, and unwinds to kiln.host.work.
define void @kiln.host.stop(i32 %reason, ptr %message, ptr %file, i32 %line, ptr %function) cold noinline noreturn optnone {
  %worker = call ptr @kiln.host.worker()
  %launch.slot = getelementptr %Worker, ptr %worker, i32 0, i32 1
  %launch = load ptr, ptr %launch.slot
  %status = getelementptr %Launch, ptr %launch, i32 0, i32 8
  %swap = cmpxchg ptr %status, i32 0, i32 %reason seq_cst seq_cst
  %first = extractvalue { i32, i1 } %swap, 1
  br i1 %first, label %record, label %leave
record:
  %place = getelementptr %Launch, ptr %launch, i32 0, i32 9
  call void @llvm.memcpy.p0.p0.i64(ptr %place, ptr %worker, i64 24, i1 false)
  %text = getelementptr %Launch, ptr %launch, i32 0, i32 10
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %text, i64 1024, ptr @kiln.host.assertion, ptr %message, ptr %function, ptr %file, i32 %line)
  br label %leave
leave:
  %jump = getelementptr %Worker, ptr %worker, i32 0, i32 10
  call void @_longjmp(ptr %jump, i32 1)
  unreachable
}

; Fills in the two records from which AMD code reads its block and grid sizes.
define void @kiln.host.describe(ptr %worker, ptr %launch) alwaysinline {
  %grid.slot = getelementptr i32, ptr %launch, i32 3
  %block = load <3 x i32>, ptr %launch, align 4
  %grid = load <3 x i32>, ptr %grid.slot, align 4
  %block.short = trunc <3 x i32> %block to <3 x i16>
  %threads = mul <3 x i32> %block, %grid
  %packet = getelementptr %Worker, ptr %worker, i32 0, i32 8
  %implicit = getelementptr %Worker, ptr %worker, i32 0, i32 9
  call void @llvm.memset.p0.i64(ptr %packet, i8 0, i64 320, i1 false)
  %packet.block = getelementptr i8, ptr %packet, i32 4
  %packet.threads = getelementptr i8, ptr %packet, i32 12
  %implicit.block = getelementptr i8, ptr %implicit, i32 12
  store <3 x i16> %block.short, ptr %packet.block, align 4
  store <3 x i32> %threads, ptr %packet.threads, align 4
  store <3 x i32> %grid, ptr %implicit, align 4
  store <3 x i16> %block.short, ptr %implicit.block, align 4
  ret void
}

; Sets a worker up, and calls %run to take blocks. %area, on the caller's stack, holds shared memory at its greatest
; size, with a margin below, so that a launch which asks for too little of it damages nothing.
define void @kiln.host.work(ptr %launch, ptr %run, ptr %area, i64 %spill.bytes, i64 %local.bytes) noinline optnone {
  %worker = alloca %Worker, align 64
  %states = alloca [1024 x i32], align 64
  %shared = getelementptr i8, ptr %area, i32 ${SHARED_MARGIN}
  call void @llvm.memset.p0.i64(ptr %worker, i8 0, i64 56, i1 false)
  %sizes = getelementptr i32, ptr %worker, i32 6
  call void @llvm.memcpy.p0.p0.i64(ptr %sizes, ptr %launch, i64 24, i1 false)
  %launch.slot = getelementptr %Worker, ptr %worker, i32 0, i32 1
  store ptr %launch, ptr %launch.slot
  %shared.slot = getelementptr %Worker, ptr %worker, i32 0, i32 2
  store ptr %shared, ptr %shared.slot
  %limit = getelementptr i8, ptr %states, i64 -${STACK_BYTES}
  %limit.slot = getelementptr %Worker, ptr %worker, i32 0, i32 3
  store ptr %limit, ptr %limit.slot
  call void @kiln.host.describe(ptr %worker, ptr %launch)
  %key.slot = getelementptr %Launch, ptr %launch, i32 0, i32 2
  %key = load i32, ptr %key.slot
  store i32 %key, ptr @kiln.host.key
  call i32 @pthread_setspecific(i32 %key, ptr %worker)
  %threads = call i32 @kiln.host.threads(ptr %worker)
  %threads.wide = zext i32 %threads to i64
  %all.locals = mul i64 %threads.wide, %local.bytes
  %loose = add i64 %all.locals, %spill.bytes
  %padded = or i64 %loose, 255
  %bytes = add i64 %padded, 1
  %spills = call ptr @aligned_alloc(i64 256, i64 %bytes)
  %locals = getelementptr i8, ptr %spills, i64 %spill.bytes
  %jump = getelementptr %Worker, ptr %worker, i32 0, i32 10
  %jumped = call i32 @_setjmp(ptr %jump) returns_twice
  %stopped = icmp ne i32 %jumped, 0
  br i1 %stopped, label %leave, label %check
check:
  %failed = icmp eq ptr %spills, null
  br i1 %failed, label %no.memory, label %start
no.memory:
  call void @kiln.host.stop(i32 ${NO_MEMORY}, ptr null, ptr null, i32 0, ptr null)
  unreachable
start:
  call void @kiln.host.claim(ptr %launch, ptr %run, ptr %worker, ptr %shared, ptr %spills, ptr %locals, ptr %states)
  br label %leave
leave:
  call void @free(ptr %spills)
  ret void
}

define i32 @kiln.host.threads(ptr %worker) alwaysinline {
  %x.slot = getelementptr i32, ptr %worker, i32 6
  %y.slot = getelementptr i32, ptr %worker, i32 7
  %z.slot = getelementptr i32, ptr %worker, i32 8
  %x = load i32, ptr %x.slot
  %y = load i32, ptr %y.slot
  %z = load i32, ptr %z.slot
  %plane = mul i32 %x, %y
  %threads = mul i32 %plane, %z
  ret i32 %threads
}

; Blocks are claimed in order, so one that waits for an earlier block is not left waiting.
define internal void @kiln.host.claim(ptr %launch, ptr %run, ptr %worker, ptr %shared, ptr %spills, ptr %locals, ptr %states) noinline optsize {
entry:
  call void @llvm.memset.p0.i64(ptr %states, i8 -1, i64 4096, i1 false)
  %width.slot = getelementptr i32, ptr %launch, i32 3
  %height.slot = getelementptr i32, ptr %launch, i32 4
  %blocks.slot = getelementptr %Launch, ptr %launch, i32 0, i32 3
  %chunk.slot = getelementptr %Launch, ptr %launch, i32 0, i32 4
  %arguments.slot = getelementptr %Launch, ptr %launch, i32 0, i32 5
  %counter = getelementptr %Launch, ptr %launch, i32 0, i32 7
  %status.slot = getelementptr %Launch, ptr %launch, i32 0, i32 8
  %width.narrow = load i32, ptr %width.slot
  %height.narrow = load i32, ptr %height.slot
  %width = zext i32 %width.narrow to i64
  %height = zext i32 %height.narrow to i64
  %blocks = load i64, ptr %blocks.slot
  %chunk = load i64, ptr %chunk.slot
  %arguments = load ptr, ptr %arguments.slot
  %x.slot = getelementptr i32, ptr %worker, i32 3
  %y.slot = getelementptr i32, ptr %worker, i32 4
  %z.slot = getelementptr i32, ptr %worker, i32 5
  br label %claim
claim:
  %first = atomicrmw add ptr %counter, i64 %chunk monotonic
  %past = add i64 %first, %chunk
  %end = call i64 @llvm.umin.i64(i64 %past, i64 %blocks)
  %status = load atomic i32, ptr %status.slot monotonic, align 4
  %running = icmp eq i32 %status, 0
  %left = icmp ult i64 %first, %blocks
  %go = and i1 %running, %left
  br i1 %go, label %block, label %return
block:
  %number = phi i64 [ %first, %claim ], [ %next, %block ]
  %x = urem i64 %number, %width
  %row = udiv i64 %number, %width
  %y = urem i64 %row, %height
  %z = udiv i64 %row, %height
  %x.narrow = trunc i64 %x to i32
  %y.narrow = trunc i64 %y to i32
  %z.narrow = trunc i64 %z to i32
  store i32 %x.narrow, ptr %x.slot
  store i32 %y.narrow, ptr %y.slot
  store i32 %z.narrow, ptr %z.slot
  call void %run(ptr %worker, ptr %arguments, ptr %shared, ptr %spills, ptr %locals, ptr %states)
  %next = add i64 %number, 1
  %more = icmp ult i64 %next, %end
  br i1 %more, label %block, label %claim
return:
  ret void
}

; Returns the lowest state that a thread is in, or -1 when all have returned. Barriers have the highest states, so when
; the lowest is one of them, every live thread waits at a barrier, and it must be the same one. If a check
; has failed, that may be why it is not, so the block just ends and the check is what the user hears of.
define i32 @kiln.host.pick(ptr %worker, ptr %states, i32 %first.barrier, ptr %fault) noinline optsize {
entry:
  %threads = call i32 @kiln.host.threads(ptr %worker)
  br label %scan
scan:
  %at = phi i32 [ 0, %entry ], [ %next, %scan ]
  %low = phi <16 x i32> [ splat (i32 -1), %entry ], [ %lower, %scan ]
  %high = phi <16 x i32> [ splat (i32 -1), %entry ], [ %higher, %scan ]
  %slot = getelementptr i32, ptr %states, i32 %at
  %some = load <16 x i32>, ptr %slot, align 64
  %lower = call <16 x i32> @llvm.umin.v16i32(<16 x i32> %low, <16 x i32> %some)
  %higher = call <16 x i32> @llvm.smax.v16i32(<16 x i32> %high, <16 x i32> %some)
  %next = add i32 %at, 16
  %more = icmp ult i32 %next, %threads
  br i1 %more, label %scan, label %judge
judge:
  %lowest = call i32 @llvm.vector.reduce.umin.v16i32(<16 x i32> %lower)
  %highest = call i32 @llvm.vector.reduce.smax.v16i32(<16 x i32> %higher)
  %waiting = icmp sge i32 %lowest, %first.barrier
  %apart = icmp ne i32 %lowest, %highest
  %stuck = and i1 %waiting, %apart
  br i1 %stuck, label %deadlock, label %return
deadlock:
  %checked = icmp ne ptr %fault, null
  br i1 %checked, label %ask, label %report
ask:
  %site = load volatile i32, ptr %fault
  %failed = icmp ne i32 %site, 0
  br i1 %failed, label %give.up, label %report
give.up:
  ret i32 -1
report:
  call void @kiln.host.stop(i32 ${DIVERGENT_BARRIER}, ptr null, ptr null, i32 0, ptr null)
  unreachable
return:
  ret i32 %lowest
}

; Resumes, in order, the threads that paused as they failed.
define void @kiln.host.sweep(ptr %worker, ptr %arguments, ptr %shared, ptr %spills, ptr %locals, ptr %states, ptr %resume) noinline optnone {
entry:
  br label %thread
thread:
  %number = phi i32 [ 0, %entry ], [ %next, %thread.end ]
  %slot = getelementptr i32, ptr %states, i32 %number
  %state = load i32, ptr %slot
  %paused = icmp ne i32 %state, -1
  br i1 %paused, label %run, label %thread.end
run:
  %width.slot = getelementptr i32, ptr %worker, i32 6
  %height.slot = getelementptr i32, ptr %worker, i32 7
  %width = load i32, ptr %width.slot
  %height = load i32, ptr %height.slot
  %x = urem i32 %number, %width
  %row = udiv i32 %number, %width
  %y = urem i32 %row, %height
  %z = udiv i32 %row, %height
  call void @kiln.host.publish(ptr %worker, i32 %x, i32 %y, i32 %z, i32 %number)
  %reached = call i32 %resume(ptr %worker, ptr %arguments, ptr %shared, ptr %spills, ptr %locals, i32 %state)
  store i32 %reached, ptr %slot
  br label %thread.end
thread.end:
  %next = add i32 %number, 1
  %threads = call i32 @kiln.host.threads(ptr %worker)
  %more = icmp ult i32 %next, %threads
  br i1 %more, label %thread, label %return
return:
  ret void
}

; Chooses who runs next: in each subgroup the lanes in its own lowest state, so that one which spins holds up no other.
; Copies their values too, since the first to go on from a meeting will post its next one.
; for WIDE: false | true
define void @kiln.host.gather.${WIDE}(ptr %worker, ptr %states, i32 %state, i32 %first.wait, i32 %first.barrier) noinline optsize {
entry:
  %threads = call i32 @kiln.host.threads(ptr %worker)
  %padded = add i32 %threads, 63
  %end = and i32 %padded, -64
  %all.active = getelementptr %Worker, ptr %worker, i32 0, i32 4
  %all.votes = getelementptr %Worker, ptr %worker, i32 0, i32 5
  %last.poll = sub i32 %first.wait, 1
  %last.meeting = sub i32 %first.barrier, 1
  %last.open = call i32 @llvm.umax.i32(i32 %last.meeting, i32 %state)
  br label %scan
scan:
  %at = phi i32 [ 0, %entry ], [ %next, %scan ]
  %word = lshr i32 %at, 5
  %sibling = xor i32 %at, 32
  %partner = select i1 ${WIDE}, i32 %sibling, i32 %at
  %states.slot = getelementptr i32, ptr %states, i32 %at
  %partner.slot = getelementptr i32, ptr %states, i32 %partner
  %active.slot = getelementptr i32, ptr %all.active, i32 %word
  %votes.slot = getelementptr i32, ptr %all.votes, i32 %word
  %posted.slot = getelementptr %Worker, ptr %worker, i32 0, i32 6, i32 %at
  %seen.slot = getelementptr %Worker, ptr %worker, i32 0, i32 7, i32 %at
  %some = load <32 x i32>, ptr %states.slot, align 64
  %others = load <32 x i32>, ptr %partner.slot, align 64
  %posted = load <32 x i32>, ptr %posted.slot, align 4
  store <32 x i32> %posted, ptr %seen.slot, align 4
  %lower = call <32 x i32> @llvm.umin.v32i32(<32 x i32> %some, <32 x i32> %others)
  %lowest = call i32 @llvm.vector.reduce.umin.v32i32(<32 x i32> %lower)
  %due = call i32 @llvm.umax.i32(i32 %lowest, i32 %last.poll)
  %limit = call i32 @llvm.umin.i32(i32 %due, i32 %last.open)
  %one = insertelement <32 x i32> poison, i32 %limit, i32 0
  %limits = shufflevector <32 x i32> %one, <32 x i32> poison, <32 x i32> zeroinitializer
  %here = icmp ule <32 x i32> %some, %limits
  %set = icmp ne <32 x i32> %posted, zeroinitializer
  %active = bitcast <32 x i1> %here to i32
  %nonzero = bitcast <32 x i1> %set to i32
  %votes = and i32 %active, %nonzero
  store i32 %active, ptr %active.slot
  store i32 %votes, ptr %votes.slot
  %next = add i32 %at, 32
  %more = icmp ult i32 %next, %end
  br i1 %more, label %scan, label %return
return:
  ret void
}
