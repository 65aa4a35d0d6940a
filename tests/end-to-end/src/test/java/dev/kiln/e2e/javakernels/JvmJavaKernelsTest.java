package dev.kiln.e2e.javakernels;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** Every test of this package that takes a device, on {@code jvm}, less the cache's and those whose reference it is. */
@Tag("jvm")
class JvmJavaKernelsTest {
    @Nested
    class ArithmeticOnJvm extends ArithmeticTest {}

    @Nested
    class MathOnJvm extends MathTest {}

    @Nested
    class ControlFlowOnJvm extends ControlFlowTest {}

    @Nested
    class CooperationOnJvm extends CooperationTest {}

    @Nested
    class ExchangeOnJvm extends ExchangeTest {}

    @Nested
    class LanguageOnJvm extends LanguageTest {}

    @Nested
    class LambdasOnJvm extends LambdasTest {}

    @Nested
    class ObjectsOnJvm extends ObjectsTest {}

    @Nested
    class JdkSubstitutesOnJvm extends JdkSubstitutesTest {}

    @Nested
    class OutlivingObjectsOnJvm extends OutlivingObjectsTest {}

    @Nested
    class SealedTypesOnJvm extends SealedTypesTest {}

    @Nested
    class LocalArraysOnJvm extends LocalArraysTest {}

    @Nested
    class ThrowOnJvm extends ThrowTest {}

    @Nested
    class CooperatingObjectsOnJvm extends CooperatingObjectsTest {}

    @Nested
    class SpecializationOnJvm extends SpecializationTest {}

    @Nested
    class DeclaredTypesOnJvm extends DeclaredTypesTest {}

    @Nested
    class FixedParametersOnJvm extends FixedParametersTest {}

    @Nested
    class HostObjectsOnJvm extends HostObjectsTest {}

    @Nested
    class FaultsOnJvm extends FaultsTest {}

    @Nested
    class ViewsOnJvm extends ViewsTest {}

    @Nested
    class RecordBuffersOnJvm extends RecordBuffersTest {}

    @Nested
    class NarrowFloatsOnJvm extends NarrowFloatsTest {}

    @Nested
    class SharedArraysOnJvm extends SharedArraysTest {}

    @Nested
    class TargetCodeOnJvm extends TargetCodeTest {}

    @Nested
    class StaticObjectsOnJvm extends StaticObjectsTest {}

    @Nested
    class TuningOnJvm extends TuningTest {}

    @Nested
    class KotlinOnJvm extends KotlinTest {}
}
