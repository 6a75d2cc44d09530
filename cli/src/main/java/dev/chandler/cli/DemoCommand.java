package dev.chandler.cli;

import dev.chandler.cli.options.Checkout;
import dev.chandler.cli.sandbox.SandboxCommand;
import dev.chandler.core.ShellText;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    description =
        "Starts the sandbox, applies examples/shop, and runs its app with what its pod was given.")
final class DemoCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Override
  public Integer call() {
    var kubeconfig = "--kubeconfig=" + SandboxCommand.sandbox().kubeconfig();
    var shop = Checkout.file("examples/shop").toString();
    var app = Checkout.file("examples/shop/app/target/quick/shop-orders.jar").toString();
    var java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    var worked =
        step("1. A local cluster and an emulated AWS", "sandbox", "up", "--quiet")
            && step("\n2. Applying examples/shop", "apply", kubeconfig, "-f", shop)
            && step(
                "\n3. Running its app with nothing but what its pod was given",
                "run",
                kubeconfig,
                "-n",
                "shop",
                "--isolated",
                "deployment/orders",
                "--",
                java,
                "-jar",
                app);
    if (!worked) {
      return CommandLine.ExitCode.SOFTWARE;
    }
    spec.commandLine()
        .getOut()
        .println(
            """

            Try next:
              eval "$(%1$s sandbox env)"                 # kubectl and AWS SDKs now reach the sandbox
              kubectl get chandler,pods -n shop
              %1$s run -n shop deployment/orders -- env  # what the pod was given
              %1$s sandbox calls                         # every cloud call so far
              cp %2$s my-shop.yaml
              %1$s apply -f my-shop.yaml                 # after editing it

            To stop: %1$s sandbox down   (add --purge to remove its data too)"""
                .formatted(Checkout.command(), inShell(Path.of(shop, "shop.yaml"))));
    return CommandLine.ExitCode.OK;
  }

  private static String inShell(Path file) {
    var here = Path.of("").toAbsolutePath();
    return ShellText.quoted((file.startsWith(here) ? here.relativize(file) : file).toString());
  }

  private boolean step(String heading, String... arguments) {
    spec.commandLine().getOut().println(heading);
    return spec.root().commandLine().execute(arguments) == CommandLine.ExitCode.OK;
  }
}
