package dev.kiln.frontend.java.intrinsic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.target.KernelModule;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IntrinsicsTest {
    private final Classes classes = new Classes(KernelModule.of("java", "K.java", ""), new HashSet<>());

    /** A row that is misspelt would never be found, and its method would be compiled from its bytecode in silence. */
    @Test
    void everyRowNamesAMethodThatItsClassDeclares() {
        List<MethodRef> rows = Stream.of(GpuIntrinsics.TABLE, JdkIntrinsics.TABLE)
                .flatMap(table -> table.rows.keySet().stream())
                .toList();
        assertThat(rows)
                .hasSizeGreaterThan(200)
                .allMatch(row -> classes.find(row.owner()).method(row.name(), row.type()) != null);
    }

    @Test
    void everyMethodOfGpuThatAsksTheJvmsThreadHasARow() {
        List<MethodRef> stubs = classes.lineage(Library.GPU).stream()
                .flatMap(type -> type.methods().stream())
                .filter(method -> method.code().instructions.stream()
                        .anyMatch(instruction -> instruction instanceof InvokeInstruction call
                                && call.owner().asInternalName().endsWith("/KernelThread")))
                .map(MethodInfo::ref)
                .toList();
        assertThat(stubs).hasSizeGreaterThan(70).allMatch(stub -> Intrinsics.find(stub) != null);
    }
}
