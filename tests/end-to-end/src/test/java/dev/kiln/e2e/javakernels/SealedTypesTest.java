package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Values whose class is known only at run time. */
class SealedTypesTest extends OnDevice {
    record Vec(float x, float y, float z) {
        Vec plus(Vec other) {
            return new Vec(x + other.x, y + other.y, z + other.z);
        }

        Vec times(float factor) {
            return new Vec(x * factor, y * factor, z * factor);
        }

        float dot(Vec other) {
            return x * other.x + y * other.y + z * other.z;
        }

        Vec unit() {
            return times(1 / (float) Math.sqrt(dot(this)));
        }
    }

    record Ray(Vec origin, Vec direction) {
        Vec at(float distance) {
            return origin.plus(direction.times(distance));
        }
    }

    record Hit(float distance, Vec normal, Material material) {}

    sealed interface Material {}

    record Matte(float albedo) implements Material {}

    record Mirror(float loss) implements Material {}

    enum Light implements Material {
        LAMP
    }

    sealed interface Shape {
        /** Returns null for a miss. */
        Hit intersect(Ray ray);
    }

    record Sphere(Vec centre, float radius, Material material) implements Shape {
        @Override
        public Hit intersect(Ray ray) {
            Vec offset = ray.origin.plus(centre.times(-1));
            float half = offset.dot(ray.direction);
            float distance = -half - (float) Math.sqrt(half * half - offset.dot(offset) + radius * radius);
            return distance > 1e-3f
                    ? new Hit(distance, ray.at(distance).plus(centre.times(-1)).unit(), material)
                    : null;
        }
    }

    record Floor(float height) implements Shape {
        @Override
        public Hit intersect(Ray ray) {
            float distance = (height - ray.origin.y) / ray.direction.y;
            if (!(distance > 1e-3f)) {
                return null;
            }
            boolean dark = ((int) Math.floor(ray.at(distance).x) & 1) == 0;
            return new Hit(distance, new Vec(0, 1, 0), dark ? new Matte(0.2f) : new Mirror(0.5f));
        }
    }

    static float trace(long column, long row) {
        Shape[] scene = {
            new Sphere(new Vec(0, 0, 3), 1, new Mirror(0.1f)),
            new Sphere(new Vec(2, 1, 3), 0.8f, Light.LAMP),
            new Sphere(new Vec(-2, 0, 3), 0.9f, new Matte(0.7f)),
            new Floor(-1)
        };
        var ray = new Ray(new Vec(0, 0, 0), new Vec(column / 10f, row / 10f, 1).unit());
        float weight = 1;
        for (int bounce = 0; bounce < 4; bounce++) {
            Hit nearest = null;
            for (Shape shape : scene) {
                Hit hit = shape.intersect(ray);
                if (hit != null && (nearest == null || hit.distance < nearest.distance)) {
                    nearest = hit;
                }
            }
            if (nearest == null) {
                break;
            }
            switch (nearest.material) {
                case Light _ -> {
                    return 10 * weight;
                }
                case Matte(float albedo) -> {
                    return weight * albedo * Math.max(0.1f, nearest.normal.y);
                }
                case Mirror(float loss) -> {
                    weight *= 1 - loss;
                    Vec change = nearest.normal.times(-2 * ray.direction.dot(nearest.normal));
                    ray = new Ray(ray.at(nearest.distance), ray.direction.plus(change));
                }
            }
        }
        return weight * (1 + ray.direction.y);
    }

    @Test
    void aRayTracerDrawsTheJvmsPicture() {
        Body pixel = (a, b, out, at) -> out[at] = bits(trace(a, b));
        assertThat(trace(7, 3)).as("the lamp is in view").isEqualTo(10);
        assertSameAsJvm(kernelOf(pixel), pixel, -9, -7, -5, -3, -2, -1, 0, 1, 2, 3, 5, 7, 9);
    }

    record Rect(int w, int h) {}

    @Test
    void aGuardThatFailsGoesOnToTheSamePattern() {
        assertSameAsJvm((a, b, out, at) -> out[at] = switch (new Rect((int) a, 2)) {
            case Rect(int w, int h) when w == h -> 1;
            case Rect(int w, int h) when w > h + b -> 3;
            case Rect(int w, int h) -> 2L * w * h;
        });
    }

    sealed interface Result<T> {}

    record Ok<T>(T value) implements Result<T> {}

    record Failed<T>(int code) implements Result<T> {}

    record Both<A, B>(A first, B second) {}

    static Result<Long> divide(long dividend, long divisor) {
        return divisor == 0
                ? new Failed<>(1)
                : dividend % divisor != 0 ? new Failed<>(2) : new Ok<>(dividend / divisor);
    }

    @Test
    void nestedPatternsTakeGenericRecordsApart() {
        assertSameAsJvm((a, b, out, at) -> out[at] = switch (new Both<>(divide(a, b), divide(b, a))) {
            case Both(Ok(var x), Ok(var y)) -> x + y;
            case Both(Ok(var x), Failed(int code)) -> 100 * x + code;
            case Both(Failed(int code), Ok(var y)) when y > 2 -> -y - code;
            case Both(Failed<Long> first, var second) -> first.equals(second) ? -1000 : -2000;
        });
    }

    sealed interface State {}

    record Idle() implements State {}

    record Counting(int count, long sum) implements State {}

    record Done(double mean) implements State {}

    @Test
    void aStateMachineChangesClassEachRound() {
        assertSameAsJvm((a, b, out, at) -> {
            State state = null;
            for (long i = 0; i < b; i++) {
                long sample = (a + i) * 7 % 5;
                state = switch (state) {
                    case null -> new Idle();
                    case Idle idle -> sample == 0 ? idle : new Counting(1, sample);
                    case Counting(int count, long sum) when sample == 0 -> new Done((double) sum / count);
                    case Counting(int count, long sum) -> new Counting(count + 1, sum + sample);
                    case Done _ -> new Idle();
                };
                out[at] += state instanceof Done(double mean) ? bits(mean) : 1;
            }
        });
    }

    @Test
    void boxesKeepTheirClass() {
        assertSameAsJvm((a, b, out, at) -> {
            Object[] things = {(int) a, b, (float) a, a < b, (char) a, (byte) b, null, "text"};
            out[at] = switch (things[(int) (a + b) % things.length]) {
                case null -> -1;
                case Integer value when value > 2 -> value;
                case Number number -> number.longValue() + bits(number.doubleValue());
                case Boolean flag -> flag ? 5 : 6;
                case Character letter -> letter;
                case String text -> text.length();
                default -> -2;
            };
            out[at + 1] = things[0].equals(things[1]) ? 1 : things[0].equals((int) b) ? 2 : 3;
        });
    }
}
