package dev.kiln.object.common.elf;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.InvalidBinaryException;
import dev.kiln.testing.Fuzz;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ElfFileFuzzTest {
    /** A header, one segment, a string table, symbols that all have one name, and three section headers. */
    private static byte[] elf(String name, int symbols) {
        int stringsAt = 64 + 56;
        int symbolsAt = stringsAt + name.length() + 2;
        int sectionsAt = symbolsAt + 24 * symbols;
        ByteBuffer out = ByteBuffer.allocate(sectionsAt + 3 * 64).order(ByteOrder.LITTLE_ENDIAN);
        out.put(new byte[] {0x7f, 'E', 'L', 'F', 2, 1, 1}).putChar(16, (char) 1).putInt(20, 1);
        out.putLong(32, 64).putLong(40, sectionsAt).putChar(52, (char) 64);
        out.position(54).asCharBuffer().put(new char[] {56, 1, 64, 3, 1});
        out.putLong(64 + 32, sectionsAt).put(stringsAt + 1, name.getBytes(US_ASCII));
        for (int i = 0; i < symbols; i++) {
            out.putInt(symbolsAt + 24 * i, 1).putLong(symbolsAt + 24 * i + 16, i);
        }
        int strings = sectionsAt + 64;
        out.putInt(strings + 4, 3).putLong(strings + 24, stringsAt).putLong(strings + 32, name.length() + 2);
        int table = strings + 64;
        out.putInt(table + 4, ElfFile.SYMBOL_TABLE).putLong(table + 24, symbolsAt);
        return out.putLong(table + 32, 24L * symbols)
                .putInt(table + 40, 1)
                .putLong(table + 56, 24)
                .array();
    }

    @Test
    void agreesWithReadelf(@TempDir Path folder) throws IOException {
        byte[] bytes = elf("kernel", 3);
        String listed = Run.of(Needs.tool("llvm-readelf-22"), "--syms", Files.write(folder.resolve("a.o"), bytes))
                .output();

        assertThat(ElfFile.parse(bytes, "a.o").symbols(ElfFile.SYMBOL_TABLE))
                .hasSize(3)
                .allSatisfy(symbol -> assertThat(listed).containsPattern(symbol.size() + " NOTYPE.* " + symbol.name()));
    }

    @Test
    void refusesEveryTruncation() {
        byte[] whole = elf("kernel", 3);
        for (int length = 4; length < whole.length; length++) {
            byte[] part = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> ElfFile.parse(part, "a.o")).hasMessageContainingAll("a.o", "truncated");
        }
    }

    @Test
    void sharedNamesCannotFillTheHeap() {
        ElfFile file = ElfFile.parse(elf("x".repeat(60_000), 200_000), "a.o");

        assertThatThrownBy(() -> file.symbols(ElfFile.SYMBOL_TABLE))
                .isInstanceOf(InvalidBinaryException.class)
                .hasMessageContaining("names");
    }

    @Test
    void damageIsRefusedOrStaysInsideTheFile() {
        Fuzz.bytes(List.of(elf("kernel", 3)), InvalidBinaryException.class, bytes -> {
            ElfFile file = ElfFile.parse(bytes, "fuzzed");
            assertThat(file.symbols(ElfFile.SYMBOL_TABLE)).hasSizeLessThan(bytes.length);
            for (ElfFile.Section section : file.sections()) {
                assertThat(file.contents(section).remaining()).isEqualTo(section.size());
            }
        });
    }
}
