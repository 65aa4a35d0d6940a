; The native methods of dev.kiln.rocdl.tile.Isa. They get the caller's local arrays, which become registers once they are inlined.

define float @__kiln_tile_exp2(float %x) {
  %power = call float @llvm.amdgcn.exp2.f32(float %x)
  ret float %power
}

define i32 @__kiln_tile_packBf16(float %low, float %high) {
  %one = insertelement <2 x float> poison, float %low, i32 0
  %both = insertelement <2 x float> %one, float %high, i32 1
  %narrow = fptrunc <2 x float> %both to <2 x bfloat>
  %word = bitcast <2 x bfloat> %narrow to i32
  ret i32 %word
}

define i32 @__kiln_tile_pin(i32 %value) {
  %same = call i32 asm sideeffect "", "=v,0"(i32 %value) nounwind willreturn memory(inaccessiblemem: readwrite)
  ret i32 %same
}

define void @__kiln_tile_keepOrder() {
  call void @llvm.amdgcn.sched.barrier(i32 0)
  ret void
}

define void @__kiln_tile_loadGlobal(ptr %view, i64 %offset, ptr %to, i32 %index) {
  %source = getelementptr inbounds i8, ptr %view, i64 %offset
  %words = load <4 x i32>, ptr %source, align 1
  %target = call ptr @word(ptr %to, i32 %index)
  store <4 x i32> %words, ptr %target, align 4
  ret void
}

define void @__kiln_tile_storeShared(ptr %shared, i32 %offset, ptr %from, i32 %index) {
  %source = call ptr @word(ptr %from, i32 %index)
  %words = load <4 x i32>, ptr %source, align 4
  %target = call ptr addrspace(3) @shared_byte(ptr %shared, i32 %offset)
  store <4 x i32> %words, ptr addrspace(3) %target, align 16
  ret void
}

define internal ptr @word(ptr %array, i32 %index) {
  %word = getelementptr inbounds i32, ptr %array, i32 %index
  ret ptr %word
}

define internal ptr addrspace(3) @shared_byte(ptr %array, i32 %offset) {
  %shared = addrspacecast ptr %array to ptr addrspace(3)
  %byte = getelementptr inbounds i8, ptr addrspace(3) %shared, i32 %offset
  ret ptr addrspace(3) %byte
}

define void @__kiln_tile_loadShared.1(ptr %shared, i32 %offset, ptr %to, i32 %index) {
  %source = call ptr addrspace(3) @shared_byte(ptr %shared, i32 %offset)
  %value = load i8, ptr addrspace(3) %source, align 1
  %word = zext i8 %value to i32
  %target = call ptr @word(ptr %to, i32 %index)
  store i32 %word, ptr %target, align 4
  ret void
}

define void @__kiln_tile_loadShared.2(ptr %shared, i32 %offset, ptr %to, i32 %index) {
  %source = call ptr addrspace(3) @shared_byte(ptr %shared, i32 %offset)
  %value = load i16, ptr addrspace(3) %source, align 2
  %word = zext i16 %value to i32
  %target = call ptr @word(ptr %to, i32 %index)
  store i32 %word, ptr %target, align 4
  ret void
}

define void @__kiln_tile_loadShared.4(ptr %shared, i32 %offset, ptr %to, i32 %index) {
  %source = call ptr addrspace(3) @shared_byte(ptr %shared, i32 %offset)
  %value = load i32, ptr addrspace(3) %source, align 4
  %target = call ptr @word(ptr %to, i32 %index)
  store i32 %value, ptr %target, align 4
  ret void
}

define void @__kiln_tile_loadShared.8(ptr %shared, i32 %offset, ptr %to, i32 %index) {
  %source = call ptr addrspace(3) @shared_byte(ptr %shared, i32 %offset)
  %value = load <2 x i32>, ptr addrspace(3) %source, align 8
  %target = call ptr @word(ptr %to, i32 %index)
  store <2 x i32> %value, ptr %target, align 4
  ret void
}

define void @__kiln_tile_loadShared.16(ptr %shared, i32 %offset, ptr %to, i32 %index) {
  %source = call ptr addrspace(3) @shared_byte(ptr %shared, i32 %offset)
  %value = load <4 x i32>, ptr addrspace(3) %source, align 16
  %target = call ptr @word(ptr %to, i32 %index)
  store <4 x i32> %value, ptr %target, align 4
  ret void
}

