; Launch one block, with a thread for each element: x is the column and y the row.

define internal ptr @element(ptr %base, i64 %offset, i64 %down, i64 %across) {
  %x = call i32 @kiln.thread_id.x()
  %y = call i32 @kiln.thread_id.y()
  %column = zext i32 %x to i64
  %row = zext i32 %y to i64
  %rows = mul i64 %row, %down
  %columns = mul i64 %column, %across
  %within = add i64 %rows, %columns
  %index = add i64 %within, %offset
  %at = getelementptr float, ptr %base, i64 %index
  ret ptr %at
}

define void @sum(
    ptr %a.allocated, ptr %a, i64 %a.offset, i64 %a.rows, i64 %a.columns, i64 %a.down, i64 %a.across,
    ptr %b.allocated, ptr %b, i64 %b.offset, i64 %b.rows, i64 %b.columns, i64 %b.down, i64 %b.across,
    ptr %c.allocated, ptr %c, i64 %c.offset, i64 %c.rows, i64 %c.columns, i64 %c.down, i64 %c.across)
    "kiln.kernel" "kiln.signature"="memref<4x8xf32>, memref<4x8xf32>, memref<4x8xf32>" {
  %a.at = call ptr @element(ptr %a, i64 %a.offset, i64 %a.down, i64 %a.across)
  %b.at = call ptr @element(ptr %b, i64 %b.offset, i64 %b.down, i64 %b.across)
  %c.at = call ptr @element(ptr %c, i64 %c.offset, i64 %c.down, i64 %c.across)
  %left = load float, ptr %a.at
  %right = load float, ptr %b.at
  %sum = fadd float %left, %right
  store float %sum, ptr %c.at
  ret void
}

define void @copy_any(
    ptr %a.allocated, ptr %a, i64 %a.offset, i64 %a.rows, i64 %a.columns, i64 %a.down, i64 %a.across,
    ptr %b.allocated, ptr %b, i64 %b.offset, i64 %b.rows, i64 %b.columns, i64 %b.down, i64 %b.across)
    "kiln.kernel" "kiln.signature"="memref<?x?xf32, strided<[?, ?], offset: ?>>, memref<?x?xf32>" {
  %a.at = call ptr @element(ptr %a, i64 %a.offset, i64 %a.down, i64 %a.across)
  %b.at = call ptr @element(ptr %b, i64 %b.offset, i64 %b.down, i64 %b.across)
  %value = load float, ptr %a.at
  store float %value, ptr %b.at
  ret void
}

define void @copy_tile(
    ptr %a.allocated, ptr %a, i64 %a.offset, i64 %a.rows, i64 %a.columns, i64 %a.down, i64 %a.across,
    ptr %b.allocated, ptr %b, i64 %b.offset, i64 %b.rows, i64 %b.columns, i64 %b.down, i64 %b.across)
    "kiln.kernel" "kiln.signature"="memref<2x3xf32, strided<[8, 1], offset: 10>>, memref<?x3xf32>" {
  %a.at = call ptr @element(ptr %a, i64 %a.offset, i64 %a.down, i64 %a.across)
  %b.at = call ptr @element(ptr %b, i64 %b.offset, i64 %b.down, i64 %b.across)
  %value = load float, ptr %a.at
  store float %value, ptr %b.at
  ret void
}

declare i32 @kiln.thread_id.x()
declare i32 @kiln.thread_id.y()
