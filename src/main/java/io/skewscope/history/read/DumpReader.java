package io.skewscope.history.read;

import io.skewscope.base.io.Content;
import java.io.IOException;

/** Reads one form of dump. To support a new form, implement this interface and list the reader in {@code Dumps}. */
public interface DumpReader {
    /**
     * Reads the content into the catalog if it is of this reader's form, and returns whether it was.
     *
     * @param head the start of the content, with one char for each byte
     */
    boolean read(String head, Content content, RunCatalog catalog) throws IOException;

    /** Returns the limit on a dump's uncompressed size, which is far above any real dump of this form. */
    default long mostBytes() {
        return 2L << 30;
    }

    /** Returns whether a job's data may look like this form, so that a fault in it suggests that it is data. */
    default boolean mayTakeData() {
        return false;
    }
}
