package dev.kiln.jvm.schedule;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lets lanes meet. Once every lane has stopped somewhere, those that are furthest behind go on together: no other lane can
 * still come to their place.
 */
final class Subgroup {
    private final List<GpuThread> lanes = new ArrayList<>();
    private final ReadyQueue ready;

    /** The lanes whose next stop is not known. */
    private int underway;

    private int waiting;

    /** The lanes that met, and what each brought. */
    record Meeting(long lanes, List<@Nullable Object> values) {}

    Subgroup(ReadyQueue ready) {
        this.ready = ready;
    }

    void add(GpuThread lane) {
        lanes.add(lane);
        underway++;
    }

    void noteChange(GpuThread.State from, GpuThread.State to) {
        underway += count(GpuThread.State.READY, from, to);
        waiting += count(GpuThread.State.MEETING, from, to);
        if (underway == 0 && waiting > 0) {
            meet();
        }
    }

    private static int count(GpuThread.State counted, GpuThread.State from, GpuThread.State to) {
        return (to == counted ? 1 : 0) - (from == counted ? 1 : 0);
    }

    private void meet() {
        GpuThread last = null;
        long together = 0;
        for (GpuThread lane : lanes) {
            if (lane.state() == GpuThread.State.MEETING) {
                int order = last == null ? -1 : lane.path().compareTo(last.path());
                last = order < 0 ? lane : last;
                together = (order < 0 ? 0 : together) | (order <= 0 ? 1L << lane.laneId() : 0);
            }
        }
        Path place = Objects.requireNonNull(last).path();
        @Nullable Object[] values = new Object[lanes.size()];
        for (GpuThread lane : lanes) {
            // A lane that spins before this place may yet come to it.
            if (lane.state() == GpuThread.State.YIELDED && lane.path().compareTo(place) < 0) {
                return;
            }
            values[lane.laneId()] = lane.offer();
        }
        release(new Meeting(together, Arrays.asList(values)), last.hasHadItsTurn());
    }

    /** The lanes go on at once, ahead of other subgroups, unless they have had their turn. */
    private void release(Meeting meeting, boolean toTheBack) {
        for (GpuThread lane : toTheBack ? lanes : lanes.reversed()) {
            if ((meeting.lanes >>> lane.laneId() & 1) != 0) {
                lane.leave(meeting);
                if (toTheBack) {
                    ready.addLast(lane);
                } else {
                    ready.addFirst(lane);
                }
            }
        }
    }
}
