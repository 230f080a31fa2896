package io.skewscope.report.findings;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.partition.Sampling;
import io.skewscope.engine.partition.ShuffleWarning;

/** Puts into words the warnings about how a partitioner was set up or called. */
final class ShuffleWords {
    private ShuffleWords() {}

    static Message of(ShuffleWarning warning) {
        if (warning instanceof ShuffleWarning.UnreadProperty unread) {
            Message hint = unread.readBy() == null
                    ? Message.of("")
                    : Message.of(" It needs %s %s, in the job as here.", Setting.PARTITIONER, unread.readBy());
            return Message.of(
                    "%s %s has no effect: %s does not read it.%s",
                    Setting.PROPERTY, Printable.escaped(unread.name()), unread.partitioner(), hint);
        } else if (warning instanceof ShuffleWarning.CountAssumed assumed) {
            return Message.of(
                    "%s are assumed. Where keys fall depends on that number, so pass the job's own with %s.",
                    Figures.count(assumed.count(), assumed.unit()), Setting.REDUCERS);
        } else if (warning instanceof ShuffleWarning.WideSeparator wide) {
            return Message.of(
                    "With a separator of several bytes (%s), Hadoop misplaces every field after the first. This is"
                            + " simulated as Hadoop does it.",
                    Printable.quoted(wide.separator()));
        } else if (warning instanceof ShuffleWarning.CountChangesHash change) {
            return Message.of(
                    "%s holds only while %s picks the count itself. Fixing it with %s changes the hash to %s.",
                    change.hash(), change.engine(), change.property(), change.otherHash());
        } else if (warning instanceof ShuffleWarning.TooFewSamples few) {
            return sampler(
                    few.sampling(),
                    "would draw only about " + Figures.count((double) few.drawn(), "key") + ", too few for "
                            + few.reducers() + " reducers, and fail the job");
        } else if (warning instanceof ShuffleWarning.DuplicateSplitPoint duplicate) {
            return sampler(
                    duplicate.sampling(),
                    "would write " + duplicate.point().quoted()
                            + " as a duplicate split point, and the job would fail with \"Split points are out of"
                            + " order\"");
        }
        throw WarningWords.unworded(warning);
    }

    private static Message sampler(Sampling sampling, String fault) {
        return Message.of(
                "Hadoop's RandomSampler(%s, %s) %s. These figures are for valid points, which analyze %s saves.",
                Figures.decimal(sampling.frequency(), 9), sampling.maxSamples(), fault, Setting.WRITE_PARTITION_FILE);
    }
}
