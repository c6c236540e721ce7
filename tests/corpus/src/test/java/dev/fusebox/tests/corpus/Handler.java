package dev.fusebox.tests.corpus;

import jakarta.ws.rs.POST;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.PostMapping;

/** A {@link Case} of a service, as a request. */
record Handler(String name, String method, Case expected) {
  static List<Handler> of(Class<?> service) {
    return Stream.of(service.getDeclaredMethods())
        .filter(method -> method.isAnnotationPresent(Case.class))
        .map(
            method ->
                new Handler(
                    method.getName(),
                    method.isAnnotationPresent(PostMapping.class)
                            || method.isAnnotationPresent(POST.class)
                        ? "POST"
                        : "GET",
                    method.getAnnotation(Case.class)))
        .sorted(Comparator.comparing(Handler::name))
        .toList();
  }

  /** Each planted finding, as {@code request: id}. */
  Stream<String> findings() {
    return Stream.of(expected.value()).map(id -> name + ": " + id);
  }
}
