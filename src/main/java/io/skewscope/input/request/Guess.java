package io.skewscope.input.request;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Message;
import io.skewscope.base.text.TypedNumbers;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A choice between two readings of a file. It stands if the other reading gives the same verdict and the same hot key.
 *
 * @param taken what was done, for the report's footer
 * @param rival the option that gives the other reading, or null if there is none to weigh
 * @param question the error, should the readings differ. It names the option for each.
 * @param records the most records that one reading has and the other lacks
 */
public record Guess(Message taken, @Nullable Argument rival, Message question, long records) implements Serializable {
    public static final long ALL_RECORDS = TypedNumbers.MAX_WHOLE;

    public static Guess note(Message taken) {
        return new Guess(taken, null, taken, 0);
    }

    public Guess about(long others) {
        return new Guess(taken, rival, question, Math.min(ALL_RECORDS, others));
    }

    /** Keeps the first of each kind of guess, with the records of all of that kind. */
    public static List<Guess> merged(Stream<Guess> guesses) {
        Map<String, Guess> kinds = new LinkedHashMap<>();
        guesses.forEach(guess -> kinds.merge(
                guess.taken.template() + guess.rival,
                guess,
                (first, next) -> first.about(first.records + next.records)));
        return List.copyOf(kinds.values());
    }
}
