; Kernels whose threads tell each other apart, and work together.

@slots = internal addrspace(3) global [256 x i32] undef, align 4
@dynamic = external addrspace(3) global [0 x i32], align 16

; Each thread writes x + 100 y + 10000 z + 1000000 (depth of the grid) to its own row-major place.
define void @coordinates(ptr %out) "kiln.kernel" {
  %t.x = call i32 @kiln.thread_id.x()
  %t.y = call i32 @kiln.thread_id.y()
  %t.z = call i32 @kiln.thread_id.z()
  %b.x = call i32 @kiln.block_id.x()
  %b.y = call i32 @kiln.block_id.y()
  %b.z = call i32 @kiln.block_id.z()
  %w.x = call i32 @kiln.block_dim.x()
  %w.y = call i32 @kiln.block_dim.y()
  %w.z = call i32 @kiln.block_dim.z()
  %g.x = call i32 @kiln.grid_dim.x()
  %g.y = call i32 @kiln.grid_dim.y()
  %g.z = call i32 @kiln.grid_dim.z()
  %base.x = mul i32 %b.x, %w.x
  %x = add i32 %base.x, %t.x
  %size.x = mul i32 %g.x, %w.x
  %base.y = mul i32 %b.y, %w.y
  %y = add i32 %base.y, %t.y
  %size.y = mul i32 %g.y, %w.y
  %base.z = mul i32 %b.z, %w.z
  %z = add i32 %base.z, %t.z
  %size.z = mul i32 %g.z, %w.z
  %plane = mul i32 %z, %size.y
  %row = add i32 %plane, %y
  %start = mul i32 %row, %size.x
  %i = add i32 %start, %x
  %code.y = mul i32 %y, 100
  %code.z = mul i32 %z, 10000
  %code.depth = mul i32 %size.z, 1000000
  %low = add i32 %x, %code.y
  %high = add i32 %code.z, %code.depth
  %code = add i32 %low, %high
  %to = getelementptr i32, ptr %out, i32 %i
  store i32 %code, ptr %to
  ret void
}

define internal i32 @exchange(i32 %value, i32 %mine, i32 %theirs) convergent noinline {
  %to = getelementptr i32, ptr addrspace(3) @slots, i32 %mine
  store i32 %value, ptr addrspace(3) %to
  call void @kiln.barrier()
  %from = getelementptr i32, ptr addrspace(3) @slots, i32 %theirs
  %result = load i32, ptr addrspace(3) %from
  call void @kiln.barrier()
  ret i32 %result
}

; An inclusive prefix sum within each block of up to 256 threads, with its barriers in a function called in a loop.
define void @scan(ptr %data) "kiln.kernel" {
entry:
  %t = call i32 @kiln.thread_id.x()
  %b = call i32 @kiln.block_id.x()
  %width = call i32 @kiln.block_dim.x()
  %base = mul i32 %b, %width
  %i = add i32 %base, %t
  %at = getelementptr i32, ptr %data, i32 %i
  %start = load i32, ptr %at
  br label %round

round:
  %step = phi i32 [ 1, %entry ], [ %double, %round ]
  %value = phi i32 [ %start, %entry ], [ %sum, %round ]
  %has = icmp uge i32 %t, %step
  %before = sub i32 %t, %step
  %partner = select i1 %has, i32 %before, i32 0
  %theirs = call i32 @exchange(i32 %value, i32 %t, i32 %partner)
  %term = select i1 %has, i32 %theirs, i32 0
  %sum = add i32 %value, %term
  %double = shl i32 %step, 1
  %more = icmp ult i32 %double, %width
  br i1 %more, label %round, label %done

done:
  store i32 %sum, ptr %at
  ret void
}

; One block reverses data through dynamic shared memory. n is a multiple of the block's size.
define void @reverse(ptr %data, i32 %n) "kiln.kernel" {
entry:
  %t = call i32 @kiln.thread_id.x()
  %width = call i32 @kiln.block_dim.x()
  %last = sub i32 %n, 1
  br label %in

in:
  %i = phi i32 [ %t, %entry ], [ %i.next, %in ]
  %source = getelementptr i32, ptr %data, i32 %i
  %value = load i32, ptr %source
  %slot = getelementptr i32, ptr addrspace(3) @dynamic, i32 %i
  store i32 %value, ptr addrspace(3) %slot
  %i.next = add i32 %i, %width
  %more.in = icmp slt i32 %i.next, %n
  br i1 %more.in, label %in, label %meet

meet:
  call void @kiln.barrier()
  br label %out

out:
  %j = phi i32 [ %t, %meet ], [ %j.next, %out ]
  %opposite = sub i32 %last, %j
  %mirror = getelementptr i32, ptr addrspace(3) @dynamic, i32 %opposite
  %mirrored = load i32, ptr addrspace(3) %mirror
  %target = getelementptr i32, ptr %data, i32 %j
  store i32 %mirrored, ptr %target
  %j.next = add i32 %j, %width
  %more.out = icmp slt i32 %j.next, %n
  br i1 %more.out, label %out, label %done

done:
  ret void
}

