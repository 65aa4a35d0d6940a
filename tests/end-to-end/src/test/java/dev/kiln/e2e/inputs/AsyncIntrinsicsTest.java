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

/** LLVM 22's intrinsics for bulk copies, barriers and cluster memory, against LLVM 22's own PTX. */
class AsyncIntrinsicsTest {
    /** The result, the name and the arguments. {@code pN} points into address space N, and {@code T=V} is a constant. */
    private static final String CALLS = """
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

    private static final Pattern LOAD = Pattern.compile("ld\\.volatile\\S+ (%\\w+), \\[%\\w+(?:\\+(\\d+))?];");
    private static final Pattern REGISTER = Pattern.compile("%([a-z]+)\\d+");

    @Test
    void eachBecomesTheInstructionThatLlvm22Writes(@TempDir Path folder) throws IOException {
        Set<String> module = new LinkedHashSet<>();
        CALLS.lines().forEach(call -> addKernel(call.split(" ", -1), module));
        String ir = String.join("\n", module);
        Path file = Files.writeString(folder.resolve("k.ll"), ir);
        String theirs = Run.of(
                        Needs.tool("llc-22"), "-mtriple=nvptx64", "-mcpu=sm_100a", "-mattr=+ptx88", file, "-o", "-")
                .output();
        assertThat(instructions(compile(ir, "sm_100a", Format.ASSEMBLY)))
                .hasSize((int) CALLS.lines().count())
                .containsExactlyInAnyOrderElementsOf(instructions(theirs));
        Needs.cudaToolkit();
        assertThat(compile(ir, "sm_100a", Format.BINARY)).startsWith("\177ELF");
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
        return brief.startsWith("p") ? "ptr addrspace(" + brief.substring(1) + ")" : brief;
    }

    private static List<String> instructions(String ptx) {
        Map<String, String> loaded = new HashMap<>();
        List<String> instructions = new ArrayList<>();
        for (String line :
                ptx.lines().map(text -> text.strip().replaceAll("\\s+", " ")).toList()) {
            Matcher load = LOAD.matcher(line);
            if (line.contains(".entry")) {
                loaded.clear();
            } else if (load.matches()) {
                loaded.put(load.group(1), "argument" + load.group(2));
            } else if (line.endsWith(";") && !line.matches("(\\.reg|ld\\.param|st\\.global|mov|selp|ret).*")) {
                instructions.add(REGISTER.matcher(line).replaceAll(r -> loaded.getOrDefault(r.group(), r.group(1))));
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
