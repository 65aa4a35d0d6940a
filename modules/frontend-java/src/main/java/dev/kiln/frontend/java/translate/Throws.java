package dev.kiln.frontend.java.translate;

import static java.lang.constant.ConstantDescs.CD_String;

import dev.kiln.frontend.java.bytecode.Code;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.bytecode.Operands;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.value.Choice;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.FaultSite;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.StringEntry;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Exceptions. None is ever caught, so throwing one is failing a check, and its message is worked out here. */
final class Throws {
    private static final ClassDesc ASSERTION_ERROR = ClassDesc.of("java.lang.AssertionError");

    /** What javac throws when an exhaustive switch meets an unknown constant, since and before Java 21. */
    private static final List<ClassDesc> NO_MATCH =
            List.of(Library.MATCH_EXCEPTION, ClassDesc.of("java.lang.IncompatibleClassChangeError"));

    private final BlockTranslator code;
    private final Program program;
    private final Code method;

    Throws(BlockTranslator code) {
        this.code = code;
        program = code.program;
        method = code.here.code;
    }

    static boolean isException(Program program, ClassDesc type) {
        ClassDesc base = program.hierarchy.jdkBase(type);
        return Library.isJdk(base) && Refusals.isThrown(base);
    }

    /** Translates {@code new} and the constructor's call together, and leaves out what builds the arguments. */
    void create(ClassDesc type) {
        create(type, null);
    }

    private void create(ClassDesc type, @Nullable String skipped) {
        int constructor = constructorAfter(code.index);
        String message = message(constructor, skipped);
        Opcode use = useAfter(constructor);
        // Kotlin's own exceptions stand for the JDK's.
        ClassDesc thrown = Names.display(type).startsWith("kotlin.") ? program.hierarchy.jdkBase(type) : type;
        Value exception = Token.exception(thrown, message);
        if (!Library.isJdk(thrown)) {
            exception = code.refuse(Refusals.ownException(type), type);
        } else if (use != Opcode.ATHROW && use != Opcode.ARETURN && !hasPlainArguments(constructor)) {
            exception = code.refuse(Refusals.EXCEPTION, type);
        }
        if (use == Opcode.ATHROW) {
            raise(exception);
        } else {
            code.push(exception);
            code.index = constructor;
        }
    }

    /**
     * Throws at once if the string that is about to be made can only lead straight to a {@code throw}, as in Kotlin's
     * {@code require}. Returns whether it did.
     */
    boolean skipMessage() {
        for (int i = code.index + 1;
                i < method.size() && method.jump(i).targets().isEmpty();
                i++) {
            if (method.at(i) instanceof NewObjectInstruction creation
                    && isException(program, creation.className().asSymbol())
                    && useAfter(constructorAfter(i)) == Opcode.ATHROW) {
                String message = textMadeBy(code.index);
                code.index = i;
                create(creation.className().asSymbol(), message);
                return true;
            }
            if (acts(i) || !method.fallsThrough(i)) {
                break;
            }
        }
        return false;
    }

    /** Returns whether an instruction is there for its effect, and not for a message. A format's arguments are objects. */
    private boolean acts(int index) {
        if (method.at(index) instanceof InvokeInstruction call) {
            return !Library.isJdk(call.owner().asSymbol())
                    && (MethodRef.of(call).isVoid()
                            || method.opcode(index + 1) == Opcode.POP
                            || method.opcode(index + 1) == Opcode.POP2);
        }
        return method.opcode(index).kind() == Opcode.Kind.ARRAY_STORE && method.opcode(index) != Opcode.AASTORE;
    }

    void raise(Value thrown) {
        code.forEachOption(thrown, exception -> {
            ClassDesc type = exception.type().symbol;
            boolean noMatch = NO_MATCH.contains(type);
            if (!exception.is(Type.Kind.EXCEPTION)) {
                code.refuseUnlessRefused(exception, Refusals.EXCEPTION);
                code.endUnreachable();
            } else if (code.checks.inMathLibrary() || (noMatch && !program.checks)) {
                code.endUnreachable();
            } else if (noMatch || type.equals(ASSERTION_ERROR)) {
                code.checks.fail(
                        FaultSite.Kind.ASSERT, noMatch ? "no case of the switch matches" : ((Token) exception).text());
            } else {
                code.checks.fail(
                        FaultSite.Kind.THROW, FaultSite.thrown(Names.display(type), ((Token) exception).text()));
            }
        });
    }

