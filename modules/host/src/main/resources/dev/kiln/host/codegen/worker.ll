; How a kernel's code reaches the %Worker of the CPU thread that runs it.

; runtime.ll defines these two.
@kiln.host.key = external dso_local global i32

declare void @kiln.host.stop(i32, ptr, ptr, i32, ptr) cold noreturn nounwind

declare ptr @pthread_getspecific(i32) nounwind willreturn memory(none)

; A kernel's body gets these three as arguments. Functions that were not inlined into it come here.
define ptr @kiln.host.worker() alwaysinline {
  %key = load i32, ptr @kiln.host.key
  %worker = call ptr @pthread_getspecific(i32 %key)
  ret ptr %worker
}

define i32 @kiln.host.index(i32 %which) alwaysinline {
  %worker = call ptr @kiln.host.worker()
  %slot = getelementptr i32, ptr %worker, i32 %which
  %index = load i32, ptr %slot
  ret i32 %index
}

define ptr @kiln.host.shared() alwaysinline {
  %worker = call ptr @kiln.host.worker()
  %slot = getelementptr %Worker, ptr %worker, i32 0, i32 2
  %shared = load ptr, ptr %slot
  ret ptr %shared
}

; Tells those functions which thread calls them.
define void @kiln.host.publish(ptr %worker, i32 %x, i32 %y, i32 %z, i32 %thread) alwaysinline {
  %y.slot = getelementptr i32, ptr %worker, i32 1
  %z.slot = getelementptr i32, ptr %worker, i32 2
  %thread.slot = getelementptr i32, ptr %worker, i32 12
  store i32 %x, ptr %worker
  store i32 %y, ptr %y.slot
  store i32 %z, ptr %z.slot
  store i32 %thread, ptr %thread.slot
  ret void
}

define void @kiln.host.check_stack(i64 %count, i64 %size) noinline {
  %worker = call ptr @kiln.host.worker()
  %slot = getelementptr %Worker, ptr %worker, i32 0, i32 3
  %limit = load i64, ptr %slot
  %frame = call ptr @llvm.stacksave.p0()
  %top = ptrtoint ptr %frame to i64
  %left = call i64 @llvm.usub.sat.i64(i64 %top, i64 %limit)
  %room = udiv i64 %left, %size
  %fits = icmp ult i64 %count, %room
  br i1 %fits, label %return, label %overflow
overflow:
  call void @kiln.host.stop(i32 ${STACK_OVERFLOW}, ptr null, ptr null, i32 0, ptr null)
  unreachable
return:
  ret void
}

; Makes no code. LLVM's analysis of a loop's accesses gives up as soon as it sees this, and other passes work around it.
define void @kiln.host.opaque() alwaysinline {
  call void asm sideeffect "", ""() nounwind willreturn memory(inaccessiblemem: readwrite)
  ret void
}
