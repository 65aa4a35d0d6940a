// Each block loads one tile by TMA, and writes it out as it lies in shared memory.
!tile = memref<8x32xf32, #gpu.address_space<workgroup>>
!bytes = memref<?xi8, #gpu.address_space<workgroup>>
!plain = !nvgpu.tensormap.descriptor<tensor = !tile, swizzle = none, l2promo = none, oob = zero, interleave = none>
!swizzled = !nvgpu.tensormap.descriptor<tensor = !tile, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
!barrier = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>

gpu.module @plain {
  gpu.func @load(%map: !plain, %out: memref<?x?xf32>) workgroup(%tile: !tile) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %size = arith.constant 1024 : index
    %ticks = arith.constant 10000000 : index
    %phase = arith.constant false
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %column = gpu.global_id x
    %row = gpu.global_id y
    %both = arith.ori %x, %y : index
    %first = arith.cmpi eq, %both, %c0 : index
    %barrier = nvgpu.mbarrier.create -> !barrier
    scf.if %first {
      nvgpu.mbarrier.init %barrier[%c0], %c1 : !barrier
      nvvm.fence.proxy {kind = #nvvm.proxy_kind<async.shared>, space = #nvvm.shared_space<cta>}
      nvgpu.mbarrier.arrive.expect_tx %barrier[%c0], %size : !barrier
      nvgpu.tma.async.load %map[%column, %row], %barrier[%c0] to %tile : !plain, !barrier -> !tile
    }
    gpu.barrier
    nvgpu.mbarrier.try_wait.parity %barrier[%c0], %phase, %ticks : !barrier
    %value = memref.load %tile[%y, %x] : !tile
    memref.store %value, %out[%row, %column] : memref<?x?xf32>
    gpu.return
  }
}

// The same through dynamic shared memory and predicates, which MLIR lowers to inline PTX.
gpu.module @swizzled {
  gpu.func @load(%map: !swizzled, %out: memref<?x?xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %size = arith.constant 1024 : index
    %ticks = arith.constant 10000000 : index
    %phase = arith.constant false
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %column = gpu.global_id x
    %row = gpu.global_id y
    %both = arith.ori %x, %y : index
    %first = arith.cmpi eq, %both, %c0 : index
    %memory = gpu.dynamic_shared_memory : !bytes
    %tile = memref.view %memory[%c0][] : !bytes to !tile
    %barrier = nvgpu.mbarrier.create -> !barrier
    nvgpu.tma.prefetch.descriptor %map : !swizzled
    nvgpu.mbarrier.init %barrier[%c0], %c1, predicate = %first : !barrier
    nvvm.fence.proxy {kind = #nvvm.proxy_kind<async.shared>, space = #nvvm.shared_space<cta>}
    gpu.barrier
    nvgpu.mbarrier.arrive.expect_tx %barrier[%c0], %size, predicate = %first : !barrier
    nvgpu.tma.async.load %map[%column, %row], %barrier[%c0] to %tile, predicate = %first : !swizzled, !barrier -> !tile
    nvgpu.mbarrier.try_wait.parity %barrier[%c0], %phase, %ticks : !barrier
    %value = memref.load %tile[%y, %x] : !tile
    memref.store %value, %out[%row, %column] : memref<?x?xf32>
    gpu.return
  }
}
