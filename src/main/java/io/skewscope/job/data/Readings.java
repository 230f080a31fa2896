package io.skewscope.job.data;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.input.Input;
import io.skewscope.input.request.Guess;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Holds each guess about an input against the reading that it passed over, and stops where the two differ. */
final class Readings {
    private Readings() {}

    /**
     * Returns if every guess may stand.
     *
     * @param taken the spread of each key that is judged, by an id that is the same in every reading
     * @param read counts the input another way. It is called only for a guess that could matter.
     */
    static void requireSameAnswer(
            List<Guess> guesses,
            Input input,
            Map<Integer, KeySpread> taken,
            Function<Input, Map<Integer, KeySpread>> read) {
        for (Guess guess : guesses) {
            if (guess.rival() == null
                    || taken.values().stream().allMatch(spread -> spread.withstands(guess.records()))) {
                continue;
            }
            if (!input.canBeReopened()) {
                throw unweighed(guess, "A long pipe is read only once");
            }
            Map<Integer, KeySpread> rival = rival(input, guess.rival(), read);
            // Labels of 0 and 1 are no counts: they would stand for fewer records than there are rows.
            boolean isNoCount = guess.rival().setting() == Setting.COUNT
                    && rival.values().stream()
                            .allMatch(other -> other.records()
                                    < taken.values().iterator().next().records());
            if (!isNoCount
                    && taken.entrySet().stream()
                            .anyMatch(own ->
                                    own.getValue().differsFrom(rival.getOrDefault(own.getKey(), own.getValue())))) {
                throw new UserException(guess.question());
            }
        }
    }

    /** Does the same for one key, whose spread is worked out only if there is a guess. */
    static void requireSameSpread(
            List<Guess> guesses, Input input, Supplier<KeySpread> taken, Function<Input, KeySpread> read) {
        if (!guesses.isEmpty()) {
            requireSameAnswer(guesses, input, Map.of(0, taken.get()), other -> Map.of(0, read.apply(other)));
        }
    }

    static UserException unweighed(Guess guess, String why) {
        return new UserException("%s (%s, so the readings were not compared.)", guess.question(), why);
    }

    /** Returns nothing if the file can't be read that way, which leaves the guess as the only reading. */
    private static Map<Integer, KeySpread> rival(
            Input input, Argument option, Function<Input, Map<Integer, KeySpread>> read) {
        try (Input other = input.reopened(input.request().rivalOf(option))) {
            return read.apply(other);
        } catch (UserException e) {
            if (e.getCause() instanceof IOException) {
                throw e;
            }
            return Map.of();
        }
    }
}
