package dev.kiln.frontend.java.linkage;

import static java.lang.constant.ConstantDescs.CD_Object;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.target.CompileException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver.ClassHierarchyInfo;

/** Tells a damaged class file from a fault of Kiln's own. Verifying is slow, so it is done only after a failure. */
public final class Verifier {
    private Verifier() {}

    /** Returns the error for something that went wrong while a method was translated. */
    public static CompileException explain(MethodInfo method, Classes classes, RuntimeException failure) {
        if (!method.isInLibrary() && !isSound(method, classes)) {
            return ClassInfo.damaged("the code of " + method, failure);
        }
        return new CompileException(
                "Kiln failed to translate " + method + " (" + failure + "). The fault is Kiln's and not the class"
                        + " file's: please report it, and meanwhile write the method another way",
                failure);
    }

    private static boolean isSound(MethodInfo method, Classes classes) {
        var resolving = ClassFile.ClassHierarchyResolverOption.of(type -> {
            ClassInfo info = classes.find(type);
            return info == null || info.isInterface
                    ? ClassHierarchyInfo.ofInterface()
                    : ClassHierarchyInfo.ofClass(type.equals(CD_Object) ? null : info.superclass);
        });
        try {
            return ClassFile.of(resolving)
                    .verify(method.model.parent().orElseThrow())
                    .isEmpty();
        } catch (RuntimeException | StackOverflowError unreadable) {
            return false;
        }
    }
}
