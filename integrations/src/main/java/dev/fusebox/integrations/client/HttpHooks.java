package dev.fusebox.integrations.client;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where sockets and the clients of HTTP and gRPC are hooked. */
public final class HttpHooks {
  private static final String HERE = "dev.fusebox.integrations.client.";

  private static final HookSet SOCKETS =
      HookSet.of(
          "the JDK's sockets",
          HERE + "socket.SocketHandlers",
          Hook.on("sun.nio.ch.NioSocketImpl", "connect(Ljava/net/SocketAddress;I)", "connect"),
          Hook.on("java.net.Socket$SocketInputStream", "read([BII)", "read"),
          Hook.on("java.net.Socket$SocketInputStream", "available()", "available"),
          Hook.on("java.net.Socket$SocketOutputStream", "write([BII)", "write"));

  private static final HookSet URL_CONNECTION =
      HookSet.of(
              "HttpURLConnection",
              HERE + "urlconnection.UrlConnectionHandlers",
              Hook.on("sun.net.www.protocol.http.HttpURLConnection", "plainConnect()", "connect"),
              Hook.on(
                  "sun.net.www.protocol.https.AbstractDelegateHttpsURLConnection",
                  "connect()",
                  "connect"),
              Hook.on("sun.net.www.protocol.http.HttpURLConnection", "writeRequests()", "write"),
              Hook.on("sun.net.www.http.HttpClient", "writeRequests", "sending"),
              Hook.on("sun.net.www.http.HttpClient", "parseHTTP", "read"),
              Hook.on("sun.net.www.http.HttpClient", "parseHTTPHeader", "parse"))
          .usingSocketsIn("sun.net.www.http.", "sun.net.www.protocol.http");

  private static final HookSet JDK_CLIENT =
      HookSet.of(
          "the JDK's HttpClient",
          HERE + "jdkhttp.JdkHttpHandlers",
          Hook.on("jdk.internal.net.http.HttpClientImpl", "send", "send"),
          Hook.on(
              "jdk.internal.net.http.HttpClientImpl",
              "sendAsync(Ljava/net/http/HttpRequest;Ljava/net/http/HttpResponse$BodyHandler;"
                  + "Ljava/net/http/HttpResponse$PushPromiseHandler;Ljava/util/concurrent/Executor;)",
              "sendAsync"),
          Hook.on(
                  "jdk.internal.net.http.ResponseSubscribers$HttpResponseInputStream",
                  "current()",
                  "readBody")
              .optional());

  private static final HookSet OKHTTP =
      HookSet.of(
              "OkHttp",
              HERE + "okhttp.OkHttpHandlers",
              Hook.on("okhttp3.internal.connection.ConnectInterceptor", "intercept", "connect"),
              Hook.on("okhttp3.internal.http.CallServerInterceptor", "intercept", "exchange"))
          .recognizedBy("okhttp3.OkHttpClient")
          .usingSocketsIn("okhttp3.");

  private static final HookSet APACHE_4 =
      HookSet.of(
              "Apache HttpClient 4",
              HERE + "apache4.ClassicHandlers",
              Hook.on("org.apache.http.impl.execchain.MainClientExec", "execute", "execute"),
              Hook.on("org.apache.http.impl.execchain.MinimalClientExec", "execute", "execute"))
          .recognizedBy("org.apache.http.impl.client.DefaultRequestDirector");

  private static final HookSet APACHE_4_CORE =
      HookSet.of(
          "Apache HttpCore 4",
          HERE + "apache4.CoreHandlers",
          Hook.on("org.apache.http.protocol.HttpRequestExecutor", "execute", "sending"));

  private static final HookSet APACHE_4_ASYNC =
      HookSet.of(
          "Apache HttpAsyncClient 4",
          HERE + "apache4.AsyncHandlers",
          Hook.on(
              "org.apache.http.impl.nio.client.InternalHttpAsyncClient",
              "execute(Lorg/apache/http/nio/protocol/HttpAsyncRequestProducer;",
              "execute"));

  private static final HookSet APACHE_5 =
      HookSet.of(
              "Apache HttpClient 5",
              HERE + "apache5.ClassicHandlers",
              Hook.on("org.apache.hc.client5.http.impl.classic.ConnectExec", "execute", "connect"),
              Hook.on(
                  "org.apache.hc.client5.http.impl.classic.MainClientExec", "execute", "sending"))
          .recognizedBy("org.apache.hc.client5.http.impl.classic.HttpClientBuilder");

  private static final HookSet APACHE_5_ASYNC =
      HookSet.of(
              "Apache HttpClient 5 (async)",
              HERE + "apache5.AsyncHandlers",
              Hook.on(
                  "org.apache.hc.client5.http.impl.async.AsyncConnectExec", "execute", "connect"))
          .recognizedBy("org.apache.hc.client5.http.impl.async.HttpAsyncClientBuilder");

  private static final HookSet REACTOR_NETTY =
      HookSet.of(
              "Reactor Netty",
              HERE + "reactornetty.ReactorNettyHandlers",
              Hook.on("reactor.netty.http.client.HttpConnectionProvider", "acquire", "acquire"))
          .recognizedBy("reactor.netty.http.client.HttpClientConnect");

  private static final HookSet GRPC =
      HookSet.of(
              "gRPC",
              HERE + "grpc.GrpcHandlers",
              Hook.on("io.grpc.internal.ManagedChannelImpl$RealChannel", "newCall", "newCall"))
          .recognizedBy("io.grpc.internal.ManagedChannelImpl");

  private HttpHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        SOCKETS,
        URL_CONNECTION,
        JDK_CLIENT,
        OKHTTP,
        APACHE_4,
        APACHE_4_CORE,
        APACHE_4_ASYNC,
        APACHE_5,
        APACHE_5_ASYNC,
        REACTOR_NETTY,
        GRPC);
  }

  public static void loadSocketClasses() {
    for (Hook hook : SOCKETS.hooks()) {
      Class.forName(Object.class.getModule(), hook.type());
    }
  }
}
