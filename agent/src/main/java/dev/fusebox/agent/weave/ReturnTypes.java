package dev.fusebox.agent.weave;

import dev.fusebox.core.invoke.Links.Returns;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.Type;

/** Tells from a method's descriptor when its work is finished. */
final class ReturnTypes {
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
    return switch (Type.getReturnType(candidate.method.descriptor).getClassName()) {
      case "java.util.concurrent.CompletionStage", "java.util.concurrent.CompletableFuture" ->
          Returns.STAGE;
      case "reactor.core.publisher.Mono" -> Returns.MONO;
      case "reactor.core.publisher.Flux" -> Returns.FLUX;
      default -> Returns.VALUE;
    };
  }

  /** Refuses a method that finishes later in a way that guards cannot follow. */
  static void checkSupported(Candidate candidate) {
    String fix = "; return a CompletableFuture, CompletionStage, Mono or Flux, or block";
    if (candidate.method.descriptor.contains("Lkotlin/coroutines/Continuation;)")) {
      throw new IllegalArgumentException("a suspend function cannot be guarded" + fix);
    }
    Type returned = Type.getReturnType(candidate.method.descriptor);
    if (returned.getSort() == Type.OBJECT
        && of(candidate) == Returns.VALUE
        && isDeferred(candidate.hierarchy, returned.getInternalName())) {
      throw new IllegalArgumentException(
          "its return type " + returned.getClassName() + " finishes later, unseen" + fix);
    }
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
