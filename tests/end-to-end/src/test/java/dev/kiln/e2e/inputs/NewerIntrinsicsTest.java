package dev.kiln.e2e.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Kiln;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** LLVM 22's intrinsics, against LLVM 22's own PTX. */
class NewerIntrinsicsTest {
    /** The result, the name and the arguments. {@code pN} points into address space N, and {@code T=V} is a constant. */
    private static final String ASYNC = """
            i64 mbarrier.arrive.scope.cta.space.cta p3 i32
            i64 mbarrier.arrive.expect.tx.scope.cta.space.cta p3 i32
            void mbarrier.arrive.scope.cluster.space.cluster p7 i32
            void mbarrier.arrive.drop.expect.tx.relaxed.scope.cta.space.cluster p7 i32
            void mbarrier.expect.tx.scope.cta.space.cta p3 i32
            void mbarrier.complete.tx.scope.cluster.space.cluster p7 i32
            i1 mbarrier.test.wait.scope.cluster.space.cta p3 i64
            i1 mbarrier.try.wait.parity.tl.relaxed.scope.cta.space.cta p3 i32 i32
            void cp.async.bulk.tensor.g2s.tile.2d p7 p3 p0 i32 i32 i16 i64 i1=0 i1=0 i32=0
            void cp.async.bulk.tensor.g2s.tile.1d p7 p3 p0 i32 i16 i64 i1=1 i1=0 i32=2
            void cp.async.bulk.tensor.g2s.im2col.4d p7 p3 p0 i32 i32 i32 i32 i16 i16 i16 i64 i1=1 i1=1 i32=0
            void cp.async.bulk.tensor.g2s.im2col.w.128.3d p7 p3 p0 i32 i32 i32 i16 i16 i16 i64 i1=0 i1=1 i32=1
            void cp.async.bulk.tensor.g2s.cta.tile.gather4.2d p3 p3 p0 i32 i32 i32 i32 i32 i64 i1=1
            void cp.async.bulk.tensor.prefetch.im2col.w.3d p0 i32 i32 i32 i16 i16 i64 i1=1
            void cp.async.bulk.tensor.s2g.tile.scatter4.2d p3 p0 i32 i32 i32 i32 i32 i64 i1=1
            void cp.async.bulk.global.to.shared.cluster p7 p3 p1 i32 i16 i64 i1=1 i1=1
            void cp.async.bulk.global.to.shared.cta p3 p3 p1 i32 i64 i1=0
            void cp.async.bulk.shared.cta.to.cluster p7 p3 p3 i32
            void cp.async.bulk.shared.cta.to.global.bytemask p1 p3 i32 i64 i1=1 i16
            void fence.mbarrier_init.release.cluster
            void fence.proxy.async.shared_cta
            void fence.proxy.async_generic.release.sync_restrict.space.cta.scope.cluster
            void prefetch.tensormap.p0 p0
            void prefetch.tensormap.p4 p4
            void prefetch.global.L2.evict.last p1
            void prefetchu.L1 p0
            void applypriority.L2.evict.normal p0 i64=128
            void discard.global.L2 p1 i64=128
            void st.bulk.shared.cta p3 i64 i64=0
            p7 mapa.shared.cluster p3 i32
            void tensormap.replace.global.stride.p1 p1 i32=2 i64
            void tensormap.replace.rank.p3 p3 i32
            void tensormap.replace.swizzle.mode.p3 p3 i32=3
            void stmatrix.sync.aligned.m8n8.x2.trans.b16.p3 p3 i32 i32
            {i32,i32} ldmatrix.sync.aligned.m16n16.x1.trans.b8x16.b4x16_p64.p3 p3
            """;

