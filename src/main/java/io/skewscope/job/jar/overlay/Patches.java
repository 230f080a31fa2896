package io.skewscope.job.jar.overlay;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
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
    private static final String GUARD = Type.getInternalName(HadoopHooks.class);
    private static final Type PATH = Type.getObjectType(HADOOP + "fs/Path");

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

    /** Adds code to one method. */
    private interface Patch {
        MethodVisitor apply(MethodVisitor code, String name, Type signature);
    }

    private Patches() {}

    /**
     * Writes the patched classes. {@code cluster} stands in for the job's cluster, through its static methods
     * {@code connect(Configuration)} and {@code submit(Job)}.
     */
    public static void writeTo(Path folder, Class<?> cluster) throws IOException {
        Set<String> nameNodeChanges = nameNodeChanges();
        Map<String, Patch> patches = Map.of(
                "fs/FileSystem",
                Patches::overlaid,
                "fs/AbstractFileSystem",
                Patches::overlaid,
                "fs/RawLocalFileSystem",
                (code, name, signature) ->
                        LOCAL_CHANGES.contains(name) ? before(code, () -> divertPaths(code, signature)) : code,
                "fs/FileUtil",
                (code, name, signature) ->
                        name.startsWith("fullyDelete") || name.equals("chmod") ? divertFile(code, signature, 0) : code,
                // Streaming unpacks its files into the working folder.
                "util/RunJar",
                (code, name, signature) -> name.equals("unJar") ? divertFile(code, signature, 1) : code,
                "hdfs/protocolPB/ClientNamenodeProtocolTranslatorPB",
                (code, name, signature) ->
                        nameNodeChanges.contains(name) ? before(code, () -> refuse(code, name)) : code,
                "mapreduce/Cluster",
                (code, name, signature) -> connected(code, name, cluster),
                "mapreduce/JobSubmitter",
                (code, name, signature) ->
                        name.equals("submitJobInternal") ? instead(code, () -> submit(code, signature, cluster)) : code,
                // This would fetch the counters only to log them, and for true counters the job would have to run.
                "mapreduce/Job",
                (code, name, signature) ->
                        name.equals("monitorAndPrintJob") ? instead(code, () -> returnTrue(code)) : code,
                "mapreduce/lib/jobcontrol/JobControl",
                (code, name, signature) -> withShortSleeps(code));
        for (Map.Entry<String, Patch> patch : patches.entrySet()) {
            Path file = folder.resolve(HADOOP + patch.getKey() + ".class");
            Files.createDirectories(file.resolveSibling(""));
            Files.write(file, patched(patch.getKey(), patch.getValue()));
        }
    }

    private static ClassReader read(String name) throws IOException {
        return new ClassReader(IOUtils.resourceToByteArray("/" + HADOOP + name + ".class"));
    }

    private static byte[] patched(String name, Patch patch) throws IOException {
        ClassReader original = read(name);
        ClassWriter copy = new ClassWriter(original, ClassWriter.COMPUTE_MAXS);
        original.accept(
                new ClassVisitor(Opcodes.ASM9, copy) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String method, String descriptor, String generics, String[] thrown) {
                        return patch.apply(
                                super.visitMethod(access, method, descriptor, generics, thrown),
                                method,
                                Type.getMethodType(descriptor));
                    }
                },
                0);
        return copy.toByteArray();
    }

    /** Returns the NameNode calls that HDFS does not mark as read-only, except those for delegation tokens. */
    private static Set<String> nameNodeChanges() throws IOException {
        Set<String> changes = new HashSet<>();
        read("hdfs/protocol/ClientProtocol")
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

    private static MethodVisitor before(MethodVisitor code, Runnable start) {
        return new MethodVisitor(Opcodes.ASM9, code) {
            @Override
            public void visitCode() {
                super.visitCode();
                start.run();
            }
        };
    }

    /**
     * Rewrites {@code return x} in {@code createFileSystem} to
     * {@code return HadoopHooks.overlay(x, uri, configuration)}.
     */
    private static MethodVisitor overlaid(MethodVisitor code, String name, Type signature) {
        if (!name.equals("createFileSystem")) {
            return code;
        }
        return new MethodVisitor(Opcodes.ASM9, code) {
            @Override
            public void visitInsn(int opcode) {
                if (opcode == Opcodes.ARETURN) {
                    Type made = signature.getReturnType();
                    code.visitVarInsn(Opcodes.ALOAD, 0);
                    code.visitVarInsn(Opcodes.ALOAD, 1);
                    call(
                            code,
                            "overlay",
                            made,
                            made,
                            signature.getArgumentTypes()[0],
                            signature.getArgumentTypes()[1]);
                }
                super.visitInsn(opcode);
            }
        };
    }

    /** Inserts {@code path = HadoopHooks.divert(this, path)} for each argument that is a path. */
    private static void divertPaths(MethodVisitor code, Type signature) {
        int slot = 1;
        for (Type argument : signature.getArgumentTypes()) {
            if (argument.equals(PATH)) {
                code.visitVarInsn(Opcodes.ALOAD, 0);
                code.visitVarInsn(Opcodes.ALOAD, slot);
                call(code, "divert", PATH, Type.getObjectType(HADOOP + "fs/RawLocalFileSystem"), PATH);
                code.visitVarInsn(Opcodes.ASTORE, slot);
            }
            slot += argument.getSize();
        }
    }

    /** Inserts a call of {@code divert} for one argument of a static method, if it is a file or a file name. */
    private static MethodVisitor divertFile(MethodVisitor code, Type signature, int argument) {
        Type type = signature.getArgumentTypes()[argument];
        if (!type.equals(Type.getType(File.class)) && !type.equals(Type.getType(String.class))) {
            return code;
        }
        return before(code, () -> {
            code.visitVarInsn(Opcodes.ALOAD, argument);
            call(code, "divert", type, type);
            code.visitVarInsn(Opcodes.ASTORE, argument);
        });
    }

    private static void refuse(MethodVisitor code, String call) {
        code.visitLdcInsn(call);
        call(code, "refuse", Type.VOID_TYPE, Type.getType(String.class));
    }

    /** Replaces a method's whole body. */
    private static MethodVisitor instead(MethodVisitor code, Runnable body) {
        code.visitCode();
        body.run();
        code.visitMaxs(0, 0);
        code.visitEnd();
        return new MethodVisitor(Opcodes.ASM9) {};
    }

    /** Makes a {@code Cluster} take its client from the stand-in, which needs no closing. */
    private static MethodVisitor connected(MethodVisitor code, String name, Class<?> cluster) {
        if (!name.equals("initialize") && !name.equals("close")) {
            return code;
        }
        String client = "L" + HADOOP + "mapreduce/protocol/ClientProtocol;";
        return instead(code, () -> {
            if (name.equals("initialize")) {
                code.visitVarInsn(Opcodes.ALOAD, 0);
                code.visitVarInsn(Opcodes.ALOAD, 2);
                code.visitMethodInsn(
                        Opcodes.INVOKESTATIC,
                        Type.getInternalName(cluster),
                        "connect",
                        "(L" + HADOOP + "conf/Configuration;)" + client,
                        false);
                code.visitFieldInsn(Opcodes.PUTFIELD, HADOOP + "mapreduce/Cluster", "client", client);
            }
            code.visitInsn(Opcodes.RETURN);
        });
    }

    private static void submit(MethodVisitor code, Type signature, Class<?> cluster) {
        code.visitVarInsn(Opcodes.ALOAD, 1);
        code.visitMethodInsn(
                Opcodes.INVOKESTATIC,
                Type.getInternalName(cluster),
                "submit",
                Type.getMethodDescriptor(signature.getReturnType(), signature.getArgumentTypes()[0]),
                false);
        code.visitInsn(Opcodes.ARETURN);
    }

    private static void returnTrue(MethodVisitor code) {
        code.visitInsn(Opcodes.ICONST_1);
        code.visitInsn(Opcodes.IRETURN);
    }

    /** Shortens the five seconds that {@code JobControl} sleeps between its looks at the jobs. */
    private static MethodVisitor withShortSleeps(MethodVisitor code) {
        return new MethodVisitor(Opcodes.ASM9, code) {
            @Override
            public void visitLdcInsn(Object constant) {
                super.visitLdcInsn(constant.equals(5000L) ? Long.valueOf(50) : constant);
            }
        };
    }

    private static void call(MethodVisitor code, String method, Type result, Type... arguments) {
        code.visitMethodInsn(Opcodes.INVOKESTATIC, GUARD, method, Type.getMethodDescriptor(result, arguments), false);
    }
}
