package dev.fusebox.integrations.client.okhttp;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import okhttp3.Call;
import okhttp3.Response;
import okio.Source;
import org.jspecify.annotations.Nullable;

/** Open while an exchange's body is to be watched, since the codec that opens it knows no call. */
final class WatchedExchange extends Scope implements Exit {
  final ClientCall call;
  private final Call okHttpCall;
  private final @Nullable Exit inner;

  WatchedExchange(ClientCall call, Call okHttpCall, @Nullable Exit inner) {
    this.call = call;
    this.okHttpCall = okHttpCall;
    this.inner = inner;
    open();
  }

  /** The exit of the codec's method that opens this response's body. */
  Exit watch(Response response) {
    return (returned, thrown) ->
        returned instanceof Source source
            ? Answer.returning(new WatchedSource(call, okHttpCall, response, source))
            : null;
  }

  @Override
  public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown)
      throws Throwable {
    close();
    return inner == null ? null : inner.exit(returned, thrown);
  }
}
