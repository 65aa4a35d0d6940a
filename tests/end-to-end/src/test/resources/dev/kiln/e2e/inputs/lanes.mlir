gpu.module @kernels {
  gpu.func @lanes(%count: memref<1xi32>, %out: memref<50x3xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %t = gpu.thread_id x
    %own = arith.index_cast %t : index to i32
    %old = memref.generic_atomic_rmw %count[%c0] : memref<1xi32> {
    ^bb0(%seen: i32):
      %more = arith.addi %seen, %one : i32
      memref.atomic_yield %more : i32
    }
    %total = gpu.subgroup_reduce add %own : (i32) -> i32
    memref.store %total, %out[%t, %c0] : memref<50x3xi32>

    %third = arith.remui %t, %c3 : index
    %chosen = arith.cmpi eq, %third, %c0 : index
    scf.if %chosen {
      %some = gpu.subgroup_reduce add %own : (i32) -> i32
      memref.store %some, %out[%t, %c1] : memref<50x3xi32>
    }

    %size = gpu.subgroup_size : index
    %width = arith.index_cast %size : index to i32
    %rounds = arith.remui %t, %c4 : index
    %sum = scf.for %round = %c0 to %rounds step %c1 iter_args(%before = %zero) -> i32 {
      %above, %valid = gpu.shuffle down %own, %one, %width : i32
      %after = arith.addi %before, %above : i32
      scf.yield %after : i32
    }
    memref.store %sum, %out[%t, %c2] : memref<50x3xi32>
    gpu.return
  }
}
