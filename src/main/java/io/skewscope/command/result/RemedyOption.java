package io.skewscope.command.result;

import io.skewscope.advice.remedy.Growth;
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
 * @param isChosen whether the user named it, or else it is the fastest legal one and saves at least 5% of the time
 * @param harm why it is unsafe, or null
 * @param payoff its gain if it helps only a larger job, or null
 * @param code the files that apply it, of which the first is to be pasted; empty unless they are used
 * @param diff the lines that the code changes in the user's own text, or null if the job has no such text
 */
public record RemedyOption(
        SimulatedRemedy simulated,
        boolean isChosen,
        Safety safety,
        @Nullable Message harm,
        Growth.@Nullable Payoff payoff,
        boolean isWritable,
        List<CodeFile> code,
        @Nullable List<String> diff) {
    public RemedyOption with(List<CodeFile> files, List<String> changedLines) {
        return new RemedyOption(simulated, isChosen, safety, harm, payoff, isWritable, files, changedLines);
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
