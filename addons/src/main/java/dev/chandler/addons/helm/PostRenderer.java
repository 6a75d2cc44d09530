package dev.chandler.addons.helm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The Helm post-renderer plugin that writes {@link PinnedField}s into a manifest. Helm has no other
 * way to leave a field alone. A post-renderer must be a program, so this class runs in its own JVM.
 */
final class PostRenderer {
  static final String NAME = "chandler-pins";

  /** The post-renderer's input. The namespace applies to objects that do not name one. */
  record Input(String namespace, List<PinnedField> pins) {}

  private PostRenderer() {}

  static void install(Path plugins) throws IOException {
    var command =
        Map.of(
            "command",
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "args",
            List.of(
                "-Xmx96m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Xlog:disable",
                "-cp",
                System.getProperty("java.class.path"),
                PostRenderer.class.getName()));
    Files.writeString(
        Files.createDirectories(plugins.resolve(NAME)).resolve("plugin.yaml"),
        Json.write(
            Map.of(
                "apiVersion",
                "v1",
                "type",
                "postrenderer/v1",
                "name",
                NAME,
                "version",
                "1.0.0",
                "runtime",
                "subprocess",
                "runtimeConfig",
                Map.of("platformCommand", List.of(command)))));
  }

  /** The one argument is a file with the {@link Input}. */
  public static void main(String[] arguments) throws IOException {
    var input = Json.read(Files.readString(Path.of(arguments[0])), Input.class);
    System.out.write(render(new String(System.in.readAllBytes(), UTF_8), input).getBytes(UTF_8));
    System.out.flush();
  }

  /**
   * Applies the pins to a manifest. Helm writes the document separators itself, so splitting on
   * them is safe. A document with no pinned field is passed on unchanged.
   */
  static String render(String manifest, Input input) {
    return Splitter.on("\n---\n")
        .splitToStream(manifest)
        .map(it -> pinned(it, input))
        .collect(joining("\n---\n"));
  }

  private static String pinned(String document, Input input) {
    if (input.pins().stream().noneMatch(it -> document.contains(it.id().name()))) {
      return document;
    }
    var objects = ReleaseManifest.parse(document + "\n");
    if (objects.size() != 1 || Hooks.isHook(objects.getFirst())) {
      return document;
    }
    var object = objects.getFirst();
    var pins =
        input.pins().stream().filter(it -> isOf(it.id(), ObjectId.of(object), input)).toList();
    pins.forEach(it -> it.recordIn(object));
    return pins.isEmpty() ? document : object + "\n";
  }

  private static boolean isOf(ObjectId pinned, ObjectId rendered, Input input) {
    var namespace = rendered.namespace().isEmpty() ? input.namespace() : rendered.namespace();
    return pinned.equals(
        new ObjectId(
            rendered.apiVersion(),
            rendered.kind(),
            pinned.namespace().isEmpty() ? "" : namespace,
            rendered.name()));
  }
}
