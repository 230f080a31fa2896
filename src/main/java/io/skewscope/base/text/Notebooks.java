package io.skewscope.base.text;

import java.util.regex.Pattern;

/** Recognises the notebooks of Jupyter, Databricks and Zeppelin, which users hand over in place of what they show. */
public final class Notebooks {
    public static final String REFUSAL =
            "this is a notebook, which is not read. Paste what df.groupBy(spark_partition_id()).count().show(1000) prints in it into a file,"
                    + " or the table of tasks from Spark's UI, and pass that to `skewscope counters`.";

    private static final Pattern START = Pattern.compile(
            "\\s*(\\{\\s*\"(cells|paragraphs)\"\\s*:\\s*\\[(?s:.*?)\"(cell_type|nbformat|text)\"|\\{(?s:.{0,2000}?)\"(nbformat|kernelspec)\"\\s*:"
                    + "|(#|//|--) Databricks notebook source)");

    private Notebooks() {}

    public static boolean starts(String head) {
        return START.matcher(head).lookingAt();
    }
}
