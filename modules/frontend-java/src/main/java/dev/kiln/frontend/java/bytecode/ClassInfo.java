package dev.kiln.frontend.java.bytecode;

import dev.kiln.target.CompileException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the translation needs of one class file. It does not change once it is parsed. */
public final class ClassInfo {
    private static final int MAJOR_VERSION_OF_JAVA_0 = 44;

    /** A field, with the value that the class file gives it, if any. */
    public record Field(
            ClassInfo owner,
            String name,
            String descriptor,
            int flags,
            @Nullable Object constant) {
        public boolean is(int flag) {
            return (flags & flag) != 0;
        }
    }

    public final String name;
    public final String superName;
    public final String sourceFile;
    final boolean isInterface;
    final List<String> interfaces;
    public final List<String> nestMembers;
    public final Map<String, Field> fields = new LinkedHashMap<>();

    /** By name and descriptor, joined. */
    public final Map<String, MethodInfo> methods = new LinkedHashMap<>();

    private ClassInfo(ClassModel model) {
        name = model.thisClass().asInternalName();
        superName = model.superclass().isPresent() ? model.superclass().get().asInternalName() : "java/lang/Object";
        isInterface = (model.flags().flagsMask() & ClassFile.ACC_INTERFACE) != 0;
        interfaces = names(model.interfaces());
        var source = model.findAttribute(Attributes.sourceFile());
        sourceFile = source.isPresent() ? source.get().sourceFile().stringValue() : simpleName(name) + ".class";
        var nest = model.findAttribute(Attributes.nestMembers());
        nestMembers = nest.isPresent() ? names(nest.get().nestMembers()) : List.of();
        for (FieldModel field : model.fields()) {
            var value = field.findAttribute(Attributes.constantValue());
            Object constant = value.isPresent() ? value.get().constant().constantValue() : null;
            String fieldName = field.fieldName().stringValue();
            String descriptor = field.fieldTypeSymbol().descriptorString();
            fields.put(
                    fieldName,
                    new Field(this, fieldName, descriptor, field.flags().flagsMask(), constant));
        }
        for (MethodModel method : model.methods()) {
            var info = new MethodInfo(this, method);
            methods.put(info.name + info.descriptor, info);
        }
    }

    static ClassInfo parse(String fileName, byte[] bytes) {
        if (bytes.length < 8 || ByteBuffer.wrap(bytes).getInt() != ClassFile.MAGIC_NUMBER) {
            throw new CompileException(fileName + (bytes.length == 0 ? " is empty, so it" : "")
                    + " is not a class file. Pass what javac wrote, or the .java file");
        }
        int version = ByteBuffer.wrap(bytes).getChar(6);
        if (version > ClassFile.latestMajorVersion()) {
            throw new CompileException(fileName + " is for Java " + (version - MAJOR_VERSION_OF_JAVA_0)
                    + ", which is newer than this JVM. Compile it with --release "
                    + Runtime.version().feature());
        }
        try {
            return new ClassInfo(
                    ClassFile.of(ClassFile.DebugElementsOption.DROP_DEBUG).parse(bytes));
        } catch (RuntimeException e) {
            throw damaged(fileName, e);
        }
    }

    /** The class-file API reads lazily, and throws unchecked exceptions of many kinds at damaged bytes. */
    public static CompileException damaged(String what, RuntimeException cause) {
        String detail = cause.getMessage() == null ? "" : " (" + cause.getMessage() + ")";
        return new CompileException(what + " is damaged or cut short" + detail + ". Compile it again", cause);
    }

    public static String display(String internalName) {
        return internalName.replace('/', '.');
    }

    static String simpleName(String internalName) {
        return internalName.substring(internalName.lastIndexOf('/') + 1);
    }

    public boolean isRecord() {
        return superName.equals("java/lang/Record");
    }

    public boolean isEnum() {
        return superName.equals("java/lang/Enum");
    }

    /** Returns an enum's constants in the order of their ordinals. */
    public List<String> enumConstants() {
        List<String> constants = new ArrayList<>();
        for (Field field : fields.values()) {
            if (field.is(ClassFile.ACC_ENUM)) {
                constants.add(field.name());
            }
        }
        return constants;
    }

    private static List<String> names(List<ClassEntry> entries) {
        List<String> names = new ArrayList<>();
        for (ClassEntry entry : entries) {
            names.add(entry.asInternalName());
        }
        return names;
    }
}
