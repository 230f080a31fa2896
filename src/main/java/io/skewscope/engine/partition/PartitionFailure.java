package io.skewscope.engine.partition;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Warning;
import io.skewscope.key.KeyLabel;
import org.jspecify.annotations.Nullable;

/** Signals that the real job would fail in partitioning. */
public final class PartitionFailure extends RuntimeException {
    public enum Kind {
        OUT_OF_RANGE,
        THROWS,
        BAD_SPLIT_POINTS
    }

    private final Kind kind;
    private final @Nullable KeyLabel key;
    private final Message fix;

    public PartitionFailure(Kind kind, @Nullable KeyLabel key, String finding, String fix) {
        this(kind, key, finding, Message.plain(fix));
    }

    public PartitionFailure(Kind kind, @Nullable KeyLabel key, String finding, Message fix) {
        super(finding, null, false, false);
        this.kind = kind;
        this.key = key;
        this.fix = fix;
    }

    public Kind kind() {
        return kind;
    }

    public @Nullable KeyLabel key() {
        return key;
    }

    public String finding() {
        return String.valueOf(getMessage());
    }

    public Message fix() {
        return fix;
    }

    /** Returns a phrase that says when the class failed. The key is null while the class is being set up. */
    public static String on(@Nullable KeyLabel key) {
        return key == null ? " while it is set up" : " on the key " + key.quoted();
    }

    /** Returns this failure as a warning, where it does not affect the job as it was given. */
    public Warning warning(String when) {
        return Warning.of("%s: %s %s", when, finding(), fix());
    }
}
