package dev.fusebox.agent.hook;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The hooks for one library, which go in together or not at all. Every type that they name must be
 * visible wherever one of them is, so a jar that can be used alone needs a set of its own.
 *
 * @param library its name, for users
 * @param handlers the binary name of the {@link Handlers} class
 * @param landmark a class that every version of the library has, if the hooked ones may be missing
 */
public record HookSet(
    String library, String handlers, List<Hook> hooks, @Nullable String landmark) {

  public static HookSet of(String library, String handlers, Hook... hooks) {
    return new HookSet(library, handlers, List.of(hooks), null);
  }

  /** The same set, reported as unfit when this class is loaded and a hooked class is missing. */
  public HookSet recognizedBy(String className) {
    return new HookSet(library, handlers, hooks, className);
  }
}
