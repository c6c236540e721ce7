package dev.fusebox.integrations.hook;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;

/**
 * Resolves, before any of it runs, all that library-side code uses of its library. Otherwise a
 * version that lacks a method would fail with a linkage error in the middle of a call.
 */
final class Linkage {
  private static final int CLASS = 7;
  private static final int FIELD = 9;
  private static final int METHOD = 10;
  private static final int INTERFACE_METHOD = 11;

  private final LibraryLoader loader;
  private final Deque<String> pending = new ArrayDeque<>();
  private final Set<String> seen = new HashSet<>();

  private Linkage(LibraryLoader loader) {
    this.loader = loader;
  }

  /** Checks a class, and those of its package that it leads to. */
  static void check(LibraryLoader loader, String className) throws ReflectiveOperationException {
    Linkage linkage = new Linkage(loader);
    linkage.use(className);
    while (!linkage.pending.isEmpty()) {
      String name = linkage.pending.remove();
      linkage.checkConstants(new ClassReader(LibraryLoader.bytesOf(name)));
      requireImplemented(loader.loadClass(name));
    }
  }

  /** A later version may add a method to an interface that one of these classes implements. */
  private static void requireImplemented(Class<?> type) throws NoSuchMethodException {
    if (!Modifier.isAbstract(type.getModifiers())) {
      for (Method method : type.getMethods()) {
        if (Modifier.isAbstract(method.getModifiers())) {
          throw new NoSuchMethodException("the hooks do not implement " + method);
        }
      }
    }
  }

  private void checkConstants(ClassReader reader) throws ReflectiveOperationException {
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int offset = reader.getItem(item);
      int tag = offset == 0 ? 0 : reader.readByte(offset - 1);
      if (tag == CLASS) {
        use(reader.readUTF8(offset, buffer).replace('/', '.'));
      } else if (tag == FIELD || tag == METHOD || tag == INTERFACE_METHOD) {
        String owner = reader.readClass(offset, buffer).replace('/', '.');
        int member = reader.getItem(reader.readUnsignedShort(offset + 2));
        if (isLibrarys(owner) && !LibrarySide.isJdk(loader.loadClass(owner).getClassLoader())) {
          resolve(
              loader.loadClass(owner),
              reader.readUTF8(member, buffer),
              reader.readUTF8(member + 2, buffer));
        }
      }
    }
  }

  private void use(String className) throws ClassNotFoundException {
    if (!seen.add(className)) {
      return;
    }
    if (loader.defines(className)) {
      pending.add(className);
    } else if (isLibrarys(className)) {
      loader.loadClass(className);
    }
  }

  private static boolean isLibrarys(String className) {
    return !className.startsWith("[")
        && !className.startsWith("java.")
        && !LibraryLoader.isAgents(className);
  }

  private void resolve(Class<?> owner, String name, String descriptor)
      throws ReflectiveOperationException {
    MethodHandles.Lookup lookup = loader.internals().lookupIn(owner);
    try {
      if (name.equals("<init>")) {
        lookup.findConstructor(owner, MethodType.fromMethodDescriptorString(descriptor, loader));
      } else if (descriptor.startsWith("(")) {
        lookup.findVirtual(owner, name, MethodType.fromMethodDescriptorString(descriptor, loader));
      } else {
        MethodType getter = MethodType.fromMethodDescriptorString("()" + descriptor, loader);
        lookup.findGetter(owner, name, getter.returnType());
      }
    } catch (IllegalAccessException isStatic) {
      // The member exists, which is all that matters here.
    }
  }
}
