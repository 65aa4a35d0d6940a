package dev.kiln.nvptx;

import dev.kiln.llvm.IrModule;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The {@code kiln.*} operations in terms of NVVM's intrinsics. */
final class PortableDefinitions {
    private static final String INDEX = """
            declare i32 @REGISTER()
            define i32 @NAME() {
              %value = call i32 @REGISTER()
              ret i32 %value
            }
            """;

    // These ballots and shuffles span whichever lanes are active, and serve only where Warps' cannot. PTX wraps a
    // distance of 32 or more, and leaves the value of an inactive lane undefined: so the source lane is worked out
    // here.
    private static final String SUBGROUP = """
            declare void @llvm.nvvm.barrier0()
            declare i32 @llvm.nvvm.activemask()
            declare i32 @llvm.nvvm.vote.ballot.sync(i32, i1)
            declare i32 @llvm.nvvm.shfl.sync.idx.i32(i32, i32, i32, i32)

            define void @kiln.barrier() {
              call void @llvm.nvvm.barrier0()
              ret void
            }

            define i32 @kiln.subgroup_size() {
              ret i32 32
            }

            define i64 @kiln.ballot(i1 %vote) {
              %active = call i32 @llvm.nvvm.activemask()
              %bits = call i32 @llvm.nvvm.vote.ballot.sync(i32 %active, i1 %vote)
              %wide = zext i32 %bits to i64
              ret i64 %wide
            }

            define internal i32 @kiln.read_lane(i32 %value, i32 %lane, i32 %distance) {
              %active = call i32 @llvm.nvvm.activemask()
              %wrapped = and i32 %lane, 31
              %read = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 %active, i32 %value, i32 %wrapped, i32 31)
              %both = or i32 %lane, %distance
              %inside = icmp ult i32 %both, 32
              %bit = shl i32 1, %wrapped
              %wanted = select i1 %inside, i32 %bit, i32 0
              %present = and i32 %active, %wanted
              %valid = icmp ne i32 %present, 0
              %result = select i1 %valid, i32 %read, i32 %value
              ret i32 %result
            }

            define i32 @kiln.shuffle.idx(i32 %value, i32 %lane) {
              %source = and i32 %lane, 31
              %result = call i32 @kiln.read_lane(i32 %value, i32 %source, i32 0)
              ret i32 %result
            }
            """;

    private static final String RELATIVE_SHUFFLE = """
            define i32 @kiln.shuffle.NAME(i32 %value, i32 %distance) {
              %lane = call i32 @kiln.lane_id()
              %source = OPERATION i32 %lane, %distance
              %result = call i32 @kiln.read_lane(i32 %value, i32 %source, i32 %distance)
              ret i32 %result
            }
            """;

    private static final String WARP_BARRIER = """
            declare i64 @kiln.lanes() convergent

            define void @kiln.subgroup_barrier() {
              %lanes = call i64 @kiln.lanes()
              %members = trunc i64 %lanes to i32
              call void @llvm.nvvm.bar.warp.sync(i32 %members)
              ret void
            }
            """;

    private static final String MATCH = """
            define i64 @kiln.NAME(TYPE %value) {
              %lanes = call i64 @kiln.lanes()
              %members = trunc i64 %lanes to i32
              %peers = call i32 @llvm.nvvm.match.any.sync.TYPE(i32 %members, TYPE %value)
              %wide = zext i32 %peers to i64
              ret i64 %wide
            }
            """;

    /** The special register of each operation that only reads one. */
    private static final Map<String, String> REGISTERS = registers();

    static final String IR = indices()
            + SUBGROUP
            + Warps.OPERATIONS
            + WARP_BARRIER
            + shuffle("up", "sub")
            + shuffle("down", "add")
            + shuffle("xor", "xor");

    static final String WITH_DOT = IR + """
            define i32 @kiln.dot4(i32 %a, i32 %b, i32 %sum) {
              %result = call i32 @llvm.nvvm.idp4a.s.s(i32 %a, i32 %b, i32 %sum)
              ret i32 %result
            }
            """;

    static final String WITH_MATCH = WITH_DOT + match("match", "i32") + match("match.i64", "i64");

    private PortableDefinitions() {}

    private static String match(String name, String type) {
        return MATCH.replace("NAME", name).replace("TYPE", type);
    }

    /** Calls the intrinsics directly where the module reads an index. Linking and inlining a dozen functions costs more. */
    static void readRegisters(IrModule module) {
        for (String symbol : module.undefinedSymbols()) {
            String register = REGISTERS.get(symbol);
            if (register != null) {
                module.redirectCalls(symbol, register);
            }
        }
    }

    private static Map<String, String> registers() {
        String read = "llvm.nvvm.read.ptx.sreg.";
        Map<String, String> registers = new TreeMap<>(Map.of("kiln.lane_id", read + "laneid"));
        for (String axis : List.of(".x", ".y", ".z")) {
            registers.put("kiln.thread_id" + axis, read + "tid" + axis);
            registers.put("kiln.block_id" + axis, read + "ctaid" + axis);
            registers.put("kiln.block_dim" + axis, read + "ntid" + axis);
            registers.put("kiln.grid_dim" + axis, read + "nctaid" + axis);
        }
        return registers;
    }

    private static String indices() {
        var text = new StringBuilder();
        for (var register : REGISTERS.entrySet()) {
            text.append(INDEX.replace("NAME", register.getKey()).replace("REGISTER", register.getValue()));
        }
        return text.toString();
    }

    private static String shuffle(String name, String operation) {
        return RELATIVE_SHUFFLE.replace("NAME", name).replace("OPERATION", operation);
    }
}
