package io.skewscope.report.findings;

import io.skewscope.advice.remedy.Proof;
import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Labels;
import io.skewscope.command.result.FixResult;
import io.skewscope.command.result.RemedyOption;
import io.skewscope.job.proof.Comparison;
import io.skewscope.job.proof.RealTasks;
import io.skewscope.report.words.Syntax;
import java.util.List;

/** Puts into words what running a remedy showed. */
public final class ProofWords {
    private ProofWords() {}

    /** Returns a paragraph for each proof. The remedy is named unless it is the only one that was run. */
    public static List<String> of(FixResult fixing, Syntax syntax) {
        return fixing.proofs().stream()
                .map(proof ->
                        (fixing.proofs().size() > 1 ? Labels.of(proof.remedy().kind()) + ": " : "")
                                + of(proof, fixing, syntax))
                .toList();
    }

    public static String of(Proof proof, FixResult fixing, Syntax syntax) {
        Comparison runs = proof.runs();
        String difference = runs.firstDifference() == null ? "" : " " + syntax.text(runs.firstDifference());
        String outputs = switch (runs.finding()) {
            case SAME -> "Both runs gave the same " + Figures.count((double) runs.outputRecords(), "record") + ".";
            case DIFFERS -> "The results differ." + difference;
            case VARIES ->
                "The job's own result differs from run to run, so this says nothing of the remedy." + difference;
            case EMPTY -> "Neither run wrote a record, so this says nothing of the remedy.";
            case UNREADABLE -> "The job writes files in a binary format of its own, whose records can't be compared.";
        };
        String sample = runs.isSample() && runs.mapsRun() != null
                ? " They ran only " + Figures.count(runs.mapsRun(), "map") + ", so this holds for that sample."
                : "";
        if (runs.finding() != Comparison.Finding.SAME) {
            return outputs + sample;
        }
        String harm = fixing.option(proof.remedy().kind())
                .map(RemedyOption::harm)
                .map(syntax::text)
                .orElse(null);
        return outputs + sample + " " + (harm == null ? loads(proof, fixing) : "Another input may not: " + harm + ".");
    }

    private static String loads(Proof proof, FixResult fixing) {
        RealTasks after = proof.runs().after();
        if (after == null || proof.outcome() == Proof.Outcome.UNDECIDED) {
            return "But the stage's tasks were not found in both, so the gain is unknown.";
        }
        RealTasks before = proof.runs().before();

        double heaviest = Proof.heaviest(before, proof.unit());
        // A combiner leaves a record for each map, however large the input, so its promise can't be scaled down.
        boolean isComparable = proof.remedy().kind() != RemedyKind.COMBINER
                || !fixing.before().assumptions().shuffle().isSample();
        return "The heaviest task went from " + proof.unit().format(heaviest) + " to "
                + proof.unit().format(Proof.heaviest(after, proof.unit()))
                + (isComparable ? " (promised: " + proof.unit().format(proof.promisedShare() * heaviest) + ")" : "")
                + ", and the slowest from " + Figures.duration(before.slowestSeconds()) + " to "
                + Figures.duration(after.slowestSeconds()) + ".";
    }
}
