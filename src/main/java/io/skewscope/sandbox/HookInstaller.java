package io.skewscope.sandbox;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.skewscope.sandbox.GuardedCalls.Rule;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Puts a call to the guard at the start of each method that a rule names. In Java, the added code would be:
 *
 * <pre>
 * Object[] arguments = {this, name, append};
 * Object result = SkewscopeGuard.hook.apply(rule, arguments);
 * if (result != null) return (Process) result;    // only where a process is started
 * name = (String) arguments[1];                   // only for files, which the guard may move
 * </pre>
 */
final class HookInstaller implements ClassFileTransformer {
    /** Matches the JDK's file attribute views, for which argument 0 is the view's file. */
    static final String ATTRIBUTE_VIEW = "sun/nio/fs/(?!Abstract|Dynamic|FileOwner)\\w+Attribute(View|Views\\$\\w+)";

    /**
     * This class is patched to report no {@code openat}, which turns off secure directory streams. They change files by
     * descriptor, and so would bypass the patched methods.
     */
    private static final String DISPATCHER = "sun/nio/fs/UnixNativeDispatcher";

    private static final Set<Type> FILES =
            Set.of(Type.getType(String.class), Type.getType(File.class), Type.getType(Path.class));
    private static final Type OBJECT = Type.getType(Object.class);
    private static final Type HOOK = Type.getType(BiFunction.class);
    private static final Type PROCESS = Type.getType(Process.class);

    private final List<Rule> rules;
    private final Pattern owners;
    private final Set<Rule> applied = ConcurrentHashMap.newKeySet();

    /** Keeps the transformer's exception, since the JVM drops whatever a transformer throws. */
    private volatile @Nullable RuntimeException failure;

    HookInstaller(List<Rule> rules) {
        this.rules = rules;
        owners = Pattern.compile(rules.stream()
                .map(rule -> rule.owner().pattern())
                .distinct()
                .collect(joining("|", DISPATCHER + "|", "")));
    }

    void install(Instrumentation jvm) throws IOException, UnmodifiableClassException {
        // A trial run loads the classes that patching needs before the transformer is registered.
        try (InputStream sample = requireNonNull(ProcessBuilder.class.getResourceAsStream("ProcessBuilder.class"))) {
            transform(null, "java/lang/ProcessBuilder", null, null, sample.readAllBytes());
            applied.clear();
        }
        jvm.addTransformer(this, true);
        jvm.retransformClasses(Arrays.stream(jvm.getAllLoadedClasses())
                .filter(type -> isOwner(type.getName().replace('.', '/')) && jvm.isModifiableClass(type))
                .toArray(Class<?>[]::new));
    }

    void requireApplied(List<Rule> required) {
        if (failure != null) {
            throw failure;
        }
        for (Rule rule : required) {
            if (!applied.contains(rule)) {
                throw new IllegalStateException(rule.owner() + " has no method " + rule.method());
            }
        }
    }

    /** Returns whether the class is to be patched. This runs for every loaded class, so a quick test comes first. */
    private boolean isOwner(String name) {
        return (name.startsWith("java/")
                        || name.startsWith("sun/nio/")
                        || name.endsWith("FileSystem")
                        || name.endsWith("/Hdfs"))
                && owners.matcher(name).matches();
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String owner,
            @Nullable Class<?> loaded,
            @Nullable ProtectionDomain domain,
            byte[] original) {
        if (owner == null || !isOwner(owner)) {
            return null;
        }
        try {
            return Patcher.patched(original, method -> patched(owner, method));
        } catch (RuntimeException e) {
            failure = e;
            return null;
        }
    }

    private MethodVisitor patched(String owner, Patcher method) {
        if (owner.equals(DISPATCHER) && method.name.equals("openatSupported")) {
            return method.replacedBy(() -> method.code.push(false));
        }
        for (Rule rule : rules) {
            if (rule.owner().matcher(owner).matches()
                    && rule.method().matcher(method.name + method.descriptor).matches()) {
                return method.startingWith(() -> {
                    callHook(method, owner, rules.indexOf(rule));
                    applied.add(rule);
                });
            }
        }
        return method.unchanged();
    }

    private static void callHook(Patcher method, String owner, int rule) {
        GeneratorAdapter code = method.code;
        Type[] types = code.getArgumentTypes();
        pushArguments(code, owner);
        code.dup();
        code.getStatic(Type.getObjectType(Agent.BRIDGE), Agent.HOOK, HOOK);
        code.swap();
        code.push(rule);
        code.valueOf(Type.INT_TYPE);
        code.swap();
        code.invokeInterface(HOOK, Method.getMethod("Object apply(Object, Object)"));
        if (code.getReturnType().equals(PROCESS)) {
            code.swap();
            code.pop();
            Label goOn = code.newLabel();
            code.dup();
            code.ifNull(goOn);
            code.checkCast(PROCESS);
            code.returnValue();
            code.mark(goOn);
            method.unchanged().visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {OBJECT.getInternalName()});
        } else {
            code.pop();
            IntStream.range(0, types.length)
                    .filter(at -> FILES.contains(types[at]))
                    .forEach(at -> {
                        code.dup();
                        code.push(at + 1);
                        code.arrayLoad(OBJECT);
                        code.checkCast(types[at]);
                        code.storeArg(at);
                    });
        }
        code.pop();
    }

    /** Leaves an array on the stack that has the receiver, if there is one, and then each argument. */
    private static void pushArguments(GeneratorAdapter code, String owner) {
        Type[] types = code.getArgumentTypes();
        code.push(1 + types.length);
        code.newArray(OBJECT);
        for (int at = (code.getAccess() & Opcodes.ACC_STATIC) == 0 ? 0 : 1; at <= types.length; at++) {
            code.dup();
            code.push(at);
            if (at > 0) {
                code.loadArg(at - 1);
                code.valueOf(types[at - 1]);
            } else {
                code.loadThis();
            }
            if (at == 0 && owner.matches(ATTRIBUTE_VIEW)) {
                code.getField(
                        Type.getObjectType(owner),
                        "file",
                        Type.getType(Path.of("").getClass()));
            }
            code.arrayStore(OBJECT);
        }
    }
}
