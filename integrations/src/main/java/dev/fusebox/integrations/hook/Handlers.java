package dev.fusebox.integrations.hook;

/**
 * The code behind a {@link HookSet}, made at the first hooked call, once for each copy of the
 * library.
 *
 * <p>The class is public and has one public constructor, whose parameters are filled by type from
 * the services of the agent's {@code Installation}. Unless the hooked type is the JDK's, the class
 * and its whole package are loaded on the {@link LibrarySide}. So they may use the library's types,
 * and only the public types of the rest of the agent. If they name a class, method or field that
 * the library lacks, or the constructor throws, the library is reported and left alone.
 */
public interface Handlers {
  /**
   * The handler for one hooked method, asked for at its first call. It lives as long as {@code
   * hooked} does, which may be less long than this object.
   *
   * @param role the {@link Hook#role}
   * @param hooked the class that declares the method
   */
  Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException;
}
