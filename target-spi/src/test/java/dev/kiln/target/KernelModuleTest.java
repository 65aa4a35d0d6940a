package dev.kiln.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelModuleTest {
    private static final String TEXT = "; caf\u00e9\ndefine void @k() {\n\n}";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "UTF-8,false",
        "UTF-8,true",
        "UTF-16LE,true",
        "UTF-16LE,false",
        "UTF-16BE,true",
        "UTF-16BE,false",
        "ISO-8859-1,false"
    })
    void everySavedFormGivesTheSameText(String charset, boolean mark) {
        for (String lineEnd : List.of("\n", "\r\n", "\r")) {
            byte[] saved = ((mark ? "\uFEFF" : "") + TEXT.replace("\n", lineEnd)).getBytes(Charset.forName(charset));

            assertThat(KernelModule.of("ll", "k", saved).text()).isEqualTo(TEXT);
        }
    }

    @Test
    void aStrayByteLeavesTheRestOfAUtf8FileAsItIs() {
        String start = "// Gr\u00f6\u00dfe in \u00b5m: \u03c0 \u00d7 r\u00b2, d\u00e9j\u00e0 vu\n// caf";
        String end = "\nprintf(\"h\u00f6he\");\n";
        var saved = new ByteArrayOutputStream();
        saved.writeBytes(start.getBytes(UTF_8));
        saved.write(0xe9);
        saved.writeBytes(end.getBytes(UTF_8));

        assertThat(KernelModule.of("cu", "k", saved.toByteArray()).text()).isEqualTo(start + "\ufffd" + end);
    }

    @Test
    void validUtf8AndUtf16AreNeverGuessedAt() {
        for (char letter = 0xa0; letter < 0x500; letter++) {
            String text = "int h" + letter + "he;";
            for (String charset : List.of("UTF-8", "UTF-16LE", "UTF-16BE")) {
                assertThat(KernelModule.of("cu", "k", text.getBytes(Charset.forName(charset)))
                                .text())
                        .isEqualTo(text);
            }
        }
    }

    @Test
    void theExtensionGivesTheLanguageInAnyCase() throws IOException {
        Path file = Files.writeString(folder.resolve("-a, b.c.LL"), TEXT);

        KernelModule module = KernelModule.read(file);

        assertThat(module.language()).isEqualTo("ll");
        assertThat(module.name()).isEqualTo(file.toString());
        assertThat(module.folder()).hasValue(folder);
    }

    @Test
    void saysWhyAFileCannotBeRead() throws IOException {
        Path bare = Files.createFile(folder.resolve("kernel"));

        assertThatThrownBy(() -> KernelModule.read(bare)).hasMessageContaining("no extension");
        assertThatThrownBy(() -> KernelModule.read(folder)).hasMessageContaining("it is a folder");
        assertThatThrownBy(() -> KernelModule.read(folder.resolve("gone.ll")))
                .isInstanceOf(KilnException.class)
                .hasMessageContainingAll("gone.ll", "no such file");
    }

    @Test
    void isAValueThatNoCallerCanChange() {
        byte[] bytes = {1, 2};
        KernelModule module = KernelModule.of("bc", "k", bytes);

        bytes[0] = 9;
        module.bytes()[1] = 9;

        assertThat(module).isEqualTo(KernelModule.of("BC", "k", new byte[] {1, 2}));
        assertThat(module.withDefine("A").withDefine("B=1").defines()).containsExactly("A", "B=1");
        assertThat(module.withKernel("k")).isNotEqualTo(module);
        assertThat(module.options()).isEmpty();
    }

    @Test
    void aMalformedSignatureIsRefusedAtOnce() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> KernelModule.of("ll", "k", TEXT).withSignature("memref<"))
                .withMessageContaining("cannot read signature");
    }
}
