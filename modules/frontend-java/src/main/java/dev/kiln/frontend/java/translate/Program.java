package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Function;
import dev.kiln.frontend.java.ir.IrModule;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.lines.SourceFolders;
import dev.kiln.frontend.java.linkage.Hierarchy;
import dev.kiln.frontend.java.needs.Supplies;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.specialize.Call;
import dev.kiln.frontend.java.specialize.Copy;
import dev.kiln.frontend.java.specialize.Plan;
import dev.kiln.frontend.java.targetcode.TargetMethod;
import dev.kiln.frontend.java.targetcode.TileChoice;
import dev.kiln.frontend.java.targetcode.Variant;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Types;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The IR module of one compile, what its kernels have in common, and the errors found so far. */
public final class Program {
    /**
     * The text of the module, and the warnings in the order of their lines.
     *
     * @param mayChange whether it holds a table that the running program may write to
     * @param chip the one that its tiles need in place of the target's, or ""
     */
    public record Result(
            String ir,
            List<Diagnostic> warnings,
            List<Variant> variants,
            boolean mayChange,
            @Nullable LargeShared large,
            String chip) {}

    /** The module again, with its large shared arrays as variables, for a target that allows so many bytes. */
    public record LargeShared(String ir, long bytes) {}

    private static final int MAX_IR_CHARS = 128 << 20;
    private static final long MAX_STEPS = 100_000_000;

    final Classes classes;
    final Hierarchy hierarchy;
    final Types types;
    final Constants constants;
    final boolean checks;
    final IrModule module;
    final Supplies supplies;
    final Map<MethodInfo, TargetMethod> targetMethods = new LinkedHashMap<>();

    private final Map<Type, Storage> storages = new HashMap<>();
    private final Map<String, Diagnostic> errors = new LinkedHashMap<>();
    private final Map<String, Diagnostic> warnings = new LinkedHashMap<>();
    private final Map<String, ArrayValue> characters = new HashMap<>();

    private final @Nullable TileChoice tiles;
    private String chip = "";
    private long steps;
    private int refusals;

    /** What stays the same while kernels are translated again and again. */
    private record Request(
            Classes classes,
            List<MethodInfo> kernels,
            boolean checks,
            @Nullable SourceFolders sources,
            @Nullable TileChoice tiles,
            Map<MethodInfo, Plan> plans) {}

    private Program(IrModule module, Classes classes, boolean checks, @Nullable TileChoice tiles) {
        this.module = module;
        this.classes = classes;
        this.checks = checks;
        this.tiles = tiles;
        supplies = Supplies.of(module);
        hierarchy = new Hierarchy(classes);
        types = new Types(classes);
        constants = new Constants(this);
    }

    /**
     * Returns the IR of some kernels. They are translated again for as long as any turns out to need another plan.
     *
     * @param sources null, for IR with no line information
     * @param tiles null if the target is not known. The result is then null too, if a kernel has tiles
     */
    public static @Nullable Result translate(
            Classes classes,
            List<MethodInfo> kernels,
            boolean checks,
            @Nullable SourceFolders sources,
            @Nullable TileChoice tiles) {
        var request = new Request(classes, kernels, checks, sources, tiles, new HashMap<>());
        try {
            Program program = settle(request, false);
            long bytes = program.hasErrors() ? 0 : program.module.largestShared;
            boolean large =
                    bytes > 0 && (tiles == null || bytes <= tiles.target().maxSharedVariableBytes());
            return program.finish(
                    large ? new LargeShared(settle(request, true).module.text(), bytes) : null);
        } catch (TileCalls.Found _) {
            return null;
        }
    }

    private static Program settle(Request request, boolean largeVariables) {
        while (true) {
            var module = new IrModule(largeVariables, request.sources);
            var program = new Program(module, request.classes, request.checks, request.tiles);
            boolean settled = true;
            for (MethodInfo kernel : request.kernels) {
                Plan better = program.write(kernel, request.plans.getOrDefault(kernel, Plan.FIRST));
                if (better != null) {
                    request.plans.put(kernel, better);
                    settled = false;
                }
            }
            if (settled) {
                return program;
            }
        }
    }