; Thread t of one block writes eight results at out[8 t].
define void @subgroups(ptr %out) "kiln.kernel" {
  %t = call i32 @kiln.thread_id.x()
  %lane = call i32 @kiln.lane_id()
  %size = call i32 @kiln.subgroup_size()
  %third = urem i32 %t, 3
  %votes = icmp eq i32 %third, 0
  %ballot = call i64 @kiln.ballot(i1 %votes)
  %ballot.low = trunc i64 %ballot to i32
  %shifted = lshr i64 %ballot, 32
  %ballot.high = trunc i64 %shifted to i32
  %idx = call i32 @kiln.shuffle.idx(i32 %t, i32 5)
  %up = call i32 @kiln.shuffle.up(i32 %t, i32 2)
  %down = call i32 @kiln.shuffle.down(i32 %t, i32 3)
  %xor = call i32 @kiln.shuffle.xor(i32 %t, i32 9)
  %at0 = getelementptr [8 x i32], ptr %out, i32 %t, i32 0
  store i32 %lane, ptr %at0
  %at1 = getelementptr [8 x i32], ptr %out, i32 %t, i32 1
  store i32 %size, ptr %at1
  %at2 = getelementptr [8 x i32], ptr %out, i32 %t, i32 2
  store i32 %ballot.low, ptr %at2
  %at3 = getelementptr [8 x i32], ptr %out, i32 %t, i32 3
  store i32 %ballot.high, ptr %at3
  %at4 = getelementptr [8 x i32], ptr %out, i32 %t, i32 4
  store i32 %idx, ptr %at4
  %at5 = getelementptr [8 x i32], ptr %out, i32 %t, i32 5
  store i32 %up, ptr %at5
  %at6 = getelementptr [8 x i32], ptr %out, i32 %t, i32 6
  store i32 %down, ptr %at6
  %at7 = getelementptr [8 x i32], ptr %out, i32 %t, i32 7
  store i32 %xor, ptr %at7
  ret void
}

; ints: count, maximum, lock, winners. Every thread also adds 1 to the float and 2^32 to the long.
define void @atomics(ptr %ints, ptr %float, ptr %long) "kiln.kernel" {
  %t = call i32 @kiln.thread_id.x()
  %count = atomicrmw add ptr %ints, i32 1 monotonic
  %at.max = getelementptr i32, ptr %ints, i32 1
  %max = atomicrmw max ptr %at.max, i32 %t monotonic
  %at.lock = getelementptr i32, ptr %ints, i32 2
  %race = cmpxchg ptr %at.lock, i32 0, i32 1 monotonic monotonic
  %won = extractvalue { i32, i1 } %race, 1
  %win = zext i1 %won to i32
  %at.winners = getelementptr i32, ptr %ints, i32 3
  %winners = atomicrmw add ptr %at.winners, i32 %win monotonic
  %sum = atomicrmw fadd ptr %float, float 1.0 monotonic
  %wide = atomicrmw add ptr %long, i64 4294967296 monotonic
  ret void
}

declare i32 @kiln.thread_id.x()
declare i32 @kiln.thread_id.y()
declare i32 @kiln.thread_id.z()
declare i32 @kiln.block_id.x()
declare i32 @kiln.block_id.y()
declare i32 @kiln.block_id.z()
declare i32 @kiln.block_dim.x()
declare i32 @kiln.block_dim.y()
declare i32 @kiln.block_dim.z()
declare i32 @kiln.grid_dim.x()
declare i32 @kiln.grid_dim.y()
declare i32 @kiln.grid_dim.z()
declare void @kiln.barrier() convergent
declare i32 @kiln.lane_id()
declare i32 @kiln.subgroup_size()
declare i64 @kiln.ballot(i1) convergent
declare i32 @kiln.shuffle.idx(i32, i32) convergent
declare i32 @kiln.shuffle.up(i32, i32) convergent
declare i32 @kiln.shuffle.down(i32, i32) convergent
declare i32 @kiln.shuffle.xor(i32, i32) convergent
