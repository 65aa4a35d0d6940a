; Runs one stretch of a kernel for the threads of a block. The innermost loop is the one that gets vectorised. A
; thread runs if it is in %state, or in a later one that comes before the end of the sweep; where lanes meet, it
; runs if kiln.host.gather chose it.
define void @${REGION}(ptr %worker, ptr noalias dereferenceable(${ARGUMENT_BYTES}) %arguments, ptr "kiln.cached" %shared, ptr noalias "kiln.cached" %spills, ptr %locals, ptr noalias dereferenceable(4096) %states, i32 %state) noinline ${SIZE} {
entry:
  %at.3 = getelementptr i32, ptr %worker, i32 3
  %at.4 = getelementptr i32, ptr %worker, i32 4
  %at.5 = getelementptr i32, ptr %worker, i32 5
  %at.6 = getelementptr i32, ptr %worker, i32 6
  %at.7 = getelementptr i32, ptr %worker, i32 7
  %at.8 = getelementptr i32, ptr %worker, i32 8
  %at.9 = getelementptr i32, ptr %worker, i32 9
  %at.10 = getelementptr i32, ptr %worker, i32 10
  %at.11 = getelementptr i32, ptr %worker, i32 11
  %block.x = load i32, ptr %at.3, !range !{i32 0, i32 2147483647}
  %block.y = load i32, ptr %at.4, !range !{i32 0, i32 2147483647}
  %block.z = load i32, ptr %at.5, !range !{i32 0, i32 2147483647}
  %size.x = load i32, ptr %at.6, !range !{i32 1, i32 1025}
  %size.y = load i32, ptr %at.7, !range !{i32 1, i32 1025}
  %size.z = load i32, ptr %at.8, !range !{i32 1, i32 1025}
  %grid.x = load i32, ptr %at.9
  %grid.y = load i32, ptr %at.10
  %grid.z = load i32, ptr %at.11
  %sweep = sub i32 ${SWEEP_END}, ${STATE}
  %span = call i32 @llvm.smax.i32(i32 %sweep, i32 1)
  br label %row
row:
  %y = phi i32 [ 0, %entry ], [ %y.next, %row.end ]
  %z = phi i32 [ 0, %entry ], [ %z.next, %row.end ]
  %first = phi i32 [ 0, %entry ], [ %first.next, %row.end ]
  br label %thread
thread:
  %x = phi i32 [ 0, %row ], [ %x.next, %thread.end ]
  %number = add nuw nsw i32 %first, %x
  %slot = getelementptr inbounds i32, ptr %states, i32 %number
  %current = load i32, ptr %slot
  %beyond = sub i32 %current, ${STATE}
  %swept = icmp ult i32 %beyond, %span
  %byte = lshr i32 %number, 3
  %active = getelementptr %Worker, ptr %worker, i32 0, i32 4
  %byte.slot = getelementptr i8, ptr %active, i32 %byte
  %bits = load i8, ptr %byte.slot
  %number.low = trunc i32 %number to i8
  %place = and i8 %number.low, 7
  %bit = lshr i8 %bits, %place
  %chosen = trunc i8 %bit to i1
  %due = select i1 ${GATHERED}, i1 %chosen, i1 %swept
  %runs = or i1 %due, ${ALL_RUN}
  br i1 %runs, label %run, label %thread.end
run:
  %reached = call i32 @${BODY}(i32 %x, i32 %y, i32 %z, i32 %block.x, i32 %block.y, i32 %block.z, i32 %size.x, i32 %size.y, i32 %size.z, i32 %grid.x, i32 %grid.y, i32 %grid.z, i32 %number, ptr %worker, ptr %arguments, ptr %shared, ptr %spills, ptr %locals, i32 ${FIXED_STATE}, i32 %current)
  br i1 ${PAUSES}, label %note, label %thread.end
note:
  store i32 %reached, ptr %slot
  br label %thread.end
thread.end:
  %x.next = add nuw nsw i32 %x, 1
  %more.x = icmp ult i32 %x.next, %size.x
  br i1 %more.x, label %thread, label %row.end, !llvm.loop !${LOOP}
row.end:
  %first.next = add nuw nsw i32 %first, %size.x
  %y.after = add nuw nsw i32 %y, 1
  %wraps = icmp eq i32 %y.after, %size.y
  %y.next = select i1 %wraps, i32 0, i32 %y.after
  %carry = zext i1 %wraps to i32
  %z.next = add nuw nsw i32 %z, %carry
  %more = icmp ult i32 %z.next, %size.z
  br i1 %more, label %row, label %return
return:
  ret void
}

; Unrolling a loop over threads costs more compile time than it saves.
!${LOOP} = distinct !{!${LOOP}, !{!"llvm.loop.unroll.disable"}, !{!"llvm.loop.interleave.count", i32 1}, !{!"llvm.loop.vectorize.width", i32 ${WIDTH}}}
