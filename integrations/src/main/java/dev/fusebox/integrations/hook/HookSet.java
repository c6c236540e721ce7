package dev.fusebox.integrations.hook;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The hooks for one library, which go in together or not at all. Every type that they name must be
 * visible wherever one of them is, so a jar that can be used alone needs a set of its own.
 *
 * @param library its name, for users
 * @param handlers the binary name of the {@link Handlers} class
 * @param landmark a class that every version of the library has, if the hooked ones may be missing
 * @param socketUsers the starts of the names of the library's classes that use sockets outside any
 *     hooked call, or of its handlers in a Netty pipeline; see {@link HookedSockets}
 */
public record HookSet(
    String library,
    String handlers,
    List<Hook> hooks,
    @Nullable String landmark,
    List<String> socketUsers) {

  public static HookSet of(String library, String handlers, Hook... hooks) {
    return new HookSet(library, handlers, List.of(hooks), null, List.of());
  }

  /** A library that has no hooks, and is listed as such when this class of it is loaded. */
  public static HookSet none(String library, String landmark) {
    return of(library, "").recognizedBy(landmark);
  }

  /** The same set, reported as unfit when this class is loaded and a hooked class is missing. */
  public HookSet recognizedBy(String className) {
    return new HookSet(library, handlers, hooks, className, socketUsers);
  }

  /** The same set, for a client whose classes with these prefixes use its sockets. */
  public HookSet usingSocketsIn(String... prefixes) {
    return new HookSet(library, handlers, hooks, landmark, List.of(prefixes));
  }
}
