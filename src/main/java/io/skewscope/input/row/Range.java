package io.skewscope.input.row;

/** A range of bytes in a stored file, with an exclusive end. A record belongs to the range in which it starts. */
public record Range(long start, long end) {
    public static final Range ALL = new Range(0, Long.MAX_VALUE);

    public boolean contains(long position) {
        return position >= start && position < end;
    }
}
