; What ballots, shuffles and barriers become once Kiln has worked out which lanes they span. These definitions serve a
; target whose own operations span the lanes that are running. One whose lanes run apart defines the same names itself.
;
; Each of %lanes makes the call, or returns from the kernel first. For a shuffle none has returned, unless it failed a
; check, and -1 stands for all that the subgroup began with.

declare void @kiln.barrier() convergent
declare i32 @kiln.lane_id()
declare i32 @kiln.subgroup_size()
declare i64 @kiln.ballot(i1) convergent
declare i32 @kiln.shuffle.idx(i32, i32) convergent
declare i32 @kiln.shuffle.up(i32, i32) convergent
declare i32 @kiln.shuffle.down(i32, i32) convergent
declare i32 @kiln.shuffle.xor(i32, i32) convergent

define i64 @kiln.among.ballot(i64 %lanes, i1 %vote) {
  %votes = call i64 @kiln.ballot(i1 %vote)
  %named = and i64 %votes, %lanes
  ret i64 %named
}

; A source that is out of range has given the own value already, so it does not matter which bit is tested for it.
define internal i32 @kiln.among.choose(i64 %lanes, i32 %source, i32 %read, i32 %own) {
  %wrapped = and i32 %source, 63
  %position = zext i32 %wrapped to i64
  %bit = shl i64 1, %position
  %others = xor i64 %lanes, -1
  %absent = and i64 %others, %bit
  %named = icmp eq i64 %absent, 0
  %result = select i1 %named, i32 %read, i32 %own
  ret i32 %result
}

define i32 @kiln.among.shuffle.idx(i64 %lanes, i32 %value, i32 %lane) {
  %read = call i32 @kiln.shuffle.idx(i32 %value, i32 %lane)
  %size = call i32 @kiln.subgroup_size()
  %source = urem i32 %lane, %size
  %result = call i32 @kiln.among.choose(i64 %lanes, i32 %source, i32 %read, i32 %value)
  ret i32 %result
}

define i32 @kiln.among.shuffle.up(i64 %lanes, i32 %value, i32 %delta) {
  %read = call i32 @kiln.shuffle.up(i32 %value, i32 %delta)
  %own = call i32 @kiln.lane_id()
  %source = sub i32 %own, %delta
  %result = call i32 @kiln.among.choose(i64 %lanes, i32 %source, i32 %read, i32 %value)
  ret i32 %result
}

define i32 @kiln.among.shuffle.down(i64 %lanes, i32 %value, i32 %delta) {
  %read = call i32 @kiln.shuffle.down(i32 %value, i32 %delta)
  %own = call i32 @kiln.lane_id()
  %source = add i32 %own, %delta
  %result = call i32 @kiln.among.choose(i64 %lanes, i32 %source, i32 %read, i32 %value)
  ret i32 %result
}

define i32 @kiln.among.shuffle.xor(i64 %lanes, i32 %value, i32 %mask) {
  %read = call i32 @kiln.shuffle.xor(i32 %value, i32 %mask)
  %own = call i32 @kiln.lane_id()
  %source = xor i32 %own, %mask
  %result = call i32 @kiln.among.choose(i64 %lanes, i32 %source, i32 %read, i32 %value)
  ret i32 %result
}

; A barrier that only some of the lanes may want. The others go on to a vote that needs them all.
define void @kiln.among.barrier(i64 %lanes, i1 %wanted) {
  br i1 %wanted, label %wait, label %done
wait:
  call void @kiln.barrier()
  br label %done
done:
  ret void
}

@kiln.among.said = internal addrspace(3) global i32 undef, align 4

; Whether any thread of the block votes yes. Each vote has a number of its own, so the word needs no clearing. What an
; earlier block left there can at worst be taken for a yes, by every thread alike, which costs a loop one idle round.
define i1 @kiln.among.block(i32 %number, i1 %vote) {
  br i1 %vote, label %say, label %listen
say:
  store volatile i32 %number, ptr addrspace(3) @kiln.among.said, align 4
  br label %listen
listen:
  call void @kiln.barrier()
  %said = load volatile i32, ptr addrspace(3) @kiln.among.said, align 4
  call void @kiln.barrier()
  %any = icmp eq i32 %said, %number
  ret i1 %any
}
