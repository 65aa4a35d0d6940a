; llvm.nvvm.*. Such code takes a warp for 32 lanes, so under a subgroup size of 64 each half is a warp.

; for AXIS: x | y | z
; for REGISTER NAME: tid thread_id | ctaid block_id | ntid block_dim | nctaid grid_dim
define i32 @intrinsic.nvvm.read.ptx.sreg.${REGISTER}.${AXIS}() {
  %index = call i32 @kiln.${NAME}.${AXIS}()
  ret i32 %index
}

define i32 @intrinsic.nvvm.read.ptx.sreg.warpsize() {
  ret i32 32
}

; for NAME OP: laneid urem | warpid udiv
define i32 @intrinsic.nvvm.read.ptx.sreg.${NAME}() {
  %thread = call i32 @kiln.host.index(i32 12)
  %result = ${OP} i32 %thread, 32
  ret i32 %result
}

; for NAME BITS FLIP: eq 1 0 | ge -1 0 | gt -2 0 | lt -1 -1 | le -2 -1
define i32 @intrinsic.nvvm.read.ptx.sreg.lanemask.${NAME}() {
  %lane = call i32 @kiln.host.lane(i32 32)
  %shifted = shl i32 ${BITS}, %lane
  %mask = xor i32 %shifted, ${FLIP}
  ret i32 %mask
}

define i64 @intrinsic.nvvm.read.ptx.sreg.clock64() {
  %cycles = call i64 @llvm.readcyclecounter()
  ret i64 %cycles
}

define i32 @intrinsic.nvvm.read.ptx.sreg.clock() {
  %cycles = call i64 @llvm.readcyclecounter()
  %low = trunc i64 %cycles to i32
  ret i32 %low
}

; for NAME ID: barrier0 | bar.sync i32 %id | barrier.n i32 %id | barrier.sync i32 %id
define void @intrinsic.nvvm.${NAME}(${ID}) {
  call void @kiln.host.barrier()
  ret void
}

; for NAME: and | or
define i32 @intrinsic.nvvm.barrier0.${NAME}(i32 %value) {
  %result = call i32 @kiln.host.barrier_${NAME}(i32 %value)
  ret i32 %result
}

define i32 @intrinsic.nvvm.barrier0.popc(i32 %value) {
  %set = icmp ne i32 %value, 0
  %one = zext i1 %set to i32
  %count = call i32 @kiln.host.barrier_sum(i32 %one)
  ret i32 %count
}

define void @intrinsic.nvvm.bar.warp.sync(i32 %mask) {
  call void @kiln.host.meet()
  ret void
}

; for SCOPE: cta | gl | sys
define void @intrinsic.nvvm.membar.${SCOPE}() {
  fence seq_cst
  ret void
}

define void @intrinsic.nvvm.nanosleep(i32 %nanoseconds) {
  ret void
}

; The control word holds the last lane of a segment in bits 0 to 4, and the mask that picks a segment in bits 8 to 12.
; for MODE TEST SOURCE: up sge sub i32 %lane, %b | down sle add i32 %lane, %b | bfly sle xor i32 %lane, %b | idx sle or i32 %first, %within
; for TYPE T: i32 i32 | f32 float
define { ${T}, i1 } @intrinsic.nvvm.shfl.sync.${MODE}.${TYPE}p(i32 %mask, ${T} %value, i32 %operand, i32 %control) {
  %lane = call i32 @kiln.host.lane(i32 32)
  %b = and i32 %operand, 31
  %high = lshr i32 %control, 8
  %segment = and i32 %high, 31
  %inner = xor i32 %segment, 31
  %first = and i32 %lane, %segment
  %clamp = and i32 %control, %inner
  %bound = or i32 %first, %clamp
  %within = and i32 %b, %inner
  %wanted = ${SOURCE}
  %valid = icmp ${TEST} i32 %wanted, %bound
  %source = select i1 %valid, i32 %wanted, i32 %lane
  %bits = bitcast ${T} %value to i32
  %moved = call i32 @kiln.host.shuffle(i32 %bits, i32 %source, i32 32)
  %result = bitcast i32 %moved to ${T}
  %half = insertvalue { ${T}, i1 } poison, ${T} %result, 0
  %pair = insertvalue { ${T}, i1 } %half, i1 %valid, 1
  ret { ${T}, i1 } %pair
}

