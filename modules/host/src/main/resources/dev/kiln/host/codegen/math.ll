; libdevice and OCML. Builtins maps __nv_expf, __nv_fast_expf and __ocml_exp_f32 alike to math.exp.f32.

; for F: sqrt | sin | cos | tan | asin | acos | atan | sinh | cosh | tanh | exp | exp2 | exp10 | log | log2 | log10 | fabs | floor | ceil | trunc | rint | nearbyint | round
; for TYPE T: f16 half | f32 float | f64 double
define ${T} @math.${F}.${TYPE}(${T} %x) {
  %result = call ${T} @llvm.${F}.${TYPE}(${T} %x)
  ret ${T} %result
}

; for F I: pow pow | powr pow | atan2 atan2 | copysign copysign | fmin minnum | fmax maxnum
; for TYPE T: f16 half | f32 float | f64 double
define ${T} @math.${F}.${TYPE}(${T} %x, ${T} %y) {
  %result = call ${T} @llvm.${I}.${TYPE}(${T} %x, ${T} %y)
  ret ${T} %result
}

; for F OP: add fadd | sub fsub | mul fmul | div fdiv | fdivide fdiv | fmod frem
; for TYPE T: f16 half | f32 float | f64 double
define ${T} @math.${F}.${TYPE}(${T} %x, ${T} %y) {
  %result = ${OP} ${T} %x, %y
  ret ${T} %result
}

; for F: fma | mad
; for TYPE T: f16 half | f32 float | f64 double
define ${T} @math.${F}.${TYPE}(${T} %x, ${T} %y, ${T} %z) {
  %result = call ${T} @llvm.fma.${TYPE}(${T} %x, ${T} %y, ${T} %z)
  ret ${T} %result
}

; for F: asinh | acosh | atanh | cbrt | erf | erfc | expm1 | log1p | logb | lgamma | tgamma | j0 | j1 | y0 | y1
; for T S: float f | double
declare ${T} @${F}${S}(${T}) nounwind willreturn memory(none)

; for F: asinh | acosh | atanh | cbrt | erf | erfc | expm1 | log1p | logb | lgamma | tgamma | j0 | j1 | y0 | y1
; for TYPE T S: f32 float f | f64 double
define ${T} @math.${F}.${TYPE}(${T} %x) {
  %result = call ${T} @${F}${S}(${T} %x)
  ret ${T} %result
}

; for F: asinh | acosh | atanh | cbrt | erf | erfc | expm1 | log1p | logb | lgamma | tgamma | rsqrt | sinpi | cospi
define half @math.${F}.f16(half %x) {
  %wide = fpext half %x to float
  %exact = call float @math.${F}.f32(float %wide)
  %result = fptrunc float %exact to half
  ret half %result
}

; for F: hypot | remainder | fdim | nextafter
; for T S: float f | double
declare ${T} @${F}${S}(${T}, ${T}) nounwind willreturn memory(none)

; for F: hypot | remainder | fdim | nextafter
; for TYPE T S: f32 float f | f64 double
define ${T} @math.${F}.${TYPE}(${T} %x, ${T} %y) {
  %result = call ${T} @${F}${S}(${T} %x, ${T} %y)
  ret ${T} %result
}

; for TYPE T: f16 half | f32 float | f64 double
define ${T} @math.rcp.${TYPE}(${T} %x) {
  %result = fdiv ${T} 1.0, %x
  ret ${T} %result
}

; for F: sqrt | cbrt
; for TYPE T: f32 float | f64 double
define ${T} @math.r${F}.${TYPE}(${T} %x) {
  %root = call ${T} @math.${F}.${TYPE}(${T} %x)
  %result = fdiv ${T} 1.0, %root
  ret ${T} %result
}

; for TYPE T: f32 float | f64 double
define ${T} @math.saturate.${TYPE}(${T} %x) {
  %low = call ${T} @llvm.maxnum.${TYPE}(${T} %x, ${T} 0.0)
  %result = call ${T} @llvm.minnum.${TYPE}(${T} %low, ${T} 1.0)
  ret ${T} %result
}

; The reduction to [-1/2, 1/2] is exact, so whole numbers give 0.
define double @math.sinpi.f64(double %x) {
  %turn = call double @remainder(double %x, double 2.0)
  %size = call double @llvm.fabs.f64(double %turn)
  %rest = fsub double 1.0, %size
  %folded = call double @llvm.minnum.f64(double %size, double %rest)
  %signed = call double @llvm.copysign.f64(double %folded, double %turn)
  %angle = fmul double %signed, 0x400921FB54442D18
  %result = call double @llvm.sin.f64(double %angle)
  ret double %result
}

