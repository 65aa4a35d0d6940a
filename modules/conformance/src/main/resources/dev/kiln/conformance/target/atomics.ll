define void @atomics(ptr %counter) "kiln.kernel" {
  %before = atomicrmw add ptr %counter, i32 1 monotonic
  %next = getelementptr i32, ptr %counter, i32 1
  %most = atomicrmw max ptr %next, i32 %before monotonic
  ret void
}
