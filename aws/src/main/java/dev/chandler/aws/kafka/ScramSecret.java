package dev.chandler.aws.kafka;

import dev.chandler.aws.Aws;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A SCRAM user as MSK knows it: a secret, and its association with a cluster.
 *
 * @param clusterArn a string or an expression
 * @param keyArn a string or an expression
 */
record ScramSecret(Placement place, String cluster, String user, Object clusterArn, Object keyArn) {
  static final PasswordRules.Form PASSWORD =
      new PasswordRules.Form("[ -~]{8,256}", "8 to 256 printable ASCII characters");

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

  /**
   * The resources, with the secret first and the association last. The association is not
   * exclusive, so users that others have added stay. The secret has no recovery window, which would
   * block its name for a week.
   */
  List<Resource> resources(String username, Password password, Block overrides) {
    var name = name(cluster, user);
    var region = Block.of("region", place.region());
    var secret =
        new Resource(
            "aws_secretsmanager_secret",
            "this",
            place
                .tagged()
                .and("name", name)
                .and("kms_key_id", keyArn)
                .and("recovery_window_in_days", 0)
                .plus(overrides));
    var arn = secret.attribute("arn");
    var value =
        new Resource(
            "aws_secretsmanager_secret_version",
            "this",
            region
                .and("secret_id", arn)
                .and(
                    "secret_string_wo",
                    new Sensitive(Json.write(new Login(username, password.value())), true))
                .and("secret_string_wo_version", password.version()));
    var reads =
        new Statement(
            "Allow",
            Map.of("Service", "kafka.amazonaws.com"),
            List.of("secretsmanager:GetSecretValue"),
            List.of("*"),
            null);
    // Changes to the policy are ignored, since MSK may add a statement on association.
    var policy =
        new Resource(
                "aws_secretsmanager_secret_policy",
                "this",
                region.and("secret_arn", arn).and("policy", Statement.document(List.of(reads))))
            .ignoring(List.of("policy"));
    var association =
        new Resource(
                "aws_msk_single_scram_secret_association",
                "this",
                region.and("cluster_arn", clusterArn).and("secret_arn", arn))
            .after(List.of(value, policy));
    return List.of(
        secret
            .removedWith(
                Block.of(
                    "recovery_window_in_days",
                    overrides.values().getOrDefault("recovery_window_in_days", 0)))
            .foundBy(new NamedLookup(place, name, "name", this::secret)),
        value,
        policy,
        association.foundBy(NamedLookup.nameless(place, this::association)));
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
