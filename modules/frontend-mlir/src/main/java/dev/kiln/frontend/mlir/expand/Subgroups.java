package dev.kiln.frontend.mlir.expand;

import dev.kiln.frontend.mlir.syntax.AddedFunctions;
import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.frontend.mlir.syntax.Template;
import dev.kiln.frontend.mlir.syntax.Type;
import java.util.Optional;

/** The subgroup operations that MLIR converts for one vendor, for neither, or only when every lane is present. */
final class Subgroups {
    private static final Template ID = new Template("""
            func.func private ${name}() -> index {
              %size = ${size}
              %x = gpu.block_dim x
              %y = gpu.block_dim y
              %i = gpu.thread_id x
              %j = gpu.thread_id y
              %k = gpu.thread_id z
              %flat = affine.apply affine_map<(i, j, k)[x, y] -> ((k * y + j) * x + i)>(%i, %j, %k)[%x, %y]
              %id = arith.divui %flat, %size : index
              return %id : index
            }""");

    private static final Template COUNT = new Template("""
            func.func private ${name}() -> index {
              %size = ${size}
              %x = gpu.block_dim x
              %y = gpu.block_dim y
              %z = gpu.block_dim z
              %area = arith.muli %x, %y : index
              %threads = arith.muli %area, %z : index
              %count = arith.ceildivui %threads, %size : index
              return %count : index
            }""");

    /** The hardware moves 32 bits at a time. The bit casts go through a type that is a whole number of words. */
    private static final Template SHUFFLE = new Template("""
            func.func private ${name}(%value: ${T}, %by: i32, %width: i32) -> (${T}, i1) {
              %bits = llvm.bitcast %value : ${T} to ${Bits}
              %padded = ${widen} %bits : ${Bits} to ${Padded}
              %words0 = llvm.bitcast %padded : ${Padded} to ${Words}
              ${each word}
              %moved = llvm.bitcast %words${count} : ${Words} to ${Padded}
              %trimmed = ${narrow} %moved : ${Padded} to ${Bits}
              %result = llvm.bitcast %trimmed : ${Bits} to ${T}
              return %result, %valid0 : ${T}, i1
            }""");

    private static final Template SHUFFLE_WORD = new Template("""
            %own${n} = vector.extract %words${n}[${n}] : i32 from ${Words}
            %other${n}, %valid${n} = gpu.shuffle ${mode} %own${n}, %by, %width : i32
            %words${next} = vector.insert %other${n}, %words${n}[${n}] : i32 into ${Words}
            """);

    private static final Template REDUCE = new Template("""
            func.func private ${name}(%value: ${T}) -> ${T} {
              %size = ${size}
              %width = arith.index_cast %size : index to i32
              %stride = arith.constant ${stride} : i32
              %span = arith.constant ${span} : i32
              %end = arith.minui %span, %width : i32
              %true = arith.constant true
              %lanes = llvm.call_intrinsic "${ballot}"(%true) : (i1) -> ${Mask}
              %present = llvm.intr.ctpop(%lanes) : (${Mask}) -> ${Mask}
              %all = arith.index_castui %size : index to ${Mask}
              %whole = arith.cmpi eq, %present, %all : ${Mask}
              %result = scf.if %whole -> ${T} {
                ${with every lane}
              } else {
                ${with some lanes}
              }
              return %result : ${T}
            }""");

    /** A butterfly: in each round, two groups of lanes that each know their own total exchange and combine them. */
    private static final Template ROUNDS = new Template("""
            %total, %last = scf.while (%a = %value, %n = %stride) : (${T}, i32) -> (${T}, i32) {
              %more = arith.cmpi ult, %n, %end : i32
              scf.condition(%more) %a, %n : ${T}, i32
            } do {
            ^bb0(%own: ${T}, %by: i32):
              ${find peer}
              %peer, %valid = func.call ${shuffle}(%own, %source, %width) : (${T}, i32, i32) -> (${T}, i1)
              %both = arith.${combine} %own, %peer : ${T}
              %kept = arith.select %found, %both, %own : ${T}
              %next = arith.addi %by, %by : i32
              scf.yield %kept, %next : ${T}, i32
            }
            scf.yield %total : ${T}""");

    private static final String OPPOSITE_LANE = """
            %source = arith.bitcast %by : i32 to i32
            %found = arith.constant true""";

