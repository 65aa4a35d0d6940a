; Adds table[1] to table[0].

@table = global [2 x i32] [i32 5, i32 7], align 4

define void @accumulate() "kiln.kernel" {
  %step = load i32, ptr getelementptr (i32, ptr @table, i32 1)
  %old = load i32, ptr @table
  %new = add i32 %old, %step
  store i32 %new, ptr @table
  ret void
}
