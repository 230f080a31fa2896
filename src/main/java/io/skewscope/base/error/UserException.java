package io.skewscope.base.error;

import com.google.errorprone.annotations.FormatMethod;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** A fault in the arguments or the input. Its message gives the place, the value and the next step. */
public class UserException extends RuntimeException {
    private final Message message;

    public UserException(String text) {
        this(Message.plain(text), null);
    }

    @FormatMethod
    public UserException(String template, @Nullable Object... arguments) {
        this(Message.of(template, arguments), null);
    }

    public UserException(Message message) {
        this(message, null);
    }

    public UserException(String text, Throwable cause) {
        this(Message.plain(text), cause);
    }

    public UserException(Message message, @Nullable Throwable cause) {
        super(message.text(Setting::name), cause);
        this.message = message;
    }

    public Message message() {
        return message;
    }

    /** Returns the error for a file that could not be read to its end. */
    public static UserException unreadable(String name, IOException cause) {
        if (cause instanceof EOFException) {
            return new UserException(name + ": the file is cut short. Copy or download it again.", cause);
        }
        if (cause instanceof CharacterCodingException) {
            return new UserException(
                    Message.of("%s: the text is not valid in its encoding. Check %s.", name, Setting.ENCODING), cause);
        }
        return new UserException(
                name + ": can't be read: " + reason(cause) + ". Check that it is whole and readable.", cause);
    }

    public static UserException unwritable(String name, IOException cause) {
        return new UserException(name + ": can't be written: " + reason(cause) + ". Choose another path.", cause);
    }

    /** Returns the first line of the cause's message, preferring words to a class name. */
    public static String reason(Throwable cause) {
        if (cause instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission denied";
        }
        String message = cause instanceof FileSystemException problem ? problem.getReason() : cause.getMessage();
        if (message == null || message.isBlank()) {
            return cause.getClass().getSimpleName();
        }
        return message.strip().lines().findFirst().orElse("").replaceFirst("\\.$", "");
    }
}
