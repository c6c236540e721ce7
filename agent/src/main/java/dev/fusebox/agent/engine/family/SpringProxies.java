package dev.fusebox.agent.engine.family;

import java.lang.reflect.Method;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Asks a Spring proxy what it forwards to. A bean is then guarded by its own class, with its own
 * annotations and state, whether it is called through its proxy or by itself.
 */
final class SpringProxies {
  private static final String DECORATING_PROXY = "org.springframework.core.DecoratingProxy";

  private static final ClassValue<Optional<Method>> GETTERS =
      new ClassValue<>() {
        @Override
        protected Optional<Method> computeValue(Class<?> proxy) {
          try {
            Class<?> face = Class.forName(DECORATING_PROXY, false, proxy.getClassLoader());
            return face.isAssignableFrom(proxy)
                ? Optional.of(face.getMethod("getDecoratedClass"))
                : Optional.empty();
          } catch (ReflectiveOperationException withoutSpring) {
            return Optional.empty();
          }
        }
      };

  private SpringProxies() {}

  /** The class of the bean behind a proxy; null if the proxy is not Spring's. */
  static @Nullable Class<?> targetOf(Object proxy) {
    Method getter = GETTERS.get(proxy.getClass()).orElse(null);
    try {
      return getter == null ? null : (Class<?>) getter.invoke(proxy);
    } catch (ReflectiveOperationException unknown) {
      return null;
    }
  }
}
