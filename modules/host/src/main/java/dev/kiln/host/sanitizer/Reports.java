package dev.kiln.host.sanitizer;

import dev.kiln.host.abi.Event;
import dev.kiln.runtime.DriverException;
import dev.kiln.runtime.SanitizerException;
import dev.kiln.runtime.SanitizerException.Kind;
import org.jspecify.annotations.Nullable;

/** The texts of a launch's reports. */
final class Reports {
    /** Further than this from every region, an address says nothing about which was meant. */
    private static final long NEAR = 4096;

    private final CheckedKernel kernel;
    private final LaunchShape shape;

    record Access(long block, int thread, int site, boolean writes, boolean atomic) {}

    Reports(CheckedKernel kernel, LaunchShape shape) {
        this.kernel = kernel;
        this.shape = shape;
    }

    /**
     * Explains an access that is not valid.
     *
     * @param region the one that it is meant for if {@code sure}, and else the nearest
     */
    SanitizerException invalid(
            long word, long block, int thread, @Nullable Region region, boolean sure, long address, long size) {
        String verb = Event.of(word) == Event.READ ? "reads " : "writes ";
        String what = line(block, thread, verb + bytes(size), Event.site(word));
        if (address >= 0 && address < NEAR) {
            return invalid("through a null pointer", what, "The address is " + hex(address));
        }
        if (region == null || (!sure && Long.compareUnsigned(region.distance(address), NEAR) > 0)) {
            return invalid(
                    "through a wild pointer",
                    what,
                    "The address " + hex(address) + " is in no buffer, variable or array");
        }
        String place = "That is " + place(region, address - region.start);
        if (region.freed) {
            boolean buffer = region.kind != Region.Kind.MALLOC;
            return invalid(
                    "after " + (buffer ? "close" : "free"),
                    what,
                    place + (buffer ? ", which is closed" : ", which is freed"));
        }
        if (!region.contains(address, size)) {
            String remedy = region.kind == Region.Kind.DYNAMIC_SHARED
                    ? ". Mend the index, or launch with more shared bytes"
                    : "";
            return invalid("out of bounds", what, place + ", which has " + bytes(region.size) + remedy);
        }
        if (address % Event.alignment(word) != 0) {
            return invalid(
                    "at a misaligned address",
                    what,
                    place + ", and the address must be a multiple of " + Event.alignment(word));
        }
        return invalid("to a constant", what, place + ", which kernels may only read");
    }

    SanitizerException misuse(long word, long block, int thread, String verb, long address, String why) {
        return invalid(
                "through a wild pointer",
                line(block, thread, verb + " a pointer", Event.site(word)),
                "Its address is " + hex(address) + ", " + why);
    }

    private SanitizerException invalid(String how, String what, String where) {
        return report(Kind.INVALID_ACCESS, "an access " + how, what + "\n" + where);
    }

    SanitizerException race(Region region, long offset, Access earlier, Access later) {
        String remedy;
        if (earlier.block == later.block) {
            remedy = "Put a barrier between the two, or make both atomic";
        } else if (earlier.atomic && later.atomic) {
            remedy = "An atomic of one block's scope is not atomic for another block";
        } else {
            remedy =
                    "No barrier orders two blocks. Use two launches, make both atomic, or put a fence on each side of an atomic flag";
        }
        return report(
                Kind.RACE,
                "a race in " + (region.isShared() ? "shared" : "global") + " memory",
                line(earlier) + line(later) + "\nThat is " + place(region, offset) + ". " + remedy);
    }

    SanitizerException unwritten(Region region, long offset, Access read) {
        return report(
                Kind.UNINITIALIZED_READ,
                "a read of shared memory that nothing wrote",
                line(read.block, read.thread, "reads", read.site) + "\nThat is " + place(region, offset)
                        + ". Shared memory starts undefined in each block, so write it first");
    }

    DriverException outOfHeap() {
        return gaveUp("the Java heap is too small for what it records. Check a smaller launch, or raise -Xmx");
    }

    DriverException gaveUp(Throwable cause) {
        DriverException failure = gaveUp(cause.toString());
        failure.initCause(cause);
        return failure;
    }

    private DriverException gaveUp(String why) {
        return new DriverException(
                "launch", -1, "the sanitizer gave up on kernel " + kernel.signature.name() + ": " + why);
    }

    private SanitizerException report(Kind kind, String what, String detail) {
        return new SanitizerException(kind, "kernel " + kernel.signature.name() + " has " + what + ":" + detail);
    }

    private String line(Access access) {
        return line(
                access.block,
                access.thread,
                (access.writes ? "writes" : "reads") + (access.atomic ? " atomically" : ""),
                access.site);
    }

    private String line(long block, int thread, String deed, int site) {
        return "\n  " + shape.describe(block, thread) + " " + deed + " " + kernel.sites.get(site);
    }

    private String place(Region region, long offset) {
        return "at byte " + offset + " of "
                + switch (region.kind) {
                    case BUFFER, FOREIGN -> {
                        int parameter = shape.parameterIn(region);
                        yield parameter < 0
                                ? "the buffer at " + hex(region.start)
                                : "the buffer of parameter " + parameter;
                    }
                    case MALLOC -> "memory from malloc";
                    case VARIABLE -> named("global variable", region);
                    case CONSTANT -> named("constant", region);
                    case ARGUMENTS -> "the kernel's arguments";
                    case SHARED -> named("shared array", region);
                    case DYNAMIC_SHARED -> "the dynamic shared memory";
                    case LOCAL -> "a local variable";
                };
    }

    private static String named(String kind, Region region) {
        return region.name.isEmpty() ? "a " + kind : "the " + kind + " " + region.name;
    }

    private static String bytes(long count) {
        return Long.toUnsignedString(count) + (count == 1 ? " byte" : " bytes");
    }

    private static String hex(long address) {
        return "0x" + Long.toHexString(address);
    }
}
