package io.skewscope.model.load;

/** What a join adds to a key's figures: the part of them that is its other side's, and the rows that it gives. */
public record JoinLoad(double otherRecords, double otherBytes, double outputRows) {}
