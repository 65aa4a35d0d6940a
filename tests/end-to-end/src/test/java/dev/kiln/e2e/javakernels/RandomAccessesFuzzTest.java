package dev.kiln.e2e.javakernels;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.KernelModule;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random runs of accesses, which a GPU's pipeline merges, joins and unrolls, have the JVM's results and failures. */
class RandomAccessesFuzzTest extends SlicesOnDevice {
    private static final ClassDesc GPU = ClassDesc.of(Gpu.class.getName());

    // The variables of the method (int[] x, int[] y, int n).
    private static final int N = 2;
    private static final int LOCAL = 3;
    private static final int FIRST_VALUE = 4;
    private static final int VALUES = 4;
    private static final int FIRST_COUNTER = FIRST_VALUE + VALUES;

    private Random random = new Random(0);

    static LongStream seeds() {
        return LongStream.range(0, Integer.getInteger("kiln.fuzz.runs", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theDeviceAgreesWithTheJvm(long seed) {
        random = new Random(seed * 7919);
        var type = MethodType.methodType(void.class, int[].class, int[].class, int.class);
        byte[] bytes = ClassFile.of()
                .build(
                        ClassDesc.of(getClass().getPackageName(), "Accesses"),
                        owner -> owner.withMethodBody(
                                "run", type.describeConstable().orElseThrow(), ClassFile.ACC_STATIC, this::method));
        var module = KernelModule.of("class", "seed " + seed, bytes);
        try (var jvm = Kiln.device("jvm")) {
            Kernel reference = jvm.kernel(module);
            assertSameAsJvm(tuned(module), (x, y, n) -> run(reference, x, y, n), 1, 2, 5, 1 << 30);
        }
    }

    private static void run(Kernel kernel, int[] x, int[] y, int n) {
        try (var first = kernel.device().upload(x);
                var second = kernel.device().upload(y)) {
            kernel.launch(ONE, first, second, n);
            try {
                kernel.device().synchronize();
            } finally {
                first.copyTo(x);
                second.copyTo(y);
            }
        }
    }

    private void method(CodeBuilder code) {
        code.loadConstant(16).newarray(TypeKind.INT).astore(LOCAL);
        for (int i = 0; i < VALUES; i++) {
            code.loadConstant(i).istore(FIRST_VALUE + i);
        }
        statements(code, 0);
        for (int i = 0; i < VALUES; i++) {
            code.aload(1).loadConstant(i).iload(FIRST_VALUE + i);
            code.aload(LOCAL).loadConstant(random.nextInt(16)).iaload().iadd().iastore();
        }
        code.return_();
    }

    private void statements(CodeBuilder code, int loops) {
        for (int count = random.nextInt(2, 6); count > 0; count--) {
            int kind = random.nextInt(loops < 2 ? 7 : 5);
            if (kind < 4) {
                accesses(code, loops, kind % 2 == 0);
            } else if (kind == 4) {
                for (int side = 0; side < 2; side++) {
                    place(code, loops, random.nextInt(3), random.nextInt(4), random.nextInt(5))
                            .i2l();
                }
                code.invokestatic(GPU, "copy128", MethodTypeDesc.of(CD_void, CD_Object, CD_long, CD_Object, CD_long));
            } else {
                loop(code, loops);
            }
        }
    }

    /** Writes up to four loads or stores of neighbours, in some order. */
    private void accesses(CodeBuilder code, int loops, boolean loads) {
        int array = random.nextInt(3);
        int base = random.nextInt(4);
        int first = random.nextInt(4) == 0 ? random.nextInt(-2, 3) : 0;
        int order = random.nextInt(4);
        for (int i = random.nextInt(3) == 0 ? random.nextInt(4) : 0; i < 4; i++) {
            place(code, loops, array, base, first + (i ^ order));
            if (loads) {
                code.iaload()
                        .iload(FIRST_VALUE + i)
                        .loadConstant(3)
                        .imul()
                        .iadd()
                        .istore(FIRST_VALUE + i);
            } else {
                code.iload(FIRST_VALUE + i).iastore();
            }
        }
    }

    /** Pushes an array, and an index that is one of four kinds of base plus an offset. */
    private static CodeBuilder place(CodeBuilder code, int loops, int array, int base, int offset) {
        code.aload(array == 2 ? LOCAL : array);
        int counter = loops == 0 ? N : FIRST_COUNTER + loops - 1;
        switch (base) {
            case 0 -> code.iload(array == 2 ? counter : N).loadConstant(4).imul();
            case 1 -> code.iload(counter).loadConstant(4).imul();
            case 2 -> code.iload(counter).loadConstant(2).iadd();
            default -> code.iload(FIRST_VALUE).loadConstant(4).iand();
        }
        return code.loadConstant(offset).iadd();
    }

    private void loop(CodeBuilder code, int loops) {
        int counter = FIRST_COUNTER + loops;
        boolean constant = random.nextBoolean();
        Label end = code.newLabel();
        Label head = code.iconst_0().istore(counter).newBoundLabel();
        code.iload(counter);
        (constant ? code.loadConstant(3) : code.iload(N).loadConstant(7).iand()).if_icmpge(end);
        if (random.nextBoolean()) {
            code.loadConstant(random.nextInt(2, 4)).invokestatic(GPU, "unroll", MethodTypeDesc.of(CD_void, CD_int));
        }
        statements(code, loops + 1);
        code.iinc(counter, 1).goto_(head).labelBinding(end);
    }
}
