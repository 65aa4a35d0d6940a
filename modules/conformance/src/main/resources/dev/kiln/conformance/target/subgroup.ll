define void @subgroup(ptr %out) "kiln.kernel" {
  %lane = call i32 @kiln.lane_id()
  %size = call i32 @kiln.subgroup_size()
  %a = call i32 @kiln.shuffle.idx(i32 %lane, i32 3)
  %b = call i32 @kiln.shuffle.up(i32 %a, i32 1)
  %c = call i32 @kiln.shuffle.down(i32 %b, i32 2)
  %d = call i32 @kiln.shuffle.xor(i32 %c, i32 4)
  %small = icmp ult i32 %d, %size
  %votes = call i64 @kiln.ballot(i1 %small)
  store i64 %votes, ptr %out
  ret void
}

declare i32 @kiln.lane_id()
declare i32 @kiln.subgroup_size()
declare i32 @kiln.shuffle.idx(i32, i32)
declare i32 @kiln.shuffle.up(i32, i32)
declare i32 @kiln.shuffle.down(i32, i32)
declare i32 @kiln.shuffle.xor(i32, i32)
declare i64 @kiln.ballot(i1)
