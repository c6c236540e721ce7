package dev.fusebox.agent.weave.classfile;

import java.util.List;
import java.util.StringJoiner;
import org.objectweb.asm.Type;

/**
 * A type as the source names it.
 *
 * @param erasure for a variable or {@code ? extends}, that of its bound
 * @param variable its name, if it is a type variable
 * @param arguments a class's type arguments, or a wildcard's one bound
 */
public record GenericType(Kind kind, Type erasure, String variable, List<GenericType> arguments) {
  static final GenericType OBJECT = of(Type.getType(Object.class));

  /** {@code PLAIN} is a class, an array or a primitive. A bare {@code ?} extends Object. */
  public enum Kind {
    PLAIN,
    VARIABLE,
    EXTENDS,
    SUPER
  }

  /** A type with no type arguments. */
  public static GenericType of(Type type) {
    return new GenericType(Kind.PLAIN, type, "", List.of());
  }

  public boolean isParameterized() {
    return kind == Kind.PLAIN && !arguments.isEmpty();
  }

  /** Whether its erasure says all about it. */
  public boolean isNonGeneric() {
    return kind == Kind.PLAIN && arguments.isEmpty();
  }

  /** What a value of this type is sure to be: itself, unless it is a wildcard. */
  public GenericType upperBound() {
    return kind == Kind.EXTENDS ? arguments.get(0) : kind == Kind.SUPER ? OBJECT : this;
  }

  @Override
  public String toString() {
    StringJoiner listed = new StringJoiner(", ", "<", ">").setEmptyValue("");
    for (GenericType argument : arguments) {
      listed.add(argument.toString());
    }
    return switch (kind) {
      case PLAIN -> erasure.getClassName() + listed;
      case VARIABLE -> variable;
      case EXTENDS -> arguments.get(0).equals(OBJECT) ? "?" : "? extends " + arguments.get(0);
      case SUPER -> "? super " + arguments.get(0);
    };
  }
}
