package dev.chandler.cli.operate;

import dev.chandler.api.Api;
import dev.chandler.api.ResourceSpec;
import dev.chandler.aws.AwsKind;
import dev.chandler.aws.PasswordTag;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.cli.options.ObjectName;
import dev.chandler.core.Address;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.importers.module.ExportedResource;
import dev.chandler.manifests.KindType;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.operator.command.ClusterOptions;
import dev.chandler.operator.ledger.ClusterLedgers;
import dev.chandler.operator.ledger.SecretLedgerStore;
import dev.chandler.reconciler.cluster.Secrets;
import dev.chandler.reconciler.ledger.ClusterLedgerStore;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.ModuleCall;
import dev.chandler.tofu.Provider;
import dev.chandler.tofu.Rendering;
import dev.chandler.tofu.SecretReference;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import dev.chandler.tofu.engine.Engine;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code chandler export}. */
@Command(
    name = "export",
    description =
        "Writes an object's configuration and state for plain OpenTofu; a retained one's too. For administrators: it reads the Ledger key, and state in S3 with your own AWS credentials.")
public final class ExportCommand implements Callable<Integer> {
  private static final String STATE_FILE = "terraform.tfstate";
  private static final String SECRETS_FILE = "secrets.auto.tfvars.json";

  @Spec CommandSpec spec;
  @Mixin NamespaceOption namespace = new NamespaceOption();
  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Parameters(paramLabel = "KIND/NAME", description = "The object, such as bucket/uploads.")
  ObjectName name;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "A folder with no state in it.")
  Path out;

  @Override
  public Integer call() throws IOException {
    if (name.kind().isPrivileged()) {
      throw new CommandFailure(
          "an Addon is an ordinary Helm release. Delete it with deletionPolicy: Retain, and go on with helm");
    }
    if (name.kind().isCloud() && !(name.kind().logic() instanceof AwsKind)) {
      throw new CommandFailure(
          name
              + " is made with SQL, and has no OpenTofu. Copy its Secret, delete it with deletionPolicy: Retain, and go on with that login");
    }
    if (Files.exists(out.resolve(STATE_FILE))) {
      throw new CommandFailure(
          out.resolve(STATE_FILE) + " exists, and may be newer. Choose another folder.");
    }
    if (name.kind().specType() == ResourceSpec.class
        && Files.exists(out.resolve(ModuleCall.FOLDER))) {
      throw new CommandFailure(
          out.resolve(ModuleCall.FOLDER)
              + " exists, and would be mixed with a Recipe's files. Choose another folder.");
    }
    try (var client = cluster.connect(namespace.given())) {
      export(
          name.kind(),
          ClusterLedgers.asAdministrator(client).open(address(client)),
          it -> new DirectLookup(client).secret(Api.NAMESPACE, it).map(Secrets::content));
    }
    spec.commandLine()
        .getOut()
        .println(
            "Wrote "
                + out
                + ". Before tofu apply there, delete the object with deletionPolicy: Retain, so that Chandler lets go.");
    return CommandLine.ExitCode.OK;
  }

  /**
   * Finds the object's Ledger. If the name has Ledgers in several AWS accounts, this picks the
   * account that the object is in now.
   */
  private Address address(KubernetesClient client) {
    var livesIn =
        new DirectLookup(client)
            .object(name.kind(), client.getNamespace(), name.name())
            .map(it -> it.status().accountId());
    var found =
        new SecretLedgerStore(client, Api.NAMESPACE)
            .list().stream()
                .map(ClusterLedgerStore.Listed::address)
                .filter(
                    it ->
                        it.namespace().equals(name.kind().isCloud() ? client.getNamespace() : "")
                            && it.kind().equals(name.kind().name())
                            && it.name().equals(name.name()))
                .filter(it -> livesIn.orElse(it.cloudAccount()).equals(it.cloudAccount()))
                .toList();
    if (found.size() != 1) {
      throw new CommandFailure(
          found.isEmpty()
              ? "there is no state for " + name + " in namespace " + client.getNamespace()
              : name + " is retained in several AWS accounts; declare it again to choose one");
    }
    return found.getFirst();
  }

  private <S> void export(KindType<S, ?> kind, Ledger ledger, SecretReference.Source source)
      throws IOException {
    var blueprint =
        kind.lastBlueprint(ledger)
            .orElseThrow(() -> new CommandFailure(name + " has never been applied"));
    if (!ledger.entry().isSettled(blueprint)) {
      spec.commandLine()
          .getErr()
          .println(
              "note: the last spec of "
                  + name
                  + " is not fully applied, so tofu plan will show the rest");
    }
    var basis = ledger.entry().basis();
    var isFirst = true;
    for (var each : blueprint.steps(ledger.entry()).entrySet()) {
      var stage = each.getKey();
      if (each.getValue() instanceof StackStep step
          && (isFirst || ledger.entry().stored(stage.name(), StackStep.STATE).isPresent())) {
        // Each stage has a state of its own, and so needs a folder of its own.
        var folder = Files.createDirectories(isFirst ? out : out.resolve(stage.name()));
        isFirst = false;
        var state =
            ledger
                .entry()
                .stored(stage.name(), StackStep.STATE)
                .orElseThrow(() -> new CommandFailure(name + " has nothing in the cloud"));
        Rendering.write(
            ignoringPasswordTag(step.rules().refit(step.stack(), Engine.attributesIn(state))),
            folder);
        writePrivately(folder.resolve(STATE_FILE), state);
        if (kind.specType() == ResourceSpec.class && basis != null) {
          Files.writeString(
              folder.resolve(ExportedResource.FILE),
              ExportedResource.text(basis.spec(), blueprint.known()));
        }
        var secrets = secretsOf(step.stack(), source);
        if (!secrets.isEmpty()) {
          writePrivately(folder.resolve(SECRETS_FILE), Json.pretty(secrets));
        }
      }
    }
  }

  /** A Secret that has gone does not stop an export, since OpenTofu can ask for the values. */
  private Map<String, String> secretsOf(Stack stack, SecretReference.Source source) {
    try {
      return Rendering.secrets(stack.resolved(source));
    } catch (Failure missing) {
      spec.commandLine()
          .getErr()
          .println("note: " + missing.message() + ", so tofu will ask for the Secrets' values");
      return Rendering.secrets(stack);
    }
  }

  /**
   * Makes the provider ignore the password tag. Chandler sets that tag outside the stack, so a plan
   * would remove it.
   */
  private static Stack ignoringPasswordTag(Stack stack) {
    var provider = stack.provider();
    var settings =
        provider.settings().and("ignore_tags", Block.of("keys", List.of(PasswordTag.KEY)));
    return new Stack(
        new Provider(provider.source(), provider.version(), settings),
        stack.resources(),
        stack.outputs(),
        stack.precious(),
        stack.module());
  }

  private static void writePrivately(Path file, String text) throws IOException {
    Files.deleteIfExists(file);
    Files.writeString(
        Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))),
        text);
  }
}
