; The block of a kernel whose threads pause only as they fail. Nothing here is worth the time to optimise it.
define void @${BODY}.block(ptr %worker, ptr %arguments, ptr %shared, ptr %spills, ptr %locals, ptr %states) noinline optnone {
  call void @${BODY}.state0(ptr %worker, ptr %arguments, ptr %shared, ptr %spills, ptr %locals, ptr %states, i32 0)
  br label %pick
pick:
  %lowest = call i32 @kiln.host.pick(ptr %worker, ptr %states, i32 2147483647, ptr null)
  %ended = icmp eq i32 %lowest, -1
  br i1 %ended, label %return, label %sweep
sweep:
  call void @kiln.host.sweep(ptr %worker, ptr %arguments, ptr %shared, ptr %spills, ptr %locals, ptr %states, ptr @${BODY}.failed)
  br label %pick
return:
  ret void
}

; Resumes the thread that kiln.host.sweep has published.
define i32 @${BODY}.failed(ptr %worker, ptr %arguments, ptr %shared, ptr %spills, ptr %locals, i32 %state) noinline optnone {
  %at.1 = getelementptr i32, ptr %worker, i32 1
  %at.2 = getelementptr i32, ptr %worker, i32 2
  %at.3 = getelementptr i32, ptr %worker, i32 3
  %at.4 = getelementptr i32, ptr %worker, i32 4
  %at.5 = getelementptr i32, ptr %worker, i32 5
  %at.6 = getelementptr i32, ptr %worker, i32 6
  %at.7 = getelementptr i32, ptr %worker, i32 7
  %at.8 = getelementptr i32, ptr %worker, i32 8
  %at.9 = getelementptr i32, ptr %worker, i32 9
  %at.10 = getelementptr i32, ptr %worker, i32 10
  %at.11 = getelementptr i32, ptr %worker, i32 11
  %at.12 = getelementptr i32, ptr %worker, i32 12
  %x = load i32, ptr %worker
  %y = load i32, ptr %at.1
  %z = load i32, ptr %at.2
  %block.x = load i32, ptr %at.3
  %block.y = load i32, ptr %at.4
  %block.z = load i32, ptr %at.5
  %size.x = load i32, ptr %at.6
  %size.y = load i32, ptr %at.7
  %size.z = load i32, ptr %at.8
  %grid.x = load i32, ptr %at.9
  %grid.y = load i32, ptr %at.10
  %grid.z = load i32, ptr %at.11
  %number = load i32, ptr %at.12
  %reached = call i32 @${BODY}(i32 %x, i32 %y, i32 %z, i32 %block.x, i32 %block.y, i32 %block.z, i32 %size.x, i32 %size.y, i32 %size.z, i32 %grid.x, i32 %grid.y, i32 %grid.z, i32 %number, ptr %worker, ptr %arguments, ptr %shared, ptr %spills, ptr %locals, i32 -1, i32 %state)
  ret i32 %reached
}
