import org.jspecify.annotations.NullMarked;

/** The kiln command. */
@NullMarked
module dev.kiln.cli {
    requires static transitive org.jspecify;
    requires dev.kiln;
    requires info.picocli;
    requires org.slf4j;

    opens dev.kiln.cli to
            info.picocli;
    opens dev.kiln.cli.log to
            org.slf4j;
}
