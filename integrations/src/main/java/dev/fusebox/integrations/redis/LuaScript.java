package dev.fusebox.integrations.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Objects;

/** A Lua script, and the digest that Redis knows it by. */
record LuaScript(String source, String sha) {
  static final LuaScript LIMIT = read("limit.lua");
  static final LuaScript ROSTER = read("roster.lua");

  private static LuaScript read(String name) {
    try (InputStream in = Objects.requireNonNull(LuaScript.class.getResourceAsStream(name), name)) {
      byte[] source = in.readAllBytes();
      byte[] sha = MessageDigest.getInstance("SHA-1").digest(source);
      return new LuaScript(new String(source, UTF_8), HexFormat.of().formatHex(sha));
    } catch (IOException | NoSuchAlgorithmException e) {
      throw new IllegalStateException("cannot read " + name, e);
    }
  }
}
