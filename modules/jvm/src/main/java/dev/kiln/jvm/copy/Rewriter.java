package dev.kiln.jvm.copy;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.KilnException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.util.zip.CRC32C;

/** Rewrites a class file for a {@link CopyLoader}. */
final class Rewriter {
    private final ClassFile files;
    private final boolean reportsStores;

    Rewriter(ClassLoader original, boolean reportsStores) {
        this.reportsStores = reportsStores;
        ClassHierarchyResolver loaded = ClassHierarchyResolver.ofClassLoading(original);
        // A class that is missing matters only if a thread comes to it.
        files = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
                loaded.orElse(_ -> ClassHierarchyResolver.ClassHierarchyInfo.ofClass(CD_Object))));
    }

    byte[] rewrite(byte[] bytes) {
        ClassModel type = files.parse(bytes);
        try {
            return files.transformClass(type, (out, element) -> {
                switch (element) {
                    case ClassFileVersion version
                    when version.majorVersion() < ClassFile.JAVA_8_VERSION ->
                        out.withVersion(ClassFile.JAVA_8_VERSION, 0);
                    case MethodModel method when method.methodName().equalsString("<clinit>") -> {}
                    case MethodModel method
                    when method.code().isPresent() ->
                        out.transformMethod(
                                method,
                                MethodTransform.transformingCode(CodeTransform.ofStateful(() -> new MethodRewriter(
                                        idOf(type, method), method.code().orElseThrow(), reportsStores))));
                    default -> out.with(element);
                }
            });
        } catch (IllegalArgumentException e) {
            throw new KilnException(
                    "the device jvm cannot rewrite "
                            + type.thisClass().asSymbol().displayName() + ": " + e.getMessage()
                            + ". If a method is too long, split it",
                    e);
        }
    }

    private static int idOf(ClassModel type, MethodModel method) {
        var checksum = new CRC32C();
        checksum.update(
                (type.thisClass().asInternalName() + "." + method.methodName() + method.methodType()).getBytes(UTF_8));
        return (int) checksum.getValue();
    }
}
