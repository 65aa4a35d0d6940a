package dev.kiln.adoption;

import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A copy of one of the projects beside these tests, which know Kiln only by the dist's repository. */
record Project(Path folder) {
    static Project copyOf(String name) {
        Dist.shell(Path.of("projects"), "cp -R \"$1\" \"$2\"", name, Dist.WORK).output();
        return new Project(Dist.WORK.resolve(name));
    }

    Run maven(String goal) {
        return Dist.shell(folder, "mvn -B -Dkiln.repository=\"$1\" \"$2\"", Dist.REPOSITORY.toUri(), goal);
    }

    /** Returns the native jars that Maven picks on an arm64 Mac. It reads only POMs, so none of them is fetched. */
    List<String> nativeJarsOnAMac() throws IOException {
        Files.writeString(folder.resolve("mac"), "\"-Dos.name=Mac OS X\" -Dos.arch=aarch64");
        String tree = Dist.shell(
                        folder,
                        "JDK_JAVA_OPTIONS=@mac mvn -B -Dkiln.repository=\"$1\" \"$2\"",
                        Dist.REPOSITORY.toUri(),
                        "org.apache.maven.plugins:maven-dependency-plugin:3.9.0:tree")
                .output();
        return tree.lines()
                .filter(line -> line.matches(".*org.bytedeco:\\w+:jar:[a-z].*"))
                .toList();
    }

    Run java(Object... arguments) {
        return Dist.shell(folder, "\"$JAVA_HOME/bin/java\" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \"$@\"", arguments);
    }

    /** Returns the jars that the project runs with. */
    List<String> dependencies() throws IOException {
        return Dist.names(folder.resolve("target/dependency"));
    }
}
