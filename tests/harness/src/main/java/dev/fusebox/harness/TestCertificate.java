package dev.fusebox.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** A self-signed certificate for {@code localhost} and 127.0.0.1, made once in each test JVM. */
public final class TestCertificate {
  public static final String PASSWORD = "changeit";

  private static final Path FOLDER = Scratch.folder();
  private static final KeyStore STORE = generate();

  private TestCertificate() {}

  /** A PKCS #12 file that serves as key store and as trust store. */
  public static Path keyStore() {
    return FOLDER.resolve("test.p12");
  }

  public static Path certificatePem() {
    return FOLDER.resolve("certificate.pem");
  }

  public static Path keyPem() {
    return FOLDER.resolve("key.pem");
  }

  /** A context for servers and clients alike. */
  public static SSLContext sslContext() {
    try {
      KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
      keys.init(STORE, PASSWORD.toCharArray());
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), new X509TrustManager[] {trustManager()}, null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public static X509TrustManager trustManager() {
    try {
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(STORE);
      return (X509TrustManager) trust.getTrustManagers()[0];
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static KeyStore generate() {
    List<String> keytool = new ArrayList<>(List.of(Jdk.current().tool("keytool"), "-genkeypair"));
    keytool.addAll(List.of("-alias", "test", "-keyalg", "EC", "-dname", "CN=localhost"));
    keytool.addAll(List.of("-ext", "san=dns:localhost,ip:127.0.0.1", "-startdate", "-1d"));
    keytool.addAll(List.of("-keystore", keyStore().toString(), "-storepass", PASSWORD));
    Child.run(keytool);
    try {
      char[] password = PASSWORD.toCharArray();
      KeyStore store = KeyStore.getInstance(keyStore().toFile(), password);
      writePem(certificatePem(), "CERTIFICATE", store.getCertificate("test").getEncoded());
      writePem(keyPem(), "PRIVATE KEY", store.getKey("test", password).getEncoded());
      return store;
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void writePem(Path file, String label, byte[] der) throws IOException {
    String base64 = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    Files.write(
        file, List.of("-----BEGIN " + label + "-----", base64, "-----END " + label + "-----"));
  }
}
