package io.skewscope.job.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.UserException;
import io.skewscope.engine.classes.SourceCompiler;
import io.skewscope.engine.remedy.CodeFile;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.job.ProofRequest;
import io.skewscope.job.Workspace;
import io.skewscope.job.jar.child.DriverMain;
import io.skewscope.job.jar.child.RunFolder;
import io.skewscope.job.jar.overlay.Changes;
import io.skewscope.job.proof.Comparison;
import io.skewscope.job.proof.RealTasks;
import io.skewscope.job.proof.WrittenRecords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.jspecify.annotations.Nullable;

/** Runs one of a driver's jobs as it is and with a remedy's own code, under the guard, and compares the outputs. */
final class JarProof {
    /** The folder that all runs write to. It exists only in their overlays. */
    private static final String OUTPUT = "file:/skewscope-proof/output";

    private static final String CHANGED = "under the remedy";

    private final Program program;
    private final ChainedJob job;
    private final Workspace workspace;
    private int runs;

    /** Whether the job's own output format is used. It is not once its files have proved to be unreadable. */
    private boolean inOwnFormat;

    /** The run of the job as it is, which serves all remedies. */
    private @Nullable Ran asItIs;

    private record Ran(RealTasks tasks, ProofOutput output) {}

    JarProof(Program program, ChainedJob job, Workspace workspace) {
        this.program = program;
        this.job = job;
        this.workspace = workspace;
        inOwnFormat = job.submitted().properties().containsKey(FileOutputFormat.OUTDIR);
    }

    /** Returns the remedy's files as they are run, or empty if the user must write some of the code. */
    Optional<List<CodeFile>> code(ProofRequest request) {
        return code(request, request.remedy(), request.target());
    }

    private Optional<List<CodeFile>> code(ProofRequest request, Remedy remedy, RemedyCode.Target target) {
        return request.stage().spec().remedyCode().runnable(remedy, target);
    }

    Comparison compare(ProofRequest request) throws IOException {
        Ran before = asItIs(request);
        long records = before.output.records();
        Ran after;
        try {
            after = run(code(request).orElseThrow(), request.reducers());
        } catch (UserException e) {
            Message failure = Message.of("Under the remedy the job failed. %s", e.message());
            return comparison(Comparison.Finding.DIFFERS, records, failure, before, null);
        }
        Optional<Message> difference = difference(request, before, after, CHANGED);
        if (difference.isEmpty() && request.reducers() != job.reducers()) {
            difference = differenceFromOwnCount(request, after);
        }
        if (difference.isPresent() && !before.output.isReadable()) {
            return comparison(Comparison.Finding.UNREADABLE, records, null, before, after);
        }
        Optional<Message> ofItsOwn = difference.isEmpty()
                ? difference
                : difference(request, before, runUnchanged(request, request.reducers()), "in a second run");
        return comparison(
                Comparison.Finding.of(records, difference, ofItsOwn),
                records,
                ofItsOwn.orElse(difference.orElse(null)),
                before,
                after);
    }

    private Comparison comparison(
            Comparison.Finding finding, long records, @Nullable Message difference, Ran before, @Nullable Ran after) {
        int maps = job.sampledSplits().size();
        return new Comparison(
                finding,
                records,
                difference,
                before.tasks,
                after == null ? null : after.tasks,
                maps,
                maps < job.allSplits().size());
    }

    private Ran asItIs(ProofRequest request) throws IOException {
        if (asItIs == null) {
            asItIs = runUnchanged(request, request.reducers());
            if (inOwnFormat && !asItIs.output.isReadable()) {
                inOwnFormat = false;
                asItIs = runUnchanged(request, request.reducers());
            }
        }
        return asItIs;
    }

    /** The code also sets the count that the user asked about, which must not change the job's records either. */
    private Optional<Message> differenceFromOwnCount(ProofRequest request, Ran after) throws IOException {
        return runUnchanged(request, job.reducers())
                .output
                .firstDifference(after.output, WrittenRecords.Places.OUTPUT, workspace.store())
                .map(row -> row.describe(CHANGED));
    }

    private Optional<Message> difference(ProofRequest request, Ran one, Ran other, String where) throws IOException {
        workspace.progress().update(() -> "Comparing the outputs");
        // At another count, a reader of MapFiles still finds each key with the job's own partitioner.
        WrittenRecords.Places places = request.remedy() instanceof Remedy.SetCount
                ? WrittenRecords.Places.OUTPUT
                : WrittenRecords.Places.PARTITION_OF_A_MAP_FILE;
        Optional<Message> inRecords = one.output
                .firstDifference(other.output, places, workspace.store())
                .map(row -> row.describe(where));
        workspace.guard().throwIfStopped();
        return inRecords.isEmpty() && request.keepsOrder()
                ? one.output.firstOutOfOrder(other.output, where)
                : inRecords;
    }

    private Ran runUnchanged(ProofRequest request, int reducers) throws IOException {
        Remedy unchanged = new Remedy.SetCount(reducers, reducers);
        return run(code(request, unchanged, request.stage().target(reducers)).orElseThrow(), reducers);
    }

    /** Compiles the files, pastes the first into a driver, and runs that. */
    private Ran run(List<CodeFile> files, int reducers) throws IOException {
        RunFolder folder = new RunFolder(workspace.scratch().toAbsolutePath().resolve("proof-" + ++runs));
        Path code = Files.createDirectories(folder.lib());
        for (CodeFile file : files) {
            Files.write(code.resolve(file.name()), file.bytes().get());
        }
        String pasted = requireNonNull(files.get(0).text())
                .replace("/path/to", code.toUri().toString());
        Path source = Files.writeString(
                code.resolve("ProofDriver.java"),
                IOUtils.resourceToString("/io/skewscope/job/jar/ProofDriver.java.txt", UTF_8)
                        .replace("//PASTED", pasted));
        List<String> classpath = new ArrayList<>(job.submitted().classpathIn(job.folder()));
        String main = SourceCompiler.compile(source, classpath, code);
        classpath.add(0, code.toString());
        Changes.Notes notes = job.shareFiles(folder);
        Changes changes = new Changes(folder.root(), "", Changes.Notes.NONE);
        Map<Path, FileTime> inherited = changes.shadowTimes();
        Program ran = program.another(
                folder,
                new DriverMain.ChildArguments(
                        classpath,
                        main,
                        List.of(
                                job.folder().jobFile().toString(),
                                job.folder().credentials().toString(),
                                OUTPUT,
                                Integer.toString(reducers),
                                Boolean.toString(inOwnFormat)),
                        Map.of(),
                        JarRequest.USUAL_MAX_JOBS,
                        null,
                        notes));
        if (ran.stoppedBy().isPresent()) {
            throw new UserException(ran.stoppedBy().orElseThrow());
        }
        return new Ran(ran.job(1).asRun(), output(changes, inherited, classpath));
    }

    private ProofOutput output(Changes changes, Map<Path, FileTime> inherited, List<String> classpath)
            throws IOException {
        Path main = changes.placeOf(new org.apache.hadoop.fs.Path(OUTPUT));
        Configuration reading = new Configuration();
        job.submitted().properties().forEach(reading::set);
        reading.setClassLoader(workspace.guard().loader(classpath));
        return new ProofOutput(
                changes.shadowsChangedSince(inherited),
                file -> String.valueOf(file.startsWith(main) ? main.relativize(file) : file.getFileName()),
                reading);
    }
}
