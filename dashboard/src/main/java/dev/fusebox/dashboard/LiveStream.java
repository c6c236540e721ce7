package dev.fusebox.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.control.DaemonThreads;
import dev.fusebox.control.Json;
import dev.fusebox.dashboard.view.Frames;
import io.javalin.http.Context;
import io.javalin.http.ServiceUnavailableResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends frames to every open page. One thread reads the instance and encodes each frame once,
 * however many pages there are, and exists only while there is one.
 */
final class LiveStream implements AutoCloseable {
  static final int MAX_SUBSCRIBERS = 32;

  /** A burst of changes brings one early frame, not one each. */
  private static final long MIN_GAP_MILLIS = 100;

  private static final long STOP_MILLIS = 2_000;

  private final Supplier<Frames> frames;
  private final ThreadFactory threads = new DaemonThreads("stream");
  private final List<Subscriber> subscribers = new CopyOnWriteArrayList<>();
  private final Semaphore early = new Semaphore(0);
  private @Nullable Thread sender;

  LiveStream(Supplier<Frames> frames) {
    this.frames = frames;
  }

  synchronized void open(Context request) throws IOException {
    subscribers.removeIf(Subscriber::hasEnded);
    if (subscribers.size() >= MAX_SUBSCRIBERS) {
      // A reader that has stalled gives up its place.
      subscribers.stream().filter(Subscriber::isBehind).findFirst().ifPresent(Subscriber::end);
      subscribers.removeIf(Subscriber::hasEnded);
    }
    if (subscribers.size() >= MAX_SUBSCRIBERS) {
      throw new ServiceUnavailableResponse(
          MAX_SUBSCRIBERS + " streams are open already; close a page");
    }
    // The second header keeps a reverse proxy from holding frames back.
    request.contentType("application/x-ndjson").header("X-Accel-Buffering", "no");
    Subscriber subscriber = new Subscriber(request.res().getOutputStream(), this::refresh);
    subscribers.add(subscriber);
    request.future(subscriber::start);
    if (sender == null) {
      sender = threads.newThread(this::run);
      sender.start();
    }
  }

  /** Brings the next frame forward, so that a change shows at once. */
  void refresh() {
    if (!subscribers.isEmpty()) {
      early.release();
    }
  }

  @Override
  public void close() {
    subscribers.forEach(Subscriber::end);
    Thread running;
    synchronized (this) {
      running = sender;
    }
    if (running != null) {
      running.interrupt();
      try {
        running.join(STOP_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void run() {
    Frames source = frames.get();
    FrameInterval pace = new FrameInterval();
    try {
      while (anyoneListens()) {
        if (early.tryAcquire(pace.intervalMillis() - MIN_GAP_MILLIS, TimeUnit.MILLISECONDS)) {
          early.drainPermits();
        }
        send(source, pace);
        Thread.sleep(MIN_GAP_MILLIS);
      }
    } catch (InterruptedException | RuntimeException | Error closedOrBroken) {
      // The pages reconnect, and so start another thread; the application must see nothing of it.
      abandon();
    }
  }

  private void send(Frames source, FrameInterval pace) {
    long began = System.nanoTime();
    Frames.Pair frame = source.next(pace.intervalMillis());
    Map<Boolean, byte[]> lines = new HashMap<>();
    for (Subscriber subscriber : subscribers) {
      subscriber.offer(
          () -> lines.computeIfAbsent(false, full -> line(frame.change())),
          () -> lines.computeIfAbsent(true, full -> line(frame.full())));
    }
    pace.record(System.nanoTime() - began, frame.targets());
  }

  private synchronized boolean anyoneListens() {
    subscribers.removeIf(Subscriber::hasEnded);
    if (subscribers.isEmpty()) {
      sender = null;
    }
    return sender != null;
  }

  private synchronized void abandon() {
    subscribers.forEach(Subscriber::end);
    subscribers.clear();
    sender = null;
  }

  private static byte[] line(Object frame) {
    return (Json.write(frame) + "\n").getBytes(UTF_8);
  }
}
