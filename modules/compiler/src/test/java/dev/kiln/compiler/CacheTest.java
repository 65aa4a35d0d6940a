package dev.kiln.compiler;

import static dev.kiln.compiler.Fakes.ALPHA;
import static dev.kiln.compiler.Fakes.DEFAULTS;
import static dev.kiln.compiler.Fakes.code;
import static dev.kiln.compiler.Fakes.ir;
import static dev.kiln.compiler.Fakes.targets;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.Stage;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.tool.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
    @TempDir
    Path folder;

    private Path cache;

    @BeforeEach
    void reset() {
        cache = folder.resolve("cache");
        FakeTarget.COMPILES.set(0);
    }

    @AfterEach
    void restore() {
        FakeTarget.duringCompile = () -> {};
        FakeTarget.toolVersion = "1";
    }

    @Test
    void hitsInMemoryAndOnDisk() {
        Compiler first = Fakes.compiler(cache);
        GpuBinary made = first.compile(ir("x"), ALPHA);
        assertThat(compile(ir("x"), "a_90", DEFAULTS)).isEqualTo(made);
        DiskCache.in(cache).clear();
        assertThat(first.compile(ir("x"), ALPHA)).isEqualTo(made);
        assertThat(FakeTarget.COMPILES).hasValue(1);
    }

    @Test
    void everyPartOfTheRequestIsInTheKey() {
        List<Runnable> requests = new ArrayList<>();
        for (KernelModule module : List.of(
                ir("x"),
                ir("y"),
                ir("x").withKernel("k"),
                ir("x").withSignature("i32"),
                ir("z".repeat(99_999)),
                ir("z".repeat(99_998) + "y"))) {
            requests.add(() -> compile(module, "a_90", DEFAULTS));
        }
        for (String target : List.of("a_90a", "beta2", "a_90,fast-math", "a_90,O=1")) {
            requests.add(() -> compile(ir("x"), target, DEFAULTS));
        }
        for (CompileOptions options : List.of(
                DEFAULTS.withFormat(Format.ASSEMBLY),
                DEFAULTS.withOptLevel(1),
                DEFAULTS.withToolkit(folder),
                DEFAULTS.withAssembler("other"),
                DEFAULTS.withToolOptions(List.of("a", "b")),
                DEFAULTS.withToolOptions(List.of("ab")),
                DEFAULTS.withLibraries(List.of(ir("one"))),
                DEFAULTS.withLibraries(List.of(ir("two"))),
                DEFAULTS.withBarePointers(false),
                DEFAULTS.withChecks(false))) {
            requests.add(() -> compile(ir("x"), "a_90", options));
        }
        requests.forEach(Runnable::run);
        requests.forEach(Runnable::run);
        assertThat(FakeTarget.COMPILES).hasValue(requests.size());
        FakeTarget.toolVersion = "2";
        requests.getFirst().run();
        assertThat(DiskCache.in(cache).entries()).isEqualTo(requests.size() + 1);
    }

    @Test
    void theNameMattersOnlyToWarnings() throws IOException {
        compile(ir("x"), "a_90", DEFAULTS);
        Path copy = Files.writeString(folder.resolve("copy.ll"), "x");
        assertThat(compile(KernelModule.read(copy), "a_90", DEFAULTS).name()).isEqualTo("copy.ll");
        assertThat(FakeTarget.COMPILES).hasValue(1);
        for (String name : List.of("a.ll", "a.ll", "b.ll")) {
            GpuBinary binary = compile(KernelModule.of("ll", name, "warn"), "a_90", DEFAULTS);
            assertThat(binary.objects().getFirst().warnings()).hasToString("[" + name + ":1: odd]");
        }
        assertThat(FakeTarget.COMPILES).hasValue(3);
    }

    @Test
    void seesHeadersAndLinkedFilesByContent() throws IOException {
        Path header = folder.resolve("k.h");
        Path library = Files.writeString(folder.resolve("lib.ll"), "old");
        KernelModule module = KernelModule.of("inc", "k.inc", header.toString());
        Compiler compiler = Fakes.compiler(cache);
        TargetAttribute target = ALPHA.with("link", library.toString());
        assertThat(code(compiler.compile(module, target))).endsWith("absent");
        for (String text : List.of("one", "one", "two")) {
            Files.setLastModifiedTime(Files.writeString(header, text), FileTime.fromMillis(0));
            assertThat(code(compiler.compile(module, target))).endsWith(text);
            assertThat(code(Fakes.compiler(cache).compile(module, target))).endsWith(text);
        }
        assertThat(FakeTarget.COMPILES).hasValue(3);
        Files.writeString(library, "new");
        compiler.compile(module, target);
        assertThat(FakeTarget.COMPILES).hasValue(4);
    }

    @Test
    void keepsNothingOfAHeaderThatWasSavedMeanwhile() throws IOException {
        Path header = Files.writeString(folder.resolve("k.h"), "before");
        KernelModule module = KernelModule.of("inc", "k.inc", header.toString());
        FakeTarget.duringCompile = () -> {
            LockSupport.parkNanos(30_000_000);
            SafeFiles.write(header, "after".getBytes(UTF_8));
        };
        assertThat(code(compile(module, "a_90", DEFAULTS))).endsWith("before");
        assertThat(code(compile(module, "a_90", DEFAULTS))).endsWith("after");
    }

    @Test
    void keepsNothingOfAHeaderThatAnOlderFileReplacedMeanwhile() throws IOException {
        Path header = Files.writeString(folder.resolve("k.h"), "before");
        KernelModule module = KernelModule.of("inc", "k.inc", header.toString());
        FakeTarget.duringCompile = () -> {
            LockSupport.parkNanos(30_000_000);
            SafeFiles.write(header, "after".getBytes(UTF_8));
            assertThat(header.toFile().setLastModified(1000)).isTrue();
        };
        assertThat(code(compile(module, "a_90", DEFAULTS))).endsWith("before");
        assertThat(code(compile(module, "a_90", DEFAULTS))).endsWith("after");
    }

    @Test
    void keepsNothingOfAHeaderThatWasDeletedMeanwhile() throws IOException {
        Path header = Files.writeString(folder.resolve("k.h"), "before");
        KernelModule module = KernelModule.of("inc", "k.inc", header.toString());
        FakeTarget.duringCompile = () -> assertThat(header.toFile().delete()).isTrue();
        assertThat(code(compile(module, "a_90", DEFAULTS))).endsWith("before");
        FakeTarget.duringCompile = () -> {};
        assertThat(code(compile(module, "a_90", DEFAULTS))).endsWith("absent");
    }

    @Test
    void seesFilesThatAToolOptionNames() throws IOException {
        Path file = folder.resolve("tool options");
        int compiles = 0;
        for (String form : List.of("", "@", "--options-file=", "-f=/absent,")) {
            for (String text : List.of("one", "two")) {
                Files.writeString(file, text);
                compile(ir("x"), "a_90", DEFAULTS.withToolOptions(List.of(form + file)));
                compile(ir("x"), "a_90", DEFAULTS.withToolOptions(List.of(form + file)));
                assertThat(FakeTarget.COMPILES).hasValue(++compiles);
            }
        }
    }

    @Test
    void isBypassedWhenOffOrWhenAStageIsWatched() {
        compile(ir("x"), "a_90", DEFAULTS.withCache(false));
        assertThat(cache).doesNotExist();
        compile(ir("x"), "a_90", DEFAULTS);
        List<String> seen = new ArrayList<>();
        compile(ir("x"), "a_90", DEFAULTS.withStageListener(Stage.ISA, (_, _, text) -> seen.add(text)));
        assertThat(seen).containsExactly("x");
    }

    @Test
    void concurrentRequestsCompileOnce() throws Exception {
        Compiler compiler = Fakes.compiler(cache);
        FakeTarget.duringCompile = () -> LockSupport.parkNanos(100_000_000);
        try (ExecutorService threads = Executors.newFixedThreadPool(16)) {
            Callable<GpuBinary> request = () -> compiler.compile(ir("x"), ALPHA);
            for (Future<GpuBinary> result : threads.invokeAll(Collections.nCopies(16, request))) {
                assertThat(code(result.get())).isEqualTo("alpha:a_90 x");
            }
        }
        assertThat(FakeTarget.COMPILES).hasValue(1);
    }

    @Test
    void memoryIsBounded() throws IOException {
        Compiler compiler = Fakes.compiler(Files.createFile(cache));
        String megabyte = "x".repeat(1 << 20);
        for (int i = 0; i < 20; i++) {
            compiler.compile(ir(i + megabyte), ALPHA);
        }
        compiler.compile(ir(19 + megabyte), ALPHA);
        assertThat(FakeTarget.COMPILES).hasValue(20);
        compiler.compile(ir(0 + megabyte), ALPHA);
        assertThat(FakeTarget.COMPILES).hasValue(21);
    }

    @Test
    void evictsTheLeastRecentlyUsed() throws IOException {
        DiskCache small = DiskCache.in(cache).withLimit(10 * 4096);
        for (int i = 0; i < 40; i++) {
            for (Path entry : entries()) {
                Files.setLastModifiedTime(
                        entry,
                        FileTime.fromMillis(Files.getLastModifiedTime(entry).toMillis() - 10_000));
            }
            Compiler.create(getClass().getClassLoader(), small).compile(ir("favourite"), ALPHA);
            Compiler.create(getClass().getClassLoader(), small).compile(ir("other " + i), ALPHA);
            assertThat(small.entries()).isLessThanOrEqualTo(10);
        }
        assertThat(FakeTarget.COMPILES).hasValue(41);
    }

    @Test
    void recompilesAnEntryDamagedAnywhere() throws IOException {
        GpuBinary good = compile(ir("x"), "a_90", DEFAULTS);
        Path entry = entries().getFirst();
        byte[] bytes = Files.readAllBytes(entry);
        for (int at = 0; at < bytes.length; at += 3) {
            byte[] damaged = bytes.clone();
            damaged[at] ^= 0x40;
            Files.write(entry, at % 2 == 0 ? damaged : Arrays.copyOf(bytes, at));
            FakeTarget.COMPILES.set(0);
            assertThat(compile(ir("x"), "a_90", DEFAULTS)).isEqualTo(good);
            assertThat(FakeTarget.COMPILES).hasValue(1);
            assertThat(entry).hasBinaryContent(bytes);
        }
    }

    @Test
    void anEntryThatCannotBeWrittenCostsOnlySpeed() throws IOException {
        GpuBinary good = compile(ir("x"), "a_90", DEFAULTS);
        Path entry = entries().getFirst();
        Files.delete(entry);
        Files.createFile(Files.createDirectory(entry).resolve("in the way"));
        assertThat(compile(ir("x"), "a_90", DEFAULTS)).isEqualTo(good);
        assertThat(entry.getParent()).isDirectoryNotContaining("glob:**.partial");
    }

    @Test
    void isPrivateAndDistrustsAFolderThatOthersCanWrite() throws IOException {
        compile(ir("x"), "a_90", DEFAULTS);
        Path entry = entries().getFirst();
        assertThat(Stream.of(cache, entry.getParent(), entry))
                .map(path -> PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                .containsExactly("rwx------", "rwx------", "rw-------");
        Files.setPosixFilePermissions(entry.getParent(), PosixFilePermissions.fromString("rwxrwxrwx"));
        compile(ir("x"), "a_90", DEFAULTS);
        assertThat(FakeTarget.COMPILES).hasValue(2);
        assertThat(DiskCache.in(cache).problem()).isPresent();
    }

    @Test
    void saysWhyAFolderIsOutOfReach() throws IOException {
        assertThat(DiskCache.in(cache).problem()).isEmpty();
        Files.createFile(cache);
        assertThat(DiskCache.in(cache).problem().orElseThrow()).startsWith(cache.toString());
    }

    @Test
    void clearsOnlyItsOwnFiles() throws IOException {
        compile(ir("x"), "a_90", DEFAULTS);
        Path kernels = entries().getFirst().getParent();
        Path thesis = Files.writeString(cache.resolve("thesis.txt"), "mine");
        Path near = Files.writeString(kernels.resolve("notes.entry"), "mine");
        Path link = Files.createSymbolicLink(kernels.resolve("0123456789abcdef.entry"), thesis);
        Path tally = Files.writeString(kernels.resolve("tally"), "mine");
        DiskCache disk = DiskCache.in(cache);
        assertThat(disk.entries()).isEqualTo(1);
        assertThat(disk.isEmpty()).isFalse();
        disk.clear();
        assertThat(disk.size()).isZero();
        assertThat(disk.isEmpty()).isTrue();
        assertThat(List.of(thesis, near, link, tally))
                .allSatisfy(file -> assertThat(file).hasContent("mine"));
    }

    /** A new compiler has nothing in memory. */
    private GpuBinary compile(KernelModule module, String target, CompileOptions options) {
        return Fakes.compiler(cache).compile(module, targets(target), options);
    }

    private List<Path> entries() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".entry")).toList();
        }
    }
}
