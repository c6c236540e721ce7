package dev.fusebox.page;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Times the page of a running agent. It is no part of the suite: scripts/measure/page-speed runs
 * it.
 */
class PageSpeed {
  /** Notes when the first rows have been painted: the task after the frame that draws them. */
  private static final String TIME_FIRST_PAINT =
      """
      window.firstRows = new Promise((resolve) => {
        new MutationObserver((_, observer) => {
          if (!document.querySelector("tbody tr")) return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(Math.round(performance.now()))));
        }).observe(document, {childList: true, subtree: true});
      });
      """;

  /** Scrolls a little in each frame for 10 s, and reports the gaps between frames. */
  private static final String TIME_FRAMES =
      """
      return (async () => {
        const times = [await new Promise(requestAnimationFrame)];
        while (times.at(-1) - times[0] < 10000) {
          scrollTo(0, 100 + 100 * Math.sin(times.length / 30));
          times.push(await new Promise(requestAnimationFrame));
        }
        const gaps = times.slice(1).map((time, i) => time - times[i]);
        return `${Math.round(gaps.length / 10)} frames a second, longest ${Math.round(Math.max(...gaps))} ms, `
            + `${gaps.filter((gap) => gap > 51).length} over 50 ms`;
      })();
      """;

  @Test
  void measure() throws InterruptedException {
    String link = System.getProperty("link");
    Chromium.DRIVER.executeCdpCommand(
        "Page.addScriptToEvaluateOnNewDocument", Map.of("source", TIME_FIRST_PAINT));
    // A user's browser is already running. This one gets there without touching the agent.
    Chromium.DRIVER.get("data:text/html,<h1>Started</h1>");
    Thread.sleep(5_000);
    List<Object> paints = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      Chromium.DRIVER.executeCdpCommand("Network.clearBrowserCache", Map.of());
      try (Page page = Page.open(link)) {
        paints.add(page.script("return firstRows"));
      }
    }
    System.out.println("first paint with figures, empty cache, ms: " + paints);
    try (Page page = Page.open(link)) {
      page.shows(Page.card("Targets"), "Showing 30 of");
      System.out.println("overview: " + page.script(TIME_FRAMES));
      page.press("Busy#method0");
      page.press("10 min");
      page.has("fusebox-chart canvas");
      System.out.println("a target: " + page.script(TIME_FRAMES));
    }
  }
}
