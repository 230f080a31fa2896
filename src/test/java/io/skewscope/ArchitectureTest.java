package io.skewscope;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import io.skewscope.advice.diagnose.Cause;
import io.skewscope.advice.diagnose.Remark;
import io.skewscope.advice.remedy.Requirement;
import io.skewscope.base.error.Setting;
import io.skewscope.cli.AllCommands;
import io.skewscope.cli.terminal.Flags;
import io.skewscope.command.result.NextStep;
import io.skewscope.engine.catalog.Engines;
import io.skewscope.engine.remedy.Remedy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class ArchitectureTest {
    private static final String ROOT = "io.skewscope.";
    private static final Path SOURCES = Path.of("src/main/java/io/skewscope");
    private static final JavaClasses SOURCE = new ClassFileImporter().importPath("target/classes");

    /** What each folder may import besides itself and {@code base}. */
    private static final Map<String, String> IMPORTS = Map.ofEntries(
            Map.entry("base", ""),
            Map.entry("sandbox", ""),
            Map.entry("key", ""),
            Map.entry("engine", "key sandbox"),
            Map.entry("input", "key"),
            Map.entry("model", "key engine spark.plan"),
            Map.entry("job", "key sandbox input engine model spark.plan"),
            Map.entry("history", "key input.csv engine model spark.plan"),
            Map.entry("advice", "key engine model job history.run"),
            Map.entry("command", "key engine input model job history advice"),
            Map.entry("report", "key engine input.row input.profile model job history.run advice command.result"),
            Map.entry("cli", "key sandbox engine input.request model job history advice command report"));

    private static final String[] ONE_ENGINE = Stream.of("hadoop", "spark", "hive", "sql", "user")
            .map(name -> ROOT + "engine." + name + "..")
            .toArray(String[]::new);

    @Test
    void packagesHaveNoCycles() {
        SlicesRuleDefinition.slices()
                .matching(ROOT + "(**)")
                .should()
                .beFreeOfCycles()
                .check(SOURCE);
    }

    @Test
    void aFolderImportsOnlyWhatTheTableAllows() {
        assertThat(SOURCES.toFile().list()).containsExactlyInAnyOrderElementsOf(IMPORTS.keySet());
        IMPORTS.forEach((folder, allowed) -> {
            String[] packages = Stream.of((folder + " base " + allowed).strip().split(" ", -1))
                    .map(name -> ROOT + name + "..")
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage(ROOT + folder + "..")
                    .should()
                    .dependOnClassesThat(JavaClass.Predicates.resideInAPackage(ROOT + ".")
                            .and(JavaClass.Predicates.resideOutsideOfPackages(packages)))
                    .check(SOURCE);
        });
    }

    @Test
    void aFolderCanBeTakenInAtAGlance() throws IOException {
        Map<Path, Long> sizes =
                sources().stream().collect(Collectors.groupingBy(Path::getParent, Collectors.counting()));
        assertThat(sizes)
                .allSatisfy(
                        (folder, files) -> assertThat(files).as("%s", folder).isLessThanOrEqualTo(20));
    }

    @Test
    void noCodeOutsideTheEnginesNamesOne() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + "engine..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(ONE_ENGINE)
                .check(SOURCE);
        noClasses()
                .that()
                .resideOutsideOfPackages(ROOT + "engine..", ROOT + "history..")
                .should()
                .callMethod(Engines.class, "labelled", String.class)
                .check(SOURCE);
    }

    @Test
    void onlyTheCommandLineSpellsFlags() throws IOException {
        Pattern flag = Pattern.compile("\"[^\"\n]*(?<![\\w-])("
                + Arrays.stream(Setting.values())
                        .map(Flags::of)
                        .filter(name -> !name.equals("-D"))
                        .collect(joining("|"))
                + ")(?![\\w-])");
        for (Path file : sources()) {
            if (!file.startsWith(SOURCES.resolve("cli"))) {
                assertThat(flag.matcher(Files.readString(file)).results().map(MatchResult::group))
                        .as("%s", file)
                        .isEmpty();
            }
        }
    }

    @Test
    void everySettingIsAnOption() {
        List<String> options = new CommandLine(new AllCommands())
                .getSubcommands().values().stream()
                        .flatMap(command -> command.getCommandSpec().optionsMap().keySet().stream())
                        .toList();
        assertThat(options)
                .containsAll(Arrays.stream(Setting.values()).map(Flags::of).toList());
    }

    /** Java 17 has no exhaustive switch over a sealed type. */
    @ParameterizedTest
    @ValueSource(classes = {Cause.class, Remark.class, NextStep.class, Remedy.class, Requirement.class})
    void everyFindingHasWords(Class<?> findings) {
        List<JavaClass> all = SOURCE.stream()
                .filter(type -> type.isAssignableTo(findings) && !type.isEquivalentTo(findings))
                .toList();
        assertThat(all)
                .isNotEmpty()
                .allSatisfy(type -> assertThat(type.getInstanceofChecksWithTypeOfSelf())
                        .as(type.getName())
                        .anyMatch(check ->
                                check.getOwner().getOwner().getPackageName().equals(ROOT + "report.findings")));
    }

    @Test
    void picocliStaysInTheCommandLine() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + "cli..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("picocli..")
                .check(SOURCE);
    }

    @Test
    void theModelAndTheReportsKnowNoHadoop() {
        noClasses()
                .that()
                .resideInAnyPackage("..model..", "..advice..", "..command..", "..report..", "..cli..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.hadoop..")
                .check(SOURCE);
    }

    private static List<Path> sources() throws IOException {
        try (Stream<Path> files = Files.walk(SOURCES)) {
            return files.filter(file -> file.toString().endsWith(".java")).toList();
        }
    }
}
