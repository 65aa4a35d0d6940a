package dev.kiln.frontend.java.lines;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.target.portable.IrType;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The debug metadata of a module: its files, its methods, and the lines with the calls that they are inlined at. */
public final class LineTable {
    private final SourceFolders folders;
    private final StringBuilder text = new StringBuilder();
    private final Map<ClassInfo, String> files = new HashMap<>();
    private final Map<MethodInfo, String> inlinedMethods = new HashMap<>();
    private final Map<Place, String> locations = new HashMap<>();

    /** The printer has the first node. */
    private int nodes = 1;

    private @Nullable String unit;
    private @Nullable Place functionsCall;
    private String function = "";

    public LineTable(SourceFolders folders) {
        this.folders = folders;
    }

    /** Begins a function that starts at a place, and returns its subprogram. */
    public String begin(Place start) {
        locations.clear();
        functionsCall = start.caller();
        function = subprogram(start.method());
        return function;
    }

    /** Returns the location of a place in the function. Calls that led to the function itself are no part of it. */
    public String location(Place place) {
        String known = locations.get(place);
        if (known == null) {
            Place call = place.caller();
            String scope = call == null || Objects.equals(call, functionsCall)
                    ? function
                    : inlinedMethods.computeIfAbsent(place.method(), this::subprogram) + ", inlinedAt: "
                            + location(call);
            known = add("!DILocation(line: " + place.line() + ", scope: " + scope + ")");
            locations.put(place, known);
        }
        return known;
    }

    public String text() {
        return unit == null
                ? ""
                : text + "!llvm.dbg.cu = !{" + unit + "}\n!llvm.module.flags = !{!" + nodes + "}\n!" + nodes
                        + " = !{i32 2, !\"Debug Info Version\", i32 3}\n";
    }

    private String subprogram(MethodInfo method) {
        if (unit == null) {
            // With no folder, since a debugger takes the unit's for the base of every relative one.
            unit = add("distinct !DICompileUnit(language: DW_LANG_Java, file: " + file(method.owner.sourceFile, "")
                    + ", producer: \"Kiln\", isOptimized: true, emissionKind: LineTablesOnly, nameTableKind: None)");
        }
        String file = files.computeIfAbsent(method.owner, owner -> file(owner.sourceFile, folders.of(owner)));
        return add("distinct !DISubprogram(name: " + IrType.quote(Names.member(method.owner.type, method.stableName()))
                + ", file: " + file + ", line: " + method.firstLine()
                + ", type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: "
                + unit + ")");
    }

    private String file(String name, String folder) {
        return add("!DIFile(filename: " + IrType.quote(name) + ", directory: " + IrType.quote(folder) + ")");
    }

    private String add(String node) {
        String name = "!" + nodes++;
        text.append(name).append(" = ").append(node).append('\n');
        return name;
    }
}
