package io.skewscope;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter().importPath("target/classes");
    private static final List<String> LAYERS = List.of(
            "error",
            "text",
            "source",
            "keys",
            "input",
            "partition",
            "usercode",
            "load",
            "history",
            "diagnose",
            "check",
            "advise",
            "cluster",
            "command",
            "report",
            "cli");

    @Test
    void packagesHaveNoCycles() {
        SlicesRuleDefinition.slices()
                .matching("io.skewscope.(**)")
                .should()
                .beFreeOfCycles()
                .check(SOURCE);
    }

    @Test
    void aPackageUsesOnlyThoseBeforeIt() {
        for (int layer = 0; layer < LAYERS.size() - 1; layer++) {
            String[] later = LAYERS.stream()
                    .skip(layer + 1L)
                    .map(name -> "io.skewscope." + name + "..")
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage("io.skewscope." + LAYERS.get(layer) + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(later)
                    .check(SOURCE);
        }
    }

    @Test
    void picocliStaysInTheCommandLine() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.skewscope.cli")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("picocli..")
                .check(SOURCE);
    }

    @Test
    void theModelAndTheReportsKnowNoHadoop() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..load..", "..history..", "..diagnose..", "..advise..", "..command..", "..report..", "..cli..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.hadoop..")
                .check(SOURCE);
    }
}
