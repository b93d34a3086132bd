package gpudyno.measure;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;

/** Native resources with one owner, released in the reverse order of their making. */
public final class Resources implements AutoCloseable {
    private final Deque<Runnable> releases = new ArrayDeque<>();

    /** Builds something that takes over the resources, or releases them if building fails. */
    public static <T> T build(Function<Resources, T> builder) {
        Resources resources = new Resources();
        try {
            return builder.apply(resources);
        } catch (RuntimeException e) {
            try {
                resources.close();
            } catch (RuntimeException alsoFailed) {
                e.addSuppressed(alsoFailed);
            }
            throw e;
        }
    }

    public void onClose(Runnable release) {
        releases.push(release);
    }

    /** Releases all, and then throws the first failure. */
    @Override
    public void close() {
        RuntimeException first = null;
        while (!releases.isEmpty()) {
            try {
                releases.pop().run();
            } catch (RuntimeException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
