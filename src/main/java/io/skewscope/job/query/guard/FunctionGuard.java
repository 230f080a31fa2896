package io.skewscope.job.query.guard;

import io.skewscope.base.error.Message;
import io.skewscope.sandbox.Allowance;
import io.skewscope.sandbox.ChildProcess;
import io.skewscope.sandbox.Guard;
import io.skewscope.sandbox.Subject;
import io.skewscope.sandbox.Subtypes;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;

/**
 * Puts the functions that a query calls under the {@link Guard}, in Spark's driver and, as a plugin, in each executor.
 * Spark's own work is not guarded, since it writes its shuffles and caches where it is configured to.
 */
public final class FunctionGuard implements SparkPlugin {

    private static final String PLUGINS = "spark.plugins";
    private static final String ALLOWED = "allowed";

    /**
     * Matches the types that a user's function extends or implements, and the classes through which Spark calls any
     * other code.
     */
    private static final Pattern FUNCTION = Pattern.compile(
            "org\\.apache\\.hadoop\\.hive\\.ql\\.(exec\\.UDA?F\\w*|udf\\.generic\\.\\w+)"
                    + "|org\\.apache\\.spark\\.sql\\.(api\\.java\\.UDF\\d+|expressions\\.(Aggregator|UserDefinedAggregateFunction)"
                    + "|connector\\.catalog\\.functions\\.\\w+|catalyst\\.expressions\\.(CallMethodViaReflection|ScalaUDF))");

    private static final ClassValue<Boolean> IS_FUNCTION = Subtypes.of(FUNCTION);

    /**
     * Records why the guard stopped a function. It is set only in the driver's JVM, which in local mode is also the
     * executor's.
     */
    private static volatile @Nullable Consumer<Message> driver;

    private static volatile Set<Allowance> allowed = Set.of();

    /** Installs the guard and registers the plugin. Call this in the driver, before Spark starts. */
    public static void start(Path folder, Set<Allowance> allowances) {
        Consumer<Message> note = why -> {
            try (ObjectOutputStream out = new ObjectOutputStream(
                    Files.newOutputStream(folder.resolve(ChildProcess.STOP_FILE), StandardOpenOption.CREATE_NEW))) {
                out.writeObject(why);
            } catch (IOException notTheFirst) {
                // Only the first stop is reported, and its file exists already.
            }
        };
        driver = note;
        allowed = allowances;
        guard(folder, allowances, note);
        System.getProperties().merge(PLUGINS, FunctionGuard.class.getName(), (theirs, ours) -> theirs + "," + ours);
    }

    private static void guard(Path scratch, Set<Allowance> allowances, Consumer<Message> onStop) {
        new Guard(Subject.FUNCTIONS, () -> scratch, allowances, onStop).coverCallsFrom(FunctionGuard::isFunction);
    }

    /** Whether the frame is in a user's function, or in {@code initProc}, where {@code TRANSFORM} starts its script. */
    private static boolean isFunction(StackWalker.StackFrame frame) {
        return IS_FUNCTION.get(frame.getDeclaringClass())
                || (frame.getClassName().contains("ScriptTransformation")
                        && frame.getMethodName().equals("initProc"));
    }

    @Override
    public DriverPlugin driverPlugin() {
        return new DriverPlugin() {
            @Override
            public Map<String, String> init(SparkContext spark, PluginContext context) {
                return Map.of(ALLOWED, allowed.stream().map(Allowance::name).collect(Collectors.joining(",")));
            }

            @Override
            public Object receive(Object why) {
                Objects.requireNonNull(driver).accept((Message) why);
                return true;
            }
        };
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return new ExecutorPlugin() {
            private @Nullable Path scratch;

            @Override
            public void init(PluginContext context, Map<String, String> settings) {
                if (driver != null) {
                    return;
                }
                try {
                    scratch = Files.createTempDirectory("skewscope-");
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                guard(
                        scratch,
                        Arrays.stream(Allowance.values())
                                .filter(allowance ->
                                        settings.getOrDefault(ALLOWED, "").contains(allowance.name()))
                                .collect(Collectors.toSet()),
                        why -> {
                            try {
                                context.ask(why);
                            } catch (Exception driverIsGone) {
                                // The function still fails, with the same message.
                            }
                        });
            }

            @Override
            public void shutdown() {
                if (scratch != null) {
                    org.apache.hadoop.fs.FileUtil.fullyDelete(scratch.toFile());
                }
            }
        };
    }
}
