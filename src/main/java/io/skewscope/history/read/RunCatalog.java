package io.skewscope.history.read;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.FileUses;
import io.skewscope.base.io.Sources;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.Shell;
import io.skewscope.history.run.DumpForm;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs that the dumps have told of so far: one draft for each job and form. */
public final class RunCatalog {
    /** Is told of the files that a reader finds for itself. */
    public final FileUses uses;

    /** Where a download, or a zip that is not a local file, is copied to. */
    public final Path tempDir;
    /** Whether a run's configuration is of any use. */
    public boolean wantsConfiguration = true;
    /** Whether a file was one of several that together tell of a run. */
    public boolean hasParts;

    private record Slot(DumpForm form, String id) {}

    private final Map<Slot, RunBuilder> catalog = new LinkedHashMap<>();
    private final Map<String, Map<String, String>> configurations = new HashMap<>();
    private final Map<String, StagedRun> applications = new LinkedHashMap<>();

    public RunCatalog(Sources sources) {
        uses = sources.uses();
        tempDir = sources.tempDir();
    }
    /** The draft that several files of one form add to. */
    public RunBuilder of(DumpForm form, String jobId, String source) {
        RunBuilder builder = catalog.computeIfAbsent(new Slot(form, jobId), slot -> new RunBuilder(form, source));
        builder.id = jobId;
        hasParts = true;
        return builder;
    }

    /** A draft that one file filled alone. Of two copies of a history, the whole one is kept. */
    public void add(RunBuilder builder) {
        catalog.merge(new Slot(builder.form, nameOf(builder)), builder, (first, second) -> first.cut ? second : first);
    }

    public Map<String, String> configuration(String jobId) {
        return configurations.computeIfAbsent(jobId, any -> new HashMap<>());
    }

    /** The run of that name, which several files may add to. */
    public <T extends StagedRun> T staged(String name, Class<T> type, Supplier<T> fresh) {
        return type.cast(applications.computeIfAbsent(name, any -> fresh.get()));
    }

    public boolean isEmpty() {
        return catalog.isEmpty() && applications.isEmpty();
    }

    /** Each is what {@link #choose} takes. */
    public List<String> ids() {
        return Stream.concat(catalog.values().stream().map(RunCatalog::nameOf), applications.keySet().stream())
                .distinct()
                .toList();
    }

    private static String nameOf(RunBuilder builder) {
        return requireNonNullElse(builder.id, builder.source);
    }

    /** The one job, or the one whose id ends so, in the form that tells most. */
    public RunBuilder choose(@Nullable String job, @Nullable String stage) {
        List<String> ids = ids();
        List<String> chosen = job != null && ids.contains(job)
                ? List.of(job)
                : ids.stream().filter(id -> job == null || id.endsWith(job)).toList();
        if (chosen.size() != 1) {
            throw new UserException(
                    "%s%s. Pick one with %s, as in %s %s.",
                    chosen.isEmpty()
                            ? "There is no job " + Printable.quoted(String.valueOf(job), 60) + "; found "
                            : "There are " + ids.size() + " jobs: ",
                    Printable.list(ids),
                    Setting.JOB,
                    Setting.JOB,
                    Shell.word(ids.get(ids.size() - 1)));
        }
        StagedRun application = applications.get(chosen.get(0));
        if (application != null) {
            return application.builder(stage);
        }
        if (stage != null) {
            throw new UserException(
                    "%s picks a stage of a Spark event log or a Tez history, and %s is not one. Leave it out.",
                    Setting.STAGE, chosen.get(0));
        }
        RunBuilder best = catalog.values().stream()
                .filter(builder -> nameOf(builder).equals(chosen.get(0)))
                .min(Comparator.<RunBuilder, Boolean>comparing(builder -> !builder.hasLoads())
                        .thenComparing(builder -> builder.cut)
                        .thenComparing(builder -> builder.tasks().isEmpty())
                        .thenComparing(builder -> builder.form))
                .orElseThrow();
        best.properties.putAll(configuration(chosen.get(0)));
        return best;
    }
}
