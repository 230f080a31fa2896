package io.skewscope.engine.hadoop.code;

import static java.util.stream.Collectors.joining;

import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.JobDefinition;
import io.skewscope.engine.hadoop.key.WritableKeys;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.hadoop.order.PartitionFiles;
import io.skewscope.engine.remedy.CodeFile;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.engine.remedy.Templates;
import io.skewscope.key.Group;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A remedy for a MapReduce job: lines for its driver or its Streaming command, and the classes that they name. */
public final class HadoopCode {
    private static final String ADDER = "AddingReducer";
    private static final String DISTINCT = "DistinctCombiner";

    private final Remedy remedy;
    private final RemedyCode.Target target;
    private final KeyFormat format;
    private final JavaApi api;
    private final String ownPartitioner;
    private final StreamingJob streaming;
    private final List<String> driver = new ArrayList<>();
    private final List<CodeFile> files = new ArrayList<>();
    private boolean needsTheUser;

    public HadoopCode(
            Remedy remedy,
            RemedyCode.Target target,
            KeyFormat format,
            JavaApi api,
            String ownPartitioner,
            JobDefinition.Lookup job) {
        this.streaming = new StreamingJob(job);
        this.remedy = remedy;
        this.target = target;
        this.format = format;
        this.api = api;
        this.ownPartitioner = ownPartitioner;
    }

    public List<CodeFile> files() {
        driver.add(api.count(target.reducers()));
        if (remedy instanceof Remedy.Routes routed) {
            routing(routed);
        } else if (remedy instanceof Remedy.Buckets buckets) {
            partitioner(
                    "IsolatingPartitioner",
                    "BucketPartitioner",
                    Map.of(
                            "reducers", target.reducers(),
                            "firstShared", buckets.firstShared(),
                            "buckets", Remedy.Buckets.COUNT,
                            "ownPartitioner", JavaLiterals.string(ownPartitioner),
                            "placed",
                                    buckets.placed().entrySet().stream()
                                            .map(bucket ->
                                                    Map.of("bucket", bucket.getKey(), "partition", bucket.getValue()))
                                            .toList()));
        } else if (remedy instanceof Remedy.Ranges splits) {
            totalOrder(splits.splitPoints());
        } else if (remedy instanceof Remedy.DropNulls dropped) {
            dropping(dropped.keys());
        } else if (remedy instanceof Remedy.Broadcast) {
            mapJoin();
        } else if (remedy instanceof Remedy.Rehash) {
            partitioner("RehashingPartitioner", "RehashingPartitioner", Map.of());
        } else if (remedy instanceof Remedy.Combine) {
            explainMerger();
            if (dropsRepeats()) {
                ship();
                files.add(source(DISTINCT, DISTINCT, Map.of()));
            }
            driver.add(
                    switch (api) {
                        case NEW -> "job.setCombinerClass(" + merger() + ");";
                        case OLD -> "conf.setCombinerClass(" + merger() + ");";
                        case STREAMING -> "-combiner " + merger();
                    });
        } else if (!(remedy instanceof Remedy.SetCount)) {
            throw remedy.unwritten("MapReduce");
        }
        files.add(0, CodeFile.of("driver.txt", String.join("\n", driver) + "\n").commentedBy(api.comment("")));
        return files;
    }

    /** Returns whether the {@link #files} leave code for the user to write, in a mapper or a reducer. */
    public boolean needsTheUser() {
        return needsTheUser;
    }

    private WritableType keyType() {
        return ((WritableKeys) format).type();
    }

    private void comment(String text) {
        driver.add(api.comment(text));
    }

    /** A Streaming command has no jar of its own for the classes. */
    private void ship() {
        if (api == JavaApi.STREAMING) {
            comment("javac -cp \"$(hadoop classpath)\" *.java && jar cf fix.jar *.class");
            driver.add("-libjars fix.jar");
        }
    }

    private void partitioner(String className, String template, Map<String, Object> values) {
        ship();
        driver.add(api.partitioner(className));
        files.add(source(className, template, values));
    }

    private void totalOrder(List<Key> points) {
        String library =
                api == JavaApi.NEW ? "org.apache.hadoop.mapreduce.lib.partition." : "org.apache.hadoop.mapred.lib.";
        comment("Copy _partition.lst to where the tasks can read it, and give that path here.");
        driver.add(
                switch (api) {
                    case NEW ->
                        "job.getConfiguration().set(\"mapreduce.totalorderpartitioner.path\", \"/path/to/_partition.lst\");";
                    case OLD -> "conf.set(\"mapreduce.totalorderpartitioner.path\", \"/path/to/_partition.lst\");";
                    case STREAMING -> "-D mapreduce.totalorderpartitioner.path=/path/to/_partition.lst";
                });
        driver.add(api.partitioner(library + "TotalOrderPartitioner"));
        files.add(CodeFile.binary("_partition.lst", () -> PartitionFiles.bytes(keyType(), points)));
    }

