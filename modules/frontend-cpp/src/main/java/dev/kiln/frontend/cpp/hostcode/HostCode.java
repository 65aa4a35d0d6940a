package dev.kiln.frontend.cpp.hostcode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.frontend.cpp.hostcode.SourceText.Edit;
import dev.kiln.frontend.cpp.source.Dependencies;
import dev.kiln.frontend.cpp.source.Overlay;
import dev.kiln.frontend.cpp.source.Request;
import dev.kiln.llvm.source.SourceModule;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelModule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Learns from clang's errors what a program's host code needs. First each unknown name of a vendor's gets a stand-in.
 * Then what the stand-ins cannot satisfy is left out. Both are for the host alone, so the last run, which has no error,
 * has checked all device code. For one thread.
 */
public final class HostCode {
    /** Each costs a run of clang. */
    private static final int MAX_ROUNDS = 8;

    private static final String LEFT_OUT = "Kiln cannot follow this host code, and leaves it out. If it instantiates a"
            + " kernel template, name that instance as the kernel";

    private static final Pattern UNDECLARED = Pattern.compile("^(?:use of undeclared identifier|no template named"
            + "|no member named(?= '\\w+' in the global)|(?<type>unknown type name|(?:variable|field) has incomplete type))"
            + " '(?:struct )?(?<name>\\w+)'");
    private static final Pattern VENDORS = Pattern.compile("(?:make_)?(?:cuda|hip)\\w+|cu[A-Z]\\w+|(?:CU|HIP)\\w+"
            + "|(?i:cu(?:blas|dnn|fft|rand|solver|sparse)|nccl|nv(?:ml|rtc|tx)|roc(?:blas|fft|rand|solver|sparse|tx))\\w+"
            + "|(?:omp_|MPI_|GL|VK_|PFN|(?:gl|glu|glut|glew|glfw|[vV]k)[A-Z])\\w+");
    private static final Pattern NO_MEMBER = Pattern.compile("^no member named '(\\w+)' in '(\\w+)'");
    private static final Pattern IN_DEVICE_CODE = Pattern.compile(
            "__host__ (?:function|variable) (?:'[^']*' )?(?:in|from) (?:__host__ )?__(?:global|device)__|identifier '(?:tex|surf)[123C]");

    private final Request request;
    private final Overlay overlay;
    private final Path folder;
    private final Map<String, SourceText> files = new HashMap<>();
    private final UnknownNames names = new UnknownNames();
    private final Map<String, Diagnostic> firstUses = new LinkedHashMap<>();
    /** The error that each changed line had at first. */
    private final Map<List<Object>, Diagnostic> causes = new HashMap<>();

    private final Set<String> leftOutWords = new HashSet<>();
    private final List<Diagnostic> warnings = new ArrayList<>();
    private int rounds;

    /** Takes the folder of the overlay where the prelude looks for the lists of names. */
    public HostCode(Request request, Overlay overlay, Path folder) {
        this.request = request;
        this.overlay = overlay;
        this.folder = folder;
    }

    /** Only so much of clang's log is read, so it should hold many errors and little else. Stand-ins upset two warnings. */
    public List<String> arguments() {
        return names.isEmpty()
                ? List.of()
                : List.of(
                        "-D__KILN_UNKNOWN_NAMES__",
                        "-ferror-limit",
                        "200",
                        "-fno-caret-diagnostics",
                        "-fno-spell-checking",
                        "-Wno-format",
                        "-Wno-switch");
    }

    /** Returns the request with the text that clang should read now. */
    public Request edited() {
        SourceText main = files.get(request.module().name());
        return main == null
                ? request
                : new Request(request.module(), main.text(), request.target(), request.attribute(), request.options());
    }

