package dev.kiln.host.device;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.host.Host;
import dev.kiln.host.abi.HostAbi;
import dev.kiln.host.abi.Imports;
import dev.kiln.object.common.elf.ElfFile;
import dev.kiln.runtime.Grid;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KilnException;
import java.lang.foreign.Arena;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;

class ImageTest {
    private static final String GLOBALS = """
            @table = dso_local global [3 x i32] [i32 5, i32 6, i32 7], PLACING
            @zeros = global [100000 x i32] zeroinitializer
            @pointers = global [2 x ptr] [ptr getelementptr (i32, ptr @table, i32 2), ptr @free]
            declare void @free(ptr)
            """;
    private static final String BODY = """
            %five = load volatile i32, ptr @table
            %last = load ptr, ptr @pointers
            %seven = load i32, ptr %last
            %zero = load i32, ptr getelementptr (i32, ptr @zeros, i32 99999)
            %sum = add i32 %seven, %zero
            %real = sitofp i32 %x to double
            %log = call double @llvm.log10.f64(double %real)
            %digits = fptosi double %log to i32
            %all = add i32 %sum, %digits
            store i32 %all, ptr %mine
            """;

    private static GpuObject compile(String placing) {
        return Host.compile(Host.kernelText(BODY, GLOBALS.replace("PLACING", placing)));
    }

    private static @Nullable Image map(byte[] bytes) {
        var elf = ElfFile.parse(bytes, "test");
        return MappedImage.load(elf, bytes, HostModule.resolve(elf, Arena.ofAuto(), null));
    }

    private static int[] run(GpuObject object) {
        try (var device = Host.open(32);
                var data = device.upload(new int[] {5, 50, 5000})) {
            device.kernel(Host.binary(object)).launch(Grid.blocks(1).withBlock(3), data);
            return data.toIntArray();
        }
    }

    @Test
    @EnabledOnOs(architectures = "amd64", disabledReason = "elsewhere ORC links every object")
    void aUsualObjectIsMappedWithItsAlignmentAndPointers() {
        GpuObject object = compile("align 1024");
        try (Image image = Objects.requireNonNull(map(object.bytes()))) {
            long table = image.address(HostAbi.GLOBAL_PREFIX + "table");
            assertThat(table % 1024).isZero();
            assertThat(CLibrary.MEMORY.get(JAVA_LONG, image.address(HostAbi.GLOBAL_PREFIX + "pointers")))
                    .isEqualTo(table + 8);
            assertThatThrownBy(() -> image.address("absent")).hasMessageContaining("absent");
        }
        assertThat(Imports.of(ElfFile.parse(object.bytes(), "test"))).contains("log10");
        assertThat(run(object)).containsExactly(7, 8, 10);
    }

    @Test
    void orcLinksWhatCannotBeMapped() {
        GpuObject far = compile("code_model \"large\"");
        assertThat(map(far.bytes())).isNull();
        assertThat(run(far)).containsExactly(7, 8, 10);
    }

    @Test
    void anAlignmentThatNeitherCanGiveIsRefusedWhenCompiling() {
        assertThatThrownBy(() -> compile("align 8192")).hasMessageContainingAll("table", "4096");
    }

    @Test
    void aDamagedObjectIsMappedOrRefusedButNeverWrittenPastItsEnd() {
        byte[] good = compile("align 4").bytes();
        var random = new Random(4);
        int refused = 0;
        for (int run = 0; run < 100 * Integer.getInteger("kiln.fuzz.runs", 20); run++) {
            byte[] bytes = good.clone();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            try (Image image = map(bytes)) {
                refused += image == null ? 1 : 0;
            } catch (KilnException expected) {
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }
}
