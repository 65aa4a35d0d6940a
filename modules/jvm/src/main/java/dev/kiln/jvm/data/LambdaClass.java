package dev.kiln.jvm.data;

import static java.lang.constant.ConstantDescs.BSM_CLASS_DATA_AT;
import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.DEFAULT_NAME;

import dev.kiln.target.internal.LiveLambda;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Writes a class for a lambda that is known only by its code. The JDK's factory wants a caller that sees both the
 * interface and the implementation, and that one is not known.
 */
final class LambdaClass {
    private final LiveLambda code;
    private final int captures;
    private final List<Class<?>> faces = new ArrayList<>();
    private final Set<MethodType> methods = new LinkedHashSet<>();
    private final World world;

    LambdaClass(World world, LiveLambda code, int captures) {
        this.world = world;
        this.code = code;
        this.captures = captures;
        faces.add(world.named(code.face()));
        code.markers().forEach(marker -> faces.add(world.named(marker)));
        for (Class<?> face : faces) {
            for (Method method : face.getMethods()) {
                if (method.getName().equals(code.method()) && Modifier.isAbstract(method.getModifiers())) {
                    methods.add(MethodType.methodType(method.getReturnType(), method.getParameterTypes()));
                }
            }
        }
    }

    Class<?> define() {
        Class<?> host = faces.stream().filter(World::isProgram).findFirst().orElse(LambdaClass.class);
        ClassDesc self = ClassDesc.of(host.getName() + "$$Lambda");
        try {
            MethodHandle implementation = implementation().asFixedArity();
            List<MethodHandle> targets = new ArrayList<>();
            for (MethodType method : methods) {
                targets.add(implementation.asType(erased(method)));
            }
            byte[] bytes = ClassFile.of().build(self, type -> write(type, self));
            return Instances.LOOKUP
                    .in(host)
                    .defineHiddenClassWithClassData(bytes, targets, true)
                    .lookupClass();
        } catch (ReflectiveOperationException e) {
            throw Instances.unchecked(e);
        }
    }

    private MethodHandle implementation() throws ReflectiveOperationException {
        Class<?> owner =
                StrictFunctions.replace(code.owner(), code.name()) ? StrictMath.class : world.named(code.owner());
        MethodType type = world.methodType(code.descriptor());
        return switch (code.kind()) {
            case MethodHandleInfo.REF_invokeStatic -> Instances.LOOKUP.findStatic(owner, code.name(), type);
            case MethodHandleInfo.REF_newInvokeSpecial -> Instances.LOOKUP.findConstructor(owner, type);
            default -> Instances.LOOKUP.findVirtual(owner, code.name(), type);
        };
    }

    private MethodType erased(MethodType method) {
        return method.erase().insertParameterTypes(0, Collections.nCopies(captures, Object.class));
    }

    private void write(ClassBuilder type, ClassDesc self) {
        type.withFlags(ClassFile.ACC_FINAL | ClassFile.ACC_SYNTHETIC)
                .withInterfaceSymbols(
                        faces.stream().map(face -> ClassDesc.of(face.getName())).toList());
        for (int i = 1; i <= captures; i++) {
            type.withField("arg$" + i, CD_Object, ClassFile.ACC_PRIVATE | ClassFile.ACC_FINAL);
        }
        List<MethodType> all = List.copyOf(methods);
        for (MethodType method : all) {
            var target =
                    DynamicConstantDesc.ofNamed(BSM_CLASS_DATA_AT, DEFAULT_NAME, CD_MethodHandle, all.indexOf(method));
            MethodTypeDesc declared = method.describeConstable().orElseThrow();
            type.withMethodBody(code.method(), declared, ClassFile.ACC_PUBLIC, body -> {
                body.ldc(target);
                for (int i = 1; i <= captures; i++) {
                    body.aload(0).getfield(self, "arg$" + i, CD_Object);
                }
                for (int i = 0; i < method.parameterCount(); i++) {
                    body.loadLocal(TypeKind.from(method.parameterType(i)), body.parameterSlot(i));
                }
                body.invokevirtual(
                        CD_MethodHandle,
                        "invokeExact",
                        erased(method).describeConstable().orElseThrow());
                if (!method.returnType().isPrimitive()) {
                    body.checkcast(declared.returnType());
                }
                body.return_(TypeKind.from(method.returnType()));
            });
        }
    }
}
