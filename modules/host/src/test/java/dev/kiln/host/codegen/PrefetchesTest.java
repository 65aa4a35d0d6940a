package dev.kiln.host.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.host.Host;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;

/** Masked loads from buffers are prefetched. Those from shared memory are not, since it is in the cache. */
@EnabledOnOs(architectures = "amd64", disabledReason = "only x86-64 has baseline chips")
class PrefetchesTest {
    private static String assemblyOfMaskedLoadFrom(String array) {
        String kernel = Host.kernelText("""
                %%inside = icmp ult i32 %%t, 100
                br i1 %%inside, label %%copy, label %%done
                copy:
                %%from = getelementptr i32, ptr %s, i32 %%t
                %%value = load i32, ptr %%from
                store i32 %%value, ptr %%mine
                br label %%done
                done:
                """.formatted(array), "@part = external addrspace(3) global [0 x i32]");
        byte[] assembly = new HostTarget()
                .serialize(
                        KernelModule.of("ll", "test.ll", kernel),
                        TargetAttribute.parse("host:x86-64-v4"),
                        CompileOptions.defaults().withFormat(Format.ASSEMBLY))
                .bytes();
        return new String(assembly, UTF_8);
    }

    @Test
    void aBufferIsReadAhead() {
        assertThat(assemblyOfMaskedLoadFrom("%data")).contains("{z}", "prefetcht0");
    }

    @Test
    void sharedMemoryIsNot() {
        assertThat(assemblyOfMaskedLoadFrom("addrspacecast (ptr addrspace(3) @part to ptr)"))
                .contains("{z}")
                .doesNotContain("prefetcht0");
    }
}
