package dev.kiln.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Discovery;
import dev.kiln.runtime.spi.Driver;
import dev.kiln.runtime.spi.KernelResolver;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import dev.kiln.target.Finding;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.TargetAttribute;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class DevicesTest {
    private static final KernelModule SOURCE = FakeDriver.source("k", "i32");

    private static FakeDriver driver(String id, Supplier<Discovery> discovery) {
        return new FakeDriver() {
            @Override
            public String id() {
                return id;
            }

            @Override
            public boolean isGpu() {
                return !id.equals("host");
            }

            @Override
            public Discovery discover() {
                return discovery.get();
            }
        };
    }

    private static FakeDriver with(String id, int... multiprocessors) {
        return driver(
                id,
                () -> Discovery.of(IntStream.range(0, multiprocessors.length)
                        .mapToObj(i -> DeviceInfo.builder(id, i, id, FakeDriver.TARGET)
                                .multiprocessors(multiprocessors[i])
                                .build())
                        .toList()));
    }

    private static Devices of(Driver... drivers) {
        return Devices.of(List.of(drivers), List.of());
    }

    @Test
    void theDefaultIsTheNamedDeviceElseTheBestGpuElseTheHost() {
        Devices all = of(with("host", 500), with("x", 10, 30), with("y", 20));
        assertThat(all.list()).extracting(DeviceInfo::id).containsExactly("x:0", "x:1", "y:0", "host:0");
        assertThat(all.defaultInfo(null).id()).isEqualTo("x:1");
        assertThat(all.defaultInfo("HOST").id()).isEqualTo("host:0");
        assertThatThrownBy(() -> all.defaultInfo("x:2")).hasMessageContaining("KILN_DEVICE=x:2");
        assertThat(of(with("host", 1), driver("x", () -> Discovery.absent("no library")))
                        .defaultInfo("")
                        .id())
                .isEqualTo("host:0");
        assertThatThrownBy(() ->
                        of(driver("x", () -> Discovery.absent("no library"))).defaultInfo(null))
                .hasMessageContainingAll("x: no library", "dev.kiln:kiln");
    }

    private static DeviceInfo.Builder device(String id, int index) {
        return DeviceInfo.builder(id, index, id, FakeDriver.TARGET);
    }

    @Test
    void aDriverMayHaveCpusBesideItsGpus() {
        var cpu = device("x", 0).gpu(false).multiprocessors(99).build();
        Devices mixed = of(
                with("host", 1),
                driver("x", () -> Discovery.of(List.of(cpu, device("x", 1).build()))));
        assertThat(mixed.list())
                .extracting(info -> info.id() + " " + info.isGpu())
                .containsExactly("x:1 true", "host:0 false", "x:0 false");
        assertThat(mixed.defaultInfo(null).id()).isEqualTo("x:1");
        assertThat(of(with("host", 1), driver("a", () -> Discovery.of(List.of(cpu))))
                        .defaultInfo(null)
                        .id())
                .isEqualTo("host:0");
        try (Device host = mixed.open("host")) {
            assertThat(host.info().isGpu()).isFalse();
        }
    }

    @Test
    void aDriverThatDoesNotCompeteIsNotEvenAskedUnlessItIsAlone() {
        var asked = new AtomicBoolean();
        var modest = new FakeDriver() {
            @Override
            public boolean competesForDefault() {
                return false;
            }

            @Override
            public Discovery discover() {
                asked.set(true);
                return super.discover();
            }
        };
        assertThat(of(modest, with("host", 1)).defaultInfo(null).id()).isEqualTo("host:0");
        assertThat(asked).isFalse();
        assertThat(of(modest).defaultInfo(null).id()).isEqualTo("fake:0");
    }

    @Test
    void aDriverMayLimitBuffersAndNotKnowItsFreeMemory() {
        var info = device("fake", 0)
                .totalMemory(FakeDriver.MEMORY)
                .maxAllocationBytes(1_000_001)
                .exposesGlobals(false);
        var driver = new FakeDriver() {
            @Override
            public Discovery discover() {
                return Discovery.of(List.of(info.build()));
            }

            @Override
            public DeviceContext open(DeviceInfo device) {
                return new FakeContext(this) {
                    @Override
                    public long freeMemory() {
                        return -1;
                    }
                };
            }
        };
        try (Device device = of(driver).open("fake");
                Buffer largest = device.allocate(ElementType.I8, 1_000_001)) {
            assertThat(device.freeMemory()).isEqualTo(FakeDriver.MEMORY - largest.length());
            assertThatThrownBy(() -> device.allocate(ElementType.I8, 1_000_002))
                    .isInstanceOf(OutOfDeviceMemoryException.class)
                    .hasMessageContaining("one buffer at most 1000001");
        }
    }

    @Test
    void anUnusableGpuIsNeverPassedOverInSilence() {
        Devices devices = of(with("host", 1), driver("x", () -> Discovery.unusable("version mismatch")));
        assertThatThrownBy(() -> devices.defaultInfo(null))
                .hasMessageContainingAll("version mismatch", "KILN_DEVICE=host");
        assertThat(devices.diagnose())
                .anyMatch(finding -> !finding.isFound() && finding.detail().equals("version mismatch"));
        Devices crashing = of(with("host", 1), driver("x", () -> {
            throw new UnsatisfiedLinkError("boom");
        }));
        assertThat(crashing.list()).hasSize(1);
        assertThatThrownBy(() -> crashing.defaultInfo(null)).hasMessageContaining("boom");
    }

    @Test
    void aMissingDriverIsReportedOnce() {
        Finding missing = Finding.missing("fake driver", "no library", "install it");
        Devices devices = of(new FakeDriver() {
            @Override
            public Discovery discover() {
                return Discovery.absent("no library; install it");
            }

            @Override
            public List<Finding> diagnose() {
                return List.of(missing);
            }
        });
        assertThat(devices.diagnose()).containsExactly(missing);
    }

    @Test
    void openingOneDriverAsksNoOther() {
        var asked = new AtomicBoolean();
        Devices devices = of(with("host", 1), driver("x", () -> Discovery.absent("asked: " + asked.getAndSet(true))));
        devices.open("host").close();
        assertThat(asked).isFalse();
    }

    @Test
    void aDeviceWithNoSanitizerNamesTheHost() {
        assertThatThrownBy(() -> of(new FakeDriver())
                        .open("fake", DeviceOptions.defaults().withSanitize(true)))
                .hasMessageContainingAll("fake:0 has no sanitizer", "host");
    }

    @Test
    void refusesBadNamesDuplicatesAndSubgroupSizes() {
        Devices devices = of(new FakeDriver());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> devices.open("fak"))
                .withMessageContaining("Did you mean 'fake'");
        assertThatIllegalArgumentException().isThrownBy(() -> devices.open("fake:-1"));
        assertThatIllegalArgumentException().isThrownBy(() -> devices.open("fake:"));
        assertThatThrownBy(() -> devices.open("fake", DeviceOptions.defaults().withSubgroupSize(64)))
                .hasMessageContaining("no subgroup size 64");
        assertThatThrownBy(() -> of(new FakeDriver(), with("fake")))
                .hasMessageContainingAll("FakeDriver", "DevicesTest$");
    }

    @Test
    void findsAThirdPartyDriverBesideABrokenOne(@TempDir Path folder) throws IOException {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.write(services.resolve(Driver.class.getName()), List.of("no.such.Driver", FakeDriver.class.getName()));
        Files.write(services.resolve(KernelResolver.class.getName()), List.of(FakeDriver.class.getName()));
        try (var loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            Devices devices = Devices.load(loader);
            assertThat(devices.diagnose()).anyMatch(finding -> finding.detail().contains("no.such.Driver"));
            try (Device device = devices.open("fake:0")) {
                assertThat(device.kernel(SOURCE).parameters()).hasSize(1);
            }
        }
    }

    @Test
    void leavesOutADriverFromANewerKiln() {
        Devices devices = of(new FakeDriver() {
            @Override
            public int spiVersion() {
                return SPI_VERSION + 1;
            }
        });
        assertThatThrownBy(() -> devices.open("fake")).hasMessageContaining("needs version 2");
    }

    @Test
    void compilesWhileTheContextIsMadeAndReportsItsFailureOnUse() {
        var compiled = new CountDownLatch(1);
        var driver = new FakeDriver() {
            @Override
            public DeviceContext open(DeviceInfo device) {
                try {
                    compiled.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
                throw new DriverException("retain", 46, "the device is busy");
            }

            @Override
            public Optional<GpuBinary> resolve(KernelModule module, TargetAttribute target, CompileOptions options) {
                compiled.countDown();
                return super.resolve(module, target, options);
            }
        };
        try (Device device = Devices.of(List.of(driver), List.of(driver)).open("fake")) {
            assertThat(driver.warmed).isEqualTo(FakeDriver.TARGET);
            assertThatThrownBy(() -> device.kernel(SOURCE)).hasMessageContainingAll("cannot open fake:0", "busy");
        }
    }

    @Test
    void asksResolversByPriority() {
        var compiler = new FakeDriver();
        var prebuilt = new FakeDriver() {
            @Override
            public int priority() {
                return PREBUILT;
            }
        };
        try (Device device =
                of(compiler).withResolvers(List.of(compiler, prebuilt)).open("fake")) {
            device.kernel(SOURCE);
        }
        assertThat(prebuilt.resolved).hasSize(1);
        assertThat(compiler.resolved).isEmpty();
    }

    @Test
    void prebuiltCodeForOtherDevicesGivesWayToACompiler() {
        var compiler = new FakeDriver();
        var prebuilt = new FakeDriver() {
            @Override
            public int priority() {
                return PREBUILT;
            }

            @Override
            public Optional<GpuBinary> resolve(KernelModule module, TargetAttribute target, CompileOptions options) {
                return Optional.of(GpuBinary.of("k", List.of(object("v3"))));
            }
        };
        try (Device both = Devices.of(List.of(compiler), List.of(compiler, prebuilt))
                        .open("fake");
                Device alone = Devices.of(List.of(compiler), List.of(prebuilt)).open("fake")) {
            assertThat(both.kernel(SOURCE).object().target().chip()).isEqualTo("v2");
            assertThatThrownBy(() -> alone.kernel(SOURCE)).hasMessageContaining("v3 is too new");
        }
    }

    @Test
    void withNoResolverOnlyFinishedCodeRuns() {
        var binary = GpuBinary.of("lib", List.of(FakeDriver.object("v2", KernelSignature.of("a", List.of()))));
        try (Device device = of(new FakeDriver()).open("fake")) {
            assertThatThrownBy(() -> device.kernel(SOURCE)).hasMessageContaining("dev.kiln:kiln");
            assertThat(device.kernel(KernelModule.of("kiln", "lib", binary.toBytes()))
                            .signature()
                            .name())
                    .isEqualTo("a");
        }
    }

    @Test
    void aForgottenDeviceIsClosedAndItsThreadEnds() throws InterruptedException {
        FakeDriver driver = with("forgotten", 1);
        of(driver).open("forgotten").upload(new int[1]);
        while (Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().contains("forgotten"))) {
            System.gc();
            Thread.sleep(5);
        }
        assertThat(driver.context.closed).isTrue();
        assertThat(driver.context.memory).isEmpty();
    }
}
