package dev.fusebox.integrations.client.jdkhttp;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where the JDK's {@code HttpClient} is hooked. */
public final class JdkHttpHooks {

  private static final String CLIENT = "jdk.internal.net.http.HttpClientImpl";
  private static final String SEND_ASYNC =
      "sendAsync(Ljava/net/http/HttpRequest;Ljava/net/http/HttpResponse$BodyHandler;"
          + "Ljava/net/http/HttpResponse$PushPromiseHandler;Ljava/util/concurrent/Executor;)";

  private JdkHttpHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
                "the JDK's HttpClient",
                "dev.fusebox.integrations.client.jdkhttp.JdkHttpHandlers",
                Hook.on(CLIENT, "send", "send"),
                Hook.on(CLIENT, SEND_ASYNC, "sendAsync"),
                Hook.on(
                        "jdk.internal.net.http.ResponseSubscribers$HttpResponseInputStream",
                        "current()",
                        "readBody")
                    .optional())
            .usingSocketsIn("jdk.internal.net.http."),
        HookSet.of(
            "The JDK's HttpClient (for guards)",
            "dev.fusebox.integrations.client.jdkhttp.JdkHttpGuards",
            Hook.on(CLIENT, "send", "send"),
            Hook.on(CLIENT, SEND_ASYNC, "sendAsync")));
  }
}
