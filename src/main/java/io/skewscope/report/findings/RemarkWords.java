package io.skewscope.report.findings;

import io.skewscope.advice.diagnose.Remark;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.command.result.AnalyzeResult;
import io.skewscope.engine.Engine;
import io.skewscope.history.run.TaskSummary;
import io.skewscope.report.words.Phrases;
import io.skewscope.report.words.Provenance;
import io.skewscope.report.words.Syntax;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Puts the remarks that explain a verdict into words. */
public final class RemarkWords {

    private RemarkWords() {}

    /** Returns the diagnosis's remarks, followed by what a run's totals alone can show. */
    public static List<String> of(AnalyzeResult analysis, Syntax syntax) {
        return Stream.concat(
                        analysis.diagnosis().remarks().stream()
                                .map(remark -> syntax.text(of(remark, analysis.engine()))),
                        Provenance.fromTotals(analysis).stream())
                .toList();
    }

    private static Message of(Remark remark, Engine engine) {
        if (remark instanceof Remark.Observation plain) {
            return Message.plain(of(plain, engine));
        } else if (remark instanceof Remark.Noise noise) {
            return Message.of(
                    "The heaviest %s has %s the mean, but in a sample this small chance alone can explain that."
                            + " Use a larger sample, or all the data.",
                    engine.unit(), Figures.ratio(noise.imbalance()));
        } else if (remark instanceof Remark.KeysNotCounted heavy) {
            return Message.of(
                    "%s has %s the mean load. With no count of its keys, one hot key can't be told from many keys.",
                    engine.named(heavy.partition()), Figures.ratio(heavy.imbalance()));
        } else if (remark instanceof Remark.SentToFailedTask sent) {
            return Message.of(
                    "By the data, %s %s was sent %s, %s of them with the key %s.",
                    engine.unit(),
                    sent.partition(),
                    Figures.count(sent.records(), "record"),
                    Figures.count(sent.keyRecords()),
                    sent.key().quoted());
        } else if (remark instanceof Remark.SkewCostNoTime quick) {
            return Message.of(
                    "The skew cost no time: the heaviest %s took %s and the median %s. It will matter as the data"
                            + " grows.",
                    engine.unit(), Figures.duration(quick.seconds()), Figures.duration(quick.medianSeconds()));
        } else if (remark instanceof Remark.Combined combined) {
            return Message.of(
                    "The combiner leaves %s of %s. Before it, the key %s has %s of them.",
                    Figures.count(combined.after()),
                    Figures.count(combined.before(), "record"),
                    combined.key().quoted(),
                    Figures.percent(combined.keyRecords() / combined.before()));
        } else if (remark instanceof Remark.Summarised summary) {
            return Message.plain(of(summary.tasks()));
        } else if (remark instanceof Remark.NullsFiltered nulls) {
            return Message.of(
                    "Not shuffled: %s with a null key, which can match nothing.",
                    Figures.count(nulls.records(), "record"));
        } else if (remark instanceof Remark.NoHashShuffle plan && plan.isUnplanned()) {
            return Message.of("Spark plans this write only as it runs, as for a Delta table.");
        } else if (remark instanceof Remark.NoHashShuffle plan) {
            return Message.plain(
                    (plan.broadcasts().isEmpty()
                            ? "The plan has no hash shuffle."
                            : "Spark broadcasts " + Printable.list(plan.broadcasts())
                                    + " to every task, so the join needs no hash shuffle. To see it without that, SET spark.sql.autoBroadcastJoinThreshold=-1."));
        } else if (remark instanceof Remark.OtherStage other) {
            return Message.of(
                    "Stage %s (%s) %s. %s %1$s shows it.",
                    other.stage().id(),
                    Printable.cut(Printable.escaped(other.stage().name()), 40),
                    other.isSkewed() ? "is skewed" : "could not be judged",
                    Setting.STAGE);
        } else if (remark instanceof Remark.SlowestTask slow) {
            return Message.of(
                    "%s took %s%s, and the median %s. Without its load, the data or the machine may be to blame.",
                    engine.named(slow.partition()),
                    Figures.duration(slow.run().seconds()),
                    slow.run().host() == null
                            ? ""
                            : " on " + Printable.escaped(slow.run().host()),
                    Figures.duration(slow.medianSeconds()));
        } else if (remark instanceof Remark.HeaviestListed heavy) {
            return Message.of(
                    "%s read %s, which is %s the mean of the %s whose loads are known.",
                    engine.named(heavy.partition()),
                    heavy.unit().format(heavy.load()),
                    Figures.ratio(heavy.timesTheMean()),
                    Figures.exact(heavy.listed()));
        } else if (remark instanceof Remark.Adaptive adaptive) {
            return of(adaptive);
        }
        throw WarningWords.unworded(remark);
    }

