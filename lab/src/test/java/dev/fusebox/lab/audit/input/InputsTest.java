package dev.fusebox.lab.audit.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.control.Json;
import dev.fusebox.lab.audit.result.Finding;
import dev.fusebox.lab.audit.result.FindingKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputsTest {
  @TempDir Path folder;

  private static String entry(String method, String url, String mime, String more) {
    return """
        {"request": {"method": "%s", "url": "%s"%s},
         "response": {"status": 200, "content": {"mimeType": "%s"}}}"""
        .formatted(method, url, more, mime);
  }

  private Path har() throws IOException {
    String headers =
        """
        , "headers": [{"name": ":authority", "value": "shop"}, {"name": "cookie", "value": "a=1"},
          {"name": "Cookie", "value": "b=2"}, {"name": "Accept-Encoding", "value": "br"},
          {"name": "If-None-Match", "value": "x"}]""";
    String form = ", \"postData\": {\"params\": [{\"name\": \"a\", \"value\": \"b c\"}]}";
    List<String> entries =
        List.of(
            entry("GET", "http://shop.test/", "text/html; charset=utf-8", ""),
            entry("GET", "http://shop.test/app.js", "", ""),
            entry("GET", "http://shop.test/avatar/7", "image/png", ""),
            entry("GET", "data:image/png;base64,AA", "", ""),
            entry("GET", "http://shop.test/events", "text/event-stream", ""),
            entry("GET", "http://ads.test/1", "application/json", ""),
            entry("GET", "http://shop.test/find?q=a|b&key=s3cret", "application/json", ""),
            entry("GET", "http://shop.test/find?q=a|b&key=s3cret", "application/json", headers),
            entry("post", "http://shop.test/orders", "application/json", form));
    return file(
        "page.har", "\uFEFF{\"log\": {\"entries\": [" + String.join(",\r\n", entries) + "]}}");
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void aHarFileGivesOneOfEachReadOfItsOwnHost() throws IOException {
    HarFile har = HarFile.read(har(), false, null);

    assertThat(har.requests()).extracting(AuditRequest::name).containsExactly("GET /", "GET /find");
    AuditRequest find = har.requests().get(1);
    assertThat(find.request().urls()).containsExactly("http://shop.test/find?q=a%7Cb&key=s3cret");
    assertThat(find.request().headers()).isEqualTo(Map.of("cookie", "a=1; b=2"));
    assertThat(find.shown() + har.skipped())
        .doesNotContain("s3cret")
        .contains("--writes", "ads.test");
  }

  @Test
  void itsWritesAndOtherHostsMustBeAskedFor() throws IOException {
    assertThat(HarFile.read(har(), true, null).requests().get(2).request().body())
        .isEqualTo("a=b+c");
    assertThat(HarFile.read(har(), true, "ADS.test").requests())
        .extracting(AuditRequest::name)
        .containsExactly("GET /1");
  }

  @Test
  void aBrokenHarFileIsNotQuoted() throws IOException {
    Path broken = file("broken.har", "{\"log\":\n s3cret}");
    assertThatThrownBy(() -> HarFile.read(broken, false, null))
        .hasMessage(broken + ": not a HAR file: the JSON is not valid at line 2");
  }

  @Test
  void aFileTakesValuesFromTheEnvironmentAndDoesNotShowThem() throws IOException {
    Path file =
        file(
            "audit.yaml", "version: 1\nrequests:\n- {name: mine, url: 'http://shop.test/${ID}'}\n");
    AuditRequest request = AuditFile.read(file, Map.of("ID", "s3cret")).get(0);

    assertThat(request.request().urls()).containsExactly("http://shop.test/s3cret");
    assertThat(request.name() + " " + request.shown()).isEqualTo("mine GET http://shop.test/${ID}");
  }

  private static Finding finding(FindingKind id, String request, String dependency) {
    return new Finding(id, request, dependency, "GET", "", List.of(), List.of(), "", "", null);
  }

  @Test
  void anAcceptedFindingMatchesWhatItNames() throws IOException {
    var accepted =
        AcceptedFindings.read(
            file("known.yaml", "findings:\n- {id: No-Timeout, dependency: 'http:ratings:*'}\n"));

    assertThat(accepted.contains(finding(FindingKind.NO_TIMEOUT, "a", "http:ratings:80/x")))
        .isTrue();
    assertThat(accepted.contains(finding(FindingKind.NO_TIMEOUT, "a", "http:prices:80/x")))
        .isFalse();
    assertThat(accepted.contains(finding(FindingKind.CRASH, "a", "http:ratings:80/x"))).isFalse();
    Path misspelt = file("misspelt.yaml", "findings:\n- id: no-timeot\n");
    assertThatThrownBy(() -> AcceptedFindings.read(misspelt))
        .hasMessageContainingAll(":2:", "no-timeout");
  }

  @Test
  void anEarlierReportAcceptsItsFindings() throws IOException {
    Finding known = finding(FindingKind.CRASH, "GET /a", "jdbc:h2:shop");
    var accepted =
        AcceptedFindings.read(file("report.json", Json.write(Map.of("findings", List.of(known)))));

    assertThat(accepted.contains(known)).isTrue();
    assertThat(accepted.contains(finding(FindingKind.CRASH, "GET /b", "jdbc:h2:shop"))).isFalse();
  }
}
