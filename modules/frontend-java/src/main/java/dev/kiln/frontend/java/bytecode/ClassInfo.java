package dev.kiln.frontend.java.bytecode;

import dev.kiln.target.CompileException;
import dev.kiln.target.internal.OwnKernels;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the translation needs of one class file. It does not change once it is parsed. */
public final class ClassInfo {
    private static final int MAJOR_VERSION_OF_JAVA_0 = 44;

    public final ClassDesc type;
    public final ClassDesc superclass;
    public final String sourceFile;
    public final boolean isInterface;

    /** Whether it is part of the tile library, which keeps within its own bounds and so needs no checks. */
    public final boolean isTileCode;

    private final boolean isAbstract;
    public final List<ClassDesc> permitted;
    public final List<ClassDesc> interfaces;
    public final ClassDesc nestHost;
    public final List<ClassDesc> nestMembers;
    public final Map<String, FieldInfo> fields = new LinkedHashMap<>();

    /** By name and descriptor, joined, so that no descriptor is parsed before its method is needed. */
    private final Map<String, MethodInfo> methods = new LinkedHashMap<>();

    private ClassInfo(ClassModel model) {
        type = model.thisClass().asSymbol();
        superclass = model.superclass().isPresent() ? model.superclass().get().asSymbol() : ConstantDescs.CD_Object;
        isTileCode = OwnKernels.isTileCode(Names.display(type));
        isInterface = (model.flags().flagsMask() & ClassFile.ACC_INTERFACE) != 0;
        isAbstract = (model.flags().flagsMask() & ClassFile.ACC_ABSTRACT) != 0;
        var sealed = model.findAttribute(Attributes.permittedSubclasses());
        permitted = sealed.isPresent() ? symbols(sealed.get().permittedSubclasses()) : List.of();
        interfaces = symbols(model.interfaces());
        var source = model.findAttribute(Attributes.sourceFile());
        sourceFile = source.isPresent() ? source.get().sourceFile().stringValue() : type.displayName() + ".class";
        var host = model.findAttribute(Attributes.nestHost());
        nestHost = host.isPresent() ? host.get().nestHost().asSymbol() : type;
        var nest = model.findAttribute(Attributes.nestMembers());
        nestMembers = nest.isPresent() ? symbols(nest.get().nestMembers()) : List.of();
        for (FieldModel field : model.fields()) {
            var info = new FieldInfo(this, field);
            fields.put(info.name, info);
        }
        for (MethodModel method : model.methods()) {
            var info = new MethodInfo(this, method);
            methods.put(info.signature(), info);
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

    public Collection<MethodInfo> methods() {
        return methods.values();
    }

    /** Returns the method that this class itself declares. */
    public @Nullable MethodInfo method(String name, MethodTypeDesc methodType) {
        return methods.get(name + methodType.descriptorString());
    }

    public @Nullable MethodInfo initializer() {
        return method(ConstantDescs.CLASS_INIT_NAME, ConstantDescs.MTD_void);
    }

    public boolean isAbstract() {
        return isAbstract;
    }

    public boolean isRecord() {
        return superclass.equals(Library.RECORD);
    }

    public boolean isEnum() {
        return superclass.equals(ConstantDescs.CD_Enum);
    }

    /** Returns an enum's constants in the order of their ordinals. */
    public List<String> enumConstants() {
        List<String> constants = new ArrayList<>();
        for (FieldInfo field : fields.values()) {
            if (field.is(ClassFile.ACC_ENUM)) {
                constants.add(field.name);
            }
        }
        return constants;
    }

    private static List<ClassDesc> symbols(List<ClassEntry> entries) {
        List<ClassDesc> symbols = new ArrayList<>();
        for (ClassEntry entry : entries) {
            symbols.add(entry.asSymbol());
        }
        return symbols;
    }
}
