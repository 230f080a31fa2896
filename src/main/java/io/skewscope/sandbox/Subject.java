package io.skewscope.sandbox;

import java.util.Set;

/** The one table of what each source of a user's code may do. None may change a file outside the scratch folder. */
public enum Subject {
    /** A partitioner, a key class or a comparator, which is called in Skewscope's own JVM. */
    CLASSES(Allowance.NETWORK, Allowance.PROCESSES),
    /** A driver and its tasks, in a JVM of their own. */
    JOB(Allowance.NETWORK, Allowance.PROCESSES),
    /** A reducer that is given samples, whose results must reach no one. */
    SAMPLES(Allowance.PROCESSES),
    /** The functions that a query calls, inside Spark. */
    FUNCTIONS(Allowance.NETWORK, Allowance.PROCESSES);

    /** What the user can allow it. Without that leave it may do none of it. */
    @SuppressWarnings("ImmutableEnumChecker") // Set.of gives an immutable set.
    final Set<Allowance> mayBeAllowed;

    Subject(Allowance... mayBeAllowed) {
        this.mayBeAllowed = Set.of(mayBeAllowed);
    }
}
