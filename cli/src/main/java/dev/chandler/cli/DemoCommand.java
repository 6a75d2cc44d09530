package dev.chandler.cli;

import dev.chandler.cli.options.Checkout;
import dev.chandler.cli.serve.SandboxCommand;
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
          eval "$(./chandler sandbox env)"                 # kubectl and AWS SDKs now reach the sandbox
          kubectl get chandler,pods -n shop
          ./chandler run -n shop deployment/orders -- env  # what the pod was given
          ./chandler sandbox calls                         # every cloud call so far
          ./chandler apply -f examples/shop                # after editing examples/shop/shop.yaml

        To stop: ./chandler sandbox down   (add --purge to remove its data too)""");
    return CommandLine.ExitCode.OK;
  }

  private boolean step(String heading, String... arguments) {
    spec.commandLine().getOut().println(heading);
    return spec.root().commandLine().execute(arguments) == CommandLine.ExitCode.OK;
  }
}
