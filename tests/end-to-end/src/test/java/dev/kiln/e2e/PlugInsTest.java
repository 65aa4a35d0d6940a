package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.conformance.DeviceContractTest;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.Devices;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Discovery;
import dev.kiln.runtime.spi.Driver;
import dev.kiln.runtime.spi.Fit;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.PortableOperation;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TargetOption;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.spi.Target;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** A third party's target and driver, which lend out the host's under other names and declare less. */
class PlugInsTest {
    private static <T> T host(Class<T> service, String name) {
        return ServiceLoader.load(service, PlugInsTest.class.getClassLoader()).stream()
                .filter(provider -> provider.type().getSimpleName().equals(name))
                .findFirst()
                .orElseThrow()
                .get();
    }

    public static final class Plain implements Target {
        private final Target host = host(Target.class, "HostTarget");

        @Override
        public int spiVersion() {
            return SPI_VERSION;
        }

        @Override
        public String id() {
            return "plain";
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
            return Set.of(Format.BINARY);
        }

        @Override
        public Set<PortableOperation> portableOperations() {
            return Set.of(PortableOperation.INDICES);
        }

        @Override
        public TargetAttribute normalize(TargetAttribute attribute) {
            return attribute;
        }

        @Override
        public Serialized serialize(KernelModule module, TargetAttribute attribute, CompileOptions options) {
            if (module.text().contains("kiln.ballot")) {
                throw new CompileException("target plain does not support subgroups");
            }
            return host.serialize(module, attribute.withName("host"), options);
        }

        @Override
        public GpuObject createObject(Serialized code, TargetAttribute attribute, CompileOptions options) {
            return host.createObject(code, attribute.withName("host"), options);
        }
    }

    public static final class Lender implements Driver {
        private final Driver host = host(Driver.class, "HostDriver");

        @Override
        public int spiVersion() {
            return SPI_VERSION;
        }

        @Override
        public String id() {
            return "lent";
        }

        @Override
        public boolean isGpu() {
            return false;
        }

        @Override
        public Discovery discover() {
            return Discovery.of(List.of(DeviceInfo.builder(id(), 0, "Lent", TargetAttribute.of("plain", ""))
                    .totalMemory(1 << 30)
                    .build()));
        }

        @Override
        public Fit rank(GpuObject object, DeviceInfo device) {
            return host.rank(object, device);
        }

        @Override
        public DeviceContext open(DeviceInfo device) {
            return host.open(device);
        }
    }

    private static URLClassLoader install(Path folder) throws IOException {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(Target.class.getName()), Plain.class.getName());
        Files.writeString(services.resolve(Driver.class.getName()), Lender.class.getName());
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, PlugInsTest.class.getClassLoader());
    }

    @Test
    void aClassLoadersDeviceCompilesWithItsTarget(@TempDir Path folder) throws IOException {
        try (var loader = install(folder);
                Device device = Devices.load(loader).open("lent");
                Buffer out = device.upload(new int[3])) {
            device.kernel((int[] x) -> x[Gpu.threadIdX()] = 7)
                    .launch(Grid.blocks(1).withBlock(2), out);
            assertThat(out.toIntArray()).containsExactly(7, 7, 0);
        }
    }

    /** Surefire passes over a class within a class. */
    static final class Kit extends DeviceContractTest {
        @Override
        protected Device openDevice() {
            return Devices.load(Thread.currentThread().getContextClassLoader()).open("lent");
        }
    }

    @Test
    void theKitAcceptsTheRefusalOfWhatIsNotDeclared(@TempDir Path folder) throws IOException, ClassNotFoundException {
        var cases = Class.forName(DeviceContractTest.class.getName() + "$Cooperation");
        var request = LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectNestedMethod(
                        List.of(Kit.class), cases, "aBallotBeforeABreakBelongsToItsRound"))
                .build();
        var results = new SummaryGeneratingListener();
        ClassLoader usual = Thread.currentThread().getContextClassLoader();
        try (var loader = install(folder)) {
            Thread.currentThread().setContextClassLoader(loader);
            LauncherFactory.create().execute(request, results);
        } finally {
            Thread.currentThread().setContextClassLoader(usual);
        }
        assertThat(results.getSummary().getFailures())
                .extracting(failure -> failure.getException())
                .isEmpty();
        assertThat(results.getSummary().getTestsSucceededCount()).isOne();
    }
}
