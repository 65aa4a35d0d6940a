define void @math(ptr %floats, ptr %doubles) "kiln.kernel" {
  %x = load float, ptr %floats
  %x1 = call float @llvm.tanh.f32(float %x)
  %x2 = call float @llvm.exp.f32(float %x1)
  %x3 = call float @llvm.pow.f32(float %x2, float %x)
  %x4 = call float @llvm.sin.f32(float %x3)
  store float %x4, ptr %floats
  %y = load double, ptr %doubles
  %y1 = call double @llvm.tanh.f64(double %y)
  %y2 = call double @llvm.exp.f64(double %y1)
  %y3 = call double @llvm.pow.f64(double %y2, double %y)
  %y4 = call double @llvm.sin.f64(double %y3)
  store double %y4, ptr %doubles
  ret void
}