    /** Every lane of the opposite group has that group's total, so the first one that is present will do. */
    private static final String FIRST_OF_OPPOSITE_GROUP = """
            %index = gpu.lane_id
            %lane = arith.index_cast %index : index to i32
            %opposite = arith.xori %lane, %by : i32
            %varying = arith.subi %by, %stride : i32
            %within = arith.andi %opposite, %varying : i32
            %start = arith.subi %opposite, %within : i32
            %shift = arith.index_castui %start : i32 to index
            %skipped = arith.index_castui %shift : index to ${Mask}
            %onward = arith.shrui %lanes, %skipped : ${Mask}
            %pattern = arith.constant ${pattern} : ${Mask}
            %cluster = arith.andi %onward, %pattern : ${Mask}
            %zeros = "llvm.intr.cttz"(%cluster) <{is_zero_poison = false}> : (${Mask}) -> ${Mask}
            %count = arith.index_castui %zeros : ${Mask} to index
            %offset = arith.index_castui %count : index to i32
            %found = arith.cmpi ult, %offset, %by : i32
            %first = arith.addi %start, %offset : i32
            %source = arith.select %found, %first, %lane : i32""";

    private static final int WORD = 32;

    private final AddedFunctions functions;
    private final boolean rocdl;

    Subgroups(AddedFunctions functions, boolean rocdl) {
        this.functions = functions;
        this.rocdl = rocdl;
    }

    /** Returns the operation that gives the size. NVVM's subgroups have 32 lanes; only ROCDL can ask. */
    String size() {
        return rocdl ? "gpu.subgroup_size : index" : "arith.constant 32 : index";
    }

    Template id() {
        return ID.with("size", size());
    }

    Template count() {
        return COUNT.with("size", size());
    }

    /** NVVM's conversion takes only i32 and f32. */
    Optional<Template> shuffle(Operation shuffle) {
        Type type = shuffle.operand(0).type();
        boolean converted = rocdl || (type.shape().isEmpty() && type.bits() == WORD);
        return converted || type.bits() == 0 ? Optional.empty() : Optional.of(shuffle(shuffle.keyword("mode"), type));
    }

    Optional<Template> reduction(Operation reduce) {
        Type type = reduce.result().type();
        int lanes = rocdl ? 64 : 32;
        long stride = reduce.number("cluster_stride", 1);
        long span = stride * reduce.number("cluster_size", lanes);
        if (type.bits() == 0 || span > lanes) {
            return Optional.empty();
        }
        long pattern = 0;
        for (int lane = 0; lane < lanes; lane += (int) stride) {
            pattern |= 1L << lane;
        }
        return Optional.of(REDUCE.with("with every lane", rounds(OPPOSITE_LANE, "xor", type))
                .with("with some lanes", rounds(FIRST_OF_OPPOSITE_GROUP, "idx", type))
                .with("size", size())
                .with("stride", stride)
                .with("span", span)
                .with("pattern", pattern)
                .with("combine", combiner(reduce.keyword("op"), type))
                .with("ballot", rocdl ? "llvm.amdgcn.ballot" : "llvm.nvvm.vote.ballot")
                .with("Mask", Type.integer(lanes))
                .with("T", type));
    }

    private Template rounds(String findPeer, String mode, Type type) {
        return ROUNDS.with("find peer", findPeer).with("shuffle", functions.define("shuffle", shuffle(mode, type)));
    }

    private static String combiner(String kind, Type type) {
        return switch (kind) {
            case "add", "mul" -> kind + (type.element().text().startsWith("i") ? "i" : "f");
            case "and", "or", "xor" -> kind + "i";
            default -> kind;
        };
    }

    private static Template shuffle(String mode, Type type) {
        int words = Math.ceilDiv(type.bits(), WORD);
        boolean padded = type.bits() % WORD != 0;
        var each = new StringBuilder();
        for (int word = 0; word < words; word++) {
            each.append(SHUFFLE_WORD.with("n", word).with("next", word + 1));
        }
        return SHUFFLE.with("each word", each)
                .with("mode", mode)
                .with("count", words)
                .with("widen", padded ? "arith.extui" : "arith.bitcast")
                .with("narrow", padded ? "arith.trunci" : "arith.bitcast")
                .with("Bits", Type.integer(type.bits()))
                .with("Padded", Type.integer(words * WORD))
                .with("Words", "vector<" + words + "xi32>")
                .with("T", type);
    }
}
