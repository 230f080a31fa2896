package io.skewscope;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstallationIT {
    private static Installation installed;

    @BeforeAll
    static void unpack(@TempDir Path folder) throws Exception {
        installed = Installation.in(folder.resolve("a path with spaces"));
    }

    private static Run shell(String script) throws Exception {
        return Run.process(installed.shell(script));
    }

    @Test
    void runsThroughARelativeSymlinkFromAnotherFolder() throws Exception {
        Run run = shell("mkdir links && ln -s ../bin/skewscope links/one && ln -s one links/two && cd / &&"
                        + " \"$OLDPWD/links/two\" locate $'\\xe7\\xa0\\x94\\xe5\\x8f\\x91' -r 2")
                .succeeded();
        assertThat(run.out()).startsWith("\"研发\" goes to reducer 1 of 2.");
        assertThat(run.err()).isEmpty();
    }

    @Test
    void takesJavaOptionsAndStartsFromAClassDataArchive() throws Exception {
        assertThat(shell("JAVA_OPTS='-Xmx77m -XX:+PrintCommandLineFlags' skewscope --version")
                        .succeeded()
                        .out())
                .contains(
                        "MaxHeapSize=8", "SharedArchiveFile=", "skewscope " + System.getProperty("skewscope.version"));
    }

    @Test
    void theCompilersOptionsNameAFewMethodsThatExist() throws Exception {
        List<MatchResult> named = Pattern.compile(",(io\\.[^:]*)::(\\w+)")
                .matcher(Files.readString(Path.of("src/dist/lib/jvm.options")))
                .results()
                .toList();
        assertThat(named).hasSizeBetween(1, 10);
        for (MatchResult method : named) {
            assertThat(Class.forName(method.group(1)).getDeclaredMethods())
                    .as(method.group())
                    .anyMatch(declared -> declared.getName().equals(method.group(2)));
        }
    }

    @Test
    void saysPlainlyWhenJavaIsMissingOrOld() throws Exception {
        assertThat(shell("JAVA_HOME=/nowhere skewscope --version").err()).contains("/nowhere", "Java 17");
        Run old = shell("mkdir -p old/bin && printf '#!/bin/sh\\necho \"java version \\\\\"1.8.0_392\\\\\"\" >&2\\n' >"
                + " old/bin/java && chmod +x old/bin/java && JAVA_HOME=$PWD/old skewscope --version");
        assertThat(old.exitCode()).isEqualTo(2);
        assertThat(old.err()).contains("1.8.0_392", "too old");
    }

    @Test
    void holdsManPagesCompletionAndNotices() throws Exception {
        assertThat(installed.home().resolve("share/man/man1/skewscope-analyze.1"))
                .content()
                .contains("partitioner");
        assertThat(installed.home().resolve("THIRD-PARTY-NOTICES.txt"))
                .content()
                .contains("picocli", "hadoop-client-api")
                .doesNotContain("junit");
        assertThat(installed.home().resolve("bin/skewscope.cmd")).content().contains("\r\n");
        assertThat(shell("source share/bash-completion/completions/skewscope; COMP_WORDS=(skewscope fix"
                                + " --remedy sp); COMP_CWORD=3; COMP_LINE='skewscope fix --remedy sp';"
                                + " _complete_skewscope 2>/dev/null; echo \"${COMPREPLY[@]}\"")
                        .out())
                .contains("spread-nulls");
    }
}
