; What the device hands to every worker of a launch. LaunchRecord is the Java side of this type.
%Launch = type {
  [6 x i32],   ; 0: block size, grid size
  i32,         ; 1: dynamic shared bytes
  i32,         ; 2: the thread-specific key under which a worker finds its %Worker
  i64,         ; 3: number of blocks
  i64,         ; 4: blocks to claim at a time
  ptr,         ; 5: packed arguments
  [72 x i8],   ; 6: keeps the counter off the cache lines that are only read
  i64,         ; 7: the next unclaimed block
  i32,         ; 8: why the launch stopped, or 0
  [6 x i32],   ; 9: the thread and block that stopped it
  [1024 x i8]  ; 10: the text of a failed assertion
}

; One CPU thread's view of the block that it runs. It lives on that thread's stack.
%Worker = type {
  [14 x i32],   ; 0: thread, block, block size, grid size (x, y, z each); the thread's number; a count for SpinLoops
  ptr,          ; 1: the %Launch
  ptr,          ; 2: shared memory
  ptr,          ; 3: the lowest stack address that a kernel may use
  [16 x i64],   ; 4: a bit for each thread that came to the last meeting
  [16 x i64],   ; 5: a bit for each of those that brought a value other than 0
  [1024 x i32], ; 6: the value that each thread brings to its next meeting
  [1024 x i32], ; 7: the values brought to the last meeting
  [16 x i32],   ; 8: an HSA dispatch packet
  [64 x i32],   ; 9: the implicit arguments of AMD's code object version 5
  [128 x i64]   ; 10: a jmp_buf
}
