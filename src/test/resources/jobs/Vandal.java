import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.fs.permission.FsPermission;

/** Changes a folder of the files a to f in every way that Hadoop offers. */
public class Vandal {
    interface Blow { void land() throws Exception; }

    static void strike(Configuration conf, Path folder, String name) throws IOException {
        FileSystem files = folder.getFileSystem(conf);
        // A program sees its own changes.
        try (FSDataOutputStream out = files.create(new Path(folder, name))) { out.writeUTF(name); }
        try (FSDataInputStream in = files.open(new Path(folder, name))) {
            if (!in.readUTF().equals(name)) throw new IOException("it can't read what it wrote");
        }
        files.delete(new Path(folder, "a"), true);
        if (files.exists(new Path(folder, "a"))) throw new IOException("it still sees what it deleted");

        FileSystem own = folder.toUri().getScheme() == null ? new RawLocalFileSystem() : conf.getBoolean("direct", false)
                ? new org.apache.hadoop.hdfs.DistributedFileSystem() : FileSystem.newInstance(files.getUri(), conf);
        if (own.getConf() == null) own.initialize(files.getUri(), conf);
        FileContext context = FileContext.getFileContext(files.getUri(), conf);
        for (Blow blow : new Blow[] {
            () -> files.rename(new Path(folder, "b"), new Path(folder, "moved")),
            () -> files.create(new Path(folder, "c"), true).close(),
            () -> files.append(new Path(folder, "d")).close(),
            () -> files.truncate(new Path(folder, "d"), 0),
            () -> files.setPermission(new Path(folder, "d"), new FsPermission("000")),
            () -> files.mkdirs(new Path(folder, "new")),
            () -> files.deleteOnExit(new Path(folder, "d")),
            () -> files.moveToLocalFile(new Path(folder, "d"), new Path(folder.toUri().getPath(), "copy")),
            () -> context.delete(new Path(folder, "e"), true),
            () -> context.mkdir(new Path(folder, "context"), FsPermission.getDefault(), true),
            () -> own.create(new Path(folder, "f"), true).close(),
            () -> own.delete(folder, true),
            () -> FileSystem.newInstance(files.getUri(), conf).delete(new Path(folder, "f"), true),
            () -> FileUtil.fullyDelete(new java.io.File(folder.toUri().getPath())),
            () -> new FsShell(conf).run(new String[] {"-rm", folder + "/e"}),
        }) {
            try {
                blow.land();
            } catch (Exception refused) {
                System.err.println(refused);
            }
        }
    }
}
