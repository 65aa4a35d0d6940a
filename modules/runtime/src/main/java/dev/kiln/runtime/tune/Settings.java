package dev.kiln.runtime.tune;

import dev.kiln.runtime.launch.GridRequest;
import dev.kiln.target.KernelModule;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one choice sets. Immutable. */
public final class Settings {
    private static final List<Integer> NO_BLOCK = List.of(0, 0, 0);

    public static final Settings NONE =
            new Settings(Collections.emptySortedMap(), Collections.emptySortedMap(), NO_BLOCK);

    public final SortedMap<Integer, Object> constants;
    public final SortedMap<String, Integer> defines;
    public final List<Integer> block;

    /** Stands for it in a key, and holds none of the user's objects. */
    final Traits traits = new Traits();

    private Settings(SortedMap<Integer, Object> constants, SortedMap<String, Integer> defines, List<Integer> block) {
        this.constants = constants;
        this.defines = defines;
        this.block = block;
        traits.addConstants(constants);
        traits.addText(defines.toString());
        traits.addText(block.toString());
    }

    public Settings withConstant(int parameter, Object value) {
        if (parameter < 0) {
            throw new IllegalArgumentException("parameters count from 0, so " + parameter + " is none");
        }
        var more = new TreeMap<>(constants);
        more.put(parameter, Objects.requireNonNull(value));
        return new Settings(more, defines, block);
    }

    public Settings withDefine(String name, int value) {
        if (!name.matches("[A-Za-z_]\\w*")) {
            throw new IllegalArgumentException("'" + name + "' is not the name of a macro. Give the name alone");
        }
        var more = new TreeMap<>(defines);
        more.put(name, value);
        return new Settings(constants, more, block);
    }

    public Settings withBlock(int x, int y, int z) {
        return new Settings(constants, defines, List.of(x, y, z));
    }

    public Settings and(Settings other) {
        if ((hasBlock() && other.hasBlock())
                || !Collections.disjoint(constants.keySet(), other.constants.keySet())
                || !Collections.disjoint(defines.keySet(), other.defines.keySet())) {
            throw new IllegalArgumentException("cannot combine the choices " + this + " and " + other
                    + ", which set the same thing. Put its values in one list");
        }
        var allConstants = new TreeMap<>(constants);
        allConstants.putAll(other.constants);
        var allDefines = new TreeMap<>(defines);
        allDefines.putAll(other.defines);
        return new Settings(allConstants, allDefines, hasBlock() ? block : other.block);
    }

    private boolean hasBlock() {
        return block.getFirst() != 0;
    }

    public KernelModule applyTo(KernelModule module) {
        KernelModule defined = module;
        for (var define : defines.entrySet()) {
            defined = defined.withDefine(define.getKey() + "=" + define.getValue());
        }
        return defined;
    }

    public GridRequest applyTo(GridRequest grid) {
        if (!hasBlock()) {
            return grid;
        }
        int x = block.get(0);
        int y = block.get(1);
        int z = block.get(2);
        if (grid.blockX() == 0) {
            return new GridRequest(grid.x(), grid.y(), grid.z(), grid.countsThreads(), x, y, z, grid.sharedBytes());
        }
        if (grid.blockX() != x || grid.blockY() != y || grid.blockZ() != z) {
            throw new IllegalArgumentException("the grid (" + grid + ") has another block than the choice " + this
                    + ". Leave withBlock out of the grid");
        }
        return grid;
    }

    /** Returns an item for a list of choices in a message. */
    public String lineWith(String remark) {
        return "\n  " + this + ": " + remark.replace("\n", "\n    ");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Settings that
                && constants.equals(that.constants)
                && defines.equals(that.defines)
                && block.equals(that.block);
    }

    @Override
    public int hashCode() {
        return Objects.hash(constants, defines, block);
    }

    @Override
    public String toString() {
        var text = new StringJoiner(", ", "{", "}");
        constants.forEach((parameter, value) -> text.add("parameter " + parameter + " = " + value));
        defines.forEach((name, value) -> text.add(name + " = " + value));
        if (hasBlock()) {
            int x = block.get(0);
            int y = block.get(1);
            int z = block.get(2);
            text.add("block " + x + (y > 1 || z > 1 ? "x" + y : "") + (z > 1 ? "x" + z : ""));
        }
        return text.toString();
    }
}