    private void dropping(List<Key> keys) {
        needsTheUser = true;
        driver.add("");
        if (api == JavaApi.STREAMING) {
            comment("In the mappers of both sides, print no record whose key is "
                    + keys.stream().map(key -> format.label(key).quoted()).collect(joining(" or ")) + ".");
            return;
        }
        comment("In the mappers of both sides, before " + api.emit() + ":");
        driver.add(keys.stream()
                .map(key -> "key.compareTo(" + JavaLiterals.key(keyType(), key) + ") == 0")
                .collect(joining(" || ", "if (", ") {\n    return;\n}")));
    }

    private void mapJoin() {
        needsTheUser = true;
        if (api == JavaApi.STREAMING) {
            driver.add("-files /path/to/other-side#other-side");
            comment("The mapper loads ./other-side into a table by key, and prints each record with its matches.");
            return;
        }
        comment(
                "Leave the other side out of the job's input, and give its path here. The mapper now writes the joined records.");
        driver.add("SmallSide.ship(" + (api == JavaApi.NEW ? "job.getConfiguration()" : "conf")
                + ", \"/path/to/other-side\");");
        driver.add("");
        comment("In the mapper, as a field. The function takes the key from a line of the other side.");
        driver.add("SmallSide other = new SmallSide(line -> line.split(\",\", -1)[0]);");
        driver.add("");
        comment("In the mapper, in place of " + api.emit() + ":");
        driver.add("for (String match : other."
                + (target.keepsUnmatched() ? "matchesOrNull" : "matches")
                + "(key.toString())) {\n    " + api.emit().replace("value", "new Text(value + \"\\t\" + match)")
                + ";\n}");
        files.add(source("SmallSide", "SmallSide", Map.of()));
    }

    private void routing(Remedy.Routes routed) {
        String name = routed.splitsKeys() ? "SaltingPartitioner" : "IsolatingPartitioner";
        boolean joins = target.operation().isJoin();
        String copiedMapper = target.operation().copiedMapper();
        boolean replicates = routed.splitsKeys()
                && (copiedMapper != null
                        || (joins
                                && routed.routes().stream()
                                        .anyMatch(route -> !format.nullKeys().contains(route.key()))));
        Map<String, Object> values = new HashMap<>(Map.of(
                "reducers",
                target.reducers(),
                "firstShared",
                routed.firstShared(),
                "replicates",
                replicates,
                "byValue",
                target.operation() instanceof Operation.DistinctCount,
                "routes",
                routed.routes().stream().map(this::route).toList()));
        if (format instanceof WritableKeys keys) {
            WritableType type = keys.type();
            values.put("keyClass", type.title());
            values.put("keyImport", type == WritableType.JAVA_STRING ? List.of() : List.of(type.className()));
            // NaN does not equal itself, so such a key can only be found by comparing.
            values.put("map", type.isFractional() ? "TreeMap" : "HashMap");
            partitioner(name, name, values);
        } else {
            values.put("ownPartitioner", JavaLiterals.string(ownPartitioner));

            partitioner(name, "GroupPartitioner", values);
        }
        if (replicates && copiedMapper != null) {
            comment("After the calls of MultipleInputs:");
            driver.add("CopyingMapper.useIn(" + (api == JavaApi.NEW ? "job.getConfiguration()" : "conf") + ");");
            values.put("mapper", JavaLiterals.string(copiedMapper));
            values.put("hasGroups", !(format instanceof WritableKeys));
            files.add(source("CopyingMapper", "CopyingMapper", values));
        } else if (replicates) {
            replication(routed);
        } else if (routed.splitsKeys() && joins) {
            comment("The reducer must match nothing for a null key, whose records now reach several reducers.");
        } else if (routed.splitsKeys() && target.operation().merging() != Operation.Merging.NOT_NEEDED) {
            merging();
        }
    }

    private Map<String, Object> route(Remedy.Route route) {
        return Map.of(
                "key",
                        format instanceof WritableKeys keys
                                ? JavaLiterals.key(keys.type(), route.key())
                                : JavaLiterals.string(Base64.getEncoder()
                                        .encodeToString(
                                                Group.firstKey(route.key()).toBytes())),
                "shown", JavaLiterals.string(Printable.cut(format.display(route.key()), 40)),
                "share", Figures.percent(route.share()),
                "partition", route.partitions().get(0),
                "partitions", JavaLiterals.string(ranges(route.partitions())));
    }

