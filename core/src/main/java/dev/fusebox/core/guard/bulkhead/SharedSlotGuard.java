package dev.fusebox.core.guard.bulkhead;

import dev.fusebox.core.call.Permit;
import dev.fusebox.core.call.Slot;
import dev.fusebox.core.guard.key.Keys;
import dev.fusebox.core.tester.MarkedRequest;
import dev.fusebox.core.tester.SharedSlots;
import org.jspecify.annotations.Nullable;

/**
 * The shared bulkhead as a tester meets it, inside the tester's own. The slot goes to the request's
 * {@link SharedSlots}, which gives it back for as long as an injected delay holds the request.
 */
final class SharedSlotGuard extends BulkheadGuard {
  SharedSlotGuard(BulkheadGuard shared) {
    super(shared);
  }

  @Override
  Permit permit(Slot slot, @Nullable Object callKey) {
    MarkedRequest request = MarkedRequest.current();
    if (request == null) {
      return super.permit(slot, callKey);
    }
    Source source = new Source(bulkhead, bulkhead.settings().keyed() ? Keys.of(callKey) : null);
    return new Occupying(request.slots().add(source, slot::release)::run, false);
  }

  private record Source(SemaphoreBulkhead bulkhead, @Nullable Object key)
      implements SharedSlots.Source {
    @Override
    public @Nullable Runnable tryTake() {
      Slot slot = bulkhead.tryAcquire(key, 0);
      return slot == null ? null : slot::release;
    }
  }
}
