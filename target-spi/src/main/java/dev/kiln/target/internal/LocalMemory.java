package dev.kiln.target.internal;

import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.spi.Serialized;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Warns of what a kernel keeps in a thread's local memory. The optimiser knows which arrays it left there, and only the
 * finished code says whether they stayed and what else came, so the facts travel as properties of the kernel.
 */
public final class LocalMemory {
    /** The kernel's {@code file:line}, by which a front end asks for these warnings. */
    public static final String PLACE = "kiln-place";

    /** A line for each array that is left: its {@code file:line}, a tab, and the warning. */
    public static final String ARRAYS = "kiln-local-arrays";

    /** The most bytes that the optimised code's own variables and calls take. Any more are spilled registers. */
    public static final String STACK_BYTES = "kiln-stack-bytes";

    private LocalMemory() {}

    /** Returns the code with warnings in place of those properties. */
    public static Serialized warn(Serialized code) {
        List<Diagnostic> warnings = new ArrayList<>();
        List<KernelSignature> kernels = new ArrayList<>();
        for (KernelSignature kernel : code.kernels()) {
            Map<String, String> properties = new TreeMap<>(kernel.properties());
            String place = properties.remove(PLACE);
            String arrays = properties.remove(ARRAYS);
            boolean examined = properties.remove(STACK_BYTES) != null;
            // A code generator may still find registers for an array. Assembly does not tell.
            if (arrays != null && kernel.number(KernelSignature.LOCAL_BYTES).orElse(1) > 0) {
                for (String line : arrays.split("\n", -1)) {
                    int tab = line.indexOf('\t');
                    add(warnings, line.substring(0, Math.max(0, tab)), line.substring(tab + 1));
                }
            }
            if (place != null && examined && spilledBytes(kernel) > 0) {
                add(warnings, place, spills(kernel));
            }
            kernels.add(KernelSignature.of(kernel.symbol(), kernel.parameters())
                    .withName(kernel.name())
                    .withProperties(properties));
        }
        return code.withKernels(kernels).withWarnings(warnings);
    }

    private static long spilledBytes(KernelSignature kernel) {
        long unexplained = kernel.number(KernelSignature.LOCAL_BYTES).orElse(0)
                - kernel.number(STACK_BYTES).orElse(0);
        return kernel.number("register-spills").orElse(1) == 0 ? 0 : unexplained;
    }

    private static String spills(KernelSignature kernel) {
        return "kernel " + kernel.name() + " needs more than the "
                + kernel.number(KernelSignature.REGISTERS).orElse(0) + " registers that a thread has, and spills "
                + (kernel.number(STACK_BYTES).orElse(0) > 0 ? "at least " : "")
                + spilledBytes(kernel) + " bytes to local memory, which is slow. Keep fewer values alive at once, with"
                + " smaller arrays or less unrolling. If a thread could have more registers, state a smaller block size"
                + " with @BlockSize or __launch_bounds__";
    }

    private static void add(List<Diagnostic> warnings, String place, String message) {
        int colon = place.lastIndexOf(':');
        String line = place.substring(colon + 1);
        Diagnostic warning = Diagnostic.warning(message);
        if (colon > 0 && line.matches("\\d{1,9}")) {
            warning = warning.at(place.substring(0, colon), Integer.parseInt(line), 0);
        }
        if (!warnings.contains(warning)) {
            warnings.add(warning);
        }
    }
}
