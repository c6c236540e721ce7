package dev.fusebox.agent.weave.annotation;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a framework does around a method, as its annotations show. A framework's proxy runs before
 * the method is entered, so guards, which are woven into the body, always lie inside what it does.
 *
 * @param places the annotations of each place in which frameworks look, in Spring's order: the
 *     method, those that it overrides, its class, and that class's supertypes
 */
public record Interceptors(List<List<AnnotationUse>> places, MetaAnnotations meta) {
  private static final Set<String> TRANSACTIONS = Set.of("Transactional", "TransactionAttribute");
  private static final Set<String> SESSION_BEANS =
      Set.of("Stateless", "Stateful", "Singleton", "MessageDriven");
  private static final Set<String> CACHES =
      Set.of("Cacheable", "CachePut", "CacheResult", "Cached");

  /** The annotation that puts the method in a transaction that may write, if there is one. */
  public @Nullable String writingTransaction() {
    AnnotationUse sessionBean = null;
    for (AnnotationUse use : nearestFirst()) {
      boolean ofEjb = use.type().contains("/ejb/");
      if (TRANSACTIONS.contains(use.simpleName())) {
        return writes(use) ? "@" + use.simpleName() : null;
      } else if (ofEjb && use.attributes().containsValue("BEAN")) {
        return null;
      } else if (ofEjb && SESSION_BEANS.contains(use.simpleName())) {
        sessionBean = use;
      }
    }
    // An enterprise bean's methods have a transaction unless something says otherwise.
    return sessionBean == null ? null : "@" + sessionBean.simpleName();
  }

  private static boolean writes(AnnotationUse transaction) {
    return !"true".equals(transaction.attributes().get("readOnly"))
        && !transaction.attributes().containsValue("NOT_SUPPORTED")
        && !transaction.attributes().containsValue("NEVER");
  }

  /** The annotation that has the method's result cached, if there is one. */
  public @Nullable String resultCache() {
    for (AnnotationUse use : nearestFirst()) {
      // JPA's @Cacheable is about an entity, and JCache's @CachePut stores an argument.
      boolean namesake =
          use.type().endsWith("/persistence/Cacheable")
              || use.type().endsWith("javax/cache/annotation/CachePut");
      if (CACHES.contains(use.simpleName()) && !namesake) {
        return "@" + use.simpleName();
      }
    }
    return null;
  }

  private List<AnnotationUse> nearestFirst() {
    List<AnnotationUse> all = new ArrayList<>();
    for (List<AnnotationUse> place : places) {
      for (MetaAnnotations.Found found : meta.all(place)) {
        all.add(found.use());
      }
    }
    return all;
  }
}
