package io.skewscope.job;

import io.skewscope.engine.remedy.Remedy;
import io.skewscope.engine.remedy.RemedyCode;

/**
 * A remedy to run beside the job as it is.
 *
 * @param reducers the number of reducers that the job has as it is
 * @param target the stage that the remedy's code is written for
 * @param keepsOrder whether the job's files are in order from end to end as it is, and so must stay in order
 */
public record ProofRequest(
        CountedStage stage, int reducers, Remedy remedy, RemedyCode.Target target, boolean keepsOrder) {}
