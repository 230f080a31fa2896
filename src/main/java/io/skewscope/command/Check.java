package io.skewscope.command;

import io.skewscope.advice.check.Probes;
import io.skewscope.advice.check.SplitKeys;
import io.skewscope.advice.check.Stability;
import io.skewscope.advice.check.TestKeys;
import io.skewscope.advice.check.Violations;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Figures;
import io.skewscope.command.result.CheckResult;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.partition.UserCode;
import io.skewscope.job.CountedStage;
import io.skewscope.job.InputFacts;
import io.skewscope.job.Job;
import io.skewscope.job.JobSource;
import io.skewscope.job.Stage;
import io.skewscope.job.Workspace;
import io.skewscope.key.Key;
import io.skewscope.model.plan.StageLabel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The {@code check} command, which tests whether a partitioner is correct. */
public final class Check {
    /**
     * The parameters of {@code check}. {@code allowedSplits} lists the keys that may go to several reducers, as the
     * user typed them, with {@code separator} between their columns.
     */
    public record Request(JobSource source, @Nullable Integer reducers, List<String> allowedSplits, String separator) {}

    private final Request request;
    private final Workspace workspace;
    private final Stage stage;
    private final int reducers;
    private final Violations violations;
    private final List<Warning> warnings = new CopyOnWriteArrayList<>();
    private final List<String> checked = new CopyOnWriteArrayList<>();

    private volatile @Nullable InputFacts input;

    private record Tried(ShuffleSpec spec, TestKeys testKeys) {}

    private Check(Request request, Stage stage, Workspace workspace) {
        this.request = request;
        this.stage = stage;
        this.workspace = workspace;
        reducers = stage.reducers(request.reducers);
        violations = new Violations(reducers);
    }

    /** Checks each stage that has keys, and reports the first that is broken, or else the first. */
    public static CheckResult run(Request request, Workspace workspace) {
        try (Job job = request.source.withOnlyKeyedStages().open(request.reducers, workspace)) {
            List<Stage> keyed = job.stages().stream()
                    .filter(stage -> stage.label().kind() == StageLabel.Kind.BY_KEY)
                    .toList();
            List<CheckResult> sound = new ArrayList<>();
            for (Stage stage : keyed.isEmpty() ? List.of(job.worstStage()) : keyed) {
                Check check = new Check(request, stage, workspace);
                check.warnings.addAll(job.warnings());
                CheckResult result = check.run(keyed.size());
                if (result.foundFault()) {
                    return result;
                }
                sound.add(result);
            }
            return sound.get(0);
        }
    }

    /** Runs the checks. If the user's class hangs or exits, checking stops and the findings so far are returned. */
    private CheckResult run(int allStages) {
        if (reducers < 2) {
            warnings.add(Warning.of(
                    "With %s Hadoop never calls the partitioner, so it can't fail this job. Check it with %s 2 or more.",
                    Figures.count(reducers, "reducer"), Setting.REDUCERS));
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
                stage.spec().partitioners().title(),
                allStages > 1 ? new CheckResult.Among(stage.label(), allStages) : null,
                reducers,
                input,
                violations.toList(),
                List.copyOf(checked),
                List.copyOf(warnings));
    }

    private void probe(Tried tried) {
        try {
            workspace.watchdog().supervise(() -> {
                Probes.run(tried.spec, tried.testKeys, warnings::add);
                return checked.add("nearby counts and unusual keys");
            });
        } catch (UserException e) {
            warnings.add(Warning.of("Other counts and keys were not tried. %s", e.message()));
        } catch (PartitionFailure e) {
            warnings.add(e.warning("At another count, or on a key that the data lacks"));
        }
    }

    private Tried onTheData() {
        boolean spelled = stage.spec().format().canBeSpelled();
        Set<Key> typed = request.allowedSplits.stream()
                .filter(key -> spelled)
                .map(key -> stage.spec().parseKey(key, request.separator))
                .collect(Collectors.toSet());
        CountedStage counted = stage.countAndPlace(reducers, violations::add);
        Set<Key> allowed = spelled ? typed : shownAsAllowed(counted);
        input = counted.input().facts();
        warnings.addAll(counted.warnings());
        CountedStage.Placements placements = counted.placementsAt(reducers).orElse(null);
        TestKeys testKeys = TestKeys.of(
                reducers,
                counted.workload().counts().ofInput(),
                placements == null ? List.of() : placements.someValues());
        if (reducers > 1) {
            if (placements == null) {
                eachKey(counted);
            }
            checked.add(placements == null ? "every key" : "every record");
            counted.spec().partitioners().userCode().ifPresent(user -> userClass(user, counted, testKeys, allowed));
            warnings.addAll(counted.unreadProperties());
        }
        return new Tried(counted.spec(), testKeys);
    }

    private Set<Key> shownAsAllowed(CountedStage counted) {
        Set<Key> found = new HashSet<>();
        counted.workload().counts().ofInput().forEach((key, records, valueBytes) -> {
            if (request.allowedSplits.contains(counted.spec().format().display(key))) {
                found.add(key.copy());
            }
        });
        return found;
    }

    private void eachKey(CountedStage counted) {
        // Unlike a simulation, a check goes on with a class that splits keys, and reports them.
        PartitionerFactory factory = counted.spec().partitioners();
        Partitioner partitioner = factory.userCode()
                .<Partitioner>map(user -> user.newInstanceInOtherTask(reducers)::partitionByKey)
                .orElseGet(() -> factory.forCount(reducers));
        warnings.addAll(partitioner.warnings());
        counted.workload().counts().ofInput().forEach((key, records, valueBytes) -> {
            try {
                partitioner.partition(key);
            } catch (PartitionFailure e) {
                violations.add(e);
            }
        });
    }

    private void userClass(UserCode user, CountedStage counted, TestKeys testKeys, Set<Key> allowed) {
        SplitKeys splits = new SplitKeys(user, reducers, allowed, violations);
        CountedStage.Placements placements = counted.placements();
        if (placements != null && counted.splitsKeys()) {
            splits.inData(placements.placed());
        }
        boolean repeatable = splits.onRepeat(testKeys.keys(), testKeys.values());
        warnings.addAll(splits.warnings());
        checked.add(Figures.count(testKeys.keys().size(), "key") + " again in another order and with other values");
        // Partitions that vary within one JVM would also differ in a second JVM, so that test would add nothing.
        if (repeatable) {
            Stability.compare(user, testKeys.without(allowed), workspace.scratch(), violations)
                    .ifPresentOrElse(warnings::add, () -> checked.add("a second JVM"));
        }
    }
}
