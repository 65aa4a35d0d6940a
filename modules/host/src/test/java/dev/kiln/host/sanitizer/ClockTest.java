package dev.kiln.host.sanitizer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ClockTest {
    @Test
    void joinsAgreeWithMaps() {
        var random = new Random(16);
        long[] keys = new long[60];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = random.nextLong() >>> random.nextInt(2, 64);
        }
        List<Clock> clocks = new ArrayList<>(List.of(Clock.with(null, 0, 1)));
        List<Map<Long, Long>> maps = new ArrayList<>(List.of(Map.of(0L, 1L)));
        for (int step = 0; step < 1000; step++) {
            int a = random.nextInt(clocks.size());
            int b = random.nextInt(clocks.size());
            long key = keys[random.nextInt(keys.length)];
            long time = random.nextInt(1, 100);
            Clock joined = Clock.with(Clock.join(clocks.get(a), clocks.get(b)), key, time);
            var expected = new HashMap<>(maps.get(a));
            maps.get(b).forEach((other, later) -> expected.merge(other, later, Math::max));
            expected.merge(key, time, Math::max);
            for (long each : keys) {
                assertThat(Clock.get(joined, each)).isEqualTo(expected.getOrDefault(each, 0L));
            }
            clocks.add(joined);
            maps.add(expected);
        }
    }

    @Test
    void aJoinThatAddsNothingMakesNoNode() {
        Clock earlier = Clock.with(Clock.with(Clock.with(null, 1, 5), 9, 5), 200, 5);
        Clock later = Clock.with(earlier, 8, 6);
        assertThat(Clock.join(earlier, later)).isSameAs(later);
        assertThat(Clock.join(later, earlier)).isSameAs(later);
    }
}
