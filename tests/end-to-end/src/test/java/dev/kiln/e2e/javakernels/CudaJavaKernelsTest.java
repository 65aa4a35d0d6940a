package dev.kiln.e2e.javakernels;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** Every test of this package that takes a device, less Kotlin's, on CUDA. Only the random objects need javac. */
@Tag("gpu")
class CudaJavaKernelsTest {
    @Nested
    class ArithmeticOnCuda extends ArithmeticTest {}

    @Nested
    class BackgroundOnCuda extends BackgroundTest {}

    @Nested
    class MathOnCuda extends MathTest {}

    @Nested
    class ControlFlowOnCuda extends ControlFlowTest {}

    @Nested
    class CooperationOnCuda extends CooperationTest {}

    @Nested
    class ExchangeOnCuda extends ExchangeTest {}

    @Nested
    class LanguageOnCuda extends LanguageTest {}

    @Nested
    class LambdasOnCuda extends LambdasTest {}

    @Nested
    class ObjectsOnCuda extends ObjectsTest {}

    @Nested
    class JdkSubstitutesOnCuda extends JdkSubstitutesTest {}

    @Nested
    class OutlivingObjectsOnCuda extends OutlivingObjectsTest {}

    @Nested
    class SealedTypesOnCuda extends SealedTypesTest {}

    @Nested
    class LocalArraysOnCuda extends LocalArraysTest {}

    @Nested
    class ThrowOnCuda extends ThrowTest {}

    @Nested
    class CooperatingObjectsOnCuda extends CooperatingObjectsTest {}

    @Nested
    class SpecializationOnCuda extends SpecializationTest {}

    @Nested
    class DeclaredTypesOnCuda extends DeclaredTypesTest {}

    @Nested
    class FixedParametersOnCuda extends FixedParametersTest {}

    @Nested
    class HostObjectsOnCuda extends HostObjectsTest {}

    @Nested
    class FaultsOnCuda extends FaultsTest {}

    @Nested
    class ViewsOnCuda extends ViewsTest {}

    @Nested
    class RecordBuffersOnCuda extends RecordBuffersTest {}

    @Nested
    class NarrowFloatsOnCuda extends NarrowFloatsTest {}

    @Nested
    class SharedArraysOnCuda extends SharedArraysTest {}

    @Nested
    class TargetCodeOnCuda extends TargetCodeTest {}

    @Nested
    class StaticObjectsOnCuda extends StaticObjectsTest {}

    @Nested
    class TuningOnCuda extends TuningTest {}

    @Nested
    class RandomAccessesOnCuda extends RandomAccessesFuzzTest {}

    @Nested
    class CacheOnCuda extends CacheTest {}

    @Nested
    class RandomMethodsOnCuda extends RandomMethodsFuzzTest {}

    @Nested
    class RandomObjectsOnCuda extends RandomObjectsFuzzTest {}
}
