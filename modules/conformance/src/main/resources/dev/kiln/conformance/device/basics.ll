; Small kernels for the cases about arguments, memory and ordering.

%triple = type { i32, i32, double }

define void @echo(i8 %a, i64 %b, i16 %c, double %d, ptr %out, i8 %e) "kiln.kernel" {
  %wide.a = sext i8 %a to i64
  %wide.c = sext i16 %c to i64
  %address = ptrtoint ptr %out to i64
  %wide.e = sext i8 %e to i64
  store i64 %wide.a, ptr %out
  %at1 = getelementptr i64, ptr %out, i64 1
  store i64 %b, ptr %at1
  %at2 = getelementptr i64, ptr %out, i64 2
  store i64 %wide.c, ptr %at2
  %at3 = getelementptr i64, ptr %out, i64 3
  store double %d, ptr %at3
  %at4 = getelementptr i64, ptr %out, i64 4
  store i64 %address, ptr %at4
  %at5 = getelementptr i64, ptr %out, i64 5
  store i64 %wide.e, ptr %at5
  ret void
}

define void @echo_struct(i32 %first, ptr byval(%triple) align 16 %struct, ptr %out) "kiln.kernel" {
  %ints = load i64, ptr %struct
  %field = getelementptr %triple, ptr %struct, i32 0, i32 2
  %real = load double, ptr %field
  %wide = sext i32 %first to i64
  store i64 %wide, ptr %out
  %at1 = getelementptr i64, ptr %out, i64 1
  store i64 %ints, ptr %at1
  %at2 = getelementptr i64, ptr %out, i64 2
  store double %real, ptr %at2
  ret void
}

define void @nothing() "kiln.kernel" {
  ret void
}

define void @put(ptr %out, i64 %index, float %value) "kiln.kernel" {
  %to = getelementptr float, ptr %out, i64 %index
  store float %value, ptr %to
  ret void
}

; to[i] += from[i], for i < n.
define void @add(ptr %from, ptr %to, i32 %n) "kiln.kernel" {
  %t = call i32 @kiln.thread_id.x()
  %b = call i32 @kiln.block_id.x()
  %width = call i32 @kiln.block_dim.x()
  %base = mul i32 %b, %width
  %i = add i32 %base, %t
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %work, label %done

work:
  %source = getelementptr i32, ptr %from, i32 %i
  %target = getelementptr i32, ptr %to, i32 %i
  %x = load i32, ptr %source
  %y = load i32, ptr %target
  %sum = add i32 %x, %y
  store i32 %sum, ptr %target
  br label %done

done:
  ret void
}

; Stirs a seed for many rounds, and only then reads from[0] and writes out[0] and out[1].
define void @slow(ptr %from, ptr %out, i32 %rounds) "kiln.kernel" {
entry:
  br label %round

round:
  %count = phi i32 [ 0, %entry ], [ %next, %round ]
  %state = phi i32 [ 1, %entry ], [ %stirred, %round ]
  %high = lshr i32 %state, 15
  %mixed = xor i32 %state, %high
  %stirred = mul i32 %mixed, 1664525
  %next = add i32 %count, 1
  %more = icmp slt i32 %next, %rounds
  br i1 %more, label %round, label %done

done:
  %second = getelementptr i32, ptr %out, i32 1
  store volatile i32 %stirred, ptr %second
  %value = load i32, ptr %from
  store volatile i32 %value, ptr %out
  ret void
}

declare i32 @kiln.thread_id.x()
declare i32 @kiln.block_id.x()
declare i32 @kiln.block_dim.x()
