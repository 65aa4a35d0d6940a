package dev.kiln.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.PortableOperation;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TargetOption;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.spi.Target;
import dev.kiln.testing.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompilingResolverTest {
    private static final AtomicInteger WARM_UPS = new AtomicInteger();

    @Test
    void warmsUpOnlyWhileAMissIsCertain(@TempDir Path cache) {
        Map<String, String> environment = Map.of("KILN_CACHE_DIR", cache.toString());
        assertThat(Run.java(environment, CompilingResolverTest.class).output()).isEqualTo("1 binary\n");
        assertThat(Run.java(environment, CompilingResolverTest.class).output()).isEqualTo("0 binary\n");
    }

    /** Does what a device does, and prints the number of warm-ups and the format. */
    public static void main(String[] arguments) {
        var resolver = new CompilingResolver();
        TargetAttribute target = TargetAttribute.parse("counting");
        resolver.warmUp(target);
        GpuBinary binary = resolver.resolve(KernelModule.of("ll", "k.ll", ""), target, CompileOptions.defaults())
                .orElseThrow();
        System.out.println(WARM_UPS + " " + binary.objects().getFirst().format());
    }

    public static final class Counting implements Target {
        @Override
        public int spiVersion() {
            return SPI_VERSION;
        }

        @Override
        public String id() {
            return "counting";
        }

        @Override
        public List<String> chips() {
            return List.of();
        }

        @Override
        public List<TargetOption> options() {
            return List.of();
        }

        @Override
        public Set<Format> formats() {
            return Set.of(Format.values());
        }

        @Override
        public Set<PortableOperation> portableOperations() {
            return Set.of();
        }

        @Override
        public TargetAttribute normalize(TargetAttribute attribute) {
            return attribute;
        }

        @Override
        public void warmUp() {
            WARM_UPS.incrementAndGet();
        }

        @Override
        public Serialized serialize(KernelModule module, TargetAttribute attribute, CompileOptions options) {
            return Serialized.of(options.format(), module.bytes());
        }
    }
}
