// Three modules, two of which have the same symbols, and a launch in host code.
!shared = memref<64xf32, #gpu.address_space<workgroup>>
!matrix = memref<2x4xf32>
module attributes {gpu.container_module} {
  func.func @main(%x: memref<?xi32>) {
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
               threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
      %v = arith.index_cast %tx : index to i32
      memref.store %v, %x[%tx] : memref<?xi32>
      gpu.terminator
    }
    return
  }

  gpu.module @first [#nvvm.target<chip = "sm_80">, #rocdl.target<chip = "gfx90a">] {
    func.func @helper(%x: f32) -> f32 {
      %y = math.sqrt %x : f32
      return %y : f32
    }
    gpu.func @apply(%x: memref<1xf32>) kernel {
      %c0 = arith.constant 0 : index
      %v = memref.load %x[%c0] : memref<1xf32>
      %r = func.call @helper(%v) : (f32) -> f32
      memref.store %r, %x[%c0] : memref<1xf32>
      gpu.return
    }

    // Reverses through workgroup memory, then adds up each 32 lanes with shuffles.
    gpu.func @exchange(%x: memref<64xf32>, %ids: memref<64xindex>) workgroup(%s: !shared) kernel {
      %t = gpu.thread_id x
      %c63 = arith.constant 63 : index
      %v = memref.load %x[%t] : memref<64xf32>
      memref.store %v, %s[%t] : !shared
      gpu.barrier
      %other = arith.subi %c63, %t : index
      %start = memref.load %s[%other] : !shared
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %five = arith.constant 5 : i32
      %width = arith.constant 32 : i32
      %sum = scf.for %step = %zero to %five step %one iter_args(%part = %start) -> f32 : i32 {
        %offset = arith.shli %one, %step : i32
        %peer, %valid = gpu.shuffle xor %part, %offset, %width : f32
        %next = arith.addf %part, %peer : f32
        scf.yield %next : f32
      }
      %below, %has = gpu.shuffle up %start, %one, %width : f32
      %result = arith.addf %sum, %below : f32
      memref.store %result, %x[%t] : memref<64xf32>
      %id = gpu.subgroup_id : index
      %size = gpu.subgroup_size : index
      %count = gpu.num_subgroups : index
      %lane = gpu.lane_id
      %flat = affine.apply affine_map<(id, lane)[size, count] -> (id * size + lane + size * count)>(%id, %lane)[%size, %count]
      memref.store %flat, %ids[%t] : memref<64xindex>
      gpu.return
    }
  }

  gpu.module @second [#nvvm.target<chip = "sm_80">] {
    memref.global "private" constant @weights : memref<4xf32> = dense<[1.0, 2.0, 3.0, 4.0]>
    func.func @helper(%x: f32) -> f32 {
      %y = math.exp %x : f32
      return %y : f32
    }
    gpu.func @apply(%x: memref<1xf32>) kernel {
      %c0 = arith.constant 0 : index
      %v = memref.load %x[%c0] : memref<1xf32>
      %r = func.call @helper(%v) : (f32) -> f32
      memref.store %r, %x[%c0] : memref<1xf32>
      gpu.return
    }

    gpu.func @vectors(%m: !matrix, %out: memref<?xf32>) private(%p: memref<4xf32, #gpu.address_space<private>>) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %zero = arith.constant 0.0 : f32
      %all = vector.transfer_read %m[%c0, %c0], %zero : !matrix, vector<2x4xf32>
      %total = vector.multi_reduction <add>, %all, %zero [0, 1] : vector<2x4xf32> to f32
      memref.store %total, %out[%c0] : memref<?xf32>
      %view = memref.subview %m[1, 0] [1, 4] [1, 1] : !matrix to memref<4xf32, strided<[1], offset: 4>>
      %row = vector.load %view[%c0] : memref<4xf32, strided<[1], offset: 4>>, vector<4xf32>
      %table = memref.get_global @weights : memref<4xf32>
      %weights = vector.load %table[%c0] : memref<4xf32>, vector<4xf32>
      %dot = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
          iterator_types = ["reduction"]} %row, %weights, %zero : vector<4xf32>, vector<4xf32> into f32
      memref.store %dot, %out[%c1] : memref<?xf32>
      %largest = math.absf %row : vector<4xf32>
      vector.store %largest, %p[%c0] : memref<4xf32, #gpu.address_space<private>>, vector<4xf32>
      %copy = vector.load %p[%c0] : memref<4xf32, #gpu.address_space<private>>, vector<4xf32>
      // The buffer ends before the vector does.
      vector.transfer_write %copy, %out[%c2] : vector<4xf32>, memref<?xf32>
      gpu.return
    }

    gpu.func @dynamic(%x: memref<?xf32>) kernel {
      %t = gpu.global_id x
      %c0 = arith.constant 0 : index
      %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      %s = memref.view %bytes[%c0][] : memref<?xi8, #gpu.address_space<workgroup>> to !shared
      %v = memref.load %x[%t] : memref<?xf32>
      memref.store %v, %s[%t] : !shared
      gpu.barrier
      %c63 = arith.constant 63 : index
      %last = memref.load %s[%c63] : !shared
      %sum = gpu.all_reduce add %v uniform {} : (f32) -> f32
      %result = arith.addf %sum, %last : f32
      memref.store %result, %x[%t] : memref<?xf32>
      gpu.return
    }
  }
}
