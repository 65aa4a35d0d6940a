package dev.kiln.host.sanitizer;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.kiln.host.abi.HostAbi;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import dev.kiln.target.portable.FaultRecord;
import dev.kiln.target.portable.SharedLayout;
import dev.kiln.target.portable.Step;
import java.util.ArrayList;
import java.util.List;

/** A launch's sizes and arguments, and what follows from them. */
final class LaunchShape {
    final int threads;
    final long blocks;
    final Region arguments;

    private final KernelSignature kernel;
    private final int[] sizes;
    private final int sharedBytes;
    private final int faultParameter;

    LaunchShape(KernelSignature kernel, int[] sizes, int sharedBytes, long arguments) {
        this.kernel = kernel;
        this.sizes = sizes;
        this.sharedBytes = sharedBytes;
        this.arguments = new Region(Region.Kind.ARGUMENTS, "", arguments, kernel.argumentBytes());
        faultParameter = kernel.parameters().indexOf(Parameter.fault());
        threads = sizes[0] * sizes[1] * sizes[2];
        blocks = (long) sizes[3] * sizes[4] * sizes[5];
    }

    String describe(long block, int thread) {
        return "thread " + index(thread, 0) + " of block " + index(block, 3);
    }

    private String index(long number, int x) {
        long row = number / sizes[x];
        return "(" + number % sizes[x] + ", " + row % sizes[x + 1] + ", " + row / sizes[x + 1] + ")";
    }

    /** Returns the index of the first parameter that points into a region, or -1. */
    int parameterIn(Region region) {
        List<Parameter> parameters = kernel.parameters();
        for (int i = 0; i < parameters.size(); i++) {
            if (parameters.get(i).size() >= Long.BYTES && region.contains(word(i), 1)) {
                return i;
            }
        }
        return -1;
    }

    /** Returns whether a thread has failed one of a Java kernel's checks. */
    boolean hasFailedCheck() {
        return faultParameter >= 0 && Sanitizer.MEMORY.get(JAVA_INT, word(faultParameter)) != 0;
    }

    void forgetFailedCheck() {
        if (hasFailedCheck()) {
            Sanitizer.MEMORY.asSlice(word(faultParameter), FaultRecord.BYTES).fill((byte) 0);
        }
    }

    /** Returns the arrays that the launch has placed in dynamic shared memory, or else all of it as one. */
    List<Region> dynamicShared(long start) {
        List<Long> offsets = new ArrayList<>();
        for (int i = 0; i < kernel.parameters().size(); i++) {
            if (kernel.parameters().get(i).role().equals(Parameter.Role.SHARED_OFFSET)) {
                offsets.add(word(i));
            }
        }
        if (offsets.isEmpty()) {
            return List.of(new Region(Region.Kind.DYNAMIC_SHARED, "", start, sharedBytes));
        }
        SharedLayout layout = SharedLayout.of(kernel, offsets.size());
        long[] values = evaluate(layout.steps());
        List<Region> arrays = new ArrayList<>();
        for (int i = 0; i < offsets.size(); i++) {
            SharedLayout.Array array = layout.arrays().get(i);
            long bytes = values[array.rows()] * values[array.columns()] * array.elementBytes();
            arrays.add(new Region(Region.Kind.SHARED, "of " + array.place(), start + offsets.get(i), bytes));
        }
        return arrays;
    }

    /** The runtime has refused a launch in which a length rests on a division by zero. */
    private long[] evaluate(List<Step> steps) {
        long[] values = new long[steps.size()];
        for (int i = 0; i < values.length; i++) {
            Step step = steps.get(i);
            int at = (int) step.value();
            long first = switch (step.op()) {
                case ARGUMENT -> Sanitizer.read(arguments.start + at, Math.ceilDiv(step.bits(), Byte.SIZE));
                case BLOCK -> sizes[at];
                case GRID -> sizes[3 + at];
                case SUBGROUP -> kernel.number(KernelSignature.SUBGROUP_SIZE).orElse(HostAbi.DEFAULT_SUBGROUP_SIZE);
                default -> values[step.a()];
            };
            boolean undefined = step.op().divides() && values[step.b()] == 0;
            values[i] = undefined ? 0 : step.apply(first, values[step.b()], values[step.c()]);
        }
        return values;
    }

    private long word(int parameter) {
        return Sanitizer.MEMORY.get(JAVA_LONG_UNALIGNED, arguments.start + kernel.offset(parameter));
    }
}
