package dev.kiln.nvptx;

import dev.kiln.llvm.IrModule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the meaning of atomics: LLVM 20 drops the order of {@code atom}, and gives up on other vendors' scopes. */
final class MemoryModel {
    private static final String BLOCK = "block";
    private static final String DEVICE = "device";
    private static final String CLUSTER = "cluster";
    private static final int FIRST_WITH_CLUSTERS = 90;

    private MemoryModel() {}

    static void apply(IrModule module) {
        Map<String, String> scopes = new HashMap<>();
        for (String narrow : List.of(
                BLOCK,
                "workgroup",
                "workgroup-one-as",
                "subgroup",
                "wavefront",
                "wavefront-one-as",
                "singlethread",
                "singlethread-one-as")) {
            scopes.put(narrow, BLOCK);
        }
        for (String wide : List.of(DEVICE, "agent", "agent-one-as")) {
            scopes.put(wide, DEVICE);
        }
        scopes.put(CLUSTER, NvptxAttributes.chip(module.target()).number() >= FIRST_WITH_CLUSTERS ? CLUSTER : DEVICE);
        module.mapSyncScopes(scopes);
        module.fenceAtomics(BLOCK, DEVICE);
    }
}
