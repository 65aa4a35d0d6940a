package dev.kiln.target.portable;

import static dev.kiln.target.portable.IrType.Scalar.DOUBLE;
import static dev.kiln.target.portable.IrType.Scalar.FLOAT;
import static dev.kiln.target.portable.IrType.Scalar.I32;
import static dev.kiln.target.portable.IrType.Scalar.I64;
import static dev.kiln.target.portable.IrType.Scalar.VOID;

import dev.kiln.target.portable.Overload.Form;
import org.jspecify.annotations.Nullable;

/** The overloads and the default expansions of the indices, the subgroup operations, the dot product and the hints. */
final class Overloads {
    static final String GLOBAL_ID = """
              %block = call i32 @kiln.block_id.AXIS()
              %threads = call i32 @kiln.block_dim.AXIS()
              %first = mul i32 %block, %threads
              %thread = call i32 @kiln.thread_id.AXIS()
              %index = add i32 %first, %thread
              ret i32 %index
            """;

    static final String GLOBAL_SIZE = """
              %blocks = call i32 @kiln.grid_dim.AXIS()
              %threads = call i32 @kiln.block_dim.AXIS()
              %size = mul i32 %blocks, %threads
              ret i32 %size
            """;

    static final String DOT4 = """
              %a.bytes = bitcast i32 %a to <4 x i8>
              %b.bytes = bitcast i32 %b to <4 x i8>
              %a.ints = sext <4 x i8> %a.bytes to <4 x i32>
              %b.ints = sext <4 x i8> %b.bytes to <4 x i32>
              %products = mul <4 x i32> %a.ints, %b.ints
              %p0 = extractelement <4 x i32> %products, i32 0
              %p1 = extractelement <4 x i32> %products, i32 1
              %p2 = extractelement <4 x i32> %products, i32 2
              %p3 = extractelement <4 x i32> %products, i32 3
              %s0 = add i32 %c, %p0
              %s1 = add i32 %s0, %p1
              %s2 = add i32 %s1, %p2
              %s3 = add i32 %s2, %p3
              ret i32 %s3
            """;

    static final String LANES = """
              %lanes = call i64 @kiln.ballot(i1 true)
              ret i64 %lanes
            """;

    static final String SUBGROUP_BARRIER = """
              fence syncscope("workgroup") release
              %lanes = call i64 @kiln.ballot(i1 true)
              fence syncscope("workgroup") acquire
              ret void
            """;

    /** Each round finds the lanes that agree with the first one left. All the lanes go through every round. */
    private static final String MATCH = """
            start:
              %lanes = call i64 @kiln.ballot(i1 true)
              br label %round
            round:
              %left = phi i64 [%lanes, %start], [%rest, %round]
              %found = phi i64 [0, %start], [%peers, %round]
              %first = call i64 @llvm.cttz.i64(i64 %left, i1 true)
              %source = trunc i64 %first to i32
              %theirs = call TYPE @kiln.shuffle.idxSUFFIX(TYPE %a, i32 %source)
              %same = icmp eq TYPE %theirs, %a
              %group = call i64 @kiln.ballot(i1 %same)
              %peers = select i1 %same, i64 %group, i64 %found
              %others = xor i64 %group, -1
              %rest = and i64 %left, %others
              %done = icmp eq i64 %rest, 0
              br i1 %done, label %end, label %round
            end:
              ret i64 %peers
            """;

    private static final String SHUFFLE_HALVES = """
              %low = trunc i64 %a to i32
              %low.read = call i32 @kiln.NAME(i32 %low, i32 %b)
              %shifted = lshr i64 %a, 32
              %high = trunc i64 %shifted to i32
              %high.read = call i32 @kiln.NAME(i32 %high, i32 %b)
              %low.wide = zext i32 %low.read to i64
              %high.wide = sext i32 %high.read to i64
              %high.placed = shl i64 %high.wide, 32
              %read = or i64 %high.placed, %low.wide
              ret i64 %read
            """;

    private static final String SHUFFLE_BITS = """
              %bits = bitcast FLOATING %a to INTEGER
              %bits.read = call INTEGER @kiln.NAME(INTEGER %bits, i32 %b)
              %read = bitcast INTEGER %bits.read to FLOATING
              ret FLOATING %read
            """;

    private Overloads() {}

    static Form[] alongAxes(String name, @Nullable String expansion) {
        Form[] forms = new Form[3];
        for (int i = 0; i < forms.length; i++) {
            String axis = "xyz".substring(i, i + 1);
            Form form = Form.of(name + "." + axis, I32);
            forms[i] = expansion == null ? form : form.expandingTo(expansion.replace("AXIS", axis));
        }
        return forms;
    }

    /** A target shuffles 32-bit integers, and the other types go by their bits. */
    static Form[] shuffles(String name) {
        Form word = Form.of(name, I32, I32, I32);
        Form wide = Form.of(name + ".i64", I64, I64, I32).expandingTo(SHUFFLE_HALVES.replace("NAME", name));
        return new Form[] {word, wide, shuffleBits(name, FLOAT, word), shuffleBits(name, DOUBLE, wide)};
    }

    private static Form shuffleBits(String name, IrType.Scalar type, Form integral) {
        return Form.of(name + "." + type.suffix(), type, type, I32)
                .expandingTo(SHUFFLE_BITS
                        .replace("FLOATING", type.toString())
                        .replace("INTEGER", integral.result().toString())
                        .replace("NAME", integral.name()));
    }

    static Form match(IrType.Scalar type, String suffix) {
        return Form.of("match" + suffix, I64, type)
                .expandingTo(MATCH.replace("TYPE", type.toString()).replace("SUFFIX", suffix));
    }

    /** A hint does nothing, so a target that does not look for it may ignore it. */
    static Form hint(String name) {
        return Form.of("hint." + name, VOID).expandingTo("  ret void\n");
    }
}
