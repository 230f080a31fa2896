package io.skewscope.base;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.Run;
import io.skewscope.job.jar.JobJars;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads and guards a real S3 server on this machine, through Hadoop's own connector. */
class ObjectStoreIT {
    private static final String SECRET = "secret-of-this-test";
    private static final Path JARS = Path.of("target/test-jars").toAbsolutePath();
    private static final Pattern OF_THE_SDK =
            Pattern.compile(".*(amazon|reactive-streams|httpclient|httpcore|commons-logging|commons-lang3).*");

    @TempDir
    static Path folder;

    private static Path bucket;
    private static Process server;
    private static int port;

    @BeforeAll
    static void startServer() throws Exception {
        bucket = Files.createDirectories(folder.resolve("store/shop"));
        Path settings = Files.writeString(folder.resolve("s3proxy.conf"), """
                s3proxy.endpoint=http://127.0.0.1:0
                s3proxy.authorization=aws-v2-or-v4
                s3proxy.identity=tester
                s3proxy.credential=%s
                s3proxy.ignore-unknown-headers=true
                jclouds.provider=filesystem
                jclouds.filesystem.basedir=%s
                """.formatted(SECRET, bucket.getParent()));
        server = JobJars.java(
                        folder, "-DLOG_LEVEL=debug", "-jar", JARS.resolve("s3proxy.jar"), "--properties", settings)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        Pattern started = Pattern.compile("Started ServerConnector.*127.0.0.1:(\\d+)");
        while (port == 0) {
            assertThat(server.isAlive()).as(log()).isTrue();
            Thread.sleep(100);
            port = started.matcher(log())
                    .results()
                    .mapToInt(line -> Integer.parseInt(line.group(1)))
                    .findFirst()
                    .orElse(0);
        }
        fill();
    }

    private static void fill() throws Exception {
        copy(Run.ORDERS, "orders.csv");
        copy("sample-data/orders-skewed.jhist", "runs/orders.jhist");
        copy("sample-data/spark/join-log.gz", "runs/join-log.gz");
        for (int day = 10; day < 40; day++) {
            copy("sample-data/orders.parquet", "daily/day=" + day + "/part-0.parquet");
        }
        copy(Run.ORDERS, "daily/_temporary/0/part-1.csv");
        copy("sample-data/orders.parquet", "delta/part-0.parquet");
        copy(Run.ORDERS, "delta/_delta_log/0.json");
    }

    @AfterAll
    static void stopServer() throws InterruptedException {
        server.destroyForcibly().waitFor();
    }

