package io.skewscope.job;

import io.skewscope.engine.PartitionRequest;

/** The user's options for a job that defines its own shuffle, as a jar or a query does. */
public record JobOverrides(PartitionRequest partitioning, ShuffleRequest shuffle, JoinRequest join) {}
