; How sanitized code calls the sanitizer. The class Event explains the arguments.

declare ptr @kiln.host.observe(i64, i32, ptr, ptr, i64)

; Checking defines this one.
declare void @kiln.host.variables()

define ptr @kiln.host.event(i64 %word, i32 %thread, ptr %object, ptr %address, i64 %size) noinline {
  %result = call ptr @kiln.host.observe(i64 %word, i32 %thread, ptr %object, ptr %address, i64 %size)
  %stops = icmp eq ptr %result, inttoptr (i64 -1 to ptr)
  br i1 %stops, label %stop, label %return
stop:
  call void @kiln.host.stop(i32 ${SANITIZER}, ptr null, ptr null, i32 0, ptr null)
  unreachable
return:
  ret ptr %result
}

; An access that belongs to a local variable of %extent bytes. The sanitizer hears of it only if it is wrong.
define ptr @kiln.host.local(i64 %word, i32 %thread, ptr %object, ptr %address, i64 %size, i64 %extent, i64 %low.bits) alwaysinline {
  %start = ptrtoint ptr %object to i64
  %at = ptrtoint ptr %address to i64
  %offset = sub i64 %at, %start
  %room = call i64 @llvm.usub.sat.i64(i64 %extent, i64 %offset)
  %outside = icmp ugt i64 %size, %room
  %odd = and i64 %at, %low.bits
  %misaligned = icmp ne i64 %odd, 0
  %wrong = or i1 %outside, %misaligned
  br i1 %wrong, label %report, label %return
report:
  call ptr @kiln.host.event(i64 ${LOCAL}, i32 %thread, ptr null, ptr %object, i64 %extent) cold
  call ptr @kiln.host.event(i64 %word, i32 %thread, ptr %object, ptr %address, i64 %size) cold
  br label %return
return:
  ret ptr null
}

; AMD code reads its sizes from the two records in the worker.
define void @kiln.host.begin_block(ptr %worker, ptr %shared) noinline {
  %again = call ptr @kiln.host.event(i64 ${BEGIN}, i32 0, ptr null, ptr %shared, i64 0)
  %first = icmp eq ptr %again, null
  br i1 %first, label %declare, label %return
declare:
  %records = getelementptr %Worker, ptr %worker, i32 0, i32 8
  call ptr @kiln.host.event(i64 ${CONSTANT}, i32 0, ptr null, ptr %records, i64 320)
  call void @kiln.host.variables()
  br label %return
return:
  ret void
}

define void @kiln.host.shared_variable(ptr %name, ptr %shared, i64 %offset, i64 %size) alwaysinline {
  %address = getelementptr i8, ptr %shared, i64 %offset
  call ptr @kiln.host.event(i64 ${SHARED}, i32 0, ptr %name, ptr %address, i64 %size)
  ret void
}

; Follows kiln.host.pick.
define void @kiln.host.picked(i32 %state, i32 %first.barrier) alwaysinline {
  %opens = icmp sge i32 %state, %first.barrier
  br i1 %opens, label %barrier, label %return
barrier:
  call ptr @kiln.host.event(i64 ${BARRIER}, i32 0, ptr null, ptr null, i64 0)
  br label %return
return:
  ret void
}

define void @kiln.host.end_block() alwaysinline {
  call ptr @kiln.host.event(i64 ${END}, i32 0, ptr null, ptr null, i64 0)
  ret void
}
