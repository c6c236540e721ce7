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

  private static final String RX = "io.reactivex.rxjava3.core.";

  /** The class by which the adapter for suspend functions is asked for. */
  private static final String JOB = "kotlinx.coroutines.Job";

  /** The publishers that guards can follow. */
  private static final List<Publisher> PUBLISHERS =
      List.of(
          new Publisher("reactor.core.publisher.Mono", Returns.SINGLE, "reactor.Monos"),
          new Publisher("reactor.core.publisher.Flux", Returns.STREAM, "reactor.Fluxes"),
          new Publisher("kotlinx.coroutines.flow.Flow", Returns.STREAM, "kotlin.Flows"),
          new Publisher(RX + "Single", Returns.ONE, "rxjava.RxJavaType$Singles"),
          new Publisher(RX + "Maybe", Returns.SINGLE, "rxjava.RxJavaType$Maybes"),
          new Publisher(RX + "Completable", Returns.SINGLE, "rxjava.RxJavaType$Completables"),
          new Publisher(RX + "Flowable", Returns.STREAM, "rxjava.RxJavaType$Flowables"),
          new Publisher(RX + "Observable", Returns.STREAM, "rxjava.RxJavaType$Observables"),
          new Publisher("io.smallrye.mutiny.Uni", Returns.ONE, "mutiny.MutinyType$Unis"),
          new Publisher("io.smallrye.mutiny.Multi", Returns.STREAM, "mutiny.MutinyType$Multis"));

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
    if (candidate.method.suspends()) {
      return has(candidate, JOB) ? Returns.SUSPEND : Returns.VALUE;
    }
    String type = Type.getReturnType(candidate.method.descriptor).getClassName();
    if (type.equals("java.util.concurrent.CompletionStage")
        || type.equals("java.util.concurrent.CompletableFuture")) {
      return Returns.STAGE;
    }
    Publisher publisher = publisher(type);
    return publisher == null || isMutiny1(candidate, type) ? Returns.VALUE : publisher.returns;
  }

  /** Mutiny has used the JDK's {@code Flow} only since version 2. */
  private static boolean isMutiny1(Candidate candidate, String type) {
    ClassScan multi =
        type.startsWith("io.smallrye.")
            ? candidate.hierarchy.scan("io/smallrye/mutiny/Multi")
            : null;
    return multi != null && multi.supertypes().contains("org/reactivestreams/Publisher");
  }

  private static boolean has(Candidate candidate, String className) {
    return candidate.hierarchy.scan(className.replace('.', '/')) != null;
  }

  /**
   * The binary name of the adapter for a publisher that a guarded method returns, or for
   * coroutines.
   */
  public static String adapterOf(Class<?> type) {
    String name = type.getName();
    return "dev.fusebox.integrations."
        + (name.equals(JOB) ? "kotlin.SuspendFunctions" : requireNonNull(publisher(name)).adapter);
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
    if (candidate.method.suspends() && of(candidate) == Returns.VALUE) {
      throw new IllegalArgumentException(
          "a suspend function can be guarded only with kotlinx-coroutines-core; add it to the class"
              + " path");
    }
    Type returned = Type.getReturnType(candidate.method.descriptor);
    if (returned.getSort() == Type.OBJECT
        && of(candidate) == Returns.VALUE
        && isDeferred(candidate.hierarchy, returned.getInternalName())) {
      throw new IllegalArgumentException(
          "its return type "
              + returned.getClassName()
              + " finishes later, unseen; return a CompletableFuture, a CompletionStage, Kotlin's"
              + " Flow or a type of Reactor, RxJava 3 or Mutiny 2 or later; or suspend, or block");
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
