package dev.fusebox.integrations.hook;

import java.io.IOException;
import java.io.InputStream;

/** Defines one package of the agent, whose classes see the agent's types and a library's. */
final class LibraryLoader extends ClassLoader {
  private static final ClassLoader AGENT = LibraryLoader.class.getClassLoader();

  static {
    registerAsParallelCapable();
  }

  private final String prefix;
  private final Internals internals;

  LibraryLoader(ClassLoader library, String packageName, Internals internals) {
    super("fusebox-hooks", library);
    this.prefix = packageName + ".";
    this.internals = internals;
  }

  Internals internals() {
    return internals;
  }

  boolean defines(String className) {
    return className.startsWith(prefix) && className.indexOf('.', prefix.length()) < 0;
  }

  static boolean isAgents(String className) {
    return className.startsWith("dev.fusebox.integrations.")
        || className.startsWith("dev.fusebox.core.")
        || className.startsWith("dev.fusebox.control.");
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (defines(name)) {
      synchronized (getClassLoadingLock(name)) {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
          return loaded;
        }
        byte[] bytes = bytesOf(name);
        return defineClass(name, bytes, 0, bytes.length);
      }
    }
    if (isAgents(name) || name.startsWith("java.")) {
      return AGENT.loadClass(name);
    }
    Class<?> type = getParent().loadClass(name);
    if (!LibrarySide.isJdk(type.getClassLoader())) {
      // A library that is a named module keeps the packages that hooks need to itself.
      internals.open(type, getUnnamedModule());
    }
    return type;
  }

  static byte[] bytesOf(String className) throws ClassNotFoundException {
    try (InputStream in = AGENT.getResourceAsStream(className.replace('.', '/') + ".class")) {
      if (in == null) {
        throw new ClassNotFoundException(className);
      }
      return in.readAllBytes();
    } catch (IOException e) {
      throw new ClassNotFoundException(className, e);
    }
  }
}
