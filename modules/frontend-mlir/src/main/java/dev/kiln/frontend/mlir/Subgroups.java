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

    private static final String REDUCE = """
            %kiln.one = arith.constant 1 : i32
            %kiln.width = arith.index_cast %kiln.size : index to i32
            %kiln.result, %kiln.end = scf.while (%kiln.a = VALUE, %kiln.n = %kiln.one) : (TYPE, i32) -> (TYPE, i32) {
              %kiln.more = arith.cmpi ult, %kiln.n, %kiln.width : i32
              scf.condition(%kiln.more) %kiln.a, %kiln.n : TYPE, i32
            } do { ^bb0(%kiln.mine: TYPE, %kiln.by: i32):
              %kiln.peer, %kiln.valid = gpu.shuffle xor %kiln.mine, %kiln.by, %kiln.width : TYPE
              %kiln.pair = vector.from_elements %kiln.mine, %kiln.peer : vector<2xTYPE>
              %kiln.both = vector.reduction <KIND>, %kiln.pair : vector<2xTYPE> into TYPE
              %kiln.next = arith.addi %kiln.by, %kiln.by : i32
              scf.yield %kiln.both, %kiln.next : TYPE, i32
            }
            """;

    private Subgroups() {}

    /** NVVM's subgroups have 32 lanes; only ROCDL can ask. */
    static String expand(String text, boolean rocdl) {
        String size = rocdl ? "gpu.subgroup_size : index" : "arith.constant 32 : index";
        return Syntax.replace(text, OPERATION, operation -> expand(operation, size));
    }

    private static String expand(MatchResult operation, String size) {
        if (operation.group(1) == null) {
            String type = operation.group(4);
            String body = REDUCE.replace("TYPE", type).replace("KIND", operation.group(2));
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
