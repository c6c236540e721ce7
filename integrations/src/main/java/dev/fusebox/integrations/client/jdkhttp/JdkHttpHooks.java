package dev.fusebox.integrations.client.jdkhttp;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where the JDK's {@code HttpClient} is hooked. */
public final class JdkHttpHooks {

  private JdkHttpHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "the JDK's HttpClient",
            "dev.fusebox.integrations.client.jdkhttp.JdkHttpHandlers",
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
                .optional()));
  }
}
