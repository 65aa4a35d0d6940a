package dev.kiln.frontend.java.specialize;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.portable.IrAttributes;
import java.lang.classfile.Annotation;
import java.lang.classfile.AnnotationElement;
import java.lang.classfile.AnnotationValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The size of one kernel's blocks, which any of its methods may state with {@code @BlockSize}. */
public final class RequiredBlock {
    private static final int AXES = 3;

    /** No device has more. */
    private static final int MAX_THREADS = 1024;

    private List<Integer> sizes = List.of();
    private @Nullable MethodInfo statedBy;
    private boolean hasTiles;

    /** Returns the threads along each axis, or nothing if no method so far has stated them. */
    public List<Integer> sizes() {
        return sizes;
    }

    /** Returns the threads along each axis for tiles, having taken these along x if no method so far has stated them. */
    public List<Integer> sizesOr(int threads, MethodInfo method) {
        hasTiles = true;
        if (statedBy == null) {
            sizes = List.of(threads, 1, 1);
            statedBy = method;
        }
        return sizes;
    }

    /** Takes the size that a method states, if it states one, and returns what is wrong with it. */
    public @Nullable String note(MethodInfo method) {
        for (Annotation annotation : method.annotations()) {
            if (annotation.className().equalsString(Library.gpu("BlockSize").descriptorString())) {
                return note(method, numbers(annotation));
            }
        }
        return null;
    }

    private @Nullable String note(MethodInfo method, List<Integer> stated) {
        double threads = 1;
        for (int size : stated) {
            threads *= Math.max(size, 0);
        }
        if (stated.isEmpty() || stated.size() > AXES || threads < 1 || threads > MAX_THREADS) {
            return "the @BlockSize of " + method + " is " + stated + ". Give one to three positive sizes, of at most "
                    + MAX_THREADS + " threads in all";
        }
        while (stated.size() < AXES) {
            stated.add(1);
        }
        if (statedBy == null) {
            sizes = stated;
            statedBy = method;
        }
        return sizes.equals(stated)
                ? null
                : method + " needs blocks of " + stated + " threads, and " + statedBy + " of " + sizes
                        + ". A kernel has one size: make the two agree, or launch them apart";
    }

    private static List<Integer> numbers(Annotation annotation) {
        List<Integer> numbers = new ArrayList<>();
        for (AnnotationElement element : annotation.elements()) {
            if (element.value() instanceof AnnotationValue.OfArray array) {
                for (AnnotationValue value : array.values()) {
                    numbers.add(value instanceof AnnotationValue.OfInt number ? number.intValue() : 0);
                }
            }
        }
        return numbers;
    }

    /** Adds the size to a kernel's string attributes, and whether it has tiles. */
    public void describe(Map<String, String> attributes) {
        if (hasTiles) {
            attributes.put(IrAttributes.TUNABLE, IrAttributes.TILES);
        }
        if (!sizes.isEmpty()) {
            attributes.put(
                    IrAttributes.PROPERTY + KernelSignature.REQUIRED_BLOCK,
                    sizes.get(0) + "," + sizes.get(1) + "," + sizes.get(2));
        }
    }
}
