package io.skewscope.report.findings;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Labels;
import io.skewscope.base.text.Shell;
import io.skewscope.command.result.Caveat;
import io.skewscope.job.Origin;

/** Puts into words the caveats on how far an answer can be trusted. */
final class CaveatWords {
    private CaveatWords() {}

    static Message of(Caveat caveat) {
        if (caveat instanceof Caveat.Limitation plain) {
            return of(plain);
        } else if (caveat instanceof Caveat.UndeclaredNull hot) {
            return Message.of(
                    "The hot key %s is taken as ordinary text. If it stands for a missing value, pass %s %s.",
                    hot.key().quoted(), Setting.NULL, Shell.word(hot.key().text()));
        } else if (caveat instanceof Caveat.SplitsKeys splits) {
            return Message.of(
                    "%s sends some keys to more than one reducer, so their results must be merged. `skewscope"
                            + " check` names them.",
                    splits.partitioner());
        } else if (caveat instanceof Caveat.NotSurveyed gap) {
            return Message.of("Runs may be missing. %s", gap.why());
        } else if (caveat instanceof Caveat.PinnedKeyAbsent pin) {
            return Message.of(
                    "No record has the pinned key %s. Check its spelling.",
                    pin.key().quoted());

        } else if (caveat instanceof Caveat.Adaptive adaptive) {
            return RemarkWords.of(adaptive.remark());
        } else if (caveat instanceof Caveat.ReplayDiffers replay && replay.keysFrom() instanceof Origin.Maps) {
            return Message.of(
                    "The maps give the run's records for only %s of %s, so no key is blamed. Check that the jar, its arguments and its input are those of that run; a combiner can also differ between runs.",
                    replay.matching(),
                    Figures.count(replay.compared(), replay.engine().unit()));
        } else if (caveat instanceof Caveat.ReplayDiffers replay && replay.ofQuery()) {
            return Message.of(
                    "The replay gives the run's records for only %s of %s, so no key is blamed. Check that the tables are as they were. If the query filters or aggregates them, pass it with %s.",
                    replay.matching(), Figures.count(replay.compared(), "task"), Setting.SQL);
        } else if (caveat instanceof Caveat.ReplayDiffers replay) {
            return Message.of(
                    "The data gives the run's records for only %s of %s, so no key is blamed. Check the input, %s,"
                            + " %s and %s; a mapper that filters, or a combiner, also changes the counts.",
                    replay.matching(),
                    Figures.count(replay.compared(), replay.engine().unit()),
                    Setting.KEY,
                    Setting.KEY_TYPE,
                    Setting.PARTITIONER);
        }
        return ofCounts(caveat);
    }

    private static Message ofCounts(Caveat caveat) {
        if (caveat instanceof Caveat.SimulatedWithOtherHash other) {
            return Message.of(
                    "These counts are simulated with %s, the hash that will apply once you set one.", other.hash());
        } else if (caveat instanceof Caveat.NoCountFits group) {
            return Message.plain("The job would fail at any count. "
                    + MemoryWords.of(group.key(), group.neededBytes(), group.heap())
                            .message());
        } else if (caveat instanceof Caveat.Unwritable remedy) {
            return Message.of(
                    "%s would be faster, but can't be written safely here: %s.",
                    Labels.of(remedy.remedy()), remedy.why());
        } else if (caveat instanceof Caveat.FailingCounts failing) {
            return Message.of(
                    "Left out %s at which the job would fail. With %s: %s",
                    Figures.count(failing.counts(), "count"),
                    failing.first(),
                    failing.failure().finding());
        } else if (caveat instanceof Caveat.ReducersTooLarge large) {
            return Message.of(
                    "No count up to %s keeps the mean reducer within 5 GB. Raise %s if you can.",
                    large.maxReducers(), Setting.MAX_REDUCERS);
        } else if (caveat instanceof Caveat.SearchStopped search) {
            return Message.of(
                    "The search stopped after %s; another may be a little faster. %s narrows it.",
                    Figures.count(search.counts(), "count"), Setting.MAX_REDUCERS);
        }
        throw WarningWords.unworded(caveat);
    }

