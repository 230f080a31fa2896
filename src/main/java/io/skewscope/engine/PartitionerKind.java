package io.skewscope.engine;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import java.util.List;

/** A partitioner that an engine has built in. */
public interface PartitionerKind {
    /** Returns the name by which users select this partitioner, such as {@code key-field}. */
    String label();

    Engine engine();

    ShuffleSpec resolve(ShuffleSetup setup);

    default boolean answersTo(String name) {
        return label().equalsIgnoreCase(name.strip());
    }

    /** Returns the error for a key type that the engine may have, but whose hash has not been verified against it. */
    default UserException unproven(String type, List<String> proven) {
        return new UserException(
                "%s has no proven rule for keys of the type %s, and none is guessed. It takes %s; if the job casts"
                        + " the key, name that type with %s.",
                label(), Printable.escaped(type), String.join(", ", proven), Setting.KEY_TYPE);
    }
}
