package dev.kiln.compiler.job;

import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.internal.LocalMemory;
import dev.kiln.target.internal.OwnKernels;
import dev.kiln.target.spi.Serialized;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Turns the {@link LocalMemory} properties of finished code into warnings. */
final class MemoryWarnings {
    /** In a library's kernel, a spill of this many bytes is not the doing of the user's functions. */
    private static final int SLIGHT_SPILL = 128;

    private MemoryWarnings() {}

    /** Returns the code with warnings in place of those properties. */
    static Serialized addTo(Serialized code) {
        List<Diagnostic> warnings = new ArrayList<>();
        List<KernelSignature> kernels = new ArrayList<>();
        for (KernelSignature kernel : code.kernels()) {
            Map<String, String> properties = new TreeMap<>(kernel.properties());
            String place = properties.remove(LocalMemory.PLACE);
            String arrays = properties.remove(LocalMemory.ARRAYS);
            boolean examined = properties.remove(LocalMemory.STACK_BYTES) != null;
            // A code generator may still find registers for an array. Assembly does not tell.
            if (arrays != null
                    && !OwnKernels.isForCpus(kernel.name())
                    && kernel.number(KernelSignature.LOCAL_BYTES).orElse(1) > 0) {
                for (String line : arrays.split("\n", -1)) {
                    int tab = line.indexOf('\t');
                    add(warnings, line.substring(0, Math.max(0, tab)), line.substring(tab + 1));
                }
            }
            if (place != null
                    && examined
                    && spilledBytes(kernel) > (OwnKernels.includes(kernel.name()) ? SLIGHT_SPILL : 0)) {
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
                - kernel.number(LocalMemory.STACK_BYTES).orElse(0);
        return kernel.number("register-spills").orElse(1) == 0 ? 0 : unexplained;
    }

    private static String spills(KernelSignature kernel) {
        return "kernel " + kernel.name() + " needs more than the "
                + kernel.number(KernelSignature.REGISTERS).orElse(0) + " registers that a thread has, and spills "
                + (kernel.number(LocalMemory.STACK_BYTES).orElse(0) > 0 ? "at least " : "")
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
