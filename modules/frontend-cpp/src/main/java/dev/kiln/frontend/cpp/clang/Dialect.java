package dev.kiln.frontend.cpp.clang;

import dev.kiln.object.nvidia.Architecture;
import dev.kiln.object.nvidia.Chips;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The language, triple and macros for a target. A vendor's target gets the vendor's own, so that its built-ins and
 * inline assembly work. Any other is compiled as for NVIDIA, whose IR has no special pointers, with no vendor's macros.
 */
final class Dialect {
    private Dialect() {}

    static List<String> arguments(String language, Target target, TargetAttribute attribute) {
        List<String> arguments = new ArrayList<>();
        String vendor = target.mlirDialect().orElse("");
        String chip = attribute.chip().split(":", -1)[0];
        boolean hip = language.equals("hip");
        if (vendor.equals("rocdl")) {
            Collections.addAll(arguments, "-x", "hip", "-triple", "amdgcn-amd-amdhsa", "-target-cpu", chip);
            Collections.addAll(arguments, "-mprintf-kind=hostcall", "-D__KILN_AMD__", "-D__HIP_PLATFORM_AMD__");
            // The target sets its own.
            arguments.add("-mcode-object-version=none");
            arguments.add(hip ? "-D__HIPCC__" : "-D__CUDACC__");
            return arguments;
        }
        Collections.addAll(arguments, "-x", "cuda", "-triple", "nvptx64-nvidia-cuda", "-D__CUDACC__");
        if (vendor.equals("nvvm")) {
            // The PTX version here only decides which built-ins clang accepts.
            Collections.addAll(arguments, "-target-feature", "+ptx87", "-D__KILN_NVIDIA__");
            arguments.addAll(nvidiaChip(chip));
        } else {
            Collections.addAll(arguments, "-target-cpu", "sm_70", "-U__CUDA_ARCH__", "-U__NVPTX__", "-U__PTX__");
            if (attribute.flag(TargetAttribute.SANITIZE)) {
                arguments.add("-D__KILN_SANITIZE__");
            }
        }
        if (hip) {
            Collections.addAll(arguments, "-D__HIPCC__", "-D__HIP_DEVICE_COMPILE__");
            if (vendor.equals("nvvm")) {
                arguments.add("-D__HIP_PLATFORM_NVIDIA__");
            }
        }
        return arguments;
    }

    /** Clang 20 has the built-ins of the nearest chip that it knows, and the source gets the real chip's macros. */
    private static List<String> nvidiaChip(String chip) {
        String digits = chip.replaceAll("\\D", "");
        String known = Architecture.parse(chip)
                .map(parsed -> String.valueOf(Chips.nearestInLlvm(parsed.number())))
                .orElse(digits);
        boolean specific = chip.endsWith("a");
        boolean family = specific || chip.endsWith("f");
        List<String> arguments = new ArrayList<>(List.of("-target-cpu", "sm_" + known + (family ? "a" : "")));
        Collections.addAll(arguments, "-U__CUDA_ARCH__", "-D__CUDA_ARCH__=" + digits + "0");
        arguments.add("-U__CUDA_ARCH_FEAT_SM" + known + "_ALL");
        if (specific) {
            arguments.add("-D__CUDA_ARCH_FEAT_SM" + digits + "_ALL");
            arguments.add("-D__CUDA_ARCH_SPECIFIC__=" + digits + "0");
        }
        if (family) {
            arguments.add("-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + digits + "0");
        }
        return arguments;
    }
}
