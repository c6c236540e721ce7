package dev.fusebox.agent.engine;

import dev.fusebox.agent.hook.Installation;
import dev.fusebox.core.invoke.Invocation;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Runs each test on a fresh copy of its class and that class's nested classes, loaded through the
 * weaver, so that no guard's state passes from one test to the next.
 */
public final class Woven implements InvocationInterceptor {
  private static volatile Rig current;

  /** The rig of the test that is running. */
  public static Rig rig() {
    return current;
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> test,
      ExtensionContext context)
      throws Throwable {
    invocation.skip();
    current = new Rig();
    String name = test.getTargetClass().getName();
    Installation noHooks = new Installation(null, List.of(), List.of(), problem -> {});
    Transformer transformer = new Transformer(current.methods, noHooks);
    Class<?> copy = new WeavingLoader(name, transformer).loadClass(name);
    Constructor<?> constructor = copy.getDeclaredConstructor();
    constructor.setAccessible(true);
    Method method = copy.getDeclaredMethod(test.getExecutable().getName());
    method.setAccessible(true);
    try {
      method.invoke(constructor.newInstance());
    } catch (InvocationTargetException e) {
      throw e.getCause();
    } finally {
      Thread.interrupted();
      current.methods.close();
      current.faults.close();
    }
  }

  private static final class WeavingLoader extends ClassLoader {
    private final String prefix;
    private final Transformer weaver;

    WeavingLoader(String prefix, Transformer weaver) {
      super(Woven.class.getClassLoader());
      this.prefix = prefix;
      this.weaver = weaver;
    }

    /** An application's loader may take its own lock here, while another thread loads a class. */
    @Override
    public InputStream getResourceAsStream(String name) {
      if (Thread.holdsLock(current.methods)) {
        throw new AssertionError(name + " was read under the agent's lock");
      }
      return super.getResourceAsStream(name);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      Class<?> loaded =
          name.startsWith(prefix) ? findLoadedClass(name) : super.loadClass(name, false);
      if (loaded != null) {
        return loaded;
      }
      String internalName = name.replace('.', '/');
      try (InputStream in = getResourceAsStream(internalName + ".class")) {
        byte[] bytes = in.readAllBytes();
        byte[] woven = weaver.transform(getUnnamedModule(), this, internalName, null, null, bytes);
        byte[] used = woven == null ? bytes : woven;
        return defineClass(name, used, 0, used.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }
}
