package dev.kiln.host;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.runtime.Grid;
import java.util.Arrays;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MathTest {
    private static final double X = 0.625;
    private static final Map<String, DoubleUnaryOperator> REFERENCES = Map.ofEntries(
            entry("sin", Math::sin),
            entry("tan", Math::tan),
            entry("acos", Math::acos),
            entry("cosh", Math::cosh),
            entry("exp", Math::exp),
            entry("exp10", x -> Math.pow(10, x)),
            entry("expm1", Math::expm1),
            entry("log1p", Math::log1p),
            entry("log10", Math::log10),
            entry("cbrt", Math::cbrt),
            entry("rsqrt", x -> 1 / Math.sqrt(x)),
            entry("sinpi", x -> Math.sin(Math.PI * x)),
            entry("cospi", x -> Math.cos(Math.PI * x)),
            entry("atanh", x -> Math.log((1 + x) / (1 - x)) / 2),
            entry("round", x -> Math.floor(x + 0.5)));

    @ParameterizedTest
    @CsvSource({
        "__nv_%s, double, 1e-14",
        "__nv_%sf, float, 1e-6",
        "__ocml_%s_f64, double, 1e-14",
        "__ocml_%s_f32, float, 1e-6",
        "__ocml_%s_f16, half, 4e-3"
    })
    void vendorNamesGiveJavasAnswers(String pattern, String type, double tolerance) {
        var declarations = new StringBuilder();
        var body = new StringBuilder();
        double[] expected = new double[REFERENCES.size()];
        int i = 0;
        for (var reference : REFERENCES.entrySet()) {
            String name = pattern.replace("%s", reference.getKey());
            declarations.append("declare TYPE @" + name + "(TYPE)\n");
            body.append("""
                    %at.N = getelementptr double, ptr %data, i32 N
                    %wide.N = load double, ptr %at.N
                    %x.N = DOWN double %wide.N to TYPE
                    %y.N = call TYPE @FUNC(TYPE %x.N)
                    %z.N = UP TYPE %y.N to double
                    store double %z.N, ptr %at.N
                    """.replace("DOWN", type.equals("double") ? "bitcast" : "fptrunc")
                    .replace("UP", type.equals("double") ? "bitcast" : "fpext")
                    .replace("FUNC", name)
                    .replace("N", "" + i));
            expected[i++] = reference.getValue().applyAsDouble(X);
        }
        double[] inputs = new double[expected.length];
        Arrays.fill(inputs, X);
        try (var device = Host.open(32);
                var data = device.upload(inputs)) {
            String ir = Host.kernelText(body.toString(), declarations.toString());
            Host.kernel(device, ir.replace("TYPE", type)).launch(Grid.blocks(1), data);
            assertThat(data.toDoubleArray()).containsExactly(expected, within(tolerance));
        }
    }
}
