package dev.fusebox.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.harness.App;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/**
 * The dashboard as a user meets it: controls are found by their labels, and every step waits for
 * the page. Closing it fails the test if a script failed or the CSP blocked anything.
 */
final class Page implements AutoCloseable {
  private static final String FIND_CONTROL =
      """
      const root = document.querySelector("dialog[open]") ?? document.querySelector(arguments[0]);
      return [...root.querySelectorAll("button:enabled, a")]
          .filter((control) => control.checkVisibility())
          .find((control) => (control.ariaLabel ?? control.textContent).trim() === arguments[1]);
      """;

  private final ChromeDriver driver = Chromium.DRIVER;

  private Page() {}

  /** Loads a link afresh. */
  static Page open(String link) {
    Page page = new Page();
    page.driver.get("about:blank");
    page.driver.get(link);
    return page;
  }

  /**
   * Loads an agent's page with its token, and with further parameters such as {@code view=drills}.
   */
  static Page open(App app, String parameters) {
    Page page = open(app.instanceFile().link() + "&" + parameters);
    page.shows(".connection", "Live");
    return page;
  }

  /** The parameter that opens a target's view. */
  static String target(String name) {
    return "target=" + URLEncoder.encode(name, UTF_8);
  }

  /** A selector for the row or box of the target whose name ends so. */
  static String row(String nameEnd) {
    return "[data-target$='" + nameEnd + "']";
  }

  /** A selector for the card with this title. */
  static String card(String title) {
    return "section[aria-label='" + title + "']";
  }

  /** Repeats a step until it succeeds. */
  static void eventually(ThrowingRunnable step) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(60))
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(step);
  }

  Object script(String code, Object... arguments) {
    return driver.executeScript(code, arguments);
  }

  /** The visible text of each element that matches, with its spaces collapsed. */
  List<String> texts(String selector) {
    List<?> found =
        (List<?>)
            script(
                "return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText ?? '')",
                selector);
    return found.stream().map(text -> text.toString().strip().replaceAll("\\s+", " ")).toList();
  }

  String text(String selector) {
    return String.join("\n", texts(selector));
  }

  void shows(String selector, String... parts) {
    eventually(() -> assertThat(text(selector)).as(selector).contains(parts));
  }

  void has(String selector) {
    eventually(() -> assertThat(texts(selector)).as(selector).isNotEmpty());
  }

  void lacks(String selector) {
    eventually(() -> assertThat(texts(selector)).as(selector).isEmpty());
  }

  /** Uses a button or link by keyboard, which cannot miss when live figures move it. */
  void press(String label) {
    press("body", label);
  }

  void press(String within, String label) {
    eventually(() -> control(within, label).sendKeys(Keys.ENTER));
  }

  void click(String label) {
    eventually(() -> control("body", label).click());
  }

  /** Touches the middle of an element with a finger. */
  void tap(String selector) {
    has(selector);
    Object middle =
        script(
            """
            const element = document.querySelector(arguments[0]);
            element.scrollIntoView({ block: "center" });
            const { x, y, width, height } = element.getBoundingClientRect();
            return { x: x + width / 2, y: y + height / 2 };
            """,
            selector);
    driver.executeCdpCommand(
        "Input.dispatchTouchEvent", Map.of("type", "touchStart", "touchPoints", List.of(middle)));
    driver.executeCdpCommand(
        "Input.dispatchTouchEvent", Map.of("type", "touchEnd", "touchPoints", List.of()));
  }

  /** Presses a dialog's main button, and waits until the dialog has accepted it. */
  void submit(String label) {
    press(label);
    lacks("dialog");
  }

  private WebElement control(String within, String label) {
    Object found = script(FIND_CONTROL, within, label);
    assertThat(found).as("a usable control named '%s'", label).isNotNull();
    return (WebElement) found;
  }

  /** Replaces the text of a form's field. */
  void fill(String name, String text) {
    type("form [name='" + name + "']", text);
  }

  void choose(String name, String value) {
    eventually(
        () ->
            driver
                .findElement(By.cssSelector("[name='" + name + "'] [value='" + value + "']"))
                .click());
  }

  void search(String text) {
    type("[type=search]", text);
  }

  private void type(String selector, String text) {
    keys(selector, Keys.chord(Keys.CONTROL, "a"), text);
  }

  void keys(String selector, CharSequence... keys) {
    eventually(() -> driver.findElement(By.cssSelector(selector)).sendKeys(keys));
  }

  String attribute(String selector, String name) {
    return driver.findElement(By.cssSelector(selector)).getDomAttribute(name);
  }

  String url() {
    return driver.getCurrentUrl();
  }

  void reload() {
    driver.navigate().refresh();
  }

  String clipboard() {
    driver.setPermission("clipboard-read", "granted");
    return String.valueOf(script("return navigator.clipboard.readText()"));
  }

  /** The text of the one file that the page has saved under a name that fits a glob. */
  String downloaded(String glob) throws IOException {
    List<Path> found = new ArrayList<>();
    eventually(
        () -> {
          found.clear();
          try (DirectoryStream<Path> files = Files.newDirectoryStream(Chromium.DOWNLOADS, glob)) {
            files.forEach(found::add);
          }
          assertThat(found).singleElement().satisfies(file -> assertThat(file).isNotEmptyFile());
        });
    Path file = found.get(0);
    String text = Files.readString(file);
    Files.delete(file);
    return text;
  }

  @Override
  public void close() {
    script("sessionStorage.clear(); localStorage.clear()");
    driver.get("about:blank");
    // The browser logs each refused or broken request too, which tests cause on purpose.
    assertThat(driver.manage().logs().get(LogType.BROWSER).getAll())
        .extracting(LogEntry::getMessage)
        .filteredOn(message -> !message.contains("Failed to load resource"))
        .as("the browser's console")
        .isEmpty();
  }
}
