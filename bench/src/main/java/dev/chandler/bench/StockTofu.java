package dev.chandler.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.chandler.tofu.Rendering;
import dev.chandler.tofu.Stack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** OpenTofu run the usual way: local state, and a provider that it starts for each command. */
record StockTofu(Path folder, Path tools, Map<String, String> environment) {
  /** Includes {@code init}, which is not timed. */
  void prepare(Stack stack, String state) throws IOException, InterruptedException {
    Rendering.write(stack, folder);
    Files.writeString(folder.resolve("terraform.tfstate"), state);
    run("init", "-plugin-dir=" + tools.resolve("plugins"));
  }

  /** Fails if the plan finds a change. */
  void planNoChange() throws IOException, InterruptedException {
    run("plan", "-detailed-exitcode");
  }

  private void run(String... arguments) throws IOException, InterruptedException {
    var builder =
        new ProcessBuilder(Lists.asList(tools.resolve("bin/tofu").toString(), arguments))
            .directory(folder.toFile())
            .redirectErrorStream(true);
    builder.environment().clear();
    builder.environment().put("HOME", folder.toString());
    builder.environment().putAll(environment);
    var process = builder.start();
    var output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("tofu " + arguments[0] + " failed:\n" + output);
    }
  }
}
