; Records a failed check. Definitions.java appends @claim. A compiler that makes vectors of a subgroup copies each store for
; every lane, so all the checks share one copy of this.

define i1 @kiln.fault.claim(ptr %record, i32 %site, i64 %index, i64 %length) {
  call void @report(ptr %record, i32 %site, i64 %index, i64 %length)
  ret i1 false
}

define internal void @report(ptr %record, i32 %site, i64 %index, i64 %length) noinline {
  %first = call i1 @claim(ptr %record, i32 %site)
  br i1 %first, label %describe, label %done
describe:
  call void @kiln.fault.describe(ptr %record, i32 %site, i64 %index, i64 %length)
  br label %done
done:
  ret void
}

declare void @kiln.fault.describe(ptr, i32, i64, i64)
