package dev.fusebox.cli;

import dev.fusebox.cli.shared.AgentChoice;
import dev.fusebox.cli.shared.Printer;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.lab.audit.Audit;
import dev.fusebox.lab.audit.input.AcceptedFindings;
import dev.fusebox.lab.audit.input.AuditFile;
import dev.fusebox.lab.audit.input.AuditRequest;
import dev.fusebox.lab.audit.input.HarFile;
import dev.fusebox.lab.audit.result.AuditFiles;
import dev.fusebox.lab.audit.result.AuditReport;
import dev.fusebox.lab.audit.result.AuditResult;
import dev.fusebox.lab.drill.result.ReportFiles;
import dev.fusebox.lab.report.PlainText;
import dev.fusebox.lab.report.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "audit",
    description = "Find a service's resilience bugs, by breaking each call that its requests make.",
    customSynopsis = "fusebox audit FILE | --url URL... | --har FILE [--writes] [OPTIONS]",
    footer = "%nExit status: 0 no findings, 1 findings, 2 could not run.")
final class AuditCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "A file with requests, as a drill file has them.")
  private @Nullable Path file;

  @Option(
      names = "--url",
      arity = "1..*",
      paramLabel = "URL",
      order = 1,
      description = "A request to audit. Repeatable.")
  private List<String> urls = new ArrayList<>();

  @Mixin private RequestOptions request = new RequestOptions();

  @Option(
      names = "--har",
      paramLabel = "FILE",
      order = 5,
      description = "The requests that a browser has saved.")
  private @Nullable Path har;

  @Option(
      names = "--writes",
      order = 6,
      description = "Send the HAR file's writes too, each many times.")
  private boolean writes;

  @Option(
      names = "--host",
      paramLabel = "HOST[:PORT]",
      order = 7,
      description = "The HAR file's host to audit, if not that of its first page.")
  private @Nullable String host;

  @Option(
      names = "--patience",
      paramLabel = "TIME",
      order = 8,
      description = "How long a hung call may hold a request; 10s by default.")
  private Duration patience = Audit.DEFAULT_PATIENCE;

  @Option(
      names = "--accept",
      paramLabel = "FILE",
      order = 9,
      description = "Known findings, which do not fail the audit. An earlier report.json will do.")
  private @Nullable Path known;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      order = 80,
      description = "Write report.html, report.md, report.json, junit.xml and fixes.yaml there.")
  private @Nullable Path folder;

  @Mixin private AgentChoice agents = new AgentChoice();
  @Mixin private Printer printer = new Printer();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Audit audit = audit();
    if (folder != null) {
      OutFolder.prepare(folder);
    }
    try (Fleet fleet = agents.oneByOne();
        StopOnExit unused = new StopOnExit(audit::cancel)) {
      return deliver(audit.run(fleet));
    }
  }

  private Audit audit() {
    if (Stream.of(file != null, !urls.isEmpty(), har != null).filter(given -> given).count() != 1) {
      throw new IllegalArgumentException(
          "give the requests in one way: a FILE, --url URL or --har FILE");
    }
    if (urls.isEmpty() && request.isGiven()) {
      throw new IllegalArgumentException("--method, --header and --body go with --url");
    }
    if (har == null && host != null) {
      throw new IllegalArgumentException("--host goes with --har");
    }
    HarFile saved = har == null ? null : HarFile.read(har, writes, host);
    List<AuditRequest> requests =
        saved != null
            ? saved.requests()
            : file != null
                ? AuditFile.read(file, System.getenv())
                : urls.stream()
                    .map(
                        url ->
                            AuditRequest.of(
                                url, request.method(), request.headers(), request.body()))
                    .toList();
    AcceptedFindings accepted =
        known == null ? AcceptedFindings.NONE : AcceptedFindings.read(known);
    Audit audit = new Audit(requests, patience, accepted, System.err::println);
    if (saved != null) {
      saved.skipped().forEach(audit::note);
    }
    return audit;
  }

  private int deliver(AuditResult result) throws IOException {
    Report report = AuditReport.of(result);
    System.err.println();
    printer.print(result, () -> printer.report(report));
    if (folder != null) {
      AuditFiles.write(result, report, folder);
      System.err.println(PlainText.line("The report is in " + folder.resolve(ReportFiles.HTML)));
    }
    if (result.verdict() == AuditResult.Verdict.COULD_NOT_RUN) {
      System.err.println(PlainText.line("fusebox: " + result.conclusion()));
    }
    return result.verdict().exitStatus();
  }
}
