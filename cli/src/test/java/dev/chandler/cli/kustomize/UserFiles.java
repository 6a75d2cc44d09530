package dev.chandler.cli.kustomize;

import dev.chandler.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A user's files, and the CLI that reads them. {@code @} in an argument stands for their folder.
 */
record UserFiles(Path root) {
  record Result(int status, String out, String err) {}

  static String object(String kind, String name, String spec) {
    return "---\napiVersion: chandler.dev/v1\nkind: %s\nmetadata: {name: %s}\nspec: %s\n"
        .formatted(kind, name, spec);
  }

  UserFiles with(String path, String... text) {
    try {
      Files.createDirectories(root.resolve(path).getParent());
      Files.writeString(root.resolve(path), String.join("", text));
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Result run(String... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        Main.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(
                Stream.of(arguments).map(it -> it.replace("@", root + "/")).toArray(String[]::new));
    return new Result(status, out.toString(), err.toString().replace(root + "/", ""));
  }
}
