package io.skewscope.base.io;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** A way to change a file. */
public enum FileChange {
    WRITE("write"),
    /** Makes a file, a folder or a link, and fails if there is one. */
    CREATE("create"),
    DELETE("delete"),
    MOVE("move"),
    /** Replaces the target of a move or a copy. */
    REPLACE("write"),
    /** Makes a hard link, through which the file could be written later. */
    LINK("link to"),
    /** Sets a mode, an owner, a time or an attribute. */
    ALTER("change"),
    /** The same for a symbolic link itself, and not for its target. */
    ALTER_LINK("change");

    private final String verb;

    FileChange(String verb) {
        this.verb = verb;
    }

    public String verb() {
        return verb;
    }

    /** Returns whether the change acts on a symbolic link's target rather than on the link. */
    public boolean followsLink() {
        return this == WRITE || this == LINK || this == ALTER;
    }

    /**
     * Returns whether the change would have an effect. Drivers often delete a missing output or create an existing
     * folder, which need not be stopped.
     */
    public boolean wouldAffect(Path file) {
        boolean exists = Files.exists(file, LinkOption.NOFOLLOW_LINKS);
        return switch (this) {
            case WRITE, REPLACE -> true;
            case CREATE -> !exists;
            case DELETE, MOVE, LINK, ALTER, ALTER_LINK -> exists;
        };
    }
}
