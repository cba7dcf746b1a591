package dev.coppice.cli.backup;

import dev.coppice.state.UnreadableException;
import java.net.ConnectException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Puts a failure into words. The JDK leaves the cause out of the message of the commonest ones. */
final class FailureMessages {
    private FailureMessages() {}

    static String describe(Throwable failure) {
        if (failure instanceof UnreadableException unreadable) {
            return unreadable.fault();
        }
        if (failure instanceof NoSuchFileException) {
            return failure.getMessage() + " does not exist";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission is denied for " + failure.getMessage();
        }
        if (failure instanceof FileAlreadyExistsException) {
            return "the file " + failure.getMessage() + " is in the way";
        }
        if (failure instanceof ConnectException && failure.getMessage() == null) {
            return ExceptionUtils.getRootCause(failure) instanceof UnresolvedAddressException
                    ? "the host name is unknown"
                    : "the connection was refused";
        }
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }
}
