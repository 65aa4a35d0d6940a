; The source of layouts.kiln, which Kiln 0.2.0 wrote and which is never written again:
; kiln compile layouts.ll -t host:x86-64 -t host:x86-64,sanitize -o layouts.kiln
define void @last({i8, {i8, double}} %nested, <3 x float> %vector, ptr %out) "kiln.kernel" {
  %byte = extractvalue {i8, {i8, double}} %nested, 1, 0
  %first = sitofp i8 %byte to float
  %second = extractelement <3 x float> %vector, i32 2
  %next = getelementptr float, ptr %out, i64 1
  store float %first, ptr %out
  store float %second, ptr %next
  ret void
}
