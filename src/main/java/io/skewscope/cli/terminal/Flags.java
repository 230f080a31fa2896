package io.skewscope.cli.terminal;

import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Labels;
import java.util.Set;

/** Maps each setting to its flag. */
public final class Flags {
    private Flags() {}

    public static String of(Setting setting) {
        return switch (setting) {
            case REDUCERS -> "-r";
            case PROPERTY -> "-D";
            default -> "--" + Labels.of(setting);
        };
    }

    /**
     * Returns whether the option's value names a column or a key. Such a value is echoed as typed, even if it looks
     * like a secret.
     */
    static boolean takesData(String option) {
        return Set.of(
                        "-k",
                        "--key",
                        "--key-pattern",
                        "--other-key",
                        "--pin",
                        "--null",
                        "--allow-split",
                        "--value",
                        "--count",
                        "--bytes")
                .contains(option);
    }
}
