package dev.kiln.runtime.launch;

import dev.kiln.runtime.code.Entrypoint;
import dev.kiln.runtime.memory.Bytes;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.portable.Step;
import java.util.List;

/** Works out a kernel's integer steps for one launch, with no allocation. */
final class Formula {
    final long[] values;

    /** Which steps rest on a division by zero. That matters only on the side of a select that is taken. */
    final boolean[] undefined;

    private final int subgroupSize;
    private final Step[] steps;

    Formula(Entrypoint entry, List<Step> steps) {
        subgroupSize = (int) entry.signature
                .number(KernelSignature.SUBGROUP_SIZE)
                .orElse(entry.module.device().info.subgroupSize());
        this.steps = steps.toArray(new Step[0]);
        values = new long[steps.size()];
        undefined = new boolean[steps.size()];
    }

    void evaluate(byte[] arguments, Geometry geometry) {
        for (int i = 0; i < steps.length; i++) {
            Step step = steps[i];
            boolean lacking = step.op().divides() && values[step.b()] == 0;
            for (int k = 0; k < step.op().operands; k++) {
                boolean taken = step.op() != Step.Op.SELECT || k != (values[step.a()] != 0 ? 2 : 1);
                lacking |= taken && undefined[step.operand(k)];
            }
            undefined[i] = lacking;
            values[i] = lacking ? 0 : step.apply(first(step, arguments, geometry), values[step.b()], values[step.c()]);
        }
    }

    private long first(Step step, byte[] arguments, Geometry geometry) {
        int at = (int) step.value();
        return switch (step.op()) {
            case ARGUMENT -> Bytes.get(arguments, at, Math.ceilDiv(step.bits(), Byte.SIZE));
            case BLOCK -> at == 0 ? geometry.blockX : at == 1 ? geometry.blockY : geometry.blockZ;
            case GRID -> at == 0 ? geometry.gridX : at == 1 ? geometry.gridY : geometry.gridZ;
            case SUBGROUP -> subgroupSize;
            default -> values[step.a()];
        };
    }
}
