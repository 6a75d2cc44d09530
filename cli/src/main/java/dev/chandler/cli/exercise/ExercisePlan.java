package dev.chandler.cli.exercise;

import com.google.common.base.Joiner;
import dev.chandler.api.Account;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.api.SharedSpec;
import dev.chandler.api.Status;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.permissions.AccountPermissions;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Reference;
import dev.chandler.operator.kinds.AllKinds;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an exercise will make, and where.
 *
 * @param id tells it from other exercises
 */
public record ExercisePlan(
    Account account,
    ThrowawayNamespace namespace,
    String id,
    Selection selection,
    PresetLimits limits) {
  /** Reads the Account, and what its kinds depend on. Changes nothing. */
  public static ExercisePlan of(KubernetesClient client, String accountName, List<String> kinds) {
    var account =
        Optional.ofNullable(client.resources(Account.class).withName(accountName).get())
            .orElseThrow(
                () ->
                    new CommandFailure(
                        "there is no Account " + accountName + ". Choose one with --account"));
    var suffix = UUID.randomUUID().toString().substring(0, 6);
    var admitted =
        ThrowawayNamespace.admittedBy(account.getSpec().namespaces(), suffix)
            .orElseThrow(
                () ->
                    new CommandFailure(
                        "Account "
                            + accountName
                            + " admits no namespace that the exercise could make. Let its spec.namespaces select the namespace "
                            + ThrowawayNamespace.FIXED_NAME));
    var earlier = client.namespaces().withName(admitted.name()).get();
    if (earlier != null) {
      throw new CommandFailure(
          "namespace "
              + admitted.name()
              + (earlier.isMarkedForDeletion()
                  ? " is still being removed. To see what it waits for, run: chandler status -n "
                  : " exists. If no exercise is running in it, remove it with: kubectl delete namespace ")
              + admitted.name());
    }
    var limits = PresetLimits.of(client, account);
    var selection =
        Selection.of(
            kinds, it -> obstacle(client, account, admitted, it).or(() -> limits.obstacle(it)));
    var namespace = admitted;
    for (var shared : selection.subjects().stream().flatMap(Subject::shared).toList()) {
      namespace = namespace.alsoAdmittedBy(selectorOf(fetch(client, shared))).orElse(namespace);
    }
    return new ExercisePlan(account, namespace, suffix, selection, limits);
  }

  /** The name of each of its objects. */
  String name() {
    return "trial-" + id;
  }

  private static Optional<String> obstacle(
      KubernetesClient client, Account account, ThrowawayNamespace namespace, Subject subject) {
    if (account.getSpec().network() == null
        && AccountPermissions.requiredBy(subject.type()).stream()
            .anyMatch(IamRequirement::isInANetwork)) {
      return Optional.of("the Account has no spec.network");
    }
    return subject
        .shared()
        .flatMap(
            reference -> {
              var shared = fetch(client, reference);
              if (shared == null || !shared.currently(Status.READY)) {
                return Stream.of("there is no " + reference + " that is Ready");
              }
              return namespace.alsoAdmittedBy(selectorOf(shared)).isPresent()
                  ? Stream.empty()
                  : Stream.of(reference + " does not admit the namespace " + namespace.name());
            })
        .findFirst();
  }

  private static @Nullable ChandlerObject<?> fetch(KubernetesClient client, Reference reference) {
    return client
        .resources(AllKinds.OFFLINE.get(reference.kind()).objectType())
        .withName(reference.name())
        .get();
  }

  private static @Nullable NamespaceSelector selectorOf(@Nullable ChandlerObject<?> shared) {
    return shared != null && shared.getSpec() instanceof SharedSpec spec
        ? spec.sharedNamespaces()
        : null;
  }

  public void print(PrintWriter out) {
    var labels = namespace.borrowedLabels();
    out.printf(
        "%nThe exercise will make these in AWS account %s, in %s, and then remove them:%n",
        account.status().accountId(), account.getSpec().region());
    selection
        .subjects()
        .forEach(
            it ->
                out.printf(
                    "  %-15s %s%s%n",
                    it.kind(),
                    it.exercise().describe(),
                    it.exercise().billsByTheHour() ? " (billed by the hour)" : ""));
    out.printf(
        "Their objects and pods go in a new namespace, %s%s.%n",
        namespace.name(),
        labels.isEmpty()
            ? ""
            : ", with the labels " + Joiner.on(", ").withKeyValueSeparator('=').join(labels));
    selection.leftOut().forEach((kind, why) -> out.printf("%s is left out: %s.%n", kind, why));
    out.flush();
  }
}