    private void replication(Remedy.Routes routed) {
        needsTheUser = true;
        driver.add("");
        if (api == JavaApi.STREAMING) {
            comment("The mapper of the other side must print each record of these keys so many times in a row:");
            routed.routes()
                    .forEach(route -> comment("  " + format.label(route.key()).quoted(200) + ": "
                            + route.partitions().size()));
            comment("Only once if $mapreduce_job_reduces is 1, since Hadoop then calls no partitioner.");
            return;
        }
        String copies = format instanceof WritableKeys
                ? "SaltingPartitioner.copies(key, " + (api == JavaApi.NEW ? "context" : "conf")
                        + ".getNumReduceTasks())"
                : "salting.copies(key, value)";
        if (!(format instanceof WritableKeys)) {
            comment("In the mapper of the other side, as a field that is set once the task has its configuration:");
            driver.add(
                    "SaltingPartitioner salting = org.apache.hadoop.util.ReflectionUtils.newInstance(\n        SaltingPartitioner.class, "
                            + (api == JavaApi.NEW ? "context.getConfiguration()" : "conf") + ");");
        }
        comment("In the mapper of the other side, in place of " + api.emit() + ". Skip null keys there."
                + (api == JavaApi.OLD ? " conf is what configure was given." : ""));
        driver.add("for (int copy = 0; copy < " + copies + "; copy++) {\n    " + api.emit() + ";\n}");
    }

    /** Returns the class or the command that merges partial results. Unless that is known, it is a name that does not run. */
    private String merger() {
        Operation.Merging merging = target.operation().merging();
        if (merging == Operation.Merging.BY_THE_REDUCER) {
            return api == JavaApi.STREAMING
                    ? streaming.reducer()
                    : (api == JavaApi.NEW ? "job" : "conf") + ".getReducerClass()";
        }
        return (adds() ? ADDER : dropsRepeats() ? DISTINCT : "YourMergingReducer")
                + (api == JavaApi.STREAMING ? "" : ".class");
    }

    private boolean dropsRepeats() {
        return target.operation().merging() == Operation.Merging.DROPPING_REPEATS && remedy instanceof Remedy.Combine;
    }

    private boolean reusesReducer() {
        return target.operation().merging() == Operation.Merging.BY_THE_REDUCER;
    }

    private boolean adds() {
        return target.operation().merging() == Operation.Merging.BY_A_SUM && remedy instanceof Remedy.Routes;
    }

    private void explainMerger() {
        if (reusesReducer()) {
            comment("On samples of the job's groups, its reducer merged its own partial results.");
        } else if (adds()) {
            comment("A key's partial results are added up.");
        } else if (dropsRepeats()) {
            comment("On samples of the job's groups, its reducer ignored repeats of a value.");
        } else {
            needsTheUser = true;
            comment(
                    "Name a reducer that merges a key's partial results. Yours does for a sum or a maximum, but not for a count, a mean or a median.");
        }
    }

    private void merging() {
        explainMerger();
        if (adds()) {
            files.add(source(ADDER, ADDER, Map.of()));
        }
        if (api == JavaApi.STREAMING) {
            String partials = streaming.output("-partials");
            comment("In place of the job's own -output:");
            driver.add("-output " + partials);
            driver.add("");
            comment(adds() ? "Then merge:" : "Then merge, with this job's own -files, -cmdenv and stream.* options:");
            driver.add("mapred streaming " + api.count(target.reducers()) + (adds() ? " -libjars fix.jar" : "")
                    + " -input " + partials + " -output " + streaming.output("") + " -mapper cat -reducer " + merger());
            return;
        }
        comment("In place of " + (api == JavaApi.NEW ? "job.waitForCompletion(true):" : "JobClient.runJob(conf):"));
        driver.add((api == JavaApi.NEW ? "boolean succeeded = MergeStage.runAfter(job, " : "MergeStage.runAfter(conf, ")
                + merger() + ");");
        files.add(source(
                "MergeStage",
                api == JavaApi.NEW ? "MergeStage" : "OldMergeStage",
                Map.of(
                        "reusesReducer", reusesReducer(),
                        "keepsGroups", reusesReducer() && !(format instanceof WritableKeys),
                        "ownPartitioner", JavaLiterals.string(ownPartitioner))));
    }

    /** Formats ascending numbers as ranges, so that 0, 1, 2 and 5 become "0-2,5". */
    private static String ranges(List<Integer> ascending) {
        StringJoiner ranges = new StringJoiner(",");
        for (int first = 0, last = 0; first < ascending.size(); first = ++last) {
            while (last + 1 < ascending.size() && ascending.get(last + 1) == ascending.get(last) + 1) {
                last++;
            }
            ranges.add(ascending.get(first) + (last > first ? "-" + ascending.get(last) : ""));
        }
        return ranges.toString();
    }

    /** Fills in a template without escaping, since users' text reaches it only through {@link JavaLiterals}. */
    private CodeFile source(String className, String template, Map<String, Object> values) {
        Map<String, Object> all = new HashMap<>(values);
        all.put("className", className);
        all.put("old", api != JavaApi.NEW);
        return CodeFile.of(className + ".java", Templates.fill("/io/skewscope/engine/hadoop/", template, all));
    }
}
