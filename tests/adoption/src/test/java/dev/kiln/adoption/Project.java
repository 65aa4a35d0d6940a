package dev.kiln.adoption;

import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A copy of one of the projects beside these tests, which know Kiln only by the dist's repository. Several are built at
 * once, so each has a local repository and a kernel cache of its own.
 */
record Project(Path folder, Path localRepository) {
    static final String SHORT_LIVED = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1";

    static Project copyOf(String name) {
        String line = "copy=$(mktemp -d \"$2/$1 XXXX\"); cp -R \"$1/.\" \"$copy\"; echo \"$copy\"";
        Path copy = Path.of(Dist.quietly(Dist.shell(Path.of("projects"), line, name, Dist.WORK)));
        return new Project(copy, Dist.localRepository());
    }

    Run maven(String goal) {
        return maven("", goal);
    }

    private Run maven(String variables, String goal) {
        String line = " mvn -B -Dkiln.repository=\"$1\" -Dmaven.repo.local=\"$2\" \"$3\"";
        return shell(variables + line, Dist.REPOSITORY.toUri(), localRepository, goal);
    }

    /** Runs the Gradle that is installed in a folder. It leaves no daemon, and nothing in the user's home. */
    Run gradle(Path installation, String tasks) {
        String line = """
                GRADLE_USER_HOME=$PWD/.home GRADLE_OPTS=$4 "$3/bin/gradle" --quiet --no-daemon -Dorg.gradle.jvmargs="$4" \\
                    -Pkiln.repository="$1" -Dmaven.repo.local="$2" $5
                """;
        return shell(line, Dist.REPOSITORY.toUri(), localRepository, installation, SHORT_LIVED, tasks);
    }

    Run shell(String line, Object... arguments) {
        return Dist.shell(folder, "export KILN_CACHE_DIR=$PWD/.cache; " + line, arguments);
    }

    /** Returns the native jars that Maven picks on an arm64 Mac. It reads only POMs, so none of them is fetched. */
    List<String> nativeJarsOnAMac() throws IOException {
        Files.writeString(folder.resolve("mac"), "\"-Dos.name=Mac OS X\" -Dos.arch=aarch64");
        String tree = maven("JDK_JAVA_OPTIONS=@mac", "org.apache.maven.plugins:maven-dependency-plugin:3.9.0:tree")
                .output();
        return tree.lines()
                .filter(line -> line.matches(".*org.bytedeco:\\w+:jar:[a-z].*"))
                .toList();
    }

    Run java(Object... arguments) {
        return shell("\"$JAVA_HOME/bin/java\" " + SHORT_LIVED + " \"$@\"", arguments);
    }

    /** Returns the jars that the project runs with. */
    List<String> dependencies() throws IOException {
        return Dist.names(folder.resolve("target/dependency"));
    }
}
