package dev.chandler.sandbox.eks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Refused;
import java.util.List;
import java.util.Locale;

/** An EKS cluster. The sandbox has two fixed clusters, and no call can create or change one. */
public record Cluster(String name) {
  /** The name of the cluster that the sandbox's API server represents. */
  public static final String OWN_NAME = "sandbox";

  public static final Cluster OWN = new Cluster(OWN_NAME);

  static final Scope SCOPE = new Scope(Caller.DEFAULT_ACCOUNT, "us-east-1");

  /** Both clusters. The second has no API server, and exists to test roles that clusters share. */
  static final List<Cluster> ALL = List.of(OWN, new Cluster("sandbox-green"));

  static Cluster get(Scope scope, String name) {
    var cluster = new Cluster(name);
    if (!scope.equals(SCOPE) || !ALL.contains(cluster)) {
      throw new Refused(
          404, "ResourceNotFoundException", "No cluster found for name: " + name + ".");
    }
    return cluster;
  }

  public String arn() {
    return SCOPE.arn("eks", "cluster/" + name);
  }

  /** Returns the OIDC issuer URL. It has a path, as in EKS, and a domain that never resolves. */
  public String issuer() {
    return "https://oidc.eks.invalid/id/" + name.toUpperCase(Locale.ROOT);
  }

  ObjectNode describe() {
    var cluster =
        Trees.object()
            .put("name", name)
            .put("arn", arn())
            .put("status", "ACTIVE")
            .put("version", "1.34")
            .put("createdAt", "2026-01-01T00:00:00Z");
    cluster.putObject("identity").putObject("oidc").put("issuer", issuer());
    return cluster;
  }
}
