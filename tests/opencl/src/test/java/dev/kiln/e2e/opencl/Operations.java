package dev.kiln.e2e.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A kernel that applies lines of IR to each pair of some numbers, and stores the bits of every result. */
final class Operations {
    private final List<String> names = new ArrayList<>();
    private final StringBuilder body = new StringBuilder();

    /** The lines that follow see their two operands as {@code %a} and {@code %b}, and {@code %m} is 16 bytes of memory. */
    Operations(String type) {
        body.append(fromBits("%a", type, "%first")).append(fromBits("%b", type, "%second"));
    }

    private static int width(String type) {
        return switch (type) {
            case "half", "bfloat" -> 16;
            case "float" -> 32;
            case "double" -> 64;
            default -> Integer.parseInt(type.substring(1));
        };
    }

    private static String fromBits(String name, String type, String bits) {
        String integer = "i" + width(type);
        return "%s.bits = %s i64 %s to %s\n%1$s = bitcast %4$s %1$s.bits to %s\n"
                .formatted(name, width(type) == 64 ? "bitcast" : "trunc", bits, integer, type);
    }

    /** Adds lines between semicolons, of which the last gives a result of this type. Each has its own {@code $x}. */
    void add(String type, String lines) {
        int at = names.size();
        names.add(lines);
        String all = lines.replace("$", "%v" + at + ".").replace("; ", "\n");
        int last = all.lastIndexOf('\n') + 1;
        String integer = "i" + width(type);
        body.append(all, 0, last).append("""
                %%r%1$d = %2$s
                %%nan%1$d = %6$s
                %%b%1$d = bitcast %3$s %%r%1$d to %4$s
                %%w%1$d = %5$s %4$s %%b%1$d to i64
                %%s%1$d = select i1 %%nan%1$d, i64 -1, i64 %%w%1$d
                %%p%1$d = getelementptr i64, ptr %%row, i64 %1$d
                store i64 %%s%1$d, ptr %%p%1$d
                """.formatted(
                        at,
                        all.substring(last),
                        type,
                        integer,
                        width(type) == 64 ? "bitcast" : "zext",
                        type.equals(integer) ? "and i1 0, 0" : "fcmp uno " + type + " %r" + at + ", 0.0"));
    }

    /** Compares the results on a device with those on the host, whose code is LLVM's own. */
    void check(Device device, Device host, long... values) {
        long[] expected = run(host, values);
        long[] actual = run(device, values);
        Map<String, String> wrong = new TreeMap<>();
        for (int i = 0; i < expected.length; i++) {
            int pair = i / names.size();
            if (actual[i] != expected[i]) {
                wrong.putIfAbsent(
                        names.get(i % names.size()),
                        "0x%x for 0x%x and 0x%x, not 0x%x"
                                .formatted(
                                        actual[i],
                                        values[pair / values.length],
                                        values[pair % values.length],
                                        expected[i]));
            }
        }
        assertThat(wrong).isEmpty();
    }

    private long[] run(Device device, long[] values) {
        var module = KernelModule.of("ll", "operations.ll", """
                declare i32 @kiln.block_id.x()
                declare i32 @kiln.block_id.y()
                define void @k(ptr %%in, ptr %%out, ptr %%scratch) "kiln.kernel" {
                %%x = call i32 @kiln.block_id.x()
                %%y = call i32 @kiln.block_id.y()
                %%first.at = getelementptr i64, ptr %%in, i32 %%y
                %%first = load i64, ptr %%first.at
                %%second.at = getelementptr i64, ptr %%in, i32 %%x
                %%second = load i64, ptr %%second.at
                %%row = getelementptr [%1$d x [%2$d x i64]], ptr %%out, i32 %%y, i32 %%x
                %%m = getelementptr [%1$d x [2 x i64]], ptr %%scratch, i32 %%y, i32 %%x
                %3$s
                ret void
                }
                """.formatted(values.length, names.size(), body));
        int pairs = values.length * values.length;
        try (Buffer in = device.upload(values);
                Buffer out = device.upload(new long[pairs * names.size()]);
                Buffer scratch = device.upload(new long[2 * pairs])) {
            device.withOptions(CompileOptions.defaults().withOptLevel(0))
                    .kernel(module)
                    .launch(Grid.blocks(values.length, values.length), in, out, scratch);
            return out.toLongArray();
        }
    }
}
