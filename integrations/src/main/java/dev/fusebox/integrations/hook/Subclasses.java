package dev.fusebox.integrations.hook;

import java.lang.reflect.InvocationHandler;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.dynamic.loading.ClassLoadingStrategy;
import net.bytebuddy.implementation.InvocationHandlerAdapter;
import net.bytebuddy.matcher.ElementMatchers;

/**
 * Does for a library's abstract class what {@link java.lang.reflect.Proxy} does for an interface.
 */
public final class Subclasses {
  private Subclasses() {}

  /** An instance whose abstract methods go to the handler. This is slow, so keep the result. */
  public static Object implement(Class<?> type, InvocationHandler handler)
      throws ReflectiveOperationException {
    return new ByteBuddy(ClassFileVersion.JAVA_V17)
        .subclass(type)
        .method(ElementMatchers.isAbstract())
        .intercept(InvocationHandlerAdapter.of(handler))
        .make()
        .load(type.getClassLoader(), ClassLoadingStrategy.Default.WRAPPER)
        .getLoaded()
        .getConstructor()
        .newInstance();
  }
}
