package dev.fusebox.edge.request;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** The ways in which an application hands work to another thread. A pool has just one thread. */
@SuppressWarnings("FutureReturnValueIgnored") // Each task reports its own result.
final class Handoffs {
  static final ScheduledExecutorService SCHEDULER = Executors.newScheduledThreadPool(1);
  static final ExecutorService POOL = Executors.newFixedThreadPool(1);

  private Handoffs() {}

  /** A bean with an asynchronous method. */
  @EnableAsync
  public static class Background {
    @Async
    public void run(Runnable task) {
      task.run();
    }
  }

  /** A pool that needs its tasks as they were submitted, and does not call its superclass. */
  private static final class RankedPool extends ThreadPoolExecutor {
    record Ranked(int rank, Runnable task) implements Runnable {
      @Override
      public void run() {
        task.run();
      }
    }

    RankedPool() {
      super(1, 1, 1, DAYS, new PriorityBlockingQueue<>(1, (a, b) -> rank(a) - rank(b)));
    }

    private static int rank(Runnable task) {
      return ((Ranked) task).rank();
    }

    @Override
    protected void beforeExecute(Thread thread, Runnable task) {
      thread.setName("rank " + rank(task));
    }
  }

  static Map<String, Executor> all() throws ReflectiveOperationException {
    RankedPool ranked = new RankedPool();
    ForkJoinPool forkJoin = new ForkJoinPool(1);
    ThreadPoolTaskExecutor spring = new ThreadPoolTaskExecutor();
    spring.initialize();
    Background background =
        new AnnotationConfigApplicationContext(Background.class, ThreadPoolTaskExecutor.class)
            .getBean(Background.class);
    Map<String, Executor> ways = new LinkedHashMap<>();
    ways.put("execute", POOL);
    ways.put("submit", POOL::submit);
    ways.put("subclass", task -> ranked.execute(new RankedPool.Ranked(1, task)));
    ways.put("schedule", task -> SCHEDULER.schedule(task, 1, MILLISECONDS));
    ways.put("forkJoin", forkJoin);
    ways.put("fork", task -> forkJoin.execute(() -> ForkJoinTask.adapt(task).fork()));
    ways.put("runAsync", CompletableFuture::runAsync);
    ways.put("delayed", CompletableFuture.delayedExecutor(1, MILLISECONDS));
    ways.put("completed", task -> CompletableFuture.completedFuture(1).thenRunAsync(task, POOL));
    ways.put("stage", task -> later(source -> source.thenRun(task)));
    ways.put("asyncStage", task -> later(source -> source.thenRunAsync(task, POOL)));
    ways.put("both", task -> later(one -> later(two -> one.runAfterBoth(two, task))));
    ways.put("either", task -> later(one -> later(two -> one.runAfterEither(two, task))));
    ways.put("springPool", spring);
    ways.put("springThreads", new SimpleAsyncTaskExecutor());
    ways.put("springAsync", background::run);
    if (Runtime.version().feature() >= 21) {
      addVirtualThreads(ways);
    }
    if (forkJoin instanceof ScheduledExecutorService scheduler) {
      ways.put("forkJoinSchedule", task -> scheduler.schedule(task, 1, MILLISECONDS));
    }
    return ways;
  }

  private static void addVirtualThreads(Map<String, Executor> ways)
      throws ReflectiveOperationException {
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    ThreadFactory virtual =
        (ThreadFactory)
            Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    ways.put("virtual", task -> virtual.newThread(task).start());
    ways.put("virtualPerTask", perTask(virtual));
    ways.put("platformPerTask", perTask(Thread::new));
    ways.put(
        "virtualPool", new ThreadPoolExecutor(1, 1, 1, DAYS, new LinkedBlockingQueue<>(), virtual));
  }

  private static Executor perTask(ThreadFactory factory) throws ReflectiveOperationException {
    return (Executor)
        Executors.class
            .getMethod("newThreadPerTaskExecutor", ThreadFactory.class)
            .invoke(null, factory);
  }

  /** Adds stages to a future, which a thread that serves no request then completes. */
  private static void later(Consumer<CompletableFuture<String>> addStages) {
    CompletableFuture<String> source = new CompletableFuture<>();
    addStages.accept(source);
    new Thread(() -> source.complete("")).start();
  }
}
