package dev.kiln.llvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.llvm.internal.Llvm;
import dev.kiln.target.CompileException;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** LLVM loads once, so each of these needs a JVM of its own. */
class LoadingTest {
    /** Prints why LLVM does not load, and whether stderr was another stream at any time that JavaCPP read a property. */
    static final class Load {
        private Load() {}

        @SuppressWarnings({"ReferenceEquality", "serial"})
        public static void main(String[] arguments) {
            PrintStream stderr = System.err;
            System.setProperties(new Properties(System.getProperties()) {
                @Override
                public String getProperty(String key) {
                    if (System.err != stderr) {
                        System.out.println("stderr is swapped");
                    }
                    return super.getProperty(key);
                }
            });
            try {
                Llvm.load();
            } catch (CompileException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    @Test
    void printsNothingAndLeavesStderrAlone() {
        assertThat(Run.java(Map.of(), Load.class)).isEqualTo(new Run(0, "", ""));
    }

    /** A limit on the size of files makes a write fail halfway, as a full disk does. */
    @Test
    void aFullDiskIsNamedAsTheCause(@TempDir Path cache) {
        List<Object> command = new ArrayList<>(List.of(Needs.tool("sh"), "-c", "ulimit -f 8000; exec \"$@\"", "sh"));
        command.addAll(Run.javaCommand());
        command.add("-Dorg.bytedeco.javacpp.cachedir=" + cache);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Load.class.getName()));

        assertThat(Run.of(Map.of("LC_ALL", "C"), command).output())
                .contains("cannot be unpacked into " + cache, "File too large", "Free 300 MB")
                .doesNotContain("No such file");
    }
}
