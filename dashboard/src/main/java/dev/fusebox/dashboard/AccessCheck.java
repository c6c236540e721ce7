package dev.fusebox.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.UnauthorizedResponse;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a request to the dashboard is allowed. Everything but the page's own files needs
 * a token.
 */
final class AccessCheck {
  private static final String CONTENT_SECURITY_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
  private static final Pattern LOOPBACK =
      Pattern.compile(
          "(localhost|127(\\.\\d{1,3}){3}|\\[(::1|0:0:0:0:0:0:0:1)])(:\\d{1,5})?",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern ORIGIN = Pattern.compile("https?://(.+)", Pattern.CASE_INSENSITIVE);
  private static final String BEARER = "Bearer ";

  private final byte[] token;
  private final byte @Nullable [] readToken;
  private final boolean loopbackOnly;

  AccessCheck(DashboardOptions options) {
    String read = options.readToken();
    token = options.token().getBytes(UTF_8);
    readToken = read == null ? null : read.getBytes(UTF_8);
    loopbackOnly = options.channel().socket().getInetAddress().isLoopbackAddress();
  }

  void check(Context request) {
    request.header("Content-Security-Policy", CONTENT_SECURITY_POLICY);
    request.header("X-Content-Type-Options", "nosniff");
    request.header("Referrer-Policy", "no-referrer");
    request.header("Cross-Origin-Resource-Policy", "same-origin");
    request.header("Cache-Control", "no-store");
    checkSite(request);
    if (PageFiles.isAskedFor(request) || canWrite(request)) {
      return;
    }
    if (readToken == null || !presents(request, readToken)) {
      request.header("WWW-Authenticate", "Bearer realm=\"fusebox\"");
      throw new UnauthorizedResponse(
          "send the token as 'Authorization: Bearer TOKEN'; `fusebox ps` prints it");
    }
    if (!request.req().getMethod().equals("GET")) {
      throw new ForbiddenResponse("this token can only read");
    }
  }

  boolean canWrite(Context request) {
    return presents(request, token);
  }

  /**
   * Another site can reach a loopback port through the user's browser: directly, which shows in
   * Origin, or by pointing its own name at the loopback address, which shows in Host. A server that
   * was opened to the network is reached by names that it cannot know, so there only Origin counts.
   */
  private void checkSite(Context request) {
    String host = Objects.requireNonNullElse(request.header("Host"), "");
    if (loopbackOnly && !LOOPBACK.matcher(host).matches()) {
      throw new ForbiddenResponse("the Host header must be localhost or a loopback address");
    }
    String origin = request.header("Origin");
    if (origin != null) {
      Matcher site = ORIGIN.matcher(origin);
      if (!site.matches()
          || !(site.group(1).equalsIgnoreCase(host) || LOOPBACK.matcher(site.group(1)).matches())) {
        throw new ForbiddenResponse("requests from other sites are refused");
      }
    }
  }

  private static boolean presents(Context request, byte[] secret) {
    String header = request.header("Authorization");
    // isEqual takes a time that depends only on its first argument, which the sender knows.
    return header != null
        && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
        && MessageDigest.isEqual(header.substring(BEARER.length()).strip().getBytes(UTF_8), secret);
  }
}
