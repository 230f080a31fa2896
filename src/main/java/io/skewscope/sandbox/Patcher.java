package io.skewscope.sandbox;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/** Adds code to the methods of a compiled class. The guard patches the JDK with it, and a driver's overlay patches Hadoop. */
public final class Patcher {
    /** Says what to do to one method, and returns the visitor that the method's own code is to pass through. */
    public interface Patch {
        MethodVisitor apply(Patcher method);
    }

    public final String name;
    public final String descriptor;

    /** Writes the added code. */
    public final GeneratorAdapter code;

    private final MethodVisitor copy;

    private Patcher(MethodVisitor copy, int access, String name, String descriptor) {
        this.copy = copy;
        this.name = name;
        this.descriptor = descriptor;
        code = new GeneratorAdapter(copy, access, name, descriptor);
    }

    public static byte[] patched(byte[] original, Patch patch) {
        ClassReader reader = new ClassReader(original);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(
                new ClassVisitor(Opcodes.ASM9, writer) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String descriptor, String generics, String[] thrown) {
                        return patch.apply(new Patcher(
                                super.visitMethod(access, name, descriptor, generics, thrown),
                                access,
                                name,
                                descriptor));
                    }
                },
                0);
        return writer.toByteArray();
    }

    public MethodVisitor unchanged() {
        return copy;
    }

    public MethodVisitor startingWith(Runnable start) {
        return new MethodVisitor(Opcodes.ASM9, copy) {
            @Override
            public void visitCode() {
                super.visitCode();
                start.run();
            }
        };
    }

    /** Adds code before each return, where the result is on the stack. */
    public MethodVisitor endingWith(Runnable end) {
        return new MethodVisitor(Opcodes.ASM9, copy) {
            @Override
            public void visitInsn(int opcode) {
                if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
                    end.run();
                }
                super.visitInsn(opcode);
            }
        };
    }

    /** Replaces the whole body with code that leaves the result on the stack. */
    public MethodVisitor replacedBy(Runnable body) {
        copy.visitCode();
        body.run();
        code.returnValue();
        code.endMethod();
        return new MethodVisitor(Opcodes.ASM9) {};
    }

    public void call(Class<?> owner, String method, Type result, Type... arguments) {
        copy.visitMethodInsn(
                Opcodes.INVOKESTATIC,
                Type.getInternalName(owner),
                method,
                Type.getMethodDescriptor(result, arguments),
                false);
    }
}
