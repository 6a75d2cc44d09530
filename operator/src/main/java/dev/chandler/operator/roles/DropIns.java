package dev.chandler.operator.roles;

import dev.chandler.api.Api;
import java.util.Map;

/** Which older tools this installation replaces. */
public record DropIns(boolean awsIamRoles, boolean kiam) {
  public static final DropIns ALL = new DropIns(true, true);
  public static final DropIns NONE = new DropIns(false, false);

  /**
   * The label on Secrets that kube-aws-iam-controller creates, and on those that Chandler creates
   * in its place.
   */
  public static final Map<String, String> HERITAGE = Map.of("heritage", "kube-aws-iam-controller");

  /** The label of the Secrets that are made for kiam's annotation. */
  public static final Map<String, String> KIAM = Map.of(Api.GROUP + "/role-for", "kiam");

  public boolean any() {
    return awsIamRoles || kiam;
  }
}
