package io.skewscope.sandbox;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiFunction;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Loads a Java agent into this JVM while it runs, which lets the JDK's own methods be patched.
 *
 * <p>The option {@code -javaagent} would slow every start, and can't be added to a user's Spark without replacing their
 * own options. So this calls the method with which {@code java -jar} loads a {@code Launcher-Agent-Class}. That method
 * is internal, and is the same from Java 17 to 25.
 */
final class Agent {
    /**
     * The name of a class that is added to the JDK, whose classes can't see ours. Its one field holds the hook that the
     * patched methods call.
     */
    static final String BRIDGE = "java/lang/SkewscopeGuard";

    static final String HOOK = "hook";

    private static final String ENTRY = "SkewscopeAgent";
    private static final String INSTRUMENTATION = "instrumentation";

    /** The access modes of the JDK's own lookup. */
    private static final int TRUSTED = -1;

    private Agent() {}

    /**
     * Loads the agent, writing its jar (only a manifest) to the folder. The hook takes a rule's index and the call's
     * arguments.
     */
    static Instrumentation load(Path folder, BiFunction<Integer, @Nullable Object[], @Nullable Object> hook)
            throws IOException, ReflectiveOperationException {
        MethodHandles.Lookup jdk = lookup();
        jdk.defineClass(bridge()).getField(HOOK).set(null, hook);
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Launcher-Agent-Class", ENTRY);
        manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
        Path jar = Files.createTempFile(folder, "agent", ".jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        byte[] code = entry();
        Class<?> entry = (Class<?>) invoke(
                jdk.findVirtual(
                        ClassLoader.class,
                        "defineClass",
                        MethodType.methodType(Class.class, String.class, byte[].class, int.class, int.class)),
                ClassLoader.getSystemClassLoader(),
                ENTRY,
                code,
                0,
                code.length);
        invoke(
                jdk.findStatic(
                        Class.forName("sun.instrument.InstrumentationImpl"),
                        "loadAgent",
                        MethodType.methodType(void.class, String.class)),
                jar.toString());
        return (Instrumentation) entry.getField(INSTRUMENTATION).get(null);
    }

    /**
     * Returns a lookup with the JDK's own access. Serialization's {@code ReflectionFactory} is the supported way to
     * reach a private constructor.
     */
    static MethodHandles.Lookup lookup() throws ReflectiveOperationException {
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        Constructor<?> constructor =
                (Constructor<?>) factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                        .invoke(
                                factory.getMethod("getReflectionFactory").invoke(null),
                                MethodHandles.Lookup.class,
                                MethodHandles.Lookup.class.getDeclaredConstructor(Class.class, Class.class, int.class));
        return (MethodHandles.Lookup) constructor.newInstance(Object.class, null, TRUSTED);
    }

    /** Invokes the method and rethrows whatever it throws, checked or not. */
    @SuppressWarnings("unchecked")
    static <E extends Throwable> Object invoke(MethodHandle method, @Nullable Object... arguments) throws E {
        try {
            return method.invokeWithArguments(arguments);
        } catch (Throwable thrown) {
            throw (E) thrown;
        }
    }

    private static byte[] bridge() {
        return withField(BRIDGE, HOOK, BiFunction.class).toByteArray();
    }

    /**
     * Generates the agent's class, which only stores its {@code Instrumentation}. The JVM takes that class from the
     * system class loader, which in Spark can't see our classes.
     */
    private static byte[] entry() {
        ClassWriter type = withField(ENTRY, INSTRUMENTATION, Instrumentation.class);
        MethodVisitor code = type.visitMethod(
                Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC,
                "agentmain",
                Type.getMethodDescriptor(
                        Type.VOID_TYPE, Type.getType(String.class), Type.getType(Instrumentation.class)),
                null,
                null);
        code.visitVarInsn(Opcodes.ALOAD, 1);
        code.visitFieldInsn(Opcodes.PUTSTATIC, ENTRY, INSTRUMENTATION, Type.getDescriptor(Instrumentation.class));
        code.visitInsn(Opcodes.RETURN);
        code.visitMaxs(1, 2);
        return type.toByteArray();
    }

    private static ClassWriter withField(String className, String field, Class<?> fieldType) {
        ClassWriter type = new ClassWriter(0);
        type.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, className, null, "java/lang/Object", null);
        type.visitField(
                Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_VOLATILE,
                field,
                Type.getDescriptor(fieldType),
                null,
                null);
        return type;
    }
}
