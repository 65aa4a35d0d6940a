package dev.kiln.e2e.javakernels;

import static java.lang.classfile.TypeKind.DOUBLE;
import static java.lang.classfile.TypeKind.FLOAT;
import static java.lang.classfile.TypeKind.INT;
import static java.lang.classfile.TypeKind.LONG;
import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.kiln.gpu.Gpu;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import java.util.Random;

/**
 * Writes a class of random methods {@code (int, long, float, double)}, with shapes that javac never writes too. Its
 * method {@code body} stores the result of each, and {@code kernel} calls that as {@link OnDevice} expects.
 */
final class RandomMethods {
    static final int METHODS = 20;

    private static final ClassDesc SELF = ClassDesc.of("Generated");
    private static final ClassDesc LONGS = CD_long.arrayType();
    private static final MethodTypeDesc BODY = MethodTypeDesc.of(CD_void, CD_long, CD_long, LONGS, CD_int);
    private static final List<TypeKind> TYPES = List.of(INT, LONG, FLOAT, DOUBLE);
    private static final List<String> RELATIONS = List.of("EQ", "NE", "LT", "GE", "GT", "LE");
    private static final double[] CONSTANTS = {0, -0.0, 1, -1, 2, 0.1, 31, 33, 64, -129, 65_535, 1e10, -1e30, Double.NaN
    };

    /** The parameters and their copies are the variables: two of each type. */
    private static final int[] SLOTS = {0, 1, 3, 4};

    private static final int COPIES = 6;
    private static final int ARRAY = 12;
    private static final int COUNTERS = 13;
    private static final int LEAVES = 4;

    private final Random random;
    private final CodeBuilder code;
    private final int method;

    private RandomMethods(long seed, CodeBuilder code, int method) {
        random = new Random(seed * METHODS + method);
        random.nextLong();
        this.code = code;
        this.method = method;
    }

    static byte[] generate(long seed) {
        int flags = ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC;
        return ClassFile.of().build(SELF, type -> {
            for (int i = 0; i < METHODS; i++) {
                int method = i;
                type.withMethodBody("m" + i, typeOf(i), flags, code -> new RandomMethods(seed, code, method).write());
            }
            type.withMethodBody("body", BODY, flags, RandomMethods::body);
            type.withMethodBody(
                    "kernel",
                    MethodTypeDesc.of(CD_void, LONGS, LONGS, LONGS),
                    flags,
                    code -> code.invokestatic(ClassDesc.of(Gpu.class.getName()), "globalIdX", MethodTypeDesc.of(CD_int))
                            .istore(3)
                            .aload(0)
                            .iload(3)
                            .laload()
                            .aload(1)
                            .iload(3)
                            .laload()
                            .aload(2)
                            .iload(3)
                            .loadConstant(OnDevice.RESULTS)
                            .imul()
                            .invokestatic(SELF, "body", BODY)
                            .return_());
        });
    }

    private static TypeKind resultOf(int method) {
        return TYPES.get(method % TYPES.size());
    }

    private static MethodTypeDesc typeOf(int method) {
        return MethodTypeDesc.of(resultOf(method).upperBound(), CD_int, CD_long, CD_float, CD_double);
    }

    private static void body(CodeBuilder code) {
        var fromBits = MethodTypeDesc.of(CD_double, CD_long);
        for (int i = 0; i < METHODS; i++) {
            code.aload(4).iload(5).loadConstant(i).iadd();
            code.lload(0)
                    .l2i()
                    .lload(2)
                    .lload(0)
                    .invokestatic(CD_Double, "longBitsToDouble", fromBits)
                    .d2f();
            code.lload(2).invokestatic(CD_Double, "longBitsToDouble", fromBits).invokestatic(SELF, "m" + i, typeOf(i));
            if (isFloating(resultOf(i))) {
                code.conversion(resultOf(i), DOUBLE);
                code.invokestatic(CD_Double, "doubleToLongBits", MethodTypeDesc.of(CD_long, CD_double));
            } else {
                code.conversion(resultOf(i), LONG);
            }
            code.lastore();
        }
        code.return_();
    }

    private void write() {
        for (int i = 0; i < TYPES.size(); i++) {
            code.loadLocal(TYPES.get(i), SLOTS[i]).storeLocal(TYPES.get(i), SLOTS[i] + COPIES);
        }
        code.iconst_4().newarray(TypeKind.SHORT).astore(ARRAY);
        Label end = code.newLabel();
        for (int i = 0; i < 4; i++) {
            statement(2, end);
        }
        code.labelBinding(end);
        // Every variable reaches the result, so that no wrong one can hide.
        TypeKind result = resultOf(method);
        expression(result, 2);
        for (int i = 0; i < 2 * TYPES.size(); i++) {
            TypeKind type = TYPES.get(i / 2);
            code.loadLocal(type, SLOTS[i / 2] + i % 2 * COPIES);
            if (isFloating(type)) {
                code.conversion(type, DOUBLE).invokestatic(CD_Double, "hashCode", MethodTypeDesc.of(CD_int, CD_double));
            }
            code.conversion(isFloating(type) ? INT : type, result);
            operator(result, "ADD");
        }
        code.return_(result);
    }

