package dev.fusebox.integrations.foreign.sentinel;

import com.alibaba.csp.sentinel.AsyncEntry;
import com.alibaba.csp.sentinel.Entry;
import com.alibaba.csp.sentinel.context.Context;
import com.alibaba.csp.sentinel.context.ContextUtil;
import dev.fusebox.core.request.SampledCall;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.VarHandle;
import java.util.function.Consumer;

/**
 * Credits a dependency's call to the sampled entries that its thread is in. An entry does not end
 * in the method that began it, so it cannot be one of the thread's scopes. Sentinel's own stack of
 * entries is read instead.
 */
final class SampledEntries implements Consumer<String> {
  private final Attachments<Entry, SampledCall> calls = new Attachments<>();
  private final VarHandle parent;

  SampledEntries(Internals internals) throws ReflectiveOperationException {
    parent = internals.field(AsyncEntry.class.getSuperclass(), "parent");
  }

  void add(Entry entry, SampledCall call) {
    calls.put(entry, call);
  }

  void remove(Entry entry) {
    if (calls.size() > 0) {
      calls.remove(entry);
    }
  }

  @Override
  public void accept(String dependency) {
    Context context = calls.size() == 0 ? null : ContextUtil.getContext();
    Entry entry = context == null ? null : context.getCurEntry();
    for (; entry != null; entry = (Entry) parent.get(entry)) {
      SampledCall call = calls.get(entry);
      if (call != null) {
        call.count(dependency);
      }
    }
  }
}