    private static void copy(String file, String key) throws Exception {
        String path = "/shop/" + key.replace("=", "%3D");
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC));
        Mac signer = Mac.getInstance("HmacSHA1");
        signer.init(new SecretKeySpec(SECRET.getBytes(UTF_8), "HmacSHA1"));
        byte[] signature = signer.doFinal(("PUT\n\n\n" + date + "\n" + path).getBytes(UTF_8));
        HttpResponse<String> reply = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                                .headers(
                                        "Date",
                                        date,
                                        "Authorization",
                                        "AWS tester:" + Base64.getEncoder().encodeToString(signature))
                                .PUT(HttpRequest.BodyPublishers.ofFile(Path.of(file)))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    }

    private static String log() throws IOException {
        return Files.readString(folder.resolve("log"));
    }

    private static List<String> connector() {
        return Stream.concat(
                        Stream.of(
                                JARS.resolve("hadoop-aws.jar").toString(),
                                JARS.resolve("analyticsaccelerator.jar").toString()),
                        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                                .filter(OF_THE_SDK.asMatchPredicate()))
                .toList();
    }

    /** The settings go after the first word, since a jar's own words come last. */
    private static Run run(Map<String, String> environment, Object first, Object... rest) throws Exception {
        List<String> settings = Stream.of(
                        "endpoint=http://127.0.0.1:" + port,
                        "endpoint.region=us-east-1",
                        "path.style.access=true",
                        "aws.credentials.provider=org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                        "access.key=tester",
                        "secret.key=" + SECRET,
                        "multipart.uploads.enabled=false",
                        "create.conditional.enabled=false")
                .flatMap(setting -> Stream.of("-D", "fs.s3a." + setting))
                .toList();
        ProcessBuilder command = Run.jar(List.of(), first, settings, rest);
        command.environment().keySet().removeAll(Set.of("HADOOP_HOME", "HADOOP_CLASSPATH"));
        command.environment().putAll(environment);
        Run run = Run.process(command);
        assertThat(run.out() + run.err()).doesNotContain(SECRET);
        return run;
    }

    private static Run run(Object first, Object... rest) throws Exception {
        return run(Map.of("HADOOP_CLASSPATH", String.join(File.pathSeparator, connector())), first, rest);
    }

    private static Map<String, String> home() throws IOException {
        Path home = Files.createTempDirectory(folder, "hadoop");
        for (String jar : connector()) {
            FileUtils.copyFileToDirectory(
                    new File(jar), home.resolve("share/hadoop/tools/lib").toFile());
        }
        return Map.of("HADOOP_HOME", home.toString());
    }

    @Test
    void aMissingConnectorIsNamed() throws Exception {
        assertThat(run(Map.of(), "columns", "s3a://shop/orders.csv").err())
                .contains("hadoop-aws", "HADOOP_CLASSPATH", "S3AFileSystem");
        assertThat(run(Map.of("HADOOP_CLASSPATH", connector().get(0)), "columns", "s3a://shop/orders.csv")
                        .err())
                .contains("HADOOP_CLASSPATH", "software");
    }

    @Test
    void dataGivesWhatItsLocalCopyGivesAndItsProfileCanBeStored() throws Exception {
        run("profile", "s3a://shop/orders.csv", "-k", "city", "-o", "s3a://shop/kept/orders.profile")
                .succeeded();
        assertThat(run(home(), "s3a://shop/kept/orders.profile", "-r", 6, "--format", "json")
                        .succeeded()
                        .json()
                        .get("partitions"))
                .isEqualTo(
                        Run.report("analyze", Run.ORDERS, "-k", "city", "-r", 6).get("partitions"));
    }

    @Test
    void aTreeIsListedInOneCallAndTheRootIsLeftAlone() throws Exception {
        int before = log().length();
        JsonNode report = run("analyze", "s3a://shop/daily", "-k", "day", "-r", 6, "--format", "json")
                .succeeded()
                .json();
        assertThat(report.get("distinctKeys").asInt()).isEqualTo(30);
        List<String> listings = log().substring(before)
                .lines()
                .filter(line -> line.contains("request:") && line.contains("list-type"))
                .toList();
        assertThat(listings)
                .isNotEmpty()
                .hasSizeLessThan(20)
                .noneMatch(line -> line.contains("day%3D"))
                .allMatch(line -> line.matches(".*prefix=[\\w.].*"));
        assertThat(run("columns", "s3a://shop/delta").err()).contains("a Delta table");
    }

    @Test
    void runsAreRead() throws Exception {
        assertThat(run("s3a://shop/runs", "--format", "json")
                        .succeeded()
                        .json()
                        .get("totalRuns")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void aJarReadsTheStoreAndChangesNothingThere() throws Exception {
        Path jar = JobJars.build(folder, JobJars.SOURCES);
        copy(Run.ORDERS, "out/part-r-00000");
        Collection<File> before = FileUtils.listFiles(bucket.toFile(), null, true);
        List<Object> job =
                List.of("--format", "json", "--jar", jar, "--", "OnAStore", "s3a://shop/orders.csv", "s3a://shop/out");
        assertThat(Run.loads(run(home(), "analyze", job, "shared").succeeded().json()))
                .containsExactly(20_001L);
        for (String change : List.of("delete", "build", "upload")) {
            Run stopped = run("analyze", job, change);
            assertThat(stopped.exitCode()).isEqualTo(2);
            assertThat(stopped.err()).contains("OnAStore.java:", "s3a://shop/out");
        }
        assertThat(FileUtils.listFiles(bucket.toFile(), null, true)).containsExactlyInAnyOrderElementsOf(before);
        assertThat(bucket.resolve("out/part-r-00000")).hasSameBinaryContentAs(Path.of(Run.ORDERS));
    }
}
