package dev.fusebox.integrations.client.okhttp;

import dev.fusebox.core.request.HeldHeaders;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.tester.trace.CallRecord;
import dev.fusebox.integrations.client.BlockingRequest;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.client.ResponseHead;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import okhttp3.Connection;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.jspecify.annotations.Nullable;

/**
 * Hooks two of OkHttp's own interceptors. A call begins at the one that connects, so it lies
 * beneath retries, redirects, the cache and the application's interceptors.
 */
public final class OkHttpHandlers implements Handlers {
  private final ClientCalls calls;

  /** Version 5 ends a call once its codec has read the body, which a fault may still be keeping. */
  private final Attachments<Object, Boolean> faultyCodecs = new Attachments<>();

  public OkHttpHandlers(ClientCalls calls) {
    this.calls = calls;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "connect" -> (self, args) -> connect((Interceptor.Chain) args[0]);
      case "proceed" -> (self, args) -> proceed(args);
      case "body" -> (self, args) -> body(self, (Response) args[0]);
      case "complete" ->
          (self, args) ->
              faultyCodecs.size() == 0 || faultyCodecs.get(self) == null
                  ? null
                  : Answer.returning(false);
      default -> (self, args) -> exchange((Interceptor.Chain) args[0]);
    };
  }

  private @Nullable Exit connect(Interceptor.Chain chain) {
    Request request = chain.request();
    HttpUrl url = request.url();
    ClientCall call =
        calls.beginHttp(
            request.method(),
            url.scheme(),
            url.host(),
            url.port(),
            // It keeps its text, but cuts its path out anew each time.
            url.fragment() == null ? url.toString() : url.encodedPath(),
            request.header("User-Agent"));
    if (call == null) {
      return null;
    }
    CallRecord traced = call.traced();
    if (traced != null) {
      request.headers().names().forEach(name -> traced.header(name, request.header(name)));
    }
    return new Attempt(call, chain).enter();
  }

  /** Gives the tester's header to the last link of the chain, which writes the request. */
  private static @Nullable Exit proceed(Object[] args) {
    ClientCall call = HeldHeaders.any() ? ClientCall.current() : null;
    CallRecord traced = call == null ? null : call.traced();
    if (traced != null && args[0] instanceof Request request) {
      traced.passHeaderOn(
          (name, value) -> args[0] = request.newBuilder().header(name, value).build());
    }
    return null;
  }

  private static @Nullable Exit exchange(Interceptor.Chain chain) {
    ClientCall call = ClientCall.current();
    Connection connection = chain.connection();
    if (call == null || connection == null) {
      return null;
    }
    Exit exit = send(call, chain, connection);
    return call.watchesBody() ? new WatchedExchange(call, chain.call(), exit) : exit;
  }

  private @Nullable Exit body(Object codec, Response response) {
    WatchedExchange exchange = Scope.find(WatchedExchange.class);
    if (exchange != null && exchange.call.breaksBody()) {
      faultyCodecs.put(codec, true);
    }
    return exchange == null ? null : exchange.watch(response);
  }

  private static @Nullable Exit send(
      ClientCall call, Interceptor.Chain chain, Connection connection) {
    Protocol protocol = connection.protocol();
    if (protocol == Protocol.HTTP_1_1 || protocol == Protocol.HTTP_1_0) {
      call.sending();
      return null;
    }
    call.multiplexed();
    return call.holdsReply()
        ? (returned, thrown) ->
            returned == null ? null : holdStream(call, chain, (Response) returned)
        : null;
  }

  /** Holds or resets one stream of HTTP/2, since its socket carries other calls too. */
  private static @Nullable Answer holdStream(
      ClientCall call, Interceptor.Chain chain, Response response) {
    long waited = response.receivedResponseAtMillis() - response.sentRequestAtMillis();
    IOException failure =
        call.awaitReply(
            chain.readTimeoutMillis(),
            waited,
            () -> chain.call().isCanceled() || Thread.currentThread().isInterrupted());
    if (failure == null) {
      return null;
    }
    response.close();
    return Answer.throwing(
        failure instanceof SocketTimeoutException
            ? new SocketTimeoutException("timeout")
            : failure);
  }

  @SuppressWarnings("deprecation") // The one way to make a body that OkHttp 3 has too.
  static Response response(Request request, InjectedReply reply) {
    long now = System.currentTimeMillis();
    Response.Builder response =
        new Response.Builder()
            .request(request)
            .protocol(Protocol.HTTP_1_1)
            .code(reply.status())
            .message(reply.reason())
            .sentRequestAtMillis(now)
            .receivedResponseAtMillis(now)
            .body(ResponseBody.create(MediaType.parse(reply.contentType()), reply.body()));
    reply.headers().forEach(response::header);
    return response.build();
  }

  private static final class Attempt extends BlockingRequest {
    private final Interceptor.Chain chain;

    Attempt(ClientCall call, Interceptor.Chain chain) {
      super(call, chain.request().method());
      this.chain = chain;
    }

    @Override
    protected long timeoutMillis() {
      return chain.readTimeoutMillis();
    }

    @Override
    protected boolean isCancelled() {
      return chain.call().isCanceled();
    }

    @Override
    protected Throwable refused() {
      HttpUrl url = chain.request().url();
      return new ConnectException("Failed to connect to " + url.host() + ":" + url.port())
          .initCause(WireErrors.refused());
    }

    @Override
    protected Object response(InjectedReply reply) {
      return OkHttpHandlers.response(chain.request(), reply);
    }

    @Override
    protected ResponseHead headOf(Object returned) {
      Response response = (Response) returned;
      return ResponseHead.of(response.code(), response::header);
    }
  }
}
