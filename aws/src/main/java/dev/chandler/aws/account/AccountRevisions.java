package dev.chandler.aws.account;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.chandler.core.AccessLists;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import java.util.Set;

/**
 * The part of an Account's outputs that reaches its users a few at a time. How to reach AWS and
 * what a namespace may have are not part of it, and nor is the boundary.
 */
public final class AccountRevisions {
  private static final Set<String> PACED =
      Set.of("tags", "network", "networks", "presets", "clusters", "podIdentityAgent");
  private static final String CLIENTS = "clientSecurityGroupIds";

  private AccountRevisions() {}

  public static String of(Outputs account) {
    return Json.digest(Maps.filterKeys(account.values(), PACED::contains)).substring(0, 12);
  }

  /**
   * What a user has until its turn: the older revision, less the clusters and clients that the
   * newest drops.
   */
  public static Outputs whileWaiting(Outputs older, Outputs newest) {
    var was = Json.convert(older, ObjectNode.class);
    var will = Json.convert(newest, ObjectNode.class);
    var paced = AccessLists.narrowed(was, will, Set.of("clusters")).retain(PACED);
    narrowClients(paced.path("network"), will.path("network"));
    paced
        .path("networks")
        .forEachEntry(
            (region, network) -> narrowClients(network, will.path("networks").path(region)));
    will.remove(PACED).setAll(paced);
    return Outputs.of(will);
  }

  /** Whether the newest revision takes access away from what was made under the older. */
  public static boolean withdraws(Outputs older, Outputs newest) {
    return !of(whileWaiting(older, newest)).equals(of(older))
        || !older.text("permissionsBoundary").equals(newest.text("permissionsBoundary"));
  }

  /** In another VPC, the newer groups would not fit the older subnets. */
  private static void narrowClients(JsonNode older, JsonNode newest) {
    if (older instanceof ObjectNode network && older.path("vpcId").equals(newest.path("vpcId"))) {
      network.setAll(AccessLists.narrowed(older, newest, Set.of(CLIENTS)));
    }
  }
}
