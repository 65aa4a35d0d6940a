package dev.kiln.frontend.java;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.linkage.Verifier;
import dev.kiln.target.KernelModule;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.util.HashSet;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class VerifierTest {
    private static final MethodRef KERNEL = MethodRef.of(ClassDesc.of("K"), "k", CD_void, CD_int.arrayType());

    private static KernelModule classWith(Consumer<CodeBuilder> body) {
        byte[] bytes = ClassFile.of()
                .build(KERNEL.owner(), type -> type.withMethodBody("k", KERNEL.type(), ClassFile.ACC_STATIC, body));
        return KernelModule.of("class", "K.class", bytes);
    }

    @Test
    void codeThatTheJvmWouldRejectIsDamaged() {
        assertThat(Sources.failure(classWith(
                        code -> code.aload(0).iconst_0().fconst_0().iastore().return_())))
                .hasMessageContaining("K.k is damaged");
    }

    @Test
    void aFailureInSoundCodeIsKilnsOwn() {
        try (var classes = new Classes(classWith(CodeBuilder::return_), new HashSet<>())) {
            classes.addBytecode();
            assertThat(Verifier.explain(classes.method(KERNEL), classes, new IllegalStateException("lost")))
                    .hasMessageContainingAll("K.k", "lost", "The fault is Kiln's")
                    .hasMessageNotContaining("damaged");
        }
    }
}
