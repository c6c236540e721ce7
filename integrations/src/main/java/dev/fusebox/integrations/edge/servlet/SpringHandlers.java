package dev.fusebox.integrations.edge.servlet;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Spring MVC. While it looks for the handler of a refusal, each {@code @ExceptionHandler} that does
 * not name the exception is hidden. If none is left, the refusal is answered here.
 */
public final class SpringHandlers implements Handlers {
  private final ErrorPages errorPages;

  public SpringHandlers(Internals internals) {
    errorPages = new ErrorPages(internals);
  }

  /** A refusal that Spring MVC is finding a handler for. WebFlux, which has no edge, opens none. */
  private static final class Search extends Scope {
    boolean named;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    if (role.equals("choose")) {
      return (self, args) -> choose(args, hooked.getClassLoader());
    }
    ServletApi api = new ServletApi(hooked);
    return (self, args) -> failed(api, args[0], args[1], Refusal.in((Throwable) args[3]));
  }

  private @Nullable Exit failed(
      ServletApi api, Object request, Object response, @Nullable Refusal refusal)
      throws ReflectiveOperationException {
    if (refusal == null) {
      return null;
    }
    api.setOutcome(response, refusal.outcome().key());
    Search search = new Search();
    search.open();
    return (returned, thrown) -> {
      search.close();
      if (thrown == null && !search.named) {
        api.amend(response, refusal);
      }
      return Exchange.answer(api, errorPages, request, response, Refusal.in(thrown));
    };
  }

  private static @Nullable Exit choose(Object[] args, ClassLoader spring) {
    Search search = Scope.find(Search.class);
    Refusal refusal = search == null ? null : Refusal.in((Throwable) args[0]);
    if (search == null || refusal == null) {
      return null;
    }
    args[0] = refusal.exception();
    return (chosen, thrown) -> {
      if (chosen == null) {
        return null;
      }
      boolean named =
          Arrays.stream(handledTypes(chosen, spring))
              .anyMatch(type -> refusal.isNamedBy(type.getName()));
      search.named |= named;
      return named ? null : Answer.returning(null);
    };
  }

  /** The types that a handler declares. Since Spring 6.2 the choice is a mapping, not a method. */
  private static Class<?>[] handledTypes(Object chosen, ClassLoader spring)
      throws ReflectiveOperationException {
    Method method =
        chosen instanceof Method plain
            ? plain
            : (Method) chosen.getClass().getMethod("getHandlerMethod").invoke(chosen);
    Class<?> marker = spring.loadClass("org.springframework.web.bind.annotation.ExceptionHandler");
    Annotation annotation =
        (Annotation)
            spring
                .loadClass("org.springframework.core.annotation.AnnotatedElementUtils")
                .getMethod("findMergedAnnotation", AnnotatedElement.class, Class.class)
                .invoke(null, method, marker);
    Class<?>[] listed = (Class<?>[]) marker.getMethod("value").invoke(annotation);
    return listed.length > 0 ? listed : method.getParameterTypes();
  }
}
