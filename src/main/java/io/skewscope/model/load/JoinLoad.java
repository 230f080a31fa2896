package io.skewscope.model.load;

/** A key's load in a join: the records and bytes that come from the other side, and the rows that the join outputs. */
public record JoinLoad(double otherRecords, double otherBytes, double outputRows) {}
