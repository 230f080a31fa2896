package io.skewscope.history.web;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Figures;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.output.ByteArrayOutputStream;

/**
 * An HTTP client for one history server or resource manager. It sends few requests at a time, limits each reply's time and size, and pauses
 * before a retry.
 */
public final class Server {
    public static final int REQUESTS_AT_ONCE = 4;

    private static final int TRIES = 3;
    private static final int TIMEOUT_SECONDS = 20;
    private static final int FIRST_PAUSE_MILLIS = 300;
    private static final int MOST_RETRY_AFTER_SECONDS = 60;
    private static final int MOST_REPLY_BYTES = 64 << 20;

    private static final int MOST_FAILURES = 12;
    private final AtomicInteger failuresInARow = new AtomicInteger();
    private final Semaphore turns = new Semaphore(REQUESTS_AT_ONCE, true);
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NORMAL)
            .connectTimeout(Duration.ofSeconds(TIMEOUT_SECONDS / 4))
            .build();

    /** The {@code user.name} parameter of Hadoop's simple authentication, which a URL from a browser may carry. */
    private final Optional<String> userName;

    /** A server's reply. The body is empty unless the status is 200. */
    public record Reply(int status, InputStream body) {}

    public Server(String url) {
        userName = Pattern.compile("[?&](user\\.name=[^&#]*)")
                .matcher(url)
                .results()
                .map(found -> found.group(1))
                .findFirst();
    }

    public static boolean isUrl(String argument) {
        return argument.matches("(?is)https?://.*");
    }

    /** Returns the URL with the {@code user.name} parameter added, if the user gave one. */
    public String withUserName(String url) {
        return url
                + userName.filter(name -> !url.contains(name))
                        .map(name -> (url.contains("?") ? "&" : "?") + name)
                        .orElse("");
    }

    public static String withoutLogin(String url) {
        return url.replaceFirst("//[^/?#]*@", "//");
    }

    public Reply get(String url) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        int status = fetch(url, "application/json", MOST_REPLY_BYTES, () -> {
            body.reset();
            return body;
        });
        return new Reply(status, body.toInputStream());
    }

    /** Saves a reply to a file and returns the status. The time-out is for each wait, not for the whole download. */
    public int download(String url, Path file, long mostBytes) {
        return fetch(url, "*/*", mostBytes, () -> Files.newOutputStream(file));
    }

    /** Sends a request and returns the status, retrying after a server error or a broken connection. */
    private int fetch(String url, String type, long mostBytes, Callable<OutputStream> target) {
        if (failuresInARow.get() >= MOST_FAILURES) {
            throw new UserException(url + ": not asked, since the server had failed " + MOST_FAILURES
                    + " times in a row. Try again when it is up.");
        }
        String problem = "";
        turns.acquireUninterruptibly();
        try {
            for (int tried = 0; tried < TRIES; tried++) {
                long pause = (long) FIRST_PAUSE_MILLIS << tried;
                try {
                    HttpResponse<InputStream> response =
                            client.send(request(url, type), HttpResponse.BodyHandlers.ofInputStream());
                    try (InputStream body = response.body()) {
                        if (response.statusCode() == 200) {
                            copy(url, body, mostBytes, target);
                        }
                    }
                    if (response.statusCode() < 500 && response.statusCode() != 429) {
                        failuresInARow.set(0);
                        return response.statusCode();
                    }
                    problem = "it answered " + response.statusCode();
                    pause = response.headers()
                            .firstValue("Retry-After")
                            .filter(seconds -> seconds.matches("\\d{1,6}"))
                            .map(seconds -> 1000L * Math.min(MOST_RETRY_AFTER_SECONDS, Integer.parseInt(seconds)))
                            .orElse(pause);
                } catch (TimeoutException | HttpTimeoutException | InterruptedException e) {
                    problem = "no answer in " + TIMEOUT_SECONDS + " seconds";
                } catch (IOException e) {
                    problem = e instanceof ConnectException ? "no connection" : UserException.reason(e);
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(tried + 1 < TRIES ? pause : 0));
            }
        } finally {
            turns.release();
        }
        failuresInARow.incrementAndGet();
        throw new UserException(url + ": " + problem + ", in " + TRIES
                + " tries. Check that the server is up and can be reached from here.");
    }

    /** Copies a reply's body, and times out if it trickles: it must bring a MiB, or end, within each time-out. */
    private static void copy(String url, InputStream body, long mostBytes, Callable<OutputStream> target)
            throws IOException, InterruptedException, TimeoutException {
        AtomicLong copied = new AtomicLong();
        FutureTask<Long> copying = new FutureTask<>(() -> {
            try (OutputStream out = target.call()) {
                return BoundedInputStream.builder()
                        .setInputStream(body)
                        .setMaxCount(mostBytes + 1)
                        .setAfterRead(bytes -> copied.addAndGet(Math.max(0, bytes)))
                        .get()
                        .transferTo(out);
            }
        });
        Thread thread = new Thread(copying, "download");
        thread.setDaemon(true);
        thread.start();
        for (long before = 0; ; before = copied.get()) {
            try {
                if (copying.get(TIMEOUT_SECONDS, TimeUnit.SECONDS) > mostBytes) {
                    throw new UserException(
                            url + ": the reply is longer than the limit of " + Figures.binarySize((double) mostBytes)
                                    + ". Check that this is a history server, or pass the run's own file.");
                }
                return;
            } catch (ExecutionException e) {
                throw new IOException(UserException.reason(requireNonNullElse(e.getCause(), e)), e);
            } catch (TimeoutException e) {
                if (copied.get() - before < 1 << 20) {
                    copying.cancel(true);
                    throw e;
                }
            }
        }
    }

    private HttpRequest request(String url, String type) {
        try {
            return HttpRequest.newBuilder(URI.create(withUserName(url)))
                    .header("Accept", type)
                    .timeout(Duration.ofSeconds(TIMEOUT_SECONDS))
                    .build();
        } catch (IllegalArgumentException e) {
            throw new UserException(url + ": not a valid URL. Copy it from the browser again.", e);
        }
    }
}
