package io.skewscope.report.findings;

import io.skewscope.advice.tune.Candidate;
import io.skewscope.advice.tune.CountAdvice;
import io.skewscope.advice.tune.Sweep;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Labels;
import io.skewscope.command.result.TuneResult;
import io.skewscope.engine.Engine;
import io.skewscope.model.time.CostModel;
import io.skewscope.model.time.TimeBasis;
import java.util.ArrayList;
import java.util.List;

/** Puts the reasons for a reducer count into words. */
public final class CountWords {
    private CountWords() {}

    public static String why(TuneResult result) {
        if (result.whyKept() != null) {
            return "Keep the job's own count, since another would change its result: "
                    + result.whyKept().text(Labels::of) + ".";
        }
        CountAdvice advice = result.advice();
        Candidate chosen = result.recommended();
        CostModel cost = result.pricing().cost();
        CountAdvice.Floor floor = advice.floor();
        boolean assumed = cost.basis() == TimeBasis.ASSUMED;
        return (assumed ? "It runs" : "It takes " + Figures.duration(chosen.makespanSeconds())) + " in "
                + Figures.count(cost.waves(chosen.reducers()), "wave") + " on "
                + Figures.count(cost.slots(), "slot") + ". " + reason(advice, result.engine())
                + (floor == null
                        ? ""
                        : " Key " + floor.key().quoted() + " takes "
                                + (assumed
                                        ? Figures.percent(floor.seconds() / chosen.makespanSeconds()) + " of that time"
                                        : Figures.duration(floor.seconds()))
                                + " alone, so no count will help beyond that.");
    }

    private static String reason(CountAdvice advice, Engine engine) {
        Sweep.Outcome outcome = advice.outcome();
        int max = advice.maxReducers();
        if (advice.noChoice() && max > 1) {
            return "The partitioner is set up for no other count up to " + max + ".";
        }
        if (outcome.sparesTheRest()) {
            return "Fewer would put the other keys behind the hot one, which only splitting it can speed up.";
        }
        String limit = Figures.size(engine.costs().mostTaskBytes());
        if (outcome.recommended().makespanSeconds() == outcome.fastest().makespanSeconds()) {
            return "No count"
                    + (outcome.leastCount() > 1 && outcome.smallEnough()
                            ? " that keeps " + engine.units() + " within " + limit
                            : " up to " + max)
                    + " is 5% faster.";
        }
        return outcome.leastCount() > 1 && outcome.recommended().reducers() == outcome.leastCount()
                ? "Fewer " + engine.units() + " would each get over " + limit + ", and more would gain under 5%."
                : "It is the smallest count" + (outcome.smallEnough() ? "" : " up to " + max)
                        + " within 5% of the best.";
    }

    /** Returns further notes, such as a count to avoid. */
    public static List<String> remarks(TuneResult result) {
        List<String> remarks = new ArrayList<>();
        Candidate full = result.advice().avoid();
        if (full != null) {
            remarks.add("Avoid " + full.reducers()
                    + ", one for each slot: the hash spreads these keys badly over it (imbalance "
                    + Figures.decimal(full.imbalance(), 2) + ", " + Figures.duration(full.makespanSeconds()) + ").");
        }
        if (result.engine().has(Engine.Trait.RUNS_MAP_ONLY) && result.whyKept() == null) {
            remarks.add("A job that only filters or transforms records needs no reducers: set 0.");
        }
        return remarks;
    }

    public static String name(CountAdvice.Rule rule, Engine engine) {
        return switch (rule.thumb()) {
            case ONE_WAVE -> "0.95 x slots";
            case TWO_WAVES -> "1.75 x slots";
            case LARGEST_REDUCERS -> Figures.size(engine.costs().mostTaskBytes()) + " each";
            case SMALLEST_REDUCERS -> Figures.size(engine.costs().leastTaskBytes()) + " each";
        };
    }
}
