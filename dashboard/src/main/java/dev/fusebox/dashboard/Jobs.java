package dev.fusebox.dashboard;

import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.text.Names;
import io.javalin.http.ConflictResponse;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** The last few drills and audits. One runs at a time, as two would spoil each other. */
final class Jobs implements AutoCloseable {
  private static final int KEPT_OF_EACH = 5;

  private final List<Job<?>> newestFirst = new CopyOnWriteArrayList<>();

  synchronized <J extends Job<?>> J start(J job) {
    for (Job<?> other : newestFirst) {
      if (other.isRunning()) {
        throw new ConflictResponse(
            "the last " + other.noun + " is running; wait for it, or cancel it");
      }
    }
    job.start();
    newestFirst.add(0, job);
    all(job.getClass()).skip(KEPT_OF_EACH).forEach(newestFirst::remove);
    return job;
  }

  /** The jobs of one class, newest first. */
  <J> Stream<J> all(Class<J> type) {
    return newestFirst.stream().filter(type::isInstance).map(type::cast);
  }

  <J extends Job<?>> J find(Class<J> type, String noun, String id) {
    return all(type)
        .filter(job -> job.id.equals(id))
        .findFirst()
        .orElseThrow(() -> new NotFoundException("there is no " + noun + " " + Names.quote(id)));
  }

  @Override
  public void close() {
    newestFirst.forEach(Job::cancel);
  }
}
