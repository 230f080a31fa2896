package io.skewscope.base.guard;

/** Something that the user lets their program do, which the guard would otherwise stop. */
public enum Allowance {
    /** Open connections of its own. */
    NETWORK,
    /** Start processes and load native libraries where the system can't contain them. */
    PROCESSES
}
