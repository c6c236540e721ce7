package dev.fusebox.agent.hook;

import java.util.Set;

/** Finds the supertypes of a class that is still being loaded. */
@FunctionalInterface
public interface Supertypes {
  /** Those of the wanted binary names that the class extends or implements, at any depth. */
  Set<String> among(Set<String> wanted, ClassLoader loader, byte[] classBytes);
}
