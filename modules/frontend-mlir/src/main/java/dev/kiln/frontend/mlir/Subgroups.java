package dev.kiln.frontend.mlir;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Spells out, each on its own line, the subgroup operations that MLIR converts for one vendor or for neither. */
final class Subgroups {
    private static final Pattern OPERATION = Pattern.compile(
            "\\bgpu\\.(?:(subgroup_size|subgroup_id|num_subgroups)(?:\\s++upper_bound\\s++\\d++)?\\s*+:\\s*+index"
                    + "|subgroup_reduce\\s++(\\w++)\\s++(%[\\w.$#-]++)(?:\\s++uniform)?"
                    + "\\s*+:\\s*+\\(([if](?:32|64))\\)\\s*+->\\s*+\\(?\\4\\b\\)?)");

    private static final String ID = """
            %kiln.x = gpu.block_dim x  %kiln.y = gpu.block_dim y
            %kiln.i = gpu.thread_id x  %kiln.j = gpu.thread_id y  %kiln.k = gpu.thread_id z
            %kiln.flat = affine.apply affine_map<(i, j, k)[x, y] -> ((k * y + j) * x + i)>
                (%kiln.i, %kiln.j, %kiln.k)[%kiln.x, %kiln.y]
            %kiln.result = arith.divui %kiln.flat, %kiln.size : index
            """;

    private static final String COUNT = """
            %kiln.x = gpu.block_dim x  %kiln.y = gpu.block_dim y  %kiln.z = gpu.block_dim z
            %kiln.area = arith.muli %kiln.x, %kiln.y : index
            %kiln.all = arith.muli %kiln.area, %kiln.z : index
            %kiln.result = arith.ceildivui %kiln.all, %kiln.size : index
            """;

    /** Each step doubles the groups of lanes that know their own total. */
    private static final String STEPS = """
            %kiln.total, %kiln.end = scf.while (%kiln.a = VALUE, %kiln.n = %kiln.one) : (TYPE, i32) -> (TYPE, i32) {
              %kiln.more = arith.cmpi ult, %kiln.n, %kiln.width : i32
              scf.condition(%kiln.more) %kiln.a, %kiln.n : TYPE, i32
            } do { ^bb0(%kiln.mine: TYPE, %kiln.by: i32):
              PEER
              %kiln.pair = vector.from_elements %kiln.mine, %kiln.peer : vector<2xTYPE>
              %kiln.both = vector.reduction <KIND>, %kiln.pair : vector<2xTYPE> into TYPE
              %kiln.kept = arith.select %kiln.found, %kiln.both, %kiln.mine : TYPE
              %kiln.next = arith.addi %kiln.by, %kiln.by : i32
              scf.yield %kiln.kept, %kiln.next : TYPE, i32
            }
            scf.yield %kiln.total : TYPE
            """;

    private static final String OPPOSITE_LANE = """
            %kiln.peer, %kiln.valid = gpu.shuffle xor %kiln.mine, %kiln.by, %kiln.width : TYPE
            %kiln.found = arith.constant true
            """;

    /** Where lanes are missing, any that is present speaks for the opposite group. */
    private static final String FIRST_OF_OPPOSITE_GROUP = """
            %kiln.index = gpu.lane_id  %kiln.lane = arith.index_cast %kiln.index : index to i32
            %kiln.opposite = arith.xori %kiln.lane, %kiln.by : i32
            %kiln.within = arith.remui %kiln.opposite, %kiln.by : i32
            %kiln.start = arith.subi %kiln.opposite, %kiln.within : i32
            %kiln.shift = arith.index_castui %kiln.start : i32 to index
            %kiln.skipped = arith.index_castui %kiln.shift : index to MASK
            %kiln.onward = arith.shrui %kiln.lanes, %kiln.skipped : MASK
            %kiln.zeros = "llvm.intr.cttz"(%kiln.onward) <{is_zero_poison = false}> : (MASK) -> MASK
            %kiln.count = arith.index_castui %kiln.zeros : MASK to index
            %kiln.offset = arith.index_castui %kiln.count : index to i32
            %kiln.found = arith.cmpi ult, %kiln.offset, %kiln.by : i32
            %kiln.first = arith.addi %kiln.start, %kiln.offset : i32
            %kiln.source = arith.select %kiln.found, %kiln.first, %kiln.lane : i32
            %kiln.peer, %kiln.valid = gpu.shuffle idx %kiln.mine, %kiln.source, %kiln.width : TYPE
            """;

    private static final String REDUCE = """
            %kiln.one = arith.constant 1 : i32  %kiln.yes = arith.constant true
            %kiln.width = arith.index_cast %kiln.size : index to i32
            %kiln.lanes = llvm.call_intrinsic "BALLOT"(%kiln.yes) : (i1) -> MASK
            %kiln.present = llvm.intr.ctpop(%kiln.lanes) : (MASK) -> MASK
            %kiln.all = arith.index_castui %kiln.size : index to MASK
            %kiln.whole = arith.cmpi eq, %kiln.present, %kiln.all : MASK
            %kiln.result = scf.if %kiln.whole -> TYPE {
            """ + STEPS.replace("PEER", OPPOSITE_LANE) + "} else { "
            + STEPS.replace("PEER", FIRST_OF_OPPOSITE_GROUP) + "} ";

    private Subgroups() {}

    /** NVVM's subgroups have 32 lanes; only ROCDL can ask. */
    static String expand(String text, boolean rocdl) {
        return Syntax.replace(text, OPERATION, operation -> expand(operation, rocdl));
    }

    private static String expand(MatchResult operation, boolean rocdl) {
        String size = rocdl ? "gpu.subgroup_size : index" : "arith.constant 32 : index";
        if (operation.group(1) == null) {
            String type = operation.group(4);
            String body = REDUCE.replace("TYPE", type)
                    .replace("KIND", operation.group(2))
                    .replace("MASK", rocdl ? "i64" : "i32")
                    .replace("BALLOT", rocdl ? "llvm.amdgcn.ballot" : "llvm.nvvm.vote.ballot");
            return region(type, size, body.replace("VALUE", operation.group(3)));
        }
        return switch (operation.group(1)) {
            case "subgroup_size" -> size;
            case "subgroup_id" -> region("index", size, ID);
            default -> region("index", size, COUNT);
        };
    }

    private static String region(String type, String size, String body) {
        return "scf.execute_region -> " + type + " { %kiln.size = " + size + " " + body.replace('\n', ' ')
                + "scf.yield %kiln.result : " + type + " }";
    }
}
