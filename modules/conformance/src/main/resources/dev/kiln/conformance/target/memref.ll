define void @clear(ptr %allocated, ptr %aligned, i64 %offset, i64 %size, i64 %stride) "kiln.kernel" "kiln.signature"="memref<8xf32>" {
  %to = getelementptr float, ptr %aligned, i64 %offset
  store float 0.0, ptr %to
  ret void
}
