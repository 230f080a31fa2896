package io.skewscope.job.query.spark;

import io.skewscope.job.query.guard.FunctionGuard;
import io.skewscope.job.query.rewrite.Rewrite;
import io.skewscope.job.query.rewrite.Substitution;
import io.skewscope.model.plan.Adaptive;
import io.skewscope.model.plan.PlannedKeys;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StagePlan;
import io.skewscope.spark.plan.LiveNode;
import io.skewscope.spark.plan.Scala;
import io.skewscope.spark.plan.StageWork;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkException;
import org.apache.spark.SparkStageInfo;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.command.DataWritingCommand;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.internal.SessionState;

/**
 * The driver that {@code spark-submit} starts. It takes its {@link QueryArguments} from a folder, and leaves its
 * {@link QueryOutcome} there.
 */
public final class QueryMain {

    private static final List<String> SETTINGS = List.of(
            Adaptive.ENABLED,
            "spark.sql.adaptive.skewJoin.enabled",
            "spark.sql.adaptive.forceOptimizeSkewedJoin",
            "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes",
            "spark.sql.adaptive.skewJoin.skewedPartitionFactor",
            "spark.sql.adaptive.optimizeSkewsInRebalancePartitions.enabled",
            "spark.sql.adaptive.advisoryPartitionSizeInBytes",
            Adaptive.MERGES,
            "spark.sql.adaptive.coalescePartitions.minPartitionSize",
            "spark.sql.adaptive.coalescePartitions.parallelismFirst",
            "spark.sql.adaptive.coalescePartitions.initialPartitionNum",
            "spark.sql.autoBroadcastJoinThreshold",
            "spark.sql.adaptive.autoBroadcastJoinThreshold",
            StagePlan.Session.TIME_ZONE);
    private static final int PROGRESS_MILLIS = 300;

    private final Path folder;
    private final ScriptRunner runner;
    private volatile String step = "";

