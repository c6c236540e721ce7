package dev.fusebox.dashboard.prometheus;

import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * The samples of a fleet, kept as compressed text until all members have been read. The text format
 * wants each family's samples together, so none can be sent before the last member has answered.
 */
final class SpooledFamilies {
  private final Map<String, List<Spool.Piece>> partsByFamily = new TreeMap<>();
  private final Spool spool;

  SpooledFamilies(Spool spool) {
    this.spool = spool;
  }

  /** Adds one member's samples. */
  void add(MetricSnapshots families) throws IOException {
    for (MetricSnapshot family : families) {
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      Metrics.writeText(text, MetricSnapshots.of(family));
      byte[] lines = text.toByteArray();
      List<Spool.Piece> parts =
          partsByFamily.computeIfAbsent(
              family.getMetadata().getName(), unused -> new ArrayList<>());
      int start = parts.isEmpty() ? 0 : afterComments(lines);
      ByteArrayOutputStream part = new ByteArrayOutputStream();
      Deflater deflater = new Deflater(Deflater.BEST_SPEED);
      try (OutputStream compressed = new DeflaterOutputStream(part, deflater)) {
        compressed.write(lines, start, lines.length - start);
      } finally {
        deflater.end();
      }
      parts.add(spool.add(part.toByteArray()));
    }
  }

  void write(OutputStream out) throws IOException {
    for (List<Spool.Piece> parts : partsByFamily.values()) {
      for (Spool.Piece part : parts) {
        try (InputStream text = new InflaterInputStream(new ByteArrayInputStream(part.read()))) {
          text.transferTo(out);
        }
      }
    }
  }

  /** A family's HELP and TYPE lines may be given only once. */
  private static int afterComments(byte[] lines) {
    int start = 0;
    for (int i = 0; i < lines.length && lines[start] == '#'; i++) {
      if (lines[i] == '\n') {
        start = i + 1;
      }
    }
    return start;
  }
}
