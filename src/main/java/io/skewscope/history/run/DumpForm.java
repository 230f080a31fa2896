package io.skewscope.history.run;

/** The forms of dump, from the most informative to the least. */
public enum DumpForm {
    JHIST("job history"),
    SPARK("Spark event log"),
    TEZ("Tez history"),
    REST("history server replies"),
    JSON_HISTORY("JSON history"),
    TABLE("table"),
    TEXT_HISTORY("text history"),
    CONSOLE("console log"),
    SPARK_DRIVER("Spark driver's log"),
    TEZ_SUMMARY("summary of Hive's vertices");

    public static final String READ =
            "Read are: .jhist files, `mapred job -history all` as JSON or text, history server replies or a job's"
                    + " URL there,"
                    + " console logs, `mapred job -status`, Spark event logs and drivers' logs, Tez histories, and a table of"
                    + " tasks, typed or pasted.";

    private final String description;

    DumpForm(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }

    public boolean isTez() {
        return this == TEZ || this == TEZ_SUMMARY;
    }
}