define double @math.cospi.f64(double %x) {
  %turn = call double @remainder(double %x, double 2.0)
  %size = call double @llvm.fabs.f64(double %turn)
  %rest = fsub double 0.5, %size
  %angle = fmul double %rest, 0x400921FB54442D18
  %result = call double @llvm.sin.f64(double %angle)
  ret double %result
}

define double @math.normcdf.f64(double %x) {
  %scaled = fmul double %x, 0xBFE6A09E667F3BCD
  %twice = call double @erfc(double %scaled)
  %result = fmul double %twice, 0.5
  ret double %result
}

; for F: sinpi | cospi | normcdf
define float @math.${F}.f32(float %x) {
  %wide = fpext float %x to double
  %exact = call double @math.${F}.f64(double %wide)
  %result = fptrunc double %exact to float
  ret float %result
}

; for F: ldexp | scalbn
; for TYPE T: f32 float | f64 double
define ${T} @math.${F}.${TYPE}(${T} %x, i32 %n) {
  %result = call ${T} @llvm.ldexp.${TYPE}.i32(${T} %x, i32 %n)
  ret ${T} %result
}

; for F: powi | pown
define double @math.${F}.f64(double %x, i32 %n) {
  %y = sitofp i32 %n to double
  %result = call double @llvm.pow.f64(double %x, double %y)
  ret double %result
}

; for F: powi | pown
; for TYPE T: f16 half | f32 float
define ${T} @math.${F}.${TYPE}(${T} %x, i32 %n) {
  %wide = fpext ${T} %x to double
  %exact = call double @math.powi.f64(double %wide, i32 %n)
  %result = fptrunc double %exact to ${T}
  ret ${T} %result
}

; for T S: float f | double
declare i32 @ilogb${S}(${T}) nounwind willreturn memory(none)

; for TYPE T S: f32 float f | f64 double
define i32 @math.ilogb.${TYPE}(${T} %x) {
  %result = call i32 @ilogb${S}(${T} %x)
  ret i32 %result
}

; for F: rint | round
; for TYPE T: f32 float | f64 double
define i64 @math.ll${F}.${TYPE}(${T} %x) {
  %whole = call ${T} @llvm.${F}.${TYPE}(${T} %x)
  %result = call i64 @llvm.fptosi.sat.i64.${TYPE}(${T} %whole)
  ret i64 %result
}

; for F CLASSES: isnan 3 | isinf 516 | isfinite 504 | finite 504
; for TYPE T: f16 half | f32 float | f64 double
define i32 @math.${F}.${TYPE}(${T} %x) {
  %is = call i1 @llvm.is.fpclass.${TYPE}(${T} %x, i32 ${CLASSES})
  %result = zext i1 %is to i32
  ret i32 %result
}

; for TYPE T BITS: f32 float i32 | f64 double i64
define i32 @math.signbit.${TYPE}(${T} %x) {
  %bits = bitcast ${T} %x to ${BITS}
  %negative = icmp slt ${BITS} %bits, 0
  %result = zext i1 %negative to i32
  ret i32 %result
}

; for F: isnan | isinf | isfinite | signbit
define i32 @__nv_${F}d(double %x) {
  %result = call i32 @math.${F}.f64(double %x)
  ret i32 %result
}

; for NAME TYPE T PI: sincos f64 double | sincosf f32 float | fast_sincosf f32 float | sincospi f64 double pi | sincospif f32 float pi
define void @__nv_${NAME}(${T} %x, ptr %sine, ptr %cosine) {
  %s = call ${T} @math.sin${PI}.${TYPE}(${T} %x)
  %c = call ${T} @math.cos${PI}.${TYPE}(${T} %x)
  store ${T} %s, ptr %sine
  store ${T} %c, ptr %cosine
  ret void
}

; for TYPE T: f32 float | f64 double
define ${T} @__ocml_sincos_${TYPE}(${T} %x, ptr addrspace(5) %cosine) {
  %s = call ${T} @llvm.sin.${TYPE}(${T} %x)
  %c = call ${T} @llvm.cos.${TYPE}(${T} %x)
  store ${T} %c, ptr addrspace(5) %cosine
  ret ${T} %s
}

; for NAME SPACE TYPE T: __nv_frexpf 0 f32 float | __nv_frexp 0 f64 double | __ocml_frexp_f32 5 f32 float | __ocml_frexp_f64 5 f64 double
define ${T} @${NAME}(${T} %x, ptr addrspace(${SPACE}) %exponent) {
  %parts = call { ${T}, i32 } @llvm.frexp.${TYPE}.i32(${T} %x)
  %fraction = extractvalue { ${T}, i32 } %parts, 0
  %power = extractvalue { ${T}, i32 } %parts, 1
  store i32 %power, ptr addrspace(${SPACE}) %exponent
  ret ${T} %fraction
}

