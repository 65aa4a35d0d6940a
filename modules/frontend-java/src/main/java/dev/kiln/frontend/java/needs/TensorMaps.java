package dev.kiln.frontend.java.needs;

import static dev.kiln.target.portable.IrType.Scalar.I64;
import static dev.kiln.target.portable.IrType.Scalar.PTR;

import dev.kiln.frontend.java.ir.Callee;
import dev.kiln.frontend.java.ir.Function;
import dev.kiln.target.Parameter;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.portable.TensorMapLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives a kernel a parameter for each tensor map that it asks for, and tells the launch how to make it. */
final class TensorMaps extends Needs {
    /** The bytes of an element, and the rows and columns of a tile. */
    private final List<List<Integer>> tiles = new ArrayList<>();

    private final List<Callee> callees = new ArrayList<>();

    TensorMaps(Map<String, Function> functions) {
        super("map", PTR, functions);
    }

    Callee of(int elementBytes, int tileRows, int tileColumns) {
        List<Integer> tile = List.of(elementBytes, tileRows, tileColumns);
        if (!tiles.contains(tile)) {
            callees.add(site(tiles.size(), I64, List.of(PTR, I64, I64, I64, I64, I64)));
            tiles.add(tile);
        }
        return callees.get(tiles.indexOf(tile));
    }

    @Override
    boolean admits(Need need, int others) {
        return true;
    }

    @Override
    void provide(Function kernel, List<Need> needs) {
        var signature = new StringBuilder(kernel.stringAttributes.getOrDefault(IrAttributes.SIGNATURE, ""));
        var layout = new TensorMapLayout(new ArrayList<>(), new ArrayList<>());
        Map<Integer, Integer> copied = new HashMap<>();
        for (Need need : needs) {
            kernel.addParameter(address(layout.maps().size()), Function.Promise.TENSOR_MAP);
            signature.append(signature.isEmpty() ? "" : ", ").append(Parameter.tensorMap());
            // A matrix that only the running kernel knows gets the address 0, and so no map.
            boolean known = Collections.min(need.arguments) >= 0;
            List<Integer> steps = new ArrayList<>();
            for (int term : need.arguments) {
                steps.add(terms.copy(known ? term : terms.constant(I64.bits(), 0), layout.steps(), copied));
            }
            List<Integer> tile = tiles.get(need.site);
            layout.maps().add(new TensorMapLayout.Map(tile.get(0), tile.get(1), tile.get(2), steps));
        }
        kernel.stringAttributes.put(IrAttributes.SIGNATURE, signature.toString());
        kernel.stringAttributes.put(IrAttributes.PROPERTY + TensorMapLayout.PROPERTY, layout.toString());
    }
}