    /** Translates a kernel, and returns the plan that it turns out to need, or null if it had that one. */
    private @Nullable Plan write(MethodInfo kernel, Plan plan) {
        var unit = new KernelUnit(this, plan);
        try {
            new KernelEntry(unit, kernel).write();
        } catch (TileCalls.Found found) {
            if (tiles == null) {
                throw found;
            }
            return Plan.TILES;
        }
        return unit.betterPlan();
    }

    /** Translates a call by itself, for many modules to include. Returns null if it is refused. */
    @Nullable
    Copy translatePart(IrModule part, Call call) {
        var own = new Program(part, classes, false, null);
        Copy copy = new MethodTranslator(new KernelUnit(own, Plan.FIRST), call).translate();
        return own.hasErrors() ? null : copy;
    }

    /** Returns the method that creates the target's form of tiles, or null for the portable one. */
    @Nullable
    MethodRef tileForm() {
        if (tiles == null) {
            throw new TileCalls.Found();
        }
        chip = tiles.narrowed().equals(tiles.attribute())
                ? ""
                : tiles.narrowed().chip();
        return tiles.form(classes);
    }

    void add(Function function) {
        module.add(function);
        checkSize();
    }

    void checkSize() {
        if (module.length() > MAX_IR_CHARS) {
            throw tooLarge();
        }
    }

    /** Counts work, so that no class file can keep the translation busy for long. */
    void spend(long work) {
        steps += work;
        if (steps > MAX_STEPS) {
            throw tooLarge();
        }
    }

    private static CompileException tooLarge() {
        return new CompileException("the Java kernels are too large to translate. Compile fewer at a time, split"
                + " long methods, and pass large tables as array parameters");
    }

    ArrayValue characters(String literal) {
        return characters.computeIfAbsent(literal, _ -> {
            List<Operand> elements = new ArrayList<>();
            for (int i = 0; i < literal.length(); i++) {
                elements.add(new Constant(IrType.Scalar.I16, literal.charAt(i)));
            }
            Operand table = module.table(IrType.Scalar.I16, elements);
            return new ArrayValue(
                    Type.array(Type.declared(TypeKind.CHAR)),
                    table,
                    Constant.i32(literal.length()),
                    Set.of(Origin.TABLE));
        });
    }

    /** Returns the form of an array's elements. */
    Storage storage(Type element) {
        return storages.computeIfAbsent(element, Storage::inArray);
    }

    /** Returns whether a class of the user's is on no path. */
    boolean isMissing(ClassDesc type) {
        return type.isClassOrInterface() && !Library.isJdk(type) && classes.find(type) == null;
    }

    /** Reports a problem once for its line, with the first chain of calls that led there. */
    void report(Place place, String problem) {
        refusals++;
        Place own = place.inUsersCode();
        String message = own.method().equals(place.method())
                        || place.method().isSubstitute()
                        || Refusals.isAboutArguments(problem)
                ? problem
                : Refusals.unavailable(place.libraryEntry());
        Place blamed = place.toBlame();
        errors.putIfAbsent(
                blamed + message,
                Diagnostic.error(message + own.chain()).at(blamed.method().owner.sourceFile, blamed.line(), 0));
    }

    /** Warns once for a line of the user's, with the first chain of calls that led there. */
    void warn(Place place, String problem) {
        Place own = place.inUsersCode();
        warnings.putIfAbsent(
                own + problem,
                Diagnostic.warning(problem + own.chain()).at(own.method().owner.sourceFile, own.line(), 0));
    }

    /** Returns how many problems have been reported, repeats included. */
    int refusals() {
        return refusals;
    }

    boolean hasErrors() {
        return !errors.isEmpty();
    }

    private Result finish(@Nullable LargeShared large) {
        if (hasErrors()) {
            throw new CompileException(byLine(errors));
        }
        List<Diagnostic> all = new ArrayList<>(classes.warnings());
        all.addAll(warnings.isEmpty() ? List.of() : byLine(warnings));
        List<Variant> variants = new ArrayList<>();
        for (TargetMethod method : targetMethods.values()) {
            variants.addAll(method.variants());
        }
        return new Result(module.text(), all, variants, constants.mayChange, large, chip);
    }

    private static List<Diagnostic> byLine(Map<String, Diagnostic> found) {
        List<Diagnostic> sorted = new ArrayList<>(found.values());
        sorted.sort(
                Comparator.comparing((Diagnostic one) -> one.file().orElse("")).thenComparingInt(Diagnostic::line));
        return sorted;
    }
}
