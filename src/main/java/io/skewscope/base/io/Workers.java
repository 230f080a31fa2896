package io.skewscope.base.io;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs work on as many cores as the heap has room for, and rethrows the first failure. */
public final class Workers {
    /** The heap that one worker may need for its table, its buffers and its share of the counts. */
    private static final long HEAP_FOR_EACH = 96L << 20;

    private Workers() {}

    public static int count() {
        Runtime runtime = Runtime.getRuntime();
        return (int) Math.max(1, Math.min(runtime.availableProcessors(), runtime.maxMemory() / HEAP_FOR_EACH));
    }

    public static <T> void forEach(List<T> items, Consumer<T> action) {
        fold(items, () -> action, Consumer::accept);
    }

    /** For work that waits rather than computes, and so has its own number of threads. */
    public static <T> void forEach(int threads, List<T> items, Consumer<T> action) {
        fold(threads, items, () -> action, Consumer::accept);
    }

    /** Shares the items among workers, each of which folds its items into its own state. Returns the states. */
    public static <T, S> List<S> fold(List<T> items, Supplier<S> newState, BiConsumer<S, T> step) {
        return fold(count(), items, newState, step);
    }

    private static <T, S> List<S> fold(int threads, List<T> items, Supplier<S> newState, BiConsumer<S, T> step) {
        AtomicInteger next = new AtomicInteger();
        return run(Math.max(1, Math.min(threads, items.size())), () -> {
            try {
                S state = newState.get();
                for (int item = next.getAndIncrement(); item < items.size(); item = next.getAndIncrement()) {
                    step.accept(state, items.get(item));
                }
                return state;
            } finally {
                next.set(items.size());
            }
        });
    }

    /** Runs the work once on each of {@code threads} threads, including this one, and waits for all. */
    public static <S> List<S> run(int threads, Supplier<S> work) {
        List<S> results = Collections.synchronizedList(new ArrayList<>());
        AtomicReference<Throwable> failure = new AtomicReference<>();
        Runnable task = () -> {
            try {
                results.add(work.get());
            } catch (RuntimeException | Error e) {
                failure.compareAndSet(null, e);
            }
        };
        List<Thread> others = new ArrayList<>();
        while (others.size() < threads - 1) {
            Thread thread = new Thread(task, "worker-" + others.size());
            thread.setDaemon(true);
            thread.start();
            others.add(thread);
        }
        task.run();
        try {
            for (Thread thread : others) {
                thread.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted", e);
        }
        Throwable failed = failure.get();
        if (failed != null) {
            throw unchecked(failed);
        }
        return results;
    }

    /** Returns another thread's failure as an exception to throw on this thread. An {@code Error} is thrown at once. */
    public static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException same ? same : new IllegalStateException(failure);
    }
}