; for MODE: up | down | bfly | idx
; for TYPE T: i32 i32 | f32 float
; for FORM MASK: shfl | shfl.sync i32 %mask,
define ${T} @intrinsic.nvvm.${FORM}.${MODE}.${TYPE}(${MASK} ${T} %value, i32 %operand, i32 %control) {
  %pair = call { ${T}, i1 } @intrinsic.nvvm.shfl.sync.${MODE}.${TYPE}p(i32 -1, ${T} %value, i32 %operand, i32 %control)
  %result = extractvalue { ${T}, i1 } %pair, 0
  ret ${T} %result
}

define i32 @intrinsic.nvvm.vote.ballot.sync(i32 %mask, i1 %vote) {
  %wide = call i64 @kiln.host.ballot(i1 %vote, i32 32)
  %votes = trunc i64 %wide to i32
  %named = and i32 %votes, %mask
  ret i32 %named
}

; for NAME RESULT: any xor i1 %none, true | all and i1 %all, true | uni or i1 %all, %none
define i1 @intrinsic.nvvm.vote.${NAME}.sync(i32 %mask, i1 %vote) {
  %votes = call i32 @intrinsic.nvvm.vote.ballot.sync(i32 %mask, i1 %vote)
  %wide = call i64 @kiln.host.active(i32 32)
  %active = trunc i64 %wide to i32
  %voters = and i32 %active, %mask
  %none = icmp eq i32 %votes, 0
  %all = icmp eq i32 %votes, %voters
  %result = ${RESULT}
  ret i1 %result
}

; for NAME T: ballot i32 | any i1 | all i1 | uni i1
define ${T} @intrinsic.nvvm.vote.${NAME}(i1 %vote) {
  %result = call ${T} @intrinsic.nvvm.vote.${NAME}.sync(i32 -1, i1 %vote)
  ret ${T} %result
}

define i32 @intrinsic.nvvm.activemask() {
  %active = call i32 @intrinsic.nvvm.vote.ballot.sync(i32 -1, i1 true)
  ret i32 %active
}

; After a post: the values of the whole warp.
define <32 x i32> @kiln.host.warp_values() {
  %worker = call ptr @kiln.host.worker()
  %thread = call i32 @kiln.host.index(i32 12)
  %first = and i32 %thread, -32
  %slot = getelementptr %Worker, ptr %worker, i32 0, i32 7, i32 %first
  %values = load <32 x i32>, ptr %slot, align 4
  ret <32 x i32> %values
}

; for NAME OP NEUTRAL: add add 0 | and and -1 | or or 0 | xor xor 0 | min smin 2147483647 | max smax -2147483648 | umin umin -1 | umax umax 0
define i32 @intrinsic.nvvm.redux.sync.${NAME}(i32 %value, i32 %mask) {
  call void @kiln.host.post(i32 %value)
  %values = call <32 x i32> @kiln.host.warp_values()
  %wide = call i64 @kiln.host.active(i32 32)
  %active = trunc i64 %wide to i32
  %named = and i32 %active, %mask
  %lanes = bitcast i32 %named to <32 x i1>
  %terms = select <32 x i1> %lanes, <32 x i32> %values, <32 x i32> splat (i32 ${NEUTRAL})
  %result = call i32 @llvm.vector.reduce.${OP}.v32i32(<32 x i32> %terms)
  ret i32 %result
}