    private static final String COMPUTING = """
            float fma.rm.sat.f float float float
            i32 bmsk.wrap i32 i32
            i32 sext.clamp i32 i32
            i32 prmt.f4e i32 i32 i32
            i32 prmt.rc8 i32 i32
            half f2f16.rz.relu.satfinite float
            2xbfloat ff2bf16x2.rs.relu float float i32
            i16 ff.to.e3m2x2.rn.relu.satfinite float float
            i16 ff.to.ue8m0x2.rp float float
            2xhalf e2m3x2.to.f16x2.rn.relu i16
            i16 bf16x2.to.ue8m0x2.rz.satfinite 2xbfloat
            2xbfloat ex2.approx.ftz.v2bf16 2xbfloat
            float redux.sync.fmin.abs.NaN float i32
            {float,float,float,float} mma.m16n8k32.row.col.f32.e4m3.e5m2.f32 i32 i32 i32 i32 i32 i32 float float float float
            {float,float,float,float} mma.sp.ordered.metadata.m16n8k16.row.col.bf16 i32 i32 i32 i32 float float float float i32 i32=1
            {i32,i32,i32,i32} mma.sp.m16n8k32.row.col.satfinite.s8.u8 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32=0
            void tcgen05.alloc.shared.cg1 p3 i32
            void tcgen05.commit.mc.cg2 p0 i16
            void tcgen05.cp.64x128b_warpx2_02_13.b6x16_p32.cg1 p6 i64
            4xi32 tcgen05.ld.16x32bx2.x4 p6 i64=2 i1=1
            void tcgen05.st.32x32b.x1 p6 i32 i1=0
            void tcgen05.wait.ld
            void tcgen05.mma.sp.tensor.scale_d p6 p6 i64 i32 i1 p6 i64=3 i32=1 i32=2 i32=3
            void tcgen05.mma.shared.mxf4nvf4.block_scale.block16 p6 i64 i64 i32 i1 p6 p6 i32=1 i32=2
            void tcgen05.mma.ws.shared.zero_col_mask p6 i64 i64 i32 i1 i64 i32=3 i32=2 i32=1
            """;
    private static final String BLOCK_SCALED = """
            {float,float,float,float} mma.block.scale.m16n8k64.row.col.mxf4nvf4.scale.4x.f32.e2m1.e2m1.f32.ue4m3 i32 i32 i32 i32 i32 i32 float float float float i32 i16 i16 i32 i16 i16
            {float,float,float,float} mma.m16n8k32.row.col.kind.f8f6f4.f32.e3m2.e2m1.f32 i32 i32 i32 i32 i32 i32 float float float float
            """;

    private static final Pattern LOAD = Pattern.compile("ld\\.volatile\\S+ (%\\w+), \\[%\\w+(?:\\+(\\d+))?];");
    private static final Pattern REGISTER = Pattern.compile("%([a-z]+)\\d+");

