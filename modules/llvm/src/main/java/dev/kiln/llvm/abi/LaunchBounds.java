package dev.kiln.llvm.abi;

import dev.kiln.llvm.edit.Metadata;
import dev.kiln.target.KernelSignature;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Reads launch bounds, as each vendor's compilers write them, into kernel properties that every target honours. */
final class LaunchBounds {
    private LaunchBounds() {}

    static Map<String, String> read(
            LLVMValueRef kernel, Map<String, String> attributes, Map<String, Long> annotations) {
        Map<String, String> properties = new TreeMap<>();
        List<Long> most = dimensions(annotations, "maxntid");
        String range = attributes.get("amdgpu-flat-work-group-size");
        if (!most.isEmpty()) {
            properties.put(KernelSignature.MAX_THREADS, Long.toString(most.get(0) * most.get(1) * most.get(2)));
        } else if (range != null) {
            properties.put(
                    KernelSignature.MAX_THREADS,
                    range.substring(range.indexOf(',') + 1).strip());
        }
        List<Long> required = dimensions(annotations, "reqntid");
        if (required.isEmpty()) {
            required = Metadata.attachedIntegers(kernel, "reqd_work_group_size");
        }
        if (required.size() == 3) {
            properties.put(
                    KernelSignature.REQUIRED_BLOCK, required.get(0) + "," + required.get(1) + "," + required.get(2));
        }
        return properties;
    }

    static void check(Map<String, String> properties) {
        String most = properties.get(KernelSignature.MAX_THREADS);
        String required = properties.get(KernelSignature.REQUIRED_BLOCK);
        if (most != null && !isCount(most)) {
            throw new IllegalArgumentException("its launch bound '" + most + "' must be a positive number of threads");
        }
        if (required != null) {
            String[] sizes = required.split(",", -1);
            if (sizes.length != 3 || !isCount(sizes[0]) || !isCount(sizes[1]) || !isCount(sizes[2])) {
                throw new IllegalArgumentException(
                        "its required block '" + required + "' must be three positive sizes");
            }
        }
    }

    private static boolean isCount(String text) {
        try {
            return Integer.parseInt(text) > 0;
        } catch (NumberFormatException e) {
            return false;
        }
    }

    private static List<Long> dimensions(Map<String, Long> annotations, String key) {
        List<Long> sizes = new ArrayList<>();
        boolean any = false;
        for (String axis : List.of("x", "y", "z")) {
            any |= annotations.containsKey(key + axis);
            sizes.add(annotations.getOrDefault(key + axis, 1L));
        }
        return any ? sizes : List.of();
    }
}
