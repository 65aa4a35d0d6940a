package dev.kiln.opencl.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The portable operations, in terms of the functions {@code spirv.*}, each of which is one instruction. */
final class Definitions {
    /** A block is a work-group of the same shape. */
    static final String SHAPED_BLOCKS = indices("block.thread", "local_id") + indices("block.size", "group_size") + """
            define i32 @block.rank() {
              %x = call i32 @block.thread.x()
              %y = call i32 @block.thread.y()
              %z = call i32 @block.thread.z()
              %width = call i32 @block.size.x()
              %height = call i32 @block.size.y()
              %rows = mul i32 %z, %height
              %row = add i32 %rows, %y
              %before = mul i32 %row, %width
              %rank = add i32 %before, %x
              ret i32 %rank
            }
            """;

    /** A block is one row of work-items. */
    static final String FLAT_BLOCKS = read("flat-blocks.ll");

    private static final String PORTABLE = read("portable.ll")
            + read("fault.ll")
            + indices("kiln.block_id", "group_id")
            + indices("kiln.grid_dim", "group_count");

    private static final String ATOMIC_CLAIM = """
            define internal i1 @claim(ptr %record, i32 %site) {
              %swap = cmpxchg ptr %record, i32 0, i32 %site monotonic monotonic
              %first = extractvalue { i32, i1 } %swap, 1
              ret i1 %first
            }
            """;

    /** A failure is never lost, but two at once may mix their details. */
    private static final String PLAIN_CLAIM = """
            define internal i1 @claim(ptr %record, i32 %site) {
              %earlier = load volatile i32, ptr %record, align 4
              %first = icmp eq i32 %earlier, 0
              %kept = select i1 %first, i32 %site, i32 %earlier
              store volatile i32 %kept, ptr %record, align 4
              ret i1 %first
            }
            """;

    private Definitions() {}

    static String portable(int subgroupSize, boolean hostAtomics) {
        return PORTABLE + (hostAtomics ? ATOMIC_CLAIM : PLAIN_CLAIM) + "define i32 @kiln.subgroup_size() { ret i32 "
                + subgroupSize + " }\n";
    }

    private static String indices(String name, String instruction) {
        var ir = new StringBuilder("declare i64 @spirv." + instruction + "(i32) nounwind willreturn memory(none)\n");
        for (int axis = 0; axis < 3; axis++) {
            ir.append("""
                    define i32 @%s.%c() {
                      %%wide = call i64 @spirv.%s(i32 %d)
                      %%index = trunc i64 %%wide to i32
                      ret i32 %%index
                    }
                    """.formatted(name, "xyz".charAt(axis), instruction, axis));
        }
        return ir.toString();
    }

    private static String read(String file) {
        try (InputStream in = requireNonNull(Definitions.class.getResourceAsStream(file), file)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