    private static String of(Remark.Observation remark, Engine engine) {
        return switch (remark) {
            case MAP_ONLY ->
                "With 0 reducers the job is map-only: each map writes its own output file, and nothing is"
                        + " partitioned, shuffled or sorted. So no reducer can be skewed, and records with one key"
                        + " are not brought together.";
            case TOO_SMALL -> "This stage is uneven, but too small to matter beside the rest of its job.";
            case NO_LOAD -> "No " + engine.unit() + " received anything, so there is no load to judge.";
            case HUGE_ROWS_IN_SAMPLE ->
                "Only each key's total size is counted, so a few huge rows in the sample could cause this by"
                        + " chance. Try a second sample.";
        };
    }

    static Message of(Remark.Adaptive remark) {
        String size = (remark.measured() ? "" : "about ") + Phrases.orDash(remark.largestBytes(), Figures::size);
        String threshold = Figures.binarySize(remark.thresholdBytes());
        String median = Figures.decimal(remark.timesTheMedian(), 2) + "x the median";
        String subject = remark.mayNotJoin() ? "In a join, adaptive execution " : "Adaptive execution ";
        String not = subject + (remark.measured() ? "did" : "would") + " not split the heaviest partition: ";
        Message words = switch (remark.outcome()) {
            case SPLIT ->
                Message.plain(
                        remark.measured()
                                ? subject + "split a skewed partition among several tasks, as it was above both "
                                        + threshold + " and " + median + "."
                                : subject + "would split the heaviest partition: " + size + " is above both "
                                        + threshold + " and " + median + ".");
            case NO_JOIN -> Message.of("Adaptive execution can't split a partition of an aggregate or a window.");
            case TURNED_OFF ->
                Message.plain(
                        not
                                + "its splitting is turned off, by spark.sql.adaptive.skewJoin.enabled or, for a REBALANCE, optimizeSkewsInRebalancePartitions.enabled.");
            case KIND_OF_JOIN ->
                Message.plain(
                        not + "it splits neither side of a full outer join, or of one that an EXISTS under OR makes.");
            case NOT_DIRECT ->
                Message.plain(
                        not
                                + "it needs a join of just two shuffles that go straight into it. Here a side is an aggregate, another join, a REPARTITION or a bucketed table.");
            case ONE_MAP -> Message.plain(not + "it splits a partition between its maps, and that side has only one.");
            case REBALANCED ->
                Message.plain(subject + (remark.measured() ? "split" : "would split")
                        + " the heaviest partition, as a REBALANCE allows above " + threshold + ".");
            case OTHER_SIDE ->
                Message.plain(not + "it splits only the side that this join preserves, and the load is on the other.");
            case GROUPED_AFTER ->
                Message.plain(
                        not
                                + "what follows the join needs each key's rows together. spark.sql.adaptive.forceOptimizeSkewedJoin lets it shuffle them again.");
            case TOO_SMALL -> Message.plain(not + size + " is not above " + threshold + ".");
            case TOO_NEAR_THE_MEDIAN -> Message.plain(not + size + " is not above " + median + ".");
            case UNKNOWN ->
                remark.measured()
                        ? Message.plain(not + "the log does not show why. It must be above both " + threshold + " and "
                                + median + ", and come from several maps.")
                        : remark.largestBytes() != null
                                ? Message.plain(
                                        subject
                                                + "may split the heaviest partition, which is large enough. Only a real run can tell whether this plan allows it.")
                                : Message.of(
                                        "%ssplits a partition above both %s and %s; pass %s or %s to find out.",
                                        subject, threshold, median, Setting.BYTES, Setting.VALUE_BYTES);
        };
        return remark.mayNotJoin() ? Message.of("%s It can't split one of an aggregate or a window.", words) : words;
    }

    private static String of(TaskSummary tasks) {
        StringJoiner sentences = new StringJoiner(" ");
        Optional.ofNullable(tasks.load())
                .ifPresent(load ->
                        sentences.add("The heaviest task read " + load.unit().format(load.max()) + " and the median "
                                + load.unit().format(load.median()) + "."));
        Double longest = tasks.longestSeconds();
        Double usual = tasks.usualSeconds();
        if (longest != null && usual != null) {
            sentences.add("The longest task took " + Figures.duration(longest) + " and the usual one "
                    + Figures.duration(usual)
                    + (tasks.load() == null ? "; only their loads can tell skew from a slow machine." : "."));
        }
        Optional.ofNullable(tasks.tailSeconds())
                .ifPresent(tail -> sentences.add("The reducers stood at 99% for " + Figures.duration(tail)
                        + ", as they do behind one slow task."));
        Optional.ofNullable(tasks.phaseSeconds())
                .ifPresent(seconds -> sentences.add("The vertex took " + Figures.duration(seconds) + "."));
        return sentences.toString();
    }
}