define i32 @intrinsic.nvvm.match.any.sync.i32(i32 %mask, i32 %value) {
  call void @kiln.host.post(i32 %value)
  %values = call <32 x i32> @kiln.host.warp_values()
  %wide = call i64 @kiln.host.active(i32 32)
  %active = trunc i64 %wide to i32
  %named = and i32 %active, %mask
  %one = insertelement <32 x i32> poison, i32 %value, i32 0
  %mine = shufflevector <32 x i32> %one, <32 x i32> poison, <32 x i32> zeroinitializer
  %equal = icmp eq <32 x i32> %values, %mine
  %lanes = bitcast <32 x i1> %equal to i32
  %result = and i32 %lanes, %named
  ret i32 %result
}

; for NAME: inc | dec
; for SPACE: 0 | 1 | 3
define i32 @intrinsic.nvvm.atomic.load.${NAME}.32.p${SPACE}(ptr addrspace(${SPACE}) %address, i32 %limit) {
  %old = atomicrmw u${NAME}_wrap ptr addrspace(${SPACE}) %address, i32 %limit seq_cst
  ret i32 %old
}

; for SCOPE: cta | sys
; for NAME OP T TYPE: add.gen.i add i32 i32 | add.gen.i add i64 i64 | add.gen.f fadd float f32 | add.gen.f fadd double f64 | exch.gen.i xchg i32 i32 | and.gen.i and i32 i32 | or.gen.i or i32 i32 | xor.gen.i xor i32 i32
define ${T} @intrinsic.nvvm.atomic.${NAME}.${SCOPE}.${TYPE}.p0(ptr %address, ${T} %value) {
  %old = atomicrmw ${OP} ptr %address, ${T} %value seq_cst
  ret ${T} %old
}

; Approximate forms are computed exactly, which is within their error bounds.
; for NAME F: ex2.approx exp2 | lg2.approx log2 | sin.approx sin | cos.approx cos | sqrt.approx sqrt | sqrt.rn sqrt | sqrt sqrt | rsqrt.approx rsqrt | rcp.approx rcp | rcp.rn rcp | fabs fabs | floor floor | ceil ceil | trunc trunc | round rint | saturate saturate
; for SUFFIX T TYPE: f float f32 | ftz.f float f32 | d double f64 | ftz.d double f64
define ${T} @intrinsic.nvvm.${NAME}.${SUFFIX}(${T} %x) {
  %result = call ${T} @math.${F}.${TYPE}(${T} %x)
  ret ${T} %result
}

; for NAME F: div.approx div | div.rn div | add.rn add | mul.rn mul | fmin fmin | fmax fmax
; for SUFFIX T TYPE: f float f32 | ftz.f float f32 | d double f64
define ${T} @intrinsic.nvvm.${NAME}.${SUFFIX}(${T} %x, ${T} %y) {
  %result = call ${T} @math.${F}.${TYPE}(${T} %x, ${T} %y)
  ret ${T} %result
}

; for NAME: div.full | div.full.ftz
define float @intrinsic.nvvm.${NAME}(float %x, float %y) {
  %result = fdiv float %x, %y
  ret float %result
}

; for SUFFIX T TYPE: f float f32 | ftz.f float f32 | d double f64
define ${T} @intrinsic.nvvm.fma.rn.${SUFFIX}(${T} %x, ${T} %y, ${T} %z) {
  %result = call ${T} @llvm.fma.${TYPE}(${T} %x, ${T} %y, ${T} %z)
  ret ${T} %result
}

; for NAME F T: mulhi.i mulhi i32 | mulhi.ui umulhi i32 | mulhi.ll mul64hi i64 | mulhi.ull umul64hi i64 | mul24.i mul24 i32 | mul24.ui umul24 i32
define ${T} @intrinsic.nvvm.${NAME}(${T} %x, ${T} %y) {
  %result = call ${T} @__nv_${F}(${T} %x, ${T} %y)
  ret ${T} %result
}
