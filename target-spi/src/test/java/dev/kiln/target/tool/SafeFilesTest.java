package dev.kiln.target.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.KilnException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SafeFilesTest {
    private static final byte[] BYTES = {1, 2, 3};

    @TempDir
    Path folder;

    @Test
    void replacesAFileInOneStepAndKeepsItsPermissions() throws IOException {
        Path file = Files.writeString(folder.resolve("out"), "the old contents");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));

        try (InputStream earlierReader = Files.newInputStream(file)) {
            SafeFiles.write(file, BYTES);
            assertThat(earlierReader).hasContent("the old contents");
        }

        assertThat(file).hasBinaryContent(BYTES);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-r-----");
        assertThat(folder.toFile().list()).containsExactly("out");
    }

    @Test
    void followsALinkWhetherOrNotItsFileExists() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("real"));

        SafeFiles.write(link, new byte[1]);
        SafeFiles.write(link, BYTES);

        assertThat(link).isSymbolicLink();
        assertThat(folder.resolve("real")).hasBinaryContent(BYTES);
    }

    @Test
    void saysWhyItCannotWriteAndLeavesNothing() throws IOException {
        Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));

        assertThatThrownBy(() -> SafeFiles.write(loop, BYTES)).hasMessageContaining("form a loop");
        assertThatThrownBy(() -> SafeFiles.write(folder, BYTES)).hasMessageContaining("it is a folder");
        assertThatThrownBy(() -> SafeFiles.write(folder.resolve("gone/out"), BYTES))
                .hasMessageContaining("its folder does not exist");
        assertThatThrownBy(() -> SafeFiles.write(folder.resolve("x".repeat(300)), BYTES))
                .isInstanceOf(KilnException.class)
                .hasMessageContaining("cannot write");
        assertThat(folder.toFile().list()).containsExactly("loop");
    }
}
