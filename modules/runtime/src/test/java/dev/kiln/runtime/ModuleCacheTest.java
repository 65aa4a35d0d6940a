package dev.kiln.runtime;

import static dev.kiln.target.ElementType.I32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.runtime.code.ModuleCache;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

final class ModuleCacheTest extends OnFakeDevice {
    private static final KernelSignature A = KernelSignature.of("a", List.of());
    private static final KernelSignature B = KernelSignature.of("b", List.of());

    @Test
    void threadsThatAskTogetherCompileOnce() throws Exception {
        var start = new CyclicBarrier(8);
        Callable<Kernel> ask = () -> {
            start.await();
            return add();
        };
        try (ExecutorService pool = Executors.newFixedThreadPool(8)) {
            for (Future<Kernel> result : pool.invokeAll(Collections.nCopies(8, ask))) {
                assertThat(result.get().signature().name()).isEqualTo("add");
            }
        }
        assertThat(driver.resolved).hasSize(1);
        assertThat(context.loads).isEqualTo(1);
    }

    @Test
    void aTargetKeyReachesTheCompileAndIsPartOfTheKey() {
        KernelModule source = FakeDriver.source("k", "i32");
        device.withTargetKey("O", "1").kernel(source);
        device.withTargetKey("O", "1").kernel(source);
        device.withTargetKey("O", "1").withTargetKey("O", "2").kernel(source);
        assertThat(driver.resolved).hasSize(2);
        assertThat(driver.lastTarget.values("O")).containsExactly("2");
        assertThat(device.target().values("O")).isEmpty();
    }

    @Test
    void optionsAndFlagsArePartOfTheKey() {
        KernelModule source = FakeDriver.source("k", "i32");
        for (int i = 0; i < 2; i++) {
            device.kernel(source);
            device.withOptions(CompileOptions.defaults().withChecks(false)).kernel(source);
            device.withTargetFlag("fast").kernel(source);
        }
        assertThat(driver.resolved).hasSize(3);
        assertThat(driver.lastTarget.flag("fast")).isTrue();
    }

    @Test
    void sourceThatMayIncludeFilesIsResolvedAgainButLoadedOnce() {
        device.kernel(KernelModule.of("cu", "k", "i32"));
        device.kernel(KernelModule.of("cu", "k", "i32"));
        assertThat(driver.resolved).hasSize(2);
        assertThat(context.loads).isEqualTo(1);
    }

    @Test
    void withTheCacheOffNothingIsShared() {
        KernelLoader fresh = device.withOptions(CompileOptions.defaults().withCache(false));
        fresh.kernel(FakeDriver.source("k", "i32"));
        fresh.kernel(FakeDriver.source("k", "i32"));
        assertThat(context.loads).isEqualTo(2);
    }

    @Test
    void staysBoundedAndKeepsKernelsThatAreHeldOrQueued() {
        reopen(DeviceOptions.defaults().withKernelCacheSize(8));
        Kernel held = add();
        int most = 0;
        for (int i = 0; i < 5000; i++) {
            device.kernel(FakeDriver.source("k" + i, "i32")).launch(ONE, i);
            if (i % 100 == 99) {
                device.synchronize();
            }
            most = Math.max(most, context.modules.size());
        }
        assertThat(most).isLessThan(700);
        Buffer cell = cell(21);
        held.launch(ONE, cell, cell);
        assertThat(cell.toIntArray()).containsExactly(42);
    }

    @Test
    void otherThreadsLookUpWhileOneCollects() {
        GpuObject known = FakeDriver.object("v2", A);
        List<GpuObject> foundMeanwhile = new ArrayList<>();
        var cache = new ModuleCache(device.open.queues, 1) {
            @Override
            protected void collectGarbage() {
                foundMeanwhile.add(CompletableFuture.supplyAsync(() -> get(known).module.object)
                        .orTimeout(1, TimeUnit.MINUTES)
                        .join());
            }
        };
        List<ModuleCache.Lease> held = new ArrayList<>();
        for (int i = 0; i < 600; i++) {
            held.add(cache.get(FakeDriver.object("v2", KernelSignature.of("k" + i, List.of()))));
        }
        assertThat(held).doesNotHaveDuplicates();
        assertThat(foundMeanwhile).containsExactly(known);
    }

    @Test
    void selectsTheBestObjectOrExplainsEach() {
        var binary = GpuBinary.of(
                "lib", List.of(FakeDriver.object("v1", A), FakeDriver.object("v2", A), FakeDriver.object("v3", A)));
        assertThat(device.kernel(binary).object().target().chip()).isEqualTo("v2");
        assertThat(device.kernel(binary.select(0)).object().target().chip()).isEqualTo("v1");
        assertThatThrownBy(() -> device.kernel(binary.select(2)))
                .hasMessageContainingAll("'lib'", "needs fake:v2", "fake:v3 (binary): v3 is too new");
    }

    @Test
    void namesTheKernelsWhenTheChoiceIsUnclear() {
        var binary = GpuBinary.of("lib", List.of(FakeDriver.object("v2", A, B)));
        assertThat(device.kernel(binary, "b").signature()).isEqualTo(B);
        assertThatThrownBy(() -> device.kernel(binary)).hasMessageContaining("a, b");
        assertThatThrownBy(() -> device.kernel(binary, "c")).hasMessageContaining("a, b");
        assertThatThrownBy(() -> device.kernel(FakeDriver.source("k", ""), "other"))
                .hasMessageContaining("'other'");
    }

    @Test
    void eachLoadHasItsOwnGlobalsAndUnloadsAfterItsWork() {
        var binary = GpuBinary.of("lib", List.of(FakeDriver.object("v2", A)));
        DeviceModule module = device.load(binary);
        Buffer table = module.global("table", I32).fill(3);
        assertThat(device.load(binary).global("table", I32).toIntArray()).containsExactly(0, 0, 0, 0);
        assertThat(table.toIntArray()).containsExactly(3, 3, 3, 3);
        assertThatThrownBy(() -> module.global("nope", I32)).hasMessageContaining("'nope'");
        Kernel kernel = module.kernel("a");
        kernel.launch(ONE);
        module.close();
        assertThatIllegalStateException().isThrownBy(() -> kernel.launch(ONE)).withMessage("the module is closed");
        assertThatIllegalStateException().isThrownBy(table::toIntArray);
    }

    @Test
    void toolOptionsMayNameFilesSoTheResolverIsAskedAgain() {
        KernelLoader loader = device.withOptions(CompileOptions.defaults().withToolOptions(List.of("@/options")));
        loader.kernel(FakeDriver.source("k", "i32"));
        loader.kernel(FakeDriver.source("k", "i32"));
        assertThat(driver.resolved).hasSize(2);
        assertThat(context.loads).isEqualTo(1);
    }
}
