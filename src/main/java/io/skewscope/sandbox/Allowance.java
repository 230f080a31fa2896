package io.skewscope.sandbox;

/** Something that the user lets their program do, which the guard would otherwise stop. */
public enum Allowance {
    /** The program may open its own connections. */
    NETWORK,
    /** The program may start processes and load native libraries where the system can't contain them. */
    PROCESSES
}
