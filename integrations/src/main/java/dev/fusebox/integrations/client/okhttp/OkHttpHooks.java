package dev.fusebox.integrations.client.okhttp;

import dev.fusebox.integrations.client.resource.ResourceHooks;
import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where OkHttp is hooked. */
public final class OkHttpHooks {

  private static final String HTTP_1 = "okhttp3.internal.http1.Http1ExchangeCodec";
  private static final String HTTP_2 = "okhttp3.internal.http2.Http2ExchangeCodec";

  private OkHttpHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
                "OkHttp",
                "dev.fusebox.integrations.client.okhttp.OkHttpHandlers",
                Hook.on("okhttp3.internal.connection.ConnectInterceptor", "intercept", "connect"),
                Hook.on("okhttp3.internal.http.CallServerInterceptor", "intercept", "exchange"),
                Hook.on(HTTP_1, "isResponseComplete()", "complete").optional(),
                Hook.on(HTTP_2, "isResponseComplete()", "complete").optional(),
                Hook.on("okhttp3.internal.http.RealInterceptorChain", "proceed", "proceed")
                    .optional(),
                Hook.on(HTTP_1, "openResponseBodySource", "body").optional(),
                Hook.on(HTTP_2, "openResponseBodySource", "body").optional())
            .recognizedBy("okhttp3.OkHttpClient")
            .usingSocketsIn("okhttp3."),
        HookSet.of(
            "OkHttp's responses",
            ResourceHooks.HANDLERS,
            ResourceHooks.opens("okhttp3.RealCall", "execute()"),
            ResourceHooks.opens("okhttp3.internal.connection.RealCall", "execute()"),
            Hook.on("okhttp3.Response", "body()", "part").optional(),
            Hook.on("okhttp3.ResponseBody", "byteStream()", "part").optional()),
        HookSet.of(
            "OkHttp (for guards)",
            "dev.fusebox.integrations.client.okhttp.OkHttpGuards",
            Hook.on("okhttp3.internal.connection.ConnectInterceptor", "intercept", "connect")));
  }
}
