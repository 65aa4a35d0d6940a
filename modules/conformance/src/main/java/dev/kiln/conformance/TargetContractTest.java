package dev.kiln.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.Parameter;
import dev.kiln.target.PortableOperation;
import dev.kiln.target.Stage;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TargetOption;
import dev.kiln.target.spi.Target;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/**
 * What every {@link Target} that takes LLVM IR must do. A plug-in's test extends this class with one method. A case is
 * skipped, with the reason, if it fails for want of a tool that {@link Target#diagnose} reports as missing.
 */
public abstract class TargetContractTest {
    /** For subclasses. */
    protected TargetContractTest() {}

    /** Returns the target under test. */
    protected abstract Target createTarget();

    /** Returns what to compile for: the target's default chip, unless overridden. */
    protected TargetAttribute attribute() {
        return TargetAttribute.of(createTarget().id(), "");
    }

    /** Returns the options that each case starts from. */
    protected CompileOptions options() {
        return CompileOptions.defaults();
    }

    @Test
    final void describesItself() {
        Target target = createTarget();
        assertThat(target.spiVersion()).isBetween(1, Target.SPI_VERSION);
        assertThat(target.id()).matches("[a-z][a-z0-9_-]*");
        assertThat(target.formats()).isNotEmpty();
        assertThat(target.options()).extracting(TargetOption::name).doesNotHaveDuplicates();
        assertThat(target.portableOperations()).contains(PortableOperation.INDICES);
    }

    @Test
    final void normalisesEveryChipToOneSpelling() {
        Target target = createTarget();
        List<String> chips = new ArrayList<>(target.chips());
        chips.add(attribute().chip());
        for (String chip : chips) {
            TargetAttribute normal = target.normalize(TargetAttribute.of(target.id(), chip));
            assertThat(target.normalize(normal)).isEqualTo(normal);
            assertThat(TargetAttribute.parse(normal.toString())).isEqualTo(normal);
        }
    }

    @Test
    final void refusesAnUnknownChipByName() {
        assertThatExceptionOfType(InvalidTargetException.class)
                .isThrownBy(() -> createTarget().normalize(attribute().withChip("no_such_chip9")))
                .withMessageContaining("no_such_chip9");
    }

    @Test
    final void hasAStableFingerprint() {
        TargetAttribute attribute = createTarget().normalize(attribute());
        assertThat(createTarget().fingerprint(attribute, options()))
                .isNotBlank()
                .isEqualTo(createTarget().fingerprint(attribute, options()));
    }

    @Test
    final void writesEveryFormatThatItDeclares() {
        for (Format format : createTarget().formats()) {
            GpuObject object = compile(sample("indices"), options().withFormat(format));
            assertThat(object.format()).isEqualTo(format);
            assertThat(object.size()).isPositive();
            assertThat(object.kernel("indices").parameters())
                    .extracting(Parameter::size)
                    .containsExactly(8, 1, 8, 2, 8);
            var binary = GpuBinary.of("indices", List.of(object));
            assertThat(GpuBinary.fromBytes(binary.toBytes())).isEqualTo(binary);
        }
    }

    @Test
    final void compilesAtEveryLevel() {
        for (int level = 0; level <= 3; level++) {
            assertThat(compile(sample("indices"), lowest().withOptLevel(level)).kernels())
                    .hasSize(1);
        }
    }

    @Test
    final void compilesOrRefusesSharedMemory() {
        compilesOrRefuses(sample("shared"), Set.of(PortableOperation.SHARED_MEMORY, PortableOperation.BARRIER));
    }

    @Test
    final void compilesOrRefusesSubgroups() {
        compilesOrRefuses(sample("subgroup"), Set.of(PortableOperation.SUBGROUP));
    }

    @Test
    final void compilesOrRefusesAtomics() {
        compilesOrRefuses(sample("atomics"), Set.of(PortableOperation.ATOMICS));
    }

    @Test
    final void compilesOrRefusesMath() {
        compilesOrRefuses(sample("math"), Set.of(PortableOperation.MATH));
    }

