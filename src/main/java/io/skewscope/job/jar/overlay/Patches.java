package io.skewscope.job.jar.overlay;

import io.skewscope.sandbox.Patcher;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes copies of a few Hadoop classes that call the {@link HadoopHooks}, to go first on a child JVM's class path.
 * Setting properties is not enough, since drivers set {@code fs.hdfs.impl} and {@code mapreduce.framework.name}
 * themselves.
 */
public final class Patches {

    private static final String HADOOP = "org/apache/hadoop/";
    private static final Type PATH = hadoop("fs/Path");
    private static final Type STRING = Type.getType(String.class);
    private static final Set<String> LOCAL_CHANGES = Set.of(
            "create",
            "createNonRecursive",
            "append",
            "truncate",
            "concat",
            "rename",
            "delete",
            "mkdirs",
            "createSymlink",
            "setOwner",
            "setPermission",
            "setTimes");

    /** What to do to those methods of a class whose names pass the test. */
    private record Rule(String owner, Predicate<String> methods, Patcher.Patch patch) {}

    private Patches() {}

    /** Writes the patched classes. {@code cluster} stands in for the job's cluster, through its static methods {@code connect(Configuration)} and {@code submit(Job)}. */
    public static void writeTo(Path folder, Class<?> cluster) throws IOException {
        List<Rule> rules = List.of(
                new Rule("fs/FileSystem", "createFileSystem"::equals, Patches::overlaid),
                new Rule("fs/AbstractFileSystem", "createFileSystem"::equals, Patches::overlaid),
                new Rule("fs/RawLocalFileSystem", LOCAL_CHANGES::contains, Patches::divertingPaths),
                new Rule(
                        "fs/FileUtil", name -> name.matches("fullyDelete.*|chmod"), method -> divertingFile(method, 0)),
                // Streaming unpacks its files into the working folder.
                new Rule("util/RunJar", "unJar"::equals, method -> divertingFile(method, 1)),
                new Rule(
                        "hdfs/protocolPB/ClientNamenodeProtocolTranslatorPB",
                        nameNodeChanges()::contains,
                        Patches::refused),
                new Rule(
                        "mapreduce/Cluster",
                        name -> name.matches("initialize|close"),
                        method -> connected(method, cluster)),
                new Rule("mapreduce/JobSubmitter", "submitJobInternal"::equals, method -> submitted(method, cluster)),
                // This would fetch the counters only to log them, and for true counters the job would have to run.
                new Rule(
                        "mapreduce/Job",
                        "monitorAndPrintJob"::equals,
                        method -> method.replacedBy(() -> method.code.push(true))),
                new Rule("mapreduce/lib/jobcontrol/JobControl", any -> true, Patches::withShortSleeps));
        for (Rule rule : rules) {
            Path file = folder.resolve(HADOOP + rule.owner + ".class");
            Files.createDirectories(file.resolveSibling(""));
            Files.write(
                    file,
                    Patcher.patched(
                            read(rule.owner),
                            method -> rule.methods.test(method.name) ? rule.patch.apply(method) : method.unchanged()));
        }
    }

    private static Type hadoop(String name) {
        return Type.getObjectType(HADOOP + name);
    }

    private static byte[] read(String name) throws IOException {
        return IOUtils.resourceToByteArray("/" + HADOOP + name + ".class");
    }

    /** Returns the NameNode calls that HDFS does not mark as read-only, except those for delegation tokens. */
    private static Set<String> nameNodeChanges() throws IOException {
        Set<String> changes = new HashSet<>();
        new ClassReader(read("hdfs/protocol/ClientProtocol"))
                .accept(
                        new ClassVisitor(Opcodes.ASM9) {
                            @Override
                            public MethodVisitor visitMethod(
                                    int access, String method, String descriptor, String generics, String[] thrown) {
                                changes.add(method);
                                return new MethodVisitor(Opcodes.ASM9) {
                                    @Override
                                    public @Nullable AnnotationVisitor visitAnnotation(String type, boolean visible) {
                                        if (type.endsWith("/ReadOnly;") || method.endsWith("DelegationToken")) {
                                            changes.remove(method);
                                        }
                                        return null;
                                    }
                                };
                            }
                        },
                        ClassReader.SKIP_CODE);
        return changes;
    }

    /** Rewrites {@code return x} to {@code return HadoopHooks.overlay(x, uri, configuration)}. */
    private static MethodVisitor overlaid(Patcher method) {
        Type made = method.code.getReturnType();
        Type[] arguments = method.code.getArgumentTypes();
        return method.endingWith(() -> {
            method.code.loadArgs(0, 2);
            method.call(HadoopHooks.class, "overlay", made, made, arguments[0], arguments[1]);
        });
    }

    /** Inserts {@code path = HadoopHooks.divert(this, path)} for each argument that is a path. */
    private static MethodVisitor divertingPaths(Patcher method) {
        Type[] arguments = method.code.getArgumentTypes();
        return method.startingWith(() -> IntStream.range(0, arguments.length)
                .filter(at -> arguments[at].equals(PATH))
                .forEach(at -> {
                    method.code.loadThis();
                    method.code.loadArg(at);
                    method.call(HadoopHooks.class, "divert", PATH, hadoop("fs/RawLocalFileSystem"), PATH);
                    method.code.storeArg(at);
                }));
    }

    /** Inserts a call of {@code divert} for one argument, if it is a file or a file name. */
    private static MethodVisitor divertingFile(Patcher method, int argument) {
        Type type = method.code.getArgumentTypes()[argument];
        if (!type.equals(Type.getType(File.class)) && !type.equals(STRING)) {
            return method.unchanged();
        }
        return method.startingWith(() -> {
            method.code.loadArg(argument);
            method.call(HadoopHooks.class, "divert", type, type);
            method.code.storeArg(argument);
        });
    }

    private static MethodVisitor refused(Patcher method) {
        return method.startingWith(() -> {
            method.code.push(method.name);
            method.call(HadoopHooks.class, "refuse", Type.VOID_TYPE, STRING);
        });
    }

    /** Makes a {@code Cluster} take its client from the stand-in, which needs no closing. */
    private static MethodVisitor connected(Patcher method, Class<?> cluster) {
        Type client = hadoop("mapreduce/protocol/ClientProtocol");
        return method.replacedBy(() -> {
            if (method.name.equals("initialize")) {
                method.code.loadThis();
                method.code.loadArg(1);
                method.call(cluster, "connect", client, hadoop("conf/Configuration"));
                method.code.putField(hadoop("mapreduce/Cluster"), "client", client);
            }
        });
    }

    private static MethodVisitor submitted(Patcher method, Class<?> cluster) {
        return method.replacedBy(() -> {
            method.code.loadArg(0);
            method.call(cluster, "submit", method.code.getReturnType(), hadoop("mapreduce/Job"));
        });
    }

    /** Shortens the five seconds that {@code JobControl} sleeps between its looks at the jobs. */
    private static MethodVisitor withShortSleeps(Patcher method) {
        return new MethodVisitor(Opcodes.ASM9, method.unchanged()) {
            @Override
            public void visitLdcInsn(Object constant) {
                super.visitLdcInsn(constant.equals(5000L) ? Long.valueOf(50) : constant);
            }
        };
    }
}
