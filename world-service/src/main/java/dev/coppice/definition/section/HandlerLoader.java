package dev.coppice.definition.section;

import static java.util.Objects.requireNonNullElse;

import dev.coppice.definition.yaml.YamlValue;
import dev.coppice.handler.ResourceHandler;
import dev.coppice.limit.BadInputException;
import dev.coppice.limit.HandlerSettings;
import dev.coppice.world.resource.type.HandlerTimeoutException;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads the game's own handler classes. They come from the operator, never from a world's folder, which anyone may
 * edit.
 */
public final class HandlerLoader {
    public static final HandlerLoader NONE = new HandlerLoader(HandlerLoader.class.getClassLoader());

    private final ClassLoader loader;
    private final HandlerSettings settings;
    /** Empty for the folders of a command line, whose names are not known until they are read. */
    private final String world;

    private HandlerLoader(ClassLoader loader) {
        this(loader, HandlerSettings.DEFAULT, "");
    }

    private HandlerLoader(ClassLoader loader, HandlerSettings settings, String world) {
        this.loader = loader;
        this.settings = settings;
        this.world = world;
    }

    /** Each path is a jar, or a folder of jars. Throws {@link BadInputException} for one that is neither. */
    public static HandlerLoader from(List<Path> paths) {
        var jars = new ArrayList<URL>();
        for (Path path : paths) {
            Path reading = path;
            try (Stream<Path> files = Files.isDirectory(path)
                    ? Files.list(path).filter(file -> file.toString().endsWith(".jar"))
                    : Stream.of(path)) {
                for (Path jar : files.sorted().toList()) {
                    reading = jar;
                    new JarFile(jar.toFile()).close();
                    jars.add(jar.toUri().toURL());
                }
            } catch (IOException e) {
                throw new BadInputException("cannot read handlers from " + reading + ": "
                        + (Files.exists(reading) ? e.getMessage() : "no such file"));
            }
        }
        return new HandlerLoader(new URLClassLoader(jars.toArray(URL[]::new), HandlerLoader.class.getClassLoader()));
    }

    public HandlerLoader with(HandlerSettings other) {
        return new HandlerLoader(loader, other, world);
    }

    /** The same classes, with constructors that do not return charged to this world or template. */
    public HandlerLoader forWorld(String name) {
        return new HandlerLoader(loader, settings, name);
    }

    /** Makes another object of its class, for a match. Throws {@link HandlerTimeoutException}. */
    public ResourceHandler another(ResourceHandler handler) {
        try {
            return HandlerConstructor.construct(
                    handler.getClass(),
                    world,
                    settings.matchConstructorMillis(),
                    HandlerSettings.MATCH_CONSTRUCTOR_TIMEOUT);
        } catch (InvocationTargetException e) {
            throw new IllegalStateException(
                    "cannot make a " + handler.getClass().getName(), e);
        }
    }

    /** Makes a handler, or reports at the value why it cannot. */
    @Nullable
    ResourceHandler create(String className, YamlValue value) {
        try {
            Class<?> type = Class.forName(className, false, loader);
            if (ResourceHandler.class.isAssignableFrom(type)) {
                return HandlerConstructor.construct(
                        type.asSubclass(ResourceHandler.class),
                        world,
                        settings.constructorMillis(),
                        HandlerSettings.CONSTRUCTOR_TIMEOUT);
            }
            value.reject(className + " is not a handler", "Make it implement " + ResourceHandler.class.getName() + ".");
        } catch (ClassNotFoundException e) {
            value.reject("there is no class " + className, "Name its jar with --handlers.");
        } catch (HandlerTimeoutException e) {
            value.reject(String.valueOf(e.getMessage()), "Its constructor and static initializers must end in time.");
        } catch (ReflectiveOperationException | Error e) {
            value.reject(
                    "cannot make a " + className + ": " + requireNonNullElse(e.getCause(), e),
                    "It must be a public class with a public constructor that takes nothing.");
        }
        return null;
    }
}
