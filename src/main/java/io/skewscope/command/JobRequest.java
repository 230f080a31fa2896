package io.skewscope.command;

import io.skewscope.input.InputRequest;
import io.skewscope.partition.PartitionRequest;

/** A job to simulate: its input, its partitioning, its shuffle and its cluster. */
public record JobRequest(InputRequest input, PartitionRequest partitioning, ShuffleRequest shuffle, TimeRequest time) {}
