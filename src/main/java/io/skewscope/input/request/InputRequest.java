package io.skewscope.input.request;

import java.io.Serializable;
import java.util.List;

/** The files to read, the columns to take, and the options for parsing text. */
public record InputRequest(List<String> paths, Selection selection, TextOptions text) implements Serializable {
    public InputRequest withPaths(List<String> others) {
        return new InputRequest(others, selection, text);
    }

    public InputRequest withSelection(Selection other) {
        return new InputRequest(paths, other, text);
    }
}
