; Fails an index check as the kernel ABI describes, if the index is not below 4.
define void @checked(ptr %out, i64 %index, ptr %fault) "kiln.kernel" "kiln.signature"="ptr<i32>, i64, fault"
    "kiln.property.fault-sites"="index|com.example.Checked|run|Checked.java|17" {
  %inside = icmp ult i64 %index, 4
  br i1 %inside, label %write, label %fail

write:
  %to = getelementptr i32, ptr %out, i64 %index
  store i32 1, ptr %to
  ret void

fail:
  %race = cmpxchg ptr %fault, i32 0, i32 1 monotonic monotonic
  %won = extractvalue { i32, i1 } %race, 1
  br i1 %won, label %describe, label %done

describe:
  %at.index = getelementptr i8, ptr %fault, i64 8
  store i64 %index, ptr %at.index
  %at.length = getelementptr i8, ptr %fault, i64 16
  store i64 4, ptr %at.length
  br label %done

done:
  ret void
}