define void @__kiln_tile_gather.1(ptr %rows, i32 %place, ptr %to, i32 %index) {
  %at.0 = getelementptr inbounds [8 x i8], ptr %rows, i32 0, i32 %place
  %at.1 = getelementptr inbounds [8 x i8], ptr %rows, i32 1, i32 %place
  %at.2 = getelementptr inbounds [8 x i8], ptr %rows, i32 2, i32 %place
  %at.3 = getelementptr inbounds [8 x i8], ptr %rows, i32 3, i32 %place
  %element.0 = load i8, ptr %at.0
  %element.1 = load i8, ptr %at.1
  %element.2 = load i8, ptr %at.2
  %element.3 = load i8, ptr %at.3
  %word.0 = insertelement <4 x i8> poison, i8 %element.0, i32 0
  %word.1 = insertelement <4 x i8> %word.0, i8 %element.1, i32 1
  %word.2 = insertelement <4 x i8> %word.1, i8 %element.2, i32 2
  %word.3 = insertelement <4 x i8> %word.2, i8 %element.3, i32 3
  %word = bitcast <4 x i8> %word.3 to i32
  %target = call ptr @word(ptr %to, i32 %index)
  store i32 %word, ptr %target
  ret void
}

define void @__kiln_tile_gather.2(ptr %rows, i32 %place, ptr %to, i32 %index) {
  %at.0 = getelementptr inbounds [4 x i16], ptr %rows, i32 0, i32 %place
  %at.1 = getelementptr inbounds [4 x i16], ptr %rows, i32 1, i32 %place
  %element.0 = load i16, ptr %at.0
  %element.1 = load i16, ptr %at.1
  %word.0 = insertelement <2 x i16> poison, i16 %element.0, i32 0
  %word.1 = insertelement <2 x i16> %word.0, i16 %element.1, i32 1
  %word = bitcast <2 x i16> %word.1 to i32
  %target = call ptr @word(ptr %to, i32 %index)
  store i32 %word, ptr %target
  ret void
}

; The sums of one instruction.
define internal <4 x i32> @load4(ptr %sums, i32 %at, i32 %stride) {
  %at.0 = call ptr @word(ptr %sums, i32 %at)
  %at.1 = call ptr @word(ptr %at.0, i32 %stride)
  %at.2 = call ptr @word(ptr %at.1, i32 %stride)
  %at.3 = call ptr @word(ptr %at.2, i32 %stride)
  %sum.0 = load i32, ptr %at.0
  %sum.1 = load i32, ptr %at.1
  %sum.2 = load i32, ptr %at.2
  %sum.3 = load i32, ptr %at.3
  %all.0 = insertelement <4 x i32> poison, i32 %sum.0, i32 0
  %all.1 = insertelement <4 x i32> %all.0, i32 %sum.1, i32 1
  %all.2 = insertelement <4 x i32> %all.1, i32 %sum.2, i32 2
  %all.3 = insertelement <4 x i32> %all.2, i32 %sum.3, i32 3
  ret <4 x i32> %all.3
}

define internal void @store4(<4 x i32> %all, ptr %sums, i32 %at, i32 %stride) {
  %at.0 = call ptr @word(ptr %sums, i32 %at)
  %at.1 = call ptr @word(ptr %at.0, i32 %stride)
  %at.2 = call ptr @word(ptr %at.1, i32 %stride)
  %at.3 = call ptr @word(ptr %at.2, i32 %stride)
  %sum.0 = extractelement <4 x i32> %all, i32 0
  %sum.1 = extractelement <4 x i32> %all, i32 1
  %sum.2 = extractelement <4 x i32> %all, i32 2
  %sum.3 = extractelement <4 x i32> %all, i32 3
  store i32 %sum.0, ptr %at.0
  store i32 %sum.1, ptr %at.1
  store i32 %sum.2, ptr %at.2
  store i32 %sum.3, ptr %at.3
  ret void
}

define internal <8 x i32> @load8(ptr %sums, i32 %at, i32 %stride) {
  %rest = getelementptr inbounds [4 x i32], ptr %sums, i32 %stride
  %low = call <4 x i32> @load4(ptr %sums, i32 %at, i32 %stride)
  %high = call <4 x i32> @load4(ptr %rest, i32 %at, i32 %stride)
  %all = shufflevector <4 x i32> %low, <4 x i32> %high, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  ret <8 x i32> %all
}

define internal void @store8(<8 x i32> %all, ptr %sums, i32 %at, i32 %stride) {
  %rest = getelementptr inbounds [4 x i32], ptr %sums, i32 %stride
  %low = shufflevector <8 x i32> %all, <8 x i32> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %high = shufflevector <8 x i32> %all, <8 x i32> poison, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  call void @store4(<4 x i32> %low, ptr %sums, i32 %at, i32 %stride)
  call void @store4(<4 x i32> %high, ptr %rest, i32 %at, i32 %stride)
  ret void
}