    private static Message of(Caveat.Limitation caveat) {
        return switch (caveat) {
            case NOISE_MAY_BE_FIXED ->
                Message.of("Sampling noise can explain this imbalance, so a remedy may fix nothing real. Use a"
                        + " larger sample.");

            case COMBINER_NEEDS_MAPS ->
                Message.of(
                        "A combiner was not simulated, since counts alone don't give the number of maps. Pass %s.",
                        Setting.MAPS);
            case HOT_ON_OTHER_SIDE ->
                Message.of(
                        "The hot key's records are on the other side, and only the input's can be split. Swap the two, which an inner join allows.");
            case NULLS_ARE_FILTERED ->
                Message.of(
                        "That %s has nothing to work on: the engine filters this join's null keys out by itself.",
                        Setting.REMEDY);
            case OTHER_SIDE_HAS_NO_SIZE ->
                Message.of(
                        "map-join was not simulated, since counts alone don't give the other side's size. Pass its rows, or %s.",
                        Setting.VALUE_BYTES);
            case EVEN_SPREAD_ASSUMED ->
                Message.of("Without the keys, the load is assumed to spread evenly. A hot key would undo this.");
            case NOTHING_TO_PROVE ->
                Message.of(
                        "Nothing was run, since no remedy is recommended. To prove one all the same, name it with %s.",
                        Setting.REMEDY);
            case STATE_IS_UNKNOWN ->
                Message.of(
                        "Samples could not show whether the reducer carries state from key to key, as for a top ten. If it does, keep the job's own count.");
            case ONE_FILE_WAS_IN_ORDER ->
                Message.of(
                        "One reducer writes all keys in order, and several do not. If that order matters, `skewscope fix` with %s total-order keeps it.",
                        Setting.REMEDY);
            case HOT_ON_UNPRESERVED_SIDE ->
                Message.of(
                        "The hot key's records are on the side that this join does not preserve, which no remedy here can split.");
            case ONE_SLOT ->
                Message.of(
                        "There is one slot, as %s is 1, so no more reducers can run at once. Say how many can with %s.",
                        Setting.REDUCERS, Setting.SLOTS);
            case SAMPLE_FAVOURS_FEW ->
                Message.of("In a sample, chance adds imbalance, most of all at high counts. A larger sample may"
                        + " favour a higher count.");
            case FILE_FIXES_COUNT ->
                Message.of("The partition file fixes the count. Leave it out to try others, each with its own split"
                        + " points.");
            case RENUMBERED_NOT_REPLAYED ->
                Message.of(
                        "Adaptive execution renumbered this stage's tasks and the log has no hash of them, so %s can't be matched to them, and no"
                                + " key is named.",
                        Setting.DATA);
            case BATCHES_NOT_REPLAYED ->
                Message.of("PySpark's batches and its hash of an RDD's keys can't be replayed, so no key is named.");
            case MATCHED_BY_SIZE ->
                Message.of(
                        "The maps aggregated their rows, so the data can't match the tasks record for record. The key is named by its size and place; %s matches exactly.",
                        Setting.SQL);
            case NO_KEYS_TO_REPLAY ->
                Message.of(
                        "This stage is not partitioned by a hash of keys, so none is named. %s picks another.",
                        Setting.STAGE);
            case COUNT_IS_UNKNOWN ->
                Message.of(
                        "The dump does not give the number of reducers, so no key is named. Pass it with %s.",
                        Setting.REDUCERS);
            case REPLAY_IS_UNCHECKED ->
                Message.of(
                        "No task's records are known, so nothing confirms that this is the job's input, key and partitioner.");
            case NOTHING_TO_REPLAY ->
                Message.of("The dump has no reducer's records to match %s against, so no key is named.", Setting.DATA);
        };
    }
}
