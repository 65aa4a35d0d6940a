package dev.kiln.frontend.java.targetcode;

import java.lang.classfile.Annotation;
import java.lang.classfile.AnnotationElement;
import java.lang.classfile.AnnotationValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One {@link dev.kiln.gpu.TargetCode} as a class file has it. An element that is left out is empty or false. */
record Declaration(Annotation annotation) {
    String text(String element) {
        return value(element) instanceof AnnotationValue.OfString text ? text.stringValue() : "";
    }

    boolean flag(String element) {
        return value(element) instanceof AnnotationValue.OfBoolean flag && flag.booleanValue();
    }

    List<String> texts(String element) {
        List<String> texts = new ArrayList<>();
        if (value(element) instanceof AnnotationValue.OfArray array) {
            for (AnnotationValue one : array.values()) {
                texts.add(one instanceof AnnotationValue.OfString text ? text.stringValue() : "");
            }
        }
        return texts;
    }

    /** Returns what is wrong with it on every target, or null. */
    @Nullable
    String problem() {
        boolean assembly = !text("assembly").isBlank();
        if (assembly == !text("ir").isBlank()) {
            return "a @TargetCode has either assembly or ir. Give exactly one of them";
        }
        if (assembly && text("target").equals("host")) {
            return "the host runs no inline assembly. Give its @TargetCode ir";
        }
        for (String constraint : text("constraints").split(",", -1)) {
            // LLVM crashes on a result in memory, or with a choice of classes.
            if (constraint.startsWith("=") && !constraint.matches("=&?([a-zA-Z&&[^mopV]]|\\{[^}]+})")) {
                return "the constraint '" + constraint + "' is not for a result. Give one class of registers, as in =r";
            }
        }
        return assembly || text("constraints").isEmpty()
                ? null
                : "a @TargetCode with ir has no constraints. Remove them, or give assembly";
    }

    private @Nullable AnnotationValue value(String name) {
        for (AnnotationElement element : annotation.elements()) {
            if (element.name().equalsString(name)) {
                return element.value();
            }
        }
        return null;
    }
}
