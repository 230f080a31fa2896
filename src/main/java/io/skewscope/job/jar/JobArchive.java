package io.skewscope.job.jar;

import io.skewscope.base.io.FileTrees;
import io.skewscope.job.jar.child.RunFolder;
import io.skewscope.job.jar.child.SubmittedJob;
import io.skewscope.job.jar.overlay.Changes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Packs a {@link RunFolder} into one archive, together with the class path entries that lie outside it. */
final class JobArchive {
    private JobArchive() {}

    static void write(RunFolder folder, SubmittedJob job, OutputStream out) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(out)) {
            List<String> classpath = new ArrayList<>();
            for (String entry : job.classpathIn(folder)) {
                Path path = Path.of(entry);
                boolean inside = path.startsWith(folder.root());
                classpath.add(
                        inside
                                ? folder.root().relativize(path).toString()
                                : "outside/" + classpath.size() + "/" + path.getFileName());
                if (!inside) {
                    add(path.toRealPath(), classpath.get(classpath.size() - 1), zip);
                }
            }
            folder.put(new SubmittedJob(
                    job.properties(),
                    classpath,
                    job.splits(),
                    job.cache(),
                    job.workingFolder(),
                    new Changes.Notes(job.changes().moves(), List.of())));
            for (Path part : folder.ofTheJob()) {
                add(part, folder.root().relativize(part).toString(), zip);
            }
        }
    }

    private static void add(Path path, String name, ZipOutputStream zip) throws IOException {
        for (Path file : FileTrees.files(path)) {
            zip.putNextEntry(
                    new ZipEntry(Path.of(name).resolve(path.relativize(file)).toString()));
            Files.copy(file, zip);
        }
    }

    static void unpack(InputStream in, RunFolder folder) throws IOException {
        ZipInputStream zip = new ZipInputStream(in);
        for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
            Path file = folder.root().resolve(entry.getName());
            Files.createDirectories(file.resolveSibling(""));
            Files.copy(zip, file);
        }
    }
}
