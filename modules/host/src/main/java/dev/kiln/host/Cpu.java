package dev.kiln.host;

import static org.bytedeco.llvm.global.LLVM.LLVMGetDefaultTargetTriple;
import static org.bytedeco.llvm.global.LLVM.LLVMGetHostCPUFeatures;
import static org.bytedeco.llvm.global.LLVM.LLVMGetHostCPUName;

import dev.kiln.llvm.Machine;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.Llvm;
import dev.kiln.target.GpuObject;
import dev.kiln.target.spi.Serialized;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;

/** This machine's processor, as the system describes it at little cost, and as LLVM does. */
public final class Cpu {
    private static final String TRIPLE = "triple";
    private static final String NAME = "cpu";
    private static final String FEATURES = "cpu-features";
    private static final String INFO = ProcFiles.read("/proc/cpuinfo");
    private static final String ARCHITECTURE = System.getProperty("os.arch", "");

    /** Apart, so that LLVM is loaded only when these are needed. */
    private static final class Detected {
        static final String TRIPLE = Ir.message(LLVMGetDefaultTargetTriple());
        static final String NAME = Ir.message(LLVMGetHostCPUName());
        static final SortedSet<String> FEATURES =
                new TreeSet<>(List.of(Ir.message(LLVMGetHostCPUFeatures()).split(",", -1)));
    }

    private Cpu() {}

    /** Returns the product's name. */
    public static String model() {
        String model = ProcFiles.field(INFO, "model name");
        return model.isEmpty() ? ARCHITECTURE + " CPU" : model;
    }

    /** Returns text that differs between processors which cannot run each other's code. It loads no LLVM. */
    public static String fingerprint() {
        return ARCHITECTURE + " " + model() + " " + ProcFiles.field(INFO, "flags") + ProcFiles.field(INFO, "Features");
    }

    public static Machine machine() {
        Llvm.load();
        return Machine.of(Detected.TRIPLE, Detected.NAME, String.join(",", Detected.FEATURES));
    }

    /** Records what code that was made for {@link #machine} needs. */
    public static Serialized describe(Serialized code) {
        // The features that are on sort before those that are off.
        String enabled = String.join(",", Detected.FEATURES.headSet("-"));
        return code.withProperty(TRIPLE, Detected.TRIPLE)
                .withProperty(NAME, Detected.NAME)
                .withProperty(FEATURES, enabled);
    }

    /** Returns what an object needs that this processor lacks, if anything. */
    public static Optional<String> lacks(GpuObject object) {
        Llvm.load();
        String triple = object.properties().getOrDefault(TRIPLE, "an unknown system");
        if (!triple.equals(Detected.TRIPLE)) {
            return Optional.of("it is for " + triple + ", and this is " + Detected.TRIPLE);
        }
        var missing = new TreeSet<>(
                List.of(object.properties().getOrDefault(FEATURES, "").split(",", -1)));
        missing.removeAll(Detected.FEATURES);
        missing.remove("");
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of("it is for the CPU " + object.properties().get(NAME) + ", and this " + Detected.NAME
                        + " lacks " + String.join(",", missing));
    }
}
