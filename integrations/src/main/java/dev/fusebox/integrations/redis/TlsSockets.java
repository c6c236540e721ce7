package dev.fusebox.integrations.redis;

import dev.fusebox.integrations.redis.RedisUrl.Option;
import java.io.File;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.LinkedHashSet;
import java.util.Set;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisSocketFactory;
import redis.clients.jedis.SslOptions;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.util.IOUtils;

/**
 * Opens TLS connections, and checks the name in the certificate.
 *
 * <p>Clusters and sentinels often announce their nodes by address, while the nodes' certificate has
 * only the name that is in the URL. So a node that the URL does not list may prove that it is
 * either what was announced or one of the URL's hosts. A handshake checks one name, so the names
 * are tried in turn.
 */
final class TlsSockets {
  private final RedisUrl url;
  private final SslOptions options;

  TlsSockets(RedisUrl url) {
    this.url = url;
    SslOptions.Builder tls = SslOptions.builder();
    String trustStore = url.option(Option.TRUST_STORE);
    if (trustStore != null) {
      tls.truststore(readable("trustStore", trustStore), password(Option.TRUST_STORE_PASSWORD));
    }
    String keyStore = url.option(Option.KEY_STORE);
    if (keyStore != null) {
      tls.keystore(readable("keyStore", keyStore), password(Option.KEY_STORE_PASSWORD));
    }
    options = tls.build();
  }

  /** Connects with sockets from {@code plain}, which lead to the address. */
  Socket connect(HostAndPort address, JedisSocketFactory plain) {
    Set<String> names = new LinkedHashSet<>(Set.of(address.getHost()));
    if (!url.hosts.contains(address)) {
      url.hosts.forEach(host -> names.add(host.getHost()));
    }
    SSLException refusal = null;
    try {
      SSLSocketFactory factory = options.createSslContext().getSocketFactory();
      for (String name : names) {
        try {
          return handshake(factory, plain.createSocket(), name);
        } catch (SSLException e) {
          refusal = e;
        }
      }
    } catch (IOException | GeneralSecurityException e) {
      throw new JedisConnectionException(e);
    }
    throw new JedisConnectionException(refusal);
  }

  private static Socket handshake(SSLSocketFactory factory, Socket plain, String name)
      throws IOException {
    try {
      SSLSocket socket = (SSLSocket) factory.createSocket(plain, name, plain.getPort(), true);
      SSLParameters parameters = socket.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      socket.setSSLParameters(parameters);
      socket.startHandshake();
      return socket;
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(plain);
      throw e;
    }
  }

  private static File readable(String option, String path) {
    File file = new File(path);
    if (!file.isFile() || !file.canRead()) {
      throw new IllegalArgumentException(
          "the " + option + " in the redis option is not a file that can be read");
    }
    return file;
  }

  private char @Nullable [] password(Option option) {
    String password = url.option(option);
    return password == null ? null : password.toCharArray();
  }
}
