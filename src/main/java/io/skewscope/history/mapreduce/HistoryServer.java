package io.skewscope.history.mapreduce;

import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Progress;
import io.skewscope.base.io.Workers;
import io.skewscope.history.read.RunCatalog;
import io.skewscope.history.read.TaskId;
import io.skewscope.history.web.Server;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fetches a job's replies from a live history server, given any URL of the job there. */
public final class HistoryServer {

    private static final String JOBS = "/ws/v1/history/mapreduce/jobs/";
    private static final Pattern JOB_URL = Pattern.compile(
            "(?i)(https?://)(?:[^/?#]*@)?([^?#]*?)/(?:jobhistory/|ws/v1/history/)([^?#]*)(?:\\?([^#]*))?(?:#.*)?");

    private final String jobId;
    private final String base;

    private final Progress progress;
    private final Server server;

    public HistoryServer(String url, Server server, Progress progress) {
        this.server = server;
        this.progress = progress;
        Matcher parts = JOB_URL.matcher(url.strip());
        Optional<String> id = parts.matches()
                ? TaskId.jobIn(parts.group(3))
                        .or(() -> TaskId.in(parts.group(3)).map(TaskId::jobId))
                : Optional.empty();
        jobId = id.orElseThrow(
                () -> new UserException(Server.withoutLogin(url) + ": this is not a job's URL on the history server."
                        + " Open the job's History link, and pass that: http://HOST:19888/jobhistory/job/job_ID."));
        base = parts.group(1) + parts.group(2) + JOBS + jobId;
    }

    public static boolean isJob(String url) {
        return TaskId.jobIn(url).isPresent() || TaskId.in(url).isPresent();
    }

    public void fetch(RunCatalog catalog) {
        RestReplies.Reply replies = new RestReplies.Reply(catalog, base);
        read(
                replies,
                "",
                get("").orElseThrow(() -> new UserException(base + ": the history server does not know " + jobId
                        + " (404). Check the id; a job shows there only after it ends, and"
                        + " is removed after a week by default.")));
        List<String> paths = new ArrayList<>(List.of("/counters", "/tasks?type=m"));
        if (catalog.wantsConfiguration) {
            paths.add("/conf");
        }
        for (String task :
                get("/tasks?type=r").map(body -> read(replies, "/tasks", body)).orElse(List.of())) {
            paths.add("/tasks/" + task + "/counters");
            paths.add("/tasks/" + task + "/attempts");
        }
        AtomicInteger asked = new AtomicInteger();
        Workers.forEach(Server.REQUESTS_AT_ONCE, paths, path -> {
            asked.incrementAndGet();
            get(path).ifPresent(body -> read(replies, path, body));
            progress.update(() -> "Asking the history server: " + asked.get() + " of " + paths.size());
        });
    }

    private synchronized List<String> read(RestReplies.Reply replies, String path, InputStream body) {
        try {
            return replies.read(body);
        } catch (IOException e) {
            throw new UserException(
                    base + path + ": the reply is not the history server's JSON. If a login page is in the way,"
                            + " save the job with `mapred job -history all " + jobId + " -format json` instead.",
                    e);
        }
    }

    /** Returns the reply's body, or empty for a 404 or if the server refuses the configuration. */
    private Optional<InputStream> get(String path) {
        Server.Reply reply = server.get(base + path);
        if (reply.status() != 200 && reply.status() != 404 && !path.equals("/conf")) {
            throw refused(path, reply.status());
        }
        return reply.status() == 200 ? Optional.of(reply.body()) : Optional.empty();
    }

    private UserException refused(String path, int status) {
        String why = status == 401
                ? "the history server wants a login (401). With simple authentication, add ?user.name=YOU to the"
                        + " URL. With Kerberos"
                : status == 403
                        ? "this user may not see the job (403). As its owner"
                        : "the history server answered " + status + ". Instead";
        return new UserException(base + path + ": " + why + ", run `mapred job -history all " + jobId
                + " -format json -outfile job.json` and pass job.json.");
    }
}
