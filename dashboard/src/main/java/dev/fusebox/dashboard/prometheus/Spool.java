package dev.fusebox.dashboard.prometheus;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * Keeps pieces of an answer until their turn to be sent: in memory up to a limit, and the rest in a
 * temporary file. So a small answer needs no disk, and a large one no more heap.
 */
final class Spool implements Closeable {
  /** Bytes that can be read back until the spool is closed. */
  interface Piece {
    byte[] read() throws IOException;
  }

  private long memoryLeft;
  private @Nullable FileChannel file;

  Spool(long memoryBytes) {
    memoryLeft = memoryBytes;
  }

  Piece add(byte[] bytes) throws IOException {
    int length = bytes.length;
    if (length <= memoryLeft) {
      memoryLeft -= length;
      return () -> bytes;
    }
    FileChannel disk = file();
    long start = disk.position();
    for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
      disk.write(rest);
    }
    return () -> read(disk, start, length);
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  private FileChannel file() throws IOException {
    if (file == null) {
      try {
        file =
            FileChannel.open(
                Files.createTempFile("fusebox-metrics", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      } catch (IOException e) {
        throw new IOException(
            "so many metrics need a temporary file; set java.io.tmpdir to a writable folder: " + e,
            e);
      }
    }
    return file;
  }

  private static byte[] read(FileChannel disk, long start, int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      if (disk.read(bytes, start + bytes.position()) < 0) {
        throw new EOFException("the temporary file of the metrics was cut short");
      }
    }
    return bytes.array();
  }
}
