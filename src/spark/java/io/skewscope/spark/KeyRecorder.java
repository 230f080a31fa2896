package io.skewscope.spark;

import io.skewscope.spark.plan.Scala;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;

/**
 * The class that users name in {@code spark.plugins}. It adds {@link RecorderExtension} to the session's extensions,
 * which a plugin can do after the program has set its own.
 */
public final class KeyRecorder implements SparkPlugin {
    private static final String EXTENSIONS = "spark.sql.extensions";

    @Override
    public DriverPlugin driverPlugin() {
        return new DriverPlugin() {
            @Override
            public Map<String, String> init(SparkContext spark, PluginContext context) {
                OffSwitch.attempt(() -> install(spark));
                return Collections.emptyMap();
            }
        };
    }

    @Override
    public @Nullable ExecutorPlugin executorPlugin() {
        return null;
    }

    private static void install(SparkContext spark) {
        if (!knows(spark.version())) {
            throw new UnsupportedOperationException("it works with Spark 3.5 and 4, and this is " + spark.version());
        }
        // A method that this Spark expects of a plan node, and that ours lacks, would only fail inside a query.
        for (Class<?> type = RecordKeysExec.class; type != null; type = type.getSuperclass()) {
            Arrays.stream(type.getDeclaredMethods())
                    .filter(method -> Modifier.isAbstract(method.getModifiers()))
                    .forEach(method -> Scala.requireImplemented(RecordKeysExec.class, method));
        }
        String others = spark.conf().get(EXTENSIONS, "").trim();
        // The class is named as text, so that a job without Spark SQL never loads it.
        spark.conf().set(EXTENSIONS, (others.isEmpty() ? "" : others + ",") + "io.skewscope.spark.RecorderExtension");
    }

    static boolean knows(String version) {
        return version.startsWith("3.5.") || version.startsWith("4.");
    }
}
