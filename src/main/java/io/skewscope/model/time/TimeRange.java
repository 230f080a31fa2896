package io.skewscope.model.time;

/** The range in which a run's time should fall, given the uncertainty of the calibration. */
public record TimeRange(double lowSeconds, double highSeconds) {
    /** The largest ratio of the upper end to the lower. A wider range would be of no use. */
    private static final double WIDEST = 2.999;

    /** How far the overhead and the work may be from their estimates, as factors. */
    public record Margins(double lowOverhead, double highOverhead, double lowWork, double highWork) {
        public Margins withKnownOverhead() {
            return new Margins(1, 1, lowWork, highWork);
        }
    }

    /**
     * Returns the range around an estimate. The estimate may cover more than the phase with these loads, and the rest
     * is taken to be equally uncertain.
     */
    public static TimeRange of(double[] loads, CostModel cost, Margins margins, double estimate) {
        double usual = cost.makespanSeconds(loads, 1, 1);
        double low = Math.min(
                1,
                usual == 0
                        ? margins.lowWork
                        : cost.makespanSeconds(loads, margins.lowOverhead, margins.lowWork) / usual);
        double high = Math.max(
                1,
                usual == 0
                        ? margins.highWork
                        : cost.makespanSeconds(loads, margins.highOverhead, margins.highWork) / usual);
        double floor = Math.max(low, 1 / WIDEST);
        return new TimeRange(estimate * floor, estimate * Math.min(high, WIDEST * floor));
    }
}
