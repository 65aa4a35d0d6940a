package dev.kiln.jvm.copy;

import dev.kiln.jvm.data.Instances;
import java.lang.invoke.MethodType;
import java.util.Arrays;

/** Says whether this JVM was started with a Java agent, such as a coverage tool's. */
final class Agents {
    static final boolean ARE_PRESENT = Arrays.stream(options()).anyMatch(option -> option.startsWith("-javaagent:"));

    private Agents() {}

    /** The public way to these would load the module {@code java.management}. */
    private static String[] options() {
        try {
            var options = (String[]) Instances.LOOKUP
                    .findStatic(
                            Class.forName("jdk.internal.misc.VM"),
                            "getRuntimeArguments",
                            MethodType.methodType(String[].class))
                    .invokeExact();
            return options == null ? new String[0] : options;
        } catch (Throwable e) {
            throw Instances.unchecked(e);
        }
    }
}
