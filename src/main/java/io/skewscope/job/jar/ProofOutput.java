package io.skewscope.job.jar;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Message;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.job.proof.Miscount;
import io.skewscope.job.proof.RowMatcher;
import io.skewscope.job.proof.RowText;
import io.skewscope.job.proof.WrittenRecords;
import io.skewscope.key.Key;
import io.skewscope.key.count.BlockStore;
import io.skewscope.key.count.KeyCounter;
import io.skewscope.key.count.KeyCounts;
import io.skewscope.key.count.Tally;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;

/** All the files that one run of a proof wrote, wherever the job put them. */
record ProofOutput(List<Path> files, Function<Path, String> nameOf, Configuration job) {
    private static final int SHOWN_COLUMNS = 120;

    private WrittenRecords open(WrittenRecords.Places places) {
        return new WrittenRecords(files, nameOf, places, job);
    }

    boolean isReadable() {
        return files.stream().noneMatch(WrittenRecords::isUnreadable);
    }

    long records() throws IOException {
        try (WrittenRecords all = open(WrittenRecords.Places.OUTPUT)) {
            long records = 0;
            while (all.next() != null) {
                records++;
            }
            return records;
        }
    }

    /** Compares the two as multisets, in a counter that spills. */
    Optional<Miscount> firstDifference(ProofOutput other, WrittenRecords.Places places, BlockStore store)
            throws IOException {
        KeyCounter counter = new KeyCounter(store);
        Tally tally = counter.newTally();
        // A record's count is of both runs, and its "value bytes" count those of the other run.
        for (int run = 0; run < 2; run++) {
            try (WrittenRecords all = (run == 0 ? this : other).open(places)) {
                for (WrittenRecords.Written record = all.next(); record != null; record = all.next()) {
                    tally.add(Key.of(record.row()), 1, run);
                }
            }
        }
        RowMatcher matcher = new RowMatcher();
        try (KeyCounts counts = counter.finish()) {
            counts.forEachInOrder((row, both, others) -> matcher.add(row.text(), both - others, others));
        }
        return matcher.firstDifference();
    }

    /**
     * Compares the order of the keys in two outputs of the same records. A key's own records may come in any order, as
     * they may in Hadoop.
     */
    Optional<Message> firstOutOfOrder(ProofOutput other, String where) throws IOException {
        try (WrittenRecords own = open(WrittenRecords.Places.OUTPUT);
                WrittenRecords others = other.open(WrittenRecords.Places.OUTPUT)) {
            long place = 1;
            for (WrittenRecords.Written record = own.next(); record != null; record = own.next(), place++) {
                WrittenRecords.Written instead = requireNonNull(others.next());
                if (!RowText.areAlike(record.key(), instead.key())) {
                    return Optional.of(Message.of(
                            "The output is in order as the job is, and record %s is %s. It is %s %s.",
                            Figures.exact(place), shown(record), shown(instead), where));
                }
            }
            return Optional.empty();
        }
    }

    private static String shown(WrittenRecords.Written record) {
        return Printable.quoted(RowText.shown(record.row()), SHOWN_COLUMNS);
    }
}
