package dev.kiln.e2e.inputs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.Kiln;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Needs;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MlirComplexTest extends MlirCases {
    /** The textbook's formulas, in doubles, as the judge of a kernel in floats. */
    private record Complex(double re, double im) {
        Complex plus(Complex other) {
            return new Complex(re + other.re, im + other.im);
        }

        Complex times(Complex other) {
            return new Complex(re * other.re - im * other.im, re * other.im + im * other.re);
        }

        Complex times(double real, double imaginary) {
            return times(new Complex(real, imaginary));
        }

        Complex over(Complex other) {
            return times(other.re, -other.im).times(1 / (other.abs() * other.abs()), 0);
        }

        double abs() {
            return Math.hypot(re, im);
        }

        Complex exp() {
            return new Complex(Math.cos(im), Math.sin(im)).times(Math.exp(re), 0);
        }

        Complex log() {
            return new Complex(Math.log(abs()), Math.atan2(im, re));
        }

        Complex sin() {
            return new Complex(Math.sin(re) * Math.cosh(im), Math.cos(re) * Math.sinh(im));
        }

        Complex cos() {
            return new Complex(Math.PI / 2 + re, im).sin();
        }
    }

    @Test
    void everyOperationAgreesWithTheTextbook() throws IOException {
        var a = new Complex(0.75, -1.25);
        var b = new Complex(-2, 0.5);
        Complex turned = a.times(0, 1);
        Map<String, Complex> expected = new LinkedHashMap<>();
        expected.put("add %a, %b : !z", a.plus(b));
        expected.put("sub %a, %b : !z", a.plus(b.times(-1, 0)));
        expected.put("mul %a, %b : !z", a.times(b));
        expected.put("div %a, %b : !z", a.over(b));
        expected.put("pow %a, %b : !z", a.log().times(b).exp());
        expected.put("powi %a, %three : !z, i32", a.times(a).times(a));
        expected.put("neg %a : !z", a.times(-1, 0));
        expected.put("conj %a : !z", new Complex(a.re, -a.im));
        expected.put("sign %a : !z", a.times(1 / a.abs(), 0));
        expected.put("exp %a : !z", a.exp());
        expected.put("expm1 %a : !z", a.exp().plus(new Complex(-1, 0)));
        expected.put("log %a : !z", a.log());
        expected.put("log1p %a : !z", a.plus(new Complex(1, 0)).log());
        expected.put("sqrt %a : !z", a.log().times(0.5, 0).exp());
        expected.put("rsqrt %a : !z", a.log().times(-0.5, 0).exp());
        expected.put("sin %a : !z", a.sin());
        expected.put("cos %a : !z", a.cos());
        expected.put("tan %a : !z", a.sin().over(a.cos()));
        expected.put("tanh %a : !z", turned.sin().over(turned.cos()).times(0, -1));
        expected.put("create %abs, %angle : !z", new Complex(a.abs(), a.log().im));
        expected.put("bitcast %doubled : i64 to !z", new Complex(2 * a.re, a.im));
        String operands = """
                %c0 = arith.constant 0 : index
                %c1 = arith.constant 1 : index
                %three = arith.constant 3 : i32
                %a = memref.load %x[%c0] : memref<?xf32>
                %b = memref.load %x[%c1] : memref<?xf32>
                %abs = complex.abs %a : !z
                %angle = complex.angle %a : !z
                %bits = complex.bitcast %a : !z to i64
                %exponent = arith.constant 0x800000 : i64
                %doubled = arith.addi %bits, %exponent : i64
                """;
        var body = new StringBuilder(operands);
        int count = 0;
        for (String operation : expected.keySet()) {
            body.append("%%r%1$d = complex.%2$s %%i%1$d = arith.constant %1$d : index ".formatted(count, operation));
            body.append("memref.store %%r%1$d, %%x[%%i%1$d] : memref<?xf32>\n".formatted(count++));
        }
        String source = "!z = complex<f32>\n" + kernel(body.toString()).replace("?xf32", count + "x!z");
        Needs.cudaToolkit();
        Needs.rocmToolkit();
        var results = runEverywhere(source, 1, "f32[" + 2 * count + "]=0.75,-1.25,-2,0.5" + ",0".repeat(2 * count - 4))
                .iterator();
        expected.forEach((operation, value) -> assertThat(
                        new double[] {Double.parseDouble(results.next()), Double.parseDouble(results.next())})
                .as(operation)
                .containsExactly(new double[] {value.re, value.im}, within(1e-5)));
    }

    @Test
    void divisionNeitherOverflowsNorUnderflowsOnTheWay() throws IOException {
        String source = kernel("""
                        %t = gpu.thread_id x
                        %n = gpu.block_dim x
                        %u = arith.addi %t, %n : index
                        %a = memref.load %x[%t] : memref<?xf32>
                        %b = memref.load %x[%u] : memref<?xf32>
                        %q = complex.div %a, %b : complex<f32>
                        memref.store %q, %x[%t] : memref<?xf32>""").replace("?xf32", "4xcomplex<f32>");
        Needs.cudaToolkit();
        Needs.rocmToolkit();
        assertThat(runEverywhere(source, 2, "f32[8]=1e20,1e20,2e-30,0,1e20,1e20,0,1e-30"))
                .startsWith("1.0", "0.0", "0.0", "-2.0");
    }

    @Test
    void aMemrefOfComplexNumbersTakesOneBufferOfPairs() {
        var module = KernelModule.of("mlir", "k.mlir", """
                !grid = memref<?x?xcomplex<f64>>
                gpu.module @m { gpu.func @transpose(%from: !grid, %to: !grid, %plus: complex<f64>) kernel {
                  %i = gpu.thread_id x
                  %j = gpu.thread_id y
                  %v = memref.load %from[%i, %j] : !grid
                  %sum = complex.add %v, %plus : complex<f64>
                  memref.store %sum, %to[%j, %i] : !grid
                  gpu.return
                } }""");
        record Pair(double re, double im) {}
        try (Device host = Kiln.device("host");
                Buffer from = host.upload(new double[] {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
                Buffer to = host.upload(new double[12])) {
            host.kernel(module)
                    .launch(
                            Grid.blocks(1).withBlock(2, 3),
                            from.reshape(2, 3, 2),
                            to.reshape(3, 2, 2),
                            new Pair(100, 0));
            assertThat(to.toDoubleArray()).containsExactly(100, 1, 106, 7, 102, 3, 108, 9, 104, 5, 110, 11);
        }
    }
}