    static List<Arguments> calls() {
        return List.of(
                Arguments.of("sm_100a", ASYNC),
                Arguments.of("sm_100a", COMPUTING),
                Arguments.of("sm_120a", BLOCK_SCALED));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("calls")
    void eachBecomesTheInstructionThatLlvm22Writes(String chip, String calls, @TempDir Path folder) throws IOException {
        Set<String> module = new LinkedHashSet<>();
        calls.lines().forEach(call -> addKernel(call.split(" ", -1), module));
        String ir = String.join("\n", module);
        Path file = Files.writeString(folder.resolve("k.ll"), ir);
        String theirs = Run.of(
                        Needs.tool("llc-22"), "-mtriple=nvptx64", "-mcpu=" + chip, "-mattr=+ptx88", file, "-o", "-")
                .output();
        assertThat(instructions(compile(ir, chip, Format.ASSEMBLY)))
                .hasSize((int) calls.lines().count())
                .containsExactlyInAnyOrderElementsOf(instructions(theirs));
        Needs.cudaToolkit();
        assertThat(compile(ir, chip, Format.BINARY)).startsWith("\177ELF");
    }

    @Test
    void everyFunctionOfLibdeviceAssembles() {
        Path libdevice = Needs.cudaToolkit().resolve("nvvm/libdevice/libdevice.10.bc");
        String listing = Run.of(Needs.tool("llvm-dis-22"), libdevice, "-o", "-").output();
        Matcher function = Pattern.compile("(?m)^define (?:zeroext |signext )?(.*) (@__nv_\\w+)\\((.*?)\\) ")
                .matcher(listing);
        var ir = new StringBuilder();
        listing.lines()
                .filter(line -> line.matches("%\\S+ = type .*"))
                .forEach(line -> ir.append(line).append('\n'));
        int count = 0;
        for (; function.find(); count++) {
            String callee = function.group(1) + " " + function.group(2) + "(" + function.group(3) + ")";
            boolean returns = !function.group(1).equals("void");
            ir.append("declare " + callee + "\ndefine ptx_kernel void @k" + count + "(ptr %result"
                    + (function.group(3).isEmpty() ? "" : ", ") + function.group(3) + ") {\n"
                    + (returns
                            ? "%value = call " + callee + "\nstore " + function.group(1) + " %value, ptr %result"
                            : "call " + callee)
                    + "\nret void }\n");
        }

        assertThat(count).isGreaterThan(300);
        assertThat(compile(ir.toString(), "sm_90", Format.ASSEMBLY))
                .contains("tanh.approx.f32")
                .doesNotContain("llvm.", ".extern .func");
        assertThat(compile(ir.toString(), "sm_90,ptxas-cmd-options=-O0", Format.BINARY))
                .startsWith("\177ELF");
    }

    /** A plain {@code ld.shared} would reach the block's own memory. */
    @Test
    void anotherBlocksSharedMemoryIsReachedThroughAGenericPointer() {
        String ptx = compile("""
                @words = addrspace(3) global [4 x i32] undef
                declare ptr addrspace(7) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3), i32)
                define ptx_kernel void @k(i32 %block) {
                  %far = call ptr addrspace(7) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) @words, i32 %block)
                  %v = load i32, ptr addrspace(7) %far
                  store i32 %v, ptr addrspace(7) getelementptr (i8,
                      ptr addrspace(7) addrspacecast (ptr addrspace(3) @words to ptr addrspace(7)), i64 4)
                  ret void
                }""", "sm_90", Format.ASSEMBLY);
        assertThat(ptx)
                .containsPattern("(?s)mapa.shared::cluster.u64 (%rd\\d+),.*cvta.shared::cluster.u64 (%rd\\d+), \\1;"
                        + ".*ld.u32\\s+%r\\d+, \\[\\2];")
                .doesNotContain("ld.shared");
    }

    @Test
    void aMalformedCallIsAnErrorThatNamesIt() {
        assertThatThrownBy(() -> compile("""
                        declare void @llvm.nvvm.cp.async.bulk.global.to.shared.cta(float)
                        define ptx_kernel void @k() {
                          call void @llvm.nvvm.cp.async.bulk.global.to.shared.cta(float 1.0)
                          ret void
                        }""", "sm_90", Format.ASSEMBLY))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("global.to.shared.cta");
    }

    /** Each argument is loaded from an offset of its own, by which it can be told in the PTX. */
    private static void addKernel(String[] call, Set<String> module) {
        var body = new StringBuilder();
        List<String> types = new ArrayList<>();
        List<String> arguments = new ArrayList<>();
        for (int i = 2; i < call.length; i++) {
            String[] parts = call[i].split("=", -1);
            types.add(type(parts[0]));
            arguments.add(types.getLast() + " " + (parts.length > 1 ? parts[1] : "%a" + i));
            if (parts.length == 1) {
                body.append("%p" + i + " = getelementptr i64, ptr addrspace(1) %in, i64 " + i + "\n");
                body.append("%a" + i + " = load volatile " + types.getLast() + ", ptr addrspace(1) %p" + i + "\n");
            }
        }
        String callee = type(call[0]) + " @llvm.nvvm." + call[1];
        boolean returns = !call[0].equals("void");
        body.append((returns ? "%r = call " : "call ") + callee + "(" + String.join(", ", arguments) + ")\n");
        body.append(returns ? "store " + type(call[0]) + " %r, ptr addrspace(1) %in\n" : "");
        module.add("declare " + callee + "(" + String.join(", ", types) + ")");
        module.add("define ptx_kernel void @k" + module.size() + "(ptr addrspace(1) %in) {\n" + body + "ret void }");
    }

    private static String type(String brief) {
        if (Character.isDigit(brief.charAt(0))) {
            return "<" + brief.replaceFirst("x", " x ") + ">";
        }
        return brief.startsWith("p") ? "ptr addrspace(" + brief.substring(1) + ")" : brief;
    }

    private static List<String> instructions(String ptx) {
        Map<String, String> loaded = new HashMap<>();
        List<String> instructions = new ArrayList<>();
        // LLVM writes each group of an mma's operands on a line of its own.
        String joined = ptx.replaceAll("(?m)(^\\s*mma\\S+|,) *\n", "$1 ");
        for (String line :
                joined.lines().map(text -> text.strip().replaceAll("\\s+", " ")).toList()) {
            Matcher load = LOAD.matcher(line);
            if (line.contains(".entry")) {
                loaded.clear();
            } else if (load.matches()) {
                loaded.put(load.group(1), "argument" + load.group(2));
            } else if (line.endsWith(";") && !line.matches("(\\.reg|ld\\.param|st\\.global|mov|selp|and|setp|ret).*")) {
                instructions.add(REGISTER.matcher(line)
                        .replaceAll(
                                r -> loaded.getOrDefault(r.group(), r.group(1).equals("f") ? "r" : r.group(1))));
            }
        }
        return instructions;
    }

    private static String compile(String ir, String chip, Format format) {
        var options = CompileOptions.defaults().withFormat(format);
        var binary = Kiln.compiler().compile(KernelModule.of("ll", "k.ll", ir), TargetAttribute.parse(chip), options);
        return new String(binary.objects().getFirst().bytes(), UTF_8);
    }
}
