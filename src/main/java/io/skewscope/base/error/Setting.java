package io.skewscope.base.error;

/** Something that a user can set. Errors and findings name these, and only the command line knows their flags. */
public enum Setting {
    ALL,
    ALLOW,
    ALLOW_SPLIT,
    BROADCAST_LIMIT,
    BYTES,
    CALIBRATE,
    CLASSPATH,
    COMBINER,
    COMPRESSION_RATIO,
    COUNT,
    DATA,
    DELIMITER,
    EMIT,
    ENCODING,
    ENGINE,
    ESCAPE,
    EVERY_MATCH,
    FORCE,
    FORMAT,
    HEADER,
    JAR,
    JOB,
    KEY,
    KEY_CLASS,
    KEY_PATTERN,
    KEY_SEPARATOR,
    KEY_TYPE,
    MAP_SAMPLE,
    MAPS,
    MAX_JOBS,
    MAX_REDUCERS,
    MISSING_AS_NULL,
    EMPTY_ROWS,
    KEEP_TOTALS,
    NO_HEADER,
    NULL,
    OPERATION,
    OTHER_KEY,
    OTHER_SIDE,
    PARTITION_FILE,
    PARTITIONER,
    PIN,
    /** One of the job's own properties. */
    PROPERTY,
    PROVE,
    NO_PROVE,
    QUOTE,
    RATE,
    RUN,
    REDUCERS,
    REMEDY,
    SCALE,
    SHUFFLE_BYTES,
    SKIP_BAD_ROWS,
    SLOTS,
    SQL,
    STAGE,
    TASK_OVERHEAD,
    TEMP_DIR,
    TIME_ZONE,
    TOTAL_RECORDS,
    VALUE,
    VALUE_BYTES,
    VAR,
    WRITE_PARTITION_FILE;

    /** Returns this setting as a switch, which has no value. */
    public Argument on() {
        return new Argument(this, null);
    }

    public Argument to(Object value) {
        return new Argument(this, value.toString());
    }
}
