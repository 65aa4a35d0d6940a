package dev.kiln.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.KilnException;
import org.junit.jupiter.api.Test;

final class FaultTest extends OnFakeDevice {
    private Kernel failing(String suffix) {
        return device.kernel(FakeDriver.source("fail" + suffix, "i32, ptr, fault"));
    }

    @Test
    void eachKindBecomesJavasExceptionOnceAtTheNextWait() {
        Buffer out = cell(0);
        failing("").launch(ONE, 1, out);
        assertThatThrownBy(out::toIntArray)
                .isInstanceOf(ArrayIndexOutOfBoundsException.class)
                .hasMessage(
                        "Index 9 out of bounds for length 4 at Shapes.java:12, thread (1, 2, 3) of block (4, 5, 6) in fail")
                .satisfies(e -> assertThat(e.getStackTrace()[0]).hasToString("a.b.Shapes.fill(Shapes.java:12)"));
        assertThat(out.toIntArray()).containsExactly(0);
        failing("").launch(ONE, 2, out);
        assertThatThrownBy(device.stream().record()::synchronize).isInstanceOf(ArithmeticException.class);
        failing("").launch(ONE, 77, out);
        assertThatThrownBy(device::synchronize)
                .isInstanceOf(KilnException.class)
                .hasMessageContaining("77");
        failing("").launch(ONE, 3, out);
        assertThatThrownBy(device::close).isInstanceOf(AssertionError.class).hasMessageContaining("Shapes.java:41");
    }

    @Test
    void reachesWhoeverDependsOnTheKernelAndNobodyElse() {
        Stream[] streams = {device.newStream(), device.newStream(), device.newStream()};
        Buffer[] cells = {cell(0), cell(0), cell(0)};
        failing("").launch(streams[0], ONE, 2, cells[0]);
        context.run(streams[0].handle(), Long.MAX_VALUE);
        assertThat(cells[2].toIntArray()).containsExactly(0);
        add().launch(streams[1], ONE, cells[0], cells[1]);
        add().launch(streams[2], ONE, cells[1], cells[2]);
        assertThatThrownBy(cells[2]::toIntArray).isInstanceOf(ArithmeticException.class);
    }

    @Test
    void survivesMoreCheckedKernelsThanRecords() {
        Buffer out = cell(0);
        for (int i = 0; i < 600; i++) {
            failing("" + i).launch(ONE, i == 5 ? 2 : i == 590 ? 1 : 0, out);
        }
        assertThatThrownBy(device::synchronize)
                .hasMessageEndingWith("in fail5")
                .satisfies(e -> assertThat(e.getSuppressed())
                        .singleElement()
                        .isInstanceOf(ArrayIndexOutOfBoundsException.class));
    }

    @Test
    void anOverflowIsAnArithmeticException() {
        failing("").launch(ONE, 4, cell(0));
        assertThatThrownBy(device::synchronize)
                .isInstanceOf(ArithmeticException.class)
                .hasMessageStartingWith("integer overflow at Shapes.java:52");
    }

    @Test
    void closingAStreamThrowsTheFaultOfWorkThatItWaitedFor() {
        Stream first = device.newStream();
        Stream second = device.newStream();
        Buffer spoiled = cell(0);
        Buffer out = cell(0);
        failing("").launch(first, ONE, 2, spoiled);
        add().launch(second, ONE, spoiled, out);
        assertThatThrownBy(second::close).isInstanceOf(ArithmeticException.class);
    }

    @Test
    void aTrapReachesAnEventAndAStreamThatDependOnIt() {
        Stream first = device.newStream();
        Stream second = device.newStream();
        Buffer spoiled = cell(0);
        Buffer out = cell(0);
        context.trap(first.handle());
        spoiled.fill(1, first);
        assertThatThrownBy(first.record()::synchronize).hasMessage("trapped");
        first.synchronize();

        context.trap(first.handle());
        spoiled.fill(2, first);
        add().launch(second, ONE, spoiled, out);
        assertThatThrownBy(out::toIntArray).hasMessage("trapped");

        context.trap(first.handle());
        context.run(first.handle(), Long.MAX_VALUE);
        second.synchronize();
        assertThatThrownBy(first::synchronize).hasMessage("trapped");
    }
}
