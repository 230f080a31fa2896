package io.skewscope.model.plan;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A job's stages, the worst first. Predictions and finished runs are ranked by this one class. */
public final class StageRanking {
    private final List<StageSummary> worstFirst;

    /** Stages that are equally bad stay in the order that they are given in. */
    public StageRanking(List<StageSummary> stages) {
        worstFirst = stages.stream()
                .sorted(Comparator.comparingDouble(stage -> -stage.loss().weight()))
                .toList();
    }

    public List<StageSummary> worstFirst() {
        return worstFirst;
    }

    public boolean isEmpty() {
        return worstFirst.isEmpty();
    }

    /**
     * Returns the stage whose id or name is {@code wanted}, or the worst stage if that is null. A part of a name
     * selects the worst stage that matches; {@code source} names the job or dump in the error.
     */
    public StageSummary choose(@Nullable String wanted, String source) {
        String name = requireNonNullElse(wanted, "").strip().toLowerCase(Locale.ROOT);
        return worstFirst.stream()
                .filter(stage -> wanted == null
                        || name.equals(Integer.toString(stage.id()))
                        || stage.name().equalsIgnoreCase(name))
                .findFirst()
                .or(() -> worstFirst.stream()
                        .filter(stage -> !name.matches("\\d+")
                                && stage.name().toLowerCase(Locale.ROOT).contains(name))
                        .findFirst())
                .orElseThrow(() -> new UserException(
                        "%s: stage %s read no shuffle, was skipped or does not exist. Pass %s with one of %s.",
                        source,
                        Printable.escaped(String.valueOf(wanted)),
                        Setting.STAGE,
                        Printable.list(worstFirst.stream()
                                .map(known -> known.id() + " (" + known.name() + ")")
                                .toList())));
    }
}
