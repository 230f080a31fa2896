package io.skewscope.report.findings;

import static java.util.Objects.requireNonNull;

import io.skewscope.advice.remedy.Proof;
import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Labels;
import io.skewscope.command.result.FixResult;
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
        String sample = runs.isSample()
                ? " They ran only " + Figures.count(requireNonNull(runs.mapsRun()), "map")
                        + ", so this holds for that sample."
                : "";
        if (runs.finding() != Comparison.Finding.SAME) {
            return outputs + sample;
        }
        String harm = new RemedyWords(fixing, syntax).harm(proof.remedy());
        return outputs + sample + " " + (harm == null ? loads(proof, fixing) : "Another input may not: " + harm + ".");
    }

    private static String loads(Proof proof, FixResult fixing) {
        if (proof.outcome() == Proof.Outcome.UNDECIDED) {
            return "But the stage's tasks were not found in both, so the gain is unknown.";
        }
        RealTasks before = proof.runs().before();
        RealTasks after = requireNonNull(proof.runs().after());
        double heaviest = Proof.heaviest(before, proof.unit());
        // A combiner leaves a record for each map, however large the input, so its promise can't be scaled down.
        boolean isComparable = proof.remedy().kind() != RemedyKind.COMBINER
                || !fixing.assumptions().shuffle().isSample();
        return "The heaviest task went from " + proof.unit().format(heaviest) + " to "
                + proof.unit().format(Proof.heaviest(after, proof.unit()))
                + (isComparable ? " (promised: " + proof.unit().format(proof.promisedShare() * heaviest) + ")" : "")
                + ", and the slowest from " + Figures.duration(before.slowestSeconds()) + " to "
                + Figures.duration(after.slowestSeconds()) + ".";
    }
}
