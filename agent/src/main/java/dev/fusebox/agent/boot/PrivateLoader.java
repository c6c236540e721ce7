package dev.fusebox.agent.boot;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.AllPermission;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.Permissions;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Loads the agent and its libraries from the jar's {@code private/} folder, where classes are named
 * {@code .classdata} so that neither the class path nor a scanner finds them.
 *
 * <p>It looks there first and takes only the JDK from its parent, since the platform loader also
 * hands out the classes of a modular application. It is never closed: a call that is in flight
 * during a detach may still load a class. The file closes when the loader is collected.
 */
public final class PrivateLoader extends ClassLoader {
  private static final String PRIVATE = "private/";
  private static final String CLASS_SUFFIX = ".classdata";

  static {
    registerAsParallelCapable();
  }

  /** Garbage that an application never collects is resident memory, so buffers are used again. */
  private final Queue<byte[]> spareBuffers = new ConcurrentLinkedQueue<>();

  private final ZipFile jar;
  private final URI location;
  private final ProtectionDomain domain;

  PrivateLoader(File file) throws IOException {
    super("fusebox", getPlatformClassLoader());
    jar = new ZipFile(file);
    location = file.toURI();
    Permissions all = new Permissions();
    all.add(new AllPermission());
    // New threads inherit the domains on their creator's stack, so this one names no loader.
    domain = new ProtectionDomain(new CodeSource(location.toURL(), (CodeSigner[]) null), all);
  }

  /** The name in the jar of a private class file or resource. */
  public static String entryName(String resource) {
    return PRIVATE + (resource.endsWith(".class") ? resource + "data" : resource);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (name.startsWith("java.")) {
      return getParent().loadClass(name);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      ZipEntry entry = jar.getEntry(PRIVATE.concat(name.replace('.', '/')).concat(CLASS_SUFFIX));
      return entry != null ? define(name, entry) : jdkClass(name);
    }
  }

  private Class<?> define(String name, ZipEntry entry) throws ClassNotFoundException {
    int size = (int) entry.getSize();
    byte[] bytes = spareBuffers.poll();
    if (bytes == null || bytes.length < size) {
      bytes = new byte[size];
    }
    try (InputStream in = jar.getInputStream(entry)) {
      return defineClass(name, bytes, 0, in.readNBytes(bytes, 0, size), domain);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    } finally {
      spareBuffers.add(bytes);
    }
  }

  private Class<?> jdkClass(String name) throws ClassNotFoundException {
    Class<?> type = getParent().loadClass(name);
    String module = type.getModule().getName();
    if (module == null || !(module.startsWith("java.") || module.startsWith("jdk."))) {
      throw new ClassNotFoundException(name);
    }
    return type;
  }

  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    ZipEntry entry = jar.getEntry(entryName(name));
    try {
      return entry != null ? jar.getInputStream(entry) : getParent().getResourceAsStream(name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public @Nullable URL getResource(String name) {
    URL own = findResource(name);
    return own != null ? own : getParent().getResource(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) {
    URL own = findResource(name);
    return Collections.enumeration(own == null ? List.of() : List.of(own));
  }

  @Override
  protected @Nullable URL findResource(String name) {
    ZipEntry entry = jar.getEntry(entryName(name));
    if (entry == null) {
      return null;
    }
    try {
      String path = new URI(null, null, "/" + entry.getName(), null).getRawPath();
      return new URI("jar:" + location + "!" + path).toURL();
    } catch (URISyntaxException | MalformedURLException e) {
      throw new IllegalStateException("No URL for " + entry.getName(), e);
    }
  }
}
