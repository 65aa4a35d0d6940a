package dev.kiln.frontend.java.needs;

import dev.kiln.frontend.java.ir.Callee;
import dev.kiln.frontend.java.ir.Function;
import dev.kiln.frontend.java.ir.IrModule;
import dev.kiln.target.portable.IrType;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Serves the needs of each function of a module, as it is added. */
public final class Supplies implements Consumer<Function> {
    private static final int MAX_KEPT_CHARS = 16 << 20;

    private final IrModule module;

    /** The functions that return something, any of which may turn out to compute what a launch must work out. */
    private final Map<String, Function> kept = new HashMap<>();

    private @Nullable SharedMemory sharedMemory;
    private @Nullable TensorMaps tensorMaps;

    private Supplies(IrModule module) {
        this.module = module;
    }

    public static Supplies of(IrModule module) {
        var supplies = new Supplies(module);
        module.beforePrinting = supplies;
        return supplies;
    }

    @Override
    public void accept(Function function) {
        if (sharedMemory != null) {
            sharedMemory.serve(function);
        }
        if (tensorMaps != null) {
            tensorMaps.serve(function);
        }
        if (function.result != IrType.Scalar.VOID && module.length() < MAX_KEPT_CHARS) {
            kept.put(function.name, function);
        }
    }

    /** Returns the function that gives the address of a site's array. It takes the rows and the columns. */
    Callee sharedArray(SharedSite site) {
        if (sharedMemory == null) {
            sharedMemory = new SharedMemory(module, kept);
        }
        return sharedMemory.add(site);
    }

    /** Returns the function that gives the address of a tensor map. It takes what a {@code TensorMapLayout} has terms for. */
    public Callee tensorMap(int elementBytes, int tileRows, int tileColumns) {
        if (tensorMaps == null) {
            tensorMaps = new TensorMaps(kept);
        }
        return tensorMaps.of(elementBytes, tileRows, tileColumns);
    }
}