    private int constructorAfter(int creation) {
        ClassDesc type =
                ((NewObjectInstruction) method.at(creation)).className().asSymbol();
        int open = 0;
        for (int i = creation; ; i++) {
            if (method.at(i) instanceof NewObjectInstruction other
                    && other.className().asSymbol().equals(type)) {
                open++;
            } else if (method.at(i) instanceof InvokeInstruction call
                    && MethodRef.of(call).is(type, ConstantDescs.INIT_NAME)
                    && --open == 0) {
                return i;
            }
        }
    }

    private Opcode useAfter(int constructor) {
        return method.opcode(constructor + (method.opcode(constructor + 1) == Opcode.CHECKCAST ? 2 : 1));
    }

    private boolean hasPlainArguments(int constructor) {
        for (int i = code.index + 2; i < constructor; i++) {
            Opcode.Kind kind = method.opcode(i).kind();
            if (kind != Opcode.Kind.CONSTANT
                    && kind != Opcode.Kind.LOAD
                    && textMadeBy(i).isEmpty()) {
                return false;
            }
        }
        return true;
    }

    /**
     * Returns the text of a constructor's first argument, or an empty string if that is not known.
     *
     * @param skipped the text that was being made just before, for a variable to bring here
     */
    private String message(int constructor, @Nullable String skipped) {
        int count =
                MethodRef.of((InvokeInstruction) method.at(constructor)).type().parameterCount();
        int last = count == 2 ? startOfCause(constructor - 1) - 1 : constructor - 1;
        if (count == 0 || count > 2 || last <= code.index) {
            return "";
        }
        while (method.opcode(last) == Opcode.CHECKCAST
                || (method.at(last) instanceof InvokeInstruction call
                        && call.name().equalsString("toString"))) {
            last--;
        }
        for (int i = last + 1; i <= constructor; i++) {
            if (code.here.flow.startsBlock(i)) {
                return "";
            }
        }
        if (!(method.at(last) instanceof LoadInstruction load)) {
            return textMadeBy(last);
        }
        Value variable = code.state.frame.local(load.slot());
        return skipped != null ? skipped : isText(variable) ? ((Token) variable).text() : "";
    }

    /** Returns where an argument starts that ends here, if it is a variable, null or a new object, and otherwise 0. */
    private int startOfCause(int end) {
        if (method.at(end) instanceof LoadInstruction || method.opcode(end) == Opcode.ACONST_NULL) {
            return end;
        }
        for (int i = code.index + 1; i < end; i++) {
            if (method.opcode(i) == Opcode.NEW && constructorAfter(i) == end) {
                return i;
            }
        }
        return 0;
    }

    private static boolean isText(Value value) {
        return value.is(Type.Kind.TEXT) || value.is(Type.Kind.MESSAGE);
    }

    /** Returns what a concatenation gives a helper that may throw it, or refuses one that would run a {@code toString}. */
    Value concatenation(List<Value> parts) {
        return arePlain(parts)
                ? Token.message(CD_String, textMadeBy(code.index))
                : code.refuse(Refusals.STRING, CD_String);
    }

    /** Does the same for the calls of a {@code StringBuilder} that older compilers write. Its value is its text so far. */
    Value build(MethodRef called, List<Value> arguments) {
        boolean appends = called.isConstructor() || called.name().equals("append");
        boolean known =
                called.name().equals("toString") || (appends && called.owner().equals(Library.STRING_BUILDER));
        if (!known || arguments.size() > 2 || !arePlain(arguments)) {
            return code.refuse(Refusals.STRING, called.type().returnType());
        }
        Value added = arguments.size() == 1 ? Value.text("") : arguments.getLast();
        String text = ((Token) arguments.getFirst()).text();
        String more = isText(added) ? ((Token) added).text() : text.endsWith("?") ? "" : "?";
        return Token.message(called.name().equals("toString") ? CD_String : called.owner(), text + more);
    }

    private static boolean arePlain(List<Value> parts) {
        for (Value part : parts) {
            for (Value option : Choice.from(part).options()) {
                if (!isText(option) && !option.type().isNumber() && !option.isRefused()) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Returns a literal, or a concatenation with a question mark for each value. */
    private String textMadeBy(int index) {
        if (method.at(index) instanceof InvokeDynamicInstruction call
                && call.name().equalsString("makeConcatWithConstants")
                && Operands.bootstrapArguments(call).getFirst() instanceof StringEntry recipe) {
            return recipe.stringValue().replace('\1', '?').replace('\2', '?');
        }
        return Operands.constant(method.at(index)) instanceof String literal ? literal : "";
    }
}
