package dev.chandler.bench.provision;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.chandler.aws.CloudAccount;
import dev.chandler.bench.measure.BenchmarkSandbox;
import dev.chandler.tofu.ShippedProviders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** OpenTofu run the usual way: local state, and a provider that it starts for each command. */
public record StockTofu(Path folder, Path tools, Map<String, String> environment) {
  /**
   * Raised from the default of 10, at which a large state mostly waits for the provider's sleeps.
   */
  private static final String PARALLELISM = "-parallelism=128";

  static StockTofu in(BenchmarkSandbox benchSandbox) throws IOException {
    return new StockTofu(
        benchSandbox.newFolder(),
        benchSandbox.sandbox().tools(),
        benchSandbox.sandbox().operatorEnvironment());
  }

  void restore(String state) throws IOException {
    Files.writeString(folder.resolve("terraform.tfstate"), state);
  }

  /**
   * Runs {@code tofu init} offline. The mirror files the providers under Terraform's registry, but
   * OpenTofu modules request them from OpenTofu's registry, so they are linked under that name too.
   */
  public void init() throws IOException, InterruptedException {
    var plugins = tools.resolve("plugins");
    var versions = new HashMap<>(ShippedProviders.VERSIONS);
    versions.put(CloudAccount.MODULE_PROVIDER.toString(), CloudAccount.MODULE_PROVIDER.version());
    for (var provider : versions.entrySet()) {
      var version = Path.of(provider.getKey(), provider.getValue());
      var alias =
          Files.createDirectories(folder.resolve(".mirror/registry.opentofu.org").resolve(version));
      for (var platform :
          MoreFiles.listFiles(plugins.resolve("registry.terraform.io").resolve(version))) {
        Files.createSymbolicLink(alias.resolve(platform.getFileName()), platform);
      }
    }
    run("init", "-plugin-dir=" + plugins, "-plugin-dir=" + folder.resolve(".mirror"));
  }

  String show() throws IOException, InterruptedException {
    return run("show", "-json");
  }

  /** Fails if the plan finds a change. */
  public void planNoChange() throws IOException, InterruptedException {
    run("plan", PARALLELISM, "-detailed-exitcode");
  }

  /** Plans and applies. Fails unless exactly this many resources are added and changed. */
  void planAndApply(int added, int changed) throws IOException, InterruptedException {
    run("plan", PARALLELISM, "-out=plan");
    var output = run("apply", PARALLELISM, "-no-color", "plan");
    if (!output.contains(
        "Resources: %d added, %d changed, 0 destroyed".formatted(added, changed))) {
      throw new IOException("tofu did other work than was meant:\n" + output);
    }
  }

  @CanIgnoreReturnValue
  private String run(String... arguments) throws IOException, InterruptedException {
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
    return output;
  }
}
