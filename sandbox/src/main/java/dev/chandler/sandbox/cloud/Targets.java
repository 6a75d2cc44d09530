package dev.chandler.sandbox.cloud;

import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.MotoQuery;
import dev.chandler.sandbox.wire.Requirement;
import dev.chandler.sandbox.wire.Xml;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Works out what IAM would evaluate for a request that gives only a name or an id: the resource's
 * ARN, its tags and permissions boundary, and any extra permissions that the call requires.
 */
record Targets(Moto moto, Call call) {
  /** Expands a requirement into the exact ones. Users may do anything, so they need no lookup. */
  List<Requirement> of(Requirement plain) throws IOException {
    if (call.caller().isUser() || !plain.action().equals(call.operation().permission())) {
      return List.of(plain);
    }
    return switch (call.operation().service()) {
      case "iam" -> List.of(inIam(plain));
      case "ec2" -> inEc2(plain);

      case "secretsmanager" -> List.of(inSecretsManager(plain));
      default -> List.of(plain);
    };
  }

  /**
   * Resolves an IAM call's target. The permissions boundary in the context is the one that the call
   * sets, or else the role's current one.
   */
  private Requirement inIam(Requirement plain) throws IOException {
    var parameters = call.request().parameters();
    var name = parameters.get("RoleName");
    if (name == null) {
      var arn =
          Stream.of("OpenIDConnectProviderArn", "PolicySourceArn")
              .flatMap(it -> Stream.ofNullable(parameters.get(it)))
              .findFirst();
      return need(plain.action(), arn.orElse(plain.resource()), Map.of());
    }
    var role =
        Xml.of(MotoQuery.iam(moto, call.account()).read("GetRole", Map.of("RoleName", name)));
    var arn =
        role.texts("Arn").stream()
            .findFirst()
            .orElse(
                "arn:aws:iam::"
                    + call.account()
                    + ":role"
                    + parameters.getOrDefault("Path", "/")
                    + name);
    var boundary =
        call.operation().action().matches("CreateRole|PutRolePermissionsBoundary")
            ? Stream.ofNullable(parameters.get("PermissionsBoundary"))
            : role.texts("PermissionsBoundaryArn").stream();
    return need(
        plain.action(),
        arn,
        boundary.findFirst().map(it -> Map.of("iam:permissionsboundary", it)).orElse(Map.of()));
  }

  private List<Requirement> inEc2(Requirement plain) throws IOException {
    var parameters = call.request().parameters();
    if (call.operation().action().equals("CreateSecurityGroup")) {
      var arn = arn("ec2", "security-group/*");
      var needs = new ArrayList<>(List.of(need(plain.action(), arn, Map.of())));
      needs.add(need(plain.action(), arn("ec2", "vpc/" + parameters.get("VpcId")), Map.of()));
      if (parameters.containsKey("TagSpecification.1.Tag.1.Key")) {
        needs.add(need("ec2:CreateTags", arn, Map.of("ec2:createaction", "CreateSecurityGroup")));
      }
      return needs;
    }
    var id = parameters.getOrDefault("GroupId", parameters.getOrDefault("ResourceId.1", ""));
    if (!call.operation().isWrite() || !id.startsWith("sg-")) {
      return List.of(need(plain.action(), "*", Map.of()));
    }
    var tags = new HashMap<String, String>();
    var ec2 = MotoQuery.ec2(moto, call.account(), call.region());
    Xml.of(ec2.read("DescribeSecurityGroups", Map.of("GroupId.1", id)))
        .all("securityGroupInfo", "item", "tagSet", "item")
        .forEach(tag -> tags.put(lower("aws:ResourceTag/" + tag.text("key")), tag.text("value")));
    return List.of(need(plain.action(), arn("ec2", "security-group/" + id), tags));
  }

  /** Turns a secret's name into an ARN with a placeholder suffix, if the secret does not exist. */
  private Requirement inSecretsManager(Requirement plain) {
    return plain.resource().matches("arn:.*|\\*")
        ? plain
        : need(
            plain.action(),
            arn("secretsmanager", "secret:" + plain.resource() + "-??????"),
            Map.of());
  }

  private Requirement need(String action, String resource, Map<String, String> context) {
    return Requirement.of(call, action, resource).given(context);
  }

  private String arn(String service, String resource) {
    return Scope.of(call).arn(service, resource);
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
