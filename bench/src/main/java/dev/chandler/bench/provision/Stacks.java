package dev.chandler.bench.provision;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.chandler.api.Account;
import dev.chandler.api.Api;
import dev.chandler.bench.measure.BenchmarkSandbox;
import dev.chandler.cli.offline.Blueprints;
import dev.chandler.core.ClusterClaim;
import dev.chandler.core.Json;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.ledger.InstallationSecrets;
import dev.chandler.sandbox.Sandbox;
import dev.chandler.sandbox.cloud.Keys;
import dev.chandler.tofu.Stack;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Builds the same stacks as the sandbox's operator does, so that stock OpenTofu can run them too.
 */
final class Stacks {
  private Stacks() {}

  /** Returns the stacks keyed by {@code namespace.kind.name}, with the kind in lower case. */
  static Map<String, Stack> of(List<Manifest> declared, BenchmarkSandbox benchSandbox) {
    return of(declared, benchSandbox, AllKinds.OFFLINE);
  }

  /** Returns the stacks under the same keys. Their lookups use the gateways of the given kinds. */
  static Map<String, Stack> of(
      List<Manifest> declared, BenchmarkSandbox benchSandbox, Kinds kinds) {
    var client = benchSandbox.client();
    var account = client.resources(Account.class).withName("default").require();
    var manifests =
        Stream.concat(
                declared.stream(), Stream.of(manifest("Account", "", "default", account.getSpec())))
            .toList();
    var installation = InstallationSecrets.read(client);
    var assumed =
        new Blueprints.Assumed(
            installation.name(),
            "shop",
            Sandbox.REGION,
            Keys.DEFAULT_ACCOUNT,
            "arn:aws:iam::" + Keys.DEFAULT_ACCOUNT + ":user/" + Keys.OPERATOR,
            new ClusterClaim(installation.cluster(), 0));
    return Maps.transformValues(
        new Blueprints(kinds, manifests, assumed, System.err::println).stacks(),
        Blueprints.Rendered::stack);
  }

  static Manifest manifest(String kind, String namespace, String name, Object spec) {
    var metadata =
        namespace.isEmpty() ? Map.of("name", name) : Map.of("name", name, "namespace", namespace);
    var object =
        Map.of("apiVersion", Api.API_VERSION, "kind", kind, "metadata", metadata, "spec", spec);
    return Manifest.of(
        new Document(name, Json.convert(object, JsonNode.class), Map.of()), AllKinds.OFFLINE);
  }
}
