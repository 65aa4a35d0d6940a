; Thread t writes seven functions of in[t] at out[7 t].

define void @math_f32(ptr %in, ptr %out) "kiln.kernel" {
  %t = call i32 @kiln.thread_id.x()
  %from = getelementptr float, ptr %in, i32 %t
  %x = load float, ptr %from
  %sqrt = call float @llvm.sqrt.f32(float %x)
  %sin = call float @llvm.sin.f32(float %x)
  %exp = call float @llvm.exp.f32(float %x)
  %log = call float @llvm.log.f32(float %x)
  %tanh = call float @llvm.tanh.f32(float %x)
  %pow = call float @llvm.pow.f32(float %x, float %x)
  %divide = fdiv float 3.0, %x
  %at0 = getelementptr [7 x float], ptr %out, i32 %t, i32 0
  store float %divide, ptr %at0
  %at1 = getelementptr [7 x float], ptr %out, i32 %t, i32 1
  store float %sqrt, ptr %at1
  %at2 = getelementptr [7 x float], ptr %out, i32 %t, i32 2
  store float %sin, ptr %at2
  %at3 = getelementptr [7 x float], ptr %out, i32 %t, i32 3
  store float %exp, ptr %at3
  %at4 = getelementptr [7 x float], ptr %out, i32 %t, i32 4
  store float %log, ptr %at4
  %at5 = getelementptr [7 x float], ptr %out, i32 %t, i32 5
  store float %tanh, ptr %at5
  %at6 = getelementptr [7 x float], ptr %out, i32 %t, i32 6
  store float %pow, ptr %at6
  ret void
}

define void @math_f64(ptr %in, ptr %out) "kiln.kernel" {
  %t = call i32 @kiln.thread_id.x()
  %from = getelementptr double, ptr %in, i32 %t
  %x = load double, ptr %from
  %sqrt = call double @llvm.sqrt.f64(double %x)
  %sin = call double @llvm.sin.f64(double %x)
  %exp = call double @llvm.exp.f64(double %x)
  %log = call double @llvm.log.f64(double %x)
  %tanh = call double @llvm.tanh.f64(double %x)
  %pow = call double @llvm.pow.f64(double %x, double %x)
  %divide = fdiv double 3.0, %x
  %at0 = getelementptr [7 x double], ptr %out, i32 %t, i32 0
  store double %divide, ptr %at0
  %at1 = getelementptr [7 x double], ptr %out, i32 %t, i32 1
  store double %sqrt, ptr %at1
  %at2 = getelementptr [7 x double], ptr %out, i32 %t, i32 2
  store double %sin, ptr %at2
  %at3 = getelementptr [7 x double], ptr %out, i32 %t, i32 3
  store double %exp, ptr %at3
  %at4 = getelementptr [7 x double], ptr %out, i32 %t, i32 4
  store double %log, ptr %at4
  %at5 = getelementptr [7 x double], ptr %out, i32 %t, i32 5
  store double %tanh, ptr %at5
  %at6 = getelementptr [7 x double], ptr %out, i32 %t, i32 6
  store double %pow, ptr %at6
  ret void
}

declare i32 @kiln.thread_id.x()
declare float @llvm.sqrt.f32(float)
declare float @llvm.sin.f32(float)
declare float @llvm.exp.f32(float)
declare float @llvm.log.f32(float)
declare float @llvm.tanh.f32(float)
declare float @llvm.pow.f32(float, float)
declare double @llvm.sqrt.f64(double)
declare double @llvm.sin.f64(double)
declare double @llvm.exp.f64(double)
declare double @llvm.log.f64(double)
declare double @llvm.tanh.f64(double)
declare double @llvm.pow.f64(double, double)
