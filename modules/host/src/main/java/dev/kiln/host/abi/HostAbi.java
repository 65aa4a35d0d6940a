package dev.kiln.host.abi;

import dev.kiln.target.TargetAttribute;
import java.util.List;

/** What the host's code generator and its device agree on, besides the launch record of {@code layout.ll}. */
public final class HostAbi {
    /** The name of the target and of the driver. */
    public static final String NAME = "host";
    /** The target's key for the subgroup size. */
    public static final String SUBGROUP_SIZE = "subgroup-size";

    public static final int DEFAULT_SUBGROUP_SIZE = 32;

    /** The object property for {@link #VERSION}. */
    public static final String VERSION_PROPERTY = "host-abi";
    /** Changes whenever an older object would misread the launch record. */
    public static final String VERSION = "1";

    /** Comes before a kernel's symbol to name its entry, {@code void(ptr launch)}, which runs blocks until none is left. */
    public static final String ENTRY_PREFIX = "kiln.entry.";
    /** Comes before a global's name, so that none is taken for a function of the C library. */
    public static final String GLOBAL_PREFIX = "kiln.global.";
    /** The import that the device supplies for {@code vprintf}. */
    public static final String PRINT = "kiln.host.vprintf";
    /** The import through which sanitized code reports each {@link Event}. */
    public static final String OBSERVE = "kiln.host.observe";
    /** The constant in which sanitized code lists the source place of each event's site, one on a line. */
    public static final String SITES = "kiln.sites";
    /** The function whose calls stand for events until a kernel's functions have been inlined. */
    public static final String MARKER = "__kiln_event";

    public static final int MAX_THREADS = 1024;
    /** Static and dynamic together: as much as the largest GPUs have. */
    public static final int MAX_SHARED_BYTES = 228 << 10;
    /** How deep a kernel's calls may go. A worker's stack is twice this. */
    public static final int STACK_BYTES = 8 << 20;

    private HostAbi() {}

    /** Sets the subgroup size in its one spelling, which leaves the default out. */
    public static TargetAttribute withSubgroupSize(TargetAttribute target, int size) {
        return target.with(SUBGROUP_SIZE, size == DEFAULT_SUBGROUP_SIZE ? List.of() : List.of(Integer.toString(size)));
    }
}
