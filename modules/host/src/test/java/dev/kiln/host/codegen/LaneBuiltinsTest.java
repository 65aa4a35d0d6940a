package dev.kiln.host.codegen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.host.Host;
import dev.kiln.runtime.Grid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the vendors' operations on indices, lanes and blocks in a 3-D block whose last warp is partial. */
class LaneBuiltinsTest {
    private static final int[] BLOCK = {7, 5, 3};
    private static final int THREADS = 105;
    /** Thread %n has the value %v, also as the bits of %f, and the vote %p. */
    private static final String START = """
            %y = call i32 @kiln.thread_id.y()
            %z = call i32 @kiln.thread_id.z()
            %plane = mul i32 %z, 5
            %row = add i32 %plane, %y
            %before = mul i32 %row, 7
            %n = add i32 %before, %t
            %own = getelementptr i32, ptr %data, i32 %n
            %spread = mul i32 %n, 37
            %rest = urem i32 %spread, 11
            %v = sub i32 %rest, 3
            %f = bitcast i32 %v to float
            %p = icmp ugt i32 %n, 40
            %w = zext i1 %p to i32
            """;

    private record Case(String type, String call, IntUnaryOperator expected) {}

    private final List<Case> cases = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {32, 64})
    void everyOneGivesJavasAnswers(int wave) {
        indices();
        warps();
        shuffles();
        waves(wave);
        var body = new StringBuilder(START);
        Set<String> declarations = new TreeSet<>();
        for (int i = 0; i < cases.size(); i++) {
            Case one = cases.get(i);
            declarations.add("declare " + one.type + " @" + one.call.replaceAll("(i\\d+|float) [-%\\w]+", "$1"));
            String narrow = switch (one.type) {
                case "void" -> "add i32 0, 0";
                case "i1" -> "zext i1 %r# to i32";
                case "i64" -> "trunc i64 %r# to i32";
                case "{i32, i1}" -> "extractvalue {i32, i1} %r#, 0";
                default -> "bitcast " + one.type + " %r# to i32";
            };
            body.append(((one.type.equals("void") ? "" : "%r# = ") + "call " + one.type + " @" + one.call + "\n%s# = "
                            + narrow + "\n%at# = getelementptr i32, ptr %own, i32 " + i * THREADS
                            + "\nstore i32 %s#, ptr %at#\n")
                    .replace("#", "." + i));
        }
        try (var device = Host.open(wave);
                var data = device.upload(new int[cases.size() * THREADS])) {
            Host.kernel(device, Host.kernelText(body.toString(), String.join("\n", declarations)))
                    .launch(Grid.blocks(1).withBlock(BLOCK[0], BLOCK[1], BLOCK[2]), data);
            int[] got = data.toIntArray();
            assertThat(IntStream.range(0, cases.size())
                            .filter(i -> !Arrays.equals(
                                    Arrays.copyOfRange(got, i * THREADS, (i + 1) * THREADS),
                                    Host.each(THREADS, cases.get(i).expected)))
                            .mapToObj(i -> cases.get(i).call))
                    .isEmpty();
        }
    }

    private void add(String type, String call, IntUnaryOperator expected) {
        cases.add(new Case(type, call, expected));
    }

    private static int value(int thread) {
        return thread * 37 % 11 - 3;
    }

    private static IntStream group(int thread, int width) {
        return IntStream.range(thread & -width, Math.min(THREADS, (thread & -width) + width));
    }

    private static long mask(int thread, int width, IntPredicate vote) {
        return group(thread, width)
                .filter(vote)
                .mapToLong(n -> 1L << (n % width))
                .sum();
    }

    private void indices() {
        for (int axis = 0; axis < 3; axis++) {
            char letter = "xyz".charAt(axis);
            int size = BLOCK[axis];
            int stride = axis == 0 ? 1 : axis == 1 ? 7 : 35;
            IntUnaryOperator index = n -> n / stride % size;
            add("i32", "llvm.nvvm.read.ptx.sreg.tid." + letter + "()", index);
            add("i32", "llvm.nvvm.read.ptx.sreg.ntid." + letter + "()", _ -> size);
            add("i32", "llvm.nvvm.read.ptx.sreg.ctaid." + letter + "()", _ -> 0);
            add("i32", "llvm.nvvm.read.ptx.sreg.nctaid." + letter + "()", _ -> 1);
            add("i32", "llvm.amdgcn.workitem.id." + letter + "()", index);
            add("i32", "llvm.amdgcn.workgroup.id." + letter + "()", _ -> 0);
            add("i64", "__ockl_get_local_id(i32 " + axis + ")", index);
            add("i64", "__ockl_get_global_id(i32 " + axis + ")", index);
            add("i64", "__ockl_get_group_id(i32 " + axis + ")", _ -> 0);
            add("i64", "__ockl_get_local_size(i32 " + axis + ")", _ -> size);
            add("i64", "__ockl_get_global_size(i32 " + axis + ")", _ -> size);
            add("i64", "__ockl_get_num_groups(i32 " + axis + ")", _ -> 1);
        }
    }

    private void warps() {
        String register = "llvm.nvvm.read.ptx.sreg.";
        add("i32", register + "warpsize()", _ -> 32);
        add("i32", register + "laneid()", n -> n % 32);
        add("i32", register + "warpid()", n -> n / 32);
        add("i32", register + "lanemask.eq()", n -> 1 << n);
        add("i32", register + "lanemask.lt()", n -> (1 << n) - 1);
        add("i32", register + "lanemask.le()", n -> (2 << n) - 1);
        add("i32", register + "lanemask.ge()", n -> -(1 << n));
        add("i32", register + "lanemask.gt()", n -> -(2 << n));
        for (String call : List.of(
                "barrier0()",
                "bar.sync(i32 0)",
                "barrier.n(i32 0)",
                "barrier.sync(i32 0)",
                "bar.warp.sync(i32 -1)",
                "membar.cta()",
                "membar.gl()",
                "membar.sys()",
                "nanosleep(i32 1)")) {
            add("void", "llvm.nvvm." + call, _ -> 0);
        }
        add("i32", "llvm.nvvm.barrier0.popc(i32 %w)", _ -> THREADS - 41);
        add("i32", "llvm.nvvm.barrier0.and(i32 %w)", _ -> 0);
        add("i32", "llvm.nvvm.barrier0.and(i32 2)", _ -> 1);
        add("i32", "llvm.nvvm.barrier0.or(i32 %w)", _ -> 1);
        add("i32", "llvm.nvvm.activemask()", n -> (int) mask(n, 32, _ -> true));
        for (String form : List.of("(i1 %p)", ".sync(i32 -1, i1 %p)")) {
            add("i32", "llvm.nvvm.vote.ballot" + form, n -> (int) mask(n, 32, other -> other > 40));
            add("i1", "llvm.nvvm.vote.any" + form, n -> n >= 32 ? 1 : 0);
            add("i1", "llvm.nvvm.vote.all" + form, n -> n >= 64 ? 1 : 0);
            add("i1", "llvm.nvvm.vote.uni" + form, n -> n / 32 == 1 ? 0 : 1);
        }
        add("i32", "llvm.nvvm.match.any.sync.i32(i32 -1, i32 %v)", n ->
                (int) mask(n, 32, other -> value(other) == value(n)));
        Map.<String, IntBinaryOperator>of(
                        "add",
                        Integer::sum,
                        "and",
                        (a, b) -> a & b,
                        "or",
                        (a, b) -> a | b,
                        "xor",
                        (a, b) -> a ^ b,
                        "min",
                        Math::min,
                        "max",
                        Math::max,
                        "umin",
                        (a, b) -> Integer.compareUnsigned(a, b) < 0 ? a : b,
                        "umax",
                        (a, b) -> Integer.compareUnsigned(a, b) > 0 ? a : b)
                .forEach((name, operation) -> add(
                        "i32",
                        "llvm.nvvm.redux.sync." + name + "(i32 %v, i32 -1)",
                        n -> group(n, 32)
                                .map(LaneBuiltinsTest::value)
                                .reduce(operation)
                                .orElseThrow()));
    }

    /** CUDA's __shfl_*_sync with an operand of 5, for a whole warp and for segments of 8 lanes. */
    private void shuffles() {
        for (int width : new int[] {32, 8}) {
            for (String mode : List.of("up", "down", "bfly", "idx")) {
                IntUnaryOperator expected = n -> {
                    int source = switch (mode) {
                        case "up" -> n - 5;
                        case "down" -> n + 5;
                        case "bfly" -> n ^ 5;
                        default -> (n & -width) + 5;
                    };
                    return value((source & -width) == (n & -width) && source < THREADS ? source : n);
                };
                String rest = ", i32 5, i32 " + (((32 - width) << 8) | (mode.equals("up") ? 0 : 31)) + ")";
                add("i32", "llvm.nvvm.shfl.sync." + mode + ".i32(i32 -1, i32 %v" + rest, expected);
                add("float", "llvm.nvvm.shfl.sync." + mode + ".f32(i32 -1, float %f" + rest, expected);
                add("{i32, i1}", "llvm.nvvm.shfl.sync." + mode + ".i32p(i32 -1, i32 %v" + rest, expected);
                add("i32", "llvm.nvvm.shfl." + mode + ".i32(i32 %v" + rest, expected);
            }
        }
    }

    private void waves(int wave) {
        for (String call : List.of(
                "s.barrier()",
                "wave.barrier()",
                "s.waitcnt(i32 0)",
                "s.sleep(i32 1)",
                "s.setprio(i16 1)",
                "sched.barrier(i32 0)",
                "s.barrier.signal(i32 -1)",
                "s.barrier.wait(i16 -1)")) {
            add("void", "llvm.amdgcn." + call, _ -> 0);
        }
        add("i32", "llvm.amdgcn.wavefrontsize()", _ -> wave);
        add("i32", "__ockl_lane_u32()", n -> n % wave);
        add("i32", "llvm.amdgcn.mbcnt.lo(i32 -1, i32 2)", n -> 2 + Math.min(32, n % wave));
        add("i32", "llvm.amdgcn.mbcnt.hi(i32 -1, i32 2)", n -> 2 + Math.max(0, n % wave - 32));
        add("i64", "llvm.amdgcn.ballot.i64(i1 %p)", n -> (int) mask(n, wave, other -> other > 40));
        add("i32", "llvm.amdgcn.ballot.i32(i1 %p)", n -> (int) mask(n, wave, other -> other > 40));
        add("i1", "__ockl_wfany_i32(i32 %w)", n -> group(n, wave).anyMatch(other -> other > 40) ? 1 : 0);
        add("i1", "__ockl_wfall_i32(i32 %w)", n -> n >= 64 ? 1 : 0);
        add(
                "i32",
                "__ockl_wgred_add_i32(i32 %v)",
                _ -> IntStream.range(0, THREADS).map(LaneBuiltinsTest::value).sum());
        add("i32", "__ockl_wgred_and_i32(i32 %w)", _ -> 0);
        add("i32", "__ockl_wgred_or_i32(i32 %w)", _ -> 1);
        add("i32", "llvm.amdgcn.ds.bpermute(i32 12, i32 %v)", n -> value((n & -wave) + 3));
        add("i32", "llvm.amdgcn.readlane.i32(i32 %v, i32 4)", n -> value((n & -wave) + 4));
        add("float", "llvm.amdgcn.readlane.f32(float %f, i32 4)", n -> value((n & -wave) + 4));
        add("i32", "llvm.amdgcn.readfirstlane.i32(i32 %v)", n -> value(n & -wave));
        add("float", "llvm.amdgcn.readfirstlane.f32(float %f)", n -> value(n & -wave));
    }
}
