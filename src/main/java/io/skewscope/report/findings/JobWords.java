package io.skewscope.report.findings;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.job.JobWarning;
import io.skewscope.report.words.Syntax;

/** Puts into words the warnings about how a job's keys were counted. */
final class JobWords {
    private JobWords() {}

    static Message of(JobWarning warning, Syntax syntax) {
        if (warning instanceof JobWarning.CombinerIsEstimated combiner) {
            return Message.of(
                    "Loads with a combiner are an estimate: one record for each key from each of %s at most.%s",
                    Figures.count((double) combiner.maps(), "map"),
                    combiner.inSample()
                            ? " A key that the sample holds once stands for many unseen ones, and is not combined."
                            : "");
        } else if (warning instanceof JobWarning.ColumnLeftOut left) {
            return Message.of("The column %s is left out. %s", Printable.quoted(left.column()), left.why());
        } else if (warning instanceof JobWarning.LacksColumns side) {
            return Message.of(
                    "%s lacks a column of %s, %s or %s, and is read without it.%s",
                    side.input(),
                    Setting.COUNT,
                    Setting.BYTES,
                    Setting.VALUE,
                    side.hasNoCounts() ? " Each of its rows is one record." : "");
        } else if (warning instanceof JobWarning.NeedsQuery keys) {
            return Message.of(
                    "This stage is shuffled by %s, which only Spark can work out, so no key is named. Pass the query with %s.",
                    Printable.list(keys.expressions()), Setting.SQL);
        } else if (warning instanceof JobWarning.NoSuchTable plan) {
            return Message.of(
                    "No %s has the last name of a table of this stage (%s), so no key is named.",
                    Setting.DATA, Printable.list(plan.tables()));
        } else if (warning instanceof JobWarning.NotInProfile unsaved) {
            return Message.of(
                    "A profile keeps keys as they are spelled. Pass %s again whenever you use it.",
                    syntax.words(unsaved.arguments()));
        } else if (warning instanceof JobWarning.MapsSampled sample) {
            return Message.of(
                    "These loads are a sample: %s of %s ran, and are scaled up. If the splits differ in kind, or are sorted by key, leave out %s.",
                    sample.mapsRun(), Figures.count(sample.maps(), "map"), Setting.MAP_SAMPLE);
        } else if (warning instanceof JobWarning.DriverStopped stop) {
            return Message.of(
                    "The driver stopped after %s, so any later one is not measured. %s",
                    Figures.count(stop.jobs(), "job"), stop.why());
        } else if (warning instanceof JobWarning.OversizedSplit large) {
            return Message.of(
                    "One map of job %s reads %s of its input, and will hold up the reducers: %s. If that file can't be split, as gzip can't, store it in several files.",
                    large.job(), Figures.percent(large.share()), Printable.escaped(large.split()));
        } else if (warning instanceof JobWarning.NotTimed untimed) {
            return Message.of(
                    "The reducer was not timed, so times are assumed and its memory is unknown. The loads are exact. %s",
                    untimed.why());
        } else if (warning instanceof JobWarning.DoesNotMerge) {
            return Message.of(
                    "On samples, reducing the reducer's partial results did not give its whole result, as for a count, a mean or a median. So no key is split or combined. For a count, emit 1 and sum.");
        } else if (warning instanceof JobWarning.CombinedInParts) {
            return Message.of(
                    "A map ran the combiner on several spills. Where it spills depends on timing, so a real run's loads may differ a little.");
        }
        return ofQuery(warning);
    }

    private static Message ofQuery(JobWarning warning) {
        if (warning instanceof JobWarning.OfQuery plain) {
            return Message.plain(
                    switch (plain) {
                        case OUTPUT_IS_BOUND ->
                            "The join has a condition besides its shuffle's keys, so its output rows are the pairs that it tries. It may give fewer.";
                        case SIDE_NOT_SHUFFLED ->
                            "One side of this join is not shuffled, as a bucketed table is not. Its rows and the join's output are not counted.";
                        case SEVERAL_SIDES ->
                            "This stage joins more than two shuffles. All but one are taken as the other side, and a remedy's SQL shows only the first of them.";
                        case MAPS_MAY_MERGE ->
                            "These rows are aggregated by the tasks of an earlier stage. Adaptive execution may merge those, which leaves fewer rows.";
                        case RANGES_ARE_SAMPLED ->
                            "Spark picks a sort's ranges from a random sample, so a real run's loads differ a little. Equal values always stay together.";
                        case MAY_BROADCAST ->
                            "The other side is below the broadcast threshold, so adaptive execution may broadcast it after all, and then no partition is skewed.";
                    });
        } else if (warning instanceof JobWarning.KeysLeftOut rest) {
            return Message.of(
                    "Listed are %s among the heaviest; %s with %s are counted but not named. Loads are exact at any count that divides %s, and at another those records are spread evenly.",
                    Figures.count((double) rest.listed(), "key"),
                    Figures.count((double) rest.keys(), "lighter key"),
                    Figures.count((double) rest.records(), "record"),
                    Figures.exact(rest.bundles()));
        } else if (warning instanceof JobWarning.Recorded recorded) {
            return Message.of(
                    "The recording names %s%s. Records are exact at %s; at another count or under a salt, those of the other keys are spread evenly. The number of keys is an estimate%s.",
                    Figures.count((double) recorded.listed(), "heavy key"),
                    recorded.error() == 0
                            ? ""
                            : ", and a hot one's count may be up to " + Figures.percent(recorded.error()) + " too low",
                    Figures.count(recorded.partitions(), "partition"),
                    recorded.joins() ? ", and so are a key's records on a side where it is light" : "");
        } else if (warning instanceof JobWarning.Broadcast joins) {
            return Message.of(
                    "Spark broadcasts %s, so that join shuffles nothing and no key can skew it.",
                    Printable.list(joins.sides()));
        } else if (warning instanceof JobWarning.OneStageSaved saved) {
            return Message.of(
                    "The profile holds stage %s of %s, the worst. %s saves another.",
                    saved.stage(), saved.stages(), Setting.STAGE);
        }
        throw WarningWords.unworded(warning);
    }
}
