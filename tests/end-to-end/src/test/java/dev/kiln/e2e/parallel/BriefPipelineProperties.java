package dev.kiln.e2e.parallel;

import java.util.List;
import java.util.stream.IntStream;

/** The properties for one type and few lengths, where kernels run slowly. */
abstract class BriefPipelineProperties extends PipelineProperties {
    @Override
    List<Typed<?>> types() {
        return List.of(Typed.INTS);
    }

    @Override
    IntStream smallLengths() {
        return IntStream.of(0, 131);
    }

    @Override
    IntStream largeLengths() {
        return IntStream.of(40_003);
    }
}
