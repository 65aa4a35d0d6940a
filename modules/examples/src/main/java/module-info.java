import org.jspecify.annotations.NullMarked;

/** Example kernels written in Java. Each class has a {@code main} that runs on the default device. */
@NullMarked
module dev.kiln.examples {
    requires static transitive org.jspecify;
    requires transitive dev.kiln;
    requires java.desktop;

    exports dev.kiln.examples;
}
