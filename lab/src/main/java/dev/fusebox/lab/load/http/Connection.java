package dev.fusebox.lab.load.http;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.http.HttpCompliance;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpParser;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.ByteBufferPool;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.RetainableByteBuffer;
import org.eclipse.jetty.io.ssl.SslConnection;
import org.eclipse.jetty.io.ssl.SslHandshakeListener;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;
import org.jspecify.annotations.Nullable;

/**
 * Carries one exchange at a time. A request is written by whichever thread has it, and responses
 * are read on the selector's thread. It reads while it is idle too, to notice that the server has
 * closed it.
 */
final class Connection extends AbstractConnection.NonBlocking
    implements HttpParser.ResponseHandler, SslHandshakeListener {
  private static final int BUFFER_BYTES = 16 * 1024;
  private static final int MAX_HEAD_BYTES = 1024 * 1024;

  private final ConnectionPool pool;
  private final ByteBufferPool buffers;
  private final HttpParser parser = new HttpParser(this, MAX_HEAD_BYTES, HttpCompliance.RFC7230);

  /** The writing and the reading of an exchange, which may end in either order. */
  private final AtomicInteger unfinished = new AtomicInteger();

  private final Callback written =
      Callback.from(InvocationType.NON_BLOCKING, this::finishPart, this::writeFailed);
  private volatile @Nullable Throwable writeFailure;
  private volatile boolean handshaking;

  /** Null while it is idle. Written under the pool's lock. */
  volatile @Nullable Exchange exchange;

  /** The exchange whose response has not been read yet. */
  private volatile @Nullable Exchange awaited;

  private HttpVersion version = HttpVersion.HTTP_1_1;
  private int status;
  private @Nullable Throwable malformed;

  Connection(EndPoint endPoint, ClientConnector connector, ConnectionPool pool) {
    super(endPoint, connector.getExecutor());
    this.pool = pool;
    this.buffers = connector.getByteBufferPool();
    // The cache of header values takes about 100 KB for each connection.
    parser.setHeaderCacheSize(0);
  }

  @Override
  public void onOpen() {
    super.onOpen();
    if (getEndPoint() instanceof SslConnection.SslEndPoint tls) {
      handshaking = true;
      tls.getSslConnection().addHandshakeListener(this);
    }
    pool.opened(this);
    fillInterested();
  }

  @Override
  public void handshakeSucceeded(SslHandshakeListener.Event event) {
    handshaking = false;
  }

  void send(Exchange next) {
    unfinished.set(2);
    awaited = next;
    getEndPoint().write(written, ByteBuffer.wrap(next.request.bytes));
  }

  private void finishPart() {
    if (unfinished.decrementAndGet() == 0) {
      pool.release(this);
    }
  }

  /** A server may refuse and close before the request is written, so the reading goes on. */
  private void writeFailed(Throwable cause) {
    writeFailure = cause;
    if (awaited == null || !getEndPoint().isOpen()) {
      abort(cause);
    }
  }

  @Override
  public void onFillable() {
    RetainableByteBuffer buffer = buffers.acquire(BUFFER_BYTES, true);
    try {
      if (read(buffer.getByteBuffer())) {
        fillInterested();
      } else {
        abort(new EOFException());
      }
    } catch (IOException | RuntimeException e) {
      abort(e);
    } finally {
      buffer.release();
    }
  }

  /** Reads what has arrived, and tells whether the connection is still of use. */
  private boolean read(ByteBuffer buffer) throws IOException {
    while (true) {
      int count = buffer.hasRemaining() ? buffer.remaining() : getEndPoint().fill(buffer);
      Exchange current = awaited;
      if (count == 0 || current == null) {
        return count == 0;
      }
      if (count < 0) {
        parser.atEOF();
      }
      parser.setHeadResponse(current.request.isHead);
      boolean complete = parser.parseNext(count < 0 ? BufferUtil.EMPTY_BUFFER : buffer);
      if (malformed != null) {
        throw new IOException(malformed);
      }
      if (complete && !HttpStatus.isInterim(status)) {
        return finishResponse(current, count > 0 && !buffer.hasRemaining());
      }
      if (count < 0) {
        return false;
      }
      if (complete) {
        current.responseHeaders.clear();
        parser.reset();
      }
    }
  }

  private boolean finishResponse(Exchange current, boolean endsCleanly) {
    boolean persistent =
        version == HttpVersion.HTTP_1_1
            ? !current.responseHeaders.contains(HttpHeader.CONNECTION, "close")
            : current.responseHeaders.contains(HttpHeader.CONNECTION, "keep-alive");
    awaited = null;
    parser.reset();
    current.answer(status);
    boolean reusable =
        endsCleanly
            && persistent
            && current.request.keepsConnection
            && status != HttpStatus.SWITCHING_PROTOCOLS_101
            && writeFailure == null;
    if (reusable) {
      finishPart();
    }
    return reusable;
  }

  /** Closes it, and fails its exchange unless that has ended. */
  void abort(Throwable cause) {
    pool.remove(this);
    Exchange current = exchange;
    if (current != null) {
      Throwable first = requireNonNullElse(writeFailure, cause);
      // When a handshake fails on one thread, another may be first to see the connection close.
      current.fail(handshaking ? new SSLException(first) : first);
    }
    getEndPoint().close();
  }

  @Override
  public void onFillInterestedFailed(Throwable cause) {
    abort(cause);
  }

  @Override
  public void onClose(@Nullable Throwable cause) {
    super.onClose(cause);
    abort(cause != null ? cause : new EOFException());
  }

  @Override
  public void startResponse(HttpVersion version, int status, String reason) {
    this.version = version;
    this.status = status;
  }

  @Override
  public void parsedHeader(HttpField field) {
    Exchange current = awaited;
    if (current != null) {
      current.responseHeaders.add(field);
    }
  }

  @Override
  public boolean headerComplete() {
    return false;
  }

  @Override
  public boolean content(ByteBuffer content) {
    Exchange current = awaited;
    if (current != null) {
      current.addContent(content);
    }
    return false;
  }

  @Override
  public boolean contentComplete() {
    return false;
  }

  @Override
  public boolean messageComplete() {
    return true;
  }

  @Override
  public void earlyEOF() {
    malformed = new EOFException();
  }

  @Override
  public void badMessage(HttpException failure) {
    malformed = (Throwable) failure;
  }
}
