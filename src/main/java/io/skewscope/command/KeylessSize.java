package io.skewscope.command;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.advice.tune.LoadModel;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.history.run.HadoopCounter;
import io.skewscope.history.run.StageRun;
import io.skewscope.job.ShuffleRequest;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.load.Spread;
import io.skewscope.model.load.TaskMetrics;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Estimates the load of a stage whose keys are unknown, from its shuffle's size or else from an earlier run. */
final class KeylessSize {
    private KeylessSize() {}

    static LoadModel of(@Nullable Double shuffleBytes, Optional<StageRun> run, ShuffleRequest shuffle, LoadUnit unit) {
        if (shuffle.combiner()) {
            throw new UserException(
                    "What a combiner saves depends on the keys. Pass the job's input, or leave out %s and give the"
                            + " size after it.",
                    Setting.COMBINER);
        }
        return shuffleBytes != null ? ofBytes(shuffleBytes, shuffle, unit) : ofRun(run.orElseThrow(), shuffle, unit);
    }

    private static LoadModel ofBytes(double shuffleBytes, ShuffleRequest shuffle, LoadUnit unit) {
        if (unit == LoadUnit.RECORDS) {
            throw new UserException(
                    "With %s the records are unknown. Give %s as a size, such as 20MB/s.",
                    Setting.SHUFFLE_BYTES, Setting.RATE);
        }
        if (shuffle.totalRecords() != null) {
            throw new UserException(
                    "With %s the records are unknown, so %s can't scale it. Use %s.",
                    Setting.SHUFFLE_BYTES, Setting.TOTAL_RECORDS, Setting.SCALE);
        }
        double bytes = requireNonNullElse(shuffle.scale(), 1.0) * shuffleBytes / shuffle.compressionRatio();
        return LoadModel.even(bytes, bytes);
    }

    private static LoadModel ofRun(StageRun run, ShuffleRequest shuffle, LoadUnit unit) {
        if (shuffle.compressionRatio() != 1) {
            throw new UserException(
                    "That run's bytes are as it shuffled them, compressed or not. Leave out %s, or pass %s as well.",
                    Setting.COMPRESSION_RATIO, Setting.SHUFFLE_BYTES);
        }
        Long records = run.total(TaskMetrics::records, HadoopCounter.REDUCE_INPUT_RECORDS);
        Long bytes = run.total(TaskMetrics::bytes, HadoopCounter.REDUCE_SHUFFLE_BYTES);
        Long load = unit == LoadUnit.RECORDS ? records : bytes;
        if (load == null) {
            throw new UserException(
                    "That run does not give the job's whole size. Pass %s as well.", Setting.SHUFFLE_BYTES);
        }
        double scale = requireNonNullElse(shuffle.scale(), 1.0);
        Long wanted = shuffle.totalRecords();
        if (wanted != null) {
            if (records == null || records == 0) {
                throw new UserException(
                        "That run gives no records, so %s can't scale it. Use %s.",
                        Setting.TOTAL_RECORDS, Setting.SCALE);
            }
            scale = wanted / (double) records;
        }
        double factor = scale;
        Double scaledBytes = bytes == null ? null : scale * bytes;
        return run.phase()
                .all(task -> task.load(unit))
                .filter(loads -> Spread.of(loads)
                        .filter(spread -> spread.isHeavy(spread.heaviest()))
                        .isPresent())
                .map(loads -> LoadModel.ofRun(
                        Arrays.stream(loads).map(each -> factor * each).toArray(), scaledBytes))
                .orElseGet(() -> LoadModel.even(factor * load, scaledBytes));
    }
}
