package dev.kiln.compiler;

import static dev.kiln.compiler.Fakes.ALPHA;
import static dev.kiln.compiler.Fakes.DEFAULTS;
import static dev.kiln.compiler.Fakes.code;
import static dev.kiln.compiler.Fakes.ir;
import static dev.kiln.compiler.Fakes.targets;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.KernelModule;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompilerTest {
    private static final CompileOptions UNCACHED = DEFAULTS.withCache(false);

    private final Compiler compiler = Compiler.create();

    @AfterEach
    void close() {
        FakeTarget.duringCompile = () -> {};
        compiler.close();
    }

    @Test
    void compilesTargetsAtOnceAndKeepsTheirOrder() {
        var both = new Phaser(2);
        FakeTarget.duringCompile = both::arriveAndAwaitAdvance;
        assertThat(code(compiler.compile(ir("x"), targets("beta2", "a_90a"), UNCACHED)))
                .isEqualTo("beta2 x|alpha:a_90a x");
    }

    @Test
    void manyAsynchronousCompilesShareFewThreadsWhichEndOnClose() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        FakeTarget.duringCompile = () -> threads.add(Thread.currentThread());
        var futures = IntStream.range(0, 100)
                .mapToObj(i -> compiler.compileAsync(ir("m" + i), targets("alpha", "beta2"), UNCACHED))
                .toList();
        compiler.close();
        assertThat(code(futures.getLast().resultNow())).isEqualTo("alpha:a_90 m99|beta2 m99");
        assertThat(threads)
                .isNotEmpty()
                .hasSizeLessThanOrEqualTo(Runtime.getRuntime().availableProcessors())
                .noneMatch(Thread::isAlive);
        assertThatThrownBy(() -> compiler.compile(ir("x"), ALPHA)).isInstanceOf(IllegalStateException.class);
        assertThat(code(Compiler.create().compile(ir("x"), ALPHA, UNCACHED))).isEqualTo("alpha:a_90 x");
    }

    @Test
    void refusesIrThatIsTooLongBeforeATargetSeesIt() {
        KernelModule huge = KernelModule.of("ll", "huge.ll", new byte[(128 << 20) + 1]);
        int before = FakeTarget.COMPILES.get();
        assertThatThrownBy(() -> compiler.compile(huge, ALPHA)).hasMessageContainingAll("huge.ll", "128 MiB");
        assertThatThrownBy(() -> compiler.compile(ir("x"), ALPHA, DEFAULTS.withLibraries(List.of(huge))))
                .hasMessageContainingAll("huge.ll", "128 MiB");
        assertThat(FakeTarget.COMPILES).hasValue(before);
    }

    @Test
    void servesFatbinAsBinaryAndRefusesAFormatThatIsLacking() {
        GpuBinary binary = compiler.compile(ir("x"), ALPHA, UNCACHED.withFormat(Format.FATBIN));
        assertThat(binary.objects().getFirst().format()).isEqualTo(Format.BINARY);
        assertThatThrownBy(() -> compiler.compile(ir("x"), ALPHA, UNCACHED.withFormat(Format.OFFLOAD)))
                .isInstanceOf(InvalidTargetException.class)
                .hasMessageContaining("[assembly, binary]");
    }

    @Test
    void toolOptionsNeedOneVendor() {
        CompileOptions options = UNCACHED.withToolOptions(List.of("-v"));
        assertThat(compiler.compile(ir("x"), targets("a_90", "a_90a"), options).objects())
                .hasSize(2);
        assertThatThrownBy(() -> compiler.compile(ir("x"), targets("a_90", "beta2"), options))
                .isInstanceOf(InvalidTargetException.class)
                .hasMessageContaining("alpha and beta2");
    }

    @Test
    void refusesAToolkitThatDoesNotExist(@TempDir Path folder) {
        assertThatThrownBy(() -> compiler.compile(ir("x"), ALPHA, UNCACHED.withToolkit(folder.resolve("gone"))))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("gone does not exist");
    }

    @ParameterizedTest
    @CsvSource({"bug, oops", "recurse, nested too deeply"})
    void namesThePluginThatThrew(String source, String message) {
        assertThatThrownBy(() -> compiler.compile(ir(source), ALPHA, UNCACHED))
                .isInstanceOf(CompileException.class)
                .hasMessageContainingAll("Fakes$Alpha", "k.ll", message);
    }

    @Test
    void usesAttachedTargetsUnlessOthersAreGiven() {
        KernelModule module = KernelModule.of("inc", "k.inc", "nothing\n#aa.target\nbeta2");
        assertThat(code(compiler.compile(module, List.of(), UNCACHED))).isEqualTo("alpha:a_90 absent|beta2 absent");
        assertThat(code(compiler.compile(module, targets("a_90a"), UNCACHED))).isEqualTo("alpha:a_90a absent");
        assertThatThrownBy(
                        () -> compiler.compile(KernelModule.of("inc", "k.inc", "nothing\ngamma"), List.of(), UNCACHED))
                .isInstanceOf(CompileException.class)
                .hasMessageContainingAll("k.inc", "gamma");
        assertThatThrownBy(() -> compiler.compile(ir("x"), List.of(), UNCACHED))
                .isInstanceOf(InvalidTargetException.class);
    }

    @Test
    void listsTheLanguagesForAnUnknownOne() {
        assertThatThrownBy(() -> compiler.compile(KernelModule.of("txt", "k.txt", ""), ALPHA))
                .hasMessageContainingAll("k.txt", ".inc, .kiln, .ll");
    }

    @Test
    void passesFinishedCodeThroughWhicheverReaderTakesIt() {
        KernelModule beta = KernelModule.of("obj", "k.obj", "beta2 code");
        assertThat(code(compiler.compile(beta, List.of(), UNCACHED))).isEqualTo("beta2 code");
        assertThatThrownBy(() -> compiler.compile(beta, ALPHA))
                .hasMessageContaining("finished code for [beta2 (binary)]");
        assertThatThrownBy(() -> compiler.compile(beta, List.of(), UNCACHED.withFormat(Format.ASSEMBLY)))
                .hasMessageContaining("cannot be turned into assembly");
        assertThatThrownBy(() -> compiler.read(KernelModule.of("obj", "k.obj", "junk")))
                .isInstanceOf(InvalidBinaryException.class)
                .hasMessageContainingAll("not for alpha", "not for beta2");
        assertThat(compiler.read(ir("x"))).isEmpty();
    }

    @Test
    void assemblesFinishedCodeForItsOwnTargetButLeavesItToADevice() {
        KernelModule assembly = KernelModule.of("asm", "k.asm", "alpha:a_90a text");
        assertThat(code(compiler.compile(assembly, List.of(), UNCACHED))).isEqualTo("alpha:a_90a alpha:a_90a text");
        assertThat(code(compiler.compileForDevice(assembly, ALPHA, UNCACHED))).isEqualTo("alpha:a_90a text");
        assertThat(code(compiler.compileForDevice(assembly, ALPHA, UNCACHED.withAssembler("one"))))
                .isEqualTo("alpha:a_90 alpha:a_90a text");
    }

    @Test
    void takesOneTargetOutOfAKilnFile() {
        GpuBinary both = compiler.compile(ir("x"), targets("alpha", "beta2"), UNCACHED);
        KernelModule file = KernelModule.of("kiln", "k.kiln", both.toBytes());
        assertThat(compiler.compile(file, List.of(), UNCACHED)).isEqualTo(both);
        assertThat(code(compiler.compile(file, targets("beta2"), UNCACHED))).isEqualTo("beta2 x");
    }

    @Test
    void givesFinishedCodeASignatureThatFits() {
        KernelModule file = KernelModule.of("obj", "k.obj", "beta2 code");
        GpuBinary typed = compiler.read(file.withSignature("memref<?xf32>")).orElseThrow();
        assertThat(typed.objects().getFirst().kernel("k")).hasToString("k(memref<?xf32>)");
        assertThatThrownBy(() -> compiler.read(file.withSignature("memref<?x?xf32>")))
                .hasMessageContaining("does not fit");
    }
}
