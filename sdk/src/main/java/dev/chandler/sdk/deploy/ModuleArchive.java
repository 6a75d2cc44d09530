package dev.chandler.sdk.deploy;

import dev.chandler.sdk.CapabilityModule;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * A module's compiled code: a zip with {@code classes/}, and with {@code lib/} for the libraries
 * that the SDK does not provide. The same files always give the same bytes, so deploying an
 * unchanged module restarts no pod.
 */
public final class ModuleArchive {
  /** The archive's file name, in a Secret and in an image. */
  public static final String FILE = "module.zip";

  /** The folder that holds the archive in a pod. */
  public static final String FOLDER = "/module";

  private static final LocalDateTime NO_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  private final byte[] zip;

  public ModuleArchive(byte[] zip) {
    this.zip = zip.clone();
  }

  /** Packs a folder of classes and resources, and jars in the order of the class path. */
  public static ModuleArchive pack(Path classes, List<Path> libraries) throws IOException {
    var files = new TreeMap<String, Path>();
    try (var all = Files.walk(classes)) {
      all.filter(Files::isRegularFile)
          .forEach(it -> files.put("classes/" + classes.relativize(it), it));
    }
    for (int i = 0; i < libraries.size(); i++) {
      files.put("lib/%04d-%s".formatted(i, libraries.get(i).getFileName()), libraries.get(i));
    }
    var bytes = new ByteArrayOutputStream();
    try (var out = new ZipOutputStream(bytes)) {
      for (var file : files.entrySet()) {
        var entry = new ZipEntry(file.getKey());
        entry.setTimeLocal(NO_TIME);
        out.putNextEntry(entry);
        Files.copy(file.getValue(), out);
      }
    }
    return new ModuleArchive(bytes.toByteArray());
  }

  public byte[] bytes() {
    return zip.clone();
  }

  public int size() {
    return zip.length;
  }

  /** Returns the archive's SHA-256 in hexadecimal. */
  public String sha256() {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(zip));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * Unpacks the archive into an empty folder, and constructs its module. The folder must exist for
   * as long as the module is in use.
   *
   * @throws IllegalArgumentException if the archive does not declare exactly one module, or if the
   *     module's constructor throws
   */
  public CapabilityModule load(Path folder) throws IOException {
    var classPath =
        new ArrayList<>(
            List.of(Files.createDirectories(folder.resolve("classes")).toUri().toURL()));
    try (var in = new ZipInputStream(new ByteArrayInputStream(zip))) {
      for (var entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        var file = folder.resolve(entry.getName()).normalize();
        if (!file.startsWith(folder.normalize())) {
          throw new IOException(FILE + " has an entry outside itself: " + entry.getName());
        }
        Files.createDirectories(Objects.requireNonNull(file.getParent()));
        Files.copy(in, file);
        if (entry.getName().startsWith("lib/")) {
          classPath.add(file.toUri().toURL());
        }
      }
    }
    var loader = new OwnFirst(classPath);
    // New threads inherit the context class loader, and libraries find their plug-ins through it.
    Thread.currentThread().setContextClassLoader(loader);
    return construct(loader);
  }

  private static CapabilityModule construct(ClassLoader loader) {
    try {
      var found = ServiceLoader.load(CapabilityModule.class, loader).stream().toList();
      if (found.size() != 1) {
        throw new IllegalArgumentException(
            "src/main/resources/META-INF/services/%s must name one module's class, and names %d"
                .formatted(CapabilityModule.class.getName(), found.size()));
      }
      return found.getFirst().get();
    } catch (ServiceConfigurationError e) {
      throw new IllegalArgumentException(e.getMessage(), e.getCause());
    }
  }

  /**
   * A class loader that prefers the module's libraries to those of the host process, such as the
   * CLI.
   */
  private static final class OwnFirst extends URLClassLoader {
    OwnFirst(List<URL> classPath) {
      super(classPath.toArray(URL[]::new), ModuleArchive.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      var file = name.replace('.', '/') + ".class";
      if (findLoadedClass(name) == null
          && findResource(file) != null
          && ClassLoader.getPlatformClassLoader().getResource(file) == null) {
        return findClass(name);
      }
      return super.loadClass(name, resolve);
    }
  }
}