    /** Gives stand-ins to the names that a log misses, and returns whether any is new. */
    public boolean declareNames(String log, Predicate<String> isUsers) {
        List<Fault> faults = Fault.readAll(log, isUsers);
        // A hopeless file gets one round, so that its errors are those of device code, unless another route follows.
        if (!mayGoOn(faults) && (rounds > 0 || request.isForNvidia())) {
            return false;
        }
        List<String> named = faults.stream()
                .flatMap(fault -> fault.files().stream())
                .distinct()
                .toList();
        List<String> texts =
                named.stream().map(name -> file(name).withoutComments()).toList();
        boolean news = false;
        for (Fault fault : faults) {
            Matcher name = UNDECLARED.matcher(fault.message());
            Matcher member = NO_MEMBER.matcher(fault.message());
            if (name.find()
                    && (VENDORS.matcher(name.group("name")).matches() || leftOutWords.contains(name.group("name")))) {
                news |= names.add(name.group("name"), name.group("type") != null, texts);
                firstUses.putIfAbsent(name.group("name"), fault.asDiagnostic());
            } else if (member.find()
                    && (member.group(2).matches("__kiln_unknown|\\w+DeviceProp\\w*")
                            || names.isType(member.group(2)))) {
                news |= names.addMembersIn("." + member.group(1));
            } else {
                continue;
            }
            causes.putIfAbsent(List.of(fault.file(), fault.line()), fault.asDiagnostic());
        }
        if (!news) {
            return false;
        }
        rounds++;
        texts.forEach(names::addMembersIn);
        overlay.put(folder.resolve("unknown-names.h"), names.declarations().getBytes(UTF_8));
        overlay.put(
                folder.resolve("unknown-members.h"), names.memberDeclarations().getBytes(UTF_8));
        return true;
    }

    /** Leaves out the code of each error, and returns whether that could be done. Only a stand-in excuses an error. */
    public boolean leaveOut(String log, Predicate<String> isUsers) {
        List<Fault> faults = Fault.readAll(log, isUsers);
        if (names.isEmpty() || !mayGoOn(faults)) {
            return false;
        }
        Map<String, List<Edit>> edits = new HashMap<>();
        for (Fault fault : faults) {
            editFor(fault).ifPresent(edit -> {
                SourceText text = file(fault.file());
                edits.computeIfAbsent(fault.file(), _ -> new ArrayList<>()).add(edit);
                causes.putIfAbsent(List.of(fault.file(), text.line(edit.start())), cause(fault.asDiagnostic()));
                String old = text.code().substring(edit.start(), edit.end());
                leftOutWords.addAll(List.of(old.split("\\W+", -1)));
                if (warnings.isEmpty() && !old.startsWith("case") && !old.equals("constexpr")) {
                    warnings.add(Diagnostic.warning(LEFT_OUT).at(fault.file(), fault.line(), fault.column()));
                }
            });
        }
        rounds++;
        edits.forEach(this::change);
        return !edits.isEmpty();
    }

    /** Returns the errors that these lines had before they got stand-ins, which the user never wrote. */
    public List<Diagnostic> causes(List<Diagnostic> errors) {
        return errors.stream().map(this::cause).distinct().toList();
    }

    /**
     * Refuses device code that depends on the size of a stand-in, which clang cannot know to be a guess.
     *
     * @param clang compiles the file again with one more argument
     */
    public void check(KernelModule ir, Function<String, KernelModule> clang) {
        if (names.isEmpty() || Arrays.equals(deviceCode(ir), deviceCode(clang.apply("-D__KILN_SECOND_GUESS__")))) {
            return;
        }
        List<Diagnostic> types = firstUses.entrySet().stream()
                .filter(use -> names.isType(use.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        throw new CompileException(types.isEmpty() ? List.copyOf(causes.values()) : types);
    }

    private static byte[] deviceCode(KernelModule ir) {
        return SourceModule.edit(ir, module -> {
            module.dropDebugInfo();
            return module.write(false);
        });
    }

    public List<Diagnostic> warnings() {
        return warnings;
    }

    private Diagnostic cause(Diagnostic error) {
        return causes.getOrDefault(List.of(error.file().orElse(""), error.line()), error);
    }

    private boolean mayGoOn(List<Fault> faults) {
        return rounds < MAX_ROUNDS
                && faults.stream()
                        .noneMatch(fault -> IN_DEVICE_CODE
                                .matcher(fault.message() + "\n" + fault.notes())
                                .find());
    }

    private Optional<Edit> editFor(Fault fault) {
        int offset = fault.line() == 0 ? -1 : file(fault.file()).offset(fault.line(), fault.column());
        if (offset < 0) {
            return Optional.empty();
        }
        String code = file(fault.file()).code();
        return fault.message().startsWith("constexpr variable")
                ? Statements.leaveOutConstexpr(code, offset)
                : Statements.leaveOut(code, offset);
    }

    private void change(String name, List<Edit> edits) {
        SourceText text = file(name).with(edits);
        files.put(name, text);
        if (!name.equals(request.module().name())) {
            overlay.put(Path.of(name), text.text().getBytes(UTF_8));
        }
    }

    private SourceText file(String name) {
        return files.computeIfAbsent(
                name,
                _ -> new SourceText(
                        name.equals(request.module().name()) ? request.text() : Dependencies.read(Path.of(name))));
    }
}
