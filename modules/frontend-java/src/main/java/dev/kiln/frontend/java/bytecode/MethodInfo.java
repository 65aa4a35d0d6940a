package dev.kiln.frontend.java.bytecode;

import dev.kiln.target.internal.OwnKernels;
import java.lang.classfile.Annotation;
import java.lang.classfile.AnnotationValue;
import java.lang.classfile.Attribute;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Signature;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.LocalVariableInfo;
import java.lang.classfile.attribute.LocalVariableTableAttribute;
import java.lang.classfile.attribute.RuntimeVisibleAnnotationsAttribute;
import java.lang.classfile.constantpool.Utf8Entry;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A method of a class file, whose code is decoded when it is first needed. Safe for many threads. */
public final class MethodInfo {
    public final ClassInfo owner;
    public final String name;
    private final String signature;
    private final int flags;
    public final MethodModel model;
    private @Nullable Code code;

    MethodInfo(ClassInfo owner, MethodModel model) {
        this.owner = owner;
        this.model = model;
        name = model.methodName().stringValue();
        signature = name + model.methodType().stringValue();
        flags = model.flags().flagsMask();
    }

    /** Returns the name and then the descriptor, which is how a user picks one of several overloads. */
    public String signature() {
        return signature;
    }

    public MethodTypeDesc type() {
        try {
            return model.methodTypeSymbol();
        } catch (RuntimeException e) {
            throw ClassInfo.damaged("the descriptor of " + this, e);
        }
    }

    /** Returns the types of the receiver, if it has one, and of the parameters. */
    public List<ClassDesc> argumentTypes() {
        return (isStatic() ? type() : type().insertParameterTypes(0, owner.type)).parameterList();
    }

    /** Returns their names, or their indices where the class was compiled without -g and -parameters. */
    public List<String> argumentNames() {
        List<String> names = new ArrayList<>();
        var declared = model.findAttribute(Attributes.methodParameters());
        var locals = model.code().flatMap(body -> body.findAttribute(Attributes.localVariableTable()));
        int slot = 0;
        for (ClassDesc argument : argumentTypes()) {
            int parameter = names.size() - (isStatic() ? 0 : 1);
            String found = parameter < 0 ? "this" : Integer.toString(names.size());
            if (parameter >= 0
                    && declared.isPresent()
                    && parameter < declared.get().parameters().size()) {
                found = declared.get()
                        .parameters()
                        .get(parameter)
                        .name()
                        .map(Utf8Entry::stringValue)
                        .orElse(found);
            }
            for (LocalVariableInfo local :
                    locals.map(LocalVariableTableAttribute::localVariables).orElse(List.of())) {
                found = local.slot() == slot && local.startPc() == 0
                        ? local.name().stringValue()
                        : found;
            }
            names.add(found);
            slot += TypeKind.from(argument).slotSize();
        }
        return names;
    }

    /** Returns the class {@code C} of a parameter that is declared as {@code Generic<C>}. A lambda declares none. */
    public @Nullable ClassDesc typeArgument(int parameter) {
        List<Signature> declared = model.findAttribute(Attributes.signature())
                .map(generic -> generic.asMethodSignature().arguments())
                .orElse(List.of());
        if (parameter >= 0
                && declared.size() == type().parameterCount()
                && declared.get(parameter) instanceof Signature.ClassTypeSig generic
                && generic.typeArgs().size() == 1
                && generic.typeArgs().getFirst() instanceof Signature.TypeArg.Bounded argument
                && argument.wildcardIndicator() == Signature.TypeArg.Bounded.WildcardIndicator.NONE
                && argument.boundType() instanceof Signature.ClassTypeSig named) {
            return named.classDesc();
        }
        return null;
    }

    public MethodRef ref() {
        return new MethodRef(owner.type, name, type());
    }

    public boolean isInLibrary() {
        return Library.contains(owner.type);
    }

    /** Returns whether it is neither in the JDK nor in any of Kiln's libraries. */
    public boolean isUsers() {
        return !isInLibrary() && !OwnKernels.includes(Names.display(owner.type));
    }

    public boolean isSubstitute() {
        return owner.type.equals(Library.SUBSTITUTES);
    }

    public boolean is(int flag) {
        return (flags & flag) != 0;
    }

    public boolean isStatic() {
        return is(ClassFile.ACC_STATIC);
    }

    public boolean isConstructor() {
        return name.equals(ConstantDescs.INIT_NAME);
    }

    public boolean hasCode() {
        return !is(ClassFile.ACC_ABSTRACT | ClassFile.ACC_NATIVE);
    }

    /** Returns the annotations that are kept for run time. */
    public List<Annotation> annotations() {
        for (Attribute<?> attribute : model.attributes()) {
            if (attribute instanceof RuntimeVisibleAnnotationsAttribute visible) {
                return visible.annotations();
            }
        }
        return List.of();
    }

    public synchronized Code code() {
        if (code == null) {
            try {
                code = new Code(model.code().orElseThrow());
            } catch (RuntimeException e) {
                throw ClassInfo.damaged("the code of " + this, e);
            }
        }
        return code;
    }

    /** Returns its annotations of the type {@link dev.kiln.gpu.TargetCode}, in the order of the source. */
    public List<Annotation> targetCode() {
        if (Library.isJdk(owner.type)) {
            return List.of();
        }
        try {
            var annotations = model.findAttribute(Attributes.runtimeInvisibleAnnotations());
            return annotations.isEmpty()
                    ? List.of()
                    : targetCodeIn(annotations.get().annotations());
        } catch (RuntimeException e) {
            throw ClassInfo.damaged("an annotation of " + this, e);
        }
    }

    private static List<Annotation> targetCodeIn(List<Annotation> annotations) {
        ClassDesc single = Library.gpu("TargetCode");
        List<Annotation> found = new ArrayList<>();
        for (Annotation annotation : annotations) {
            if (annotation.classSymbol().equals(single)) {
                found.add(annotation);
            } else if (annotation.classSymbol().equals(single.nested("List"))) {
                var repeated = (AnnotationValue.OfArray)
                        annotation.elements().getFirst().value();
                for (AnnotationValue one : repeated.values()) {
                    found.add(((AnnotationValue.OfAnnotation) one).annotation());
                }
            }
        }
        return found;
    }

    /** Returns the name less the numbers in a lambda's, which move when another lambda is added. */
    public String stableName() {
        int numbers = name.startsWith("lambda$") ? name.indexOf('$', "lambda$".length()) : -1;
        return numbers < 0 ? name : name.substring(0, numbers);
    }

    /** Returns the line of its first instruction, or 0. */
    public int firstLine() {
        return hasCode() ? code().line(0) : 0;
    }

    @Override
    public String toString() {
        return Names.display(owner.type) + "." + stableName();
    }
}
