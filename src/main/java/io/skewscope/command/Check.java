package io.skewscope.command;

import io.skewscope.advice.check.CheckWarning;
import io.skewscope.advice.check.Checked;
import io.skewscope.advice.check.Probes;
import io.skewscope.advice.check.SplitKeys;
import io.skewscope.advice.check.Stability;
import io.skewscope.advice.check.Trial;
import io.skewscope.advice.check.Violations;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.command.result.CheckResult;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.partition.UserCode;
import io.skewscope.job.InputFacts;
import io.skewscope.job.Job;
import io.skewscope.job.JobSource;
import io.skewscope.job.OpenJob;
import io.skewscope.job.Workspace;
import io.skewscope.key.Key;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Is my partitioner correct? */
public final class Check {
    /** The allowed splits are keys as the user typed them, with that separator between their columns. */
    public record Request(JobSource source, @Nullable Integer reducers, List<String> allowedSplits, String separator) {}

    private final Request request;
    private final Workspace workspace;
    private final OpenJob open;
    private final int reducers;
    private final Violations violations;
    private final List<Warning> warnings = new CopyOnWriteArrayList<>();
    private final List<Checked> checked = new CopyOnWriteArrayList<>();

    private volatile @Nullable InputFacts input;

    private record Tried(ShuffleSpec spec, Trial trial) {}

    private Check(Request request, OpenJob open, Workspace workspace) {
        this.request = request;
        this.open = open;
        this.workspace = workspace;
        reducers = open.reducers(request.reducers);
        violations = new Violations(reducers);
    }

    public static CheckResult run(Request request, Workspace workspace) {
        try (OpenJob open = request.source.open(workspace)) {
            return new Check(request, open, workspace).run();
        }
    }

    /** A class that hangs or exits ends the check there, with what was found before. */
    private CheckResult run() {
        if (reducers < 2) {
            warnings.add(new CheckWarning.NeverCalled(reducers));
        }
        Tried tried = null;
        try {
            tried = workspace.watchdog().supervise(this::onTheData);
        } catch (PartitionFailure e) {
            violations.add(e);
        }
        if (tried != null && reducers > 0) {
            probe(tried);
        }
        return new CheckResult(
                open.spec().partitioners().title(),
                reducers,
                input,
                violations.toList(),
                List.copyOf(checked),
                List.copyOf(warnings));
    }

    private void probe(Tried tried) {
        try {
            workspace.watchdog().supervise(() -> {
                Probes.run(tried.spec, tried.trial, warnings::add);
                return checked.add(Checked.Plain.PROBES);
            });
        } catch (UserException e) {
            warnings.add(new CheckWarning.NotProbed(e.message()));
        } catch (PartitionFailure e) {
            warnings.add(new CheckWarning.ProbeEnded(e));
        }
    }

    private Tried onTheData() {
        boolean spelled = open.spec().format().canBeSpelled();
        Set<Key> typed = request.allowedSplits.stream()
                .filter(key -> spelled)
                .map(key -> open.spec().parseKey(key, request.separator))
                .collect(Collectors.toSet());
        Job job = open.countAndPlace(reducers, violations::add);
        Set<Key> allowed = spelled ? typed : shownAsAllowed(job);
        input = job.input().facts();
        warnings.addAll(job.warnings());
        Job.Placements placements = job.placementsAt(reducers).orElse(null);
        Trial trial =
                Trial.of(reducers, job.workload().counts(), placements == null ? List.of() : placements.someValues());
        if (reducers > 1) {
            if (placements == null) {
                eachKey(job);
            }
            checked.add(placements == null ? Checked.Plain.EVERY_KEY : Checked.Plain.EVERY_RECORD);
            job.spec().partitioners().userCode().ifPresent(user -> userClass(user, job, trial, allowed));
            warnings.addAll(job.unreadProperties());
        }
        return new Tried(job.spec(), trial);
    }

    private Set<Key> shownAsAllowed(Job job) {
        Set<Key> found = new HashSet<>();
        job.workload().counts().forEach((key, records, valueBytes) -> {
            if (request.allowedSplits.contains(job.spec().format().display(key))) {
                found.add(key.copy());
            }
        });
        return found;
    }

    private void eachKey(Job job) {
        // Unlike a simulation, a check goes on with a class that splits keys, and reports them.
        PartitionerFactory factory = job.spec().partitioners();
        Partitioner partitioner = factory.userCode()
                .<Partitioner>map(user -> user.newCaller(reducers)::partitionByKey)
                .orElseGet(() -> factory.forCount(reducers));
        warnings.addAll(partitioner.warnings());
        job.workload().counts().forEach((key, records, valueBytes) -> {
            try {
                partitioner.partition(key);
            } catch (PartitionFailure e) {
                violations.add(e);
            }
        });
    }

    private void userClass(UserCode user, Job job, Trial trial, Set<Key> allowed) {
        SplitKeys splits = new SplitKeys(user, reducers, allowed, violations);
        Job.Placements placements = job.placements();
        if (placements != null && job.splitsKeys()) {
            splits.inData(placements.placed());
        }
        boolean repeatable = splits.onRepeat(trial.keys(), trial.values());
        warnings.addAll(splits.warnings());
        checked.add(new Checked.Repeats(trial.keys().size()));
        // Answers that vary in one JVM differ between two as well, which would say nothing new.
        if (repeatable) {
            Stability.compare(user, trial.without(allowed), workspace.scratch(), violations)
                    .ifPresentOrElse(warnings::add, () -> checked.add(Checked.Plain.SECOND_JVM));
        }
    }
}
