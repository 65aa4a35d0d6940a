package dev.kiln.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noCodeUnits;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import com.tngtech.archunit.library.GeneralCodingRules;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The architecture, as rules. */
final class Rules {
    private static final int MAX_HIDDEN_CLASSES = 20;

    /** Two are a kernel's own printf, and the last keeps JavaCPP's warning off stderr. */
    private static final Set<String> CONSOLE_USERS = Set.of(
            "dev.kiln.host.device.Printf", "dev.kiln.jvm.schedule.Printf", "dev.kiln.llvm.internal.WarningFilter");

    static final ArchRule LAYOUT = classes().should(new ArchCondition<>("use only the modules that the layout allows") {
        @Override
        public void check(JavaClass origin, ConditionEvents events) {
            String from = moduleOf(origin);
            for (Dependency dependency : origin.getDirectDependenciesFromSelf()) {
                String to = moduleOf(dependency.getTargetClass());
                if (!to.isEmpty()
                        && !to.equals(from)
                        && !Layout.MAY_USE.get(from).contains(to)) {
                    events.add(SimpleConditionEvent.violated(dependency, dependency.getDescription()));
                }
            }
        }
    });

    static final ArchRule NO_MODULE_CYCLES =
            slices().assignedFrom(slicing(false)).should().beFreeOfCycles();

    /** A root package's exported classes are the module's entry points: they call the packages that use them. */
    static final ArchRule NO_PACKAGE_CYCLES = slices().assignedFrom(slicing(true))
            .should()
            .beFreeOfCycles()
            .ignoreDependency(
                    describe(
                            "are exported from a root package",
                            (JavaClass type) ->
                                    Exports.contain(type) && moduleOf(type).equals(type.getPackageName())),
                    DescribedPredicate.alwaysTrue());

    static final ArchRule SMALL_PACKAGES = classes()
            .that(describe(
                    "are top-level and hidden",
                    (JavaClass type) -> type.isTopLevelClass()
                            && !type.getSimpleName().equals("package-info")
                            && !Exports.contain(type)))
            .should(new ArchCondition<>("number at most " + MAX_HIDDEN_CLASSES + " in a package") {
                private final Map<String, Set<String>> byPackage = new TreeMap<>();

                @Override
                public void check(JavaClass type, ConditionEvents events) {
                    byPackage
                            .computeIfAbsent(type.getPackageName(), _ -> new TreeSet<>())
                            .add(type.getSimpleName());
                }

                @Override
                public void finish(ConditionEvents events) {
                    byPackage.forEach((name, types) -> events.add(new SimpleConditionEvent(
                            name,
                            types.size() <= MAX_HIDDEN_CLASSES,
                            name + " has " + types.size() + " hidden classes: " + types)));
                    byPackage.clear();
                }
            });

    static final ArchRule NO_VENDOR_IN_CORE = noClasses()
            .that(in(Layout.CORE))
            .should()
            .haveNameMatching(".*(Cuda|Nvptx|Nvidia|Nvvm|Ptx|Cubin|Hip|Amd|Rocm|Rocdl|Hsaco)([A-Z$].*)?")
            .orShould()
            .dependOnClassesThat()
            .resideInAnyPackage("dev.kiln.(nvptx|rocdl|cuda|hip|object)..", "org.bytedeco.cuda..");

    static final ArchRule LLVM_PRESET =
            presetOnlyIn("org.bytedeco.llvm..", Set.of(Layout.LLVM, Layout.HOST, Layout.OPENCL));

    static final ArchRule CUDA_PRESET = presetOnlyIn("org.bytedeco.cuda..", Set.of(Layout.CUDA));

    static final ArchRule NO_PRESET_IN_API = noCodeUnits()
            .that(describe("are exported by the LLVM module", Rules::isLlvmApi))
            .should(ArchCondition.from(describe(
                    "name a preset's type",
                    (JavaCodeUnit unit) -> unit.getAllInvolvedRawTypes().stream()
                            .anyMatch(type -> type.getName().startsWith("org.bytedeco")))));

    static final ArchRule NO_CONSOLE_OUTPUT = noClasses()
            .that(DescribedPredicate.not(in(Layout.PROGRAMS)))
            .and(describe("have no reason to", (JavaClass type) -> !CONSOLE_USERS.contains(type.getName())))
            .should(GeneralCodingRules.ACCESS_STANDARD_STREAMS);

    private Rules() {}

    private static ArchRule presetOnlyIn(String preset, Set<String> modules) {
        return noClasses()
                .that(DescribedPredicate.not(in(modules)))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(preset);
    }

    private static boolean isLlvmApi(JavaCodeUnit unit) {
        return unit.getOwner().getPackageName().equals(Layout.LLVM)
                && unit.getOwner().getModifiers().contains(JavaModifier.PUBLIC)
                && (unit.getModifiers().contains(JavaModifier.PUBLIC)
                        || unit.getModifiers().contains(JavaModifier.PROTECTED));
    }

    private static DescribedPredicate<JavaClass> in(Set<String> modules) {
        return describe("are in " + modules, type -> modules.contains(moduleOf(type)));
    }

    private static String moduleOf(JavaClass type) {
        return Layout.moduleOf(type.getBaseComponentType().getPackageName());
    }

    private static SliceAssignment slicing(boolean byPackage) {
        return new SliceAssignment() {
            @Override
            public SliceIdentifier getIdentifierOf(JavaClass type) {
                String module = moduleOf(type);
                if (module.isEmpty()) {
                    return SliceIdentifier.ignore();
                }
                return SliceIdentifier.of(byPackage ? type.getPackageName() : module);
            }

            @Override
            public String getDescription() {
                return byPackage ? "packages" : "modules";
            }
        };
    }
}
