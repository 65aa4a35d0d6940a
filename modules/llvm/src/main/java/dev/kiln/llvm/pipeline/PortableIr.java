package dev.kiln.llvm.pipeline;

import dev.kiln.target.PortableOperation;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The functions of portable IR. */
final class PortableIr {
    static final SortedMap<String, Operation> OPERATIONS = operations();

    /** A function's type, as LLVM prints it, and the group that a target must support for it. */
    record Operation(String type, PortableOperation group) {}

    private PortableIr() {}

    private static SortedMap<String, Operation> operations() {
        SortedMap<String, Operation> all = new TreeMap<>();
        for (String index : List.of("thread_id", "block_id", "block_dim", "grid_dim")) {
            for (String axis : List.of(".x", ".y", ".z")) {
                all.put("kiln." + index + axis, new Operation("i32 ()", PortableOperation.INDICES));
            }
        }
        all.put("kiln.barrier", new Operation("void ()", PortableOperation.BARRIER));
        all.put("kiln.lane_id", new Operation("i32 ()", PortableOperation.SUBGROUP));
        all.put("kiln.subgroup_size", new Operation("i32 ()", PortableOperation.SUBGROUP));
        all.put("kiln.ballot", new Operation("i64 (i1)", PortableOperation.SUBGROUP));
        for (String mode : List.of("idx", "up", "down", "xor")) {
            all.put("kiln.shuffle." + mode, new Operation("i32 (i32, i32)", PortableOperation.SUBGROUP));
        }
        return Collections.unmodifiableSortedMap(all);
    }
}
