package dev.kiln.llvm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.CompileException;
import dev.kiln.target.KernelModule;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class InterruptTest {
    @Test
    void anInterruptReachesAHookThatWaits() {
        KernelModule module = PlainTarget.ir("define void @k() \"kiln.kernel\" { ret void }");
        Thread caller = Thread.currentThread();
        var woken = new CompletableFuture<InterruptedException>();
        var waiting = new PlainTarget(PlainTarget.NVPTX) {
            @Override
            protected void lower(IrModule unused) {
                caller.interrupt();
                try {
                    Thread.sleep(Duration.ofMinutes(2));
                } catch (InterruptedException e) {
                    woken.complete(e);
                }
            }
        };

        assertThatThrownBy(() -> waiting.compile(module, PlainTarget.ASSEMBLY))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("interrupted");

        assertThat(Thread.interrupted()).isTrue();
        assertThat(woken).succeedsWithin(Duration.ofMinutes(1));
        assertThat(new PlainTarget(PlainTarget.NVPTX).assembly(module, PlainTarget.ASSEMBLY))
                .contains(".entry k");
    }
}
