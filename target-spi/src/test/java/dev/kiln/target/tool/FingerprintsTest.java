package dev.kiln.target.tool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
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
}
