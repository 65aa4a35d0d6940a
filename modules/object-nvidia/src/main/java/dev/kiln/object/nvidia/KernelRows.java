package dev.kiln.object.nvidia;

import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Builds rows of a kernel table, alike for PTX and cubins. */
public final class KernelRows {
    private static final String CLUSTER = "required-cluster";
    private static final int WARP_SIZE = 32;

    private KernelRows() {}

    /** Returns the first table, each row with the properties that the second table gives for its symbol. */
    public static List<KernelSignature> withPropertiesOf(List<KernelSignature> table, List<KernelSignature> measured) {
        Map<String, KernelSignature> bySymbol = new HashMap<>();
        for (KernelSignature kernel : measured) {
            bySymbol.put(kernel.symbol(), kernel);
        }
        List<KernelSignature> merged = new ArrayList<>();
        for (KernelSignature kernel : table) {
            KernelSignature other = bySymbol.get(kernel.symbol());
            merged.add(other == null ? kernel : kernel.withProperties(other.properties()));
        }
        return merged;
    }

    static KernelSignature of(String symbol, List<Parameter> parameters, Map<String, String> properties) {
        return KernelSignature.of(symbol, parameters)
                .withName(sourceName(symbol))
                .withProperties(properties)
                .withProperties(Map.of(KernelSignature.SUBGROUP_SIZE, Integer.toString(WARP_SIZE)));
    }

    /** Only the product of the three sizes is binding. */
    static void maxThreads(long[] extent, Map<String, String> properties) {
        properties.put(KernelSignature.MAX_THREADS, Long.toString(extent[0] * extent[1] * extent[2]));
    }

    static void requiredBlock(long[] extent, Map<String, String> properties) {
        maxThreads(extent, properties);
        properties.put(KernelSignature.REQUIRED_BLOCK, text(extent));
    }

    static void cluster(long[] extent, Map<String, String> properties) {
        properties.put(CLUSTER, text(extent));
    }

    private static String text(long[] extent) {
        return extent[0] + "," + extent[1] + "," + extent[2];
    }

    /** Reads the namespaces and the name at the start of a C++ symbol; template arguments and types are left out. */
    private static String sourceName(String symbol) {
        if (!symbol.startsWith("_Z")) {
            return symbol;
        }
        var name = new StringJoiner("::").setEmptyValue(symbol);
        boolean nested = symbol.startsWith("_ZN");
        int at = nested || symbol.startsWith("_ZL") ? 3 : 2;
        do {
            int length = 0;
            for (; at < symbol.length() && length < symbol.length() && Character.isDigit(symbol.charAt(at)); at++) {
                length = length * 10 + Character.digit(symbol.charAt(at), 10);
            }
            if (length == 0 || length > symbol.length() - at) {
                break;
            }
            name.add(symbol.substring(at, at + length));
            at += length;
        } while (nested);
        return name.toString();
    }
}
