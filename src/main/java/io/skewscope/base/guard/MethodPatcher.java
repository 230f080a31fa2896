package io.skewscope.base.guard;

import static java.util.stream.Collectors.joining;

import io.skewscope.base.guard.GuardedCalls.Rule;
import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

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
final class MethodPatcher implements ClassFileTransformer {
    /** Matches the JDK's file attribute views, for which argument 0 is the view's file. */
    static final String ATTRIBUTE_VIEW = "sun/nio/fs/(?!Abstract|Dynamic|FileOwner)\\w+Attribute(View|Views\\$\\w+)";

    /**
     * This class is patched to report no {@code openat}, which turns off secure directory streams. They change files by
     * descriptor, and so would bypass the patched methods.
     */
    private static final String DISPATCHER = "sun/nio/fs/UnixNativeDispatcher";

    private static final Set<Type> FILES =
            Set.of(Type.getType(String.class), Type.getType(File.class), Type.getType(Path.class));
    private static final Type PROCESS = Type.getType(Process.class);

    private final List<Rule> rules;
    private final Pattern owners;
    private final Set<Rule> applied = ConcurrentHashMap.newKeySet();

    /** Keeps the transformer's exception, since the JVM drops whatever a transformer throws. */
    private volatile @Nullable RuntimeException failure;

    MethodPatcher(List<Rule> rules) {
        this.rules = rules;
        owners = Pattern.compile(rules.stream()
                .map(rule -> rule.owner().pattern())
                .distinct()
                .collect(joining("|", DISPATCHER + "|", "")));
    }

    void install(Instrumentation jvm) throws UnmodifiableClassException {
        // A trial run loads the classes that patching needs before the transformer is registered.
        transform(null, DISPATCHER, null, null, emptyClass());
        jvm.addTransformer(this, true);
        jvm.retransformClasses(Arrays.stream(jvm.getAllLoadedClasses())
                .filter(type -> isOwner(type.getName().replace('.', '/')) && jvm.isModifiableClass(type))
                .toArray(Class<?>[]::new));
    }

    private static byte[] emptyClass() {
        ClassWriter type = new ClassWriter(0);
        type.visit(Opcodes.V17, 0, DISPATCHER, null, "java/lang/Object", null);
        return type.toByteArray();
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
            ClassReader reader = new ClassReader(original);
            ClassWriter copy = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
            reader.accept(
                    new ClassVisitor(Opcodes.ASM9, copy) {
                        @Override
                        public MethodVisitor visitMethod(
                                int access, String name, String descriptor, String generics, String[] thrown) {
                            return patched(
                                    super.visitMethod(access, name, descriptor, generics, thrown),
                                    new Method(owner, name, descriptor, (access & Opcodes.ACC_STATIC) != 0));
                        }
                    },
                    0);
            return copy.toByteArray();
        } catch (RuntimeException e) {
            failure = e;
            return null;
        }
    }

    private record Method(String owner, String name, String descriptor, boolean isStatic) {}

    private MethodVisitor patched(MethodVisitor code, Method method) {
        if (method.owner.equals(DISPATCHER) && method.name.equals("openatSupported")) {
            return new MethodVisitor(Opcodes.ASM9, code) {
                @Override
                public void visitInsn(int opcode) {
                    if (opcode == Opcodes.IRETURN) {
                        super.visitInsn(Opcodes.POP);
                        super.visitInsn(Opcodes.ICONST_0);
                    }
                    super.visitInsn(opcode);
                }
            };
        }
        for (Rule rule : rules) {
            if (rule.owner().matcher(method.owner).matches()
                    && rule.method().matcher(method.name + method.descriptor).matches()) {
                return new MethodVisitor(Opcodes.ASM9, code) {
                    @Override
                    public void visitCode() {
                        super.visitCode();
                        callHook(code, method, rules.indexOf(rule));
                        applied.add(rule);
                    }
                };
            }
        }
        return code;
    }

    /** An argument's place in the hook's array, and among the method's local variables. */
    private record Argument(int index, int slot, Type type) {}

    private static List<Argument> arguments(Method method) {
        List<Argument> arguments = new ArrayList<>();
        if (!method.isStatic) {
            arguments.add(new Argument(0, 0, Type.getObjectType(method.owner)));
        }
        int index = 1;
        int slot = arguments.size();
        for (Type type : Type.getArgumentTypes(method.descriptor)) {
            arguments.add(new Argument(index++, slot, type));
            slot += type.getSize();
        }
        return arguments;
    }

    private static void callHook(MethodVisitor code, Method method, int rule) {
        code.visitLdcInsn(1 + Type.getArgumentCount(method.descriptor));
        code.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
        arguments(method).forEach(argument -> store(code, argument, method));
        code.visitInsn(Opcodes.DUP);
        code.visitFieldInsn(Opcodes.GETSTATIC, Agent.BRIDGE, Agent.HOOK, Type.getDescriptor(BiFunction.class));
        code.visitInsn(Opcodes.SWAP);
        code.visitLdcInsn(rule);
        box(code);
        code.visitInsn(Opcodes.SWAP);
        code.visitMethodInsn(
                Opcodes.INVOKEINTERFACE,
                Type.getInternalName(BiFunction.class),
                "apply",
                "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
                true);
        if (Type.getReturnType(method.descriptor).equals(PROCESS)) {
            returnUnlessNull(code);
        } else {
            code.visitInsn(Opcodes.POP);
            arguments(method).stream()
                    .filter(argument -> FILES.contains(argument.type))
                    .forEach(file -> reload(code, file));
        }
        code.visitInsn(Opcodes.POP);
    }

    /**
     * Emits code that stores an argument in the array, which is on the stack before and after. Primitives other than
     * int are skipped, since no rule reads them.
     */
    private static void store(MethodVisitor code, Argument argument, Method method) {
        boolean isInt = argument.type.equals(Type.INT_TYPE);
        if (!isInt && argument.type.getSort() < Type.ARRAY) {
            return;
        }
        code.visitInsn(Opcodes.DUP);
        code.visitLdcInsn(argument.index);
        code.visitVarInsn(argument.type.getOpcode(Opcodes.ILOAD), argument.slot);
        if (isInt) {
            box(code);
        } else if (argument.index == 0 && method.owner.matches(ATTRIBUTE_VIEW)) {
            code.visitFieldInsn(
                    Opcodes.GETFIELD,
                    method.owner,
                    "file",
                    Type.getDescriptor(Path.of("").getClass()));
        }
        code.visitInsn(Opcodes.AASTORE);
    }

    private static void reload(MethodVisitor code, Argument argument) {
        code.visitInsn(Opcodes.DUP);
        code.visitLdcInsn(argument.index);
        code.visitInsn(Opcodes.AALOAD);
        code.visitTypeInsn(Opcodes.CHECKCAST, argument.type.getInternalName());
        code.visitVarInsn(Opcodes.ASTORE, argument.slot);
    }

    /**
     * Emits code that drops the array from the stack and returns the hook's result. A null result stays on the stack.
     */
    private static void returnUnlessNull(MethodVisitor code) {
        Label goOn = new Label();
        code.visitInsn(Opcodes.SWAP);
        code.visitInsn(Opcodes.POP);
        code.visitInsn(Opcodes.DUP);
        code.visitJumpInsn(Opcodes.IFNULL, goOn);
        code.visitTypeInsn(Opcodes.CHECKCAST, PROCESS.getInternalName());
        code.visitInsn(Opcodes.ARETURN);
        code.visitLabel(goOn);
        code.visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {"java/lang/Object"});
    }

    private static void box(MethodVisitor code) {
        code.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", false);
    }
}