; for NAME SPACE TYPE T: __nv_modff 0 f32 float | __nv_modf 0 f64 double | __ocml_modf_f32 5 f32 float | __ocml_modf_f64 5 f64 double
define ${T} @${NAME}(${T} %x, ptr addrspace(${SPACE}) %integer) {
  %whole = call ${T} @llvm.trunc.${TYPE}(${T} %x)
  store ${T} %whole, ptr addrspace(${SPACE}) %integer
  %rest = fsub ${T} %x, %whole
  %none = fcmp oeq ${T} %x, %whole
  %size = select i1 %none, ${T} 0.0, ${T} %rest
  %fraction = call ${T} @llvm.copysign.${TYPE}(${T} %size, ${T} %x)
  ret ${T} %fraction
}

; for F: add | sub | mul | div
; for P TYPE T: f f32 float | d f64 double
define ${T} @__nv_${P}${F}_rn(${T} %x, ${T} %y) {
  %result = call ${T} @math.${F}.${TYPE}(${T} %x, ${T} %y)
  ret ${T} %result
}

; for F: sqrt | rsqrt | rcp
; for P TYPE T: f f32 float | d f64 double
define ${T} @__nv_${P}${F}_rn(${T} %x) {
  %result = call ${T} @math.${F}.${TYPE}(${T} %x)
  ret ${T} %result
}

; for TYPE T S: f32 float f | f64 double
define ${T} @__nv_fma${S}_rn(${T} %x, ${T} %y, ${T} %z) {
  %result = call ${T} @llvm.fma.${TYPE}(${T} %x, ${T} %y, ${T} %z)
  ret ${T} %result
}

; for TYPE T: f32 float | f64 double
; for NAME SIGN I: int si i32 | uint ui i32 | ll si i64 | ull ui i64
; for MODE F: rn rint | rz trunc | rd floor | ru ceil
define ${I} @__nv_${T}2${NAME}_${MODE}(${T} %x) {
  %whole = call ${T} @llvm.${F}.${TYPE}(${T} %x)
  %result = call ${I} @llvm.fpto${SIGN}.sat.${I}.${TYPE}(${T} %whole)
  ret ${I} %result
}

; for T: float | double
; for NAME SIGN I: int si i32 | uint ui i32 | ll si i64 | ull ui i64
define ${T} @__nv_${NAME}2${T}_rn(${I} %x) {
  %result = ${SIGN}tofp ${I} %x to ${T}
  ret ${T} %result
}

; for NAME FROM TO: float_as_int float i32 | float_as_uint float i32 | int_as_float i32 float | uint_as_float i32 float | double_as_longlong double i64 | longlong_as_double i64 double
define ${TO} @__nv_${NAME}(${FROM} %x) {
  %result = bitcast ${FROM} %x to ${TO}
  ret ${TO} %result
}

; for NAME F T: min smin i32 | max smax i32 | umin umin i32 | umax umax i32 | llmin smin i64 | llmax smax i64 | ullmin umin i64 | ullmax umax i64
define ${T} @__nv_${NAME}(${T} %x, ${T} %y) {
  %result = call ${T} @llvm.${F}.${T}(${T} %x, ${T} %y)
  ret ${T} %result
}

; for NAME F T MORE: abs abs i32 , i1 false | llabs abs i64 , i1 false | clz ctlz i32 , i1 false | popc ctpop i32 | brev bitreverse i32 | brevll bitreverse i64
define ${T} @__nv_${NAME}(${T} %x) {
  %result = call ${T} @llvm.${F}.${T}(${T} %x ${MORE})
  ret ${T} %result
}

; for NAME F MORE: clzll ctlz , i1 false | popcll ctpop
define i32 @__nv_${NAME}(i64 %x) {
  %count = call i64 @llvm.${F}.i64(i64 %x ${MORE})
  %result = trunc i64 %count to i32
  ret i32 %result
}

define i32 @__nv_ffsll(i64 %x) {
  %zeros = call i64 @llvm.cttz.i64(i64 %x, i1 false)
  %narrow = trunc i64 %zeros to i32
  %place = add i32 %narrow, 1
  %none = icmp eq i64 %x, 0
  %result = select i1 %none, i32 0, i32 %place
  ret i32 %result
}

define i32 @__nv_ffs(i32 %x) {
  %wide = zext i32 %x to i64
  %result = call i32 @__nv_ffsll(i64 %wide)
  ret i32 %result
}