    private void statement(int depth, Label escape) {
        Label after = code.newLabel();
        switch (random.nextInt(depth == 0 ? 4 : 9)) {
            case 0 -> code.iinc(slot(INT), random.nextInt(-300, 300));
            case 1 -> {
                element();
                expression(INT, 2);
                code.sastore();
            }
            case 4 -> jumpSometimes(1, escape);
            case 5 -> {
                jumpSometimes(1, after);
                statement(depth - 1, escape);
            }
            case 6, 7 -> loop(depth, after);
            case 8 -> {
                Label first = code.newLabel();
                Label second = code.newLabel();
                expression(INT, 1);
                code.iconst_5().irem();
                var cases = List.of(SwitchCase.of(-1, first), SwitchCase.of(0, second), SwitchCase.of(2, first));
                var _ = random.nextBoolean() ? code.tableswitch(after, cases) : code.lookupswitch(after, cases);
                code.labelBinding(first);
                statement(depth - 1, after);
                code.labelBinding(second);
                statement(depth - 1, escape);
            }
            default -> {
                TypeKind type = pick(TYPES);
                expression(type, 3);
                code.storeLocal(type, slot(type));
            }
        }
        code.labelBinding(after).nop();
    }

    /** Some loops can be entered in the middle, which makes them irreducible. */
    private void loop(int depth, Label after) {
        Label middle = code.newLabel();
        expression(INT, 1);
        code.iconst_3().iand().istore(COUNTERS + depth);
        if (random.nextInt(4) == 0) {
            jumpSometimes(0, middle);
        }
        Label top = code.newBoundLabel();
        statement(depth - 1, after);
        code.labelBinding(middle);
        statement(depth - 1, after);
        code.iinc(COUNTERS + depth, -1).iload(COUNTERS + depth).ifge(top);
    }

    private void jumpSometimes(int depth, Label target) {
        TypeKind type = pick(TYPES);
        expression(type, depth);
        expression(type, depth);
        if (type != INT) {
            compare(type);
        }
        code.branch(Opcode.valueOf((type == INT ? "IF_ICMP" : "IF") + pick(RELATIONS)), target);
    }

    private void expression(TypeKind type, int depth) {
        switch (depth == 0 ? random.nextInt(3) : 3 + random.nextInt(11)) {
            case 0 -> {
                double constant = CONSTANTS[random.nextInt(CONSTANTS.length)];
                code.loadConstant(
                        switch (type) {
                            case INT -> (ConstantDesc) (int) constant;
                            case LONG -> (ConstantDesc) (long) constant;
                            case FLOAT -> (ConstantDesc) (float) constant;
                            default -> (ConstantDesc) constant;
                        });
            }
            case 1, 2 -> code.loadLocal(type, slot(type));
            case 3, 4 -> {
                TypeKind from = pick(TYPES);
                expression(from, depth - 1);
                if (from == INT) {
                    code.conversion(INT, pick(List.of(INT, TypeKind.BYTE, TypeKind.CHAR, TypeKind.SHORT)));
                }
                code.conversion(from, type);
            }
            case 5 -> {
                Label otherwise = code.newLabel();
                Label after = code.newLabel();
                jumpSometimes(depth - 1, otherwise);
                expression(type, depth - 1);
                code.goto_(after).labelBinding(otherwise);
                expression(type, depth - 1);
                operator(type, "NEG");
                code.labelBinding(after);
            }
            case 6 -> {
                if (method < LEAVES || random.nextInt(3) > 0) {
                    element();
                    code.saload().conversion(INT, type);
                } else {
                    int callee = random.nextInt(LEAVES);
                    TYPES.forEach(parameter -> expression(parameter, 0));
                    code.invokestatic(SELF, "m" + callee, typeOf(callee)).conversion(resultOf(callee), type);
                }
            }
            case 7 -> {
                TypeKind compared = pick(List.of(LONG, FLOAT, DOUBLE));
                expression(compared, depth - 1);
                expression(compared, depth - 1);
                compare(compared);
                code.conversion(INT, type);
            }
            default -> binary(type, depth);
        }
    }

    private void binary(TypeKind type, int depth) {
        List<String> names =
                List.of("ADD", "SUB", "MUL", "DIV", "REM", "min", "max", "AND", "OR", "XOR", "SHL", "SHR", "USHR");
        String name = pick(isFloating(type) ? names.subList(0, 7) : names);
        expression(type, depth - 1);
        expression(name.contains("SH") ? INT : type, depth - 1);
        if (!isFloating(type) && (name.equals("DIV") || name.equals("REM"))) {
            code.iconst_1().conversion(INT, type);
            operator(type, "OR");
        } else if (!name.contains("SH") && random.nextInt(4) == 0) {
            var _ = type.slotSize() == 2 ? code.dup2_x2().pop2() : code.swap();
        }
        if (name.startsWith("m")) {
            ClassDesc number = type.upperBound();
            code.invokestatic(ClassDesc.of("java.lang.Math"), name, MethodTypeDesc.of(number, number, number));
        } else {
            operator(type, name);
        }
    }

    private void element() {
        code.aload(ARRAY).iload(slot(INT)).iconst_3().iand();
    }

    private void compare(TypeKind type) {
        operator(type, type == LONG ? "CMP" : pick(List.of("CMPL", "CMPG")));
    }

    private void operator(TypeKind type, String name) {
        code.with(OperatorInstruction.of(Opcode.valueOf(type.name().charAt(0) + name)));
    }

    private int slot(TypeKind type) {
        return SLOTS[TYPES.indexOf(type)] + random.nextInt(2) * COPIES;
    }

    private static boolean isFloating(TypeKind type) {
        return type == FLOAT || type == DOUBLE;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
