package dev.chandler.e2e.rig;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.Api;
import dev.chandler.core.Json;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** A new cluster of the same installation, set up as docs/guides/state.md says for a restore. */
public final class SecondCluster {
  private static final String KEY = "chandler-ledger-key";

  private SecondCluster() {}

  /** Starts it with the first one's cloud keys and Ledger key, these Ledgers, and its namespace. */
  public static Team restore(Team first, Rig other, List<Secret> ledgers) throws IOException {
    other.up().chandler("sandbox", "down").ok();
    var settings = (ObjectNode) Json.read(other.read("sandbox.json"));
    Files.writeString(
        other.file("sandbox.json"),
        settings
            .set("secret", Json.read(first.rig().read("sandbox.json")).get("secret"))
            .toString());
    other.up();
    Rig.kill(other.process("operator"));
    other.kubectl("delete", "secret", "-n", Api.NAMESPACE, "-l", "chandler.dev/ledger").ok();
    other.kubectl("delete", "secret", "-n", Api.NAMESPACE, KEY).ok();
    var key =
        Secrets.content(
            first.rig().kube().secrets().inNamespace(Api.NAMESPACE).withName(KEY).require());
    other.kube().resource(Secrets.of(Api.NAMESPACE, KEY, key)).create();
    ledgers.forEach(
        it ->
            other
                .kube()
                .resource(
                    it.edit()
                        .editMetadata()
                        .withResourceVersion(null)
                        .withUid(null)
                        .endMetadata()
                        .build())
                .create());
    return new Team(other.up(), first.namespace());
  }
}