; for NAME EXTEND T WIDE BITS: mulhi sext i32 i64 32 | umulhi zext i32 i64 32 | mul64hi sext i64 i128 64 | umul64hi zext i64 i128 64
define ${T} @__nv_${NAME}(${T} %x, ${T} %y) {
  %a = ${EXTEND} ${T} %x to ${WIDE}
  %b = ${EXTEND} ${T} %y to ${WIDE}
  %product = mul ${WIDE} %a, %b
  %high = lshr ${WIDE} %product, ${BITS}
  %result = trunc ${WIDE} %high to ${T}
  ret ${T} %result
}

; for NAME EXTEND: mul24 sext | umul24 zext
define i32 @__nv_${NAME}(i32 %x, i32 %y) {
  %x.low = trunc i32 %x to i24
  %y.low = trunc i32 %y to i24
  %a = ${EXTEND} i24 %x.low to i32
  %b = ${EXTEND} i24 %y.low to i32
  %result = mul i32 %a, %b
  ret i32 %result
}

; for NAME EXTEND UP: hadd sext 0 | rhadd sext 1 | uhadd zext 0 | urhadd zext 1
define i32 @__nv_${NAME}(i32 %x, i32 %y) {
  %a = ${EXTEND} i32 %x to i64
  %b = ${EXTEND} i32 %y to i64
  %sum = add i64 %a, %b
  %rounded = add i64 %sum, ${UP}
  %half = lshr i64 %rounded, 1
  %result = trunc i64 %half to i32
  ret i32 %result
}

; for NAME SIGN: sad s | usad u
define i32 @__nv_${NAME}(i32 %x, i32 %y, i32 %z) {
  %high = call i32 @llvm.${SIGN}max.i32(i32 %x, i32 %y)
  %low = call i32 @llvm.${SIGN}min.i32(i32 %x, i32 %y)
  %distance = sub i32 %high, %low
  %result = add i32 %distance, %z
  ret i32 %result
}

; Each of the selector's four low digits picks one of the eight bytes.
define i32 @__nv_byte_perm(i32 %x, i32 %y, i32 %selector) {
  %low = insertelement <2 x i32> poison, i32 %x, i32 0
  %pair = insertelement <2 x i32> %low, i32 %y, i32 1
  %both = bitcast <2 x i32> %pair to i64
  %wide = zext i32 %selector to i64
  %one.selector = insertelement <4 x i64> poison, i64 %wide, i32 0
  %selectors = shufflevector <4 x i64> %one.selector, <4 x i64> poison, <4 x i32> zeroinitializer
  %one.source = insertelement <4 x i64> poison, i64 %both, i32 0
  %sources = shufflevector <4 x i64> %one.source, <4 x i64> poison, <4 x i32> zeroinitializer
  %digits = lshr <4 x i64> %selectors, <i64 0, i64 4, i64 8, i64 12>
  %places = and <4 x i64> %digits, splat (i64 7)
  %shifts = shl <4 x i64> %places, splat (i64 3)
  %moved = lshr <4 x i64> %sources, %shifts
  %bytes = trunc <4 x i64> %moved to <4 x i8>
  %result = bitcast <4 x i8> %bytes to i32
  ret i32 %result
}

; for HALF PLACE: lo 0 | hi 1
define i32 @__nv_double2${HALF}int(double %x) {
  %halves = bitcast double %x to <2 x i32>
  %result = extractelement <2 x i32> %halves, i32 ${PLACE}
  ret i32 %result
}

define double @__nv_hiloint2double(i32 %high, i32 %low) {
  %half = insertelement <2 x i32> poison, i32 %low, i32 0
  %halves = insertelement <2 x i32> %half, i32 %high, i32 1
  %result = bitcast <2 x i32> %halves to double
  ret double %result
}

define float @__nv_double2float_rn(double %x) {
  %result = fptrunc double %x to float
  ret float %result
}

; for TYPE T: f32 float | f64 double
define ${T} @math.norm3d.${TYPE}(${T} %x, ${T} %y, ${T} %z) {
  %flat = call ${T} @math.hypot.${TYPE}(${T} %x, ${T} %y)
  %result = call ${T} @math.hypot.${TYPE}(${T} %flat, ${T} %z)
  ret ${T} %result
}

; for TYPE T: f32 float | f64 double
define ${T} @math.rhypot.${TYPE}(${T} %x, ${T} %y) {
  %length = call ${T} @math.hypot.${TYPE}(${T} %x, ${T} %y)
  %result = fdiv ${T} 1.0, %length
  ret ${T} %result
}
