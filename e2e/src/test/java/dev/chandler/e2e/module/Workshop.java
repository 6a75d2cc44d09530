package dev.chandler.e2e.module;

import static dev.chandler.e2e.rig.Rig.io;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A project that {@code module init} has written, outside the checkout. */
public record Workshop(Rig rig, Path folder) {
  public Workshop {
    rig.chandler("module", "init", folder.toString()).ok();
  }

  /** Runs a command of {@code module} on it. */
  public Outcome module(String command, String... flags) {
    return rig.chandler(
        Stream.concat(Stream.of("module", command, folder.toString()), Stream.of(flags))
            .toArray(String[]::new));
  }

  /** Replaces a text in one of its classes. */
  public void edit(String type, String text, String replacement) {
    var file = folder.resolve("src/main/java/policies/" + type + ".java");
    var source = io(() -> Files.readString(file));
    assertThat(source).contains(text);
    io(() -> Files.writeString(file, source.replace(text, replacement)));
  }

  String file(String path) {
    return folder.resolve(path).toString();
  }

  String read(String path) {
    return io(() -> Files.readString(folder.resolve(path)));
  }
}
