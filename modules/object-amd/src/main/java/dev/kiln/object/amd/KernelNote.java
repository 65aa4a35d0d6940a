package dev.kiln.object.amd;

import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One entry of a code object's {@code amdhsa.kernels}. Whatever is wrong with it is an {@link IllegalArgumentException}
 * whose message is a clause.
 */
final class KernelNote {
    private static final int POINTER_BYTES = 8;
    private static final int MAX_ALIGNMENT = 4096;

    private static final Map<String, String> NUMBERS = Map.of(
            ".vgpr_count", KernelSignature.REGISTERS,
            ".sgpr_count", "scalar-registers",
            ".agpr_count", "accumulator-registers",
            ".vgpr_spill_count", "register-spills",
            ".sgpr_spill_count", "scalar-register-spills",
            ".group_segment_fixed_size", KernelSignature.SHARED_BYTES,
            ".private_segment_fixed_size", KernelSignature.LOCAL_BYTES,
            ".max_flat_workgroup_size", KernelSignature.MAX_THREADS,
            ".wavefront_size", KernelSignature.SUBGROUP_SIZE);
    private static final Map<String, String> SIZES =
            Map.of(".reqd_workgroup_size", KernelSignature.REQUIRED_BLOCK, ".workgroup_size_hint", "block-hint");

    private final Map<?, ?> entry;

    KernelNote(Object entry) {
        this.entry = map(entry);
    }

    /** Returns the symbol of the kernel's descriptor. */
    String descriptor() {
        return text(entry, ".symbol");
    }

    KernelSignature signature() {
        Map<String, String> properties = new HashMap<>();
        for (var key : NUMBERS.entrySet()) {
            if (entry.containsKey(key.getKey())) {
                properties.put(key.getValue(), Integer.toString(number(entry, key.getKey())));
            }
        }
        for (var key : SIZES.entrySet()) {
            List<?> size = list(entry, key.getKey());
            if (size.size() == 3
                    && size.get(0) instanceof Long x
                    && size.get(1) instanceof Long y
                    && size.get(2) instanceof Long z) {
                properties.put(key.getValue(), x + "," + y + "," + z);
            }
        }
        if (Boolean.TRUE.equals(entry.get(".uses_dynamic_stack"))) {
            properties.put(CodeObject.DYNAMIC_STACK, "true");
        }
        return KernelSignature.of(text(entry, ".name"), parameters()).withProperties(properties);
    }

    /** HIP fills the hidden arguments, which come last, so they are no concern of the caller's. */
    private List<Parameter> parameters() {
        List<Parameter> parameters = new ArrayList<>();
        long end = 0;
        for (Object item : list(entry, ".args")) {
            Map<?, ?> argument = map(item);
            String kind = text(argument, ".value_kind");
            if (kind.startsWith("hidden_")) {
                continue;
            }
            int offset = number(argument, ".offset");
            int size = number(argument, ".size");
            int alignment = alignment(end, offset, size);
            if (kind.equals("global_buffer") && size == POINTER_BYTES && alignment == POINTER_BYTES) {
                boolean readOnly = "read_only".equals(argument.get(".actual_access"));
                parameters.add(readOnly ? Parameter.pointer().asReadOnly() : Parameter.pointer());
            } else {
                parameters.add(Parameter.bytes(size, alignment));
            }
            end = (long) offset + size;
        }
        if (end > number(entry, ".kernarg_segment_size")) {
            throw new IllegalArgumentException("a kernel's arguments are larger than their segment");
        }
        return parameters;
    }

    /** The note gives offsets and no alignments: this is the most natural one that leads to the offset. */
    private static int alignment(long previousEnd, int offset, int size) {
        int alignment = Integer.lowestOneBit(size | offset | POINTER_BYTES);
        for (; alignment <= MAX_ALIGNMENT; alignment *= 2) {
            if (((previousEnd + alignment - 1) & -alignment) == offset) {
                return alignment;
            }
        }
        throw new IllegalArgumentException("no alignment puts a kernel's argument at offset " + offset);
    }

    static Map<?, ?> map(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map;
        }
        throw new IllegalArgumentException("something else stands where a map belongs");
    }

    /** Returns a list, which is empty if the key is absent. */
    static List<?> list(Map<?, ?> map, String key) {
        return switch (map.get(key)) {
            case null -> List.of();
            case List<?> list -> list;
            default -> throw new IllegalArgumentException(key + " is not a list");
        };
    }

    static String text(Map<?, ?> map, String key) {
        if (map.get(key) instanceof String text) {
            return text;
        }
        throw new IllegalArgumentException(key + " is missing or is not text");
    }

    private static int number(Map<?, ?> map, String key) {
        if (map.get(key) instanceof Long number && number >= 0 && number <= Integer.MAX_VALUE) {
            return number.intValue();
        }
        throw new IllegalArgumentException(key + " is missing or out of range");
    }
}
