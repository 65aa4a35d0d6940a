package dev.kiln.target.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FingerprintsTest {
    @Test
    void changesWithPresenceSizeTimeAndWhereALinkLeads(@TempDir Path folder) throws IOException {
        Path tool = folder.resolve("tool");
        FileTime time = FileTime.fromMillis(1_000_000);
        List<String> seen = new ArrayList<>(List.of(Fingerprints.ofFile(tool)));

        seen.add(Fingerprints.ofFile(Files.setLastModifiedTime(Files.writeString(tool, "a"), time)));
        seen.add(Fingerprints.ofFile(Files.setLastModifiedTime(Files.writeString(tool, "ab"), time)));
        seen.add(Fingerprints.ofFile(Files.setLastModifiedTime(tool, FileTime.fromMillis(2_000_000))));
        seen.add(Fingerprints.ofFile(Files.createSymbolicLink(tool, Files.move(tool, folder.resolve("other")))));

        assertThat(seen).doesNotHaveDuplicates().endsWith(Fingerprints.ofFile(tool));
    }

    /** Spring Boot's class loader names its jars so. */
    @Test
    void codeBehindAJarUrlIsKnownByItsContentsAndNotItsPlace(@TempDir Path folder) throws Exception {
        String first = throughJarUrl(folder.resolve("app.jar"), "one");
        assertThat(throughJarUrl(folder.resolve("copy.jar"), "one")).isEqualTo(first);
        assertThat(throughJarUrl(folder.resolve("app.jar"), "two")).isNotEqualTo(first);
    }

    private static String throughJarUrl(Path jar, String content) throws IOException, ClassNotFoundException {
        try (var zip = new ZipOutputStream(Files.newOutputStream(jar))) {
            zip.putNextEntry(new ZipEntry("Empty.class"));
            zip.write(ClassFile.of().build(ClassDesc.of("Empty"), _ -> {}));
            zip.putNextEntry(new ZipEntry("data"));
            zip.write(content.getBytes(UTF_8));
        }
        try (var loader = new URLClassLoader(
                new URL[] {URI.create("jar:" + jar.toUri() + "!/").toURL()})) {
            return Fingerprints.ofCode(loader.loadClass("Empty"));
        }
    }
}