    private QueryMain(Path folder, ScriptRunner runner) {
        this.folder = folder;
        this.runner = runner;
    }

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        inBackground(QueryMain::exitWithSkewscope);
        Path folder = Path.of(arguments[0]);
        QueryArguments asked;
        try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(folder.resolve(QueryArguments.FILE)))) {
            asked = (QueryArguments) in.readObject();
        }
        QueryMain main = new QueryMain(folder, new ScriptRunner(asked.variables()));
        QueryOutcome outcome;
        try {
            outcome = main.run(asked);
        } catch (ScriptRunner.NoValue e) {
            outcome = e.outcome;
        } catch (Exception | LinkageError e) {
            e.printStackTrace(System.err);
            outcome = new QueryOutcome.Failure(main.runner.statement, message(e));
        }
        try (ObjectOutputStream out = main.create(QueryOutcome.FILE)) {
            out.writeObject(outcome);
        }
        System.exit(0);
    }

    /**
     * Exits when standard input closes, which happens however Skewscope ends. Spark's own shutdown hook then stops the
     * application.
     */
    private static void exitWithSkewscope() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            // A broken pipe also means that Skewscope has ended.
        }
        System.exit(1);
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
    }

    private ObjectOutputStream create(String name) throws IOException {
        return new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(folder.resolve(name))));
    }

    private QueryOutcome run(QueryArguments asked) throws IOException {
        FunctionGuard.start(folder, asked.allowed());
        SparkSession spark = start();
        try {
            if (asked.work() instanceof QueryArguments.Compare compare) {
                step = "both results";
                inBackground(() -> showProgress(spark.sparkContext()));
                return new ResultComparison(spark, runner, compare).with(asked.statements());
            }
            return count(spark, runner.setUp(spark, asked.statements()), (QueryArguments.Count) asked.work());
        } finally {
            spark.stop();
        }
    }

    private QueryOutcome count(SparkSession spark, List<Substitution> statements, QueryArguments.Count asked)
            throws IOException {
        Map<String, String> settings = new TreeMap<>();
        SETTINGS.forEach(
                name -> Optional.ofNullable(spark.conf().get(name)).ifPresent(value -> settings.put(name, value)));
        Optional.ofNullable(spark.sparkContext().getConf().get(Adaptive.ACCURATE_BLOCKS, null))
                .ifPresent(value -> settings.put(Adaptive.ACCURATE_BLOCKS, value));
        QueryExecution query =
                planQuery(spark, statements.get(statements.size() - 1).statement());
        // Some hints are kept only under adaptive execution, so it is turned off after they are read.
        query.optimizedPlan();
        spark.conf()
                .set("spark.sql.shuffle.partitions", spark.sessionState().conf().numShufflePartitions());
        spark.conf().set(Adaptive.ENABLED, "false");
        QueryNames names = new QueryNames(spark, query.analyzed());
        List<SparkPlan> nodes =
                Scala.tree(query.executedPlan(), SparkPlan.class).toList();
        List<Countable> stages = stages(query.executedPlan(), asked);
        StageCounter.Session session = new StageCounter.Session(spark, names, settings, asked);
        TaskListener ran = new TaskListener();
        spark.sparkContext().addSparkListener(ran);
        double joinedRows = 0;
        inBackground(() -> showProgress(spark.sparkContext()));
        for (int id = 1; id <= stages.size(); id++) {
            Exchanges stage = stages.get(id - 1).plan;
            if (!asked.includes(id, stage.kind)) {
                continue;
            }
            step = "stage " + id + " of " + stages.size();
            StageCounter.Found found;
            try (ObjectOutputStream out = create(QueryOutcome.fileOf(id))) {
                found = StageCounter.count(id, stage, stages.get(id - 1).inputs.get(), session, out);
            }
            joinedRows = Math.max(joinedRows, found.joinedRows());
            if (asked.options().contains(QueryArguments.Option.REWRITE) && stage.kind == StageLabel.Kind.BY_KEY) {
                try (ObjectOutputStream out = create(Rewrite.OfStage.fileOf(id))) {
                    out.writeObject(new Rewrite.OfStage(
                            stage.sides(stage.width()),
                            new Rewriter(spark, statements, query).of(stage),
                            stage.followsTheSetting(),
                            found.sameRows()));
                }
            }
        }
        Scala.call(spark.sparkContext().listenerBus(), "waitUntilEmpty");
        double scannedRows = Explosions.scannedRows(query.executedPlan(), ran);
        int last = stages.size();
        // Counting what follows a join that is known to explode would take as long as the job.
        if (joinedRows < Explosions.MOST_ROWS && asked.includesAnyAfter(last)) {
            step = "the rows of joins and explodes";
            for (PlannedKeys exploding : Explosions.in(query.executedPlan(), last + 1, ran, session)) {
                try (ObjectOutputStream out = create(QueryOutcome.fileOf(++last))) {
                    out.writeObject(exploding);
                    out.writeObject(new byte[0][]);
                }
            }
        }
        return new QueryOutcome.Counted(
                last,
                scannedRows,
                unknownShuffles(nodes),
                (int) stages.stream()
                        .filter(stage -> stage.plan.kind == StageLabel.Kind.BY_KEY)
                        .count(),
                nodes.stream()
                        .filter(BroadcastExchangeExec.class::isInstance)
                        .map(names::describe)
                        .distinct()
                        .toList(),
                nodes.stream()
                        .flatMap(node -> node instanceof FileSourceScanExec scan
                                ? Scala.list(scan.relation().location(), "rootPaths", Object.class).stream()
                                : Stream.empty())
                        .map(String::valueOf)
                        .toList(),
                // Such a write holds its query as a logical plan, and has no child.
                nodes.size() > 1 || !(query.analyzed() instanceof org.apache.spark.sql.catalyst.plans.logical.Command));
    }

    /** Returns the names of the shuffles whose rows can't be placed here, such as those of a native engine. */
    private static List<String> unknownShuffles(List<SparkPlan> nodes) {
        return nodes.stream()
                .filter(node -> node instanceof ShuffleExchangeExec shuffle
                        ? new LiveNode(shuffle).partitioning() == StageWork.Partitioning.OTHER
                                && !(shuffle.outputPartitioning() instanceof RoundRobinPartitioning)
                        : node instanceof ShuffleExchangeLike)
                .map(node -> node.nodeName() + " "
                        + node.outputPartitioning().getClass().getSimpleName())
                .distinct()
                .toList();
    }

    private record Countable(Exchanges plan, Supplier<List<SideRows>> inputs) {}

    /** Lists the hash shuffles, then the other shuffles, and then any scan with an oversized task. */
    private static List<Countable> stages(SparkPlan plan, QueryArguments.Count asked) {
        Stream<Countable> shuffles = Exchanges.allOf(plan).stream()
                .sorted(Comparator.comparing(stage -> stage.kind != StageLabel.Kind.BY_KEY))
                .map(stage -> new Countable(
                        stage,
                        () -> stage.shuffles.stream()
                                .map(shuffle -> SideRows.of(shuffle, asked.partitions()))
                                .toList()));
        Stream<Countable> scans = Scala.tree(plan, SparkPlan.class)
                .flatMap(node -> node instanceof FileSourceScanExec scan
                                && !asked.options().contains(QueryArguments.Option.ONLY_BY_KEY)
                        ? SideRows.ofOversized(scan).stream()
                        : Stream.empty())
                .map(input -> new Countable(Exchanges.ofScan(), () -> List.of(input)));
        return Stream.concat(shuffles, scans).toList();
    }

    /**
     * Starts Spark. A warehouse or metastore that Spark would create in the working folder goes to the scratch folder
     * instead, but an existing metastore is used.
     */
    private SparkSession start() {
        SparkConf given = new SparkConf();
        boolean hasMetastore = Files.isDirectory(Path.of("metastore_db"));
        Properties system = System.getProperties();
        system.putIfAbsent(
                "spark.sql.warehouse.dir", folder.resolve("warehouse").toUri().toString());
        system.putIfAbsent(
                "derby.stream.error.file", folder.resolve("derby.log").toString());
        if (!hasMetastore) {
            system.putIfAbsent("derby.system.home", folder.toString());
        }
        // Spark's shells use Hive's catalog by default, but spark-submit does not.
        ClassLoader classes = Thread.currentThread().getContextClassLoader();
        boolean namesHive = hasMetastore
                || classes.getResource("hive-site.xml") != null
                || Arrays.stream(given.getAll())
                        .anyMatch(setting -> setting._1().matches(".*(hive\\.metastore|javax\\.jdo).*"));
        if (namesHive && classes.getResource("org/apache/spark/sql/hive/HiveSessionStateBuilder.class") != null) {
            system.putIfAbsent("spark.sql.catalogImplementation", "hive");
        }
        return SparkSession.builder().getOrCreate();
    }

    static QueryExecution planQuery(SparkSession spark, String sql) {
        return withoutItsWrite(spark, plan(spark, sql));
    }

    /** Plans a statement in {@code SKIP} mode, in which Spark analyses a command without executing it. */
    static QueryExecution plan(SparkSession spark, String sql) {
        SessionState state = spark.sessionState();
        return state.executePlan(
                (LogicalPlan) Scala.call(state.sqlParser(), "parsePlan", sql), CommandExecutionMode.SKIP());
    }

    /**
     * Returns the inner query of a write that would plan its query only when it runs. Other writes are returned whole,
     * since they have the query as a child and may add shuffles of their own.
     */
    private static QueryExecution withoutItsWrite(SparkSession spark, QueryExecution whole) {
        LogicalPlan top = whole.analyzed();
        if (!(top instanceof org.apache.spark.sql.catalyst.plans.logical.Command)) {
            return whole;
        }
        if (top instanceof V2WriteCommand || top instanceof DataWritingCommand) {
            return whole;
        }
        if (Arrays.stream(top.getClass().getMethods())
                .noneMatch(method -> method.getName().equals("query"))) {
            throw new IllegalStateException(top.nodeName()
                    + " has no query whose shuffles could be planned. Pass the SELECT that it is to read.");
        }
        return spark.sessionState().executePlan((LogicalPlan) Scala.call(top, "query"), CommandExecutionMode.SKIP());
    }

    private void showProgress(SparkContext context) {
        try {
            while (!context.isStopped()) {
                int done = 0;
                int all = 0;
                for (int job : context.statusTracker().getActiveJobIds()) {
                    for (int stage :
                            context.statusTracker().getJobInfo(job).get().stageIds()) {
                        scala.Option<SparkStageInfo> info =
                                context.statusTracker().getStageInfo(stage);
                        done += info.isEmpty() ? 0 : info.get().numCompletedTasks();
                        all += info.isEmpty() ? 0 : info.get().numTasks();
                    }
                }
                Files.writeString(
                        folder.resolve(QueryArguments.PROGRESS_FILE), done / Math.max(1.0, all) + "\t" + step + "\n");
                Thread.sleep(PROGRESS_MILLIS);
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            // The progress bar stops moving, but the counting continues.
        }
    }

    /** Returns the underlying error's message, since a failed Spark job wraps its task's message in a stack trace. */
    @SuppressWarnings("deprecation") // Spark 3.5 has no getCondition.
    static String message(Throwable thrown) {
        Throwable cause = thrown;
        while (cause.getCause() != null
                && (cause instanceof IllegalStateException
                        || cause instanceof ExecutionException
                        || (cause instanceof SparkException failed && failed.getErrorClass() == null))) {
            cause = cause.getCause();
        }
        String own = cause instanceof AnalysisException analysis
                ? analysis.getSimpleMessage()
                : cause instanceof SparkThrowable || cause instanceof IllegalStateException
                        ? String.valueOf(cause.getMessage())
                        : cause.toString();
        return own
                + (cause.getCause() == null
                        ? ""
                        : "\n" + message(cause.getCause()).lines().findFirst().orElse(""));
    }
}