    @Test
    final void compilesOrRefusesAJavaKernelWithChecks() throws NoSuchMethodException {
        Target target = createTarget();
        var method = KernelModule.ofMethod(JavaCases.class.getDeclaredMethod("divide", int[].class, int.class));
        KernelModule ir = DeviceKernels.translate(method, target, target.normalize(attribute()), lowest());
        compilesOrRefuses(ir, Set.of(PortableOperation.ATOMICS));
    }

    @Test
    final void recordsTheMemrefConvention() {
        assertThat(compile(sample("memref"), lowest()).kernel("clear").parameters())
                .extracting(Parameter::role)
                .containsExactly(Parameter.Role.BARE_MEMREF);
        assertThat(compile(sample("memref"), lowest().withBarePointers(false))
                        .kernel("clear")
                        .parameters())
                .extracting(Parameter::role)
                .containsExactly(Parameter.Role.MEMREF);
    }

    @Test
    final void showsItsStagesInOrder() {
        List<Stage> seen = Collections.synchronizedList(new ArrayList<>());
        CompileOptions options = lowest();
        for (Stage stage : Stage.values()) {
            options = options.withStageListener(stage, (shown, _, _) -> seen.add(shown));
        }
        compile(sample("indices"), options);
        assertThat(seen).startsWith(Stage.INPUT, Stage.LINKED, Stage.OPTIMIZED).doesNotHaveDuplicates();
    }

    @Test
    final void refusesBadInputAndLives() {
        String undefined = "declare void @mystery() define void @k() \"kiln.kernel\" { call void @mystery() ret void }";
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> compile(KernelModule.of("ll", "undefined.ll", undefined), lowest()))
                .withMessageContaining("mystery");
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> compile(KernelModule.of("ll", "broken.ll", "\ndefine void @k( {"), lowest()))
                .withMessageContaining("broken.ll:2");
        assertThat(compile(sample("indices"), lowest()).kernels()).hasSize(1);
    }

    @Test
    final void givesEveryThreadTheSameObject() throws InterruptedException, ExecutionException {
        GpuObject alone = compile(sample("indices"), lowest());
        // Another module comes between, in case a back end keeps something of the last.
        Callable<GpuObject> job = () -> {
            compile(sample("memref"), lowest());
            return compile(sample("indices"), lowest());
        };
        try (var threads = Executors.newFixedThreadPool(8)) {
            for (Future<GpuObject> result : threads.invokeAll(Collections.nCopies(8, job))) {
                assertThat(result.get()).isEqualTo(alone);
            }
        }
    }

    private void compilesOrRefuses(KernelModule module, Set<PortableOperation> needed) {
        if (createTarget().portableOperations().containsAll(needed)) {
            assertThat(compile(module, lowest()).kernels()).hasSize(1);
        } else {
            assertThatExceptionOfType(CompileException.class)
                    .isThrownBy(() -> compile(module, lowest()))
                    .withMessageContaining("support");
        }
    }

    /** The format that is nearest to machine code and still needs no outside tool. */
    private CompileOptions lowest() {
        Set<Format> formats = createTarget().formats();
        return options().withFormat(formats.contains(Format.ASSEMBLY) ? Format.ASSEMBLY : Collections.max(formats));
    }

    private GpuObject compile(KernelModule module, CompileOptions options) {
        Target target = createTarget();
        TargetAttribute attribute = target.normalize(attribute());
        try {
            return target.createObject(target.serialize(module, attribute, options), attribute, options);
        } catch (CompileException failure) {
            for (Finding finding : target.diagnose(options)) {
                if (!finding.isFound() && String.valueOf(failure.getMessage()).contains(finding.subject())) {
                    return abort("needs " + finding);
                }
            }
            throw failure;
        }
    }

    private static KernelModule sample(String name) {
        try (InputStream in = TargetContractTest.class.getResourceAsStream("target/" + name + ".ll")) {
            return KernelModule.of(
                    "ll", name + ".ll", new String(Objects.requireNonNull(in).readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
