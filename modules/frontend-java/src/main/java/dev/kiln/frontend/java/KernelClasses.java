package dev.kiln.frontend.java;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.entry.ArgumentShapes;
import dev.kiln.frontend.java.entry.UnfitArgument;
import dev.kiln.frontend.java.value.Types;
import dev.kiln.target.CompileException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.internal.ValueShape;
import dev.kiln.target.source.JavaSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gives a device that runs bytecode the same kernels, with the same parameters, as a compile would find. */
public final class KernelClasses implements JavaSource {
    /** Creates the service, as a service loader does. */
    public KernelClasses() {}

    @Override
    public Found open(KernelModule module) {
        Set<Path> filesRead = new HashSet<>();
        try (var classes = new Classes(module, filesRead)) {
            List<String> own = JavaFrontend.addClasses(module, classes, filesRead, true);
            List<Entry> entries = new ArrayList<>();
            for (MethodInfo method : new KernelFinder(module, classes, own).find()) {
                entries.add(new Entry(
                        Names.display(method.owner.type),
                        method.name,
                        method.type().descriptorString(),
                        shapesOf(method, classes)));
            }
            return new Found(entries, classes::classFile);
        }
    }

    private static List<String> shapesOf(MethodInfo method, Classes classes) {
        var finder = new ArgumentShapes(classes, new Types(classes), method);
        List<String> shapes = new ArrayList<>();
        try {
            for (int i = 0; i < method.argumentTypes().size(); i++) {
                shapes.add(finder.of(i).toString());
            }
        } catch (UnfitArgument e) {
            throw new CompileException(method + ": " + e.getMessage());
        }
        return ValueShape.trimmed(shapes);
    }
}
