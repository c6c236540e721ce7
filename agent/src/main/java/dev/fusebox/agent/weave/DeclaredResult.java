package dev.fusebox.agent.weave;

import dev.fusebox.core.fault.ResultType;
import dev.fusebox.core.invoke.Literal;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A method's result type. Few methods are asked for it, so the class file is read only then. */
public final class DeclaredResult implements ResultType {
  private final Candidate method;
  private volatile @Nullable String type;

  public DeclaredResult(Candidate method) {
    this.method = method;
  }

  /** Refuses a literal that one of the methods cannot return, naming that method. */
  public static void checkAll(List<Candidate> methods, String literal) {
    for (Candidate method : methods) {
      try {
        var unused = new DeclaredResult(method).parse(literal);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "return " + literal + " cannot work on " + method.name() + ": " + e.getMessage(), e);
      }
    }
  }

  @Override
  public Supplier<@Nullable Object> parse(String literal) {
    String known = type;
    if (known == null) {
      known = read();
      type = known;
    }
    return Literal.parse(literal, ReturnTypes.of(method), known);
  }

  private String read() {
    String cache = method.around.resultCache();
    if (cache != null) {
      throw new IllegalArgumentException(
          "it runs inside "
              + cache
              + ", so the value would be cached and served after the fault; name its caller");
    }
    try {
      return new Linker(method, method.settings(List.of()), new Descriptions(method.hierarchy))
          .resultType();
    } catch (TypeNotPresentException e) {
      throw new IllegalArgumentException("it cannot be checked without " + e.typeName(), e);
    }
  }
}
