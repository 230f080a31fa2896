package io.skewscope.job.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.engine.classes.SourceCompiler;
import io.skewscope.engine.remedy.CodeFile;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.engine.remedy.PartialAggregation;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.job.CountedStage;
import io.skewscope.job.Proof;
import io.skewscope.job.Workspace;
import io.skewscope.job.jar.child.DriverMain;
import io.skewscope.job.jar.child.RunFolder;
import io.skewscope.job.jar.overlay.Changes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;

/** Runs one of a driver's jobs as it is and with a remedy's own code, under the guard, and compares the outputs. */
final class JarProof {
    /** The folder that both runs write to. It exists only in their overlays. */
    private static final String OUTPUT = "file:/skewscope-proof/output";

    private final Program program;
    private final ChainedJob job;
    private final CountedStage stage;
    private final Workspace workspace;
    private int runs;

    private record Ran(Proof.Run run, WrittenRecords output) {}

    JarProof(Program program, ChainedJob job, CountedStage stage, Workspace workspace) {
        this.program = program;
        this.job = job;
        this.stage = stage;
        this.workspace = workspace;
    }

    Proof prove(int reducers, Remedy remedy, RemedyCode.Target target) throws IOException {
        // Where no merging class is known, the proof is of whether the job's own reducer will do.
        RemedyCode.Target tried = target.operation().isJoin() || target.operation() instanceof Operation.DistinctCount
                ? target
                : target.with(new Operation.Aggregate(Operation.Merging.BY_THE_REDUCER, PartialAggregation.UNKNOWN));
        RemedyCode code = stage.spec().remedyCode();
        List<CodeFile> changed = code.runnable(remedy, tried, job.submitted().properties()::get)
                .orElseThrow(() -> new UserException(
                        "This remedy needs code of your own, in a mapper or a merging reducer, so it can't be run for you. Pick another with %s, or leave out %s.",
                        Setting.REMEDY, Setting.PROVE));
        List<CodeFile> asItIs = code.runnable(
                        new Remedy.SetCount(reducers, reducers),
                        stage.target(reducers),
                        job.submitted().properties()::get)
                .orElseThrow();
        int maps = job.sampledSplits().size();
        boolean isSample = maps < job.allSplits().size();
        Ran before = run(asItIs, reducers);
        Ran after;
        try {
            after = run(changed, reducers);
        } catch (UserException e) {
            return new Proof(
                    Proof.Outcome.DIFFERS,
                    before.output.records(),
                    Message.of("Under the remedy the job failed. %s", e.message()),
                    before.run,
                    null,
                    maps,
                    isSample);
        }
        Optional<Message> difference = difference(before, after, "under the remedy");
        Optional<Message> ofItsOwn =
                difference.isEmpty() ? difference : difference(before, run(asItIs, reducers), "in a second run");
        return new Proof(
                difference.isEmpty()
                        ? Proof.Outcome.SAME
                        : ofItsOwn.isEmpty() ? Proof.Outcome.DIFFERS : Proof.Outcome.VARIES,
                before.output.records(),
                ofItsOwn.or(() -> difference).orElse(null),
                before.run,
                after.run,
                maps,
                isSample);
    }

    private Optional<Message> difference(Ran one, Ran other, String where) throws IOException {
        workspace.progress().update(() -> "Comparing the outputs");
        Optional<Message> inRecords = one.output.firstDifference(other.output, where, workspace.store());
        return inRecords.isEmpty() && stage.operation() instanceof Operation.Sort
                ? one.output.firstOutOfOrder(other.output, where)
                : inRecords;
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
        Program ran = program.another(
                folder,
                new DriverMain.ChildArguments(
                        classpath,
                        main,
                        List.of(
                                job.folder().jobFile().toString(),
                                job.folder().credentials().toString(),
                                OUTPUT,
                                Integer.toString(reducers)),
                        Map.of(),
                        JarRequest.USUAL_MAX_JOBS,
                        null,
                        job.shareFiles(folder)));
        if (ran.stoppedBy().isPresent()) {
            throw new UserException(ran.stoppedBy().orElseThrow());
        }
        Path output = new Changes(folder.root(), "", Changes.Notes.NONE).placeOf(new org.apache.hadoop.fs.Path(OUTPUT));
        return new Ran(ran.job(1).asRun(), new WrittenRecords(output));
    }
}
