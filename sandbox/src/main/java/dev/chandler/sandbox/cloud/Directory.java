package dev.chandler.sandbox.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.MotoQuery;
import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Xml;
import java.io.IOException;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Caches the roles, identity providers and bucket policies that moto holds. An entry is dropped
 * when a write may have changed it.
 */
final class Directory {
  /** A role, with its inline and attached policies merged into {@code permissions}. */
  record Role(
      String arn,
      int maxSessionSeconds,
      Policy trust,
      Policy permissions,
      @Nullable Policy boundary) {}

  private static final int DEFAULT_MAX_SESSION_SECONDS = 3600;

  private final Moto moto;
  private final InstantSource clock;
  private final Map<String, Optional<Role>> roles = new HashMap<>();
  private final Map<String, Optional<List<String>>> providers = new HashMap<>();
  private final Map<String, Policy> bucketPolicies = new HashMap<>();

  private final Map<String, Stale> stale = new HashMap<>();
  private final Map<String, Instant> changed = new HashMap<>();
  private Duration lag = Duration.ZERO;

  /** The old state of a role, which stays visible until a change has propagated. */
  private record Stale(Optional<Role> role, Instant until) {}

  Directory(Moto moto, InstantSource clock) {
    this.moto = moto;
    this.clock = clock;
  }

  synchronized void lagBy(Duration delay) {
    lag = delay;
    stale.clear();
  }

  synchronized void aboutToChange(String account, Operation write) throws IOException {
    if (!write.service().equals("iam") || !write.action().contains("Role")) {
      return;
    }
    var key = account + "/" + write.resource();
    if (!write.action().matches("(Tag|Untag)Role")) {
      changed.put(key, clock.instant());
    }
    if (lag.isPositive()) {
      stale.put(key, new Stale(visible(account, write.resource()), clock.instant().plus(lag)));
    }
  }

  synchronized void changedBy(Operation write) {
    if (write.service().equals("iam")) {
      roles.clear();
      providers.clear();
    } else if (write.action().contains("Bucket")) {
      write.bucket().ifPresent(bucketPolicies::remove);
    }
  }

  synchronized Optional<Role> role(String arn) throws IOException {
    return visible(Caller.accountOf(arn), Caller.nameOf(arn))
        .filter(role -> role.arn().equals(arn));
  }

  /**
   * Returns when the role last changed, ignoring changes to its tags. Returns the epoch if the role
   * has not changed since this gateway started.
   */
  synchronized Instant unchangedSince(String roleArn) {
    return changed.getOrDefault(
        Caller.accountOf(roleArn) + "/" + Caller.nameOf(roleArn), Instant.EPOCH);
  }

  private Optional<Role> visible(String account, String name) throws IOException {
    var key = account + "/" + name;
    var before = stale.get(key);
    if (before != null && clock.instant().isBefore(before.until())) {
      return before.role();
    }
    if (!roles.containsKey(key)) {
      roles.put(key, readRole(account, name));
    }
    return requireNonNull(roles.get(key));
  }

  /** The client ids of an OpenID Connect provider, if it exists. */
  synchronized Optional<List<String>> clientsOf(String providerArn) throws IOException {
    if (!providers.containsKey(providerArn)) {
      var reply =
          MotoQuery.iam(moto, Caller.accountOf(providerArn))
              .read("GetOpenIDConnectProvider", Map.of("OpenIDConnectProviderArn", providerArn));
      providers.put(
          providerArn,
          reply.succeeded() ? Optional.of(clientsIn(Xml.of(reply))) : Optional.empty());
    }
    return requireNonNull(providers.get(providerArn));
  }

  private static List<String> clientsIn(Xml provider) {
    return provider.all("GetOpenIDConnectProviderResult", "ClientIDList", "member").stream()
        .map(Xml::text)
        .toList();
  }

  synchronized Policy bucketPolicy(String account, String bucket) throws IOException {
    if (!bucketPolicies.containsKey(bucket)) {
      var reply = moto.read(account, Moto.request("s3", "GET", "/" + bucket + "?policy", ""));
      bucketPolicies.put(bucket, reply.succeeded() ? Policy.parse(reply.text()) : Policy.NONE);
    }
    return requireNonNull(bucketPolicies.get(bucket));
  }

  private Optional<Role> readRole(String account, String roleName) throws IOException {
    var iam = MotoQuery.iam(moto, account);
    var name = Map.of("RoleName", roleName);
    var role = iam.read("GetRole", name);
    if (!role.succeeded()) {
      return Optional.empty();
    }
    var permissions = Policy.NONE;
    for (var inline : texts(iam.read("ListRolePolicies", name), "member")) {
      permissions =
          permissions.plus(
              policy(
                  iam.read("GetRolePolicy", Map.of("RoleName", roleName, "PolicyName", inline)),
                  "PolicyDocument"));
    }
    for (var attached : texts(iam.read("ListAttachedRolePolicies", name), "PolicyArn")) {
      permissions = permissions.plus(managed(iam, attached));
    }
    var boundary = texts(role, "PermissionsBoundaryArn");
    var maxSession =
        texts(role, "MaxSessionDuration").stream()
            .map(Integer::parseInt)
            .findFirst()
            .orElse(DEFAULT_MAX_SESSION_SECONDS);
    return Optional.of(
        new Role(
            texts(role, "Arn").getFirst(),
            maxSession,
            policy(role, "AssumeRolePolicyDocument"),
            permissions,
            boundary.isEmpty() ? null : managed(iam, boundary.getFirst())));
  }

  private static Policy managed(MotoQuery iam, String arn) throws IOException {
    var versions = texts(iam.read("GetPolicy", Map.of("PolicyArn", arn)), "DefaultVersionId");
    if (versions.isEmpty()) {
      return Policy.NONE;
    }
    var version = Map.of("PolicyArn", arn, "VersionId", versions.getFirst());
    return policy(iam.read("GetPolicyVersion", version), "Document");
  }

  private static Policy policy(Reply reply, String element) throws IOException {
    var text = texts(reply, element).stream().findFirst().orElse("{}").strip();
    return Policy.parse(
        text.startsWith("{") ? text : URLDecoder.decode(text.replace("+", "%2B"), UTF_8));
  }

  private static List<String> texts(Reply reply, String element) throws IOException {
    return Xml.of(reply).texts(element);
  }
}
