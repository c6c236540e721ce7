package dev.fusebox.agent.engine.family;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.reflect.Proxy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the mocks that have no class of their own, and so cannot be passed over by name: JDK
 * proxies, and the inline mocks of Mockito and MockK.
 *
 * <p>An inline mock's library usually weaves after the agent, so its code runs first and a mocked
 * call never meets a guard. If the library's agent came first, the guards lie around its code.
 */
public final class TestDoubles {
  private static final List<String> LIBRARIES =
      List.of("org.mockito.", "org.easymock.", "io.mockk.", "org.jmock.", "org.spockframework.");

  private TestDoubles() {}

  /** Whether Mockito or MockK has put its code into a class file. */
  public static boolean areWovenInto(byte[] classFile) {
    String text = new String(classFile, ISO_8859_1);
    return text.contains("/MockMethodDispatcher") || text.contains("/JvmMockKDispatcher");
  }

  static boolean isProxyMock(Object proxy) {
    if (proxy instanceof Proxy) {
      String handler = Proxy.getInvocationHandler(proxy).getClass().getName();
      for (String library : LIBRARIES) {
        if (handler.startsWith(library)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether an object is a mock; without one, whether the class's static methods are mocked. */
  static boolean isInlineMock(Class<?> holder, @Nullable Object self) {
    Object subject = self == null ? holder : self;
    ClassLoader loader = holder.getClassLoader();
    return isMockitos(subject, loader) || isMockKs(subject, loader);
  }

  private static boolean isMockitos(Object subject, @Nullable ClassLoader loader) {
    try {
      Class<?> mockito = Class.forName("org.mockito.Mockito", true, loader);
      var details = mockito.getMethod("mockingDetails", Object.class);
      return (Boolean)
          details.getReturnType().getMethod("isMock").invoke(details.invoke(null, subject));
    } catch (ReflectiveOperationException absent) {
      return false;
    }
  }

  private static boolean isMockKs(Object subject, @Nullable ClassLoader loader) {
    Class<?> flag = boolean.class;
    try {
      // The flags ask for every kind: regular, spy, object, static and constructor mocks.
      return (Boolean)
          Class.forName("io.mockk.MockKKt", true, loader)
              .getMethod("isMockKMock", Object.class, flag, flag, flag, flag, flag)
              .invoke(null, subject, true, true, true, true, true);
    } catch (ReflectiveOperationException absent) {
      return false;
    }
  }
}
