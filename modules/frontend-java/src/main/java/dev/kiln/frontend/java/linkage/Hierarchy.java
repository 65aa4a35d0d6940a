package dev.kiln.frontend.java.linkage;

import static java.lang.constant.ConstantDescs.CD_Object;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ClassDesc;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Subtyping and virtual calls. It reads the JDK's classes only where the user's do not settle the matter. */
public final class Hierarchy {
    private static final List<ClassDesc> ABOVE_ARRAYS =
            List.of(CD_Object, ClassDesc.of("java.lang.Cloneable"), ClassDesc.of("java.io.Serializable"));

    private final Classes classes;
    private final Map<ClassDesc, Set<ClassDesc>> ancestors = new HashMap<>();
    private final Map<ClassDesc, List<ClassDesc>> constants = new HashMap<>();

    public Hierarchy(Classes classes) {
        this.classes = classes;
    }

    public boolean isSubtype(ClassDesc type, ClassDesc wanted) {
        if (type.equals(wanted) || (wanted.equals(CD_Object) && !type.isPrimitive())) {
            return true;
        }
        if (type.isArray()) {
            return wanted.isArray()
                    ? isSubtype(type.componentType(), wanted.componentType())
                    : ABOVE_ARRAYS.contains(wanted);
        }
        return Library.isJdk(wanted) ? ancestors(type).contains(wanted) : classes.inherits(type, wanted);
    }

    /** Returns the method that a call runs on an object of the class that it names. It may be abstract. */
    public @Nullable MethodInfo select(MethodRef called) {
        MethodInfo best = classes.method(called);
        if (best != null && best.hasCode()) {
            return best;
        }
        for (ClassDesc type : ancestors(called.owner())) {
            ClassInfo info = classes.find(type);
            MethodInfo method = info == null ? null : info.method(called.name(), called.type());
            if (method != null && (best == null || overrides(method, best))) {
                best = method;
            }
        }
        return best;
    }

    private boolean overrides(MethodInfo method, MethodInfo other) {
        return other.owner.isInterface && (!method.owner.isInterface || isSubtype(method.owner.type, other.owner.type));
    }

    /** Returns a class, its superclasses, and then all their interfaces. */
    private Set<ClassDesc> ancestors(ClassDesc start) {
        Set<ClassDesc> all = ancestors.get(start);
        if (all == null) {
            all = new LinkedHashSet<>();
            var interfaces = new ArrayDeque<ClassDesc>();
            ClassInfo info = classes.find(start.isArray() ? CD_Object : start);
            for (; info != null && all.add(info.type); info = classes.find(info.superclass)) {
                interfaces.addAll(info.interfaces);
            }
            while (!interfaces.isEmpty()) {
                ClassDesc type = interfaces.remove();
                info = all.add(type) ? classes.find(type) : null;
                interfaces.addAll(info == null ? List.of() : info.interfaces);
            }
            ancestors.put(start, all);
        }
        return all;
    }

    /** Returns the nearest of a class and its superclasses that is the JDK's. */
    public ClassDesc jdkBase(ClassDesc type) {
        for (ClassInfo info : Library.isJdk(type) ? List.<ClassInfo>of() : classes.lineage(type)) {
            if (Library.isJdk(info.superclass)) {
                return info.superclass;
            }
        }
        return type;
    }

    /** Returns the class of each of an enum's constants, which is the enum's own unless the constant has a body. */
    public List<ClassDesc> constantClasses(ClassDesc enumeration) {
        List<ClassDesc> found = constants.get(enumeration);
        if (found == null) {
            ClassInfo info = classes.lineage(enumeration).getFirst();
            List<String> names = info.enumConstants();
            found = new ArrayList<>(Collections.nCopies(names.size(), enumeration));
            MethodInfo initializer = info.initializer();
            ClassDesc created = enumeration;
            for (Instruction instruction :
                    initializer == null ? List.<Instruction>of() : initializer.code().instructions) {
                if (instruction instanceof NewObjectInstruction creation
                        && isSubtype(creation.className().asSymbol(), enumeration)) {
                    created = creation.className().asSymbol();
                } else if (instruction instanceof FieldInstruction store && store.opcode() == Opcode.PUTSTATIC) {
                    int ordinal = names.indexOf(store.name().stringValue());
                    if (ordinal >= 0) {
                        found.set(ordinal, created);
                    }
                }
            }
            constants.put(enumeration, found);
        }
        return found;
    }
}
