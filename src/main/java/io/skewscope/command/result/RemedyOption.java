package io.skewscope.command.result;

import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.advice.remedy.Safety;
import io.skewscope.advice.remedy.SimulatedRemedy;
import io.skewscope.base.error.Message;
import io.skewscope.base.text.Labels;
import io.skewscope.engine.remedy.CodeFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One remedy that {@code fix} simulated, with all that was found out about it.
 *
 * @param isChosen whether the user named it, or else it is the best legal one that helps
 * @param harm why it is unsafe, or null
 * @param load the busiest slot's load, with the work that the remedy moves into other tasks
 * @param helps whether it saves at least 5% of what the remedies are ranked by
 * @param paysFromRecords the size from which it saves time, or null unless that is above this job's
 * @param code the files that apply it, of which the first is to be pasted; empty unless they are used
 * @param diff the lines that the code changes in the user's own text, or null if the job has no such text
 */
public record RemedyOption(
        SimulatedRemedy simulated,
        boolean isChosen,
        Safety safety,
        @Nullable Message harm,
        double load,
        boolean helps,
        @Nullable Long paysFromRecords,
        boolean isWritable,
        List<CodeFile> code,
        @Nullable List<String> diff) {
    public RemedyOption with(List<CodeFile> files, List<String> changedLines) {
        return new RemedyOption(
                simulated, isChosen, safety, harm, load, helps, paysFromRecords, isWritable, files, changedLines);
    }

    public RemedyKind kind() {
        return simulated.kind();
    }

    public String label() {
        return Labels.of(kind());
    }

    public double makespanSeconds() {
        return simulated.makespanSeconds();
    }
}
