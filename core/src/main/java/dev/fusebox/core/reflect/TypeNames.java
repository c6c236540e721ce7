package dev.fusebox.core.reflect;

import java.util.Set;

/**
 * A set of classes and interfaces with all their subtypes. They are given by name, because each
 * application has its own copy of a library, or none.
 */
public final class TypeNames {
  private final Set<String> names;
  private final ClassValue<Boolean> included =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          boolean found = names.contains(type.getName());
          for (Class<?> implemented : type.getInterfaces()) {
            found |= get(implemented);
          }
          return found || (type.getSuperclass() != null && get(type.getSuperclass()));
        }
      };

  /** Takes binary names. */
  public TypeNames(String... names) {
    this.names = Set.of(names);
  }

  /** Whether a class is one of the named types, or a subtype of one. */
  public boolean includes(Class<?> type) {
    return included.get(type);
  }

  /** Whether this very name is in the set. */
  public boolean names(String binaryName) {
    return names.contains(binaryName);
  }
}
