package dev.chandler.aws.kafka;

import com.google.common.collect.ImmutableList;
import dev.chandler.aws.Aws;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.NamedLookup;
import dev.chandler.aws.Placement;
import dev.chandler.aws.Statement;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Password;
import dev.chandler.core.PasswordRules;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Sensitive;
import dev.chandler.tofu.engine.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A SCRAM user as MSK knows it: a secret, and its association with a cluster.
 *
 * @param clusterArn a string or an expression
 * @param keyArn a string or an expression
 * @param label the name of its resources in the stack
 */
record ScramSecret(
    Placement place, String cluster, String user, Object clusterArn, Object keyArn, String label) {
  static final PasswordRules.Form PASSWORD =
      new PasswordRules.Form("[ -~]{8,256}", "8 to 256 printable ASCII characters");

  private static final String VERSION = "aws_secretsmanager_secret_version";

  /** Differs from the version of every password. */
  private static final int BLANK_VERSION = -1;

  ScramSecret(Placement place, String cluster, String user, Object clusterArn, Object keyArn) {
    this(place, cluster, user, clusterArn, keyArn, Slot.FIRST.label());
  }

  /** The content of a SCRAM secret. */
  record Login(String username, String password) {
    @Override
    public String toString() {
      return username;
    }

    String jaas() {
      return "org.apache.kafka.common.security.scram.ScramLoginModule required username="
          + quoted(username)
          + " password="
          + quoted(password)
          + ";";
    }

    private static String quoted(String text) {
      return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
  }

  static String name(String cluster, String user) {
    return "AmazonMSK_" + cluster + "-" + user;
  }

  String name() {
    return name(cluster, user);
  }

  /** The resources of a login that works, with the secret first and the association last. */
  List<Resource> resources(String username, Password password, Block overrides) {
    return resources(new Login(username, password.value()), password.version(), overrides);
  }

  /**
   * The resources of a login whose secret is to keep the content that it has. Dropping a secret's
   * current version from a stack leaves it in AWS.
   */
  List<Resource> keptResources(Block overrides) {
    return resources(null, 0, overrides);
  }

  /**
   * The resources of an adopted login, whose secret keeps its key and its policy.
   *
   * @param content null if the secret keeps its content too
   */
  List<Resource> adoptedResources(@Nullable Login content, int version, Block overrides) {
    return resources(content, version, overrides, false);
  }

  /** The resources of a login that no longer works: a blank secret, and no association. */
  List<Resource> retiredResources(Block overrides) {
    return withoutAssociation(resources(new Login("", ""), BLANK_VERSION, overrides));
  }

  static List<Resource> withoutAssociation(List<Resource> resources) {
    return resources.subList(0, resources.size() - 1);
  }

  private List<Resource> resources(@Nullable Login content, int version, Block overrides) {
    return resources(content, version, overrides, true);
  }

  /**
   * The association is not exclusive, so users that others have added stay. The secret has no
   * recovery window, which would block its name for a week.
   */
  private List<Resource> resources(
      @Nullable Login content, int version, Block overrides, boolean setsKeyAndPolicy) {
    var region = Block.of("region", place.region());
    var secret =
        new Resource(
            "aws_secretsmanager_secret",
            label,
            place
                .tagged()
                .and("name", name())
                .and("kms_key_id", keyArn)
                .and("recovery_window_in_days", 0)
                .plus(overrides));
    var arn = secret.attribute("arn");
    var settings = new ArrayList<Resource>();
    if (content != null) {
      settings.add(
          new Resource(
              VERSION,
              label,
              region
                  .and("secret_id", arn)
                  .and("secret_string_wo", new Sensitive(Json.write(content), true))
                  .and("secret_string_wo_version", version)));
    }
    if (setsKeyAndPolicy) {
      settings.add(policy(region.and("secret_arn", arn)));
    }
    var association =
        new Resource(
                "aws_msk_single_scram_secret_association",
                label,
                region.and("cluster_arn", clusterArn).and("secret_arn", arn))
            .after(settings);
    return ImmutableList.<Resource>builder()
        .add(
            secret
                .ignoring(setsKeyAndPolicy ? List.of() : List.of("kms_key_id"))
                .unreadByImport("force_overwrite_replica_secret")
                .removedWith(
                    Block.of(
                        "recovery_window_in_days",
                        overrides.values().getOrDefault("recovery_window_in_days", 0)))
                .foundBy(new NamedLookup(place, name(), "name", this::secret)))
        .addAll(settings)
        .add(association.foundBy(NamedLookup.nameless(place, this::association)))
        .build();
  }

  /** Changes to the policy are ignored, since MSK may add a statement on association. */
  private Resource policy(Block secret) {
    var reads =
        new Statement(
            "Allow",
            Map.of("Service", "kafka.amazonaws.com"),
            List.of("secretsmanager:GetSecretValue"),
            List.of("*"),
            null);
    return new Resource(
            "aws_secretsmanager_secret_policy",
            label,
            secret.and("policy", Statement.document(List.of(reads))))
        .ignoring(List.of("policy"));
  }

  /** The version of the password that a stored state has written to this secret; 0 if none. */
  int versionIn(String state) {
    return Engine.attributesIn(state)
        .apply(VERSION + "." + label)
        .path("secret_string_wo_version")
        .asInt();
  }

  /** The login in this secret, if the secret exists and has any content. */
  Optional<Login> content() {
    return AwsErrors.unlessAbsent("reading " + name(), () -> Optional.of(read(name(), place)));
  }

  /**
   * The password in this secret, if the secret exists and is the object's own. It is the empty
   * string if the secret is blank.
   */
  Optional<String> ownPassword() {
    return AwsErrors.unlessAbsent("looking for " + name(), () -> secret(place.aws()))
        .filter(it -> place.owns(it.tags()))
        .map(_ -> content().map(Login::password).orElse(""));
  }

  private Optional<NamedLookup.Seen> secret(Aws aws) {
    var secret =
        aws.secrets(place.connection())
            .describeSecret(request -> request.secretId(name(cluster, user)));
    if (secret.deletedDate() != null) {
      throw Failure.inProgress(
          "Secret "
              + secret.name()
              + " is being deleted. If it is in its recovery window, restore it or delete it outright");
    }
    return NamedLookup.Seen.of(secret.arn(), secret.tags(), it -> it.key(), it -> it.value());
  }

  /** Looks up the association, which has the same owner as its secret. */
  private Optional<NamedLookup.Seen> association(Aws aws) {
    var msk = aws.msk(place.connection());
    return secret(aws)
        .flatMap(
            secret ->
                msk.cluster(cluster)
                    .map(it -> it.path("clusterArn").asText())
                    .filter(arn -> msk.scramSecrets(arn).contains(secret.importId()))
                    .map(
                        arn -> new NamedLookup.Seen(arn + "," + secret.importId(), secret.tags())));
  }

  /** Reads the current login from a secret. */
  static Login read(String secretId, Placement place) {
    return Json.read(
        place
            .aws()
            .secrets(place.connection())
            .getSecretValue(request -> request.secretId(secretId))
            .secretString(),
        Login.class);
  }
}
