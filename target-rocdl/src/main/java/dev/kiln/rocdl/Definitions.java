package dev.kiln.rocdl;

import dev.kiln.target.internal.Resources;
import java.util.List;

/** The IR that Kiln itself supplies to AMD kernels. */
final class Definitions {
    private static final String COMMON = read("portable.ll");

    private static final String READ_BY_PERMUTING = """
            define internal i32 @read_lane(i32 %value, i32 %source) {
              %address = shl i32 %source, 2
              %result = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %value)
              ret i32 %result
            }
            """;

    private static final String READ_LANE_BY_LANE = """
            define internal i32 @read_lane(i32 %value, i32 %source) {
            entry:
              br label %visit
            visit:
              %lane = phi i32 [ 0, %entry ], [ %next, %visit ]
              %kept = phi i32 [ %value, %entry ], [ %result, %visit ]
              %theirs = call i32 @llvm.amdgcn.readlane.i32(i32 %value, i32 %lane)
              %wanted = icmp eq i32 %lane, %source
              %result = select i1 %wanted, i32 %theirs, i32 %kept
              %next = add i32 %lane, 1
              %more = icmp ult i32 %next, 64
              br i1 %more, label %visit, label %done
            done:
              ret i32 %result
            }
            """;

    private static final String DOT = """
            define i32 @kiln.dot4(i32 %a, i32 %b, i32 %sum) {
              %result = call i32 @llvm.amdgcn.CALL, i32 %sum, i1 false)
              ret i32 %result
            }
            """;

    /** The chips before gfx11 that have {@code v_dot4_i32_i8}, by how their names begin. */
    private static final List<String> WITH_DOT = List.of(
            "gfx906", "gfx908", "gfx90a", "gfx94", "gfx95", "gfx9-4", "gfx1011", "gfx1012", "gfx103", "gfx10-3");

    private Definitions() {}

    static String portable(Settings settings) {
        // On gfx10 and gfx11, ds_bpermute cannot cross from one half of a 64-lane wave to the other.
        int major = settings.chip().isaVersion() / 1000;
        boolean halves = settings.waveSize() == 64 && (major == 10 || major == 11);
        return COMMON + "define internal i32 @wave_size() { ret i32 " + settings.waveSize() + " }\n"
                + (halves ? READ_LANE_BY_LANE : READ_BY_PERMUTING)
                + dot(settings.chip().name(), major);
    }

    private static String dot(String chip, int major) {
        if (major >= 11) {
            return DOT.replace("CALL", "sudot4(i1 true, i32 %a, i1 true, i32 %b");
        }
        return WITH_DOT.stream().anyMatch(chip::startsWith) ? DOT.replace("CALL", "sdot4(i32 %a, i32 %b") : "";
    }

    /** Returns what the device libraries read. ROCm has a file for each value, but none for a chip newer than it. */
    static String controlConstants(Settings settings) {
        return constant("ISA_version", "i32", settings.chip().isaVersion())
                + constant("ABI_version", "i32", settings.codeObjectVersion() * 100)
                + constant("wavefrontsize_log2", "i32", Integer.numberOfTrailingZeros(settings.waveSize()))
                + flag("wavefrontsize64", settings.waveSize() == 64)
                + flag("daz_opt", settings.flushesDenormals())
                + flag("finite_only_opt", settings.assumesFinite())
                + flag("unsafe_math_opt", settings.allowsUnsafeMath())
                + flag("correctly_rounded_sqrt32", settings.roundsSqrtCorrectly());
    }

    private static String flag(String name, boolean on) {
        return constant(name, "i8", on ? 1 : 0);
    }

    private static String constant(String name, String type, int value) {
        return "@__oclc_" + name + " = addrspace(4) constant " + type + " " + value + "\n";
    }

    private static String read(String name) {
        return Resources.text(Definitions.class.getResourceAsStream(name), name);
    }
}
