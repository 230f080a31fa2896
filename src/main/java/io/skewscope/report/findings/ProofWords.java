package io.skewscope.report.findings;

import static java.util.Objects.requireNonNull;

import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.advice.remedy.SimulatedRemedy;
import io.skewscope.base.text.Figures;
import io.skewscope.command.result.FixResult;
import io.skewscope.job.Proof;
import io.skewscope.model.load.Spread;
import io.skewscope.model.load.TaskMetrics;
import io.skewscope.report.words.Syntax;
import java.util.List;

/** Puts into words what running a remedy showed. */
public final class ProofWords {
    private ProofWords() {}

    /** Returns a sentence on the outputs and one on the loads, or nothing if no proof was run. */
    public static List<String> of(FixResult fixing, Syntax syntax) {
        Proof proof = fixing.proof();
        SimulatedRemedy chosen = fixing.chosen();
        if (proof == null || chosen == null) {
            return List.of();
        }
        String records = Figures.count((double) proof.outputRecords(), "record");
        String difference = proof.firstDifference() == null ? "" : " " + syntax.text(proof.firstDifference());
        String outputs = switch (proof.outcome()) {
            case SAME -> "Both runs gave the same " + records + ".";
            case DIFFERS -> "The results differ." + difference;
            case VARIES ->
                "The job's own result differs from run to run, so this says nothing of the remedy." + difference;
        };
        String sample = proof.isSample()
                ? " They ran only " + Figures.count(requireNonNull(proof.mapsRun()), "map")
                        + ", so this holds for that sample."
                : "";
        Proof.Run after = proof.after();
        if (after == null) {
            return List.of(outputs + sample);
        }
        return List.of(
                outputs + sample,
                "The heaviest task went from " + Figures.count(heaviest(proof.before())) + " to "
                        + Figures.count(heaviest(after), "record")
                        + promised(fixing, chosen, proof) + ", and the slowest from "
                        + Figures.duration(proof.before().slowestTaskSeconds())
                        + " to " + Figures.duration(after.slowestTaskSeconds()) + ".");
    }

    private static double heaviest(Proof.Run run) {
        return run.partitionRecords().stream()
                .mapToDouble(records -> records)
                .max()
                .orElse(0);
    }

    /** Gives the simulated heaviest task at the size that was run. */
    private static String promised(FixResult fixing, SimulatedRemedy chosen, Proof proof) {
        Spread simulated =
                chosen.after().all(TaskMetrics::records).flatMap(Spread::of).orElse(null);
        if (simulated == null) {
            return "";
        }
        double ran = proof.before().partitionRecords().stream()
                .mapToDouble(records -> records)
                .sum();
        double scale = fixing.assumptions().shuffle().isSample()
                ? requireNonNull(fixing.before().totalRecords()) / Math.max(1, ran)
                : 1;
        // A combiner leaves a record for each map, however large the input, so its promise can't be scaled down.
        return scale > 1 && chosen.kind() == RemedyKind.COMBINER
                ? ""
                : " (promised: " + Figures.count(simulated.at(simulated.heaviest()) / scale) + ")";
    }
}
