; OpenCL may cut subgroups from each row of a work-group, where Kiln's run on into the next row. So a block is launched as
; one row. Its width and height come as the global offsets along y and z, which nothing else uses.

declare i64 @spirv.local_id(i32) nounwind willreturn memory(none)
declare i64 @spirv.group_size(i32) nounwind willreturn memory(none)
declare i64 @spirv.global_offset(i32) nounwind willreturn memory(none)

; Exact for numbers up to 1,024. The one division left is the same for all lanes.
define internal i32 @quotient(i32 %dividend, i32 %divisor) {
  %below = udiv i32 2097151, %divisor
  %reciprocal = add i32 %below, 1
  %scaled = mul i32 %dividend, %reciprocal
  %whole = lshr i32 %scaled, 21
  ret i32 %whole
}

define internal i32 @remainder(i32 %dividend, i32 %divisor) {
  %whole = call i32 @quotient(i32 %dividend, i32 %divisor)
  %taken = mul i32 %whole, %divisor
  %rest = sub i32 %dividend, %taken
  ret i32 %rest
}

define i32 @block.rank() {
  %wide = call i64 @spirv.local_id(i32 0)
  %rank = trunc i64 %wide to i32
  ret i32 %rank
}

define i32 @block.size.x() {
  %wide = call i64 @spirv.global_offset(i32 1)
  %width = trunc i64 %wide to i32
  ret i32 %width
}

define i32 @block.size.y() {
  %wide = call i64 @spirv.global_offset(i32 2)
  %height = trunc i64 %wide to i32
  ret i32 %height
}

define internal i32 @planes(i32 %threads) {
  %width = call i32 @block.size.x()
  %height = call i32 @block.size.y()
  %plane = mul i32 %width, %height
  %whole = call i32 @quotient(i32 %threads, i32 %plane)
  ret i32 %whole
}

define i32 @block.threads() {
  %wide = call i64 @spirv.group_size(i32 0)
  %threads = trunc i64 %wide to i32
  ret i32 %threads
}

define i32 @block.size.z() {
  %threads = call i32 @block.threads()
  %depth = call i32 @planes(i32 %threads)
  ret i32 %depth
}

define i32 @block.thread.x() {
  %rank = call i32 @block.rank()
  %width = call i32 @block.size.x()
  %x = call i32 @remainder(i32 %rank, i32 %width)
  ret i32 %x
}

define i32 @block.thread.y() {
  %rank = call i32 @block.rank()
  %width = call i32 @block.size.x()
  %height = call i32 @block.size.y()
  %row = call i32 @quotient(i32 %rank, i32 %width)
  %y = call i32 @remainder(i32 %row, i32 %height)
  ret i32 %y
}

define i32 @block.thread.z() {
  %rank = call i32 @block.rank()
  %z = call i32 @planes(i32 %rank)
  ret i32 %z
}
