package dev.chandler.aws.account;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.chandler.core.AccessLists;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import java.util.Set;

/**
 * The part of an Account's outputs that is rolled out to the Account's objects a few at a time. The
 * connection to AWS, a namespace's grants and the permissions boundary are not part of it.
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
   * The outputs that an object sees until the rollout reaches it: the older revision, without the
   * clusters and client security groups that the newest revision drops.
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

  /**
   * Whether the newest revision withdraws access from resources that were created under the older
   * one.
   */
  public static boolean withdraws(Outputs older, Outputs newest) {
    return !of(whileWaiting(older, newest)).equals(of(older))
        || !older.text("permissionsBoundary").equals(newest.text("permissionsBoundary"));
  }

  /**
   * Drops the client security groups that the newest network lacks, unless the VPC has changed: the
   * newer groups would not fit the older subnets.
   */
  private static void narrowClients(JsonNode older, JsonNode newest) {
    if (older instanceof ObjectNode network && older.path("vpcId").equals(newest.path("vpcId"))) {
      network.setAll(AccessLists.narrowed(older, newest, Set.of(CLIENTS)));
    }
  }
}
