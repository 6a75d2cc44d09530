package dev.chandler.kinds.identity;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.core.Binding;
import dev.chandler.core.Grant;
import dev.chandler.core.Outputs;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.TreeMap;
import software.amazon.awssdk.services.sts.model.Credentials;

/** An Identity's Secret, byte for byte as kube-aws-iam-controller writes it. */
public final class CredentialFiles {
  /** Where pods mount the Secret. One of its files names another by this path. */
  public static final String MOUNT_PATH = "/meta/aws-iam";

  /** The file that holds a path, for whoever mounts the Secret elsewhere. */
  public static final String PROCESS_FILE = "credentials.process";

  private CredentialFiles() {}

  static Binding binding(Session session, long generation) {
    var files =
        Map.of(
            PROCESS_FILE,
            "[default]\ncredential_process = cat " + MOUNT_PATH + "/credentials.json\n",
            "role-arn",
            session.roleArn(),
            "awsiamrole-generation",
            Long.toString(generation));
    var variables = new TreeMap<String, String>();
    variables.put("AWS_SHARED_CREDENTIALS_FILE", MOUNT_PATH + "/" + PROCESS_FILE);
    variables.put("AWS_CREDENTIAL_PROFILES_FILE", MOUNT_PATH + "/credentials");
    variables.put("AWS_REGION", session.connection().region());
    variables.put("AWS_DEFAULT_REGION", session.connection().region());
    if (session.connection().endpoint() != null) {
      variables.put("AWS_ENDPOINT_URL", session.connection().endpoint());
    }
    return new Binding("Opaque", files, variables, Outputs.of(session));
  }

  static Grant grant(Credentials keys) {
    var expires = keys.expiration().truncatedTo(ChronoUnit.SECONDS);
    var ini =
        """
        [default]
        aws_access_key_id = %s
        aws_secret_access_key = %s
        aws_session_token = %s
        aws_expiration = %s
        """
            .formatted(keys.accessKeyId(), keys.secretAccessKey(), keys.sessionToken(), expires);
    var json =
        JsonNodeFactory.instance
            .objectNode()
            .put("Version", 1)
            .put("AccessKeyId", keys.accessKeyId())
            .put("SecretAccessKey", keys.secretAccessKey())
            .put("SessionToken", keys.sessionToken())
            .put("Expiration", expires.toString());
    return new Grant(
        Map.of(
            "credentials", ini, "credentials.json", json.toString(), "expire", expires.toString()),
        expires);
  }
}
