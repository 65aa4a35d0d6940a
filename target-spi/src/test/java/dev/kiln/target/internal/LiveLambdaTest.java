package dev.kiln.target.internal;

import static java.lang.invoke.MethodHandleInfo.REF_invokeStatic;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Test;

/** The oracle is what the JDK says of the same method reference when it is serialisable. */
class LiveLambdaTest {
    private record Pair(int first, long second) {}

    private static void same(Object plain, Serializable described) {
        assertThat(plain).isNotInstanceOf(Serializable.class);
        assertThat(LiveLambda.isLambda(plain.getClass())).isTrue();
        assertThat(LiveLambda.of(plain))
                .usingRecursiveComparison()
                .ignoringFields("markers")
                .isEqualTo(LiveLambda.of(described));
    }

    @Test
    void findsEveryKindOfMethod() {
        same((IntBinaryOperator) Math::max, (IntBinaryOperator & Serializable) Math::max);
        same((ToIntFunction<Pair>) Pair::first, (ToIntFunction<Pair> & Serializable) Pair::first);
        same((Supplier<Object>) Object::new, (Supplier<Object> & Serializable) Object::new);
        same((BiFunction<Integer, Long, Pair>) Pair::new, (BiFunction<Integer, Long, Pair> & Serializable) Pair::new);
        IntUnaryOperator twice = x -> 2 * x;
        same((Function<Integer, Integer>) twice::applyAsInt, (Function<Integer, Integer> & Serializable)
                twice::applyAsInt);
        same((Supplier<IntUnaryOperator>) IntUnaryOperator::identity, (Supplier<IntUnaryOperator> & Serializable)
                IntUnaryOperator::identity);
    }

    @Test
    void tellsAConversionThatIsTheMethodFromOneAroundIt() {
        same((Function<Double, Object>) Double::intValue, (Function<Double, Object> & Serializable) Double::intValue);
        same((Function<Double, Object>) Number::intValue, (Function<Double, Object> & Serializable) Number::intValue);
        same((Function<Character, Long>) Long::valueOf, (Function<Character, Long> & Serializable) Long::valueOf);
        same((IntToDoubleFunction) Float::valueOf, (IntToDoubleFunction & Serializable) Float::valueOf);
        same((ToIntFunction<Character>) Character::charValue, (ToIntFunction<Character> & Serializable)
                Character::charValue);
    }

    @Test
    void readsTheJdksOwnLambdas() {
        long big = 1L << 40;
        Function<Integer, Long> first = x -> x + big;
        Function<Long, Long> second = Math::abs;
        Function<Integer, Long> both = first.andThen(second);

        assertThat(LiveLambda.of(both).owner()).isEqualTo("java/util/function/Function");
        assertThat(LiveLambda.of(both).name()).startsWith("lambda$andThen$");
        assertThat(LiveLambda.captures(both)).containsExactly(first, second);
        assertThat(LiveLambda.of(first).kind()).isEqualTo(REF_invokeStatic);
        assertThat(LiveLambda.of(first).descriptor()).isEqualTo("(JLjava/lang/Integer;)Ljava/lang/Long;");
        assertThat(LiveLambda.captures(first)).containsExactly(big);
    }
}
