package dev.kiln.host.abi;

import static org.bytedeco.llvm.global.LLVM.LLVMGetDefaultTargetTriple;
import static org.bytedeco.llvm.global.LLVM.LLVMGetHostCPUFeatures;
import static org.bytedeco.llvm.global.LLVM.LLVMGetHostCPUName;

import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.Llvm;
import dev.kiln.llvm.internal.MachineSpec;
import dev.kiln.target.GpuObject;
import dev.kiln.target.process.ProcFiles;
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
    private static final String ORIGIN = "cpu-origin";
    private static final String INFO = ProcFiles.read("/proc/cpuinfo");
    private static final String ARCHITECTURE = System.getProperty("os.arch", "");

    /** The levels of the x86-64 psABI, for code that must run on other machines, and what each adds. */
    private static final List<String> LEVELS = List.of("x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4");

    private static final List<String> LEVEL_FEATURES = List.of(
            "+sse2",
            "+crc32,+cx16,+popcnt,+sahf,+sse3,+sse4.1,+sse4.2,+ssse3",
            "+avx,+avx2,+bmi,+bmi2,+f16c,+fma,+lzcnt,+movbe,+xsave",
            "+avx512bw,+avx512cd,+avx512dq,+avx512f,+avx512vl");

    /** In a class of their own, so that LLVM is loaded only when they are first read. */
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

    /** Returns the chips that can be named. The chip "" is this very processor. */
    public static List<String> chips() {
        return ARCHITECTURE.equals("amd64") ? LEVELS : List.of();
    }

    /** Returns a number that is higher for a chip whose code is faster. */
    public static int rank(String chip) {
        return chip.isEmpty() ? LEVELS.size() : Math.max(0, LEVELS.indexOf(chip));
    }

    public static MachineSpec machine(String chip) {
        Llvm.load();
        return chip.isEmpty()
                ? MachineSpec.of(Detected.TRIPLE, Detected.NAME, String.join(",", Detected.FEATURES))
                : MachineSpec.of(Detected.TRIPLE, chip, "");
    }

    /** Records what code that was made for {@link #machine} needs. */
    public static Serialized describe(Serialized code, String chip) {
        // The features that are on sort before those that are off.
        var needed = chip.isEmpty() ? Detected.FEATURES.headSet("-") : LEVEL_FEATURES.subList(0, rank(chip) + 1);
        String features = String.join(",", needed);
        Serialized marked = chip.isEmpty() ? code.withProperty(ORIGIN, origin(Detected.TRIPLE, features)) : code;
        return marked.withProperty(TRIPLE, Detected.TRIPLE)
                .withProperty(NAME, chip.isEmpty() ? Detected.NAME : chip)
                .withProperty(FEATURES, features);
    }

    /** Ties what LLVM said of a processor to what the system says of it, so that the same one need not ask again. */
    private static String origin(String triple, String features) {
        return Integer.toHexString((fingerprint() + triple + features).hashCode());
    }

    /** Returns what an object needs that this processor lacks, if anything. For its own code it loads no LLVM. */
    public static Optional<String> lacks(GpuObject object) {
        String triple = object.properties().getOrDefault(TRIPLE, "an unknown system");
        String features = object.properties().getOrDefault(FEATURES, "");
        if (!INFO.isEmpty()
                && origin(triple, features).equals(object.properties().get(ORIGIN))) {
            return Optional.empty();
        }
        Llvm.load();
        if (!triple.equals(Detected.TRIPLE)) {
            return Optional.of("it is for " + triple + ", and this is " + Detected.TRIPLE);
        }
        var missing = new TreeSet<>(List.of(features.split(",", -1)));
        missing.removeAll(Detected.FEATURES);
        missing.remove("");
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of("it is for the CPU " + object.properties().get(NAME) + ", and this " + Detected.NAME
                        + " lacks " + String.join(",", missing));
    }
}
