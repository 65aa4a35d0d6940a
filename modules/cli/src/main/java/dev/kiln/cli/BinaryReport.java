package dev.kiln.cli;

import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** What {@code inspect} says about a binary, for people and for programs. */
final class BinaryReport {
    private BinaryReport() {}

    static String text(GpuBinary binary) {
        var text = new StringJoiner("\n");
        int count = binary.objects().size();
        text.add(binary.name() + ": " + count + (count == 1 ? " object" : " objects") + ", kernel ABI "
                + binary.abiVersion());
        addProperties(text, "  ", binary.properties());
        for (int i = 0; i < count; i++) {
            GpuObject object = binary.objects().get(i);
            text.add("").add("object " + i + ": " + object + ", " + object.size() + " bytes");
            addProperties(text, "  ", object.properties());
            object.warnings().forEach(warning -> text.add("  warning: " + warning));
            for (KernelSignature kernel : object.kernels()) {
                text.add("  kernel " + kernel);
                if (!kernel.symbol().equals(kernel.name())) {
                    text.add("    symbol: " + kernel.symbol());
                }
                text.add("    parameters: " + kernel.parameters().size() + ", as " + nativeCount(kernel)
                        + " in the code (" + kernel.argumentBytes() + " bytes)");
                addProperties(text, "    ", kernel.properties());
            }
        }
        return text.toString();
    }

    static Map<String, Object> tree(GpuBinary binary) {
        Map<String, Object> tree = new LinkedHashMap<>();
        tree.put("name", binary.name());
        tree.put("abiVersion", binary.abiVersion());
        tree.put("properties", binary.properties());
        tree.put("objects", binary.objects().stream().map(BinaryReport::object).toList());
        return tree;
    }

    private static Map<String, Object> object(GpuObject object) {
        Map<String, Object> tree = new LinkedHashMap<>();
        tree.put("target", object.target());
        tree.put("chip", object.target().chip());
        tree.put("format", object.format());
        tree.put("size", object.size());
        tree.put("properties", object.properties());
        tree.put("warnings", object.warnings());
        tree.put("kernels", object.kernels().stream().map(BinaryReport::kernel).toList());
        return tree;
    }

    private static Map<String, Object> kernel(KernelSignature kernel) {
        Map<String, Object> tree = new LinkedHashMap<>();
        tree.put("name", kernel.name());
        tree.put("symbol", kernel.symbol());
        tree.put(
                "parameters",
                IntStream.range(0, kernel.parameters().size())
                        .mapToObj(i -> parameter(kernel, i))
                        .toList());
        tree.put("argumentBytes", kernel.argumentBytes());
        kernel.number(KernelSignature.REGISTERS).ifPresent(count -> tree.put("registers", count));
        kernel.number(KernelSignature.SHARED_BYTES).ifPresent(bytes -> tree.put("sharedBytes", bytes));
        tree.put("properties", kernel.properties());
        return tree;
    }

    private static Map<String, Object> parameter(KernelSignature kernel, int index) {
        Parameter parameter = kernel.parameters().get(index);
        Map<String, Object> tree = new LinkedHashMap<>();
        tree.put("type", parameter);
        tree.put("role", parameter.role());
        tree.put("offset", kernel.offset(index));
        tree.put("size", parameter.size());
        tree.put("alignment", parameter.alignment());
        return tree;
    }

    private static int nativeCount(KernelSignature kernel) {
        return kernel.parameters().stream().mapToInt(Parameter::nativeCount).sum();
    }

    private static void addProperties(StringJoiner text, String indent, Map<String, String> properties) {
        properties.forEach((key, value) -> text.add(indent + key + ": " + value.replace("\n", "\n  " + indent)));
    }
}
