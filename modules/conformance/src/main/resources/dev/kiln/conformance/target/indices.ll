define void @indices(ptr %out, i8 %a, i64 %b, i16 %c, double %d) "kiln.kernel" {
  %tx = call i32 @kiln.thread_id.x()
  %ty = call i32 @kiln.thread_id.y()
  %tz = call i32 @kiln.thread_id.z()
  %bx = call i32 @kiln.block_id.x()
  %by = call i32 @kiln.block_id.y()
  %bz = call i32 @kiln.block_id.z()
  %dx = call i32 @kiln.block_dim.x()
  %dy = call i32 @kiln.block_dim.y()
  %dz = call i32 @kiln.block_dim.z()
  %gx = call i32 @kiln.grid_dim.x()
  %gy = call i32 @kiln.grid_dim.y()
  %gz = call i32 @kiln.grid_dim.z()
  %s1 = mul i32 %ty, %tz
  %s2 = mul i32 %bx, %dx
  %s3 = mul i32 %by, %dy
  %s4 = mul i32 %bz, %dz
  %s5 = mul i32 %gx, %gy
  %s6 = add i32 %s1, %s2
  %s7 = add i32 %s3, %s4
  %s8 = add i32 %s5, %gz
  %s9 = add i32 %s6, %s7
  %sum = add i32 %s8, %s9
  %slot = alloca i32
  store i32 %sum, ptr %slot
  %value = load i32, ptr %slot
  %to = getelementptr i32, ptr %out, i32 %tx
  store i32 %value, ptr %to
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
