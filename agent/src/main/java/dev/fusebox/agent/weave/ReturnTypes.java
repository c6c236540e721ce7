package dev.fusebox.agent.weave;

import static java.util.Objects.requireNonNull;

import dev.fusebox.agent.weave.classfile.ClassScan;
import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.core.invoke.MemberRefs.Returns;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** Tells from a method's descriptor when its work is finished. */
public final class ReturnTypes {
  /**
   * A library's type whose work begins with each subscription.
   *
   * @param adapter the {@code AsyncType} that guards it, named from {@code integrations} on
   */
  private record Publisher(String type, Returns returns, String adapter) {}

  /** The publishers that guards can follow. */
  private static final List<Publisher> PUBLISHERS =
      List.of(
          new Publisher("reactor.core.publisher.Mono", Returns.SINGLE, "reactor.Monos"),
          new Publisher("reactor.core.publisher.Flux", Returns.STREAM, "reactor.Fluxes"));

  /** Types, and packages of types, that finish later. */
  private static final List<String> DEFERRED =
      List.of(
          "java/util/concurrent/Future",
          "java/util/concurrent/CompletionStage",
          "java/util/concurrent/Flow$Publisher",
          "org/reactivestreams/Publisher",
          "io/reactivex/",
          "rx/",
          "io/smallrye/mutiny/",
          "io/vertx/core/Future",
          "kotlinx/coroutines/flow/Flow",
          "kotlinx/coroutines/Deferred",
          "scala/concurrent/Future");

  private ReturnTypes() {}

  static Returns of(Candidate candidate) {
    String type = Type.getReturnType(candidate.method.descriptor).getClassName();
    if (type.equals("java.util.concurrent.CompletionStage")
        || type.equals("java.util.concurrent.CompletableFuture")) {
      return Returns.STAGE;
    }
    Publisher publisher = publisher(type);
    return publisher == null ? Returns.VALUE : publisher.returns;
  }

  /** The binary name of the adapter for a publisher that a guarded method returns. */
  public static String adapterOf(Class<?> type) {
    return "dev.fusebox.integrations." + requireNonNull(publisher(type.getName())).adapter;
  }

  private static @Nullable Publisher publisher(String type) {
    for (Publisher publisher : PUBLISHERS) {
      if (publisher.type.equals(type)) {
        return publisher;
      }
    }
    return null;
  }

  /** Refuses a method that finishes later in a way that guards cannot follow. */
  static void checkSupported(Candidate candidate) {
    if (candidate.method.descriptor.contains("Lkotlin/coroutines/Continuation;)")) {
      throw new IllegalArgumentException("a suspend function cannot be guarded" + advice());
    }
    Type returned = Type.getReturnType(candidate.method.descriptor);
    if (returned.getSort() == Type.OBJECT
        && of(candidate) == Returns.VALUE
        && isDeferred(candidate.hierarchy, returned.getInternalName())) {
      throw new IllegalArgumentException(
          "its return type " + returned.getClassName() + " finishes later, unseen" + advice());
    }
  }

  private static String advice() {
    List<String> names = new ArrayList<>(List.of("CompletableFuture", "CompletionStage"));
    for (Publisher publisher : PUBLISHERS) {
      names.add(publisher.type.substring(publisher.type.lastIndexOf('.') + 1));
    }
    String last = names.remove(names.size() - 1);
    return "; return a " + String.join(", ", names) + " or " + last + ", or block";
  }

  private static boolean isDeferred(Hierarchy hierarchy, String name) {
    if (name.startsWith("java/") && !name.startsWith("java/util/concurrent/")) {
      return false;
    }
    List<String> types = new ArrayList<>(List.of(name));
    ClassScan scan = hierarchy.scan(name);
    if (scan != null) {
      types.addAll(hierarchy.supertypes(scan));
    }
    for (String type : types) {
      for (String deferred : DEFERRED) {
        if (deferred.endsWith("/") ? type.startsWith(deferred) : type.equals(deferred)) {
          return true;
        }
      }
    }
    return false;
  }
}
