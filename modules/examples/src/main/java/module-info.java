import org.jspecify.annotations.NullMarked;

/** Example kernels written in Java. Each class has a {@code main} that runs on the default device. */
@NullMarked
module dev.kiln.examples {
    requires static transitive org.jspecify;
    requires transitive dev.kiln;
    requires java.desktop;

    // The runtime reads the record that one example passes by value.
    exports dev.kiln.examples to
            dev.kiln.runtime;
}
