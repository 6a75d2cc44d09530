package dev.chandler.cli.plan;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.api.Account;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.api.Preset;
import dev.chandler.core.Json;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.operator.kinds.AllKinds;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The Accounts and Presets among the files. One that is the same as in the cluster needs no plan,
 * and no permission beyond reading it.
 *
 * @param changed those that are new, or differ from the cluster
 * @param settled the results for the others
 */
record ChangedSources(List<Proposal> changed, List<Result> settled) {
  static boolean covers(KindType<?, ?> kind) {
    return kind.objectType() == Account.class || kind.objectType() == Preset.class;
  }

  static ChangedSources of(KubernetesClient client, List<Manifest> manifests) {
    var sources = new ChangedSources(new ArrayList<>(), new ArrayList<>());
    manifests.forEach(
        manifest ->
            manifest
                .kindType()
                .filter(ChangedSources::covers)
                .ifPresent(kind -> sources.add(client, kind, manifest)));
    return sources;
  }

  private void add(KubernetesClient client, KindType<?, ?> kind, Manifest manifest) {
    var spec = manifest.desired().withObjectProperty("spec");
    var error = "";
    try {
      var live = client.resources(kind.objectType()).withName(manifest.name()).get();
      if (live == null
          || !Json.write(live.getSpec()).equals(Json.write(Json.convert(spec, kind.specType())))) {
        changed.add(new Proposal(manifest.kind(), manifest.name(), spec.toString()));
        return;
      }
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
        throw e;
      }
      error =
          "It was not planned, since you may not read it. The other objects were planned against the one in the cluster. Ask an administrator to plan it, or leave it out.";
    }
    settled.add(
        new Result(manifest.kind(), manifest.name(), "", false, List.of(), "", error, List.of()));
  }

  /**
   * Returns the changed Accounts and Presets that this object may depend on. If the object names no
   * Preset, its Account may choose any Preset of its kind.
   */
  Stream<Proposal> of(Proposal user) {
    var kind = AllKinds.OFFLINE.get(user.kind());
    var spec = Json.read(requireNonNullElse(user.spec(), "{}"));
    var inAccount = PlacedSpec.class.isAssignableFrom(kind.specType());
    return changed.stream()
        .filter(_ -> kind.isManaged())
        .filter(
            it ->
                it.kind().equals("Account")
                    ? inAccount
                        && it.name().equals(spec.path("account").asText(CloudSpec.DEFAULT_ACCOUNT))
                    : spec.has("preset")
                        ? it.name().equals(Preset.nameOf(kind.name(), spec.path("preset").asText()))
                        : it.name().startsWith(Preset.nameOf(kind.name(), "")));
  }
}
