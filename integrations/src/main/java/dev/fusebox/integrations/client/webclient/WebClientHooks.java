package dev.fusebox.integrations.client.webclient;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where Spring's WebClient is hooked. */
public final class WebClientHooks {
  private WebClientHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "Spring's WebClient",
            "dev.fusebox.integrations.client.webclient.WebClientHandlers",
            Hook.on(
                    "org.springframework.web.reactive.function.client.DefaultWebClient$DefaultRequestBodyUriSpec",
                    "exchange()",
                    "built")
                .optional()));
  }
}
