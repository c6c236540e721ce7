package com.example.guest;

import dev.fusebox.Fusebox;
import dev.fusebox.harness.Puppet;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** An application that does what a test tells it to. */
public final class Guest {
  private record Held(CountDownLatch release, Future<String> result) {}

  private static final Guarded guarded = new Guarded();
  private static final ExecutorService pool = Executors.newFixedThreadPool(3);
  private static final Queue<Held> held = new ArrayDeque<>();
  private static final List<WeakReference<ClassLoader>> loaders = new ArrayList<>();

  private static volatile boolean stopCalling;
  private static Future<Long> caller;

  private Guest() {}

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    Puppet.serve(Guest.class);
  }

  static boolean active() {
    return Fusebox.isActive();
  }

  static String limited() {
    return guarded.get();
  }

  static String late() {
    return Late.limited();
  }

  static String mistaken() {
    return Mistaken.call();
  }

  static String extra() {
    return guarded.extra();
  }

  static void broken() throws IOException {
    guarded.broken();
  }

  static String everything(String millis) throws InterruptedException {
    guarded.attempts = 0;
    return guarded.everything(Long.parseLong(millis)) + " after " + guarded.attempts;
  }

  static List<String> members() {
    return Stream.of(Guarded.class.getDeclaredMethods(), Guarded.class.getDeclaredFields())
        .flatMap(Stream::of)
        .map(Object::toString)
        .sorted()
        .toList();
  }

  /** Blocks a pooled thread inside the bulkhead. */
  static void hold() throws InterruptedException {
    CountDownLatch entered = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    held.add(new Held(release, pool.submit(() -> guarded.held(entered, release))));
    entered.await();
  }

  static String releaseOldest() throws InterruptedException, ExecutionException {
    Held oldest = held.remove();
    oldest.release().countDown();
    return oldest.result().get();
  }

  /** Keeps a pooled thread calling a method that has every guard. */
  static void startCalling() {
    caller =
        pool.submit(
            () -> {
              long answered = 0;
              for (; !stopCalling; answered++) {
                guarded.everything(1);
              }
              return answered;
            });
  }

  /** Returns how many calls were answered, and throws if one was not. */
  static long stopCalling() throws InterruptedException, ExecutionException {
    stopCalling = true;
    return caller.get();
  }

  static String enterBulkhead() throws InterruptedException {
    return guarded.held(new CountDownLatch(0), new CountDownLatch(0));
  }

  /** Calls the limited method twice, in a loader that sees nothing of the class path. */
  static String isolated(String classes, String annotations)
      throws IOException, ReflectiveOperationException {
    URL[] urls = {Path.of(classes).toUri().toURL(), Path.of(annotations).toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(urls, null)) {
      loaders.add(new WeakReference<>(loader));
      Supplier<?> copy =
          (Supplier<?>) loader.loadClass(Guarded.class.getName()).getConstructor().newInstance();
      return copy.get() + " " + copy.get();
    }
  }

  /** Remembers the running agent's class loader, without keeping it alive. */
  static void watchAgentLoader() {
    loaders.add(
        new WeakReference<>(agentThreads().findFirst().orElseThrow().getContextClassLoader()));
  }

  static long liveLoaders() {
    System.gc();
    return loaders.stream().filter(loader -> !loader.refersTo(null)).count();
  }

  static List<String> agentThreadNames() {
    return agentThreads().map(Thread::getName).toList();
  }

  /** Threads that keep the JVM alive, or that run the agent's code under another name. */
  static List<String> strangeThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(Guest::runsAgentCode)
        .filter(thread -> !thread.isDaemon() || !thread.getName().startsWith("fusebox-"))
        .map(Thread::getName)
        .toList();
  }

  /** All but the one that the JDK sets by itself when anything reads the time of day. */
  static List<String> propertyNames() {
    return System.getProperties().stringPropertyNames().stream()
        .filter(name -> !name.equals("user.timezone"))
        .sorted()
        .toList();
  }

  private static Stream<Thread> agentThreads() {
    return Thread.getAllStackTraces().keySet().stream().filter(Guest::runsAgentCode);
  }

  private static boolean runsAgentCode(Thread thread) {
    ClassLoader loader = thread.getContextClassLoader();
    return loader != null && "fusebox".equals(loader.getName());
  }
}
